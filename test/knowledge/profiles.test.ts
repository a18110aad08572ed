import { parseSchedule } from '../../src/knowledge/profiles';
import { thrownBy, world } from './fake-drive';

const read = (files) => world(files).open().profiles();
const agent = (...lines) => `---\n${lines.join('\n')}\n---\nDo it.`;

test.each([
  ['YAML', agent('label: Bills', 'when: "Bills: order #5 or later"', 'may: [label, report]', 'labels:', '  - Paid')],
  [
    'loose typing',
    agent('Label:Bills', 'WHEN: Bills: order #5 or later', 'May: Report and label # both', 'labels: bills / Paid'),
  ],
  [
    'a folded value',
    agent('label: Bills', 'when: >', '  Bills: order #5', '  or later', 'may: label, report', 'labels: Paid'),
  ],
  [
    'Windows',
    `\uFEFF${agent('label: Bills', 'when: Bills: order #5 or later', 'may:', '\t- label', '\t- report', 'labels: Paid').replace(/\n/g, '\r\n')}`,
  ],
  [
    'a downloaded Doc',
    '\n\\---  \n**label:** “Bills”  \n\nwhen: „Bills: order \\#5 or later“\n\nmay: \\[‘label’, “report”\\]\n\nlabels:\n\n* Paid\n\n---\n\nDo it.',
  ],
  ['long dashes', '—\nlabel:\u00A0Bills\nwhen: Bills: order #5 or later\nmay: label; report\nlabels: Paid\n—\nDo it.'],
])('front matter reads the same from %s', (_, text) => {
  expect(read({ 'Agents/My Bills/Agent.MD': text })).toEqual({
    broken: [],
    profiles: [
      {
        id: 'my-bills',
        label: 'Bills',
        when: 'Bills: order #5 or later',
        may: ['label', 'report'],
        labels: ['Bills/Paid'],
      },
    ],
    problems: [],
  });
});

test('an agent with a label may only label, unless it says otherwise', () => {
  const { profiles } = read({ 'agents/a/agent': agent('label: A'), 'agents/b/agent': agent('label: B', 'may: []') });
  expect(profiles.map(({ may }) => may)).toEqual([['label'], []]);
});

test.each([
  [agent('label: inbox/Bills'), /"inbox" is reserved by Gmail/],
  [agent('label: TODO'), /"TODO" is reserved by Mailroom/],
  [agent('label: good-one'), /reserved by agents\/good/],
  [agent('label: A//B'), /empty part/],
  [agent(`label: ${'x'.repeat(226)}`), /Gmail allows 225/],
  [agent('when: bills'), /"when" needs a label/],
  [agent('label: A', 'may: label, send'), /"may" has "send"/],
  [agent('schedule: daily', 'may: report'), /needs a heartbeat.md/],
  [agent('label: A', 'may: [label'), /Line 3: The front matter cannot be read/],
  [agent('label: A', 'Label: B'), /"label" twice/],
  ['---\nlabel: A\nDo it.', /Line 1: The front matter never ends/],
  ['label: A\nDo it.', /Nothing would wake this agent/],
])('a broken agent (%#) is refused with the reason, and stops no other', (text, message) => {
  const { profiles, problems } = read({
    'agents/good/agent.md': agent('label: Good/One'),
    'agents/odd/agent.md': text,
  });
  expect(profiles.map(({ id }) => id)).toEqual(['good']);
  expect(problems).toEqual([
    { level: 'problem', subject: 'agents/odd/agent.md', message: expect.stringMatching(message) },
  ]);
});

test('a built-in agent can be tuned but not redefined; unknown keys and stray files draw warnings', () => {
  const { profiles, problems } = read({
    'agents/Reply_Drafter/agent.md': agent('name: Scribe', 'model: big', 'may: archive'),
    'agents/Reply_Drafter/sole.md': 'Warm',
    'agents/bills.md': agent('label: Bills'),
  });
  expect(profiles).toEqual([{ id: 'reply-drafter', name: 'Scribe', model: 'big', labels: [], may: [] }]);
  expect(problems.map(({ level, subject }) => `${level} ${subject}`)).toEqual([
    'warning agents/bills.md',
    'warning agents/Reply_Drafter/sole.md',
    'warning agents/Reply_Drafter/agent.md',
  ]);
});

test('an outage does not make an agent look broken', () => {
  const drive = world({ 'agents/a/agent.md': agent('label: A') });
  drive.faults.set(drive.at('agents/a/agent.md').id, 'unavailable');
  expect(thrownBy(() => drive.open().profiles()).code).toBe('unavailable');
});

test('twenty agents take five round trips, and none within the cache time', () => {
  const files = Array.from({ length: 20 }, (_, n) => [`agents/a${n}/agent.md`, agent(`label: L${n}`)]);
  const drive = world(Object.fromEntries(files));
  expect([drive.open().profiles().profiles.length, drive.calls.length]).toEqual([20, 5]);
  drive.cache.calls = 0;
  expect([drive.open().profiles().profiles.length, drive.calls.length, drive.cache.calls]).toEqual([20, 0, 2]);
});

test.each([
  ['daily at 07:00', { hour: 7, minute: 0 }],
  ['Every day 6.30 p.m.', { hour: 18, minute: 30 }],
  ['every day 9', { hour: 9, minute: 0 }],
  ['12am', { hour: 0, minute: 0 }],
  ['Friday at 16:00', { hour: 16, minute: 0, weekdays: [5] }],
  ['weekly on Tuesdays', { hour: 7, minute: 0, weekdays: [2] }],
  ['every Mon and Thu 9am', { hour: 9, minute: 0, weekdays: [1, 4] }],
  ['weekdays 8:30', { hour: 8, minute: 30, weekdays: [1, 2, 3, 4, 5] }],
  ['Sat – Mon at noon', { hour: 12, minute: 0, weekdays: [0, 1, 6] }],
  ['monthly on the 1st at 9', { hour: 9, minute: 0, dayOfMonth: 1 }],
  ['last day of the month at 5pm', { hour: 17, minute: 0, dayOfMonth: 31 }],
  ['monthly on day 15', { hour: 7, minute: 0, dayOfMonth: 15 }],
])('the schedule "%s" is understood', (text, schedule) => {
  expect(parseSchedule(text)).toEqual(schedule);
});

test.each([
  'every other Friday',
  'every 2 days',
  'every 2nd day',
  'hourly',
  'weekly',
  'first Monday of the month',
  'daily at 9 and 17',
  'daily at 25:00',
  'Friday 13pm',
  'Friday 9:00 UTC',
  'monthly on the 32nd',
  'monthly on the 15',
])('the schedule "%s" is refused, not guessed', (text) => {
  expect(parseSchedule(text)).toBeUndefined();
});
