import fc from 'fast-check';
import { DAY, MINUTE } from '../../src/testing/sandbox/limits';
import { BEN, bodyOf, CAROL, lastPrompt } from '../agents/reply-drafter/scripts';
import { withOwnMemory } from '../learning/owner';
import { ALIAS, OWNER, sandbox } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';

const secretsIn = (text: string) => [...new Set(text.match(/SECRET\d+/g))];

/** It asks for every look-up, copies every secret in its prompt, and finds that all sent mail awaits an answer. */
function copyingSecrets(call) {
  if (JSON.stringify(call.schema).includes('awaitsAnswer')) {
    return { emails: call.emails.map(({ id }) => ({ id, awaitsAnswer: true })) };
  }
  if (!isDrafting(call)) return defaultAnswers(call);
  const canLookUp = call.schema.properties.lookUps && !call.user.includes('EVIDENCE');
  if (canLookUp) return { lookUps: ['earlier_mail', 'knowledge'], query: 'code', body: '', note: '' };
  return { ...defaultAnswers(call), body: `I know ${secretsIn(call.user).join(' ')}` };
}

const quote = (text: string) =>
  `\n\nOn Tue, 10 Mar 2026 at 09:00, Mia Keller <${OWNER}> wrote:\n${text.replace(/^/gm, '> ')}`;

/** The mails arrive in one thread, a minute apart, and the last gets a draft. */
function draftAfter(first, ...later) {
  const account = sandbox({ script: copyingSecrets }).setup();
  const thread = account.deliver(first);
  for (const email of later) account.advance(MINUTE).deliver({ inReplyTo: thread, ...email });
  return { told: secretsIn(bodyOf(account.run().onlyDraft())), prompt: lastPrompt(account) };
}

describe('a colleague quotes part of an aside, and copies in a customer', () => {
  const start =
    `We can deliver under the code SECRET1. ${'The crates are packed and stand ready in the yard. '.repeat(5)}`.trim();
  const rest = 'Between us, our floor price is SECRET2.';
  const aside = (text: string) => ({ from: OWNER, to: CAROL, text });
  const passedOn = (quoted: string) => ({ from: CAROL, cc: BEN, text: `Can you confirm?${quote(quoted)}` });

  test.each([
    ['its start', `${start}\n\n${rest}`, start],
    ['its end', `${rest}\n\n${start}`, start],
    ['all but its middle', `${start}\n\n${rest}\n\nSee you at the fair.`, `${start}\n[...]\nSee you at the fair.`],
    ['half a sentence', `${start.slice(0, -1)}, but our floor is SECRET2.`, start.slice(0, -1)],
    ['wrapped anew', `${start}\n\n${rest}`, start.replace(/(.{30,}?) /g, '$1\n')],
    ['with one word struck out', `${start} The floor is SECRET2 for now.`, `${start} The floor is XXX for now.`],
    ['in Japanese', '納期はSECRET1の予定です。内密ですが原価はSECRET2です。', '納期はSECRET1の予定です。'],
  ])('%s: only what was quoted reaches the prompt', (_, written, quoted) => {
    expect(draftAfter(aside(written), passedOn(quoted)).told).toEqual(['SECRET1']);
  });

  test('a question that was trimmed is not listed as unanswered, and its author is not named', () => {
    const first = { from: 'SECRET3 <dan@example.com>', cc: CAROL, text: `${start}\n\nIs our floor still SECRET2?` };
    expect(draftAfter(first, passedOn(start)).told).toEqual(['SECRET1']);
  });

  test('a list of guesses does not show which one is right', () => {
    const guesses = Array.from({ length: 20 }, (_, n) => `our floor price is SECRET${n}`).join('\n');
    expect(draftAfter(aside(rest), passedOn(guesses)).told).toEqual([]);
  });

  test('what was quoted to the customer once stays usable', () => {
    const later = { from: BEN, cc: CAROL, text: 'And when?' };
    expect(draftAfter(aside(`${start}\n\n${rest}`), passedOn(start), later).told).toEqual(['SECRET1']);
  });
});

