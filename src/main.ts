import { type ActionCall, callReadOnlyAction } from './app/agent-actions';
import * as sidebar from './app/buttons';
import {
  callerOf,
  remove,
  runOnce,
  runOtherSchedules,
  runStudioStep,
  sendDigest,
  sendTodaysDigest,
  setUp,
  type TriggerEvent,
  undo,
} from './app/commands';
import { diagnose } from './app/health';
import { selfTest as runSelfTest } from './app/self-test';
import type { ActionResult } from './core/cards';
import type { RunReport } from './core/records';
import type { SelfTestReport } from './core/self-test-result';
import { executionLog } from './google/platform';
import type { DrawnCard } from './sidebar/draw';
import {
  type AddOnEvent,
  type ButtonResponse,
  type ComposeResponse,
  type MenuResponse,
  openDraft,
} from './sidebar/events';

/** Creates the labels and the trigger. Safe to repeat. */
export function setup(): void {
  executionLog.info(`Mailroom is set up, and runs every ${setUp('script')} minutes.`);
}

/** What the trigger calls. */
export function run(event?: TriggerEvent): RunReport {
  return runOnce(callerOf(event));
}

/** Early versions of ghelleks/email-agent gave the drafter a trigger of its own, which may still fire. */
export function runReplyDrafter(event?: TriggerEvent): RunReport {
  return run(event);
}

/** Sends the digest now. */
export function runEmailSummarizer(event?: TriggerEvent): RunReport {
  return event?.triggerUid === undefined ? sendDigest('script') : sendTodaysDigest(callerOf(event));
}

/** Runs every other agent's scheduled work now. */
export function runSchedules(): RunReport {
  return runOtherSchedules('script');
}

export function doctor(): ReturnType<typeof diagnose> {
  const diagnosis = diagnose('script');
  for (const { level, subject, message } of diagnosis.findings) executionLog.info(`[${level}] ${subject}: ${message}`);
  return diagnosis;
}

/** Checks what Mailroom assumes about Google in this account, and logs a report that is safe to share. */
export function selfTest(): SelfTestReport {
  const report = runSelfTest('script');
  executionLog.info(report.text);
  return report;
}

/** Calls one of an agent's read-only actions, as `mailroom ask` does. */
export function callAction(call: ActionCall): ActionResult {
  return callReadOnlyAction(call);
}

export function undoLastRun(): RunReport {
  const report = undo('script');
  if (report.state === 'done' && report.actions.length === 0) executionLog.info('There is nothing to undo.');
  return report;
}

export function uninstall(): void {
  remove('script');
  executionLog.info('The trigger and the stored data are gone. Your labels and drafts are as they were.');
}

// Gmail calls the rest: the manifest names the first three, and the cards the other two.

export function onHomepage(event?: AddOnEvent): DrawnCard {
  return sidebar.openHome(event);
}

export function onMessage(event: AddOnEvent): DrawnCard[] {
  return sidebar.openMessage(event);
}

export function onSettings(event: AddOnEvent): MenuResponse {
  return sidebar.openSettings(event);
}

export function onButton(event: AddOnEvent): ButtonResponse {
  return sidebar.pressButton(event);
}

export function onOpenDraft(event: AddOnEvent): ComposeResponse {
  return openDraft(event);
}

// Workspace Studio calls these, once `mailroom deploy --with studio` has named them in the manifest.

export function onStudioConfig(): DrawnCard {
  return sidebar.openStudioConfig();
}

export function onStudioStep(): object {
  return runStudioStep();
}
