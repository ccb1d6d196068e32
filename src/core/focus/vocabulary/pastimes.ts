import type { Category } from './category.ts';

/** Leisure spent scrolling, watching, listening, reading and playing. */
export const PASTIMES = {
  social: {
    kind: 'leisure',
    words: `
      reddit subreddit redditor askreddit aita amitheasshole tifu eli5 showerthoughts mildlyinteresting
      oddlysatisfying upvote downvote karma_farming tiktok tiktoker instagram insta facebook twitter tweet retweet
      subtweet snapchat tumblr pinterest bluesky mastodon fediverse bereal 4chan 9gag imgur giphy quora buzzfeed
      bored_panda weibo douyin xiaohongshu myspace nextdoor hacker_news meme shitpost copypasta rickroll brainrot
      doomscroll doom_scrolling selfie hashtag unfollow unfriend finsta fyp clickbait listicle ragebait rage_bait
      flame_war hot_take gossip celeb celebrity_news celebrity_couple celebrity_drama celebrity_breakup
      celebrity_net_worth paparazzi tabloid tmz kardashian jenner meghan_markle prince_harry royal_family red_carpet
      met_gala socialite fandom stan_account fan_account fan_club social_media social_feed news_feed trending_topic
      viral_video viral_post viral_clip viral_thread viral_dance gone_viral went_viral dance_challenge comment_war
      reaction_gif funny_gif funny_video funny_picture funny_post funny_clip fail_compilation prank cat_video
      instagram_story instagram_reel twitter_thread reddit_thread x_timeline x_feed discord_banter discord_drama
      internet_drama influencer_drama internet_argument personality_quiz online_quiz sorting_hat myers_briggs mbti
      enneagram would_you_rather unpopular_opinion life_hack endless_scroll mindless_scrolling scroll_feed
      scroll_through_feed photo_dump thirst_trap shower_thought
      ツイッター ツイート リツイート リプ欄 インスタグラム インスタ映え インスタライブ インスタを インスタで
      インスタの ティックトック フェイスブック レディット ミクシィ まとめサイト まとめブログ
      ガールズちゃんねる 発言小町 知恵袋 はてブ 匿名掲示板 ネット掲示板 ミーム ネタ画像 おもしろ画像 面白画像
      おもしろ動画 面白動画 猫動画 バズっ バズり バズる ネット炎上 炎上騒動 ゴシップ 芸能 有名人 セレブ 熱愛 不倫
      週刊誌 文春 噂話 自撮り エゴサ 裏垢 裏アカ 性格診断 心理テスト 診断メーカー 大喜利 レスバ ソーシャルメディア
      ネットサーフィン
      微博 抖音 快手 小红书 小紅書 朋友圈 贴吧 貼吧 知乎 豆瓣 虎扑 推特 脸书 臉書 批踢踢 热搜 熱搜 八卦 吃瓜 明星
      名人轶事 绯闻 緋聞 娱乐圈 娛樂圈 娱乐新闻 网红 網紅 表情包 梗图 梗圖 迷因 玩梗 热梗 讲段子 搞笑 沙雕 刷屏 刷视频
      刷短视频 刷手机 刷帖 水帖 灌水 逛论坛 热帖 吐槽 自拍 饭圈 追星 超话 狗仔 性格测试 心理测试 趣味测试 社交媒体
      社群媒體 网上冲浪 摸鱼`,
    hints: `
      social feed scroll post thread forum follower like comment viral trending influencer timeline reel gif quiz poll
      karma troll lurk banter rumor rumour scandal feud funny lol discord dm profile meta chatter cringe celebrity`,
    sites: `
      reddit.com redd.it x.com twitter.com facebook.com instagram.com tiktok.com snapchat.com tumblr.com pinterest.com
      threads.net threads.com bsky.app mastodon.social 4chan.org 9gag.com imgur.com giphy.com knowyourmeme.com
      buzzfeed.com boredpanda.com tmz.com people.com eonline.com quora.com news.ycombinator.com 16personalities.com
      vk.com 5ch.net girlschannel.net togetter.com mixi.jp weibo.com douyin.com kuaishou.com xiaohongshu.com
      tieba.baidu.com douban.com ptt.cc dcard.tw`,
    near: 'entertainment news',
  },
  entertainment: {
    kind: 'leisure',
    words: `
      movie film cinema cinephile blockbuster hollywood bollywood box_office academy_award emmy golden_globe cannes
      sundance actress filmography sequel prequel spoiler cliffhanger blooper movie_trailer teaser_trailer
      post_credits end_credits director_cut plot_twist fan_theory ending_explained tv television tv_show tv_series
      sitcom miniseries docuseries documentary telenovela soap_opera kdrama k_drama korean_drama period_drama
      crime_drama true_crime romcom rom_com horror reality_show reality_tv talk_show game_show late_night_show
      season_finale series_finale season_premiere episode_recap episode_guide binge binge_watch rewatch watch_party
      what_to_watch streaming_service streaming_show netflix hulu hbo disney disney_plus prime_video apple_tv
      paramount_plus crunchyroll imdb letterboxd rotten_tomatoes youtube youtube_shorts vlog vtuber mrbeast
      mukbang asmr reaction_video unboxing_video anime_series anime_episode anime_season anime_character anime_show
      watch_anime manga manhwa webtoon webcomic comic comic_book graphic_novel cartoon otaku isekai shonen cosplay
      ghibli miyazaki_film pixar dreamworks naruto one_piece_episode one_piece_chapter dragon_ball demon_slayer
      attack_on_titan jujutsu_kaisen evangelion gundam doraemon xkcd superhero marvel_movie marvel_universe
      marvel_cinematic avengers batman superman spider_man spiderman star_wars star_trek jedi mandalorian james_bond
      godzilla jurassic_park oppenheimer barbie game_of_thrones house_of_the_dragon breaking_bad better_call_saul
      stranger_things squid_game black_mirror doctor_who ted_lasso white_lotus bridgerton sopranos seinfeld simpsons
      south_park rick_and_morty spongebob the_office_episode the_office_clip love_island big_brother british_bake_off
      drag_race comedy comedian stand_up_comedy standup_comedy stand_up_special stand_up_clip improv_show snl
      saturday_night_live monty_python joke dad_joke pun broadway musical_theater musical_theatre showtimes tarantino
      spielberg scorsese christopher_nolan
      映画 邦画 洋画 ドラマ 韓流 朝ドラ 大河 テレビ番組 テレビを見 バラエティ番組 アニメを アニメの アニメ化
      アニメ鑑賞 アニメ視聴 アニメ作品 新作アニメ 今期アニメ 深夜アニメ 漫画 マンガ まんが コミック 声優 俳優 女優
      予告編 ネタバレ 最終回 一気見 劇場版 興行収入 ネットフリックス ネトフリ アマプラ ニコニコ動画 ユーチューバー
      ホロライブ にじさんじ 切り抜き動画 お笑い 漫才 芸人 落語 コメディ ホラー 特撮 仮面ライダー ジブリ ディズニー
      鬼滅 呪術廻戦 進撃の巨人 ドラえもん 名探偵コナン ガンダム エヴァンゲリオン 少年ジャンプ コスプレ コミケ 宝塚歌劇
      歌舞伎 ミュージカル
      电影 電影 影院 影评 影評 票房 观影 电视剧 電視劇 连续剧 追剧 追劇 刷剧 看剧 美剧 韩剧 韓劇 日剧 英剧 网剧 短剧
      古装剧 剧集 剧情 剧透 大结局 预告片 纪录片 恐怖片 喜剧 喜劇 综艺 綜藝 真人秀 选秀 脱口秀 相声 笑话 春晚 动漫
      動漫 动画片 漫畫 番剧 追番 二次元 演员 奥斯卡 漫威 迪士尼 宫崎骏 海贼王 火影忍者 甄嬛传 网飞 奈飞 爱奇艺 优酷
      腾讯视频 哔哩哔哩 弹幕 看直播`,
    hints: `
      watch stream episode season series show trailer actor cast drama anime animated video clip scene plot
      character finale premiere subtitle recap franchise thriller marvel entertainment theater theatre podcast channel
      villain studio watchlist humor humour genre`,
    sites: `
      netflix.com hulu.com disneyplus.com hbomax.com max.com primevideo.com tv.apple.com paramountplus.com
      peacocktv.com crunchyroll.com imdb.com letterboxd.com rottentomatoes.com justwatch.com fandango.com
      myanimelist.net anilist.co mangadex.org webtoons.com xkcd.com tvtropes.org fandom.com theonion.com nicovideo.jp
      abema.tv tver.jp unext.jp filmarks.com eiga.com shonenjumpplus.com piccoma.com bilibili.com iqiyi.com youku.com
      v.qq.com mgtv.com maoyan.com movie.douban.com`,
    near: 'music fiction social',
  },
  music: {
    kind: 'leisure',
    words: `
      music musician song songwriter singer sing lyrics playlist mixtape discography setlist tracklist concert
      music_festival music_video tour_dates world_tour live_album new_album debut_album studio_album album_review
      album_cover greatest_hits hot_100 billboard_chart grammy eurovision coachella glastonbury lollapalooza spotify
      soundcloud bandcamp apple_music deezer last_fm discogs shazam vinyl vinyl_record record_player turntable
      audiophile hi_fi_system guitar guitarist guitar_tab guitar_pedal bass_guitar bassist bassline piano pianist
      violin cello ukulele banjo saxophone trumpet trombone clarinet flute drummer drum_kit drum_machine drum_solo
      drum_and_bass synthwave modular_synth analog_synth midi_keyboard midi_controller ableton fl_studio garageband
      logic_pro fender stratocaster telecaster les_paul chord chord_progression riff melody arpeggio pentatonic
      major_scale minor_scale sheet_music film_score soundtrack karaoke choir a_cappella symphony concerto sonata
      philharmonic string_quartet classical_music jazz bebop blues_band reggae hip_hop hiphop rap rapper punk grunge
      heavy_metal death_metal metal_band rock_band rock_music classic_rock indie_rock indie_band prog_rock
      rock_and_roll boy_band girl_group cover_band pop_star kpop k_pop jpop j_pop city_pop lofi lo_fi_beats edm techno
      dubstep house_music disco funk bluegrass shoegaze dj dj_set beatmaking taylor_swift swiftie eras_tour beyonce
      beatles rolling_stones pink_floyd led_zeppelin radiohead metallica nirvana coldplay blackpink kendrick_lamar
      kanye eminem rihanna adele billie_eilish ed_sheeran lady_gaga bad_bunny bob_dylan bowie elvis daft_punk mozart
      beethoven bach chopin vocaloid
      音楽 楽曲 新曲 名曲 作曲 作詞 選曲 歌詞 歌手 歌って 洋楽 邦楽 プレイリスト コンサート ライブハウス ライブ映像
      ライブチケット 夏フェス フジロック サマソニ セトリ セットリスト カラオケ ギター ピアノ バイオリン ウクレレ
      サックス ドラムセット ベーシスト シンセサイザー 楽器 楽譜 コード進行 弾き語り 演奏 吹奏楽 合唱 交響曲 ジャズ
      ヒップホップ ロックバンド ヘビメタ ボカロ 初音ミク アニソン 演歌 サントラ アナログレコード アイドルグループ
      推し活 乃木坂 米津玄師 ヨアソビ ビートルズ オリコン 紅白歌合戦 スポティファイ
      音乐 音樂 歌曲 歌词 歌单 歌單 听歌 聽歌 唱歌 新歌 老歌 情歌 专辑 專輯 单曲 唱片 黑胶 演唱会 演唱會 音乐节 巡演
      乐队 樂團 乐器 乐谱 吉他 钢琴 鋼琴 小提琴 古筝 二胡 尤克里里 架子鼓 和弦 旋律 编曲 翻唱 弹唱 摇滚 搖滾 爵士乐
      说唱 嘻哈 民谣 交响乐 古典乐 网易云音乐 酷狗 周杰伦 周杰倫 五月天 林俊杰 陈奕迅 邓紫棋 男团 女团`,
    hints: `
      album band track artist listen tune beat rock pop metal blues folk indie classical opera orchestra gig tour
      festival bass drum synth vocal chorus verse remix acoustic instrument tempo rhythm headphones radio genre amp`,
    sites: `
      spotify.com soundcloud.com bandcamp.com music.apple.com music.youtube.com deezer.com tidal.com pandora.com
      last.fm genius.com azlyrics.com discogs.com pitchfork.com rollingstone.com billboard.com rateyourmusic.com
      ultimate-guitar.com songsterr.com musescore.com songkick.com setlist.fm sweetwater.com reverb.com uta-net.com
      ufret.jp oricon.co.jp music.163.com y.qq.com kugou.com kkbox.com`,
    near: 'entertainment events',
  },
  gaming: {
    kind: 'leisure',
    words: `
      gamer gameplay videogame video_game board_game card_game computer_game mobile_game browser_game online_game
      indie_game idle_game puzzle_game word_game strategy_game retro_game party_game play_game gaming_pc gaming_laptop
      gaming_mouse gaming_chair gaming_headset game_console game_controller game_pass game_guide game_walkthrough
      game_review game_mod game_server gamepad joystick playstation ps4 ps5 xbox nintendo nintendo_switch game_boy
      sega atari steam_deck steam_sale steam_library steam_wishlist steam_game epic_games twitch esports speedrun
      playthrough multiplayer single_player rpg jrpg mmo mmorpg moba roguelike roguelite metroidvania soulslike
      first_person_shooter battle_royale battle_pass tower_defense open_world boss_fight final_boss boss_battle
      side_quest skill_tree tech_tree character_build tier_list loot loot_box loadout gacha dlc npc pvp cheat_code
      flight_simulator farming_simulator truck_simulator sim_racing minecraft redstone fortnite roblox zelda hyrule
      mario_kart super_mario smash_bros pokemon pikachu elden_ring dark_souls bloodborne skyrim elder_scrolls witcher
      baldur cyberpunk_2077 starfield gta grand_theft_auto red_dead call_of_duty counter_strike valorant overwatch
      apex_legends league_of_legends dota warcraft starcraft diablo hearthstone runescape genshin final_fantasy
      resident_evil hollow_knight stardew animal_crossing the_sims simcity cities_skylines civilization_vi
      age_of_empires crusader_kings factorio rimworld terraria kerbal dwarf_fortress rocket_league football_manager
      candy_crush clash_of_clans cookie_clicker balatro tetris pac_man minesweeper solitaire pinball arcade chess
      lichess checkmate sicilian_defense queen_gambit backgammon mahjong shogi scrabble catan wingspan_game gloomhaven
      tabletop_game dungeon dungeons_and_dragons dungeon_master dnd_campaign dnd_character warhammer
      magic_the_gathering yugioh crossword sudoku wordle nonogram jigsaw rubik brain_teaser logic_puzzle escape_room
      geoguessr spelling_bee nyt_connections
      ゲーム ゲーマー ゲーミング ゲーセン ソシャゲ ネトゲ ボドゲ 音ゲー 格ゲー ガチャ リセマラ 攻略サイト
      ボス戦 ラスボス ダンジョン レベル上げ 実況プレイ 任天堂 ニンテンドー プレステ プレイステーション
      ファミコン ポケモン ポケカ マリオ ゼルダ スプラトゥーン スマブラ どうぶつの森 あつ森 マインクラフト マイクラ
      ドラクエ ファイナルファンタジー モンハン モンスト パズドラ ウマ娘 原神 エルデンリング フォートナイト テトリス
      遊戯王 将棋 囲碁 麻雀 チェス オセロ ソリティア 数独 ナンプレ クロスワード パズル 謎解き なぞなぞ 人狼
      游戏 遊戲 手游 手遊 网游 端游 桌游 桌遊 电竞 電競 电玩 電玩 玩家 抽卡 氪金 打怪 刷副本 排位赛 吃鸡 王者荣耀
      英雄联盟 英雄聯盟 和平精英 绝地求生 我的世界 塞尔达 宝可梦 寶可夢 马里奥 黑神话 艾尔登法环 魔兽世界 炉石传说
      星穹铁道 明日方舟 蛋仔派对 消消乐 俄罗斯方块 象棋 围棋 圍棋 五子棋 下棋 棋谱 麻将 麻將 斗地主 掼蛋 扑克牌 三国杀
      狼人杀 剧本杀 密室逃脱 填字游戏 谜语 魔方 扫雷`,
    hints: `
      game play player level quest boss raid guild puzzle steam console controller mod walkthrough achievement
      leaderboard score strategy character deck dice card opening endgame simulator weapon armor spawn grind co_op
      lore`,
    sites: `
      steampowered.com steamcommunity.com epicgames.com gog.com itch.io twitch.tv ign.com gamespot.com kotaku.com
      polygon.com pcgamer.com nintendo.com playstation.com xbox.com roblox.com minecraft.net nexusmods.com battle.net
      leagueoflegends.com op.gg chess.com lichess.org boardgamegeek.com dndbeyond.com poki.com geoguessr.com
      sudoku.com game8.jp gamewith.jp famitsu.com 4gamer.net gamersky.com 3dmgame.com 4399.com taptap.cn nga.cn
      douyu.com huya.com gamer.com.tw`,
    near: 'entertainment',
  },
  fiction: {
    kind: 'leisure',
    words: `
      fiction novelist novella fantasy_novel mystery_novel romance_novel crime_novel historical_novel debut_novel
      light_novel web_novel visual_novel write_novel read_novel novel_chapter novel_draft my_novel short_story
      bedtime_story ghost_story love_story horror_story detective_story fantasy_story adventure_story children_story
      fairy_tale fairytale folktale folklore fable mythology fanfic fanfiction fan_fiction flash_fiction
      science_fiction sci_fi scifi space_opera steampunk dystopian epic_fantasy high_fantasy urban_fantasy
      fantasy_world fantasy_series romantasy litrpg whodunit murder_mystery creepypasta poem poetry poet haiku sonnet
      limerick ballad ode rhyme couplet free_verse iambic villanelle acrostic creative_writing nanowrimo worldbuilding
      world_building magic_system protagonist heroine backstory character_arc story_arc subplot plot_hole plot_outline
      screenplay conlang elvish dragon elves goblin vampire werewolf sorcerer sorceress witch time_travel_story
      book_club book_series book_recommendation booktok goodreads wattpad ao3 audiobook paperback hardcover bookworm
      booker_prize hugo_award literary tolkien hobbit lord_of_the_rings middle_earth harry_potter hogwarts narnia
      discworld pratchett gaiman sanderson mistborn stormlight wheel_of_time hunger_games asimov lovecraft
      stephen_king agatha_christie sherlock_holmes jane_austen pride_and_prejudice shakespeare dickens tolstoy
      dostoevsky hemingway orwell murakami gatsby moby_dick three_body_problem
      小説 ラノベ ライトノベル 物語 短編 長編 文庫本 純文学 文学賞 芥川賞 直木賞 本屋大賞 読書 ミステリー ファンタジー
      異世界 悪役令嬢 二次創作 同人誌 夢小説 なろう系 カクヨム 青空文庫 ショートショート 主人公 登場人物 伏線 あらすじ
      俳句 短歌 川柳 和歌を 季語 詩集 詩人 詩を 詩作 ポエム 童話 絵本 昔話 おとぎ話 怪談 神話 魔法使い 吸血鬼 村上春樹
      東野圭吾 夏目漱石 太宰治 宮沢賢治 ハリーポッター
      小说 小說 网络文学 看网文 写网文 追更 武侠 武俠 仙侠 玄幻 修仙 科幻 奇幻 耽美 穿越文 爽文 同人文 同人小说 番外
      短篇 长篇 写故事 编故事 睡前故事 鬼故事 童话 寓言 神话 诗歌 詩歌 诗词 詩詞 写诗 寫詩 首诗 古诗 唐诗 宋词 打油诗
      现代诗 藏头诗 散文集 男主角 女主角 金庸 刘慈欣 三体 红楼梦 紅樓夢 西游记 三国演义 水浒传 哈利波特 起点中文
      晋江文学`,
    hints: `
      novel story tale chapter character plot book author fantasy mystery verse stanza prose narrative narrator hero
      villain wizard magic kingdom saga trilogy manuscript dialogue literature kindle myth pirate`,
    sites: `
      archiveofourown.org fanfiction.net wattpad.com royalroad.com goodreads.com thestorygraph.com gutenberg.org
      poetryfoundation.org poets.org allpoetry.com webnovel.com worldanvil.com audible.com syosetu.com kakuyomu.jp
      aozora.gr.jp bookmeter.com alphapolis.co.jp qidian.com jjwxc.net fanqienovel.com zongheng.com gushiwen.cn
      book.douban.com`,
    near: 'writing entertainment',
  },
  mystic: {
    kind: 'leisure',
    words: `
      horoscope astrology astrologer astrological zodiac star_sign sun_sign moon_sign rising_sign birth_chart
      natal_chart synastry retrograde saturn_return scorpio sagittarius capricorn aquarius pisces virgo taurus tarot
      tarot_spread major_arcana minor_arcana oracle_card oracle_deck numerology angel_number life_path_number
      palmistry palm_reading psychic clairvoyant fortune_teller fortune_telling fortune_cookie crystal_ball
      crystal_healing healing_crystal chakra_healing aura_reading reiki feng_shui i_ching ouija seance occult
      paranormal wicca witchcraft spirit_animal spirit_guide past_life reincarnation astral_projection
      dream_interpretation dream_meaning lucid_dream law_of_attraction lucky_number lucky_color twin_flame
      占い 占う 占っ 占星術 星占い 星座占い 運勢 金運アップ 恋愛運 仕事運 開運グッズ タロット ホロスコープ 手相を
      手相占い 四柱推命 姓名判断 数秘術 風水 おみくじ 厄年 パワースポット パワーストーン スピリチュアル 前世の 守護霊
      霊視 心霊 オカルト 水星逆行 ラッキーカラー ラッキーアイテム 牡羊座 牡牛座 双子座 蟹座 獅子座 乙女座 天秤座 蠍座
      射手座 山羊座 水瓶座 魚座
      星座 运势 占星 占卜 塔罗 塔羅 星盘 星盤 算命先生 在线算命 算卦 生辰八字 八字命理 命理 紫微斗数 风水 看手相
      看面相 生肖 黄历 解梦 周公解梦 水逆 桃花运 财运 本命年 犯太岁 玄学 灵异 幸运色 白羊座 金牛座 巨蟹座 狮子座
      处女座 天蝎座 摩羯座 双鱼座`,
    hints: `
      fortune luck destiny fate aura crystal chakra spiritual mystic moon mercury aries leo libra gemini omen dream
      ritual rune compatibility prediction ghost`,
    sites: `
      horoscope.com astrology.com astro.com astro-seek.com cafeastrology.com astrologyzone.com costarastrology.com
      tarot.com biddytarot.com labyrinthos.co numerology.com uranai.nifty.com fortune.yahoo.co.jp xzw.com d1xz.net`,
    near: 'social',
  },
  dating: {
    kind: 'leisure',
    words: `
      tinder bumble okcupid eharmony grindr match_com plenty_of_fish hinge_profile hinge_prompt hinge_match dating_app
      dating_profile dating_site dating_advice dating_bio dating_tips dating_coach online_dating speed_dating
      first_date_ideas first_date_outfit first_date_tips blind_date date_night date_idea dinner_date swipe_right
      pickup_line chat_up_line flirt flirty flirtatious romance romantic love_letter love_life love_language love_note
      fall_in_love relationship_advice long_distance_relationship situationship friend_zone soulmate boyfriend
      girlfriend my_crush secret_crush secret_admirer ask_her_out ask_him_out valentine matchmaker rizz heartbreak
      marriage_proposal
      恋愛 恋人 恋活 婚活 恋バナ 彼氏 彼女募集 彼女が欲し 元カレ 元カノ 片思い 片想い 両思い 失恋 復縁 初デート
      デートプラン デートスポット デートコース デートに誘 マッチングアプリ 出会い系 合コン 街コン お見合い 結婚相談所
      ティンダー ペアーズ タップル ラブレター 口説 ナンパ 脈あり モテる モテたい 好きな人 プロポーズ バレンタイン
      恋爱 戀愛 相亲 相親 婚恋 脱单 脫單 交友软件 交友軟體 约会软件 约会对象 约会攻略 第一次约会 男朋友 女朋友 男友
      女友 暗恋 暗戀 网恋 异地恋 表白技巧 情书 情書 情话 撩妹 搭讪 暧昧 情侣 情人节 七夕 求婚 找女友 征婚 陌陌
      世纪佳缘 珍爱网 浪漫`,
    hints: `
      date love crush match swipe single relationship partner couple kiss hinge breakup ex chemistry attraction
      profile bio ghosted anniversary cute`,
    sites: `
      tinder.com bumble.com hinge.co okcupid.com match.com eharmony.com pof.com grindr.com badoo.com zoosk.com
      happn.com pairs.lv tapple.me with.is omiai-jp.com tantanapp.com immomo.com jiayuan.com zhenai.com baihe.com`,
    near: 'social',
  },
  gambling: {
    kind: 'leisure',
    words: `
      gamble gambler casino poker holdem hold_em blackjack roulette baccarat craps_table slot_machine online_slots
      free_spins jackpot lottery lotto powerball mega_millions euromillions scratch_card scratch_off scratchers keno
      bingo sportsbook sports_betting sports_bet betting_odds betting_line betting_tips betting_site betting_strategy
      bet_slip place_bet prop_bet free_bet parlay moneyline point_spread wager bookie bookmaker tipster horse_racing
      racecourse greyhound_racing kentucky_derby grand_national draftkings fanduel bet365 betfair betmgm paddy_power
      william_hill ladbrokes pokerstars polymarket kalshi prediction_market card_counting house_edge pot_odds
      high_roller bankroll preflop wsop pachinko sweepstakes
      ギャンブル 賭博 賭け金 賭け事 カジノ オンカジ パチンコ パチスロ スロットマシン 競馬 競輪 競艇 ボートレース
      オートレース 馬券 舟券 単勝 複勝 三連単 万馬券 有馬記念 日本ダービー オッズ 宝くじ 年末ジャンボ
      スクラッチくじ ポーカー ブラックジャック ルーレット バカラ ブックメーカー スポーツベッティング
      赌博 赌场 賭場 赌球 赌钱 赌注 博彩 彩票 彩券 福彩 体彩 足彩 竞彩 双色球 大乐透 大樂透 六合彩 刮刮乐 刮刮樂 开奖
      開獎 赔率 賠率 押注 投注站 德州扑克 德州撲克 百家乐 百家樂 老虎机 轮盘赌 炸金花 赛马 賽馬 赌马`,
    hints: `
      bet odds stake slot spin payout dealer bluff dice spread accumulator winnings lucky vegas raffle chips ante
      handicap`,
    sites: `
      draftkings.com fanduel.com bet365.com betfair.com betmgm.com williamhill.com paddypower.com ladbrokes.com
      bovada.lv stake.com pokerstars.com ggpoker.com 888casino.com oddschecker.com racingpost.com polymarket.com
      kalshi.com powerball.com megamillions.com national-lottery.co.uk jra.go.jp netkeiba.com boatrace.jp keirin.jp
      takarakuji-official.jp p-world.co.jp lottery.gov.cn cwl.gov.cn hkjc.com`,
    near: 'sports gaming',
  },
} as const satisfies Record<string, Category>;
