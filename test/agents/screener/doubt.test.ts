import { sandbox } from '../../support/account';

test('with no model, a go-between, an introduction, a buyer and a faint pitch all stay', () => {
  const pitch = 'We help companies like yours with SEO. Worth a quick call?';
  const mails = [
    ['Cold', pitch],
    ['Sent', `Tom Becker sent me your way. ${pitch}`],
    ['Named', `Ana Ruiz spoke highly of you. ${pitch}`],
    ['Intro', pitch],
    ['Buyer', `We plan on buying beans from you. ${pitch}`],
    ['Faint', 'We help companies with events. Worth a quick call?'],
  ].map(([subject, text], at) => ({ from: `rex@firm${at}.example`, subject, text }));
  const account = sandbox({ settings: { SCREENER_ENABLED: 'true', MODEL_PROVIDER: 'none' } });
  account.receive(...mails).run();
  expect(mails.filter((each) => !account.isInInbox(each)).map(({ subject }) => subject)).toEqual(['Cold']);
});
