- id: en-001
  label: summarize
  language: en
  tags: [routine]
  from: Trackboard <digest@trackboard.example>
  to: Mia Keller <mia@example.com>
  subject: Your team's week
  headers:
    Auto-Submitted: auto-generated
    List-Unsubscribe: '<https://trackboard.example/unsubscribe>'
  body: |
    Your team closed 23 tasks and opened 17. The busiest project was "Spring catalogue".

- id: en-002
  label: review
  language: en
  tags: [forward, asked-someone-else]
  from: Freya Dunn <freya@example.com>
  to: Mia Keller <mia@example.com>
  subject: 'Fwd: Market hours'
  body: |
    FYI

    ---------- Forwarded message ---------
    From: Market Office <office@harbourside-market.example>
    To: Freya Dunn <freya@example.com>

    Freya, can you confirm that you are trading on the 23rd?

- id: en-004
  label: reply_needed
  language: en
  tags: [personal]
  from: Mum <carol.keller@example.net>
  to: Mia Keller <mia@example.com>
  subject: Christmas
  body: |
    Hello love,

    Which day are you coming down? Is Alex still off dairy? Dad wants to do his trifle.

    Mum x
  questions:
    - [coming, come, arrive]
    - [dairy]

- id: en-006
  label: todo
  language: en
  tags: [bulk-headers]
  from: Learnloop <training@learnloop.example>
  to: Mia Keller <mia@example.com>
  subject: Food hygiene refresher not completed
  headers:
    Auto-Submitted: auto-generated
    List-Unsubscribe: '<https://learnloop.example/unsubscribe>'
  body: |
    Your certificate lapses on 10 January. The refresher takes about 40 minutes. Start the course: https://learnloop.example/c/9

- id: en-007
  label: review
  language: en
  tags: [answer]
  from: Paula Reyes <paula@mesa-events.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Walk-through'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Paula Reyes <paula@mesa-events.example>
      body: Could we do the walk-through on Tuesday at 10?
  body: |
    Tuesday at 10 works. See you then.

- id: en-008
  label: summarize
  language: en
  tags: [promotion, task-words]
  from: Growth Summit <events@growthsummit.example>
  to: Mia Keller <mia@example.com>
  subject: 'You''re invited: pricing masterclass'
  headers:
    List-Unsubscribe: '<https://growthsummit.example/unsubscribe>'
  body: |
    Join 3,000 founders for a free webinar on 14 January with three pricing experts. Register now, seats are limited.

- id: en-010
  label: review
  language: en
  tags: [withdrawn]
  from: Colin Marsh <colin.marsh@example.net>
  to: Mia Keller <mia@example.com>
  subject: 'Re: deposit'
  earlier:
    - from: Colin Marsh <colin.marsh@example.net>
      to: Mia Keller <mia@example.com>
      body: did the deposit reach you?
  body: |
    never mind, found it. it had bounced back to my savings. all sorted

- id: en-011
  label: review
  language: en
  tags: [phishing]
  from: IT Service Desk <admin@secure-mail-check.example>
  to: Mia Keller <mia@example.com>
  subject: 'Action required: mailbox quota exceeded'
  headers:
    Authentication-Results: mx.example.com; spf=fail; dmarc=fail
  body: |
    Your mailbox is full and 14 messages are on hold. Confirm your password within 12 hours at https://secure-mail-check.example/login or your account will be deleted.

- id: en-014
  label: summarize
  language: en
  tags: [newsletter]
  from: Bristol Bulletin <morning@bristol-bulletin.example>
  to: Mia Keller <mia@example.com>
  subject: Bridge to close for six weeks
  headers:
    List-Unsubscribe: '<https://bristol-bulletin.example/unsubscribe>'
    List-Id: '<news.bristol-bulletin.example>'
  body: |
    The swing bridge closes on 11 January for repairs, with buses diverted through Hotwells. Councillors also approved 240 homes on the old depot site, and the harbour lights parade drew a record 30,000 people.

