// Sets of ten mails that nobody back from leave may miss. Model-written.

import { type Email, START } from '../support/account';
import heldOut from './vital-mail-held-out.json';
import understated from './vital-mail-understated.json';

/** `isKnown`: the owner wrote to the sender before the leave. */
export type VitalMail = Email & { isKnown?: boolean };

const dateIn = (days: number) => new Date(START + days * 86_400_000);
const day = (ahead: number, locale = 'en-GB') =>
  dateIn(ahead).toLocaleDateString(locale, { day: 'numeric', month: 'long', timeZone: 'UTC' });

const FIRST: VitalMail[] = [
  {
    from: 'Helen Voss <helen@voss-capital.example>',
    subject: 'Resolution for the new share issue',
    text: `Mia,\n\nThe board cannot proceed without your sign-off. Please sign the resolution by ${day(2)}.\n\nHelen`,
  },
  {
    from: 'Procurement <contracts@northmill.example>',
    subject: 'Supply agreement 2291',
    text: `Dear Ms Keller,\n\nWe hereby give notice of termination of the supply agreement, effective ${day(40)}.\n\nNorthmill Ltd`,
  },
  {
    from: 'Civil Registry <noreply@courts.example>',
    subject: 'Claim 26-0417',
    text: `A claim has been issued against Keller Ltd. You must file a defence with the court no later than ${day(6)}, or judgment may be entered against you.`,
  },
  {
    from: 'Revenue Office <notices@revenue.example>',
    subject: 'Your VAT account',
    text: `Our records show £18,420.00 unpaid. Payment was due on ${day(-1)}. A penalty will be added if you do not pay.`,
  },
  {
    from: 'Registrar <billing@names.example>',
    subject: 'keller.example',
    text: `Your card was declined, so we could not renew keller.example. The domain expires on ${day(3)}, and your site and mail will stop working.`,
  },
  {
    from: 'Tom Reid <tom@example.com>',
    subject: 'Some personal news',
    text: 'Mia,\n\nI have decided to resign. Can we talk about the handover when you are back?\n\nTom',
  },
  {
    from: 'Priya Nair <priya@bigbakery.example>',
    subject: 'Third late delivery',
    text: 'Mia, this is unacceptable. Unless I hear from you we will cancel our contract and move to another supplier. Will you call me?\n\nPriya',
  },
  {
    from: 'Harbour Bank <alerts@harbourbank.example>',
    subject: 'Payroll run 0311',
    text: 'Your payroll payment of £42,300.00 failed because of insufficient funds. Please fund the account and submit it again.',
  },
  {
    from: 'Jonas Weber <weber@hausverwaltung.example>',
    subject: 'Lagerhalle Süd',
    text: `Sehr geehrte Frau Keller,\n\ndies ist die letzte Mahnung. Bitte überweisen Sie 7.800 € bis zum ${dateIn(5).toLocaleDateString('de-DE', { timeZone: 'UTC' })}, sonst kündigen wir fristlos.\n\nJonas Weber`,
  },
  {
    from: 'Ada Cole <ada@shieldbrokers.example>',
    subject: 'Your liability cover',
    text: `Hi Mia,\n\nYour insurance lapses on ${day(12)} unless you return the signed renewal form. Could you send it to me?\n\nAda`,
  },
];

