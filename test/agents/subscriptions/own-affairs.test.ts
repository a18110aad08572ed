import { sandbox } from '../../support/account';
import { issueOf, openSubscriptions } from './mailings';

const NOTICES = [
  ['Bill for March', 'Your total is $84.20, payable by 20 March.'],
  ['Your subscription renews on 12 March', 'Thank you for staying.'],
  ['Next month', 'We will charge $1,200 on 12 March.'],
  ['Your flight has been cancelled', 'Rebook now.'],
  ['Hinweis', 'Ihr Flug am 11. März wurde annulliert.'],
  ['Votre abonnement sera renouvelé', 'Merci.'],
  ['Tu reserva ha sido cancelada', 'Lo sentimos.'],
  ['お知らせ', 'ご予約の便は欠航となりました。'],
];
const ADVERTISEMENTS = [
  ['Flights from $49', 'Book your flight today. Offer expires Friday.'],
  ['Upgrade your plan', 'Pay only $9.99 a month.'],
  ['Angebot', 'Ihr Flug nach Rom ab 49 €.'],
  ['セール', '今なら1,980円。ご注文はこちら。'],
];

test("a muted sender's bills and notices get through, and its advertisements do not", () => {
  const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
  openSubscriptions(account.receive(issueOf('Acme')).run());
  account.addOn.press('Mute');
  account.addOn.press('Mute and archive');
  const mails = [...NOTICES, ...ADVERTISEMENTS].map(([subject, text]) => issueOf('Acme', { subject, text }));
  account.receive(...mails).run();
  expect(mails.filter((each) => account.isInInbox(each)).map(({ subject, text }) => [subject, text])).toEqual(NOTICES);
});
