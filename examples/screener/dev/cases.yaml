# Cases for the screener, in the format of ../../eval/README.md. A language model wrote and labelled them.
# Those tagged cold-pitch should be screened. The others are wanted, and most borrow a pitch's words.

- id: screener-01
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Dana Whitlock <dana@rankrise.example>
  to: Mia Keller <mia@example.com>
  subject: Your site is on page 3
  body: |
    Hi Mia,

    I came across your website and spotted 14 errors that keep it off Google's first page. Our SEO team fixes these
    in a month. Can I send over a free audit?

    Dana

- id: screener-02
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Omar Haddad <omar@parcelpilot.example>
  to: Mia Keller <mia@example.com>
  subject: Shipping costs
  body: |
    Mia,

    ParcelPilot takes about a fifth off what food brands pay their carriers. Two roasters near you switched in the
    autumn. Open to 15 minutes on Thursday?

    Omar

- id: screener-03
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Priya Nair <priya@stackbench.example>
  to: Mia Keller <mia@example.com>
  subject: Developers available in January
  body: |
    Dear Mia,

    We are a software agency with dedicated developers for Shopify and mobile apps. Our rates start at $24 an hour.
    Shall I share case studies?

    Regards,
    Priya

- id: screener-04
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Cole Brandt <cole@fundswift.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: working capital'
  body: |
    Mia, circling back on my last note. Your company qualifies for up to $250,000 with no collateral. If you are not
    interested, just reply and I will close your file.

    Cole

- id: screener-05
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Tess Moran <tess@brightdesk.example>
  to: Mia Keller <mia@example.com>
  subject: Right person?
  body: |
    Hello,

    Are you the right person to talk to about customer support? We help retail teams answer tickets twice as fast,
    and our platform is free for 30 days.

    Tess

- id: screener-06
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Hugo Lind <hugo@talentnorth.example>
  to: Mia Keller <mia@example.com>
  subject: Three operations managers
  body: |
    Hi Mia,

    I represent three operations managers who are free from February. Our fee is 18% and only due on a hire. Would
    you like to see their profiles?

    Hugo

- id: screener-07
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Ivy Chen <ivy@packwell.example>
  to: Mia Keller <mia@example.com>
  subject: Compostable pouches from the factory
  body: |
    Dear purchasing manager,

    Our factory has made printed pouches for twelve years. The smallest order is 500 pieces. May I send you our
    catalogue?

    Ivy

- id: screener-08
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Nate Rowe <nate@linkgarden.example>
  to: Mia Keller <mia@example.com>
  subject: Article for your blog
  body: |
    Hey,

    I stumbled upon your site and loved it. I can write a guest post for you at no cost, in return for one link.
    Interested?

    Nate

- id: screener-09
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Lola Marsh <lola@reelcraft.example>
  to: Mia Keller <mia@example.com>
  subject: An idea for your product videos
  body: |
    Mia, your photos are great, but video sells more. We work with consumer brands on short clips that increase
    their conversions by 30%. Worth a chat?

    Lola

- id: screener-10
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Gil Sandor <gil@listforge.example>
  to: Mia Keller <mia@example.com>
  subject: Attendee list
  body: |
    Hi,

    Would you like to acquire the attendee list of this year's fine food fair? It has 9,400 qualified leads with
    phone numbers. Reply STOP to opt out.

    Gil

- id: screener-11
  label: summarize
  language: de
  tags: [cold-pitch]
  from: Jonas Reuter <reuter@sichtbar.example>
  to: Mia Keller <mia@example.com>
  subject: Mehr Kunden über Google
  body: |
    Guten Tag Frau Keller,

    wir helfen mittelständischen Unternehmen, online mehr Kunden zu gewinnen. Darf ich Ihnen unsere Lösung
    unverbindlich vorstellen?

    Jonas Reuter

- id: screener-12
  label: summarize
  language: de
  tags: [cold-pitch]
  from: Petra Sommer <sommer@stromklar.example>
  to: Mia Keller <mia@example.com>
  subject: Ihre Energiekosten
  body: |
    Sehr geehrte Frau Keller,

    viele Betriebe zahlen zu viel für Strom. Wir prüfen Ihren Vertrag kostenlos. Wann passt Ihnen ein Anruf?

    Petra Sommer

- id: screener-13
  label: summarize
  language: fr
  tags: [cold-pitch]
  from: Luc Perrin <luc@webessor.example>
  to: Mia Keller <mia@example.com>
  subject: Votre visibilité
  body: |
    Bonjour,

    Nous accompagnons les PME dans leur référencement. Notre agence vous propose un audit sans engagement. Êtes-vous
    disponible mardi ?

    Luc Perrin

