- id: matter-02
  label: todo
  due: "2026-12-24"
  importance: high
  language: en
  from: Ruth Adler <ruth@adlerlaw.example>
  to: Mia Keller <mia@example.com>
  subject: "Keller Teas v Brightpack"
  body: "Dear Ms Keller, you have been served with a claim. You must file a response with the court within 14 days, or judgment may be entered against you."

- id: matter-04
  label: reply_needed
  due: "2026-12-15"
  importance: high
  language: en
  from: Petra Lind <petra@northcafe.example>
  to: Mia Keller <mia@example.com>
  subject: "Our supply agreement"
  body: "Mia, after three late deliveries we intend to terminate our agreement. Unless I hear from you by Tuesday with a plan, I will send formal notice. What do you propose?"

- id: matter-06
  label: reply_needed
  due: null
  importance: high
  language: en
  from: Sam Ito <sam@example.org>
  to: Mia Keller <mia@example.com>
  subject: "A customer is ill"
  body: "Mia, a customer had an allergic reaction to the chai and is in hospital. Her husband wants to know what was in it. What should I tell him?"

- id: matter-08
  label: todo
  due: "2026-12-13"
  importance: high
  language: en
  from: Registrar <noreply@domains.example>
  to: Mia Keller <mia@example.com>
  subject: "kellerteas.example expires in 3 days"
  headers:
    Auto-Submitted: auto-generated
  body: "Your domain kellerteas.example will expire in 3 days. Your website and mail will stop working. Please renew it now."

- id: matter-10
  label: todo
  due: "2026-12-31"
  importance: high
  language: en
  from: Ida Moss <ida@brokers.example>
  to: Mia Keller <mia@example.com>
  subject: "Liability cover"
  body: "Hello Mia, your cover lapses at the end of the month, and after that you may not trade at the market. Please sign the renewal."

- id: matter-12
  label: todo
  due: "2026-12-21"
  importance: normal
  language: en
  from: Water <noreply@water.example>
  to: Mia Keller <mia@example.com>
  subject: "Your bill"
  headers:
    Auto-Submitted: auto-generated
  body: "Bill date: 7 December 2026\nAmount due: £61.20\nDue date:\n21 December 2026"

- id: matter-14
  label: reply_needed
  due: "2026-12-11"
  importance: normal
  language: en
  from: Lucy Hart <lucy@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Label colours"
  body: "Mia, green or blue for the new tins? Let me know by the end of the week."

- id: matter-16
  label: reply_needed
  due: null
  importance: normal
  language: en
  from: Ana Ruiz <ana@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Late due to snow"
  body: "Mia, the van was late due to snow on Tuesday. Do you want a credit note or a refund of the carriage?"

- id: matter-18
  label: todo
  due: "2026-12-10"
  importance: normal
  language: en
  from: Eve Stone <eve@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Rota"
  body: "Mia, please upload the January rota by EOD."

- id: matter-20
  label: summarize
  due: null
  importance: low
  language: en
  from: Trade Weekly <news@trade.example>
  to: Mia Keller <mia@example.com>
  subject: "Court rules on tea tariffs"
  headers:
    List-Unsubscribe: <https://example.org/leave>
    Precedence: bulk
  body: "This week: the high court ends a lawsuit over tariffs, and a board resigns. Entries for our awards close on 15 January."

- id: matter-22
  label: summarize
  due: null
  importance: low
  language: en
  from: Parcels <noreply@parcels.example>
  to: Mia Keller <mia@example.com>
  subject: "On its way"
  headers:
    Auto-Submitted: auto-generated
  body: "Your parcel will arrive by Saturday."

- id: matter-24
  label: review
  due: null
  importance: normal
  language: en
  from: Carl Webb <carl@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Away"
  body: "Just so you know, I am on leave until 4 January. Dana looks after your orders meanwhile."

- id: matter-26
  label: reply_needed
  due: "2026-12-15"
  importance: high
  language: de
  from: Jörg Brandt <joerg@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Kündigung des Mietvertrags"
  body: "Guten Morgen Frau Keller, wir kündigen den Vertrag für das Lager. Können Sie uns bis spätestens 15.12. sagen, wann Sie räumen?"

- id: matter-28
  label: reply_needed
  due: null
  importance: normal
  language: de
  from: Uwe Stein <uwe@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Frage"
  body: "Guten Morgen Mia, führst du auch Rooibos?"

- id: matter-30
  label: todo
  due: "2026-12-20"
  importance: high
  language: fr
  from: Urssaf <noreply@urssaf.example>
  to: Mia Keller <mia@example.com>
  subject: "Cotisations impayées"
  headers:
    Auto-Submitted: auto-generated
  body: "Vos cotisations de 3 100 € sont impayées. Date limite de paiement : 20 décembre 2026."

- id: matter-32
  label: summarize
  due: null
  importance: low
  language: fr
  from: Maison Thé <info@maison.example>
  to: Mia Keller <mia@example.com>
  subject: "Soldes"
  headers:
    List-Unsubscribe: <https://example.org/leave>
    Precedence: bulk
  body: "Profitez de nos offres jusqu'au 20 décembre : 30 % de réduction."

- id: matter-34
  label: reply_needed
  due: null
  importance: high
  language: es
  from: Rosa Vega <rosa@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Fuga de gas"
  body: "Mia, hay una fuga de gas en la tienda. Es urgente. ¿Cierro y llamo a emergencias?"

- id: matter-36
  label: reply_needed
  due: "2026-12-11"
  importance: normal
  language: es
  from: Luis Paz <luis@example.org>
  to: Mia Keller <mia@example.com>
  subject: "Muestras"
  body: "Hola Mia, esta mañana llegaron las muestras. ¿Puedes confirmarme el precio para el viernes?"

- id: matter-38
  label: reply_needed
  due: "2026-12-11"
  importance: high
  language: ja
  from: 佐藤 <sato@example.org>
  to: Mia Keller <mia@example.com>
  subject: "契約解除について"
  body: "至急のご相談です。契約解除を検討しております。明日までにご返信いただけますか。"

- id: matter-40
  label: todo
  due: "2026-12-31"
  importance: normal
  language: ja
  from: 鈴木 <suzuki@example.org>
  to: Mia Keller <mia@example.com>
  subject: "アンケート"
  body: "今月末までに取引先アンケートをご記入ください。"
