import { MailroomError, messageOf } from '../core/errors';
import { last } from '../core/lists';
import type { Scheduler, TriggerContext, TriggerRecord } from '../core/ports/platform';

const inFull = (scope: string): string => `https://www.googleapis.com/auth/${scope}`;

/** Without any of these, no run can do anything. */
const REQUIRED_SCOPES = ['gmail.modify', 'script.external_request', 'script.scriptapp'].map(inFull);

/** What stops working without each scope that the owner may withhold. */
const OPTIONAL_SCOPES = {
  'drive.readonly': 'Mailroom cannot read Drive documents, except those that it made',
  'drive.file': 'Mailroom cannot make a starter folder, or keep its lessons in Drive',
  'calendar.freebusy': 'drafts offer no free times',
  'script.locale': 'Mailroom does not learn your time zone from Gmail, so set TIME_ZONE',
  'gmail.addons.current.action.compose': 'the sidebar cannot open a draft in the composer',
};

export type OptionalScope = keyof typeof OPTIONAL_SCOPES;

function consentUrl(scopes: string[]): string | undefined {
  // The published types lack the documented form that takes a list of scopes.
  const scriptApp: {
    getAuthorizationInfo(mode: unknown, scopes: string[]): GoogleAppsScript.Script.AuthorizationInfo;
  } = ScriptApp;
  const info = scriptApp.getAuthorizationInfo(ScriptApp.AuthMode.FULL, scopes);
  return info.getAuthorizationStatus() === ScriptApp.AuthorizationStatus.REQUIRED
    ? info.getAuthorizationUrl()
    : undefined;
}

/** Where the owner can grant the scopes that Mailroom cannot work without, or undefined when it has them. */
const missingConsentUrl = (): string | undefined => consentUrl(REQUIRED_SCOPES);

/** Ends the execution with Google's consent screen, unless those scopes are granted. */
const requireConsent = (): void => ScriptApp.requireScopes(ScriptApp.AuthMode.FULL, REQUIRED_SCOPES);

export const isGranted = (scope: OptionalScope): boolean => consentUrl([inFull(scope)]) === undefined;

export const describeWithheld = (scope: OptionalScope): string =>
  `Without the ${scope} permission, ${OPTIONAL_SCOPES[scope]}.`;

/** For each optional scope that the owner withheld: what is off, and where to grant it. */
export function withheldFeatures(): { message: string; url: string }[] {
  const scopes = Object.keys(OPTIONAL_SCOPES) as OptionalScope[];
  const url = consentUrl(scopes.map(inFull));
  if (url === undefined) return [];
  return scopes.filter((scope) => !isGranted(scope)).map((scope) => ({ message: describeWithheld(scope), url }));
}

type Trigger = GoogleAppsScript.Script.Trigger;

const HANDLER = 'run';
/** The earlier script gave its digest and its drafter triggers of their own, which the one replaces. */
const OUR_HANDLERS = [HANDLER, 'runEmailSummarizer', 'runReplyDrafter'];
const HOURLY = 60;

const triggersFor = (handlers: string[]): Trigger[] =>
  ScriptApp.getProjectTriggers().filter((trigger) => handlers.includes(trigger.getHandlerFunction()));

/** Gives the new trigger's id, or Google's reason for refusing it. `beside` is the id of a trigger that is there already. */
function tryCreate(everyMinutes: number, beside?: string): { id: string } | { refusal: string } {
  try {
    const timer = ScriptApp.newTrigger(HANDLER).timeBased();
    const trigger = (everyMinutes < HOURLY ? timer.everyMinutes(everyMinutes) : timer.everyHours(1)).create();
    return { id: trigger.getUniqueId() };
  } catch (error) {
    // A call that throws may have worked all the same.
    const made = triggersFor([HANDLER]).find((trigger) => trigger.getUniqueId() !== beside);
    return made ? { id: made.getUniqueId() } : { refusal: messageOf(error) };
  }
}