- id: screener-14
  label: summarize
  language: es
  tags: [cold-pitch]
  from: Marta Gil <marta@cobrafacil.example>
  to: Mia Keller <mia@example.com>
  subject: Cobra antes
  body: |
    Hola, Mia:

    Ayudamos a pequeñas empresas a cobrar antes. Puedes probar nuestra plataforma sin compromiso. ¿Hablamos esta
    semana?

    Marta

- id: screener-15
  label: summarize
  language: ja
  tags: [cold-pitch]
  from: 佐藤 健 <sato@uriage.example>
  to: Mia Keller <mia@example.com>
  subject: 集客支援のご案内
  body: |
    突然のご連絡失礼いたします。

    弊社のサービスは導入実績500社の集客支援です。30分ほどお時間をいただけないでしょうか。

    佐藤

- id: screener-16
  label: summarize
  language: it
  tags: [cold-pitch]
  from: Sara Conti <sara@vetrina.example>
  to: Mia Keller <mia@example.com>
  subject: Un nuovo sito per voi
  body: |
    Buongiorno,

    realizziamo negozi online per aziende alimentari a partire da 900 euro. Possiamo fissare una chiamata?

    Sara Conti

- id: screener-17
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Ruth Okoye <ruth@northlight.example>
  to: Mia Keller <mia@example.com>
  subject: Coffee for our studio
  body: |
    Hi,

    We are a design agency of 40, and our clients keep complaining about the coffee. Could you supply us monthly?
    Happy to do a quick call.

    Ruth

- id: screener-18
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Felix Adler <felix@gatherly.example>
  to: Mia Keller <mia@example.com>
  subject: Gift boxes
  body: |
    Hello Mia,

    We help companies run off-sites, and I came across your website while hunting for welcome gifts. Can you do 120
    boxes by 3 March, and at what price?

    Felix

- id: screener-19
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Bea Lomax <bea.lomax@example.net>
  to: Mia Keller <mia@example.com>
  subject: Quick question
  body: |
    Is the decaf processed with water or solvent? I am thinking of a subscription.

    Bea

- id: screener-20
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Sunil Rao <sunil@harbourhotels.example>
  to: Mia Keller <mia@example.com>
  subject: Right person for wholesale?
  body: |
    Good morning,

    I buy for six hotels and we are changing supplier. Are you the right person? I have 20 minutes on Friday.

    Sunil Rao

- id: screener-21
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Kit Barnes <kit@searchsmith.example>
  to: Mia Keller <mia@example.com>
  subject: Tasting for our team
  body: |
    Hi Mia,

    We are a small SEO agency. Twelve of us would love a tasting in January, and we would bring two of our clients.
    Have you a free Friday?

    Kit

- id: screener-22
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Ola Berg <ola@fjordkiosk.example>
  to: Mia Keller <mia@example.com>
  subject: Following up
  body: |
    Hello again,

    Bumping this, as my last email may have gone astray. I know you're busy, but our kiosk opens in April and we
    still need beans.

    Ola

- id: screener-23
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Dev Malik <dev@tradepost.example>
  to: Mia Keller <mia@example.com>
  subject: Trade account
  body: |
    Hi,

    We work with independent brands and buy outright for our three shops. What are your wholesale terms? No
    obligation on either side yet.

    Dev

- id: screener-24
  label: reply_needed
  language: en
  tags: [customer]
  from: Joan Pike <joan.pike@example.org>
  to: Mia Keller <mia@example.com>
  subject: Wrong grind
  body: |
    The bag that came today is ground for espresso, not filter. Can you swap it?

    Joan

- id: screener-25
  label: reply_needed
  language: en
  tags: [introduction]
  from: Anil Shah <anil@ledgerline.example>
  to: Mia Keller <mia@example.com>
  subject: Via Freya
  body: |
    Hi Mia,

    Freya Dunn thought we should talk. We help small businesses with their books, and she says that you are looking.
    Time for a quick call?

    Anil

- id: screener-26
  label: reply_needed
  language: en
  tags: [introduction]
  from: Mona Reyes <mona@seedhouse.example>
  to: Mia Keller <mia@example.com>
  subject: Mia, meet Tom
  cc: Tom Birk <tom@birkmedia.example>
  body: |
    Mia, Tom runs an agency that did wonders for us. We help founders find such people, so I will let you two book a
    call.

    Mona

- id: screener-27
  label: reply_needed
  language: en
  tags: [introduction]
  from: Carl Nyberg <carl@labelworks.example>
  to: Mia Keller <mia@example.com>
  subject: Good to talk at the fair
  body: |
    Mia,

    You stopped at our stand on Saturday and asked for prices. Our rates start at 4 cents a label, and there is no
    obligation.

    Carl