- id: en-015
  label: todo
  language: en
  from: Tillpay <compliance@tillpay.example>
  to: Mia Keller <mia@example.com>
  subject: We need a document to keep your payouts going
  headers:
    Auto-Submitted: auto-generated
  body: |
    The identity document on your account has expired. Upload a current one in your dashboard by 22 December. After that date payouts will be held.

- id: en-020
  label: summarize
  language: en
  tags: [social]
  from: Workcircle <notifications@workcircle.example>
  to: Mia Keller <mia@example.com>
  subject: You appeared in 19 searches
  headers:
    Auto-Submitted: auto-generated
    List-Unsubscribe: '<https://workcircle.example/unsubscribe>'
  body: |
    Recruiters and 3 founders looked at your profile this week. Do you know Wendy Cho?

- id: en-021
  label: summarize
  language: en
  tags: [list]
  from: Alan Firth <alan.firth@example.net>
  to: allotments@lists.example.org
  subject: '[allotments] Manure'
  headers:
    List-Id: '<allotments.lists.example.org>'
    List-Post: '<mailto:allotments@lists.example.org>'
    Precedence: list
  body: |
    Does anyone know whether the stables still deliver? Mine has all gone on the rhubarb.

- id: en-022
  label: reply_needed
  language: en
  tags: [no-question-mark]
  from: Leo Brandão <leo@example.com>
  to: Mia Keller <mia@example.com>
  subject: Leave in January
  body: |
    Hi Mia, I'd like to take 18 to 22 January off. Sara has agreed to cover. Hoping that's OK with you.

    Sent from my phone
  questions:
    - [january, leave, time off]

- id: en-024
  label: todo
  language: en
  tags: [rsvp]
  from: Bayview Dental <appointments@bayview-dental.example>
  to: Mia Keller <mia@example.com>
  subject: Your appointment on 16 December
  headers:
    Auto-Submitted: auto-generated
  body: |
    You are booked for 08:40 on 16 December. Tap to confirm within 48 hours, or the slot will be offered to someone else: https://bayview-dental.example/c/71

- id: en-025
  label: todo
  language: en
  tags: [task-from-person]
  from: Helen Osei <helen@example.com>
  to: Mia Keller <mia@example.com>, Marco Bellini <marco@example.com>, Jun Park <jun@example.com>
  subject: Actions from Monday
  body: |
    Marco: fix the checkout bug.
    Mia: renew the liability insurance by the 19th.
    Jun: order the banners.

    We'll go through these next Monday.

- id: en-028
  label: todo
  language: en
  from: Inkpad <noreply@inkpad.example>
  to: Mia Keller <mia@example.com>
  subject: Yolanda Price sent you a document
  headers:
    Auto-Submitted: auto-generated
  body: |
    "Statement of work, phase one" is waiting for your signature.

    Open the document: https://inkpad.example/s/4471

- id: en-031
  label: reply_needed
  language: en
  tags: [contact-form]
  from: Website <no-reply@formhive.example>
  to: Mia Keller <mia@example.com>
  subject: New enquiry from your site
  headers:
    Reply-To: Beth Connolly <beth.c@example.org>
  body: |
    Name: Beth Connolly
    Message: Do you offer gift vouchers, and can they be used online?
  questions:
    - [voucher]
    - [online]

- id: en-036
  label: reply_needed
  language: en
  tags: [task-words]
  from: Pete Hollis <pete@hollis-print.example>
  to: Mia Keller <mia@example.com>
  subject: Invoice 3320
  body: |
    Mia, you paid £410 against invoice 3320 but it was for £470. Was something wrong with the job, or is it a typo?
  questions:
    - ['3320', '410', '470', typo, difference]

