- id: ja-002
  label: review
  language: ja
  tags: [security]
  from: さくらホスティング <security@sakura-hosting.example>
  to: Mia Keller <mia@example.com>
  subject: 新しい端末からのログイン
  headers:
    Auto-Submitted: auto-generated
  body: |
    12月9日22時10分、お客様のアカウントに新しい端末からログインがありました。お心当たりがある場合、対応は不要です。

- id: ja-005
  label: review
  language: ja
  tags: [absence]
  from: 高橋 美咲 <takahashi@aoba-design.example>
  to: Mia Keller <mia@example.com>
  subject: 自動応答：不在のお知らせ
  headers:
    Auto-Submitted: auto-replied
  body: |
    12月18日まで不在にしております。お急ぎの場合は代表番号までご連絡ください。

- id: ja-009
  label: reply_needed
  language: ja
  tags: [no-question-mark]
  from: 高橋 美咲 <takahashi@aoba-design.example>
  to: Mia Keller <mia@example.com>
  subject: 打ち合わせの日程
  body: |
    ミアさん

    次回の打ち合わせですが、1月13日の午前か14日の午後でご都合をお知らせください。

    高橋
  questions:
    - [13日, 14日, 都合]

- id: ja-010
  label: summarize
  language: ja
  tags: [promotion, rhetorical-question]
  from: 文具のもり <sale@bungu-mori.example>
  to: Mia Keller <mia@example.com>
  subject: 【本日限り】手帳が全品30％オフ
  headers:
    List-Unsubscribe: '<https://bungu-mori.example/unsubscribe>'
  body: |
    来年の手帳はもうお決まりですか？本日23時59分まで全品30％オフです。ぜひご利用ください。

- id: ja-012
  label: summarize
  language: ja
  tags: [newsletter]
  from: 週刊こあきない <news@koakinai.example>
  to: Mia Keller <mia@example.com>
  subject: 今週のニュース：宅配料金が4月に値上げ
  headers:
    List-Unsubscribe: '<https://koakinai.example/unsubscribe>'
    List-Id: '<news.koakinai.example>'
  body: |
    大手宅配会社は4月から料金を平均5％引き上げます。年末商戦では、少量のギフトセットが好調です。

- id: ja-013
  label: reply_needed
  language: ja
  tags: [no-question-mark]
  from: 佐藤 健一 <sato@hikari-shoji.example>
  to: Mia Keller <mia@example.com>
  subject: お見積もりのお願い
  body: |
    ケラー様

    お世話になっております。光商事の佐藤です。
    300個注文した場合の単価はいくらになりますでしょうか。また、納期はどのくらいでしょうか。

    よろしくお願いいたします。
  questions:
    - [単価, 価格]
    - [納期]

- id: ja-014
  label: review
  language: ja
  tags: [thanks, courtesy-phrase]
  from: 佐藤 健一 <sato@hikari-shoji.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: お見積もり'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: 佐藤 健一 <sato@hikari-shoji.example>
      body: お見積もりをお送りいたします。
  body: |
    早速のご対応ありがとうございました。確かに受領いたしました。
    今後ともよろしくお願いいたします。

- id: ja-015
  label: reply_needed
  language: ja
  tags: [contact-form, no-question-mark]
  from: お問い合わせフォーム <noreply@toiawase.example>
  to: Mia Keller <mia@example.com>
  subject: お問い合わせがありました
  headers:
    Reply-To: 小林 彩 <aya.kobayashi@example.org>
  body: |
    お名前：小林 彩
    内容：ギフト包装は可能でしょうか。アレルギー表示についても教えてください。
  questions:
    - [包装, ギフト]
    - [アレルギー]

- id: ja-016
  label: todo
  language: ja
  from: サインネット <noreply@signnet.example>
  to: Mia Keller <mia@example.com>
  subject: 電子署名のご依頼
  headers:
    Auto-Submitted: auto-generated
  body: |
    光商事の佐藤様から「業務委託契約書」が届いています。内容をご確認のうえ、署名してください。
    https://signnet.example/d/55

- id: ja-017
  label: todo
  language: ja
  tags: [task-from-person]
  from: 空印刷 経理部 <keiri@sora-insatsu.example>
  to: Mia Keller <mia@example.com>
  subject: 11月分ご請求書
  body: |
    いつもお世話になっております。11月分のご請求額は88,000円です。12月28日までにお振り込みをお願いいたします。

- id: ja-019
  label: summarize
  language: ja
  tags: [cold-pitch, fake-reply]
  from: 株式会社アドリフト 松田 <matsuda@adlift.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: 集客支援のご提案'
  body: |
    ご担当者様

    突然のご連絡失礼いたします。弊社は導入実績500社の広告運用サービスを提供しております。15分ほどオンラインでご紹介のお時間をいただけないでしょうか。

    配信停止をご希望の場合はご返信ください。

- id: ja-021
  label: reply_needed
  language: ja
  tags: [thanks-then-question]
  from: 中村 浩 <nakamura@minato-butsuryu.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: 出荷のご連絡'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: 中村 浩 <nakamura@minato-butsuryu.example>
      body: 本日、商品を出荷いたしました。
  body: |
    ご連絡ありがとうございます。
    一点確認ですが、請求書の宛名は本社と大阪支店のどちらにすればよいですか？
  questions:
    - [宛名, 本社, 支店]

- id: ja-023
  label: todo
  language: ja
  tags: [receipt-with-deadline]
  from: 食品展示会事務局 <info@shokuhin-ten.example>
  to: Mia Keller <mia@example.com>
  subject: 出展料の領収書
  headers:
    Auto-Submitted: auto-generated
  body: |
    出展料165,000円を領収いたしました。なお、1月8日までに出展者ページから保健所の届出書をご提出いただけない場合、試食の提供はできません。
