import { HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { saveSettings } from '../sidebar/cards';
import { type Account, sandbox } from '../support/account';

const intervals = (account: Account) => account.google.triggers().map(({ everyMinutes }) => everyMinutes);
const ids = (account: Account) => account.google.triggers().map(({ id }) => id);

function start(account: Account): Account {
  account.addOn.openHome();
  const { execution } = account.addOn.press('Start');
  expect(execution?.error).toBeUndefined();
  return account;
}

/** Saves the interval in the sidebar, which sets up again as Repair does. */
function chooseInterval(account: Account, minutes: number): string | undefined {
  return saveSettings(account, 'General', { RUN_EVERY_MINUTES: String(minutes) }).notification;
}

test('a card gets an hourly trigger, and setup in the editor makes it faster', () => {
  const account = start(sandbox());
  expect(intervals(account)).toEqual([60]);
  expect(intervals(account.setup())).toEqual([5]);
});

test.each([false, true])('setup keeps a trigger that fits (hourly only: %s)', (hourlyTriggersOnly) => {
  const account = sandbox({ hourlyTriggersOnly, settings: { RUN_EVERY_MINUTES: hourlyTriggersOnly ? '60' : '5' } });
  const before = ids(account.setup());
  expect(ids(account.setup())).toEqual(before);
});

test('the editor changes the interval, though an add-on may have only one trigger', () => {
  const account = sandbox().setup();
  expect(intervals(account.set({ RUN_EVERY_MINUTES: '15' }).setup())).toEqual([15]);
});

test('an editor that is held to the hour leaves the one hourly trigger', () => {
  expect(intervals(sandbox({ hourlyTriggersOnly: true }).setup().setup())).toEqual([60]);
});

test('a card never gives up a faster trigger for the hourly one that it would get', () => {
  const account = sandbox().setup();
  const before = ids(account);
  chooseInterval(account, 15);
  expect([ids(account), intervals(account)]).toEqual([before, [5]]);
  expect(intervals(account.setup())).toEqual([15]);
});

test('a card makes the trigger hourly when the owner asks for just that', () => {
  const account = sandbox().setup();
  chooseInterval(account, 60);
  expect(intervals(account)).toEqual([60]);
});

test('a card that asks for a faster trigger in vain leaves an hourly one', () => {
  const account = start(sandbox());
  chooseInterval(account, 10);
  expect(intervals(account)).toEqual([60]);
});

describe('a trigger that the owner made by hand', () => {
  function byHand(): Account {
    const account = start(sandbox({ hourlyTriggersOnly: true }));
    account.google.runTriggers(3 * HOUR);
    account.google.deleteTriggers();
    account.google.addTrigger('run', 10);
    return account;
  }

  test('is kept by a card, even before it has run', () => {
    const account = byHand();
    chooseInterval(account, 15);
    expect(intervals(account)).toEqual([10]);
  });

  test('is kept by the editor, once its runs have shown it to be faster', () => {
    const account = byHand();
    account.google.runTriggers(2 * HOUR);
    expect(intervals(account.setup().setup())).toEqual([10]);
  });

  test('is kept by the editor before it has run, since it took the place of our own', () => {
    expect(intervals(byHand().setup())).toEqual([10]);
  });

  test('is the one that stays, when it stands beside our hourly one', () => {
    const account = start(sandbox({ hourlyTriggersOnly: true }));
    account.google.addTrigger('run', 10);
    expect(intervals(account.setup())).toEqual([10]);
  });
});

test("the earlier script's three triggers become one", () => {
  const account = sandbox();
  for (const handler of ['runEmailSummarizer', 'run', 'runReplyDrafter']) account.google.addTrigger(handler, 60);
  expect(account.setup().google.triggers()).toMatchObject([{ functionName: 'run', everyMinutes: 5 }]);
});

test.each(['throw', 'lose-answer'] as const)('one failed call (%s) does not make a fast trigger hourly', (kind) => {
  const account = sandbox();
  let failed = false;
  account.execute('setup', {
    faults: ({ name }) => {
      if (name !== 'newTrigger' || failed) return undefined;
      failed = true;
      return { kind };
    },
  });
  expect([failed, intervals(account)]).toEqual([true, [5]]);
});

test('dying between the old trigger and the new one is shown, and Repair mends it', () => {
  const account = sandbox().setup().set({ RUN_EVERY_MINUTES: '15' });
  account.execute('setup', { faults: ({ name }) => (name === 'deleteTrigger' ? { kind: 'kill-after' } : undefined) });
  expect(intervals(account)).toEqual([]);
  account.advance(MINUTE).addOn.openHome();
  account.addOn.press('Repair');
  expect(intervals(account)).toEqual([60]);
  expect(intervals(account.setup())).toEqual([15]);
});