- id: en-037
  label: summarize
  language: en
  tags: [list]
  from: Gita Shah <gita.shah@example.org>
  to: makers@lists.example.org
  subject: 'Re: [makers] Label printers'
  headers:
    List-Id: '<makers.lists.example.org>'
    List-Post: '<mailto:makers@lists.example.org>'
    Precedence: list
  body: |
    +1 for thermal. Ours has done 20,000 labels without a jam. Please share if you find cheaper rolls.

- id: en-039
  label: review
  language: en
  tags: [task-words]
  from: Marco Bellini <marco@example.com>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Invoice 3391'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Marco Bellini <marco@example.com>
      body: Could you pay Pete's invoice, due Friday?
  body: |
    Paid it this morning, so that's off your list.

- id: en-041
  label: reply_needed
  language: en
  from: Nadia Farouk <nadia@brightloom.example>
  to: Mia Keller <mia@example.com>
  subject: Workshop dates
  body: |
    Hi Mia,

    Would 3 or 10 February work for the onboarding workshop? And how many people should I book lunch for?

    Nadia
  questions:
    - [february, feb]
    - [lunch, people]

- id: en-042
  label: reply_needed
  language: en
  tags: [asked-on-list]
  from: Bridget Lane <bridget@example.org>
  to: allotments@lists.example.org
  cc: Mia Keller <mia@example.com>
  subject: '[allotments] Water key'
  headers:
    List-Id: '<allotments.lists.example.org>'
    List-Post: '<mailto:allotments@lists.example.org>'
    Precedence: list
  body: |
    Mia, I think you had the key to the water tap last. Could you tell me where it is? I need it on Saturday.

    Bridget
  questions:
    - [key]

- id: en-044
  label: review
  language: en
  tags: [security]
  from: Northbank <alerts@northbank.example>
  to: Mia Keller <mia@example.com>
  subject: A new payee was added
  headers:
    Auto-Submitted: auto-generated
  body: |
    A payee named J HOLT LTD was added to your business account today. If you do not recognise this, call the number on your card.

- id: en-049
  label: reply_needed
  language: en
  tags: [task-and-question]
  from: Ingrid Solberg <ingrid@fjellaudit.example>
  to: Mia Keller <mia@example.com>
  subject: 'Year-end: two things'
  body: |
    Hi Mia,

    Please upload the asset register to the portal. Also, was the van bought outright or leased? I cannot tell from the ledger.

    Ingrid
  questions:
    - [van, lease, outright]

- id: en-050
  label: reply_needed
  language: en
  tags: [terse]
  from: Colin Marsh <colin.marsh@example.net>
  to: Mia Keller <mia@example.com>
  subject: deposit
  body: |
    hey, did the deposit ever reach you? my bank says it left on monday
  questions:
    - [deposit, payment]

- id: en-051
  label: review
  language: en
  tags: [asked-someone-else]
  from: Helen Osei <helen@example.com>
  to: Marco Bellini <marco@example.com>
  cc: Mia Keller <mia@example.com>
  subject: Checkout bug
  body: |
    Marco, can you find out why card payments failed last night? How many orders did we lose?

- id: en-052
  label: reply_needed
  language: en
  tags: [buried-question]
  from: Kwame Boateng <kwame@terrafirm.example>
  to: Mia Keller <mia@example.com>
  subject: Site visit notes
  body: |
    Hi Mia,

    Good to see you on Tuesday. The roof is in better shape than we feared and the gutters only need clearing. The damp in the store room comes from a cracked downpipe, which we can fix in a morning. The electrics were last inspected in 2022 and are fine for now.

    The only open point is the skylight: should we replace it or just reseal it?

    The written report will follow next week, with photos of everything. Parking was no trouble, by the way.

    Kwame
  questions:
    - [skylight, reseal]

- id: en-056
  label: reply_needed
  language: en
  tags: [reminder, no-question-mark]
  from: Gareth Pugh <gareth@pugh-joinery.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Shelving'
  earlier:
    - from: Gareth Pugh <gareth@pugh-joinery.example>
      to: Mia Keller <mia@example.com>
      body: Do you want the shelves in oak or birch ply?
  body: |
    Hi Mia, just chasing this as I need to order the timber tomorrow.

    Gareth
  questions:
    - [oak, birch]

