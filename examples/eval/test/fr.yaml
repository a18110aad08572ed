- id: fr-002
  label: reply_needed
  language: fr
  tags: [reminder, no-question-mark]
  from: Yanis Morel <yanis@example.com>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Budget'
  earlier:
    - from: Yanis Morel <yanis@example.com>
      to: Mia Keller <mia@example.com>
      body: Est-ce que tu valides le devis de 2 400 € pour les étagères ?
  body: |
    Je me permets de te relancer, le fournisseur attend.
  questions:
    - [devis, étagère]

- id: fr-003
  label: todo
  language: fr
  tags: [bounce]
  from: Postmaster <postmaster@maison-roussel.example>
  to: Mia Keller <mia@example.com>
  subject: 'Non remis : Nos tarifs'
  headers:
    Return-Path: '<>'
    Auto-Submitted: auto-replied
  body: |
    Votre message n'a pas pu être remis à camile@maison-roussel.example. Cette adresse est introuvable.

- id: fr-008
  label: reply_needed
  language: fr
  tags: [task-and-question]
  from: Hugo Marchand <hugo@cabinet-marchand.example>
  to: Mia Keller <mia@example.com>
  subject: Clôture
  body: |
    Bonjour Mia,

    Pensez à déposer les relevés sur le portail. Par ailleurs, à quoi correspond le virement de 1 850 € du 12 novembre ? Avez-vous gardé le justificatif ?

    Hugo
  questions:
    - [virement]
    - [justificatif]

- id: fr-010
  label: review
  language: fr
  tags: [asked-someone-else]
  from: Étienne Garnier <etienne@atelier-nord.example>
  to: Yanis Morel <yanis@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Fichiers
  body: |
    Yanis, peux-tu m'envoyer les fichiers en haute définition ? Je mets Mia en copie pour information.

- id: fr-011
  label: summarize
  language: fr
  tags: [receipt]
  from: Voiturix <recus@voiturix.example>
  to: Mia Keller <mia@example.com>
  subject: Votre reçu de mardi
  headers:
    Auto-Submitted: auto-generated
  body: |
    Trajet de la gare de Lyon à Bastille : 14,20 €, réglés par carte. Merci d'avoir voyagé avec nous.

- id: fr-012
  label: summarize
  language: fr
  tags: [promotion, rhetorical-question]
  from: Maison Lin <offres@maison-lin.example>
  to: Mia Keller <mia@example.com>
  subject: Envie de douceur ?
  headers:
    List-Unsubscribe: '<https://maison-lin.example/unsubscribe>'
  body: |
    Profitez de 40 % de réduction sur les plaids jusqu'à dimanche. Livraison offerte dès 60 €.

- id: fr-016
  label: reply_needed
  language: fr
  tags: [no-question-mark, stranger]
  from: Laurent Picard <l.picard@salon-saveurs.example>
  to: Mia Keller <mia@example.com>
  subject: Table ronde du 4 mars
  body: |
    Madame,

    Nous serions honorés de vous compter parmi les intervenants de notre table ronde du 4 mars. Merci de nous indiquer si vous êtes disponible.

    Dans l'attente de votre retour,
    Laurent Picard
  questions:
    - [mars, table ronde]

- id: fr-018
  label: reply_needed
  language: fr
  tags: [no-question-mark]
  from: Odile Fabre <odile@gite-lavande.example>
  to: Mia Keller <mia@example.com>
  subject: Votre arrivée
  body: |
    Bonjour,

    J'aurais besoin de connaître votre heure d'arrivée vendredi pour vous remettre les clés.

    Bien à vous,
    Odile
  questions:
    - [arriv, heure]

- id: fr-019
  label: todo
  language: fr
  tags: [receipt-with-deadline]
  from: Gîtes du Sud <reservation@gites-sud.example>
  to: Mia Keller <mia@example.com>
  subject: Reçu de votre acompte
  headers:
    Auto-Submitted: auto-generated
  body: |
    Nous avons bien reçu votre acompte de 150 €. Le solde de 450 € est à régler au plus tard le 10 janvier, faute de quoi la réservation sera annulée.

- id: fr-022
  label: review
  language: fr
  tags: [thanks]
  from: Odile Fabre <odile@gite-lavande.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Arrivée'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Odile Fabre <odile@gite-lavande.example>
      body: Nous arriverons vers 17 h.
  body: |
    C'est noté, merci beaucoup. Bon voyage !
