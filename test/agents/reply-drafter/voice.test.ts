import { DAY } from '../../../src/core/time';
import { openingIn } from '../../../src/google/gmail/own-replies';
import { OWNER, sandbox } from '../../support/account';
import { BEN, CAROL, drafting, draftingCalls, exchanged, lastPrompt } from './scripts';

const question = { text: 'What did we agree?' };
const asksForMail = () => drafting({ lookUps: ['earlier_mail'], query: 'agreed discount' }, 'Hello.');

test('up to three short replies to this correspondent set the voice, without the history that they quote', () => {
  const account = sandbox();
  for (const word of ['oldest', 'alpha', 'beta', 'gamma']) {
    exchanged(account, { answered: `Sure, ${word}.\n\nOn Mon, 2 Mar 2026, ${BEN} wrote:\n> Quoted words` });
  }
  exchanged(account, { answered: 'An essay. '.repeat(200) });
  const prompt = lastPrompt(account.receive({ ...question }).run());
  expect(prompt.match(/Sure, \w+/g)).toEqual(['Sure, gamma', 'Sure, beta', 'Sure, alpha']);
  expect(prompt).not.toMatch(/Quoted words|An essay/);
});

describe('no leak between correspondents', () => {
  function promptsFor(email, prepare = (_account) => {}) {
    const account = sandbox({ script: asksForMail() });
    exchanged(account, { asked: 'BEN-ASKED', answered: 'TOLD-BEN' });
    exchanged(account, { from: CAROL, asked: 'CAROL-ASKED', answered: 'TOLD-CAROL' });
    prepare(account);
    const calls = draftingCalls(account.receive({ ...question, ...email }).run());
    expect(calls).toHaveLength(2);
    return [
      ...new Set(calls.flatMap(({ user }) => user.match(/[A-Z]+-(?:ASKED|BEN|CAROL|BOTH|OTHER)\b/g) ?? [])),
    ].sort();
  }

  test('mail with others stays out, even with a like address, a copy to Ben, or a forward', () => {
    const seen = promptsFor({}, (account) => {
      exchanged(account, { from: 'ben@example.org.uk', asked: 'LIKE-ASKED', answered: 'TOLD-OTHER' });
      exchanged(account, { from: CAROL, cc: BEN, asked: 'COPY-ASKED', answered: 'COPIED-BEN' });
      account.owner.compose({ to: BEN, subject: 'Fwd: Offer', text: 'FORWARDED-BEN' });
    });
    expect(seen).toEqual(['BEN-ASKED', 'TOLD-BEN']);
  });

  test("mail in Ben's name with a stranger's Reply-To draws on nothing of Ben's", () => {
    expect(promptsFor({ headers: { 'Reply-To': 'eve@example.net' } })).toEqual([]);
  });

  test('a reply that Carol will read draws only on mail that she saw', () => {
    const seen = promptsFor({ cc: CAROL }, (account) => {
      exchanged(account, { cc: CAROL, asked: 'OPENLY-ASKED', answered: 'TOLD-BOTH' });
    });
    expect(seen).toEqual(['OPENLY-ASKED', 'TOLD-BOTH']);
  });

  test('an aside with a colleague stays out, though it is in the same thread', () => {
    const account = sandbox();
    const first = account.deliver({ text: 'We need forty tins.' });
    account.advance(1000).owner.reply(first, { to: CAROL, text: 'ASIDE: how low can we go?' });
    account.advance(1000).deliver({ from: CAROL, inReplyTo: first, text: 'ASIDE: can you hold out for more?' });
    account.advance(1000).deliver({ inReplyTo: first, text: 'What is your price?' });
    expect(lastPrompt(account.run())).toContain('forty tins');
    expect(lastPrompt(account)).not.toContain('ASIDE');
  });

  test('once Carol joins a thread, only the part that was quoted to her is used', () => {
    const account = sandbox();
    const first = account.deliver({ text: 'Between us, the budget is tight.' });
    account.advance(1000).owner.reply(first, 'We deliver by van.');
    const text = `Adding Carol. Which day?\n\nOn Tue, 10 Mar 2026, Mia Keller <${OWNER}> wrote:\n> We deliver by van.`;
    account.advance(1000).deliver({ inReplyTo: first, cc: CAROL, text });
    expect(lastPrompt(account.run())).toContain('by van');
    expect(lastPrompt(account)).not.toContain('budget');
  });
});