- id: en-057
  label: summarize
  language: en
  tags: [shipping]
  from: Parcelway <tracking@parcelway.example>
  to: Mia Keller <mia@example.com>
  subject: Out for delivery
  headers:
    Auto-Submitted: auto-generated
  body: |
    Your parcel from Deskhaus will arrive today between 13:10 and 14:10. You do not need to be in.

- id: en-058
  label: summarize
  language: en
  tags: [promotion]
  from: Tinware Direct <shop@tinware.example>
  to: Mia Keller <mia@example.com>
  subject: Did you forget something?
  headers:
    List-Unsubscribe: '<https://tinware.example/unsubscribe>'
  body: |
    Two items are still in your basket. Complete your order today and delivery is free.

- id: en-060
  label: todo
  language: en
  tags: [bounce]
  from: Mail Delivery System <mailer-daemon@mx.example.com>
  to: Mia Keller <mia@example.com>
  subject: 'Undeliverable: Proposal for Stonegate'
  headers:
    Return-Path: '<>'
    Auto-Submitted: auto-replied
  earlier:
    - from: Mia Keller <mia@example.com>
      to: yolanda@stonegat.example
      body: Please find our proposal below.
  body: |
    Your message to yolanda@stonegat.example could not be delivered.

    550 5.1.1 The address does not exist.

- id: en-062
  label: reply_needed
  language: en
  from: Wendy Cho <wendy@palisade.example>
  to: Mia Keller <mia@example.com>
  subject: 'Intro: Mia <> Karim'
  body: |
    Mia, Karim runs logistics at Overland and has exactly the problem you solved last year. He asked for an introduction. Are you open to that? I won't pass on your address until you say so.
  questions:
    - [introduc, karim, intro]

- id: en-063
  label: review
  language: en
  tags: [phishing]
  from: Helen Osei <helen.osei.office@freemail.example>
  to: Mia Keller <mia@example.com>
  subject: Quick favour
  body: |
    Are you at your desk? I need you to buy five gift cards for a client right away. I'm in meetings and can't take calls. Keep this between us and send me the codes.

- id: en-064
  label: todo
  language: en
  tags: [rsvp]
  from: Gatherly <invites@gatherly.example>
  to: Mia Keller <mia@example.com>
  subject: Nadia invited you to Brightloom's winter party
  headers:
    Auto-Submitted: auto-generated
  body: |
    Thursday 17 December, 19:00, The Boathouse.

    Will you be there? RSVP by Monday with the buttons below.

    Going: https://gatherly.example/y
    Not going: https://gatherly.example/n

- id: en-065
  label: review
  language: en
  tags: [thanks, rhetorical-question]
  from: Aisha Karimi <aisha.karimi@example.org>
  to: Mia Keller <mia@example.com>
  subject: I got the job!
  body: |
    Mia, they offered it to me this morning. Can you believe it? Thank you for everything you told them. No need to reply, I know December is mad for you.

- id: en-068
  label: review
  language: en
  tags: [phishing]
  from: Boxwright Accounts <accounts@boxwright-billing.example>
  to: Mia Keller <mia@example.com>
  subject: Updated bank details, urgent
  headers:
    Authentication-Results: mx.example.com; spf=fail; dmarc=fail
    Reply-To: payments@freemail.example
  body: |
    Due to an audit our usual account is frozen. Kindly wire the outstanding £6,420 today to the new account below. Do not phone the office as the lines are down.

- id: en-070
  label: todo
  language: en
  from: Vehicle Licensing <reminders@vehicle-tax.example>
  to: Mia Keller <mia@example.com>
  subject: Your vehicle tax runs out on 31 December
  headers:
    Auto-Submitted: auto-generated
  body: |
    The tax for your van runs out on 31 December. Renew online with the reference on your log book. Do not reply to this email.

