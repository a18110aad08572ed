import { EXPECTED_MS } from '../../core/call-times';
import { attempt, type MailroomError } from '../../core/errors';
import type { Ledger } from '../../core/ledger/ledger';
import { byteLength } from '../../core/ledger/shards';
import { MINUTE } from '../../core/local-time';
import type { Slot } from '../../core/ports/platform';
import type { SelfTestReport } from '../../core/self-test-result';
import { describeWithheld, isGranted } from '../../google/consent';
import { createTestCalls } from '../../google/self-test';
import { clip } from '../../mail/clip';
import type { Parts } from '../assemble';
import { type Check, type CheckContext, STAGES, sharedDraft, type Verdict, verdict } from './checks';
import { createTestItems, emptyInventory, isEmpty, TEST_PROPERTY } from './items';
import { buildReport, LOCK_CHECK, type SelfTestState, waitingChecks, withoutPrivateDetails } from './report';

const TIME_FOR_A_CHECK = 4000;
/** A call that fails this close to the deadline was cut off by it. */
const LAST_MOMENT = 1000;
/** A check that gets every execution killed must not keep the mail waiting for ever. */
const MOST_EXECUTIONS = 3;
/** Beyond this, errors are kept only in brief, so that the record fits one ledger entry. */
const BYTES_FOR_FULL_ERRORS = 4000;

const stateSlot = (ledger: Ledger): Slot<SelfTestState> => ledger.slot('self-test');

function saveState({ ledger }: Parts, state: SelfTestState): void {
  stateSlot(ledger).set(state);
  ledger.save();
}

function createContext(parts: Parts, state: SelfTestState): CheckContext {
  const calls = createTestCalls(parts.clock);
  const items = createTestItems(parts, calls, state.inventory, () => saveState(parts, state));
  const noteTime = (name: string, ms: number, expectedMs: number): void => {
    state.timings[name] = [ms, expectedMs];
  };
  return { ...parts, calls, items, noteTime, draft: sharedDraft(parts, calls, items) };
}

function failedWith(error: MailroomError, { settings }: Parts, state: SelfTestState): Verdict {
  const room = byteLength(JSON.stringify(state)) < BYTES_FOR_FULL_ERRORS ? 600 : 60;
  return { status: 'failed', detail: clip(withoutPrivateDetails(error.message, settings), room) };
}

/** Undefined when the check has to wait for the next run. */
function runCheck(check: Check, context: CheckContext, state: SelfTestState): Verdict | undefined {
  const { after, scope, needsMs = TIME_FOR_A_CHECK } = check;
  if (after && !state.verdicts[after]) return undefined;
  if (after && state.verdicts[after]?.status !== 'passed')
    return { status: 'skipped', detail: `It needs "${after}" to pass.` };
  const result = attempt((): Verdict | undefined => {
    if (scope && !isGranted(scope)) return { status: 'skipped', detail: describeWithheld(scope) };
    return context.clock.timeLeft() < needsMs ? undefined : check.run(context);
  });
  if (result.ok) return result.value;
  const ranOutOfTime = result.error.code === 'deadline' || context.clock.timeLeft() < LAST_MOMENT;
  return ranOutOfTime && state.executions < MOST_EXECUTIONS ? undefined : failedWith(result.error, context, state);
}

/** Removes what an earlier execution left, and does the waiting checks that there is time for. */
function advance(parts: Parts, state: SelfTestState): void {
  const context = createContext(parts, state);
  if (state.executions >= MOST_EXECUTIONS) {
    for (const name of waitingChecks(state)) {
      state.verdicts[name] = { status: 'failed', detail: `It did not finish in ${MOST_EXECUTIONS} executions.` };
    }
  }
  if (waitingChecks(state).length > 0) state.executions++;
  saveState(parts, state);
  context.items.removeAll();

  for (const stage of STAGES) {
    const waiting = stage.filter(({ name }) => !state.verdicts[name]);
    if (waiting.length === 0) continue;
    for (const check of waiting) {
      const found = runCheck(check, context, state);
      if (found) state.verdicts[check.name] = found;
      if (found?.status === 'failed') saveState(parts, state);
    }
    context.items.removeAll();
    saveState(parts, state);
  }
}

/** Begins a new test. The lock is tried out beforehand, since that means letting go of it. */
export function beginSelfTest(parts: Parts, lock: { works: boolean; ms: number }): SelfTestReport {
  const leftOver = stateSlot(parts.ledger).get()?.inventory;
  const state: SelfTestState = {
    startedAt: parts.clock.now(),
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
  advance(parts, state);
  return buildReport(state);
}

/** Finishes a test that ran out of time or was killed. With none, or in a card's time, it makes no request. Never throws. */
export function continueSelfTest(parts: Parts): void {
  const { ledger, clock, log, properties } = parts;
  const state = stateSlot(ledger).get();
  if (!state || clock.timeLeft() < MINUTE) return;
  const hasChecks = waitingChecks(state).length > 0;
  if (!hasChecks && isEmpty(state.inventory) && !(TEST_PROPERTY in properties.user.getAll())) return;
  const result = attempt(() => advance(parts, state));
  if (!result.ok) log.warn(`The self-test could not go on: ${result.error.message}`);
  else if (hasChecks) log.info(buildReport(state).text);
}

/** For uninstalling, after which no run would come to remove them. Never throws. */
export function removeSelfTestItems(parts: Parts): void {
  const state = stateSlot(parts.ledger).get();
  if (state) createContext(parts, state).items.removeAll();
}

export function lastSelfTest(ledger: Ledger): SelfTestReport | undefined {
  const state = stateSlot(ledger).get();
  return state && buildReport(state);
}
