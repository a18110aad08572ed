import { EXPECTED_MS } from '../../core/budget';
import { attempt, MailroomError } from '../../core/errors';
import { byteLength, type Ledger } from '../../core/ledger';
import type { Slot } from '../../core/ports/platform';
import type { CheckResult, SelfTestReport, Timing } from '../../core/self-test-result';
import type { Settings } from '../../core/settings/setting';
import { MINUTE } from '../../core/time';
import { describeWithheld, isGranted } from '../../google/scheduler';
import { createTestCalls, tryOutLock } from '../../google/self-test';
import { clip } from '../../mail/text';
import { modelSettings } from '../../models/settings';
import type { App } from '../assemble';
import { type Caller, exclusively } from '../execution';
import {
  type Check,
  type CheckContext,
  failed,
  passed,
  STAGES,
  sharedDraft,
  skipped,
  type Verdict,
  verdict,
} from './checks';
import { createTestItems, emptyInventory, type Inventory, isEmpty, itemName, TEST_PROPERTY } from './items';

/** The self-test's record in the ledger. */
interface SelfTestState {
  startedAt: number;
  /** How many executions have worked on its checks. */
  executions: number;
  /** By the check's name. A check without a verdict is waiting. */
  verdicts: Record<string, Verdict>;
  timings: Record<string, [ms: number, expectedMs: number]>;
  inventory: Inventory;
}

const LOCK_CHECK = 'Lock';

const WAITING: Verdict = { status: 'waiting', detail: 'The next run checks this.' };

/** One sample is noisy, so only a wide miss counts. */
const isSlow = (ms: number, expectedMs: number): boolean => ms > 3 * expectedMs + 500;

const waitingChecks = ({ verdicts }: SelfTestState): string[] =>
  STAGES.flat().flatMap(({ name }) => (verdicts[name] ? [] : [name]));

/** An error from Google or a provider may quote the account's address, a key, a project number or a private host. */
function withoutPrivateDetails(message: string, settings: Settings): string {
  const { geminiKey, openaiKey, anthropicKey, baseUrl, project } = modelSettings;
  const typed = [geminiKey, openaiKey, anthropicKey, project].map((setting) => settings.typed(setting)?.trim());
  const host = /^\W*(?:\w+:\/\/)?(?:[^/@]*@)?([\w.-]+)/.exec(settings.typed(baseUrl) ?? '')?.[1];
  return [...typed, host]
    .reduce<string>((text, secret) => (secret ? text.split(secret).join('[hidden]') : text), message)
    .replace(/https?:\/\/\S+/g, '[link]')
    .replace(/\S+(?:@|%40)\S+|\S*\*{3}\S*|\d{9,}/g, '[hidden]')
    .replace(/[\w-]{20,}/g, (word) => (/[^-_]{12}/.test(word) && /\d/.test(word) ? '[hidden]' : word))
    .replace(/\s+/g, ' ');
}

function callTimes(timings: Timing[]): Verdict {
  const slow = timings.filter((timing) => timing.slow).map(({ name }) => name);
  return verdict(
    slow.length === 0,
    'No call took far longer than the cost model allows.',
    `Far slower than the cost model allows: ${slow.join(', ')}. Mailroom still works, but does less in each run.`,
  );
}

function cleanUp({ inventory }: SelfTestState): Verdict {
  const name = `"${itemName(inventory)}"`;
  if (!isEmpty(inventory))
    return { status: 'waiting', detail: `A draft or file named ${name} may be left. The next run removes it.` };
  if (inventory.spared) return skipped(`The draft ${name} had been changed, so it is yours to delete.`);
  return passed('The test left no draft or file behind.');
}

function summarize(checks: CheckResult[]): string {
  const counts = (['failed', 'passed', 'skipped', 'waiting'] as const).flatMap((status) => {
    const count = checks.filter((check) => check.status === status).length;
    return count > 0 ? [`${count} ${status === 'waiting' ? 'waiting for the next run' : status}`] : [];
  });
  return `${counts.join(', ')}.`;
}

function buildReport(state: SelfTestState): SelfTestReport {
  const timings = Object.entries(state.timings).map(
    ([name, [ms, expectedMs]]): Timing => ({ name, ms, expectedMs, slow: isSlow(ms, expectedMs) }),
  );
  const names = [LOCK_CHECK, ...STAGES.flat().map(({ name }) => name)];
  const checks: CheckResult[] = [
    ...names.map((name) => ({ name, ...(state.verdicts[name] ?? WAITING) })),
    { name: 'Call times', ...callTimes(timings) },
    { name: 'Clean-up', ...cleanUp(state) },
  ];
  const summary = summarize(checks);
  const lines = [
    `Mailroom self-test, ${new Date(state.startedAt).toISOString()}: ${summary}`,
    ...checks.map(({ name, status, detail }) => `[${status}] ${name}: ${detail}`),
    ...timings.map(({ name, ms, expectedMs }) => `[time] ${name}: ${ms} ms, expected ${expectedMs} ms`),
  ];
  return {
    startedAt: state.startedAt,
    ok: checks.every(({ status }) => status !== 'failed'),
    finished: checks.every(({ status }) => status !== 'waiting'),
    summary,
    checks,
    timings,
    text: lines.join('\n'),
  };
}

