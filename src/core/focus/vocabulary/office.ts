import type { Category } from './category.ts';

/** Desk work: mail, meetings, documents, people and customers. */
export const OFFICE = {
  email: {
    kind: 'work',
    words: `email e_mail inbox mailbox gmail hotmail webmail protonmail proton_mail fastmail thunderbird mailspring
      neomutt imap smtp pop3 mbox eml bcc unread unsubscribe spam junk_mail junk_folder outbox sender subject_line
      reply_all auto_reply autoreply autoresponder out_of_office ooo vacation_responder mail_merge mailing_list
      distribution_list mail_client mail_filter mail_rule mail_folder mail_account mail_app apple_mail yahoo_mail
      icloud_mail zoho_mail microsoft_outlook outlook_folder outlook_rule exchange_online sent_folder sent_items
      sent_mail drafts_folder draft_reply draft_a_reply draft_response draft_a_response quick_reply send_reply
      send_a_reply sent_a_reply write_back wrote_back awaiting_reply needs_a_reply need_replies unanswered_messages
      starred_messages flagged_messages archive_messages archive_thread archived_conversations label_messages
      forward_message forward_the_message mark_as_read mark_read marked_them_read promotions_tab primary_tab
      promotional_messages address_book contact_list signature_block bounced_message undeliverable read_receipt
      return_path reply_to_address incoming_mail outgoing_mail new_mail old_mail morning_mail check_mail check_my_mail
      sort_mail triage_mail mail_server mail_archive sanebox unroll_me mailer_daemon noreply no_reply schedule_send
      undo_send canned_reply snooze_thread newsletter_subscription daily_digest bulk_mail message_header cc_line
      inbox_zero mail_thread mail_attachment unanswered_mail reply_draft polite_reply blocked_senders メール 受信箱
      受信トレイ 受信ボックス 送信済み 送信トレイ 未読 返信 全員に返信 自動返信 不在通知 差出人 送信者 件名 宛先
      添付ファイル 迷惑メール スパム メルマガ 配信停止 配信解除 購読解除 アドレス帳 メアド メーラー メーリングリスト
      下書きフォルダ 振り分け 一斉送信 誤送信 予約送信 送信予約 開封確認 スター付き 未返信 要返信 返信文 お礼状
      アウトルック インボックス 受信フォルダ 自動転送 署名欄 送信元 受信拒否 既読にす 差し込み送信 送信エラー 受信者
      返事を書 邮件 邮箱 电邮 收件箱 发件箱 草稿箱 垃圾邮件 发件人 抄送 密送 未读 退订 自动回复 回信 来信 群发 邮件列表
      通讯录 主题行 星标 已发送 退信 标为已读 标记已读 全部回复 起草回复 待回复 定时发送 已读回执 收信 发信 写信 信件
      企业邮 网易邮箱 自动转发 邮件附件 取消订阅 郵件 郵箱 電郵 信箱 收件匣 寄件匣 寄件者 收件者 未讀 自動回覆 密件副本
      通訊錄`,
    hints: `mail outlook reply respond forward thread message attachment archive label folder filter draft send sent cc
      recipient newsletter digest triage flag starred snooze signature bounce follow_up correspondence compose contact
      phishing alias subject urgent unanswered superhuman acknowledge promotion trash`,
    sites: `mail.google.com gmail.com outlook.com outlook.live.com outlook.office.com outlook.office365.com
      mail.yahoo.com mail.yahoo.co.jp mail.proton.me fastmail.com hey.com superhuman.com mail.zoho.com mail.qq.com
      mail.163.com mail.126.com gmx.com tuta.com`,
    near: 'calendar communication writing support',
  },
  calendar: {
    kind: 'work',
    words: `calendar gcal ical ics caldav calendly fantastical when2meet savvycal timetree doodle_poll reschedule
      appointment rebook_meeting double_booked double_booking time_slot timeslot free_slot open_slot available_slot
      free_busy time_block focus_time focus_block meeting_invite meeting_invitation meeting_request meeting_room
      meeting_time meeting_link meeting_agenda meeting_notes meeting_minutes meeting_prep conference_room
      schedule_meeting schedule_a_meeting schedule_a_call schedule_call book_a_meeting book_a_call book_time
      set_up_a_meeting arrange_a_meeting cancel_meeting move_the_meeting team_meeting board_meeting staff_meeting
      weekly_meeting client_meeting kickoff_meeting recurring_meeting recurring_event all_day_event upcoming_meetings
      upcoming_events overlapping_events overlapping_meetings scheduling_conflict scheduling_link scheduling_poll
      schedule_clash my_schedule daily_schedule weekly_schedule today_s_schedule find_a_time propose_a_time
      propose_times suggest_times standup weekly_sync team_sync all_hands daylight_saving working_hours office_hours
      buffer_time send_invite sent_invite accept_invite decline_invite accept_the_invite decline_the_invite
      check_availability my_availability everyone_s_availability team_availability attendee_availability plan_my_week
      plan_my_day week_ahead day_planner shift_schedule rota public_holiday tentative_hold meeting_slot meeting_schedule
      meeting_reminder meeting_conflict next_meeting morning_meeting afternoon_meeting quarterly_meeting lunch_meeting
      confirm_the_meeting postpone_meeting decline_meeting accept_meeting room_booking free_afternoon
      mutual_availability shared_availability time_that_works tomorrow_s_schedule weekly_agenda daily_agenda
      acuity_scheduling カレンダー 予定表 日程調整 日程変更 スケジュール調整 リスケ 会議 会議室 打ち合わせ 打合せ
      ミーティング 定例会 朝会 朝礼 面談 アポイント アポ取り 空き時間 空き枠 空き状況 候補日 候補日時 時間帯
      ダブルブッキング 予定を入れ 予定を確認 予定の重複 今日の予定 明日の予定 来週の予定 今週の予定 予定変更 日時変更
      開始時刻 終了時刻 タイムゾーン 時差 出欠 議題 アジェンダ 議事録 シフト表 祝日 終日 仮押さえ 調整さん 会議招集
      繰り返し予定 サイボウズ ガルーン 日历 日程 会议 会议室 开会 例会 周会 晨会 站会 改期 改时间 约时间 空闲时间 空档
      时间段 时间冲突 时间安排 会议邀请 会议纪要 议程 参会 与会 时区 时差 排班 值班表 档期 忙闲 约见 会面 碰头会 一对一
      节假日 调休 本周安排 下周安排 明天的安排 今天的安排 协调时间 预约时间 日曆 行事曆 會議 開會 議程 時區 空檔 時間段
      約時間 與會`,
    hints: `schedule meeting invite invitation agenda availability slot attendee event reminder recurring conflict clash
      overlap postpone cancel book accept decline rsvp tentative busy organizer deadline session sync monday tuesday
      wednesday thursday friday morning afternoon tomorrow next_week outlook zoom shift timetable new_time one_on_one
      time_zone timezone back_to_back`,
    sites: `calendar.google.com calendly.com cal.com doodle.com when2meet.com savvycal.com reclaim.ai timeanddate.com
      worldtimebuddy.com acuityscheduling.com timetreeapp.com chouseisan.com timerex.net cybozu.com`,
    near: 'email communication productivity events travel',
  },
  writing: {
    kind: 'work',
    words: `proofread copyedit copy_edit line_edit rewrite rewrote rewritten reword rephrase paraphrase ghostwrite essay
      thesis dissertation manuscript blog blog_post op_ed white_paper whitepaper write_up writeup first_draft
      rough_draft final_draft second_draft paragraph subheading footnote endnote bibliography citation apa mla
      chicago_style ap_style style_guide house_style grammatical punctuation spelling spellcheck spell_check typo
      passive_voice active_voice word_count word_choice word_limit thesaurus synonym prose foreword preface epilogue
      afterword executive_summary table_of_contents topic_sentence opening_line closing_section byline plagiarism
      grammarly prowritingaid scrivener overleaf bibtex zotero mendeley quillbot deepl substack memoir memo
      speechwriting talking_points keynote_speech annual_report quarterly_report status_report weekly_report
      progress_report write_a_report write_the_report draft_the_report draft_a_report write_an_article draft_an_article
      write_a_post draft_a_post write_a_letter draft_a_letter book_chapter book_proposal grant_proposal
      grant_application literature_review personal_statement track_changes tracked_changes fact_check writer wordsmith
      nonfiction screenplay synopsis microsoft_word word_document google_doc docx slide_deck powerpoint google_slides
      speaker_notes oxford_comma comma_splice reading_level tone_of_voice run_on_sentence concluding_section
      article_draft chapter_draft 執筆 原稿 草稿 推敲 校正 校閲 添削 誤字 脱字 文法 文章 文体 段落 見出し 目次 脚注
      参考文献 引用文献 卒論 修論 卒業論文 修士論文 博士論文 小論文 作文 エッセイ ブログ コラム 報告書 企画書 日報 週報
      序論 あとがき まえがき 章立て 構成案 文字数 言い換え 言い回し 書き直 リライト ライティング 表記ゆれ 句読点 敬語
      翻訳 英訳 和訳 初稿 寄稿 スピーチ プレゼン資料 パワポ 写作 撰写 起草 终稿 定稿 稿件 文稿 改稿 润色 校对 审校
      错别字 病句 标点 措辞 改写 重写 扩写 大纲 提纲 毕业论文 学位论文 开题报告 文献综述 随笔 博客 博文 专栏 周报 日报
      工作总结 演讲稿 发言稿 字数 查重 序言 翻译 白皮书 写报告 写文章 演示文稿 幻灯片 寫作 撰寫 潤色 校對 錯別字 大綱
      翻譯 部落格 簡報`,
    hints: `write wrote written draft edit revise outline report article post chapter section sentence headline title
      intro introduction conclusion abstract summary tone wording readability clarity polish tighten cite quote source
      publish editor author document translate speech presentation slide newsletter latex markdown appendix glossary
      narrative grammar editorial wordy`,
    sites: `grammarly.com overleaf.com hemingwayapp.com prowritingaid.com languagetool.org quillbot.com deepl.com
      thesaurus.com merriam-webster.com chicagomanualofstyle.org apastyle.apa.org owl.purdue.edu zotero.org
      wordpress.com ghost.org weblio.jp kotobank.jp shimo.im`,
    near: 'research education marketing design',
  },
  career: {
    kind: 'work',
    words: `cv curriculum_vitae cover_letter my_resume resume_bullet resume_template tailor_resume tailor_the_resume
      update_resume screen_resumes job_hunt job_search job_application job_posting job_listing job_board job_description
      job_offer job_opening job_ad job_interview job_fair job_seeker job_title job_alert new_job find_a_job
      apply_for_jobs remote_job career recruit recruiter headhunter hiring_manager new_hire hiring_plan hiring_pipeline
      linkedin glassdoor ziprecruiter wellfound bamboohr hris hr human_resources people_ops talent_acquisition
      applicant_tracking phone_screen mock_interview interview_prep interview_question interview_panel interview_loop
      interview_feedback behavioral_interview technical_interview take_home_assignment star_method offer_letter
      rejection_letter reference_check reference_letter recommendation_letter background_check salary
      compensation_package pay_band pay_raise signing_bonus internship apprenticeship vacancy open_role open_position
      work_experience work_history employment_history transferable_skills employee employee_handbook employer_brand
      performance_review self_review appraisal_form headcount org_chart offboarding exit_interview resignation
      notice_period severance layoff laid_off redundancy_pay probation_period pto parental_leave maternity_leave
      sick_leave annual_leave leave_request timesheet staffing workforce candidate_profile shortlist_candidates
      screen_candidates job_market job_requirements job_referral hiring_process interview_scorecard interview_notes
      candidate_pipeline candidate_feedback pay_range equity_grant years_of_experience talent_pool people_team 履歴書
      職務経歴書 転職 就職 就活 求人 求職 採用面接 中途採用 新卒 採用担当 面接 応募者 応募書類 書類選考 志望動機
      エントリーシート 内定 年収 給与交渉 キャリア 人事 人材 労務 勤怠 有給 育休 産休 退職 入社 離職 従業員 就業規則
      人事評価 昇進 昇給 福利厚生 インターン スカウト ヘッドハン 募集要項 職歴 リクナビ マイナビ ビズリーチ ハローワーク
      適性検査 雇用 派遣社員 正社員 简历 求职 求职信 招聘 应聘 找工作 跳槽 面试 笔试 候选人 职位 岗位 猎头 内推 校招
      社招 秋招 春招 实习 录用 入职 离职 辞职 裁员 试用期 转正 薪资 薪酬 年薪 加薪 晋升 绩效考核 人力资源 考勤 请假 年假
      员工 职业规划 工作经历 背调 直聘 猎聘 领英 履歷 徵才 應徵 面試 職缺 薪資 實習 員工`,
    hints: `resume job hire candidate applicant interview role position application apply offer employer onboarding
      promotion portfolio skills experience qualification referral reference shortlist screening senior junior
      compensation benefits payroll staff talent negotiate networking mentor freelance workday greenhouse lever
      scorecard`,
    sites: `linkedin.com indeed.com glassdoor.com ziprecruiter.com monster.com wellfound.com greenhouse.io lever.co
      ashbyhq.com myworkdayjobs.com bamboohr.com levels.fyi seek.com.au rikunabi.com mynavi.jp doda.jp bizreach.jp
      wantedly.com smarthr.jp zhipin.com zhaopin.com 51job.com liepin.com 104.com.tw`,
    near: 'writing email calendar education legal',
  },
  marketing: {
    kind: 'work',
    words: `marketing_plan marketing_campaign marketing_strategy marketing_copy marketing_budget marketing_team
      marketing_email email_marketing content_marketing digital_marketing influencer_marketing affiliate_marketing
      social_media_marketing go_to_market market_research seo ppc cpc cpm ctr roas utm serp backlink link_building
      keyword_research keyword_ranking search_ranking search_volume search_console meta_description organic_traffic
      paid_search paid_social advertise advert ad_campaign ad_copy ad_spend ad_group ad_creative ad_set google_ads
      facebook_ads instagram_ads linkedin_ads tiktok_ads meta_ads ads_manager adwords adsense retargeting remarketing
      lookalike_audience target_audience audience_segment buyer_persona brand_awareness brand_voice brand_mentions
      brand_strategy value_proposition tagline slogan copywriting call_to_action cta landing_page lead_magnet
      conversion_rate click_through open_rate engagement_rate drip_campaign email_campaign launch_campaign
      welcome_series subscriber_list product_launch launch_announcement press_release press_kit media_kit
      public_relations media_outreach content_calendar content_strategy editorial_calendar social_media_post
      social_media_strategy social_listening influencer_outreach sponsored_post referral_program loyalty_program
      testimonial competitor_analysis mailchimp klaviyo marketo convertkit brevo hootsuite sprout_social semrush ahrefs
      similarweb product_hunt brochure marketing_funnel marketing_materials marketing_automation ad_budget display_ads
      banner_ad cost_per_click cost_per_acquisition customer_acquisition domain_authority brand_campaign
      campaign_performance マーケティング マーケ施策 広告 宣伝 販促 販売促進 集客 広報 プレスリリース キャンペーン
      プロモーション ブランディング 認知度 ターゲット層 市場調査 競合分析 競合調査 キャッチコピー コピーライティング
      ランディングページ リスティング 検索順位 被リンク キーワード選定 コンバージョン クリック率 開封率 インプレッション
      エンゲージメント率 リターゲティング アフィリエイト オウンドメディア メルマガ配信 ステップメール 出稿 訴求
      チラシ パンフレット 導入事例 流入 顧客獲得 タイアップ 投稿計画 告知文 ノベルティ 自然検索 ペルソナ設定 媒体資料
      新商品発表 营销 推广 广告 宣传 投放 文案 公关 新闻稿 品牌定位 品牌推广 市场调研 竞品分析 目标受众 用户画像 获客
      引流 拉新 涨粉 转化率 点击率 打开率 曝光量 落地页 着陆页 关键词排名 搜索引擎优化 外链 软文 私域 裂变 内容运营
      新媒体运营 用户增长 促销活动 活动策划 卖点 广告语 带货 达人合作 信息流 巨量引擎 百度指数 行銷 營銷 推廣 廣告 宣傳
      公關 新聞稿 轉換率 點擊率`,
    hints: `marketing campaign brand audience promote promotion launch newsletter subscriber engagement impressions
      reach conversion funnel keyword traffic influencer hashtag caption content competitor positioning persona segment
      sponsor affiliate outreach webinar flyer banner growth viral follower giveaway attribution ads hubspot sem`,
    sites: `ads.google.com business.facebook.com adsmanager.facebook.com ads.tiktok.com trends.google.com mailchimp.com
      klaviyo.com brevo.com hootsuite.com buffer.com sproutsocial.com semrush.com ahrefs.com moz.com similarweb.com
      prtimes.jp markezine.jp oceanengine.com index.baidu.com`,
    near: 'social writing design data sales',
  },
  sales: {
    kind: 'work',
    words: `crm salesforce hubspot pipedrive zoominfo salesloft docsend sales_navigator sales_pipeline sales_call
      sales_deck sales_pitch sales_rep sales_team sales_target sales_quota sales_forecast sales_funnel sales_lead
      sales_proposal sales_cycle sales_report sales_territory sales_enablement sales_meeting presales prospect_list
      lead_list lead_generation lead_gen lead_scoring lead_source qualify_leads qualified_lead inbound_lead
      outbound_lead warm_lead cold_lead hot_lead new_leads sales_qualified mql sdr bdr bant meddic icp cold_call
      cold_email cold_outreach outreach_sequence discovery_call demo_call demo_request product_demo book_a_demo
      deal_stage deal_size deal_desk deal_value deal_pipeline open_deals stalled_deals close_the_deal close_deals
      closed_won closed_lost win_rate win_loss open_opportunities opportunity_stage account_executive account_manager
      account_plan key_account target_account named_account decision_maker buying_committee ideal_customer
      potential_customer potential_client new_clients client_proposal customer_list client_list customer_account upsell
      cross_sell renewal_quote contract_renewal upcoming_renewals price_quote pricing_proposal quotation_request rfp rfq
      request_for_proposal statement_of_work pitch_deck elevator_pitch battlecard battle_card objection_handling
      commission_plan business_development bizdev channel_partner reseller wholesale trade_show qbr cpq mrr
      annual_recurring_revenue salesperson sales_email sales_script sales_playbook lead_nurturing deal_review
      pipeline_review 営業 商談 見込み客 見込み顧客 リード獲得 リード管理 顧客管理 顧客リスト 取引先 得意先 提案書
      提案資料 見積書 受注 失注 成約 案件管理 新規開拓 テレアポ 架電 インサイドセールス セールス アップセル クロスセル
      決裁者 クロージング 売上目標 売上予測 販売戦略 販売代理店 販路 名刺 引き合い 客先 訪問先 値引き交渉 価格交渉
      契約更新 入札 展示会 既存顧客 新規顧客 潜在顧客 受注確度 ノルマ 卸売 拡販 商機 追客 反響対応 销售 商机 销售线索
      潜在客户 意向客户 目标客户 大客户 客户管理 客户关系 客户名单 客户跟进 跟进客户 拜访客户 客户拜访 开发客户 报价单
      成单 签单 赢单 丢单 续约 续签 提成 业绩目标 销售漏斗 电销 陌拜 话术 投标 招标 标书 售前 经销商 代理商 渠道商 分销
      批发 询盘 商务拓展 商务谈判 客单价 名片 展会 纷享销客 銷售 潛在客戶 報價單 客戶管理 業務開發 經銷商`,
    hints: `sales sell sold lead deal pipeline opportunity customer client account proposal quote pitch demo outreach
      follow_up contact pricing discount negotiate renewal churn quota commission territory forecast revenue partner
      vendor buyer tender bid contract enrich objection apollo gong prospect`,
    sites: `salesforce.com force.com hubspot.com pipedrive.com crm.zoho.com close.com attio.com apollo.io zoominfo.com
      outreach.io salesloft.com gong.io hunter.io pandadoc.com crunchbase.com sansan.com fxiaoke.com xiaoshouyi.com`,
    near: 'email calendar marketing finance legal',
  },
  support: {
    kind: 'work',
    words: `helpdesk help_desk service_desk zendesk freshdesk freshservice intercom helpscout help_scout servicenow
      gorgias kayako zoho_desk jira_service support_ticket support_queue support_request support_case support_team
      support_agent support_inbox support_email support_chat support_article support_macro support_backlog support_call
      support_volume customer_support customer_service customer_care customer_success customer_complaint
      customer_inquiry customer_enquiry customer_question customer_issue customer_ticket customer_feedback
      customer_satisfaction customer_reply customer_message customer_request customer_refund customer_reported
      angry_customer unhappy_customer frustrated_customer reply_to_customer reply_to_the_customer respond_to_customer
      answer_customer tech_support technical_support it_support ticket_queue ticket_backlog ticket_status ticket_number
      ticket_volume ticket_history ticket_priority ticketing_system open_tickets close_ticket close_the_ticket
      resolve_ticket resolve_the_ticket triage_tickets assign_ticket merge_tickets reopen_ticket escalate_ticket
      escalate_the_ticket pending_tickets urgent_tickets unassigned_tickets duplicate_tickets answer_tickets sla csat
      nps net_promoter first_response resolution_time handle_time canned_response saved_reply knowledge_base kb_article
      help_center help_centre help_article faq troubleshooting_guide troubleshooting_steps known_issue live_chat
      call_center call_centre contact_center refund_request return_request rma warranty_claim goodwill_credit
      service_credit escalation_path user_complaint support_thread support_portal support_hours support_rep
      customer_escalation customer_response ticket_reply ticket_tags oldest_tickets overdue_tickets incoming_tickets
      reply_template 問い合わせ 問合せ 問合わせ カスタマーサポート カスタマーサービス カスタマーサクセス ヘルプデスク
      サービスデスク サポート窓口 サポート対応 サポートチケット テクニカルサポート コールセンター コンタクトセンター
      顧客対応 お客様対応 クレーム 苦情 エスカレーション 一次対応 一次回答 二次対応 対応履歴 対応状況 対応漏れ 未対応
      チケット対応 チケット管理 よくある質問 ナレッジベース ヘルプセンター ヘルプページ 回答テンプレート 回答文 定型文
      顧客満足 お客様の声 返金対応 返品対応 交換対応 お詫び 謝罪文 応対 受電 入電 有人チャット 初回応答 解決率
      アフターサービス 相談窓口 客服 工单 售后 客户服务 客户支持 技术支持 客户投诉 投诉 客诉 客户咨询 用户咨询 客户反馈
      用户反馈 客户问题 客户满意度 服务台 帮助中心 帮助文档 常见问题 知识库 呼叫中心 热线 坐席 在线支持 转人工 快捷回复
      回复客户 答复客户 安抚客户 首次响应 解决率 升级处理 问题升级 退款申请 退换货处理 差评处理 回访 报障 服务请求
      客户成功 致歉 工單 售後 客戶服務 技術支援 投訴 客訴 常見問題 知識庫 客戶反饋`,
    hints: `support ticket customer user complaint escalate resolve troubleshoot issue case queue refund replacement
      apology apologize inquiry enquiry request response reply macro priority triage workaround feedback satisfaction
      backlog assign reopen password_reset outage warranty chatbot requester tier_1 tier_2`,
    sites: `zendesk.com freshdesk.com freshservice.com intercom.com helpscout.com helpscout.net servicenow.com
      service-now.com gorgias.com front.com desk.zoho.com crisp.chat livechat.com tayori.com udesk.cn qiyukf.com`,
    near: 'email communication sales operations coding',
  },
  legal: {
    kind: 'work',
    words: `legal lawyer attorney solicitor barrister paralegal law_firm lawsuit litigation plaintiff subpoena affidavit
      notary notarize statute statutory case_law court_filing court_order court_hearing court_date small_claims
      jurisdiction governing_law arbitration indemnity indemnify indemnification limitation_of_liability liability_cap
      force_majeure breach_of_contract contract_review review_the_contract contract_terms contract_clause
      vendor_contract employment_contract service_agreement license_agreement licensing_agreement nda non_disclosure
      non_compete confidentiality_agreement msa dpa redline termination_clause countersign signatory docusign
      e_signature terms_of_service terms_and_conditions privacy_policy gdpr ccpa hipaa data_protection regulatory
      trademark copyright patent prior_art intellectual_property infringement dmca cease_and_desist demand_letter
      power_of_attorney last_will living_will probate estate_planning divorce child_custody alimony prenup llc
      articles_of_incorporation bylaws operating_agreement shareholder_agreement registered_agent companies_house
      business_license business_registration building_permit work_permit residence_permit parking_permit
      permit_application planning_permission zoning_law ordinance immigration green_card citizenship uscis
      visa_application passport_renewal renew_passport renew_my_passport driver_s_license driving_licence dmv
      birth_certificate marriage_certificate social_security government_form city_hall foia voter_registration jury_duty
      westlaw lexisnexis contract_draft draft_contract signed_contract liability_clause tribunal 契約書 法務 法律 法令
      法的 弁護士 司法書士 行政書士 訴訟 裁判 判例 条項 条文 規約 秘密保持 業務委託契約 損害賠償 免責 著作権 商標 特許
      知的財産 個人情報保護 プライバシーポリシー コンプライアンス リーガル 電子契約 押印 捺印 締結 内容証明 委任状 遺言
      相続 離婚 登記 定款 許認可 許可申請 届出 申請書 市役所 区役所 住民票 戸籍 印鑑証明 マイナンバー 在留資格 免許更新
      民法 労働基準法 行政手続 合同 法务 法规 律师 诉讼 起诉 法院 判决 仲裁 条款 保密协议 竞业 违约 赔偿 免责 版权
      著作权 商标 专利 知识产权 侵权 隐私政策 合规 电子签 盖章 公证 委托书 遗嘱 离婚 营业执照 工商注册 公司章程 许可证
      政务 户口 身份证 居住证 移民 民法典 劳动法 合約 法規 律師 條款 版權 專利 許可證 行政许可 法律意见 审合同 司法`,
    hints: `contract agreement clause law court judge permit license licence compliance regulation liability terms
      policy sign signature amendment dispute appeal claim settlement counsel rights obligation consent waiver filing
      form application government council certificate visa passport lease audit penalty defendant`,
    sites: `docusign.com docusign.net legalzoom.com rocketlawyer.com nolo.com law.cornell.edu justia.com findlaw.com
      courtlistener.com westlaw.com lexisnexis.com uspto.gov uscis.gov usa.gov gov.uk eur-lex.europa.eu wipo.int
      e-gov.go.jp moj.go.jp cloudsign.jp bengo4.com court.gov.cn pkulaw.com gsxt.gov.cn`,
    near: 'writing finance research email',
  },
  education: {
    kind: 'work',
    words: `homework coursework syllabus curriculum lesson lesson_plan lecture tutor teacher teach taught classroom
      student pupil professor school college undergraduate postgraduate semester midterm exam final_exam quiz quizzes
      flashcard flash_card anki quizlet spaced_repetition study_guide study_plan study_notes study_session study_group
      revision_notes revision_timetable practice_test practice_questions practice_problems problem_set past_paper
      answer_key multiple_choice textbook rubric gradebook grade_papers grade_essays report_card gpa learning_objective
      learning_outcome online_course course_module course_material course_outline mooc e_learning lms moodle
      google_classroom coursera udemy edx khan_academy duolingo kahoot chegg scholarship tuition fafsa financial_aid
      common_app ucas university_application university_course admissions_essay campus faculty bachelor_s
      master_s_degree diploma phd mba sat_prep gmat lsat mcat toefl ielts toeic jlpt hsk gcse ap_class
      certification_exam test_prep algebra calculus trigonometry geometry arithmetic quadratic long_division
      times_tables math maths phonics reading_comprehension vocabulary_list conjugation kanji hiragana pinyin
      learn_spanish learn_french learn_japanese learn_chinese learn_english language_learning kindergarten preschool
      homeschool pedagogy education grader parent_teacher 勉強 宿題 授業 講義 講座 教材 教科書 参考書 問題集 過去問
      練習問題 受験 入試 模試 期末試験 中間試験 定期テスト 小テスト 試験対策 資格試験 検定試験 英検 英会話 英単語 単語帳
      暗記 復習 予習 学習計画 学習指導 指導案 シラバス カリキュラム 採点 成績 履修 学校 大学 高校 中学 小学 学生 生徒
      教師 教員 教育 学習塾 予備校 奨学金 留学 数学 算数 語学 学习计划 复习 预习 备考 考试 考研 高考 中考 期末考 期中考
      模拟考 真题 习题 练习题 错题 刷题 题库 试卷 测验 写作业 家庭作业 批改 课程 课件 课本 教案 备课 上课 网课 教学 老师
      教师 学期 学分 成绩 奖学金 雅思 托福 四六级 背单词 知识点 辅导 複習 考試 課程 教學 老師 學生 學校 大學 數學`,
    hints: `study learn course class university assignment grade test revise practice exercise worksheet tutorial module
      unit chapter notes degree enroll admission transcript certificate instructor seminar workshop training vocabulary
      grammar memorize explain concept history biology chemistry physics fraction canvas blackboard academic study_for
      gre`,
    sites: `coursera.org udemy.com edx.org khanacademy.org duolingo.com quizlet.com ankiweb.net brilliant.org chegg.com
      classroom.google.com instructure.com blackboard.com moodle.org kahoot.com ocw.mit.edu collegeboard.org ets.org
      studysapuri.jp benesse.jp schoo.jp icourse163.org xuetangx.com chaoxing.com`,
    near: 'research writing science calendar',
  },
} as const satisfies Record<string, Category>;