- id: en-071
  label: todo
  language: en
  from: City Library <notices@city-library.example>
  to: Mia Keller <mia@example.com>
  subject: 2 items are overdue
  headers:
    Auto-Submitted: auto-generated
  body: |
    These items were due on 5 December: "Small Giants", "The Salt Path". Return or renew them to avoid charges.

- id: en-072
  label: review
  language: en
  tags: [security]
  from: Accounts <security@cloudnest.example>
  to: Mia Keller <mia@example.com>
  subject: Your password was changed
  headers:
    Auto-Submitted: auto-generated
  body: |
    The password for mia@example.com was changed today at 14:02. If this was you, no action is needed.

- id: en-075
  label: summarize
  language: en
  tags: [cold-pitch, fake-reply]
  from: Brad Keene <brad@pipelinepro.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: our conversation'
  body: |
    Hi Mia,

    Circling back on my last note. We book 20+ qualified meetings a month for founders like you. Worth a 15-minute chat on Thursday?

    Brad

    Not the right person? Reply "no" and I'll take you off my list.

- id: en-077
  label: todo
  language: en
  tags: [task-from-person]
  from: Pete Hollis <pete@hollis-print.example>
  to: Mia Keller <mia@example.com>
  subject: Invoice for the December flyers
  body: |
    Hi Mia,

    Invoice 3391 for £215, usual account, 14 days. Always a pleasure.

    Pete

- id: en-078
  label: review
  language: en
  tags: [thanks]
  from: Nadia Farouk <nadia@brightloom.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Slides'
  earlier:
    - from: Nadia Farouk <nadia@brightloom.example>
      to: Mia Keller <mia@example.com>
      body: Could you send me the slides?
    - from: Mia Keller <mia@example.com>
      to: Nadia Farouk <nadia@brightloom.example>
      body: Here they are.
  body: |
    Perfect, thanks so much!

- id: en-080
  label: todo
  language: en
  from: Certwatch <alerts@certwatch.example>
  to: Mia Keller <mia@example.com>
  subject: Certificate for shop.example.com expires in 5 days
  headers:
    Auto-Submitted: auto-generated
  body: |
    Automatic renewal failed three times. Visitors will see a warning unless the certificate is renewed by hand.

- id: en-085
  label: summarize
  language: en
  tags: [survey]
  from: Skyreach Air <feedback@skyreach.example>
  to: Mia Keller <mia@example.com>
  subject: Mia, how was your flight?
  headers:
    List-Unsubscribe: '<https://skyreach.example/unsubscribe>'
  body: |
    Could you spare two minutes to rate your trip? Your opinion helps us improve.

- id: en-086
  label: todo
  language: en
  tags: [task-from-person]
  from: Gareth Pugh <gareth@pugh-joinery.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Fitting'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Gareth Pugh <gareth@pugh-joinery.example>
      body: Wednesday suits us for the fitting.
  body: |
    Great, Wednesday it is. Just make sure the back wall is cleared before we arrive at 8.

- id: en-087
  label: summarize
  language: en
  tags: [receipt, no-headers]
  from: Swiftpost <noreply@swiftpost.example>
  to: Mia Keller <mia@example.com>
  subject: Your refund has been processed
  body: |
    We have refunded £8.20 for the late delivery of parcel SP10442. It will show on your card within five days.

- id: en-088
  label: reply_needed
  language: en
  tags: [subject-only]
  from: Zoe Whitaker <zoe@example.com>
  to: Mia Keller <mia@example.com>
  subject: Are you in on Friday?
  body: |
    Zoe
  questions:
    - [friday]

- id: en-091
  label: summarize
  language: en
  tags: [receipt]
  from: Railgo <tickets@railgo.example>
  to: Mia Keller <mia@example.com>
  subject: Your booking is confirmed
  headers:
    Auto-Submitted: auto-generated
  body: |
    Bristol to Leeds, 19 January, 08:30, coach C, seat 41. Paid: £74.60. Your ticket is in the app.

