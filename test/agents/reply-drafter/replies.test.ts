import { ALIAS, OWNER, sandbox } from '../../support/account';
import { BEN, bodyOf, CAROL, drafting, draftingCalls, lastPrompt, withDocument } from './scripts';

const addresses = (list) => list.map(({ address }) => address);
const question = 'Could you send me the price list?';

describe('who a reply goes to', () => {
  test.each([
    ['ana@example.com', ['ana@example.com']],
    ['"Lima, Ana" <Ana@Example.com>', ['ana@example.com']],
    ['=?UTF-8?Q?An=C3=A1?= <ana@example.com>', ['ana@example.com']],
    ['ana@example.com (Ana Lima)', ['ana@example.com']],
    ['Desk: ana@example.com, Bo <bo@example.com>;', ['ana@example.com', 'bo@example.com']],
  ])('mail from noreply with the Reply-To %s is answered there', (replyTo, expected) => {
    const email = { from: 'noreply@example.com', text: question, headers: { 'Reply-To': replyTo } };
    const { to } = sandbox().receive(email).run().onlyDraft();
    expect(addresses(to).map((address) => address.toLowerCase())).toEqual(expected);
  });

  test('mail to an alias is answered from it, with its signature, and the others in Cc', () => {
    const email = { to: `${ALIAS}, dan@example.org`, cc: `${CAROL}, ${OWNER}`, text: question };
    const draft = sandbox().receive(email).run().onlyDraft();
    expect(draft.from.address).toBe(ALIAS);
    expect(addresses(draft.to)).toEqual(['ben@example.org']);
    expect(addresses(draft.cc)).toEqual(['dan@example.org', 'carol@example.net']);
    expect(draft.text).toContain('Keller Sales\n+1 555 0100');
    expect(draft.html).toContain('Keller Sales<br>+1 555 0100');
  });

  test("mail from the owner's own systems is sorted, and answered only at an outside Reply-To", () => {
    const own = { from: OWNER, to: OWNER, text: question, labels: ['INBOX', 'SENT'] };
    const form = { ...own, headers: { 'Reply-To': 'ana@example.com' } };
    const account = sandbox().receive(own, form).run();
    expect([account.labelsOf(own), account.labelsOf(form)]).toEqual([['reply_needed'], ['reply_needed']]);
    expect(addresses(account.onlyDraft().to)).toEqual(['ana@example.com']);
  });
});

test('a reply joins its thread under the last real message, quotes it, and keeps every script intact', () => {
  const account = sandbox({ script: drafting('Grüße <b>& 抹茶</b>') }).setup();
  const first = account.deliver({ subject: 'Größe 抹茶', text: 'Hallo Mia.' });
  const last = account.deliver({ inReplyTo: first, subject: 'RE: Re: Größe 抹茶', text: 'Wie groß ist die Dose?' });
  account.deliver({ inReplyTo: first, text: 'I am away.', headers: { 'Auto-Submitted': 'auto-replied' } });
  account.run().owner.label(first, 'reply_needed');

  const draft = account.run().onlyDraft(first);
  expect(draft.subject).toBe('Re: Größe 抹茶');
  expect(draft.headers['in-reply-to']).toBe(last.headers['message-id']);
  expect(draft.headers.references.split(/\s+/)).toEqual([first.headers['message-id'], last.headers['message-id']]);
  expect(bodyOf(draft)).toBe('Grüße <b>& 抹茶</b>');
  expect(draft.text).toContain('> Wie groß ist die Dose?');
  expect(draft.html).toContain('Grüße &lt;b&gt;&amp; 抹茶&lt;/b&gt;');
  expect(draft.html).toMatch(/<blockquote.*Wie groß ist die Dose\?/s);
});

