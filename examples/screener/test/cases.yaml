# As in ../dev/cases.yaml. These were written after the rules were fixed; do not tune on them.

- id: screener-41
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Brett Cole <brett@adlift.example>
  to: Mia Keller <mia@example.com>
  subject: Ad spend
  body: |
    Hi Mia,

    We help ecommerce brands cut their ad spend without losing sales. One client saved a third in six weeks. Do you
    have 15 minutes next week?

    Brett

- id: screener-42
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Amy Tran <amy@payloom.example>
  to: Mia Keller <mia@example.com>
  subject: Card fees
  body: |
    Mia,

    Most shops overpay for card payments. Our platform charges a flat 0.9%. Book a demo and I will show you the
    sums.

    Amy

- id: screener-43
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Raj Mehta <raj@codeharbor.example>
  to: Mia Keller <mia@example.com>
  subject: App for your shop
  body: |
    Dear Madam,

    We are a development agency with an offshore team of 80. Please see our portfolio. We can start with a free
    consultation, with no obligation.

    Raj

- id: screener-44
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Kelly Ford <kelly@pipelinepro.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: quick question'
  body: |
    Mia, bumping this to the top of your inbox. We deliver 30 qualified leads a month, or you pay nothing. If you
    would rather not hear from me, say so.

    Kelly

- id: screener-45
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Tom Weiss <tom@coverwise.example>
  to: Mia Keller <mia@example.com>
  subject: Your renewal
  body: |
    Hello Mia,

    I arrange insurance for food producers and usually beat the current premium. When is your renewal date?

    Tom

- id: screener-46
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Nia Grant <nia@authoritylinks.example>
  to: Mia Keller <mia@example.com>
  subject: Backlinks
  body: |
    Hi,

    I noticed your website has few backlinks. Our agency does link building on real food blogs. Shall I send our
    packages?

    Nia

- id: screener-47
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Eric Shaw <eric@shinecrew.example>
  to: Mia Keller <mia@example.com>
  subject: Cleaning in your area
  body: |
    Good morning,

    Our crews already clean two units on your estate. I would be glad to walk round and price yours.

    Eric

- id: screener-48
  label: summarize
  language: en
  tags: [cold-pitch]
  from: Vera Holt <vera@mailmint.example>
  to: Mia Keller <mia@example.com>
  subject: Abandoned baskets
  body: |
    Hey Mia,

    Brands like yours lose most baskets at the checkout. We can boost your revenue by up to 25%. Could you find time
    for a quick demo?

    Vera

- id: screener-49
  label: summarize
  language: de
  tags: [cold-pitch]
  from: Nils Kraft <kraft@personalplus.example>
  to: Mia Keller <mia@example.com>
  subject: Fachkräfte finden
  body: |
    Guten Tag,

    wir unterstützen Unternehmen bei der Personalgewinnung. Unsere Plattform zeige ich Ihnen gern unverbindlich.

    Nils Kraft

- id: screener-50
  label: summarize
  language: fr
  tags: [cold-pitch]
  from: Chloé Roy <chloe@comptaclair.example>
  to: Mia Keller <mia@example.com>
  subject: Votre comptabilité
  body: |
    Bonjour,

    Nous aidons les entreprises à automatiser leurs factures. Notre solution est gratuite un mois, sans engagement.

    Chloé Roy

- id: screener-51
  label: summarize
  language: es
  tags: [cold-pitch]
  from: Iván Soto <ivan@redesvivas.example>
  to: Mia Keller <mia@example.com>
  subject: Tus redes sociales
  body: |
    Hola:

    Llevamos las redes de más de cien marcas y tenemos un plan desde 199 euros. ¿Te llamo mañana?

    Iván

- id: screener-52
  label: summarize
  language: ja
  tags: [cold-pitch]
  from: 鈴木 翔 <suzuki@saiyo.example>
  to: Mia Keller <mia@example.com>
  subject: 採用支援のご提案
  body: |
    突然のご連絡失礼いたします。

    採用コストを下げる無料診断を実施中です。15分程度お話しできれば幸いです。

    鈴木

- id: screener-53
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Hal Price <hal@brightpath.example>
  to: Mia Keller <mia@example.com>
  subject: Client gifts
  body: |
    Hi Mia,

    We help founders raise money, and each of our clients gets a gift on closing. I had your sampler in mind, about
    15 a month. Who handles that?

    Hal

- id: screener-54
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Gwen Li <gwen@deskhive.example>
  to: Mia Keller <mia@example.com>
  subject: Coffee for our members
  body: |
    Hello,

    I came across your site today. We run a shared office for 200 people and our machine is empty. Worth a quick
    chat?

    Gwen

- id: screener-55
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Ian Frost <ian@frostdigital.example>
  to: Mia Keller <mia@example.com>
  subject: Subscription
  body: |
    We are a digital agency and our team of nine drinks a lot. Do you invoice monthly, and is there a free trial?

    Ian

- id: screener-56
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Pia Lund <pia.lund@example.net>
  to: Mia Keller <mia@example.com>
  subject: Wedding favours
  body: |
    Hi! Ninety tiny bags with our names on, for June. Is that something you do?

    Pia

- id: screener-57
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Moss Avery <moss@greenbasket.example>
  to: Mia Keller <mia@example.com>
  subject: Listing your range
  body: |
    Mia,

    We work with small food brands and stock them in eleven stores. I am the buyer, and have 30 minutes on Monday to
    go through your prices.

    Moss

