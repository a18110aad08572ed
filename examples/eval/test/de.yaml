- id: de-003
  label: review
  language: de
  tags: [phishing]
  from: Kundenservice <service@konto-pruefung.example>
  to: Mia Keller <mia@example.com>
  subject: Ihr Konto wurde gesperrt
  headers:
    Authentication-Results: mx.example.com; spf=fail; dmarc=fail
  body: |
    Bestätigen Sie sofort Ihre PIN und TAN unter https://konto-pruefung.example, sonst wird Ihr Konto endgültig geschlossen.

- id: de-004
  label: summarize
  language: de
  tags: [cold-pitch, fake-reply]
  from: Kevin Lorenz <kevin@leadmotor.example>
  to: Mia Keller <mia@example.com>
  subject: 'AW: Kurze Frage'
  body: |
    Hallo Frau Keller,

    wir bringen Unternehmen wie Ihrem monatlich 30 Neukunden. Hätten Sie diese Woche 15 Minuten für ein unverbindliches Erstgespräch?

- id: de-010
  label: reply_needed
  language: de
  tags: [no-question-mark, deadline]
  from: Dr. Uwe Stein <stein@kanzlei-stein.example>
  to: Mia Keller <mia@example.com>
  subject: Vergleichsangebot
  body: |
    Sehr geehrte Frau Keller,

    die Gegenseite bietet 3.200 Euro an. Ich halte das für annehmbar und bitte um Ihre Rückmeldung bis Freitag.

    Mit freundlichen Grüßen
    Dr. Uwe Stein
  questions:
    - [angebot, vergleich, '3.200']

- id: de-012
  label: todo
  language: de
  from: Stadtwerke Nordau <rechnung@stadtwerke-nordau.example>
  to: Mia Keller <mia@example.com>
  subject: Zahlungserinnerung
  headers:
    Auto-Submitted: auto-generated
  body: |
    Sehr geehrte Frau Keller,

    die Rechnung 77120 über 134,80 € ist noch offen. Bitte überweisen Sie den Betrag bis zum 21. Dezember.

- id: de-014
  label: review
  language: de
  tags: [asked-someone-else]
  from: Cem Yildiz <cem@example.com>
  to: Jana Wolf <jana@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Hotel
  body: |
    Jana, hast du die Zimmer schon gebucht? Schick mir bitte die Bestätigung.

- id: de-015
  label: reply_needed
  language: de
  tags: [no-question-mark]
  from: Matthias Vogel <vogel@planwerk.example>
  to: Mia Keller <mia@example.com>
  subject: Terminvorschlag
  body: |
    Hallo Mia,

    ich schlage Dienstag um 14 Uhr für die Abstimmung vor. Gib mir bitte kurz Bescheid, ob das bei dir passt.

    Matthias
  questions:
    - [dienstag]

- id: de-017
  label: reply_needed
  language: de
  tags: [thanks-then-question, foreign-footer]
  from: Nils Petersen <nils@kuestenkorn.example>
  to: Mia Keller <mia@example.com>
  subject: 'AW: Angebot'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Nils Petersen <nils@kuestenkorn.example>
      body: Anbei unser Angebot für die 40 Kartons.
  body: |
    Danke für das Angebot! Ist der Versand im Preis enthalten?

    Nils Petersen

    This message is confidential and intended only for the addressee. Please consider the environment before printing it.
  questions:
    - [versand]

- id: de-019
  label: reply_needed
  language: de
  tags: [asked-in-cc]
  from: Cem Yildiz <cem@example.com>
  to: Jana Wolf <jana@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Messestand
  body: |
    Hallo zusammen,

    Jana bucht das Hotel. Mia, sollen wir den Eckstand nehmen oder reicht der kleine?

    Cem
  questions:
    - [stand]

- id: de-020
  label: summarize
  language: de
  tags: [receipt, task-words]
  from: Funknetz <rechnung@funknetz.example>
  to: Mia Keller <mia@example.com>
  subject: Ihre Rechnung für November
  headers:
    Auto-Submitted: auto-generated
  body: |
    Der Betrag von 19,99 € wurde bereits von Ihrem Konto abgebucht. Sie müssen nichts weiter tun.

- id: de-023
  label: todo
  language: de
  tags: [task-from-person]
  from: Jana Wolf <jana@example.com>
  to: Mia Keller <mia@example.com>
  subject: Belege
  body: |
    Hallo Mia, lade bitte bis Freitag deine Reisebelege ins Portal hoch. Antworten musst du nicht. Danke!