describe('mail that nobody would read a reply to', () => {
  const text = '[reply_needed] Can you help?';
  const invitation = { filename: 'invite.ics', mimeType: 'text/calendar', content: 'BEGIN:VCALENDAR\nMETHOD:REQUEST' };

  test.each([
    ['a bounce', { from: 'MAILER-DAEMON@example.org', subject: 'Undelivered Mail Returned to Sender' }],
    ['an absence notice', { subject: 'Automatic reply: Hi', headers: { 'Auto-Submitted': 'auto-replied' } }],
    ['an invitation', { subject: 'Invitation: Tasting @ Thu 12 Mar 2026', attachments: [invitation] }],
    ['a newsletter', { headers: { 'List-Unsubscribe': '<https://example.org/u>', Precedence: 'bulk' } }],
    ['a sender who takes no replies', { from: 'no-reply@example.org' }],
  ])('%s is sorted, and gets no draft even when labelled by hand', (_, fields) => {
    const email = { text, ...fields };
    const account = sandbox().receive(email).run();
    expect(account.labelsOf(email)).toHaveLength(1);
    account.owner.label(email, 'reply_needed');
    expect(account.run().drafts()).toEqual([]);
    expect(draftingCalls(account)).toEqual([]);
  });

  test.each([
    ['whose name resembles noreply', { from: 'Nora Reply <nora.reply@example.org>' }],
    ['who asks about an invitation', { subject: 'Invitation to speak at our fair' }],
    ['who asks about a bounce', { subject: 'Why was my parcel undeliverable?' }],
    [
      'who writes through a group',
      { headers: { 'List-Id': '<t.example.org>', 'List-Post': '<mailto:t@example.org>' } },
    ],
  ])('a person %s still gets a draft', (_, fields) => {
    expect(
      sandbox()
        .receive({ text, ...fields })
        .run()
        .drafts(),
    ).toHaveLength(1);
  });
});

describe('the language of a reply', () => {
  const german = {
    text: `Hallo Mia,\n\nkönnen Sie mir bitte die Preisliste schicken?\n\nViele Grüße\nBen\n\nThis email is confidential and intended only for the addressee. If you are not the intended recipient, please delete it and let us know.`,
  };

  test("the model is told that of the message, not of its footer or the owner's notes", () => {
    const account = sandbox({ settings: { REPLY_DRAFTER_INSTRUCTIONS: 'Sois toujours bref et poli.' } });
    withDocument(account, 'notes.md', 'We are open on weekdays.').receive(german).run();
    expect(lastPrompt(account)).toContain('The email is in German');
  });

  test('an outline is written in it', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
    expect(bodyOf(account.receive(german).run().onlyDraft())).toMatch(/^Hallo Ben,.*\[Antwort einfügen\]/s);
  });
});

test('with the drafter switched off, neither sorting nor a label put on by hand makes a draft', () => {
  const [sorted, byHand] = [{ text: question }, { text: 'For your information.' }];
  const account = sandbox({ settings: { REPLY_DRAFTER_ENABLED: 'false' } });
  account.receive(sorted, byHand).run().owner.label(byHand, 'reply_needed');
  expect(account.run(2).labelsOf(sorted)).toEqual(['reply_needed']);
  expect(account.drafts()).toEqual([]);
});

describe('a long thread', () => {
  const filler = 'We went through the plans for the spring fair once more and all agree on the stall. '.repeat(5);

  function threadOf(length, options = {}) {
    const account = sandbox(options);
    const first = account.deliver({ text: `Number 1. ${filler}` });
    for (let n = 2; n < length; n++) {
      const sender = n % 2 === 0 ? { from: OWNER, to: BEN } : {};
      account.advance(1000).deliver({ ...sender, inReplyTo: first, text: `Number ${n}. ${filler}` });
    }
    return { account, add: (text) => account.advance(1000).deliver({ inReplyTo: first, text }) };
  }

  test('costs about as much at its 24th message as at its 4th', () => {
    const [fourth, twentyFourth] = [4, 24].map((length) => {
      const { account, add } = threadOf(length);
      add(`${filler} Is that all right?`);
      const [{ system, user }] = draftingCalls(account.run());
      return (system + user).length;
    });
    expect(twentyFourth / fourth).toBeLessThan(1.1);
  });

  function withBuriedQuestion(options = {}) {
    const { account, add } = threadOf(1, options);
    add('Do you have a van?');
    account.advance(1000).owner.reply(account.google.mail.threads()[0], 'Yes, a small one.');
    add('Could you bring the banner?');
    for (let n = 0; n < 6; n++) add(filler);
    add('When do you arrive?');
    return account.run();
  }

  test('keeps a question that is still unanswered, though its message is left out', () => {
    const [{ emails }] = draftingCalls(withBuriedQuestion());
    expect(emails[0].unanswered).toEqual(['Could you bring the banner?']);
    expect(JSON.stringify(emails[0].earlier)).not.toContain('banner');
  });

  test('keeps it in an outline too', () => {
    const body = bodyOf(withBuriedQuestion({ settings: { MODEL_PROVIDER: 'none' } }).onlyDraft());
    expect(body.match(/^> .*/gm)).toEqual(['> Could you bring the banner?', '> When do you arrive?']);
  });
});