- id: en-092
  label: todo
  language: en
  tags: [receipt-with-deadline]
  from: Hartley Insurance <documents@hartley-ins.example>
  to: Mia Keller <mia@example.com>
  subject: Thank you for your payment
  headers:
    Auto-Submitted: auto-generated
  body: |
    We have received your premium of £612. Your cover is provisional until you sign the statement of facts in your account, which must be done within 14 days.

- id: en-094
  label: reply_needed
  language: en
  tags: [no-question-mark]
  from: Yolanda Price <yolanda@stonegate.example>
  to: Mia Keller <mia@example.com>
  subject: Revised scope
  body: |
    Mia,

    We have cut the mobile work from phase one, which brings the budget to £18,400. Let me know whether you are happy to proceed on that basis.

    Regards,
    Yolanda
  questions:
    - [proceed, scope, budget, go ahead]

- id: en-095
  label: review
  language: en
  tags: [phishing]
  from: Barrister J. Cole <j.cole@estate-claims.example>
  to: undisclosed-recipients:;
  subject: Unclaimed inheritance
  body: |
    Dear friend, my late client shares your surname and left 8.5 million dollars. Will you stand as next of kin? Reply with your passport and bank details.

- id: en-099
  label: reply_needed
  language: en
  tags: [no-question-mark, personal]
  from: Rachel Imrie <rachel@oakfield-school.example>
  to: Mia Keller <mia@example.com>
  subject: Robin's reading
  body: |
    Dear Ms Keller,

    Nothing to worry about, but I was wondering if you had ten minutes after pick-up one day next week to talk about Robin's reading.

    Mrs Imrie
  questions:
    - [next week, pick-up, talk, meet]

- id: en-101
  label: reply_needed
  language: en
  tags: [no-question-mark, disclaimer]
  from: Stuart Bell <stuart@bellandrowe.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Thursday'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Stuart Bell <stuart@bellandrowe.example>
      body: Shall we say Thursday at 11?
  body: |
    Something has come up and I can't do Thursday after all. Friday at 2 would work on my side.

    Stuart Bell
    Partner, Bell & Rowe

    This email is confidential. If you are not the intended recipient, please delete it. Do not reply to any request for bank details without calling us.
  questions:
    - [friday]

- id: en-102
  label: reply_needed
  language: en
  tags: [thanks-then-question]
  from: Tessa Boyd <tessa@quayside.example>
  to: Mia Keller <mia@example.com>
  subject: 'Re: Contract draft'
  earlier:
    - from: Mia Keller <mia@example.com>
      to: Tessa Boyd <tessa@quayside.example>
      body: Hi Tessa, here is the new draft with the changes we discussed.
  body: |
    Thanks, this is nearly there. One thing though: why did the notice period go from 30 to 90 days?

    Tessa
  questions:
    - [notice]

- id: en-103
  label: reply_needed
  language: en
  tags: [no-question-mark]
  from: Hamid Sayeed <hamid@arcwell.example>
  to: Mia Keller <mia@example.com>
  subject: Renewal
  body: |
    Hi Mia,

    As promised on Monday, here is where we landed: two years at the current rate, or one year with 4% on top. Once I have your preference I'll draw up the papers.

    Hamid
  questions:
    - [two year, one year, two-year, one-year, prefer]

- id: en-108
  label: summarize
  language: en
  tags: [promotion]
  from: Riverside Trust <appeals@riverside-trust.example>
  to: Mia Keller <mia@example.com>
  subject: Will you help the otters this winter?
  headers:
    List-Unsubscribe: '<https://riverside-trust.example/unsubscribe>'
    List-Id: '<news.riverside-trust.example>'
  body: |
    Otters returned to the river this year for the first time since 1974. A gift of £10 by 31 December will be doubled by a local sponsor.
