import { unsubscribeOffer } from '../../../src/mail/unsubscribe';
import { pressBeside, shown, textOf } from '../../sidebar/cards';
import { ALIAS, sandbox } from '../../support/account';
import { DAY, issueOf, nextDigest, openSubscriptions } from './mailings';

function pressUnsubscribe(email = issueOf('Acme')) {
  const account = sandbox().receive(email).run();
  openSubscriptions(account);
  return { account, card: account.addOn.press('Unsubscribe') };
}

test("the card names the page's host and links to it, and nothing is sent", () => {
  const { account, card } = pressUnsubscribe();
  expect(textOf(card)).toContain('[Open lists.example]');
  expect(JSON.stringify(shown(card))).toContain('https://lists.example/u/42');
  expect([account.run().sent(), account.drafts()]).toEqual([[], []]);
});

test('a mailto becomes a draft from the subscribed address, to that one recipient', () => {
  const link = '<mailto:leave@lists.example?cc=boss@example.com&subject=Leave%0D%0ABcc:%20x@example.net>';
  const { account } = pressUnsubscribe(issueOf('Acme', { to: ALIAS, headers: { 'List-Unsubscribe': link } }));
  account.addOn.press('Draft the request');
  expect(account.run().onlyDraft()).toMatchObject({
    from: { address: ALIAS },
    to: [{ address: 'leave@lists.example' }],
    cc: [],
    bcc: [],
    subject: 'Leave Bcc: x@example.net',
  });
  expect(account.sent()).toEqual([]);
});

test('once the request is drafted, its button is gone, and the list says that you asked', () => {
  const { account } = pressUnsubscribe(
    issueOf('Acme', { headers: { 'List-Unsubscribe': '<mailto:leave@lists.example>' } }),
  );
  const text = textOf(account.addOn.press('Draft the request'));
  expect(text).not.toContain('[Draft the request]');
  expect(text).toContain('You asked to unsubscribe');
});

test('after "Stay subscribed", the list no longer says that you asked', () => {
  const text = textOf(pressUnsubscribe().account.addOn.press('Stay subscribed'));
  expect(text).toContain('[Unsubscribe]');
  expect(text).not.toContain('You asked to unsubscribe');
});

test.each([
  ['unverified', issueOf('Acme', { headers: { 'Authentication-Results': 'mx.google.com; dmarc=fail' } })],
  ['doubted by the sorter', issueOf('Acme', { text: '[review] Your account is locked.' })],
])('it is not offered for mail that is %s', (_, email) => {
  const text = textOf(openSubscriptions(sandbox().receive(email).run()));
  expect(text).toContain('[Mute]');
  expect(text).not.toContain('Unsubscribe');
});

test('a sender who still writes two weeks later is named once in the digest, and Mute is offered', () => {
  const { account } = pressUnsubscribe();
  account
    .advance(10 * DAY)
    .receive(issueOf('Acme'))
    .run();
  expect(textOf(account.addOn.openHome())).not.toContain('Still writing');

  account
    .advance(5 * DAY)
    .run()
    .receive(issueOf('Acme'))
    .run();
  expect(nextDigest(account)).toMatch(/Still writing\W+Acme/);
  expect(nextDigest(account.receive(issueOf('Acme')))).not.toContain('Still writing');
  account.addOn.openHome();
  pressBeside(account, 'Acme');
  account.addOn.press('Mute and archive');
  expect(textOf(account.addOn.openHome())).not.toContain('Still writing');
});

describe('the way to unsubscribe', () => {
  const PASS = 'mx.google.com; dkim=pass header.i=@acme.example header.s=k1; spf=pass';
  const hostFor = (headers: object, fields = {}) => {
    const offer = unsubscribeOffer({
      from: { name: 'Acme', email: 'news@mail.acme.example' },
      labels: [],
      headers: { 'authentication-results': PASS, 'list-unsubscribe': '<https://lists.example/u>', ...headers },
      ...fields,
    });
    return offer.page?.host ?? offer.mail?.to;
  };

  test("needs Gmail's word that the sender's own domain signed the mail", () => {
    expect(hostFor({})).toBe('lists.example');
    for (const results of [
      '',
      PASS.replace('google.com', 'acme.example'),
      PASS.replace('@acme', '@notacme'),
      PASS.replace('dkim=pass', 'dkim=fail'),
      `${PASS}; dmarc=fail header.from=mail.acme.example`,
      'mx.google.com; spf=pass (sender says; dmarc=pass ) smtp.mailfrom="a; dmarc=pass"@other.example',
    ])
      expect([results, hostFor({ 'authentication-results': results })]).toEqual([results, undefined]);
  });

  test.each([
    'http://lists.example/u',
    'https://acme.example@other.example/u',
    'https://acme.example\\@other.example/u',
    'https://192.0.2.1/u',
    'https://xn--acm-dma.example/u',
    'javascript:void(0)',
    'mailto:one@lists.example,two@lists.example',
  ])('is never %s', (link) => expect(hostFor({ 'list-unsubscribe': `<${link}>` })).toBeUndefined());

  test("must be the sender's own if the signature leaves the header out", () => {
    const signature = { 'dkim-signature': 'v=1; d=acme.example; bh=abc; h=from : subject' };
    expect(hostFor(signature)).toBeUndefined();
    expect(hostFor({ ...signature, 'list-unsubscribe': '<https://acme.example/u>' })).toBe('acme.example');
    expect(hostFor({ 'dkim-signature': 'v=1; bh=abc; h=From: List-Unsubscribe' })).toBe('lists.example');
  });

  test('is refused for spam, and for a name that poses as another address', () => {
    expect(hostFor({}, { labels: ['SPAM'] })).toBeUndefined();
    expect(hostFor({}, { from: { name: 'help@bank.example', email: 'news@acme.example' } })).toBeUndefined();
  });
});