const TIME_FOR_A_CHECK = 4000;
/** A call that fails this close to the deadline was cut off by it. */
const LAST_MOMENT = 1000;
/** A check that gets every execution killed must not keep the mail waiting for ever. */
const MOST_EXECUTIONS = 3;
/** Beyond this, errors are kept only in brief, so that the record fits one ledger entry. */
const BYTES_FOR_FULL_ERRORS = 4000;

const stateSlot = (ledger: Ledger): Slot<SelfTestState> => ledger.slot('self-test');

function saveState({ ledger }: App, state: SelfTestState): void {
  stateSlot(ledger).set(state);
  ledger.save();
}

function createContext(app: App, state: SelfTestState): CheckContext {
  const calls = createTestCalls(app.clock);
  const items = createTestItems(app, calls, state.inventory, () => saveState(app, state));
  const noteTime = (name: string, ms: number, expectedMs: number): void => {
    state.timings[name] = [ms, expectedMs];
  };
  return { ...app, calls, items, noteTime, draft: sharedDraft(app, calls, items) };
}

function failedWith(error: MailroomError, { settings }: App, state: SelfTestState): Verdict {
  const room = byteLength(JSON.stringify(state)) < BYTES_FOR_FULL_ERRORS ? 600 : 60;
  return failed(clip(withoutPrivateDetails(error.message, settings), room));
}

/** Undefined when the check has to wait for the next run. */
function runCheck(check: Check, context: CheckContext, state: SelfTestState): Verdict | undefined {
  const { after, scope, needsMs = TIME_FOR_A_CHECK } = check;
  if (after && !state.verdicts[after]) return undefined;
  if (after && state.verdicts[after]?.status !== 'passed') return skipped(`It needs "${after}" to pass.`);
  const result = attempt((): Verdict | undefined => {
    if (scope && !isGranted(scope)) return skipped(describeWithheld(scope));
    return context.clock.timeLeft() < needsMs ? undefined : check.run(context);
  });
  if (result.ok) return result.value;
  const ranOutOfTime = result.error.code === 'deadline' || context.clock.timeLeft() < LAST_MOMENT;
  return ranOutOfTime && state.executions < MOST_EXECUTIONS ? undefined : failedWith(result.error, context, state);
}

/** Removes what an earlier execution left, and does the waiting checks that there is time for. */
function advance(app: App, state: SelfTestState): void {
  const context = createContext(app, state);
  if (state.executions >= MOST_EXECUTIONS) {
    for (const name of waitingChecks(state)) {
      state.verdicts[name] = failed(`It did not finish in ${MOST_EXECUTIONS} executions.`);
    }
  }
  if (waitingChecks(state).length > 0) state.executions++;
  saveState(app, state);
  context.items.removeAll();

  for (const stage of STAGES) {
    const waiting = stage.filter(({ name }) => !state.verdicts[name]);
    if (waiting.length === 0) continue;
    for (const check of waiting) {
      const found = runCheck(check, context, state);
      if (found) state.verdicts[check.name] = found;
      if (found?.status === 'failed') saveState(app, state);
    }
    context.items.removeAll();
    saveState(app, state);
  }
}

/** Begins a new test. The lock is tried out beforehand, since that means letting go of it. */
function beginSelfTest(app: App, lock: { works: boolean; ms: number }): SelfTestReport {
  const leftOver = stateSlot(app.ledger).get()?.inventory;
  const state: SelfTestState = {
    startedAt: app.clock.now(),
    executions: 0,
    verdicts: {
      [LOCK_CHECK]: verdict(
        lock.works,
        'It can be taken and released.',
        'It was granted but not held, or not released, so runs may overlap or stay busy.',
      ),
    },
    timings: { Lock: [lock.ms, EXPECTED_MS.lock] },
    inventory: leftOver && !isEmpty(leftOver) ? leftOver : emptyInventory(),
  };
  advance(app, state);
  return buildReport(state);
}

/** Finishes a test that ran out of time or was killed. With none, or in a card's time, it makes no request. Never throws. */
export function continueSelfTest(app: App): void {
  const { ledger, clock, log, properties } = app;
  const state = stateSlot(ledger).get();
  if (!state || clock.timeLeft() < MINUTE) return;
  const hasChecks = waitingChecks(state).length > 0;
  if (!hasChecks && isEmpty(state.inventory) && !(TEST_PROPERTY in properties.user.getAll())) return;
  const result = attempt(() => advance(app, state));
  if (!result.ok) log.warn(`The self-test could not go on: ${result.error.message}`);
  else if (hasChecks) log.info(buildReport(state).text);
}

/** For uninstalling, after which no run would come to remove them. Never throws. */
export function removeSelfTestItems(app: App): void {
  const state = stateSlot(app.ledger).get();
  if (state) createContext(app, state).items.removeAll();
}

export function lastSelfTest(ledger: Ledger): SelfTestReport | undefined {
  const state = stateSlot(ledger).get();
  return state && buildReport(state);
}

/** Checks Mailroom's assumptions about Google in this account, on drafts and files of its own. */
export function selfTest(caller: Caller): SelfTestReport {
  const lock = tryOutLock();
  const report = lock && exclusively(caller, (app) => beginSelfTest(app, lock));
  if (!report)
    throw new MailroomError('busy', 'Mailroom is in the middle of a run. Start the self-test again in a few minutes.');
  return report;
}