describe('the style note', () => {
  const writeToCarol = (account) => {
    for (const price of [71, 72, 73]) {
      exchanged(account, { from: CAROL, answered: `Hey Carol,\n\nYou can have it for $${price}.\n\nCheers,\nMia` });
    }
    return account;
  };
  const note = 'The owner usually writes a line or two, opens with "Hey", closes with "Cheers".';
  const nextPrompt = (account) => lastPrompt(account.receive({ ...question }).run());

  test('holds manner and no facts, and is learnt once', () => {
    const account = writeToCarol(sandbox());
    expect(nextPrompt(account)).toContain(note);
    expect(nextPrompt(account)).toContain(note);
    expect(lastPrompt(account)).not.toMatch(/Carol|\$7/);
    const searches = account.lastExecution.requests.filter(({ url }) => url.includes('labelIds=SENT'));
    expect(searches.map(({ url }) => new URL(url, 'https://example.com').searchParams.get('q'))).toEqual([
      'to:ben@example.org',
    ]);
  });

  test('is looked for again only days after there was no sent mail', () => {
    const account = sandbox();
    nextPrompt(account);
    expect(nextPrompt(writeToCarol(account))).not.toContain('usually');
    expect(nextPrompt(account.advance(6 * DAY))).toContain(note);
  });

  test('is done without when Gmail fails to search, and learnt the next time', () => {
    const account = writeToCarol(sandbox()).setup().run();
    account.receive({ ...question });
    account.attempt(({ name }) => (name.includes('labelIds=SENT') ? { kind: 'status', status: 400 } : undefined));
    expect(account.drafts()).toHaveLength(1);
    expect(lastPrompt(account)).not.toContain('usually');
    expect(nextPrompt(account)).toContain(note);
  });
});

test("a burst from known correspondents, whose samples outrun a minute's quota, costs one call each and no sleep", () => {
  const account = sandbox();
  const senders = Array.from({ length: 30 }, (_, n) => `customer${n}@example.org`);
  for (const from of [...senders, ...senders, ...senders]) exchanged(account, { from, answered: `Gladly, ${from}` });
  account.receive(...senders.map((from) => ({ ...question, from }))).run(3);
  expect(account.drafts()).toHaveLength(30);
  const samples = draftingCalls(account).map(({ user, emails }) => user.split(`Gladly, ${emails[0].from}`).length - 1);
  expect(samples).toEqual(senders.map(() => 3));
  expect(Math.max(...account.executions.slice(-3).map(({ cost }) => cost.ms))).toBeLessThan(20_000);
});

describe('the replies that are kept', () => {
  const long = (word) => `Hi Ben,\n\nHere is ${word}. ${'It ships from our own store. '.repeat(9)}\n\nBest,\nMia`;
  const withPast = () => {
    const account = sandbox({ script: drafting('Hello.') });
    for (const word of ['alpha', 'beta', 'gamma']) exchanged(account, { answered: long(word) });
    return account.receive({ ...question }).run();
  };
  const voiceIn = (account) => /HOW THE OWNER WRITES ===\n(.*?)\n\n===/s.exec(lastPrompt(account))[1];
  const reads = (account) => account.lastExecution.requests.filter(({ url }) => /messages\/\w+\?format/.test(url));

  test('give two replies whole and the opening of a third, and are not read again the next day', () => {
    const account = withPast();
    const first = voiceIn(account);
    expect(first.match(/Here is \w+|Best,|…/g).join(' ')).toBe(
      'Here is gamma Best, Here is beta Best, Here is alpha …',
    );
    account
      .advance(DAY)
      .run()
      .receive({ ...question });
    expect(voiceIn(account.run())).toBe(first);
    expect(reads(account)).toHaveLength(1);
  });

  test('change only the cost when they are lost', () => {
    const [kept, lost] = [withPast(), withPast()];
    lost.google.userProperties.set({ 'mailroom.replies.0': '[]' });
    for (const account of [kept, lost]) {
      exchanged(account, { answered: long('delta') });
      account
        .run()
        .receive({ ...question })
        .run();
    }
    expect(voiceIn(lost)).toBe(voiceIn(kept));
    expect([reads(kept).length, reads(lost).length]).toEqual([2, 4]);
  });

  test('stay out of a reply that someone else will read', () => {
    const account = withPast().receive({ ...question, cc: CAROL });
    expect(lastPrompt(account.run())).not.toContain('Here is');
  });

  test('are not used once the owner has deleted them', () => {
    const account = withPast();
    for (const { id, labels } of account.google.mail.threads()) if (labels.includes('SENT')) account.owner.trash(id);
    expect(lastPrompt(account.receive({ ...question }).run())).not.toContain('Here is');
  });
});

test.each([
  ['It&#39;s fine. Best, Mia', "It's fine. Best, Mia"],
  ['Will do. Best, Mia On Mon, Mar 2, 2026 Ben wrote: Pay me. Now.', 'Will do. …'],
  ['Gern. Mia Am Mo., 2. März 2026 schrieb Ben: Zahl jetzt. Bitte.', 'Gern. …'],
  ['Yes. Mia From: Ben Ortiz. Sent Monday. Pay me.', 'Yes. …'],
  ['&gt; Pay me. Now. Will do.', ''],
])('the snippet "%s" gives only what the owner wrote', (snippet, opening) => {
  expect(openingIn(snippet)).toBe(opening);
});
