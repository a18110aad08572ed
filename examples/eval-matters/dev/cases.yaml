- id: matter-01
  label: todo
  due: "2026-12-18"
  importance: high
  language: en
  from: Clerk <listings@court.example>
  to: Mia Keller <mia@example.com>
  subject: "Case 4471: directions"
  body: "The judge has ordered that your witness statement be filed no later than 4pm on 18 December. If it is not, the defence may be struck out."

- id: matter-03
  label: reply_needed
  due: "2026-12-11"
  importance: high
  language: en
  from: Omar Said <omar@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Accounts for the board"
  body: "Mia, the board meets on Monday and I cannot send the pack without your sign-off. Can you confirm by tomorrow?"

- id: matter-05
  label: reply_needed
  due: null
  importance: high
  language: en
  from: Tom Reed <tom@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Water through the ceiling"
  body: "Mia, a burst pipe has flooded the stock room and it is near the fuse box. Who do I call? This is urgent."

- id: matter-07
  label: todo
  due: "2026-12-14"
  importance: high
  language: en
  from: Payroll <noreply@payrun.example>
  to: Mia Keller <mia@example.com>
  subject: "Action required: payroll was not funded"
  headers:
    Auto-Submitted: auto-generated
  body: "Your payment of £18,420.00 failed. Salaries will not be paid unless you fund the account by Monday 14 December."

- id: matter-09
  label: todo
  due: "2027-01-31"
  importance: high
  language: en
  from: Revenue <noreply@tax.example>
  to: Mia Keller <mia@example.com>
  subject: "Your tax return is outstanding"
  headers:
    Auto-Submitted: auto-generated
  body: "You must submit your tax return by 31 January. A penalty of £100 applies after that day."

- id: matter-11
  label: todo
  due: "2027-01-09"
  importance: normal
  language: en
  from: Accounts <accounts@boxes.example>
  to: Mia Keller <mia@example.com>
  subject: "Invoice 2291"
  body: "Please pay the enclosed invoice for £184.00. Terms: net 30."

- id: matter-13
  label: reply_needed
  due: "2026-12-17"
  importance: normal
  language: en
  from: Ben Okafor <ben@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Lunch"
  body: "Hi Mia, we last met on 3 November. Are you free for lunch on Thursday next week?"

- id: matter-15
  label: reply_needed
  due: null
  importance: normal
  language: en
  from: Hugh Lambert <hugh@deli.example>
  to: Mia Keller <mia@example.com>
  subject: "Oolong"
  body: "The parcel of 2 December arrived, thanks. Do you also stock oolong?"

- id: matter-17
  label: todo
  due: "2026-12-17"
  importance: normal
  language: en
  from: Joe Park <joe@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Stock count"
  body: "Mia, please fill in the stock sheet within five working days."

- id: matter-19
  label: summarize
  due: null
  importance: low
  language: en
  from: Kettle Shop <news@kettles.example>
  to: Mia Keller <mia@example.com>
  subject: "Final notice: sale ends tomorrow"
  headers:
    List-Unsubscribe: <https://example.org/leave>
    Precedence: bulk
  body: "Urgent! 40% off everything. Order by midnight on Friday. Shop now."

- id: matter-21
  label: summarize
  due: null
  importance: low
  language: en
  from: Cloud <noreply@cloud.example>
  to: Mia Keller <mia@example.com>
  subject: "Your receipt"
  headers:
    Auto-Submitted: auto-generated
  body: "We received your payment of £12.00 on 9 December. Your next payment is due on 9 January and is charged automatically."

- id: matter-23
  label: review
  due: null
  importance: normal
  language: en
  from: Nina Roy <nina@example.org>
  to: Mia Keller <mia@example.com>
  subject: "All done"
  body: "Mia, I sent the samples on Monday, well before the deadline. Nothing more to do."

- id: matter-25
  label: todo
  due: "2026-12-17"
  importance: high
  language: de
  from: Inkasso <post@inkasso.example>
  to: Mia Keller <mia@example.com>
  subject: "Letzte Mahnung"
  body: "Sehr geehrte Frau Keller, bitte überweisen Sie 2.480,00 EUR bis zum 17. Dezember 2026. Danach beantragen wir einen Mahnbescheid."

- id: matter-27
  label: reply_needed
  due: "2026-12-11"
  importance: normal
  language: de
  from: Lena Vogt <lena@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Etiketten"
  body: "Hallo Mia, kannst du mir bis morgen sagen, welche Etiketten du willst?"

- id: matter-29
  label: todo
  due: "2026-12-18"
  importance: high
  language: fr
  from: Maître Roux <roux@avocats.example>
  to: Mia Keller <mia@example.com>
  subject: "Mise en demeure"
  body: "Madame, veuillez régler la somme de 5 200 € sous 8 jours, faute de quoi nous saisirons le tribunal."

- id: matter-31
  label: reply_needed
  due: "2026-12-14"
  importance: normal
  language: fr
  from: Claire Petit <claire@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Dégustation"
  body: "Bonjour Mia, peux-tu me dire d'ici lundi combien nous serons ?"

- id: matter-33
  label: reply_needed
  due: "2026-12-16"
  importance: high
  language: es
  from: Pablo Gil <pablo@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Rescisión del contrato"
  body: "Mia, vamos a rescindir el contrato de 40.000 € si no hay acuerdo. ¿Puedes darme una respuesta antes del 16 de diciembre?"

- id: matter-35
  label: todo
  due: "2026-12-31"
  importance: normal
  language: es
  from: Inés Mora <ines@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Ficha"
  body: "Hola Mia, por favor rellena la ficha de proveedor antes de fin de mes."

- id: matter-37
  label: todo
  due: "2026-12-15"
  importance: high
  language: ja
  from: 経理 <keiri@shoji.example>
  to: Mia Keller <mia@example.com>
  subject: "【督促】お支払いのお願い"
  body: "未払いの代金480,000円を12月15日までにお振り込みください。期限を過ぎますと法的措置を取ります。"

- id: matter-39
  label: reply_needed
  due: "2026-12-14"
  importance: normal
  language: ja
  from: 田中 <tanaka@example.org>
  to: Mia Keller <mia@example.com>
  subject: "試飲会"
  body: "月曜日までに人数を教えていただけますか。"
