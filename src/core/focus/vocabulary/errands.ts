import type { Category } from './category.ts';

/** Errands, at home or at work. */
export const ERRANDS = {
  finance: {
    kind: 'work',
    words: `finance financial invoice price_hike rate_hike overdue_payment past_due payment pay_bills pay_the_bill paid_the_bill unpaid
      utility_bill phone_bill electricity_bill monthly_bills billing_statement bill_pay autopay direct_debit
      standing_order late_fee dunning remittance payee payable receivables_aging accounts_receivable accounts_payable
      aging_report aged_debtors outstanding_balance amount_due balance_due net_30 credit_note purchase_order receipt
      expense_report expense_claim business_expenses travel_expenses monthly_expenses track_expenses categorize_expenses
      expense_category reimburse per_diem mileage_log petty_cash budget bookkeeping bookkeeper accounting_software
      accounting_period cpa ledger journal_entry chart_of_accounts trial_balance balance_sheet income_statement
      profit_and_loss p_l cash_flow cashflow month_end_close year_end_close close_the_books reconcile reconciliation
      accrual depreciation amortization write_off ebitda gross_margin gross_profit net_profit net_income cost_of_goods
      capex opex burn_rate fiscal gaap ifrs cfo payroll payslip pay_stub paycheck withholding tax taxes taxable taxpayer
      tax_return tax_refund tax_deduction itemized_deduction standard_deduction irs hmrc vat gst w2 w_2 w9 w_9 1099
      form_1040 schedule_c self_assessment capital_gains turbotax taxact h_r_block quickbooks xero freshbooks netsuite
      zoho_books expensify sap_concur brex bill_com ynab quicken monarch_money bank_account bank_statement bank_transfer
      bank_feed bank_fee bank_balance online_banking checking_account savings_account current_account account_balance
      account_statement wire_transfer iban sepa swift_code routing_number sort_code overdraft credit_card debit_card
      card_statement credit_score credit_report credit_limit chargeback recurring_charge duplicate_charge paypal venmo
      zelle revolut monzo amex american_express wells_fargo bank_of_america citibank hsbc barclays loan mortgage
      refinance repayment debt debtor creditor interest_rate emergency_fund savings_goal net_worth pension 401k roth_ira
      retirement_savings exchange_rate monthly_spending spending_habits money_owed cheque 請求書 請求額 支払 未払 未入金
      入金 出金 振込 振り込 送金 引き落とし 口座 銀行 通帳 残高 利用明細 領収書 レシート 経費 精算 立替 経理 会計 簿記
      帳簿 記帳 仕訳 勘定科目 決算 試算表 貸借対照表 損益 資金繰り キャッシュフロー 売掛 買掛 消込 督促 減価償却 予算
      家計 収支 支出 固定費 貯金 貯蓄 節約 税金 納税 節税 確定申告 青色申告 年末調整 源泉徴収 所得税 住民税 消費税
      法人税 控除 税理士 税務 インボイス 給与計算 クレジットカード 住宅ローン 返済 借入 金利 年金 財務 マネーフォワード
      弥生会計 发票 开票 账单 付款 缴费 收款 回款 催款 欠款 逾期 应收 应付账款 转账 汇款 银行 网银 账户余额 银行流水
      对账 记账 账本 做账 会计 财务 出纳 记账凭证 资产负债表 利润表 现金流 折旧 结账 报销 收据 预算 开支 收支 储蓄 存款
      报税 纳税 缴税 退税 个税 增值税 税务 汇算清缴 专项扣除 工资单 工资条 信用卡 还款 贷款 房贷 利率 征信 汇率 公积金
      养老金 金蝶 發票 帳單 繳費 轉帳 匯款 對帳 會計 報銷 報帳 收據 預算 報稅 貸款`,
    hints: `bill pay paid bank account accounting expense spend spent cost fee charge balance statement transaction
      transfer deposit withdraw refund credit debit cash money income revenue profit savings interest overdue
      outstanding owe due deduction audit forecast quarter subscription vendor supplier client reminder total amount
      currency dollar stripe payout salary insurance categorize cogs ach`,
    sites: `intuit.com xero.com freshbooks.com waveapps.com netsuite.com sage.com expensify.com concur.com ramp.com
      brex.com bill.com gusto.com adp.com dashboard.stripe.com paypal.com venmo.com wise.com revolut.com monzo.com
      mercury.com chase.com bankofamerica.com wellsfargo.com citi.com capitalone.com americanexpress.com hsbc.com
      barclays.co.uk irs.gov tax.service.gov.uk ato.gov.au hrblock.com ynab.com creditkarma.com experian.com
      nerdwallet.com bankrate.com xe.com freee.co.jp moneyforward.com yayoi-kk.co.jp nta.go.jp mufg.jp smbc.co.jp
      mizuhobank.co.jp rakuten-bank.co.jp jp-bank.japanpost.jp zaim.net alipay.com icbc.com.cn cmbchina.com ccb.com
      boc.cn chinatax.gov.cn kingdee.com yonyou.com`,
    near: 'email productivity legal sales',
  },
  shopping: {
    kind: 'work',
    words: `buy bought purchase shop shopper shopping_list shopping_cart cart add_to_basket checkout_page
      proceed_to_checkout guest_checkout wishlist wish_list place_an_order place_the_order place_order order_online
      online_order order_status order_number order_history order_confirmation track_order track_my_order cancel_order
      reorder_supplies preorder pre_order backorder in_stock out_of_stock back_in_stock restock sold_out coupon
      promo_code discount_code voucher gift_card cashback cash_back on_sale flash_sale clearance_sale black_friday
      cyber_monday prime_day bargain best_deal best_price lowest_price price_drop price_match price_history
      price_comparison price_tracker price_alert compare_prices msrp product_page product_listing product_reviews
      customer_reviews buying_guide best_seller bestseller top_rated retailer online_store department_store
      seller_rating third_party_seller refurbished secondhand second_hand open_box free_shipping shipping_cost
      shipping_address shipping_options delivery_date delivery_slot delivery_address delivery_fee next_day_delivery
      same_day_delivery curbside click_and_collect store_pickup tracking_number track_package track_the_package parcel
      courier fedex usps dhl royal_mail return_policy return_label return_window store_credit extended_warranty amazon
      ebay walmart costco etsy aliexpress alibaba temu shein best_buy newegg argos john_lewis rakuten mercari taobao
      tmall shopee lazada flipkart instacart tesco sainsbury_s kroger aldi lidl whole_foods craigslist
      facebook_marketplace wirecutter consumer_reports camelcamelcamel slickdeals grocery supermarket gift gift_ideas
      birthday_present christmas_present headphones earbuds airpods headset smartwatch smartphone iphone ipad macbook
      chromebook thinkpad new_laptop new_phone phone_case screen_protector charger power_bank usb_c_cable hdmi_cable
      mechanical_keyboard wireless_mouse computer_monitor 4k_monitor ultrawide webcam soundbar bluetooth_speaker oled
      e_reader kindle printer_ink ink_cartridge toner printer_paper office_supplies stationery office_chair
      standing_desk vacuum_cleaner robot_vacuum roomba dyson air_fryer air_purifier humidifier coffee_maker
      espresso_machine kettle toaster rice_cooker cookware backpack water_bottle stroller diaper nappies baby_wipes
      toilet_paper paper_towels detergent toothpaste toothbrush shampoo household_essentials household_supplies
      aa_batteries 買い物 購入 買う 買っ 買い替え 買いたい まとめ買い 注文 発注 通販 ショッピング ネットショップ
      オンラインストア カートに ほしい物リスト 欲しいもの 在庫 売り切れ 再入荷 最安 価格比較 値段 値下げ 割引 クーポン
      特売 タイムセール ポイント還元 お買い得 コスパ 送料 配送 配達 宅配 発送 お届け 追跡番号 置き配 返品 中古品
      商品ページ 商品レビュー 売れ筋 アマゾン 楽天市場 メルカリ ヤフオク ヨドバシ ビックカメラ 価格コム ヤマト運輸
      佐川急便 日用品 消耗品 食料品 文房具 事務用品 家電 ギフト プレゼント お中元 お歳暮 イヤホン ヘッドホン
      ノートパソコン 充電器 モバイルバッテリー 掃除機 炊飯器 空気清浄機 洗剤 トイレットペーパー おむつ 购物 购买 网购
      选购 采购 想买 买个 下单 订单 购物车 加购 包邮 运费 快递 物流 发货 收货 取件 退货 换货 优惠券 折扣 打折 满减 秒杀
      特价 降价 比价 最低价 性价比 双十一 缺货 补货 现货 预售 二手 商品 店铺 旗舰店 卖家 买家秀 淘宝 天猫 京东 拼多多
      闲鱼 亚马逊 苏宁 超市 办公用品 家电 礼物 礼品 耳机 笔记本电脑 充电器 充电宝 显示器 吸尘器 扫地机器人 电饭煲 洗衣液
      纸巾 纸尿裤 購物 購買 網購 下單 訂單 運費 快遞 退貨 優惠券 比價 蝦皮 禮物 耳機`,
    hints: `order price cheap cheapest affordable expensive deal discount sale offer store seller vendor supplier
      product item brand model size color quantity stock basket checkout shipping delivery deliver package return refund
      exchange warranty rating review compare budget bundle subscription marketplace present laptop monitor keyboard
      mouse phone tablet camera tv speaker desk chair shoes jacket toy supplies replacement specs target`,
    sites: `amazon.com amazon.co.uk amazon.de amazon.fr amazon.ca amazon.in amazon.com.au amazon.co.jp ebay.com
      ebay.co.uk walmart.com target.com costco.com bestbuy.com newegg.com bhphotovideo.com staples.com etsy.com
      aliexpress.com alibaba.com temu.com argos.co.uk johnlewis.com currys.co.uk tesco.com instacart.com kroger.com
      craigslist.org shopping.google.com camelcamelcamel.com slickdeals.net rtings.com consumerreports.org idealo.de
      flipkart.com mercadolibre.com coupang.com shopee.com shopee.tw lazada.com ups.com fedex.com usps.com dhl.com
      17track.net rakuten.co.jp shopping.yahoo.co.jp auctions.yahoo.co.jp mercari.com kakaku.com yodobashi.com
      biccamera.com askul.co.jp monotaro.com kuronekoyamato.co.jp taobao.com tmall.com jd.com pinduoduo.com 1688.com
      suning.com smzdm.com goofish.com sf-express.com kuaidi100.com momoshop.com.tw pchome.com.tw`,
    near: 'research finance home fashion food',
  },
  travel: {
    kind: 'work',
    words: `travel traveller trip itinerary vacation getaway honeymoon sightseeing tourist tourism city_break
      package_holiday summer_holiday family_holiday holiday_rental day_trip road_trip business_trip flight airline
      airfare airport airplane plane_ticket fly_to flew layover stopover nonstop red_eye round_trip one_way_ticket
      return_ticket boarding_pass online_check_in seat_selection aisle_seat window_seat economy_class premium_economy
      business_class legroom baggage luggage suitcase carry_on_bag checked_bag packing_list tsa precheck global_entry
      lounge_access frequent_flyer air_miles jet_lag departure_time departure_gate hotel hostel motel ryokan guesthouse
      bed_and_breakfast all_inclusive airbnb vrbo place_to_stay where_to_stay night_stay double_room twin_room
      late_checkout free_cancellation nightly_rate per_night booking_com booking_reference booking_confirmation expedia
      skyscanner google_flights tripadvisor agoda trivago priceline hostelworld trip_com tripit lonely_planet klook
      viator getyourguide rome2rio marriott hilton hyatt ihg sheraton holiday_inn ryanair easyjet lufthansa emirates
      british_airways air_france klm qantas jetblue united_airlines delta_air southwest_airlines cathay_pacific jal
      amtrak eurostar eurail interrail trainline shinkansen bullet_train train_ticket train_times train_station
      night_train rail_pass jr_pass bus_ticket flixbus ferry car_rental rental_car rent_a_car car_hire hire_car hertz
      taxi uber lyft airport_shuttle public_transport public_transit metro_pass subway driving_directions passport
      tourist_visa visa_requirements entry_requirements esta schengen embassy consulate travel_insurance travel_advisory
      esim roaming guided_tour walking_tour tour_guide guidebook things_to_do must_see landmark old_town souvenir abroad
      overseas heathrow gatwick jfk sfo narita haneda changi schiphol kyoto bali phuket cancun maldives santorini
      tuscany okinawa hokkaido 旅行 旅程 旅先 旅費 出張 観光 帰省 一人旅 日帰り ツアー 航空券 航空会社 飛行機 フライト
      空港 搭乗 直行便 乗り継ぎ 往復 片道 国際線 国内線 手荷物 スーツケース 荷造り マイレージ ホテル 旅館 民宿 民泊 宿泊
      宿を 素泊まり 朝食付き 空室 連泊 温泉 リゾート 新幹線 特急 指定席 乗車券 切符 乗換 乗り換え案内 時刻表 運賃
      夜行バス 高速バス フェリー クルーズ レンタカー タクシー パスポート ビザ申請 入国 出国 渡航 両替 お土産 名所
      モデルコース ガイドブック じゃらん 楽天トラベル 羽田 成田 関空 旅游 出差 差旅 行程 出游 度假 自由行 跟团 自驾游
      一日游 蜜月 景点 景区 观光 游记 旅游攻略 导游 机票 航班 航空公司 飞机 机场 登机 值机 直飞 转机 往返 单程 经济舱
      商务舱 行李 托运 改签 酒店 宾馆 青旅 住宿 订房 退房 大床房 高铁 火车 动车 车票 地铁 邮轮 租车 打车 接机 护照 签证
      免签 入境 出境 换汇 伴手礼 携程 去哪儿网 飞猪 马蜂窝 旅遊 景點 觀光 機票 飛機 機場 轉機 訂房 高鐵 火車 車票 租車
      護照 簽證`,
    hints: `book booking reserve reservation ticket holiday destination accommodation stay room night check_in depart
      arrive route train bus rail station terminal transfer seat visa tour attraction museum beach island temple map
      directions weather pack currency weekend visit fly paris london tokyo osaka rome lisbon barcelona berlin amsterdam
      new_york bangkok singapore seoul japan italy spain france portugal thailand mexico iceland europe fare lodging
      resort cruise lax`,
    sites: `booking.com airbnb.com vrbo.com expedia.com hotels.com agoda.com kayak.com skyscanner.com skyscanner.net
      flights.google.com tripadvisor.com trivago.com priceline.com hostelworld.com trip.com lonelyplanet.com
      wikivoyage.org rome2rio.com viator.com getyourguide.com klook.com marriott.com hilton.com hyatt.com ihg.com
      united.com delta.com aa.com southwest.com britishairways.com lufthansa.com airfrance.com emirates.com
      singaporeair.com ryanair.com easyjet.com flightaware.com amtrak.com thetrainline.com eurostar.com bahn.de
      hertz.com avis.com rentalcars.com uber.com travel.state.gov japan-guide.com jal.co.jp ana.co.jp jalan.net
      travel.rakuten.co.jp ikyu.com jtb.co.jp eki-net.com navitime.co.jp jorudan.co.jp ctrip.com qunar.com fliggy.com
      mafengwo.cn 12306.cn airchina.com.cn csair.com ceair.com`,
    near: 'calendar finance food outdoors events',
  },
  health: {
    kind: 'work',
    words: `health healthcare medical medicine doctor physician pediatrician paediatrician dermatologist cardiologist
      neurologist oncologist gynecologist obgyn psychiatrist psychologist therapist therapy physiotherapy physio
      chiropractor optometrist ophthalmologist dentist dental orthodontist surgeon surgery nurse midwife clinic hospital
      urgent_care emergency_room primary_care telehealth telemedicine outpatient inpatient patient_portal patient_record
      mychart zocdoc nhs checkup annual_physical physical_exam eye_exam eye_test contact_lenses teeth_cleaning
      root_canal toothache wisdom_tooth blood_test blood_work bloodwork blood_pressure blood_sugar lab_results
      cholesterol glucose a1c thyroid mri ct_scan x_ray ultrasound mammogram colonoscopy biopsy ecg ekg vaccine
      immunization flu_shot booster_shot pharmacy pharmacist prescription prescribe rx medication_refill dosage dose
      pill antibiotic antihistamine antidepressant painkiller ibuprofen paracetamol acetaminophen aspirin amoxicillin
      metformin statin insulin inhaler epipen drug_interaction over_the_counter walgreens goodrx symptom prognosis
      disease infection fever cough sore_throat flu influenza covid headache migraine nausea dizziness rash eczema
      allergy asthma diabetes hypertension arthritis cancer tumor chemotherapy heart_attack back_pain chest_pain
      knee_pain sprain concussion insomnia sleep_apnea anxiety adhd dementia mental_health pregnancy pregnant prenatal
      postpartum ivf menopause first_aid caregiver elder_care nursing_home hospice rehab wheelchair hearing_aid
      health_insurance insurance_claim insurance_card insurance_plan insurance_policy life_insurance medicare medicaid
      copay coinsurance out_of_pocket in_network out_of_network prior_authorization explanation_of_benefits
      open_enrollment hsa fsa hmo ppo aetna cigna blue_cross unitedhealthcare kaiser_permanente bupa 病院 医者 医師 医療
      医院 クリニック 診察 診療 受診 通院 入院 退院 初診 問診 紹介状 かかりつけ 内科 外科 皮膚科 眼科 耳鼻科 小児科
      婦人科 精神科 歯科 歯医者 健康 健診 検診 人間ドック 血液検査 血圧 血糖 予防接種 ワクチン 処方 薬局 薬剤 お薬 服薬
      服用 市販薬 副作用 症状 病気 治療 手術 リハビリ 発熱 頭痛 腰痛 腹痛 風邪 インフルエンザ 花粉症 アレルギー 糖尿病
      不眠 うつ病 メンタルヘルス 妊娠 介護 看護 保険証 生命保険 保険金 高額療養費 医生 医疗 诊所 门诊 急诊 挂号 就诊
      复诊 问诊 看病 住院 出院 转诊 病历 儿科 妇科 皮肤科 牙科 牙医 洗牙 中医 体检 验血 化验 血压 疫苗 处方 药店 药房
      药品 药物 吃药 用药 剂量 疾病 治疗 手术 康复 发烧 咳嗽 感冒 头痛 过敏 失眠 抑郁 心理咨询 怀孕 产检 医保 理赔
      重疾险 醫院 醫生 醫療 診所 門診 掛號 牙醫 體檢 處方 藥局 症狀 健保`,
    hints: `appointment patient specialist referral provider insurance coverage claim premium deductible refill drug
      tablet treatment diagnosis condition side_effect pain injury sick recovery screening test_results scan vitamin
      supplement sleep stress depression wellness diet nutrition weight heart blood skin tooth teeth vision care
      counseling virus gp meds illness chronic`,
    sites: `mayoclinic.org clevelandclinic.org webmd.com healthline.com medlineplus.gov nih.gov cdc.gov who.int nhs.uk
      drugs.com goodrx.com cvs.com walgreens.com boots.com zocdoc.com mychart.com teladoc.com doctolib.fr healthcare.gov
      medicare.gov aetna.com cigna.com uhc.com bcbs.com kaiserpermanente.org mhlw.go.jp kyoukaikenpo.or.jp epark.jp
      caloo.jp medicalnote.jp ubie.app dxy.com dxy.cn haodf.com guahao.com nhsa.gov.cn`,
    near: 'calendar fitness finance science food',
  },
  home: {
    kind: 'work',
    words: `plumber plumbing electrician handyman locksmith roofer carpenter exterminator landscaper house_cleaner
      cleaning_service home_repair home_improvement home_maintenance home_inspection home_insurance home_security
      home_office renovate remodel leaky water_leak water_damage burst_pipe clogged blocked_drain faucet dripping_tap
      kitchen_sink toilet bathtub bathroom kitchen_cabinet countertop backsplash bedroom living_room dining_room
      basement attic garage patio driveway backyard lawn gutter roof chimney drywall plaster grout caulk hardwood
      laminate carpet rug curtain window_blinds double_glazing insulation mould mildew termite pest_control bed_bugs
      hvac furnace boiler water_heater heat_pump radiator_valve thermostat air_conditioner air_conditioning
      circuit_breaker fuse_box light_fixture light_bulb ceiling_fan smoke_detector smoke_alarm doorbell door_lock
      appliance dishwasher washing_machine tumble_dryer refrigerator fridge freezer garbage_disposal furniture sofa
      couch armchair mattress bed_frame bookshelf bookcase dresser nightstand dining_table coffee_table ikea wayfair
      home_depot lowe_s interior_design home_decor paint_color paint_colour repaint floor_plan square_feet
      square_footage apartment_hunting apartment_listing apartment_search apartment_viewing apartment_complex
      an_apartment new_apartment studio_apartment studio_flat flat_hunting flatshare flatmate roommate condo townhouse
      house_hunting house_viewing open_house buy_a_house new_house real_estate realtor estate_agent letting_agent
      property_listing property_manager landlord tenancy renter monthly_rent rent_increase rental_application
      rental_listing rental_agreement lease_renewal lease_agreement security_deposit sublet eviction homeowner hoa
      zillow redfin trulia rightmove zoopla moving_house moving_company moving_day moving_boxes moving_van moving_truck
      moving_checklist move_in_date move_out_date movers removal_company u_haul storage_unit self_storage
      change_of_address mail_forwarding utility_company utility_provider energy_supplier energy_tariff
      electricity_provider meter_reading smart_meter broadband internet_provider trash_pickup bin_collection
      junk_removal declutter housework housekeeping chore laundry deep_clean spring_cleaning taskrabbit thumbtack angi
      checkatrade houzz 引っ越 引越 転居 賃貸 物件 不動産 家賃 敷金 礼金 内見 間取り 部屋探し マンション アパート
      一戸建て 住宅 新居 大家さん 管理会社 入居 退去 原状回復 リフォーム リノベ 修繕 水漏れ 雨漏り 排水 蛇口 配管 給湯器
      エアコン 換気扇 冷蔵庫 洗濯機 食洗機 トイレ 浴室 キッチン リビング 寝室 外壁 屋根 壁紙 フローリング 網戸 家具
      ソファ マットレス 本棚 カーテン インテリア 収納 掃除 片付け 断捨離 家事 粗大ごみ 不用品 害虫駆除 電気代 ガス代
      水道 光熱費 電力会社 火災保険 ニトリ イケア スーモ 搬家 租房 房租 房东 租客 租约 合租 整租 退租 押金 看房 买房
      房源 房产 二手房 公寓 户型 小区 物业 装修 翻新 家装 上门维修 报修 漏水 水管 水龙头 下水道 马桶 疏通 电工 热水器
      空调 暖气 冰箱 洗衣机 洗碗机 油烟机 厨房 卫生间 卧室 客厅 阳台 地板 瓷砖 墙面 家居 沙发 床垫 衣柜 书架 窗帘 收纳
      保洁 家政 家务 打扫 水电费 电费 燃气 宽带 宜家 链家 租屋 房東 裝修 裝潢 傢俱 沙發 冷氣 水電 臥室 客廳`,
    hints: `home house apartment flat property rent lease tenant move relocate neighborhood neighbourhood commute
      viewing listing deposit mortgage repair fix leak pipe drain sink tap kitchen room wall floor ceiling door window
      paint tile heating electricity gas water utilities contractor quote estimate install maintenance clean garden yard
      shelf desk lamp oven diy shower fence flooring damp`,
    sites: `zillow.com redfin.com realtor.com trulia.com apartments.com streeteasy.com rightmove.co.uk zoopla.co.uk
      spareroom.co.uk idealista.com immobilienscout24.de realestate.com.au ikea.com wayfair.com homedepot.com lowes.com
      diy.com screwfix.com houzz.com angi.com thumbtack.com taskrabbit.com checkatrade.com familyhandyman.com
      thisoldhouse.com uhaul.com suumo.jp homes.co.jp athome.co.jp nitori-net.jp curama.jp hikkoshizamurai.jp
      lianjia.com ke.com anjuke.com ziroom.com to8to.com 591.com.tw`,
    near: 'shopping finance legal calendar',
  },
  events: {
    kind: 'work',
    words: `party_planning plan_a_party plan_the_party birthday birthday_party dinner_party surprise_party holiday_party
      christmas_party office_party launch_party farewell_party retirement_party cocktail_party garden_party
      costume_party halloween_party graduation_party engagement_party bachelor_party bachelorette hen_do stag_do
      party_supplies party_favors party_favours party_theme party_games party_bags baby_shower bridal_shower
      housewarming anniversary_dinner reunion get_together potluck wedding bride bridal bridesmaid groomsmen best_man
      maid_of_honor officiant rehearsal_dinner first_dance gift_registry save_the_date rsvp guest_list guest_count
      guestbook plus_one invitee seating_chart seating_plan table_plan place_cards place_settings thank_you_cards evite
      paperless_post partiful eventbrite cvent zola the_knot venue banquet ballroom function_room private_room
      private_dining event_space reception_hall marquee cater caterer buffet canapes open_bar cash_bar bartender
      food_truck dietary_restrictions dietary_requirements menu_tasting cake_tasting birthday_cake florist bouquet
      centerpiece centrepiece floral_arrangement flower_arrangement balloon confetti bunting tablecloth table_linens
      chair_rental tent_rental photo_booth dance_floor bouncy_castle bounce_house pinata emcee hire_a_dj book_a_dj
      live_band offsite off_site team_retreat company_retreat team_building team_outing team_dinner team_lunch away_day
      icebreaker happy_hour meetup hackathon gala fundraiser charity_auction raffle award_ceremony ceremony funeral
      memorial_service bar_mitzvah bat_mitzvah christening quinceanera event_planning event_planner event_budget
      event_registration event_page event_staff plan_an_event host_an_event company_event networking_event run_of_show
      run_sheet breakout_session keynote_speaker speaker_lineup call_for_speakers name_badge name_tag lanyard swag
      goodie_bag av_equipment room_block exhibitor イベント企画 イベント運営 イベント会場 パーティ 誕生日 誕生会 結婚式
      披露宴 挙式 ウェディング ブライダル 二次会 新郎 新婦 引き出物 ご祝儀 招待状 招待客 席次 座席表 会場 式場 宴会
      飲み会 懇親会 歓迎会 送別会 歓送迎会 忘年会 新年会 同窓会 謝恩会 祝賀会 交流会 幹事 会費 余興 司会 式次第 進行表
      ケータリング 仕出し オードブル 立食 飲み放題 貸切 飾り付け 装花 花束 記念品 景品 合宿 社員旅行 オフサイト
      チームビルディング 式典 葬儀 法事 記念日 登壇者 来場者 参加者名簿 派对 聚会 聚餐 生日 婚礼 婚宴 婚庆 婚纱 订婚
      新娘 伴郎 伴娘 喜糖 请柬 请帖 邀请函 宾客 来宾 嘉宾 座位表 席位 场地 会场 晚宴 酒席 酒会 包间 包场 年会 团建 尾牙
      庆典 典礼 周年庆 纪念日 满月酒 寿宴 同学会 欢送会 迎新会 司仪 主持人 茶歇 冷餐 自助餐 餐饮服务 现场布置 气球 花艺
      签到表 活动流程 活动方案 会务 葬礼 派對 聚會 婚禮 喜帖 邀請函 賓客 場地 會場 宴會 外燴`,
    hints: `event party celebrate guest invite invitation host organize attendee headcount reception anniversary
      conference workshop retreat festival gathering dinner lunch menu cake drinks decorations flowers theme music dj
      band photographer speaker sponsor booth stage vendor capacity seating registration ticket agenda program toast
      speech gift groom volunteer deposit vows`,
    sites: `eventbrite.com meetup.com lu.ma luma.com partiful.com evite.com paperlesspost.com punchbowl.com cvent.com
      theknot.com zola.com weddingwire.com withjoy.com hitched.co.uk minted.com peerspace.com tagvenue.com ezcater.com
      partycity.com thebash.com peatix.com connpass.com zexy.net spacemarket.com instabase.jp huodongxing.com
      hunliji.com accupass.com`,
    near: 'calendar food shopping travel email',
  },
} as const satisfies Record<string, Category>;
