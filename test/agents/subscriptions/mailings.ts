import type { Account, Email } from '../../support/account';

export const DAY = 86_400_000;

/** A newsletter that Gmail has verified, from news@NAME.example. */
export const issueOf = (name: string, email: Email = {}): Email => ({
  from: `${name} <news@${name.toLowerCase()}.example>`,
  text: 'Our news of the week.',
  ...email,
  headers: {
    'Authentication-Results': `mx.google.com; dkim=pass header.i=@${name.toLowerCase()}.example; dmarc=pass (p=NONE) header.from=${name.toLowerCase()}.example`,
    'List-Unsubscribe': '<mailto:leave@lists.example?subject=Leave%2042>, <https://lists.example/u/42>',
    ...email.headers,
  },
});

export function openSubscriptions({ addOn }: Account) {
  addOn.openHome();
  return addOn.press('Subscriptions');
}

/** Lets a night pass, and gives the text of what Mailroom sent. */
export function nextDigest(account: Account, days = 1): string {
  const before = account.sent().length;
  account.advance(days * DAY).run();
  return account
    .sent()
    .slice(before)
    .map(({ text }) => text)
    .join('\n');
}
