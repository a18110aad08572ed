import type { Fault, FaultHook, Operation } from '../../../src/testing/sandbox';
import { DAY } from '../../../src/testing/sandbox/limits';
import { difference, pictureOf } from '../../../src/testing/sweep';
import type { Account } from '../../support/account';
import { lively, TASK_APP, withFolder } from '../every-agent';
import { mailFor } from '../observations';
import { share } from './sweep';

// One kind of request fails for ever, but only where it concerns the thread called "Poison".

const BAD = 'Poison';
const GOOD = 'Sound';
/** Twenty minutes. */
const RUNS_FOR_THE_OTHERS = 4;
const TRIALS_PER_SCENE = 3;

interface Scene {
  arrange(): Account;
  /** What must happen to the other threads. */
  does: RegExp[];
}

/** The bad thread stands between two good ones. Each has its own sender, so that no prompt quotes another's mail. */
const three = (label: string) =>
  [`${GOOD} 1`, BAD, `${GOOD} 2`].map((subject, number) => ({
    ...mailFor(label, subject),
    from: `sender${number}@example.org`,
  }));

function afterThreeRequests(): Account {
  const account = lively().setup();
  for (const { from, subject } of three('')) account.owner.compose({ to: from, subject, text: 'Could you come?' });
  return account;
}

const SCENES: Record<string, Scene> = {
  'sorting and drafting': {
    arrange: () =>
      lively()
        .setup()
        .receive(...three('reply_needed')),
    does: [/Sound 1: draft/, /Sound 2: draft/],
  },
  forwarding: {
    arrange: () =>
      lively({ settings: { TODO_FORWARDER_EMAIL: TASK_APP } })
        .setup()
        .receive(...three('todo')),
    does: [/Fwd: Sound 1/, /Fwd: Sound 2/],
  },
  'the digest': {
    arrange: () =>
      lively()
        .setup()
        .receive(...three('summarize'))
        .run()
        .advance(DAY),
    does: [/digest.*Sound 1,Sound 2/i, /Sound 1: .*summarized/],
  },
  'following up': { arrange: afterThreeRequests, does: [/Sound 1: .*awaiting_reply/, /Sound 2: .*awaiting_reply/] },
  nudging: {
    arrange: () =>
      afterThreeRequests()
        .run()
        .advance(4 * DAY),
    does: [/Sound 1: draft/, /Sound 2: draft/],
  },
  'a no-code agent': {
    arrange: () =>
      withFolder()
        .setup()
        .receive(...three('invoices')),
    does: [/sent to mia.*Sound 1/, /sent to mia.*Sound 2/],
  },
};

const AT_GMAIL: Fault[] = [{ kind: 'status', status: 400 }, { kind: 'status', status: 500 }, { kind: 'garble' }];
const AT_THE_MODEL: Fault[] = [...AT_GMAIL, { kind: 'throw', message: 'Timeout' }];

const isModelCall = ({ name }: Operation) => name.includes('generateContent');

/** The route without its ids, and for the model the task, which the start of the prompt tells. */
function kindOf(operation: Operation): string {
  const route = operation.name.replace(/https:\S*?\/(me|models)\/|\?.*|\/[0-9a-f]{16}/g, '');
  return isModelCall(operation) ? `${route} "${/"text":"(.{0,60})/.exec(operation.body)?.[1]}"` : route;
}

function concernsBadThread(account: Account): (operation: Operation) => boolean {
  const ids = account.messagesOf(BAD).map(({ id }) => id);
  return (operation) => {
    const { name, body = '' } = operation;
    if (isModelCall(operation)) return body.includes(BAD);
    // A batch is only an envelope, and each of its parts comes by here.
    return !name.includes('/batch/') && ids.some((id) => name.includes(id) || body.includes(id));
  };
}

function runFor(runs: number, account: Account, faults?: FaultHook): void {
  for (let run = 0; run < runs; run++) account.attempt(faults);
}

/** Without the bad thread. A mail that lists it among the others may do so or not, and they may share a report. */
function pictureOfOthers(account: Account): string[] {
  return pictureOf(account)
    .flatMap((line) => {
      const [, mail, listed] = /^(sent to mia.*?: \S+).* \[(.*)\]$/.exec(line) ?? [];
      return mail ? listed.split(',').map((subject) => `${mail} ${subject}`) : [line];
    })
    .filter((line) => line.includes(GOOD));
}

function failuresOf({ arrange }: Scene, expected: string[], { kind, fault }: { kind: string; fault: Fault }): string[] {
  const account = arrange();
  const concerns = concernsBadThread(account);
  let strikes = 0;
  const faults: FaultHook = (operation) => {
    if (!concerns(operation) || kindOf(operation) !== kind) return undefined;
    strikes++;
    return fault;
  };
  runFor(RUNS_FOR_THE_OTHERS, account, faults);
  const heldUp = difference(expected, pictureOfOthers(account));
  expect(strikes).toBeGreaterThan(0);

  runFor(2, account);
  const lines = pictureOf(account);
  const repeated = lines.filter((line, at) => line.includes(BAD) && lines.indexOf(line) < at);
  const later = heldUp.length > 0 ? [] : difference(expected, pictureOfOthers(account));
  const found = [...heldUp, ...later.map((line) => `later ${line}`), ...repeated.map((line) => `twice ${line}`)];
  return found.length > 0 ? [`${JSON.stringify(fault)} for ${kind}: ${found.join('; ')}`] : [];
}

test.each(Object.entries(SCENES))('in %s, a fault that lasts for one thread holds up no other', (name, scene) => {
  const account = scene.arrange();
  const concerns = concernsBadThread(account);
  const kinds = new Map<string, Fault[]>();
  runFor(RUNS_FOR_THE_OTHERS, account, (operation) => {
    if (concerns(operation)) kinds.set(kindOf(operation), isModelCall(operation) ? AT_THE_MODEL : AT_GMAIL);
    return undefined;
  });
  for (const deed of scene.does) expect(pictureOf(account)).toContainEqual(expect.stringMatching(deed));

  const all = [...kinds].flatMap(([kind, faults]) => faults.map((fault) => ({ kind, fault })));
  const trials = share(all, TRIALS_PER_SCENE);
  if (process.env.SWEEP === 'all') process.stdout.write(`one thread in ${name}: ${trials.length} trials\n`);
  expect(trials.length).toBeGreaterThan(0);
  expect(trials.flatMap((trial) => failuresOf(scene, pictureOfOthers(account), trial))).toEqual([]);
});