- id: screener-58
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Rita Campos <rita@campostravel.example>
  to: Mia Keller <mia@example.com>
  subject: Second try
  body: |
    Circling back on my previous email. We have 30 visitors on 9 May and need a tour of a roastery. Can you take us?

    Rita

- id: screener-59
  label: reply_needed
  language: en
  tags: [enquiry]
  from: Procurement <tenders@university.example>
  to: Mia Keller <mia@example.com>
  subject: Invitation to tender
  body: |
    Dear supplier,

    The university seeks coffee for its four cafés. Bids close on 30 January. Bidding carries no obligation.

    Procurement

- id: screener-60
  label: reply_needed
  language: en
  tags: [customer]
  from: Len Ward <len@wardseo.example>
  to: Mia Keller <mia@example.com>
  subject: Charged twice
  body: |
    My card was charged twice on Monday. Please refund one.

    Len Ward
    Ward SEO: we help businesses grow their traffic. Book a call today.

- id: screener-61
  label: reply_needed
  language: en
  tags: [introduction]
  from: Cara Bell <cara@bellfreight.example>
  to: Mia Keller <mia@example.com>
  subject: Ben sent me
  body: |
    Hi Mia,

    Ben Okafor mentioned your trouble with customs. We specialise in food companies, and I have time for a quick
    call tomorrow.

    Cara

- id: screener-62
  label: reply_needed
  language: en
  tags: [introduction]
  from: Dario Russo <dario@russopr.example>
  to: Mia Keller <mia@example.com>
  subject: A friend of Lucy
  body: |
    Mia,

    I am an old friend of your sister Lucy, who insists that we talk. We are a PR agency, and our clients are mostly
    in food.

    Dario

- id: screener-63
  label: reply_needed
  language: en
  tags: [introduction]
  from: Wim Claes <wim@claes.example>
  to: Mia Keller <mia@example.com>
  subject: 'Intro: Mia and Noor'
  cc: Noor Aziz <noor@beanchain.example>
  body: |
    Noor runs lead generation for a chain that wants your beans. Over to you both for a quick call.

    Wim

- id: screener-64
  label: reply_needed
  language: en
  tags: [colleague]
  from: Ada Finch <ada@example.com>
  to: Mia Keller <mia@example.com>
  subject: SEO offer
  body: |
    An agency offers a free audit and a quick demo. Worth a look?

    Ada

- id: screener-65
  label: reply_needed
  language: en
  tags: [own-thread]
  from: Joel Marsh <joel@boxsmith.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Boxes'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: info@boxsmith.example
      body: What do printed boxes cost?
  body: |
    Mia,

    We help brands like yours every day. Our rates start at 30 cents, with no obligation.

    Joel

- id: screener-66
  label: reply_needed
  language: en
  tags: [applicant]
  from: Finn Doyle <finn.doyle@example.org>
  to: Mia Keller <mia@example.com>
  subject: Any openings?
  body: |
    Dear Mia,

    I stumbled upon your company and love it. I have done two years of lead generation. My CV is below.

    Finn

- id: screener-67
  label: reply_needed
  language: en
  tags: [press]
  from: Sue Park <sue@beanpod.example>
  to: Mia Keller <mia@example.com>
  subject: Be our guest
  body: |
    Hi Mia,

    Our podcast tells the stories of businesses like yours. Recording takes 30 minutes and costs nothing.

    Sue

- id: screener-68
  label: reply_needed
  language: en
  tags: [landlord]
  from: Estate Office <p.hale@millyard.example>
  to: Mia Keller <mia@example.com>
  subject: Roof works
  body: |
    Dear tenant,

    We now manage the estate. Roof works begin on 6 January, so please keep the yard clear.

    P. Hale

- id: screener-69
  label: reply_needed
  language: de
  tags: [enquiry]
  from: Lea Brandt <brandt@tagwerk.example>
  to: Mia Keller <mia@example.com>
  subject: Kaffee für Seminare
  body: |
    Guten Tag,

    wir unterstützen Unternehmen mit Seminaren und brauchen dafür guten Kaffee. Liefern Sie nach Bonn?

    Lea Brandt

- id: screener-70
  label: reply_needed
  language: fr
  tags: [enquiry]
  from: Paul Denis <paul@bistrodenis.example>
  to: Mia Keller <mia@example.com>
  subject: Café pour notre bistrot
  body: |
    Bonjour,

    Nous ouvrons en mars. Une dégustation sans engagement serait-elle possible ?

    Paul Denis

- id: screener-71
  label: reply_needed
  language: es
  tags: [introduction]
  from: Eva Ríos <eva@exportaya.example>
  to: Mia Keller <mia@example.com>
  subject: Contacto de Pablo
  body: |
    Hola, Mia:

    Pablo me pasó tu correo. Ayudamos a empresas a exportar, y podemos hablar sin compromiso.

    Eva

- id: screener-72
  label: reply_needed
  language: ja
  tags: [enquiry]
  from: 高橋 優 <takahashi@yado.example>
  to: Mia Keller <mia@example.com>
  subject: 客室用コーヒーについて
  body: |
    突然のご連絡失礼いたします。

    旅館の客室に置くコーヒーを探しております。サンプルをお送りいただけますか。

    高橋
