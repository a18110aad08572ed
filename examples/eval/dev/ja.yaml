- id: ja-001
  label: todo
  language: ja
  tags: [task-from-person]
  from: 山本 大輔 <yamamoto@example.com>
  to: Mia Keller <mia@example.com>
  subject: 経費精算
  body: |
    ミアさん

    11月分の経費を金曜日までにシステムへ入力しておいてください。返信は不要です。

- id: ja-003
  label: reply_needed
  language: ja
  tags: [no-question-mark]
  from: 山本 大輔 <yamamoto@example.com>
  to: Mia Keller <mia@example.com>
  subject: 展示会の予算
  body: |
    ミアさん

    展示会の費用が予算を8万円超えそうです。このまま進めてよいか、ご判断をお願いします。

    山本
  questions:
    - [予算, 進め, 費用]

- id: ja-004
  label: review
  language: ja
  tags: [asked-someone-else]
  from: 中村 浩 <nakamura@minato-butsuryu.example>
  to: 山本 大輔 <yamamoto@example.com>
  cc: Mia Keller <mia@example.com>
  subject: 集荷時間について
  body: |
    山本様

    明日の集荷は15時でよろしいでしょうか。ご確認をお願いいたします。
    （CC：ケラー様）

- id: ja-006
  label: summarize
  language: ja
  tags: [shipping]
  from: はやぶさ便 <noreply@hayabusa-bin.example>
  to: Mia Keller <mia@example.com>
  subject: 商品を発送しました
  headers:
    Auto-Submitted: auto-generated
  body: |
    ご注文の商品を本日発送いたしました。12月12日の午前中にお届けする予定です。

- id: ja-007
  label: todo
  language: ja
  from: さくらホスティング <billing@sakura-hosting.example>
  to: Mia Keller <mia@example.com>
  subject: お支払いができませんでした
  headers:
    Auto-Submitted: auto-generated
  body: |
    ご登録のクレジットカードで決済ができませんでした。12月20日までに会員ページでカード情報を更新してください。

- id: ja-008
  label: reply_needed
  language: ja
  tags: [personal, terse]
  from: ゆうこ <yuko.n@example.net>
  to: Mia Keller <mia@example.com>
  subject: 週末
  body: |
    ひさしぶり！土曜日ランチ行かない？
  questions:
    - [土曜, ランチ]

- id: ja-011
  label: summarize
  language: ja
  tags: [receipt]
  from: クラウド帳簿 <receipt@cloud-chobo.example>
  to: Mia Keller <mia@example.com>
  subject: お支払い完了のお知らせ
  headers:
    Auto-Submitted: auto-generated
  body: |
    12月分のご利用料金2,980円のお支払いが完了しました。領収書はマイページに保存されています。

- id: ja-018
  label: reply_needed
  language: ja
  tags: [reminder, no-question-mark]
  from: 渡辺 葵 <watanabe@sora-insatsu.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: ラベルの色'
  earlier:
    - from: 渡辺 葵 <watanabe@sora-insatsu.example>
      to: Mia Keller <mia@example.com>
      body: ラベルの色は紺と緑のどちらになさいますか。
  body: |
    先日の件、その後いかがでしょうか。明日までに決めていただけると助かります。
  questions:
    - [紺, 緑, 色]

- id: ja-020
  label: review
  language: ja
  tags: [fyi]
  from: 山本 大輔 <yamamoto@example.com>
  to: Mia Keller <mia@example.com>
  subject: 棚卸しのご報告
  body: |
    ミアさん

    棚卸しが終わりました。帳簿との差異はありませんでした。ご参考までに共有します。

- id: ja-022
  label: reply_needed
  language: ja
  tags: [no-question-mark, stranger]
  from: 伊藤 誠 <ito@kaede-hall.example>
  to: Mia Keller <mia@example.com>
  subject: ご講演の依頼
  body: |
    ケラー様

    突然のご連絡失礼いたします。3月5日の勉強会で、ぜひご講演いただきたく存じます。
    ご検討のうえ、お返事をいただけますと幸いです。

    伊藤
  questions:
    - [講演, 3月5日]
