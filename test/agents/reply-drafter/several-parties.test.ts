import { OWNER, sandbox } from '../../support/account';
import { BEN, CAROL, draftingCalls } from './scripts';

const addresses = (list) => list.map(({ address }) => address);
const question = 'Could you send me the price list?';

describe.each([
  ["a help desk's receipt", { from: 'help@example.net', headers: { 'Auto-Submitted': 'auto-generated' } }],
  ['a bounce', { from: 'mailer-daemon@example.net' }],
  ['an invitation', { from: CAROL, headers: { 'Content-Class': 'urn:content-classes:calendarmessage' } }],
])("%s after a person's question", (_, machine) => {
  const following = (asked) => ({ ...machine, text: '[reply_needed] Ticket 7.', inReplyTo: asked });

  test('does not take the reply away from them', () => {
    const account = sandbox().setup();
    const asked = account.deliver({ text: question });
    const draft = account.advance(1000).receive(following(asked)).run().onlyDraft();
    expect(addresses(draft.to)).toEqual(['ben@example.org']);
    expect(draft.headers['in-reply-to']).toBe(asked.headers['message-id']);
  });

  test('leaves the draft that is there', () => {
    const account = sandbox();
    const asked = account.deliver({ text: question });
    const { draftId } = account.run().onlyDraft();
    expect(account.receive(following(asked)).run().onlyDraft().draftId).toBe(draftId);
    expect(draftingCalls(account)).toHaveLength(1);
  });
});

test('a bounce of the answer brings no second draft for the question', () => {
  const account = sandbox();
  const asked = account.deliver({ text: question });
  account.owner.send(account.run().onlyDraft());
  account.run().receive({ from: 'mailer-daemon@example.org', text: '[reply_needed] No such user.', inReplyTo: asked });
  expect(account.run().drafts()).toEqual([]);
});

test('a blind copy is answered to the sender alone, so that the others do not learn of it', () => {
  const email = { to: CAROL, cc: 'dan@example.org', headers: { Bcc: OWNER }, text: question };
  const { to, cc } = sandbox().receive(email).run().onlyDraft();
  expect([addresses(to), cc]).toEqual([['ben@example.org'], []]);
});

test('addresses in apostrophes or with mailto: are understood', () => {
  const email = {
    to: `'${OWNER}', 'cy@example.net'`,
    headers: { 'Reply-To': '<mailto:ana@example.net>' },
    text: question,
  };
  const { to, cc } = sandbox().receive(email).run().onlyDraft();
  expect([addresses(to), addresses(cc)]).toEqual([['ana@example.net'], ['cy@example.net']]);
});

test('an address that forwards to the owner is not copied', () => {
  const headers = { 'X-Forwarded-For': `mia@old.example ${OWNER}` };
  const email = { to: `mia@old.example, ${CAROL}`, headers, text: question };
  expect(addresses(sandbox().receive(email).run().onlyDraft().cc)).toEqual(['carol@example.net']);
});

test.each([
  [OWNER, BEN, ['ben@example.org']],
  ['noreply@example.com', BEN, ['ben@example.org']],
  ['news@example.com', 'editor@example.com', []],
  ['noreply@shop.example', 'hello@brand.example', []],
])('mail with an unsubscribe link from %s, with the Reply-To %s, is answered to %j', (from, replyTo, expected) => {
  const headers = { 'Reply-To': replyTo, 'List-Unsubscribe': '<https://relay.example/u>' };
  const account = sandbox().receive({ from, headers, text: `[reply_needed] ${question}` });
  expect(addresses(account.run().drafts()[0]?.to ?? [])).toEqual(expected);
});
