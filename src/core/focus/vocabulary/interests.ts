import type { Category } from './category.ts';

/** Leisure spent following the news, hobbies, vehicles and markets. */
export const INTERESTS = {
  news: {
    kind: 'leisure',
    words: `
      breaking_news world_news political_news morning_news evening_news local_news news_headlines top_headlines
      current_affairs world_affairs foreign_policy geopolitics politician political_debate political_commentary
      political_scandal political_party us_politics uk_politics pundit op_ed punditry presidential election_results
      election_poll election_night election_coverage election_news general_election midterm_election electoral
      swing_state exit_poll referendum impeach filibuster senate congressman parliament prime_minister white_house
      capitol_hill downing_street kremlin republican tory labour_party maga brexit trump biden obama kamala putin
      zelensky netanyahu xi_jinping nato united_nations ceasefire airstrike gaza ukraine_war culture_war cnn bbc_news
      fox_news msnbc al_jazeera new_york_times washington_post daily_mail huffpost politico trivia fun_fact
      random_fact weird_fact useless_fact pub_quiz guinness_world_record today_i_learned
      wikipedia_rabbit_hole random_wikipedia random_article conspiracy conspiracy_theory unsolved_mystery urban_legend
      ufo bigfoot loch_ness bermuda_triangle atlantis illuminati flat_earth area_51 dyatlov voynich ancient_history
      ancient_rome ancient_egypt ancient_greece ancient_civilization roman_empire roman_emperor byzantine_empire
      ottoman mongol aztec mayan inca viking pharaoh mesopotamia bronze_age medieval middle_ages crusades gladiator
      samurai dynasty monarchy napoleon julius_caesar cleopatra genghis_khan churchill tudor world_war ww1 ww2 wwii
      cold_war civil_war emu_war french_revolution military_history naval_battle black_death titanic shipwreck pompeii
      stonehenge chernobyl moon_landing archaeology dinosaur etymology
      ニュース速報 ニュースサイト ニュースを読 ニュースを見 ヤフーニュース 国際ニュース 時事問題 時事ネタ 国際情勢
      世界情勢 政治 政局 政権 選挙 国会中継 美国国会 首相 総理大臣 大統領 内閣 与党 野党 自民党 総裁選 衆議院 参議院
      支持率 世論調査 外交問題 地政学 停戦 戦争 皇室 ワイドショー 雑学 豆知識 トリビア うんちく 都市伝説 陰謀論
      未解決事件 日本史 世界史 戦国時代 戦国武将 幕末 江戸時代 明治維新 織田信長 新選組 三国志 古代 中世ヨーロッパ
      ローマ帝国 世界大戦 考古学 恐竜
      看新闻 刷新闻 看新聞 国际新闻 國際新聞 社会新闻 头条新闻 今日头条 时事新闻 時事 政坛 政党 美国大选 大選 美国总统
      總統 白宫 国际局势 地缘政治 中美关系 俄乌 巴以 战争 戰爭 停火 特朗普 川普 拜登 普京 冷知识 冷知識 趣闻 奇闻 轶事
      野史 阴谋论 未解之谜 都市传说 外星人 历史故事 历史人物 朝代 王朝 皇帝 唐朝 宋朝 清朝 秦始皇 罗马帝国 古埃及
      中世纪 二战 冷战 考古 恐龙`,
    hints: `
      news headline politics election vote president government minister congress campaign poll war battle empire
      ancient history historical century king queen emperor wikipedia rabbit_hole scandal protest debate opinion
      journalist newspaper crisis diplomacy fact`,
    sites: `
      cnn.com bbc.com bbc.co.uk nytimes.com washingtonpost.com theguardian.com foxnews.com nbcnews.com apnews.com
      reuters.com npr.org politico.com huffpost.com dailymail.co.uk nypost.com aljazeera.com news.google.com
      news.yahoo.com drudgereport.com history.com atlasobscura.com mentalfloss.com sporcle.com spiegel.de lemonde.fr
      news.yahoo.co.jp nhk.or.jp asahi.com yomiuri.co.jp mainichi.jp toutiao.com thepaper.cn news.sina.com.cn
      news.qq.com ifeng.com guancha.cn udn.com`,
    near: 'research social',
  },
  hobbies: {
    kind: 'leisure',
    words: `
      hobby hobbyist knit crochet amigurumi embroidery cross_stitch needlepoint quilt sew sewing_pattern
      sewing_machine knitting_pattern macrame needle_felting tie_dye beadwork origami papercraft scrapbook
      bullet_journal calligraphy hand_lettering fountain_pen washi pottery pottery_wheel ceramics polymer_clay
      resin_art stained_glass candle_making soap_making leathercraft leatherwork woodworking woodturning wood_carving
      whittling dovetail_joint blacksmith arts_and_crafts handicraft cricut ravelry garden gardener vegetable_garden
      raised_bed houseplant house_plant indoor_plant succulent cactus bonsai orchid monstera pothos tulip dahlia peony
      rose_bush seedling seed_starting compost mulch repot hydroponic permaculture terrarium grow_tomatoes
      tomato_plant beekeeping ikebana flower_arranging stamp_collecting coin_collecting rare_coin philately numismatic
      trading_card baseball_card action_figure funko antique memorabilia flea_market lego minifigure model_railway
      model_railroad model_kit model_airplane model_rocket gunpla diorama miniature_painting rc_car rc_plane fpv_drone
      ham_radio amateur_radio mechanical_keyboard keycap metal_detecting lockpicking watercolor watercolour gouache
      oil_painting acrylic_painting landscape_painting figure_drawing life_drawing pencil_drawing charcoal_drawing
      learn_to_draw urban_sketching sketchbook coloring_book easel fan_art pixel_art bob_ross film_camera
      film_photography street_photography darkroom astronomy astrophotography stargazing telescope night_sky
      constellation meteor_shower solar_eclipse lunar_eclipse northern_lights aurora_borealis milky_way andromeda
      exoplanet black_hole comet genealogy family_tree ancestry magic_trick card_trick juggling_balls
      趣味 手芸 編み物 かぎ針 毛糸 刺繍 裁縫 ミシン ハンドメイド レザークラフト 羊毛フェルト 折り紙 陶芸 木工 日曜大工
      書道 生け花 茶道 万年筆 園芸 ガーデニング 家庭菜園 観葉植物 多肉植物 サボテン 盆栽 プランター 植え替え 種まき
      水やり プラモ ガンプラ 鉄道模型 ジオラマ ミニチュア フィギュア ラジコン ミニ四駆 レゴブロック 切手収集 古銭 骨董
      アンティーク トレカ 御朱印 撮り鉄 水彩 油絵 デッサン お絵描き お絵かき 塗り絵 スケッチブック フィルムカメラ
      天体観測 天文学 望遠鏡 星空 流星群 皆既日食 皆既月食 自作キーボード アマチュア無線 手品
      爱好 手工艺 做手工 编织 編織 钩针 毛线 刺绣 十字绣 缝纫 折纸 剪纸 陶艺 陶藝 木雕 皮具 书法 書法 练字 钢笔 手账
      手帐 插花 园艺 園藝 养花 种花 阳台种菜 多肉 绿植 盆景 兰花 月季 集邮 邮票 古玩 古董 文玩 钱币收藏 手办模型 盲盒
      潮玩 乐高 樂高 高达模型 航模 拼图 学画画 畫畫 绘画 画素描 油画 国画 涂鸦 胶片相机 观星 觀星 望远镜 流星雨
      机械键盘 魔术`,
    hints: `
      craft diy handmade yarn stitch pattern glue clay glaze wood paint draw sketch canvas brush plant flower seed
      soil prune bloom collect collector vintage coin stamp miniature kit planet star galaxy nebula moon photography`,
    sites: `
      ravelry.com lovecrafts.com michaels.com hobbylobby.com joann.com instructables.com cricut.com
      finewoodworking.com gardenersworld.com rhs.org.uk gardeningknowhow.com almanac.com lego.com bricklink.com
      brickset.com numista.com tcgplayer.com scalemates.com deviantart.com drawabox.com skyandtelescope.org space.com
      cloudynights.com stellarium-web.org ancestry.com geekhack.org pixiv.net minne.com creema.jp greensnap.jp
      amiami.jp astroarts.co.jp hpoi.net popmart.com`,
    near: 'shopping home',
  },
  vehicles: {
    kind: 'leisure',
    words: `
      car sports_car classic_car muscle_car electric_car used_car car_review supercar hypercar suv sedan hatchback
      roadster minivan station_wagon pickup_truck camper_van campervan motorhome van_life off_road offroad overlanding
      4x4 awd four_wheel_drive all_wheel_drive horsepower torque turbocharger supercharger v12_engine engine_swap
      manual_transmission stick_shift gearbox drivetrain carburetor spark_plug brake_pad oil_change exhaust_system
      coilover alloy_wheel tyre winter_tires all_season_tires fuel_economy gas_mileage mpg ev_range ev_charger
      electric_vehicle plug_in_hybrid dealership trade_in_value blue_book carfax autotrader bring_a_trailer barn_find
      hot_rod restomod jdm lap_time nurburgring top_gear dash_cam tesla cybertruck rivian porsche ferrari lamborghini
      mclaren bugatti maserati aston_martin bentley rolls_royce bmw mercedes audi volkswagen volvo toyota lexus honda
      nissan mazda miata subaru hyundai kia byd chevrolet chevy corvette camaro mustang ford_bronco ford_f_150 jeep
      land_rover range_rover land_cruiser prius corolla rav4 motorcycle motorbike motocross dirt_bike cafe_racer
      sportbike scooter moped vespa harley_davidson ducati kawasaki royal_enfield boat sailboat sailing_boat
      sailing_lesson yacht catamaran speedboat pontoon dinghy outboard jet_ski liveaboard private_jet cessna
      plane_spotting steam_locomotive
      自動車 クルマ 新車 中古車 愛車 旧車 外車 輸入車 高級車 軽自動車 電気自動車 車種 車検 試乗 納車 洗車 燃費 馬力
      排気量 スポーツカー スーパーカー ミニバン セダン キャンピングカー オープンカー カー用品 カーナビ ドラレコ
      タイヤ交換 スタッドレス オイル交換 マニュアル車 四駆 プリウス ランクル ジムニー ハイエース レクサス フェラーリ
      ポルシェ ランボルギーニ ベンツ テスラ バイク オートバイ 原付 スクーター ツーリング ハーレー スーパーカブ
      大型二輪 ヨット クルーザー 船舶免許 プレジャーボート
      汽车 汽車 買車 新车 二手车 二手車 豪车 跑车 跑車 超跑 轿车 越野车 房车 皮卡 电动车 電動車 新能源车 混动 车型
      车评 车展 试驾 試駕 提车 洗车 改装车 油耗 马力 变速箱 涡轮增压 轮胎 轮毂 四驱 特斯拉 比亚迪 蔚来 小鹏 保时捷
      保時捷 法拉利 兰博基尼 宝马 奔驰 奥迪 丰田 雷克萨斯 懂车帝 摩托 机车 機車 重機車 哈雷 游艇 遊艇 帆船 快艇`,
    hints: `
      vehicle auto automotive drive engine motor wheel tire brake truck bike ride helmet mileage hybrid turbo
      convertible garage dealer lease ev fuel sail cruiser test_drive v8`,
    sites: `
      autotrader.com cars.com cargurus.com carmax.com carvana.com edmunds.com kbb.com caranddriver.com motortrend.com
      topgear.com jalopnik.com bringatrailer.com carsandbids.com pistonheads.com tesla.com porsche.com bmw.com
      toyota.com mobile.de revzilla.com cycletrader.com harley-davidson.com boattrader.com yachtworld.com
      carsensor.net goo-net.com goobike.com minkara.carview.co.jp webike.net autohome.com.cn dongchedi.com yiche.com`,
    near: 'shopping',
  },
  investing: {
    kind: 'leisure',
    words: `
      stock_market stock_price stock_pick stock_tip stock_chart stock_portfolio stock_trading stock_ticker
      stock_screener stock_quote buy_stocks tech_stocks growth_stock meme_stock penny_stock dividend_stock tesla_stock
      nvidia_stock apple_stock blue_chip dividend etf index_fund mutual_fund hedge_fund reit investment_portfolio
      value_investing passive_income dollar_cost_averaging asset_allocation roth_ira brokerage day_trading day_trader
      swing_trading paper_trading margin_trading algo_trading options_trading options_chain covered_call iron_condor
      strike_price implied_volatility 0dte short_squeeze short_selling margin_call stop_loss take_profit buy_the_dip
      bull_market bear_market bull_run bullish bearish market_cap market_rally market_crash premarket
      candlestick trading_strategy trading_bot trading_signal trading_platform bollinger macd pe_ratio nasdaq nyse
      dow_jones sp500 nikkei ftse hang_seng vix wall_street wallstreetbets gamestop nvda tsla aapl qqq robinhood
      webull etoro schwab interactive_brokers tradingview warren_buffett bogleheads forex futures_trading gold_price
      silver_price bullion treasury_yield bond_yield cryptocurrency crypto_price crypto_market crypto_trading
      crypto_wallet crypto_exchange crypto_portfolio crypto_coin crypto_chart crypto_news buy_crypto bitcoin btc
      ethereum solana dogecoin xrp cardano altcoin memecoin meme_coin shitcoin stablecoin usdt nft defi_yield
      defi_protocol yield_farming staking_rewards liquidity_pool crypto_airdrop rug_pull hodl tokenomics coinbase
      binance uniswap metamask opensea hardware_wallet
      株価 株式投資 株取引 株主優待 個別株 日本株 米国株 高配当 配当金 銘柄 日経平均 ダウ平均 ナスダック 投資信託 投信
      積立投資 インデックス投資 つみたて オルカン 資産運用 不労所得 証券口座 楽天証券 デイトレ
      スイングトレード 信用取引 空売り 損切り 含み益 含み損 ストップ高 ストップ安 ローソク足 テクニカル分析
      チャート分析 四季報 先物 オプション取引 ドル円 金相場 仮想通貨 暗号資産 ビットコイン イーサリアム
      アルトコイン 草コイン ステーキング 億り人 バフェット
      股票 炒股 股市 股价 股價 股民 选股 港股 美股 台股 牛市 熊市 涨停 漲停 跌停 抄底 止损 止盈 加仓 减仓 持仓
      仓位 做空 均线 上证指数 沪深 创业板 纳斯达克 标普 股息 买基金 指数基金 基金定投 理财产品 投资理财 投資理財
      期货 期貨 期权交易 炒汇 金价 券商 同花顺 东方财富 比特币 比特幣 以太坊 狗狗币 加密货币 加密貨幣 虚拟货币
      虛擬貨幣 炒币 币圈 币安 山寨币 巴菲特`,
    hints: `
      stock invest investor trade trader crypto coin token option share portfolio market fund bond yield ticker rally
      dip hedge broker futures leverage volatility earnings ipo wallet blockchain eth chart watchlist`,
    sites: `
      robinhood.com webull.com etoro.com schwab.com fidelity.com vanguard.com interactivebrokers.com tradingview.com
      finance.yahoo.com marketwatch.com seekingalpha.com fool.com investing.com finviz.com stocktwits.com
      morningstar.com bogleheads.org coinbase.com binance.com kraken.com okx.com bybit.com coinmarketcap.com
      coingecko.com coindesk.com dexscreener.com opensea.io finance.yahoo.co.jp kabutan.jp minkabu.jp sbisec.co.jp
      rakuten-sec.co.jp bitflyer.com coincheck.com xueqiu.com eastmoney.com 10jqka.com.cn futunn.com`,
    near: 'finance news',
  },
} as const satisfies Record<string, Category>;