/** Google refuses in the user's language, so a passing fault and the hourly limit look alike: each interval gets two tries. */
function create(asked: number): TriggerRecord {
  let refusal = '';
  for (const granted of [asked, asked, HOURLY, HOURLY]) {
    const outcome = tryCreate(granted);
    if ('id' in outcome) return { asked, granted, id: outcome.id };
    refusal = outcome.refusal;
  }
  throw new MailroomError(
    'permission',
    `Google refused the trigger (${refusal}). Delete unused triggers at script.google.com/home/triggers, then set up again.`,
  );
}

interface Found {
  /** `owner` if it has taken the place of the one that Mailroom made. */
  madeBy: 'mailroom' | 'owner' | 'unknown';
  minutes: number | undefined;
}

/** What is known of the trigger with this id. One that Mailroom did not make shows its interval only by its runs. */
function inspect(id: string, { known, measured }: TriggerContext): Found {
  if (!known) return { madeBy: 'unknown', minutes: measured };
  const { granted } = known;
  if (known.id === '') return { madeBy: 'unknown', minutes: measured ?? (granted < HOURLY ? granted : undefined) };
  const isOurs = known.id === undefined ? (measured ?? granted) >= granted : known.id === id;
  return isOurs ? { madeBy: 'mailroom', minutes: granted } : { madeBy: 'owner', minutes: measured };
}

/** An add-on may have one trigger, so the old one must go before the new one is made, and that may turn out hourly. */
function isWorthReplacing(asked: number, fromCard: boolean, { madeBy, minutes }: Found): boolean {
  if (asked === HOURLY || (minutes ?? 0) > HOURLY) return true;
  // A fast trigger of Mailroom's own shows that the editor can make one.
  if (madeBy === 'mailroom') return minutes === HOURLY || !fromCard;
  // The runs that were measured may be those of the trigger before this one.
  return madeBy === 'unknown' && !fromCard && (minutes ?? HOURLY) === HOURLY;
}

/** Of several, Mailroom's own stays if it is fast. One that the owner added beside an hourly one is meant to be faster. */
function oneToKeep(triggers: Trigger[], known: TriggerRecord | undefined): Trigger | undefined {
  const ours = triggers.find((trigger) => trigger.getUniqueId() === known?.id);
  const other = last(triggers.filter((trigger) => trigger !== ours));
  return known?.granted === HOURLY ? (other ?? ours) : (ours ?? other);
}

function ensure(asked: number, context: TriggerContext): TriggerRecord {
  const { fromCard, known } = context;
  const all = triggersFor(OUR_HANDLERS);
  const runners = all.filter((trigger) => trigger.getHandlerFunction() === HANDLER);
  const current = oneToKeep(runners, known);
  for (const trigger of all) if (trigger !== current) ScriptApp.deleteTrigger(trigger);
  if (!current) return create(asked);

  const id = current.getUniqueId();
  const found = inspect(id, context);
  const isOurs = found.madeBy === 'mailroom';
  const kept = { asked, granted: found.minutes ?? HOURLY, id: isOurs ? id : (known?.id ?? '') };
  const wasRefusedBefore = fromCard && isOurs && known?.asked === asked;
  if (found.minutes === asked || wasRefusedBefore) return kept;

  // Where Google allows a second trigger for a moment, nothing is at risk.
  const second = tryCreate(asked, id);
  if ('refusal' in second) {
    const hourlyAtBest = /at least one hour/i.test(second.refusal) && found.minutes !== undefined;
    if (hourlyAtBest || !isWorthReplacing(asked, fromCard, found)) return kept;
  }
  ScriptApp.deleteTrigger(current);
  return 'id' in second ? { asked, granted: asked, id: second.id } : create(asked);
}

export const scheduler: Scheduler = {
  isInstalled: () => triggersFor([HANDLER]).length > 0,
  ensure,
  remove: () => {
    for (const trigger of triggersFor(OUR_HANDLERS)) ScriptApp.deleteTrigger(trigger);
  },
  missingConsentUrl,
  requireConsent,
};
