import type { Category } from './category.ts';

/** Leisure spent on sport, the outdoors, food, clothes and animals. */
export const PURSUITS = {
  sports: {
    kind: 'leisure',
    words: `
      sport football soccer basketball baseball softball hockey cricket rugby tennis golf volleyball badminton
      handball lacrosse pickleball padel snooker table_tennis sumo boxing_match heavyweight mma ufc wwe nba wnba nfl
      mlb nhl ncaa fifa uefa pga ipl espn olympics paralympics premier_league champions_league europa_league la_liga
      serie_a_match bundesliga world_cup fa_cup ryder_cup stanley_cup super_bowl superbowl world_series march_madness
      final_four six_nations wimbledon french_open australian_open grand_slam tour_de_france formula_1 formula_one
      f1_race f1_standings f1_qualifying f1_driver grand_prix motogp nascar indycar pole_position playoff postseason
      preseason offseason semifinal quarterfinal championship relegation fantasy_football fantasy_league fantasy_team
      fantasy_draft fantasy_lineup waiver_wire mock_draft draft_pick trade_deadline transfer_window transfer_rumor
      transfer_rumour transfer_news salary_cap box_score live_score match_highlights game_highlights league_standings
      starting_lineup starting_xi home_run batting_average strikeout pitcher touchdown quarterback linebacker
      wide_receiver field_goal slam_dunk three_pointer free_throw point_guard goalkeeper midfielder striker offside
      penalty_shootout penalty_kick free_kick hat_trick own_goal halftime wicket batsman bowler birdie golf_swing
      stadium season_ticket lakers celtics knicks golden_state_warriors chicago_bulls yankees dodgers red_sox 49ers
      dallas_cowboys kansas_city_chiefs green_bay_packers steelers arsenal liverpool_fc chelsea_fc tottenham
      manchester_united manchester_city man_utd real_madrid fc_barcelona bayern juventus psg messi ronaldo mbappe
      haaland lebron steph_curry michael_jordan tom_brady mahomes ohtani nadal djokovic alcaraz serena_williams
      tiger_woods verstappen lewis_hamilton
      スポーツ 野球 サッカー バスケットボール バスケの バレーボール テニス ゴルフ ラグビー 卓球 バドミントン 相撲
      大相撲 力士 プロレス ボクシング 格闘技 フィギュアスケート 駅伝 甲子園 オリンピック 五輪 ワールドカップ
      プレミアリーグ チャンピオンズリーグ メジャーリーグ 大リーグ セリーグ パリーグ 日本シリーズ 日本代表
      侍ジャパン 試合 観戦 決勝 準決勝 プレーオフ スタメン ホームラン 本塁打 打率 防御率 投手 打者 ドラフト会議
      移籍市場 大谷翔平 ドジャース タイガース ジャイアンツ ホークス 球場 スタジアム
      体育 體育 足球 篮球 籃球 棒球 排球 网球 網球 乒乓球 羽毛球 高尔夫 橄榄球 斯诺克 拳击 球赛 球賽 球队 球隊 球員
      球星 球迷 看球 比赛比分 进球 点球 射手榜 联赛 聯賽 季后赛 季後賽 总决赛 半决赛 世界杯 世界盃 欧洲杯 欧冠 英超
      西甲 意甲 德甲 中超联赛 国足 女排 奥运 奧運 亚运会 转会窗 湖人 勇士队 皇马 巴萨 曼联 阿森纳 梅西 库里三分
      科比 赛事集锦`,
    hints: `
      match game score team league season player coach goal tournament cup final fixture standings highlights roster
      lineup draft bracket referee race athlete club fan stats derby champion medal boxing f1 league_table`,
    sites: `
      espn.com espncricinfo.com nba.com nfl.com mlb.com nhl.com fifa.com uefa.com premierleague.com formula1.com
      skysports.com cbssports.com foxsports.com bleacherreport.com theathletic.com sports.yahoo.com goal.com
      transfermarkt.com flashscore.com sofascore.com cricbuzz.com basketball-reference.com sleeper.com dazn.com
      olympics.com ufc.com sports.yahoo.co.jp baseball.yahoo.co.jp npb.jp jleague.jp nikkansports.com hupu.com
      dongqiudi.com zhibo8.com sports.qq.com`,
    near: 'fitness news',
  },
  fitness: {
    kind: 'leisure',
    words: `
      workout gym home_gym fitness_plan fitness_routine fitness_tracker fitness_goal fitness_class exercise_routine
      exercise_bike exercise_plan bodybuilding bodyweight weightlifting powerlifting weight_lifting lift_weights
      weight_training strength_training resistance_training interval_training circuit_training personal_trainer
      crossfit hyrox calisthenics hiit tabata cardio aerobics zumba yoga vinyasa pilates barre_class spin_class
      peloton strava garmin fitbit myfitnesspal zwift dumbbell barbell kettlebell treadmill rowing_machine squat_rack
      power_rack weight_bench resistance_band foam_roller jump_rope deadlift squat bench_press overhead_press
      leg_press burpee pushup pullup chin_up situp push_pull_legs leg_day rest_day rep_max rep_range sets_and_reps
      progressive_overload hypertrophy muscle_gain build_muscle muscle_group bicep tricep glute hamstring deltoid
      six_pack ab_workout stretching_routine mobility_routine protein_powder protein_shake whey creatine pre_workout
      body_fat fat_loss marathon half_marathon ultramarathon triathlon ironman parkrun couch_to_5k 5k_run 10k_run
      5k_training running_shoe running_pace trail_running tempo_run jog jogger vo2_max heart_rate_zone road_bike
      gravel_bike cycling_route cyclist bicycle swimming_pool lap_swimming open_water_swim swimmer kickboxing
      muay_thai jiu_jitsu bjj karate judo taekwondo martial_arts tai_chi
      筋トレ 筋肉 筋力 筋肥大 フィットネス ワークアウト エクササイズ スポーツジム ジム通い ジムに ジムで ホームジム
      パーソナルトレーナー 宅トレ 自重トレ ダンベル バーベル ケトルベル ベンチプレス デッドリフト スクワット 腕立て
      腹筋 背筋 懸垂 体幹 有酸素 体脂肪 プロテイン クレアチン ボディビル ボディメイク ヨガ ピラティス ストレッチ体操
      ラジオ体操 ジョギング ウォーキング マラソン トライアスロン ランニングシューズ ランニングマシン ランニングコース
      トレッドミル エアロバイク ロードバイク サイクリング 水泳 縄跳び 空手 柔道
      健身 健身房 撸铁 锻炼 鍛鍊 重訓 力量训练 核心力量 增肌 减脂 減脂 燃脂 塑形 肌肉 腹肌 胸肌 马甲线 体脂 哑铃 啞鈴
      杠铃 槓鈴 壶铃 深蹲 硬拉 卧推 俯卧撑 伏地挺身 引体向上 仰卧起坐 平板支撑 有氧 瑜伽 瑜珈 普拉提 跑步 慢跑 夜跑
      晨跑 跑鞋 跑步机 马拉松 馬拉松 铁人三项 骑行 动感单车 椭圆机 游泳 跳绳 蛋白粉 肌酸 私教 太极拳 跆拳道`,
    hints: `
      fitness exercise training run runner lift weight muscle strength rep stretch pace endurance protein calorie
      cycling bike plank routine warmup recovery abs stamina coach 5k swim`,
    sites: `
      strava.com myfitnesspal.com bodybuilding.com roguefitness.com onepeloton.com garmin.com fitbit.com whoop.com
      zwift.com runnersworld.com menshealth.com muscleandstrength.com strongerbyscience.com stronglifts.com
      crossfit.com gymshark.com myprotein.com yogajournal.com darebee.com runnet.jp tarzanweb.jp chocozap.jp
      gotokeep.com codoon.com`,
    near: 'health sports outdoors food',
  },
  outdoors: {
    kind: 'leisure',
    words: `
      hike hiker trek trekking_pole trailhead hiking_trail trail_map day_hike thru_hike appalachian_trail
      pacific_crest alltrails backpacking_trip backpacking_gear backcountry wilderness camping_trip camping_gear
      camping_stove camping_spot go_camping wild_camping campsite campground campfire glamping camping_tent
      backpacking_tent person_tent sleeping_bag sleeping_pad hammock headlamp bivy bushcraft survival_skills
      ultralight national_park state_park nature_reserve nature_walk yosemite yellowstone grand_canyon everest
      kilimanjaro mount_fuji mountain_climbing mountain_bike mountain_hut rock_climbing climbing_route climbing_gear
      bouldering belay crampon carabiner via_ferrata ski skier ski_resort snowboard snowshoe snow_report powder_day
      surfboard surfer surf_report surf_spot surf_forecast kayak_trip sea_kayak canoe paddleboard whitewater
      white_water_rafting scuba snorkel freediving dive_site paragliding skydiving bungee fishing_rod fishing_spot
      fishing_trip fishing_reel fishing_lure fishing_license fishing_gear go_fishing fly_fishing ice_fishing
      bass_fishing fly_tying angler tackle_box trout walleye tide_table deer_hunting duck_hunting hunting_season
      archery birdwatching bird_watching birder bird_species bird_feeder bird_call bird_migration ebird warbler owl
      heron wildlife wildflower whale_watching grizzly moose elk_hunting forage mushroom_hunting geocaching binoculars
      outdoor_gear outdoor_adventure rei bucket_list
      アウトドア 登山 山登り 山歩き 山小屋 百名山 富士登山 高尾山 北アルプス 縦走 ハイキング トレッキング キャンプ場
      キャンプ用品 キャンプ道具 キャンプギア キャンプ飯 キャンプに ソロキャン グランピング テント泊 テントを 寝袋
      シュラフ 焚き火 焚火 車中泊 魚釣り 海釣り 川釣り バス釣り 釣り場 釣り竿 釣具 釣果 渓流 ルアー釣り
      フライフィッシング 野鳥 バードウォッチング 野生動物 国立公園 紅葉狩り 山菜 きのこ狩り ボルダリング クライミング
      スキー場 スノボ スノーボード ゲレンデ サーフィン カヤック カヌー ダイビング シュノーケル モンベル スノーピーク
      户外 戶外 徒步 爬山 露营 露營 野营 露营地 帐篷 帳篷 睡袋 篝火 野餐 野炊 郊游 踏青 钓鱼竿 去钓鱼 钓鱼技巧
      钓鱼装备 垂钓 海钓 野钓 钓点 鱼竿 鱼饵 渔具 路亚 观鸟 賞鳥 野生动物 国家公园 國家公園 森林公园 自然保护区 雪山
      珠峰 攀岩 抱石 滑雪 雪场 冲浪板 潜水 潛水 浮潜 皮划艇 桨板 漂流 溯溪 滑翔伞 跳伞 冲锋衣 野外生存 赶海`,
    hints: `
      outdoor trail camp mountain summit peak climb fish lake river forest park nature backpack gear bird hunt surf
      kayak paddle bait lure elevation scenic canyon waterfall beach wild tent`,
    sites: `
      alltrails.com rei.com komoot.com gaiagps.com wikiloc.com nps.gov recreation.gov hipcamp.com backcountry.com
      outsideonline.com outdoorgearlab.com mountainproject.com surfline.com onthesnow.com basspro.com cabelas.com
      fishbrain.com ebird.org allaboutbirds.org audubon.org inaturalist.org geocaching.com yamap.com yamareco.com
      nap-camp.com montbell.jp snowpeak.co.jp 2bulu.com 8264.com`,
    near: 'travel fitness shopping',
  },
  food: {
    kind: 'leisure',
    words: `
      cook cuisine culinary foodie gourmet bake bakery dinner_recipe easy_recipe cookie_recipe recipe_ideas
      dinner_ideas lunch_ideas meal_prep meal_plan weeknight_dinner comfort_food street_food food_truck food_blog
      restaurant bistro brunch michelin tasting_menu doordash uber_eats sourdough sourdough_starter bread dough knead
      yeast flour baguette focaccia brioche croissant bagel pastry cake cheesecake cupcake brownie muffin scone
      pancake waffle macaron tiramisu dessert chocolate chocolate_chip ice_cream gelato apple_pie pie_crust pizza
      pasta lasagna carbonara bolognese risotto gnocchi pesto paella ramen sushi noodle dumpling dim_sum pho pad_thai
      curry biryani tikka_masala kimchi miso tofu taco burrito guacamole hummus falafel burger sandwich steak brisket
      pulled_pork pork bacon sausage chicken seafood shrimp salmon soup stew chili salad casserole omelette cheese
      garlic tomato_sauce hot_sauce olive_oil butter marinade braise saute simmer stir_fry deep_fry roast barbecue bbq
      sous_vide air_fryer slow_cooker instant_pot pressure_cooker dutch_oven cast_iron skillet wok stand_mixer
      chef_knife ferment kombucha vegan vegetarian gluten_free snack smoothie coffee_bean coffee_grinder coffee_maker
      coffee_brewing coffee_roaster specialty_coffee espresso latte cappuccino barista pour_over cold_brew
      french_press aeropress matcha oolong green_tea bubble_tea wine winery wine_pairing sommelier pinot cabernet
      chardonnay sauvignon riesling champagne beer craft_beer brewery home_brewing whisky whiskey bourbon tequila
      mezcal gin_and_tonic cocktail mocktail negroni margarita martini
      料理 レシピ 献立 自炊 作り置き おかず 晩ご飯 晩ごはん 夕飯 弁当 食材 調味料 グルメ 食べログ 食べ歩き
      クックパッド レストラン 居酒屋 ミシュラン ラーメン うどん 蕎麦 寿司 焼肉 焼き鳥 天ぷら 唐揚げ 餃子 カレーライス
      カレーを カレーの パスタ ピザ ハンバーグ ハンバーガー ステーキ 味噌汁 煮込み 煮物 炒め 鍋料理 パン作り パン屋
      食パン 天然酵母 サワードウ お菓子 和菓子 スイーツ ケーキ チョコレート デザート コーヒー 珈琲 焙煎 エスプレッソ
      カフェ巡り 紅茶 抹茶 ワイン 日本酒 焼酎 クラフトビール ウイスキー カクテル おつまみ フライパン
      美食 菜谱 食谱 食譜 做饭 做飯 炒菜 下厨 烹饪 烹飪 烘焙 家常菜 调料 餐厅 餐廳 探店 米其林 大众点评 点外卖 夜宵
      小吃 零食 火锅 火鍋 烧烤 燒烤 麻辣 红烧 清蒸 煲汤 川菜 粤菜 饺子 包子 煮面条 兰州拉面 拉麵 炒饭 披萨 汉堡包 牛排
      排骨 豆腐 海鲜 小龙虾 蛋糕 甜品 甜点 烤面包 做面包 酸面包 饼干 巧克力 烤箱 空气炸锅 咖啡 手冲 拿铁 奶茶 茶叶
      普洱 红酒 紅酒 葡萄酒 白酒 啤酒 威士忌 鸡尾酒`,
    hints: `
      recipe food meal dinner lunch breakfast dish ingredient kitchen oven chef menu flavor flavour taste delicious
      spice sauce grill fry coffee tea brew cafe cookie egg rice eat drink grocery homemade hydration pickle`,
    sites: `
      allrecipes.com seriouseats.com bonappetit.com epicurious.com foodnetwork.com food52.com cooking.nytimes.com
      bbcgoodfood.com kingarthurbaking.com budgetbytes.com simplyrecipes.com thekitchn.com delish.com tasty.co
      eater.com yelp.com opentable.com resy.com guide.michelin.com doordash.com ubereats.com vivino.com untappd.com
      home-barista.com cookpad.com kurashiru.com delishkitchen.tv tabelog.com gnavi.co.jp xiachufang.com
      meishichina.com dianping.com ele.me icook.tw openrice.com`,
    near: 'shopping health home',
  },
  fashion: {
    kind: 'leisure',
    words: `
      fashion fashion_week outfit ootd wardrobe capsule_wardrobe clothes apparel menswear womenswear streetwear
      athleisure couture lookbook catwalk runway_show street_style what_to_wear thrift_store vintage_clothing sneaker
      sneakerhead air_jordan yeezy shoe footwear loafer sandal stiletto high_heels ankle_boots leather_boots
      chelsea_boots doc_martens skinny_jeans pair_of_jeans denim chinos trousers leggings blouse shirt hoodie sweater
      cardigan jacket leather_jacket trench_coat winter_coat parka tuxedo gown summer_dress cocktail_dress maxi_dress
      evening_dress sundress swimsuit bikini lingerie scarf beanie cashmere merino handbag purse tote_bag crossbody
      sunglasses jewelry jewellery necklace bracelet earring cufflink wristwatch luxury_watch mechanical_watch
      dive_watch vintage_watch watch_strap chronograph rolex seiko omega_speedmaster patek cartier gucci prada chanel
      dior louis_vuitton birkin balenciaga burberry versace zara uniqlo shein asos lululemon nike adidas
      new_balance_sneakers vogue sephora ulta makeup lipstick lip_gloss mascara eyeliner eyeshadow eyebrow eyelash
      blush skincare skin_care moisturizer sunscreen retinol niacinamide hyaluronic face_serum beauty_product
      beauty_routine beauty_tips k_beauty perfume fragrance eau_de_parfum manicure pedicure nail_art nail_polish
      hairstyle haircut hair_color hair_dye hair_care curly_hair balayage shampoo beard tattoo
      ファッション コーデを コーデの 春コーデ 夏コーデ 秋コーデ 冬コーデ 着こなし 着回し 洋服 私服 古着 春服 夏服 秋服
      冬服 おしゃれ オシャレ スニーカー パンプス 革靴 サンダル ジーンズ デニム スカート ブラウス パーカー
      セーター カーディガン ジャケット 着物 浴衣 ハンドバッグ トートバッグ アクセサリー ジュエリー ネックレス ピアス
      腕時計 ロレックス ハイブランド ヴィトン シャネル グッチ ユニクロ ゾゾタウン コスメ 化粧 メイクアップ メイク動画
      スキンケア 美容液 美容院 日焼け止め 口紅 ファンデーション アイシャドウ 香水 ジェルネイル ネイルサロン 髪型
      ヘアスタイル ヘアカラー パーソナルカラー
      时尚 時尚 时装周 穿搭 衣服 服饰 服飾 女装 男装 潮牌 汉服 旗袍 连衣裙 裙子 牛仔裤 衬衫 卫衣 毛衣 外套 大衣 羽绒服
      球鞋 运动鞋 高跟鞋 靴子 鞋子 名牌包 手提包 首饰 珠宝 项链 耳环 手链 腕表 手表 手錶 墨镜 奢侈品 劳力士 香奈儿
      爱马仕 优衣库 美妆 美妝 化妆 化妝 彩妆 护肤 保養品 口红 粉底 眼影 面膜 精华液 防晒霜 美甲 换发型 髮型 染发 烫发`,
    hints: `
      style wear dress suit boots coat hat bag leather wool silk linen fabric designer luxury vintage trend beauty
      hair skin nail accessory boutique size fit cosmetic serum salon blazer jeans`,
    sites: `
      vogue.com gq.com elle.com harpersbazaar.com whowhatwear.com zara.com hm.com uniqlo.com asos.com shein.com
      zalando.com nordstrom.com farfetch.com ssense.com net-a-porter.com nike.com adidas.com lululemon.com stockx.com
      goat.com grailed.com depop.com vinted.com hypebeast.com hodinkee.com chrono24.com sephora.com ulta.com
      fragrantica.com zozo.jp wear.jp cosme.net beauty.hotpepper.jp vip.com dewu.com mogu.com`,
    near: 'shopping',
  },
  pets: {
    kind: 'leisure',
    words: `
      pet cat kitten kitty feline dog puppy pup doggo canine dog_breed cat_breed dog_training dog_park dog_food
      dog_walker cat_food cat_tree cat_litter litter_box scratching_post catnip kibble chew_toy leash crate_training
      house_training obedience_class clicker_training pet_sitter pet_adoption animal_shelter animal_rescue rescue_dog
      cute_animal baby_animal animal_video animal_fact animal_photo animal_picture petfinder petco petsmart kennel
      breeder veterinarian veterinary vet_visit vet_appointment spay neuter deworm flea_treatment paw purr meow
      labrador golden_retriever german_shepherd border_collie corgi poodle goldendoodle labradoodle dachshund beagle
      bulldog chihuahua shiba_inu terrier spaniel rottweiler pomeranian samoyed siberian_husky pit_bull greyhound
      maine_coon ragdoll siamese tabby british_shorthair scottish_fold hamster guinea_pig gerbil chinchilla pet_rabbit
      bunny hedgehog parrot parakeet budgie cockatiel cockatoo aquarium aquascaping fish_tank reef_tank tropical_fish
      goldfish betta koi axolotl tortoise turtle reptile leopard_gecko bearded_dragon ball_python corn_snake horse
      pony equestrian horseback backyard_chicken chicken_coop alpaca zoo capybara red_panda giant_panda penguin sloth
      koala kangaroo giraffe elephant dolphin raccoon squirrel quokka wombat
      猫 ねこ 子猫 保護猫 猫カフェ にゃんこ 犬 子犬 愛犬 保護犬 犬種 柴犬 わんこ ワンちゃん トイプードル チワワ
      ダックスフンド コーギー ポメラニアン レトリバー マンチカン スコティッシュフォールド ペットショップ ペットフード
      ペット用品 ペット保険 ペットホテル ペットの飼 ドッグフード キャットフード ドッグラン キャットタワー 飼い主
      飼い方 飼育 里親募集 動物病院 獣医 動物園 水族館 動物の動画 ハムスター うさぎ ウサギ モルモット ハリネズミ
      フェレット 文鳥 セキセイインコ 熱帯魚 金魚 メダカ アクアリウム 爬虫類 カワウソ カピバラ ペンギン 肉球 もふもふ
      宠物 寵物 萌宠 猫咪 貓 小猫 养猫 撸猫 吸猫 猫粮 猫砂 橘猫 布偶猫 英短 流浪猫 狗狗 小狗 养狗 遛狗 狗粮 训狗
      流浪狗 柯基 金毛 哈士奇 泰迪 拉布拉多 边牧 萨摩耶 铲屎官 毛孩 喵星人 汪星人 领养 兽医 獸醫 绝育 驱虫 仓鼠 倉鼠
      兔子 龙猫 鹦鹉 鸚鵡 乌龟 金鱼 锦鲤 热带鱼 鱼缸 养鱼 水族 爬宠 动物园 小动物 熊猫 水豚 羊驼`,
    hints: `
      animal breed adopt shelter vet groom litter collar treat fur tail bark feed cage bird fish species cute adorable
      rescue toy whisker rabbit`,
    sites: `
      chewy.com petco.com petsmart.com petfinder.com adoptapet.com akc.org rover.com petmd.com thesprucepets.com
      thedodo.com aspca.org rspca.org.uk dogtime.com catster.com zooplus.com petsathome.com pet-home.jp
      min-breeder.com nekochan.jp wanchan.jp boqii.com epet.com goumin.com`,
    near: 'shopping',
  },
} as const satisfies Record<string, Category>;
