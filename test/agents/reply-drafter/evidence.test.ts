import { sandbox } from '../../support/account';
import { defaultAnswers, isDrafting } from '../../support/default-answers';
import { bodyOf, drafting, draftingCalls, exchanged, lastPrompt, withDocument } from './scripts';

const meeting = { text: 'When could we meet?' };
const asksForTimes = () => drafting({ lookUps: ['free_times'] }, 'How about [a time]?');
const timeRequests = (account) => account.lastExecution.requests.filter(({ url }) => url.includes('freeBusy'));

test('a body is final, even beside a list of look-ups', () => {
  const account = sandbox({ script: drafting({ body: 'Gladly.', lookUps: ['free_times'] }) });
  expect(
    bodyOf(
      account
        .receive({ ...meeting })
        .run()
        .onlyDraft(),
    ),
  ).toBe('Gladly.');
  expect(draftingCalls(account)).toHaveLength(1);
  expect(timeRequests(account)).toEqual([]);
});

test('after two rounds no look-up is offered, and the evidence of both is still there', () => {
  const script = drafting(
    { lookUps: ['knowledge'], query: 'parking' },
    { lookUps: ['free_times'] },
    { lookUps: ['knowledge'] },
  );
  const account = withDocument(sandbox({ script }), 'visits.md', 'Parking is behind the shop.');
  const calls = draftingCalls(account.receive({ ...meeting }).run(2));
  expect(calls.map(({ schema }) => 'lookUps' in schema.properties)).toEqual([true, true, false]);
  expect(calls[2].user).toMatch(/EVIDENCE: KNOWLEDGE ===\n--- visits.md.*behind the shop.*EVIDENCE: FREE TIMES/s);
  expect(account.drafts()).toEqual([]);
});

test('the threads of a run share one look at the calendar', () => {
  const script = (call) =>
    isDrafting(call) && !call.user.includes('FREE TIMES')
      ? { lookUps: ['free_times'], query: '', body: '', note: '' }
      : defaultAnswers(call);
  const account = sandbox({ script })
    .receive({ ...meeting }, { ...meeting }, { ...meeting })
    .run();
  expect(account.drafts()).toHaveLength(3);
  expect(timeRequests(account)).toHaveLength(1);
});

test("the model's query ranks earlier mail, and never reaches Gmail", () => {
  const account = sandbox({ script: drafting({ lookUps: ['earlier_mail'], query: 'rebate OR from:carol' }, 'Yes.') });
  exchanged(account, { asked: 'Is there a rebate?', answered: 'Yes.' });
  for (const asked of ['Is it green?', 'Is it tall?']) exchanged(account, { asked, answered: 'It is.' });
  account.receive({ text: 'Same terms as before?' }).run();
  expect(lastPrompt(account)).toMatch(/EARLIER MAIL ===\n.*\n.*Is there a rebate/);
  expect(account.lastExecution.requests.filter(({ url }) => /rebate|carol/.test(url))).toEqual([]);
});

test("free times follow the owner's wall clock across a clock change", () => {
  const now = Date.parse('2026-03-27T09:00:00Z');
  const account = sandbox({ now, script: asksForTimes(), settings: { TIME_ZONE: 'Europe/Berlin' } });
  for (const day of ['27', '30']) {
    account.google.calendar.addBusy(Date.parse(`2026-03-${day}T12:00:00Z`), Date.parse(`2026-03-${day}T13:00:00Z`));
  }
  const prompt = lastPrompt(account.receive({ ...meeting }).run());
  expect(prompt).toContain('in Europe/Berlin');
  expect(prompt).toContain(
    'Friday 2026-03-27 (UTC+1): 11:15-13:00, 14:00-17:00\nMonday 2026-03-30 (UTC+2): 09:00-14:00, 15:00-17:00\n',
  );
});

test.each([
  ['an error from Calendar', (account) => account.google.calendar.fail('internalError')],
  ['a withheld scope', (account) => account.google.withholdScopes(['calendar.freebusy'])],
])('%s is not free time', (_, breakCalendar) => {
  const account = sandbox({ script: asksForTimes() }).setup();
  breakCalendar(account);
  expect(lastPrompt(account.receive({ ...meeting }).run())).toContain('No times are known; offer none');
  expect(lastPrompt(account)).not.toMatch(/\d\d:\d\d-\d\d:\d\d/);
  expect(bodyOf(account.onlyDraft())).toBe('How about [a time]?');
});

test('with wrong working hours the mail waits, at no cost, until they are put right', () => {
  const account = sandbox().setup().set({ WORKING_HOURS: 'mornings' });
  expect(draftingCalls(account.receive({ ...meeting }).run())).toEqual([]);
  expect(account.set({ WORKING_HOURS: '9-12' }).run().drafts()).toHaveLength(1);
});

describe('of six earlier messages', () => {
  const quoting = (asked) => `Noted.\n\nOn Mon, 2 Mar 2026, Ben Ortiz <ben@example.org> wrote:\n> ${asked}`;
  function lookUp(query, answerTo = quoting) {
    const account = sandbox({ script: drafting({ lookUps: ['earlier_mail'], query }, 'Yes.') });
    for (const asked of ['Is there a rebate?', 'Is it green?', 'Is it tall?'])
      exchanged(account, { asked, answered: answerTo(asked) });
    return account.run(2).receive({ text: 'Same terms as before?' }).run();
  }
  const questionsIn = (account) => lastPrompt(account).match(/Is [\w ]+\?/g);

  test('the one that the prompt has no room for is not read', () => {
    const account = lookUp('tall');
    expect(questionsIn(account)).toEqual(['Is it tall?', 'Is it green?']);
    const [{ messages }] = account.google.mail.threads().filter(({ messages }) => /rebate/.test(messages[0].text));
    expect(account.lastExecution.requests.filter(({ url }) => url.includes(messages[0].id))).toEqual([]);
  });

  test.each([quoting, () => 'Noted.'])(
    'the oldest is found by its words, whether or not the answer quotes it',
    (answer) => {
      expect(questionsIn(lookUp('rebate', answer))[0]).toBe('Is there a rebate?');
    },
  );
});