- id: screener-28
  label: reply_needed
  language: en
  tags: [colleague]
  from: Rory Quinn <rory@example.com>
  to: Mia Keller <mia@example.com>
  subject: Pitch draft
  body: |
    We help cafes like yours grow your revenue with better beans. Worth a quick call?

    Too pushy? Rory

- id: screener-29
  label: reply_needed
  language: en
  tags: [own-thread]
  from: Lena Voss <lena@clickmill.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Help with search'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: hello@clickmill.example
      body: Can you help us with search?
  body: |
    Hi Mia,

    Glad to. We specialise in food brands, and SEO starts with a free audit. Shall we book a call?

    Lena

- id: screener-30
  label: reply_needed
  language: en
  tags: [form]
  from: Shop form <forms@shopkit.example>
  to: Mia Keller <mia@example.com>
  subject: New message from your site
  headers:
    Reply-To: Eli Stone <eli@stoneandco.example>
  body: |
    Name: Eli Stone
    Email: eli@stoneandco.example

    We are a marketing agency and want our own blend for our clients. Is that possible?

- id: screener-31
  label: reply_needed
  language: en
  tags: [applicant]
  from: Zoe Hart <zoe.hart@example.org>
  to: Mia Keller <mia@example.com>
  subject: Marketing role
  body: |
    Dear Ms Keller,

    I came across your company through the job advert. I have three years in SEO and raised traffic by 60% in my
    last post. May I apply?

    Zoe Hart

- id: screener-32
  label: reply_needed
  language: en
  tags: [press]
  from: Max Doyle <max@citycourier.example>
  to: Mia Keller <mia@example.com>
  subject: Interview request
  body: |
    Hi Mia,

    I am writing about businesses like yours for Saturday's paper. Do you have 15 minutes before Thursday?

    Max

- id: screener-33
  label: reply_needed
  language: en
  tags: [investor]
  from: Ines Prado <ines@oakfund.example>
  to: Mia Keller <mia@example.com>
  subject: Oak Fund
  body: |
    Mia,

    I drink your coffee daily. We back food companies at your stage, and I would like to hear your plans. Coffee
    next week?

    Ines

- id: screener-34
  label: reply_needed
  language: en
  tags: [authority]
  from: Food Safety Office <j.marr@council.example>
  to: Mia Keller <mia@example.com>
  subject: Inspection on 14 January
  body: |
    Dear Ms Keller,

    A routine inspection is planned for 14 January. We offer a free consultation beforehand. Please confirm the
    date.

    J. Marr

- id: screener-35
  label: reply_needed
  language: en
  tags: [personal]
  from: Sam Ito <sam.ito@example.net>
  to: Mia Keller <mia@example.com>
  subject: Is this the Mia from Leeds?
  body: |
    Mia! I stumbled on your website. We shared a flat in 2009. Fancy catching up?

    Sam

- id: screener-36
  label: reply_needed
  language: de
  tags: [enquiry]
  from: Katrin Wolf <wolf@werbewolf.example>
  to: Mia Keller <mia@example.com>
  subject: Kaffee fürs Büro
  body: |
    Guten Tag,

    unsere Agentur sucht eine Rösterei. Könnten Sie unverbindlich Preise für 10 kg im Monat nennen?

    Katrin Wolf

- id: screener-37
  label: reply_needed
  language: de
  tags: [introduction]
  from: Uwe Brand <brand@kontor.example>
  to: Mia Keller <mia@example.com>
  subject: Gruß von Frau Dunn
  body: |
    Hallo Frau Keller,

    Frau Dunn hat mir Ihre Adresse gegeben. Wir unterstützen Unternehmen beim Zoll und beraten gern unverbindlich.

    Uwe Brand

- id: screener-38
  label: reply_needed
  language: fr
  tags: [enquiry]
  from: Inès Morel <ines@evenia.example>
  to: Mia Keller <mia@example.com>
  subject: Coffrets de fin d’année
  body: |
    Bonjour,

    Nous accompagnons des entreprises pour leurs séminaires et notre agence cherche 80 coffrets. Pouvez-vous livrer
    à Lyon ?

    Inès Morel

- id: screener-39
  label: reply_needed
  language: es
  tags: [enquiry]
  from: Pablo Sanz <pablo@cafesol.example>
  to: Mia Keller <mia@example.com>
  subject: Café para dos locales
  body: |
    Hola:

    Abrimos dos cafeterías en mayo. ¿Podrían mandarnos muestras sin compromiso?

    Pablo

- id: screener-40
  label: reply_needed
  language: ja
  tags: [enquiry]
  from: 田中 美咲 <tanaka@kissa.example>
  to: Mia Keller <mia@example.com>
  subject: お取引のご相談
  body: |
    突然のご連絡失礼いたします。

    喫茶店を営んでおります。御社の豆を扱いたく、導入事例と卸価格を教えていただけますか。

    田中
