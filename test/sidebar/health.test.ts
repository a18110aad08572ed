import { DAY, HOUR, MINUTE } from '../../src/core/time';
import { clickablesOf } from '../../src/testing/sandbox/cards/add-on';
import { type Account, sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import { httpFailure, verbatim } from '../support/scripted-model';
import { duringARun, pressBeside, shown, textOf } from './cards';

const question = { subject: 'Lunch', text: 'Are you free?' };
const home = (account: Account) => textOf(account.addOn.openHome());
const complaints = (account: Account) =>
  (account.call('doctor') as { findings: { level: string; message: string }[] }).findings
    .flatMap(({ level, message }) => (level === 'ok' ? [] : [message]))
    .join('\n');

function pressAtHome(account: Account, button: string) {
  account.addOn.openHome();
  return account.addOn.press(button);
}

describe('a model that fails', () => {
  test('a fault stands above the list of what needs the owner, and all is well below it', () => {
    const account = sandbox().receive({ text: 'When?' }).run();
    expect(textOf(account.addOn.openHome())).toMatch(/^1 thing needs you.*All is well/s);
    account.google.deleteTriggers();
    expect(textOf(account.addOn.openHome())).toMatch(/^Needs your attention.*\[Repair\].*1 thing needs you/s);
  });

  test('by hanging is said not to answer, and the run is no good one', () => {
    const account = sandbox().run().advance(MINUTE).receive(question);
    const result = pressAtHome(
      account.answerWith(() => verbatim({ failure: 'Timeout' })),
      'Run now',
    );

    expect(result.notification).toContain('does not answer');
    expect(textOf(result)).toMatch(/Needs your attention\nLast good run: Today 09:05.*does not answer/s);
    expect(account.call('doctor')).toMatchObject({ healthy: false });
  });

  test.each([401, 429, 500])('with %i says when it is next tried, and Run now tries at once', (status) => {
    const script = () => httpFailure(status, 'No.', { 'Retry-After': '3000' });
    const account = sandbox({ script }).receive(question).run(4);
    expect(home(account)).toMatch(/tries again by itself on Tuesday 10 March at 09:[2-5]\d|at 10:\d\d/);

    const result = pressAtHome(account.answerWith(defaultAnswers), 'Run now');
    expect(account.labelsOf(question)).toEqual(['reply_needed']);
    expect(textOf(result)).toContain('All is well');
    expect(textOf(result)).not.toContain('tries again');
  });

  test('is no longer blamed once Run now gets through, though a backlog is left', () => {
    const account = sandbox({ script: () => httpFailure(401) }).setup();
    account.receive(...Array.from({ length: 120 }, () => ({}))).run();
    const result = pressAtHome(account.answerWith(defaultAnswers), 'Run now');
    expect(textOf(result)).toMatch(/^All is well.*threads to go/s);
  });

  test('is named once on the card after Run now, with the way to its own settings', () => {
    const account = sandbox({ script: () => httpFailure(401) })
      .setup()
      .receive(question);
    expect(textOf(pressAtHome(account, 'Run now')).match(/did not accept/g)).toHaveLength(1);
    expect(textOf(account.addOn.press('Open settings'))).toMatch(/^Model\n/);
  });

  test('no longer counts against doctor once it answers', () => {
    const account = sandbox({ script: () => httpFailure(500) })
      .receive(question)
      .run(2);
    expect(account.call('doctor')).toMatchObject({ healthy: false });
    expect(account.answerWith(defaultAnswers).call('doctor')).toMatchObject({ healthy: true });
  });
});

test.each([
  ['BATCH_SIZE', 'ten', 'Categorizer'],
  ['TIME_ZONE', 'Mars', 'General'],
  ['SUMMARIZER_HOUR', 'dawn', 'Summarizer'],
])('a wrong %s is named once, and Open settings leads to its card', (name, value, title) => {
  const account = sandbox().run();
  const text = home(
    account
      .set({ [name]: value })
      .receive(question)
      .run(),
  );
  expect(text.split(`${name} is "${value}"`)).toHaveLength(2);
  expect(textOf(account.addOn.press('Open settings')).split('\n')[0]).toBe(title);
});

test.each([
  [{ LABEL_ENABLED: 'false' }, 'Sorting is switched off', 'LABEL_ENABLED is off'],
  [{ LABEL_DRY_RUN: 'true' }, 'Sorting is in a dry run', 'LABEL_DRY_RUN is on'],
  [{ DRY_RUN: 'true' }, 'Dry run', 'DRY_RUN is on'],
])('with %j not all is well, for the card and for doctor', (settings, headline, cause) => {
  const account = sandbox({ settings }).receive(question).run();
  const result = pressAtHome(account, 'Run now');

  expect(result.notification).not.toContain('nothing new');
  expect(textOf(result).split('\n')[0]).toBe(headline);
  expect(textOf(result)).toContain(cause);
  expect(complaints(account)).toContain(cause);
});

test('another agent that is off is mentioned, and all is still well', () => {
  const account = sandbox({ settings: { REPLY_DRAFTER_ENABLED: 'false' } }).run();
  expect(home(account)).toMatch(/All is well.*Switched off: Reply drafter/s);
});

test('new mail that runs do not reach is not "All is well"', () => {
  const account = sandbox({ settings: { MAX_EMAILS_PER_RUN: '1' } }).run();
  account.receive(...Array.from({ length: 10 }, () => ({}))).run(8);
  expect(home(account)).toMatch(/^Catching up.*still waiting in 2 threads/s);
  expect(home(account.run(2))).toContain('All is well');
});

test('Pause is accepted during a run, and a second Run now is not scolded', () => {
  const account = sandbox().run();
  account.addOn.openHome();
  expect(textOf(duringARun(account, () => account.addOn.press('Run now')))).toMatch(/^All is well/);
  expect(duringARun(account, () => account.addOn.press('Pause')).notification).toBe('Paused.');
  expect(home(account)).toMatch(/^Paused/);
});

describe('the interval', () => {
  function startedHourly(options = {}) {
    const account = sandbox(options);
    pressAtHome(account, 'Start');
    account.google.runTriggers(2.1 * HOUR);
    return account;
  }

  test('is measured, and when it is hourly the card gives the steps and then says that they worked', () => {
    const account = startedHourly();
    expect(home(account)).toMatch(/^All is well.*Runs every hour, as measured.*2\. Choose the function setup/s);

    expect(home(account.setup())).toContain('After two runs, this card says whether');
    account.google.runTriggers(11 * MINUTE);
    expect(home(account)).toMatch(/Runs every 5 minutes, as measured.*It worked/s);
    account.google.runTriggers(10 * MINUTE);
    expect(home(account.advance(DAY).run())).not.toContain('It worked');
  });

  test('that the editor could not shorten is said not to have worked', () => {
    expect(home(startedHourly({ hourlyTriggersOnly: true }).setup())).toMatch(/did not work.*Add Trigger/s);
  });

  test('that Google accepts but does not keep to is shown as it is', () => {
    const account = sandbox().setup();
    for (const _ of [1, 2, 3]) account.advance(55 * MINUTE).run();
    expect(home(account.advance(50 * MINUTE))).toMatch(/^All is well.*every hour, as measured.*runs it hourly/s);
  });

  test('gets no steps when the owner chose an hour', () => {
    expect(home(startedHourly({ settings: { RUN_EVERY_MINUTES: '60' } }))).not.toContain('script editor');
  });
});

describe('undo', () => {
  test('lists the last runs with what each would take back, and reaches the sort behind a correction', () => {
    const account = sandbox().receive(question, { subject: '[todo] Bill' }, { subject: 'Keys' }).run();
    account.advance(MINUTE).addOn.openMessage(account.messagesOf('Keys')[0]?.id as string);
    account.addOn.press('reply_needed');

    const listed = home(account);
    expect(listed).toContain('Today 09:06\n1 thread\nDeletes 1 draft');
    expect(listed).toMatch(/Today 09:05\n2 threads\nTakes off 1 \w+, 1 \w+\nDeletes 1 draft/);
    const result = pressBeside(account, '2 threads');

    expect([question, '[todo] Bill', 'Keys'].map((each) => account.labelsOf(each))).toEqual([[], [], ['reply_needed']]);
    expect(textOf(result)).toContain('Labelled\n1 review');
  });

  test('clicked twice takes back one run', () => {
    const account = sandbox().receive({ subject: 'First' }).run().receive({ subject: 'Second' }).run();
    const buttons = clickablesOf(shown(account.addOn.openHome()));
    const { onClick } = buttons.find(({ text }) => text === 'Undo last run');
    account.addOn.click(onClick);
    account.addOn.click(onClick);
    expect([account.labelsOf('First'), account.labelsOf('Second')]).toEqual([['review'], []]);
  });

  test('of a digest says what it puts back', () => {
    const account = sandbox().receive({ subject: '[summarize] News' }).run().advance(MINUTE);
    expect(textOf(pressAtHome(account, 'Digest now'))).toContain('Takes off 1 summarized\nPuts back 1 summarize');
  });
});

test('a dry run shows what it would do, in counts and examples, over all its days', () => {
  const account = sandbox({ settings: { DRY_RUN: 'true' } });
  account.receive(question, { subject: '[todo] Bill' }).run().advance(DAY);
  const text = home(account.receive(...Array.from({ length: 7 }, () => ({}))).run());

  expect(text).toMatch(/Would label\n7 review, 1 \w+, 1 \w+\nWould write\n1 draft/);
  expect(text).toContain('[todo] Bill\nWould label todo');
  expect(text).toContain('Lunch\nWould draft');
  expect(text).not.toContain('Nothing yet');
  expect(textOf(account.addOn.press('Go live'))).not.toContain('Would write');
});

test('a withheld optional scope is named with its button, and all is still well', () => {
  const account = sandbox().run();
  account.google.withholdScopes(['calendar.freebusy']);
  expect(home(account)).toMatch(/^All is well.*drafts offer no free times\.\n\[Grant access\]/s);
  expect(complaints(account)).toMatch(/no free times\. Grant access at https:/);
});

test('an owner whose name is not known is led to OWNER_NAME', () => {
  const account = sandbox({ addresses: [{ address: 'mia@example.com' }] })
    .receive(question)
    .run();
  expect(home(account)).toContain('drafts go unsigned. Set OWNER_NAME.');
  expect(textOf(account.addOn.press('Open settings'))).toMatch(/^General/);
  expect(textOf(account.addOn.press('Save', { OWNER_NAME: 'Mia' }))).not.toContain('unsigned');
});