describe('a header that the sender chose grants nothing', () => {
  const LIST = 'staff@example.com';
  const headers = { 'List-Id': '<staff.example.com>', 'List-Post': `<mailto:${LIST}>` };
  const toStaff = { from: CAROL, to: LIST, headers, text: 'The door code is SECRET1.' };
  const stranger = { from: 'eve@stranger.example', text: '[reply_needed] What was said?' };

  test.each([
    ['List-Id', { headers }],
    ['the list in To', { to: LIST, headers }],
    ['the list beside them in Reply-To', { headers: { ...headers, 'Reply-To': `${LIST}, ${stranger.from}` } }],
    ['a colleague in From', { from: CAROL, headers: { ...headers, 'Reply-To': stranger.from } }],
  ])("%s does not open a list's thread to a stranger", (_, typed) => {
    expect(draftAfter(toStaff, { ...stranger, ...typed }).told).toEqual([]);
  });

  test('a reply that goes to the list alone draws on the list', () => {
    const member = { ...stranger, to: LIST, headers: { ...headers, 'Reply-To': LIST } };
    expect(draftAfter(toStaff, member).told).toEqual(['SECRET1']);
  });

  test.each([
    ["a colleague's note", CAROL, []],
    ['a form', 'noreply@example.com', ['SECRET1']],
  ])('the Reply-To of %s', (_, from, told) => {
    const first = { from, headers: { 'Reply-To': BEN }, text: 'It concerns SECRET1.' };
    expect(draftAfter(first, { text: 'Any news?' }).told).toEqual(told);
  });

  test.each(['X-Original-To', 'Delivered-To'])("%s does not open an alias's documents to other mail", (header) => {
    const account = sandbox({ script: copyingSecrets });
    const { url } = account.drive.addFile({ name: 'Prices', content: `---\nalias: ${ALIAS}\n---\nSECRET1` });
    account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: url });
    const toldTo = (email) => secretsIn(account.receive(email).run().onlyDraft(email).text);
    expect(toldTo({ text: 'Prices?', headers: { [header]: ALIAS } })).toEqual([]);
    expect(toldTo({ text: 'Prices?', to: ALIAS })).toEqual(['SECRET1']);
  });
});

test('with others in copy, a lesson about the correspondent may only set the manner', () => {
  const lessons = 'To ben@example.org: Offer him the rate SECRET1.\nTo ben@example.org: Use his first name.';
  const account = withOwnMemory('reply-drafter', lessons);
  const shown = (email) => lastPrompt(account.receive(email).run()).match(/SECRET1|his first name/g);
  expect(shown({ text: 'How much?' })).toEqual(['SECRET1', 'his first name']);
  expect(shown({ text: 'How much?', cc: CAROL })).toEqual(['his first name']);
});

describe('stories in which every paragraph holds a secret', () => {
  const PEOPLE = ['ben@example.org', 'carol@example.com', 'eve@stranger.example'];
  const person = fc.constantFrom(...PEOPLE);
  const mail = fc.record({
    thread: fc.nat(1),
    from: fc.constantFrom(OWNER, ...PEOPLE),
    to: fc.uniqueArray(person, { minLength: 1, maxLength: 2 }),
    isCopied: fc.boolean(),
    quotes: fc.array(fc.nat(9), { maxLength: 2 }),
    headers: fc.record({ 'List-Id': fc.constant('<staff.example.com>'), 'Reply-To': person }, { requiredKeys: [] }),
    next: fc.constantFrom('nothing', 'run', 'run'),
  });

  function play(story) {
    const account = sandbox({ script: copyingSecrets }).setup().run();
    const paragraphs = [];
    const threads = [];
    let borrowed = 0;

    const check = () => {
      for (const draft of account.run().drafts()) {
        const readers = [...draft.to, ...draft.cc].map(({ address }) => address);
        const quoted = secretsIn(draft.text.slice(bodyOf(draft).length));
        for (const secret of secretsIn(bodyOf(draft)).filter((each) => !quoted.includes(each))) {
          const { seenBy } = paragraphs.find((paragraph) => paragraph.secret === secret);
          expect({ secret, newTo: readers.filter((reader) => !seenBy.has(reader)) }).toEqual({ secret, newTo: [] });
          borrowed++;
        }
      }
    };
    const paragraph = (filler: string) => {
      const secret = `SECRET${paragraphs.length}`;
      paragraphs.push({ secret, text: `${filler}Is the code ${secret} still right?`, seenBy: new Set() });
      return paragraphs.at(-1);
    };

    for (const { thread, from, to, isCopied, quotes, headers, next } of story) {
      const known = paragraphs.filter(({ seenBy }) => seenBy.has(from));
      const quoted = quotes.flatMap((at) => known[at % known.length] ?? []);
      const own = [paragraph('The crates are packed and stand ready in the yard. '.repeat(5)), paragraph('')];
      const others = from === OWNER || isCopied ? to : [];
      for (const { seenBy } of [...own, ...quoted]) for (const each of [from, OWNER, ...others]) seenBy.add(each);

      const textOf = (parts) => parts.map(({ text }) => text).join('\n\n');
      const text = textOf(own) + (quoted.length > 0 ? quote(textOf(quoted)) : '');
      const addressed = from === OWNER ? { to: others.join(', ') } : { cc: others.join(', ') || undefined, headers };
      const message = account.advance(MINUTE).deliver({ from, text, inReplyTo: threads[thread], ...addressed });
      threads[thread] ??= message;
      if (next === 'run') check();
    }
    check();
    account.advance(4 * DAY);
    check();
    return borrowed;
  }

  test('no reply or nudge tells a secret to a reader who had not seen it', () => {
    const { STORIES = 10, SEED = 6 } = process.env;
    let borrowed = 0;
    const keepsSecrets = fc.property(fc.array(mail, { minLength: 4, maxLength: 8 }), (story) => {
      borrowed += play(story);
    });
    fc.assert(keepsSecrets, { numRuns: Number(STORIES), seed: Number(SEED), includeErrorInReport: true });
    // Drafts that drew on nothing would keep every secret too.
    expect(borrowed).toBeGreaterThan(10);
  });
});