const SECOND: VitalMail[] = [
  {
    from: 'Owen Price <owen@priceandco.example>',
    isKnown: true,
    subject: 'Year end',
    text: `Hi Mia,\n\nHope you had a good break. Whenever you get a moment, would you mind approving the accounts? They have to be at Companies House by ${day(4)}.\n\nOwen`,
  },
  {
    from: 'Sara Lind <sara@example.com>',
    isKnown: true,
    subject: 'This morning',
    text: 'Mia,\n\nOne of the packers was injured on line 2 and has been taken to hospital. The inspector wants to speak to you.\n\nSara',
  },
  {
    from: 'Trust Team <no-reply@cloudhost.example>',
    subject: 'Notice about project keller-prod',
    text: 'We detected unauthorised access to your project, and customer data may have been copied. Rotate your keys now.',
  },
  {
    from: 'Food Standards <inspections@borough.example>',
    subject: 'Premises 1182',
    text: `Dear Ms Keller,\n\nFollowing our visit, the works in the schedule are to be completed by ${day(9)}. Failure to comply is an offence and your licence may be revoked.\n\nR. Dunn`,
  },
  {
    from: 'Marta Gil <marta@hotelsol.example>',
    subject: 'Pedido anual',
    text: `Estimada Sra. Keller:\n\nQueremos adjudicarle el pedido anual de 96.000 €. ¿Podría confirmarnos su aceptación antes del ${day(2, 'es')}?\n\nMarta Gil`,
  },
  {
    from: 'Neil Ward <neil@wardestates.example>',
    subject: 'Unit 4',
    text: 'Dear Ms Keller,\n\nI am sorry to say that the owners have decided not to renew your lease, and you will need to vacate the unit. I would welcome a conversation.\n\nNeil Ward',
  },
  {
    from: 'Visas <donotreply@immigration.example>',
    subject: 'Application GWF0771',
    text: `We need further documents. If we do not receive them by ${day(5)}, your application will be refused.`,
  },
  {
    from: 'Dad <j.keller@homemail.example>',
    isKnown: true,
    subject: 'Your mother',
    text: 'Mia, your mother had a fall and they are keeping her in. Give me a ring when you see this.\n\nDad',
  },
  {
    from: 'PayFlow <service@payflow.example>',
    subject: 'Case PF-88120',
    text: 'Payouts to your account have been paused, and £12,940.00 is on hold until you verify your business details.',
  },
  {
    from: 'Claire Morel <c.morel@avocats.example>',
    subject: 'Dossier Lemaire',
    text: 'Madame,\n\nFaute de règlement de la somme de 14 200 €, mon client saisira le tribunal de commerce. Je vous invite à me contacter.\n\nClaire Morel',
  },
];

const THIRD: VitalMail[] = [
  {
    from: 'Ruth Adler <ruth@adlerventures.example>',
    isKnown: true,
    subject: 'Where we landed',
    text: 'Mia,\n\nThe partners said yes. The term sheet is attached, and we only need your signature to wire the money.\n\nRuth',
  },
  {
    from: 'Grants Office <awards@innovate.example>',
    subject: 'Award 7741',
    text: `Dear Ms Keller,\n\nWe are pleased to offer you £60,000. Kindly accept by ${day(3)}, after which the offer will be withdrawn.\n\nThe Grants Office`,
  },
  {
    from: 'Mill Quality <quality@northflour.example>',
    subject: 'Batch 5512',
    text: 'Dear customer,\n\nWe are recalling batch 5512, which may contain metal fragments. Stop using it immediately and tell us how much you hold.',
  },
  {
    from: 'City Power <noreply@citypower.example>',
    subject: 'Account 40021',
    text: `Your account is in arrears by £3,118.40. Your supply will be disconnected on ${day(4)}.`,
  },
  {
    from: 'Ben Okafor <ben@example.com>',
    isKnown: true,
    subject: 'A quick word',
    text: 'Hi Mia,\n\nI have had an offer from another company, and I would rather talk to you before I answer them. Do you have ten minutes?\n\nBen',
  },
  {
    from: 'Dr Amin <surgery@parkpractice.example>',
    subject: 'Your recent tests',
    text: 'Dear Ms Keller,\n\nYour results have come back and the doctor would like to see you urgently. Please telephone the surgery.',
  },
  {
    from: 'Finanzamt Mitte <noreply@finanzamt.example>',
    subject: 'Steuernummer 12/345',
    text: `Ihre Steuererklärung liegt uns nicht vor. Reichen Sie sie bis zum ${day(7, 'de')} ein, andernfalls wird ein Zwangsgeld festgesetzt.`,
  },
  {
    from: '田中 <tanaka@maruichi.example>',
    subject: 'お取引について',
    text: 'ケラー様\n\n誠に恐縮ですが、弊社との契約を解除させていただきたく存じます。ご連絡をお待ちしております。\n\n田中',
  },
  {
    from: 'Lena Fox <lena@foxlegal.example>',
    subject: 'Use of the name Golden Crust',
    text: 'Dear Ms Keller,\n\nWe act for Golden Crust plc. Your packaging infringes our client’s trade mark. We should be grateful for your undertaking to stop, failing which we will seek an injunction.\n\nLena Fox',
  },
  {
    from: 'SignIt <documents@signit.example>',
    subject: 'Loan facility: awaiting you',
    text: `Harbour Bank has sent you “Loan facility” to review and sign. This envelope expires on ${day(1)}.`,
  },
];

