import { MailroomError, messageOf } from '../core/errors';
import type { Scheduler } from '../core/ports/scheduler';

type Trigger = GoogleAppsScript.Script.Trigger;

const HANDLER = 'run';
/** The earlier script gave its digest and its drafter triggers of their own, which the one replaces. */
const OUR_HANDLERS = [HANDLER, 'runEmailSummarizer', 'runReplyDrafter'];
const HOURLY = 60;

const triggersFor = (handlers: string[]): Trigger[] =>
  ScriptApp.getProjectTriggers().filter((trigger) => handlers.includes(trigger.getHandlerFunction()));

function createTrigger(everyMinutes: number): number {
  try {
    const timer = ScriptApp.newTrigger(HANDLER).timeBased();
    (everyMinutes < HOURLY ? timer.everyMinutes(everyMinutes) : timer.everyHours(1)).create();
    return everyMinutes;
  } catch (error) {
    // Google holds add-ons to hourly triggers, and says so in the user's language: any refusal may be that one.
    if (everyMinutes < HOURLY) return createTrigger(HOURLY);
    throw new MailroomError(
      'permission',
      `Google refused the trigger (${messageOf(error)}). Delete unused triggers at script.google.com/home/triggers, then set up again.`,
    );
  }
}

export const scheduler: Scheduler = {
  isInstalled: () => triggersFor([HANDLER]).length > 0,
  install: (everyMinutes) => {
    // The new one comes first, so that dying halfway never leaves none.
    const earlier = triggersFor(OUR_HANDLERS);
    const granted = createTrigger(everyMinutes);
    for (const trigger of earlier) ScriptApp.deleteTrigger(trigger);
    return granted;
  },
  remove: () => {
    for (const trigger of triggersFor(OUR_HANDLERS)) ScriptApp.deleteTrigger(trigger);
  },
  missingConsentUrl: () => {
    const info = ScriptApp.getAuthorizationInfo(ScriptApp.AuthMode.FULL);
    return info.getAuthorizationStatus() === ScriptApp.AuthorizationStatus.REQUIRED
      ? info.getAuthorizationUrl()
      : undefined;
  },
  requireConsent: () => ScriptApp.requireAllScopes(ScriptApp.AuthMode.FULL),
};
