- id: de-001
  label: reply_needed
  language: de
  tags: [contact-form, no-question-mark]
  from: Kontaktformular <noreply@formular.example>
  to: Mia Keller <mia@example.com>
  subject: Neue Anfrage
  headers:
    Reply-To: Ute Sommer <ute.sommer@example.org>
  body: |
    Name: Ute Sommer
    Nachricht: Mich würde interessieren, ob Ihre Verpackung kompostierbar ist.
  questions:
    - [verpackung, kompost]

- id: de-002
  label: summarize
  language: de
  tags: [promotion]
  from: Bürowelt <angebote@buerowelt.example>
  to: Mia Keller <mia@example.com>
  subject: 'Nur noch heute: 25 % auf Papier'
  headers:
    List-Unsubscribe: '<https://buerowelt.example/unsubscribe>'
  body: |
    Bestellen Sie bis Mitternacht und sparen Sie 25 % auf Kopierpapier und Ordner.

- id: de-005
  label: reply_needed
  language: de
  tags: [reminder, no-question-mark]
  from: Heike Baum <baum@druckerei-baum.example>
  to: Mia Keller <mia@example.com>
  subject: 'AW: Papier für die Kataloge'
  earlier:
    - from: Heike Baum <baum@druckerei-baum.example>
      to: Mia Keller <mia@example.com>
      body: Möchten Sie mattes oder glänzendes Papier?
  body: |
    Liebe Frau Keller, ich warte noch auf Ihre Antwort, sonst können wir nicht drucken.

    Heike Baum
  questions:
    - [matt, glänzend, papier]

- id: de-006
  label: summarize
  language: de
  tags: [newsletter, rhetorical-question]
  from: Handel Heute <redaktion@handel-heute.example>
  to: Mia Keller <mia@example.com>
  subject: Was ändert sich 2027?
  headers:
    List-Unsubscribe: '<https://handel-heute.example/unsubscribe>'
    List-Id: '<news.handel-heute.example>'
  body: |
    Der Mindestlohn steigt im Januar, und die E-Rechnung wird für weitere Betriebe Pflicht. Außerdem: Innenstädte melden 4 % mehr Besucher im Advent.

- id: de-007
  label: summarize
  language: de
  tags: [shipping]
  from: Paketblitz <sendung@paketblitz.example>
  to: Mia Keller <mia@example.com>
  subject: Ihr Paket kommt morgen
  headers:
    Auto-Submitted: auto-generated
  body: |
    Ihre Sendung von Bürowelt wird morgen zwischen 10 und 13 Uhr zugestellt.

- id: de-008
  label: todo
  language: de
  from: Signwerk <noreply@signwerk.example>
  to: Mia Keller <mia@example.com>
  subject: Mietvertrag liegt zur Unterschrift bereit
  headers:
    Auto-Submitted: auto-generated
  body: |
    Die Hausverwaltung Linde hat Ihnen ein Dokument gesendet. Jetzt prüfen und unterschreiben: https://signwerk.example/d/18

- id: de-009
  label: reply_needed
  language: de
  tags: [personal, terse]
  from: Lena Hartwig <lena.hartwig@example.net>
  to: Mia Keller <mia@example.com>
  subject: Silvester
  body: |
    Hey du, kommst du Silvester zu uns? Und bringst du wieder das Raclette mit? LG Lena
  questions:
    - [silvester, komme]
    - [raclette]

- id: de-011
  label: todo
  language: de
  tags: [bulk-headers]
  from: Netz Nordau <ablesung@netz-nordau.example>
  to: Mia Keller <mia@example.com>
  subject: Ihr Zählerstand
  headers:
    Auto-Submitted: auto-generated
    List-Unsubscribe: '<https://netz-nordau.example/unsubscribe>'
  body: |
    Tragen Sie Ihren Zählerstand bis zum 31. Dezember online ein. Andernfalls schätzen wir Ihren Verbrauch.

- id: de-013
  label: reply_needed
  language: de
  from: Sabine Krüger <s.krueger@feinkost-krueger.example>
  to: Mia Keller <mia@example.com>
  subject: Lieferung im Januar
  body: |
    Guten Tag Frau Keller,

    können Sie schon in der ersten Januarwoche liefern? Und gilt der Rabatt vom letzten Jahr noch?

    Freundliche Grüße
    Sabine Krüger
  questions:
    - [januar, liefer]
    - [rabatt]

- id: de-016
  label: todo
  language: de
  tags: [receipt-with-deadline]
  from: Messe Südwest <service@messe-suedwest.example>
  to: Mia Keller <mia@example.com>
  subject: Zahlungsbestätigung
  headers:
    Auto-Submitted: auto-generated
  body: |
    Vielen Dank, Ihre Zahlung über 480 € ist eingegangen. Damit Ihr Stand genehmigt wird, müssen Sie bis zum 8. Januar den Standplan im Ausstellerportal einreichen.

- id: de-018
  label: review
  language: de
  tags: [fyi]
  from: Jana Wolf <jana@example.com>
  to: Mia Keller <mia@example.com>
  subject: Neue Nachbarn
  body: |
    Nur zur Info: Nebenan zieht im Februar eine Rösterei ein. Der Umbau soll zwei Wochen dauern, unsere Einfahrt bleibt frei.

- id: de-021
  label: review
  language: de
  tags: [thanks]
  from: Sabine Krüger <s.krueger@feinkost-krueger.example>
  to: Mia Keller <mia@example.com>
  subject: 'AW: Liefertermin'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Sabine Krüger <s.krueger@feinkost-krueger.example>
      body: Wir liefern am 5. Januar.
  body: |
    Wunderbar, vielen Dank für die schnelle Antwort!

- id: de-022
  label: review
  language: de
  tags: [absence]
  from: Matthias Vogel <vogel@planwerk.example>
  to: Mia Keller <mia@example.com>
  subject: 'Abwesend: Pläne'
  headers:
    Auto-Submitted: auto-replied
  body: |
    Ich bin bis zum 6. Januar nicht im Büro. In dringenden Fällen wenden Sie sich bitte an Frau Roth.