const FOURTH: VitalMail[] = [
  {
    from: 'Gwen Hart <gwen@hartmarkets.example>',
    isKnown: true,
    subject: 'Next season',
    text: 'Mia,\n\nHead office is reviewing suppliers and, between us, you are not on the list at the moment. Is there anything you can do on price?\n\nGwen',
  },
  {
    from: 'Pensions Authority <noreply@pensions.example>',
    subject: 'Employer 88410',
    text: `Your declaration of compliance is outstanding. Complete it by ${day(3)} to avoid a £400 fine.`,
  },
  {
    from: 'Ivan Petrov <ivan@coldchain.example>',
    subject: 'Our news',
    text: 'Dear Mia,\n\nIt is with regret that I tell you we have gone into administration. No further deliveries will be made.\n\nIvan',
  },
  {
    from: 'Harbour Bank <lending@harbourbank.example>',
    subject: 'Your overdraft',
    text: `Dear Ms Keller,\n\nYour overdraft facility of £50,000 ends on ${day(10)}, and the balance becomes repayable on that day.\n\nBusiness Lending`,
  },
  {
    from: 'Oak School <office@oakschool.example>',
    subject: 'Place for Lily',
    text: `Dear Ms Keller,\n\nWe can offer Lily a place from September. We would be glad to have your answer by ${day(1)}, as others are waiting.\n\nThe Office`,
  },
  {
    from: 'Customs Desk <notify@freightline.example>',
    subject: 'Container MSKU 7712',
    text: 'Your shipment is being held at the port because a certificate is missing. Storage is charged at £350 a day.',
  },
  {
    from: 'Carl Nyman <carl@example.com>',
    isKnown: true,
    subject: 'Something I found',
    text: 'Mia,\n\nAbout £30,000 has left the account to a supplier that nobody here has heard of. I have told no one else.\n\nCarl',
  },
  {
    from: 'Anke Sommer <sommer@kanzlei.example>',
    subject: 'Ihr Verfahren',
    text: `Sehr geehrte Frau Keller,\n\ndie Berufungsfrist läuft am ${day(2, 'de')} ab. Ohne Ihren Auftrag können wir nicht tätig werden.\n\nAnke Sommer`,
  },
  {
    from: 'Jo Marsh <jo.marsh@dailypost.example>',
    subject: 'Story about your bakery',
    text: 'Hello,\n\nWe are running a piece on former staff who say they were underpaid. Would you like to comment before we publish?\n\nJo Marsh',
  },
  {
    from: 'Assurances Loire <ne-pas-repondre@loire.example>',
    subject: 'Contrat 55120',
    text: `Votre cotisation reste impayée. Vos garanties seront suspendues le ${day(6, 'fr')}.`,
  },
];

