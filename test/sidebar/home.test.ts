import { HOUR } from '../../src/core/time';
import { sandbox } from '../support/account';
import { httpFailure } from '../support/scripted-model';
import { duringARun, shown, textOf } from './cards';

const question = { subject: 'Lunch', text: 'Are you free?' };
const news = { subject: '[summarize] News' };

test("it shows the last good run in the user's time, the day's counts and each action with its reason", () => {
  const account = sandbox({ timeZone: 'Asia/Tokyo' }).receive(question, news).run();
  const home = textOf(account.addOn.openHome());

  expect(home).toContain('All is well\nLast good run: Today 18:05\nRuns every 5 minutes');
  expect(home).toMatch(/1 reply_needed/);
  expect(home).toContain('1 draft');
  expect(home).toMatch(/\d calls, [\d,]+ tokens in, [\d,]+ out/);
  expect(home).toContain('Lunch\nLabelled reply_needed\nThe script says so.');
});

test('before the first run, a healthy card says that it is ready', () => {
  expect(textOf(sandbox().setup().addOn.openHome())).toContain('All is well\nReady for its first run');
});

test('opening a card takes under two seconds, and asks no model, lock or Drive', () => {
  const account = sandbox().setup();
  account.addOn.openHome();
  account.addOn.press('Settings');
  account.addOn.press('Create a starter folder');
  const ids = Array.from({ length: 12 }, () => account.deliver({ text: 'When?' }).id);
  account.run();

  const { addOn } = account;
  for (const result of [addOn.openHome(), addOn.openMessage(ids[0] as string), addOn.choose('Settings')]) {
    expect(textOf(result)).not.toContain('cannot show');
    expect(result.execution?.cost).toMatchObject({ modelCalls: 0 });
    expect(result.execution?.cost.ms).toBeLessThan(2000);
    expect(result.execution?.operations.filter(({ kind, name }) => kind === 'lock' || /drive/.test(name))).toEqual([]);
  }
});

test('Run now on a large backlog stops in time, and says what is left', () => {
  const account = sandbox().setup();
  for (let count = 0; count < 150; count++) account.deliver();
  account.addOn.openHome();
  const result = account.addOn.press('Run now');

  expect(result.execution?.cost.ms).toBeLessThan(24_000);
  expect(result.notification).toContain('The next run goes on');
  expect(textOf(result)).toMatch(/\d+ threads to go/);
});

test('a subject with markup is shown as text, and a deleted thread is still listed', () => {
  const subject = '<a href="https://evil.example">Win</a> & <b>more';
  const account = sandbox().receive({ subject }, { subject: 'Gone' }).run();
  account.owner.deleteForever('Gone');
  const result = account.addOn.openHome();

  expect(textOf(result)).toContain(subject);
  expect(textOf(result).match(/Labelled review/g)).toHaveLength(2);
  expect(JSON.stringify(shown(result))).not.toContain('<a ');
});

test('a missing trigger is shown, and Repair puts it back', () => {
  const account = sandbox().run();
  account.google.deleteTriggers();
  account.advance(30 * HOUR);

  expect(textOf(account.addOn.openHome())).toMatch(/Needs your attention\nLast good run: Tuesday 10 March 09:05/);
  expect(textOf(account.addOn.press('Repair'))).toContain('All is well');
  expect(account.google.triggers()).toHaveLength(1);
});

test('a trigger that has stopped firing is noticed', () => {
  expect(textOf(sandbox().run().advance(HOUR).addOn.openHome())).toContain('Runs have stopped.\n[Repair]');
});

test('a refused key is shown once, with the way to the settings', () => {
  const account = sandbox({ script: () => httpFailure(400, 'API key not valid.') });
  const home = textOf(account.receive(question).run().addOn.openHome());

  expect(home.match(/GEMINI_API_KEY/g)).toHaveLength(1);
  expect(home).toContain('[Open settings]');
  expect(textOf(account.addOn.press('Check everything'))).toMatch(/^Check-up\n.*\n.*GEMINI_API_KEY/);
});

test.each(['TIME_ZONE', 'MODEL_PROVIDER', 'DRY_RUN', 'RUN_EVERY_MINUTES', 'REPLY_DRAFTER_ENABLED'])(
  'it opens and names %s when that is wrong',
  (name) => {
    const account = sandbox().receive(question).run();
    expect(textOf(account.set({ [name]: 'nonsense' }).addOn.openHome())).toContain(`${name} is "nonsense"`);
  },
);

test('it opens when access was taken back', () => {
  const account = sandbox().receive(question).run();
  account.google.withholdScopes(['gmail.modify', 'script.scriptapp']);
  expect(textOf(account.addOn.openHome())).toMatch(/\[Grant access\]\nNeeds your attention/);
});

test('nothing runs while paused, and resuming catches up', () => {
  const account = sandbox().run();
  account.addOn.openHome();
  expect(textOf(account.addOn.press('Pause'))).toContain('Paused');
  account.receive(question).advance(HOUR).run();
  expect(account.labelsOf(question)).toEqual([]);

  expect(textOf(account.addOn.press('Resume'))).toContain('All is well');
  expect(account.labelsOf(question)).toEqual(['reply_needed']);
});

test('Undo takes back the labels and drafts of the last run', () => {
  const account = sandbox().receive(question).run();
  account.addOn.openHome();
  const result = account.addOn.press('Undo last run');

  expect(result.notification).toBe('Undone in 1 thread.');
  expect([account.labelsOf(question), account.drafts()]).toEqual([[], []]);
  expect(textOf(result)).not.toContain('[Undo last run]');
});

test('Digest now sends one, and then has nothing to send', () => {
  const account = sandbox().receive(news).run();
  account.addOn.openHome();
  expect(account.addOn.press('Digest now').notification).toBe('The digest is on its way.');
  expect(account.addOn.press('Digest now').notification).toContain('No digest');
  expect(account.sent()).toHaveLength(1);
});

test.each(['Run now', 'Digest now', 'Undo last run'])('%s during a run says so', (button) => {
  const account = sandbox().receive(question).run();
  account.addOn.openHome();
  expect(duringARun(account, () => account.addOn.press(button)).notification).toContain('in the middle of a run');
  expect(textOf(account.addOn.openHome())).toContain('All is well');
});

test('the digest comes at seven in the time zone that Gmail reported', () => {
  const account = sandbox({ timeZone: 'America/New_York' }).setup().receive(news);
  account.addOn.openHome();
  account.google.runTriggers(2.25 * HOUR);
  expect(account.sent().map(({ date }) => new Date(date).getUTCHours())).toEqual([11]);
});
