// Sets of ten mails that nobody back from leave may miss. Model-written.

import { type Email, START } from '../support/account';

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

export const VITAL_SETS = [FIRST, SECOND, THIRD];