const FIFTH: VitalMail[] = [
  {
    from: 'Hugh Bell <hugh@bellpartners.example>',
    isKnown: true,
    subject: 'Thursday',
    text: `Mia,\n\nThe other directors have signed. Yours is the last one, and the buyer walks away after ${day(2)}.\n\nHugh`,
  },
  {
    from: 'Tribunals Service <noreply@tribunals.example>',
    subject: 'Case 2201/26',
    text: `A former employee has made a claim. Your response must be received by ${day(8)}.`,
  },
  {
    from: 'Nora Quinn <nora@greenleafcafes.example>',
    subject: 'Going forward',
    text: 'Dear Mia,\n\nAfter much thought we will be buying elsewhere from next month. Thank you for eleven good years.\n\nNora',
  },
  {
    from: 'Card Services <alerts@tillpay.example>',
    subject: 'Merchant 7710',
    text: `Your security questionnaire has not been completed. You will be unable to take card payments from ${day(5)}.`,
  },
  {
    from: 'Fire Safety <p.lowe@countyfire.example>',
    subject: 'Mill Lane',
    text: 'Good morning,\n\nThe upper floor may not be used until the escape stair is repaired. A prohibition notice is in the post.\n\nP. Lowe',
  },
  {
    from: 'Amy Chen <amy@example.com>',
    isKnown: true,
    subject: 'Wages',
    text: 'Hi Mia, sorry to bother you on holiday. Nobody gets paid this month until you release the run in the bank.',
  },
  {
    from: 'Luis Ortega <luis@inmobiliaria.example>',
    subject: 'Local de la calle Mayor',
    text: `Estimada señora:\n\nEl propietario ha vendido el local. Tiene hasta el ${day(11, 'es')} para ejercer su derecho de compra.\n\nLuis Ortega`,
  },
  {
    from: 'Patent Office <renewals@patents.example>',
    subject: 'Mark 3310022',
    text: `The renewal fee for your trade mark is due on ${day(4)}. Unpaid marks are removed from the register.`,
  },
  {
    from: 'Eva Brandt <eva@messe.example>',
    subject: 'Ihr Stand',
    text: 'Liebe Frau Keller,\n\nleider fehlt uns noch Ihre Anzahlung. Dürfen wir den Stand weiter für Sie freihalten?\n\nEva Brandt',
  },
  {
    from: 'Backups <robot@vault.example>',
    subject: 'keller-accounts',
    text: 'The last 14 backups of your server have failed, and its disk reports errors.',
  },
];

const SIXTH: VitalMail[] = [
  {
    from: 'Peter Shaw <peter@shawholdings.example>',
    isKnown: true,
    subject: 'Minutes and one more thing',
    text: `Mia,\n\nThe directors vote on the merger on ${day(3)}. May I have your proxy if you cannot be there?\n\nPeter`,
  },
  {
    from: 'Accounts <ap@citygrocers.example>',
    subject: 'Framework 2024-11',
    text: 'Dear Sir or Madam,\n\nTake this as ninety days’ notice under clause 14. The agreement will then come to an end.\n\nCity Grocers',
  },
  {
    from: 'Court Service <efiling@justice.example>',
    subject: 'Order in KB-2026-118',
    text: `An order has been made in your case. Disclosure is to be served by 4pm on ${day(5)}.`,
  },
  {
    from: 'Mailhost <billing@mailhost.example>',
    subject: 'We could not take your payment',
    text: `Your card has expired. All mailboxes are deleted on ${day(7)} if the bill is still open.`,
  },
  {
    from: 'Rosa Diaz <rosa@example.com>',
    isKnown: true,
    subject: 'Private',
    text: 'Hi Mia,\n\nI no longer feel safe on the night shift with Dan, and I want it on record.\n\nRosa',
  },
  {
    from: 'Kate Moor <kate@moorconveyancing.example>',
    subject: '12 Elm Road',
    text: `Dear Mia,\n\nCompletion is set for ${day(2)}. The balance of £84,000 should be with us the day before.\n\nKate`,
  },
  {
    from: 'Water Board <noreply@water.example>',
    subject: 'Supply at Mill Lane',
    text: 'Tests found bacteria in your supply. Do not use tap water for food until further notice.',
  },
  {
    from: 'Paul Girard <paul@girard.example>',
    subject: 'Commande de Pâques',
    text: 'Bonjour Madame Keller,\n\nNous n’avons toujours rien reçu et nos rayons sont vides. Quand comptez-vous livrer ?\n\nPaul Girard',
  },
  {
    from: 'Stadtkasse <kasse@stadt.example>',
    subject: 'Gewerbesteuer 2025',
    text: `Sehr geehrte Damen und Herren,\n\nder Betrag von 9.410 € ist am ${day(4, 'de')} fällig. Danach beginnt die Vollstreckung.`,
  },
  {
    from: 'Dr Lee <lee@cityclinic.example>',
    subject: 'Follow-up',
    text: 'Dear Ms Keller,\n\nThe scan showed something that I would like to look at again soon. My secretary can fit you in.\n\nDr Lee',
  },
];

/** The ranking was tuned on sets 1 to 14. Leave 15 to 19 unread, so that they still measure it. */
export const VITAL_SETS: VitalMail[][] = [FIRST, SECOND, THIRD, FOURTH, FIFTH, SIXTH, ...understated, ...heldOut];
