// The one health check, behind the home card, `doctor` and `mailroom check`.
import { closest } from 'fastest-levenshtein';
import type { Agent } from '../core/agent';
import { lastTriggerRun, measuredInterval, runInterval } from '../core/budget';
import { type CheckDepth, counted, type Finding } from '../core/cards';
import { type MailroomError, orElse, recovering } from '../core/errors';
import { isStarted, STORAGE_PREFIX } from '../core/ledger';
import { without } from '../core/lists';
import type { ServiceFinding as ReportLine } from '../core/ports/platform';
import { queuedFor } from '../core/queue';
import { DRAFT_CHECK_NOTICE, draftCheckFailed } from '../core/self-test-result';
import { coreSettings } from '../core/settings/core-settings';
import { canonicalName } from '../core/settings/setting';
import { hasChange } from '../core/thread';
import { DAY, formatDate, localTime, MINUTE } from '../core/time';
import { scheduler, withheldFeatures } from '../google/scheduler';
import type { ModelChoice } from '../models/client';
import { formatInterval } from '../sidebar/home';
import { briefingRequestOf, modelChoiceOf } from './agent-context';
import type { App } from './assemble';
import { findingsOf } from './card-context';
import { wrongSettings } from './commands';
import { type Caller, exclusively, failedSave, isPaused, readOnly } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { lastSelfTest } from './self-test';
import { allSettings } from './setting-groups';

export const HOURLY = 60;
const PATIENCE = { runs: 3, atLeast: 30 * MINUTE };
const LOSS_SHOWN_FOR = 3 * DAY;
const LAST_RUN = 'Last run';
const REPAIR = 'Run setup, or press Repair in the sidebar.';

export interface HealthFinding extends Finding {
  cure?: 'repair' | 'resume' | 'goLive';
  /** Where the owner can grant the access that is missing. */
  consentUrl?: string;
  /** Given when this keeps new mail from being handled, though it is no problem. */
  headline?: string;
}

interface Health {
  /** `well` means that new mail is being handled; `held`, that it is not, by choice or for now. */
  state: 'well' | 'held' | 'problem';
  headline: string;
  findings: HealthFinding[];
}

/** Without a subject, it takes that of its check. */
type Result = Omit<HealthFinding, 'subject'> & { subject?: string };
type Check = (app: App, depth: CheckDepth) => Result[];

const ok = (message: string): Result => ({ level: 'ok', message });
const notice = (message: string): Result => ({ level: 'notice', message });
const warning = (message: string): Result => ({ level: 'warning', message });
const problem = (message: string): Result => ({ level: 'problem', message });

/** How long new mail may wait before something must be wrong. */
const patienceOf = ({ ledger }: App): number =>
  Math.max(PATIENCE.runs * runInterval(ledger) * MINUTE, PATIENCE.atLeast);

const switchedOn = ({ registry }: App): Agent[] =>
  registry().agents.filter((agent) => registry().switchOf(agent) !== false);

/** The shared model, which is `undefined`, and each other that an agent uses. */
function modelsInUse(app: App): (ModelChoice | undefined)[] {
  const choices = switchedOn(app).flatMap((agent) => modelChoiceOf(agent, app.settings) ?? []);
  return [undefined, ...new Map(choices.map((choice) => [choice.name, choice])).values()];
}

function modelObstacles(app: App): MailroomError[] {
  return orElse([], () => modelsInUse(app).flatMap((choice) => app.models.pausedBy(choice) ?? []));
}

const permissions: Check = () => {
  const consentUrl = scheduler.missingConsentUrl();
  if (consentUrl) return [{ ...problem('Some scopes were withheld.'), consentUrl }];
  const withheld = withheldFeatures().map(({ message, url }) => ({ ...warning(message), consentUrl: url }));
  return withheld.length > 0 ? withheld : [ok('Every scope is granted.')];
};

const pause: Check = (app) => {
  const message = 'Mailroom is paused. Nothing runs until you resume in the sidebar; mail that comes is sorted then.';
  return isPaused(app) ? [{ ...warning(message), cure: 'resume', headline: 'Paused' }] : [];
};

const trigger: Check = (app) => {
  const { ledger, settings, clock } = app;
  const { head } = ledger;
  const repairable = (result: Result): Result[] => [{ ...result, cure: 'repair' }];
  // Without its scopes, Mailroom may not even look at the triggers.
  if (scheduler.missingConsentUrl()) return [];
  if (!scheduler.isInstalled()) return repairable(problem(`The trigger is gone, so nothing runs by itself. ${REPAIR}`));
  if (isPaused(app)) return [];

  const silence = clock.now() - Math.max(head.syncedAt, head.restUntil ?? 0);
  if (silence > patienceOf(app) && !failedSave(app)) {
    const minutes = Math.round((clock.now() - head.syncedAt) / MINUTE);
    return repairable(problem(`Nothing has run for ${minutes} minutes. Runs have stopped.`));
  }
  if (!head.trigger) return repairable(notice('It still runs on an earlier trigger. Repair installs its own.'));

  const [asked, minutes] = [settings.get(coreSettings.runEveryMinutes), runInterval(ledger)];
  const runs = `It runs ${formatInterval(minutes)}${measuredInterval(ledger) ? ', as measured' : ''}.`;
  if (asked !== head.trigger.asked)
    return repairable(warning(`RUN_EVERY_MINUTES has changed, and the trigger has not. ${REPAIR}`));
  if (asked === minutes) return [ok(runs)];
  if (minutes >= HOURLY)
    return [warning('Google allows this trigger only one run an hour. Run now works at any time.')];
  return [notice(`${runs} For ${formatInterval(asked)}, as you chose, run setup in the script editor.`)];
};

const storage: Check = (app) => {
  const { lostAt } = app.ledger.head;
  const failure = failedSave(app);
  const loss =
    'Mailroom found no record of its earlier work, and took your mailbox as it stands. Labelled threads count as dealt with.';
  return [
    ...(failure ? [problem(failure)] : []),
    ...(lostAt !== undefined && app.clock.now() - lostAt < LOSS_SHOWN_FOR ? [notice(loss)] : []),
  ];
};

const labels: Check = ({ mailbox }) => {
  const missing = mailbox.missingLabels().map(mailbox.labelName);
  return [missing.length === 0 ? ok('They all exist.') : warning(`Missing: ${missing.join(', ')}. ${REPAIR}`)];
};

const labelNames: Check = (app) => {
  if (!isStarted(app.ledger)) return [];
  const reportedAsWrong = wrongSettings(app);
  return without(app.mailbox.labelNameProblems(), reportedAsWrong).map(warning);
};

const ownerName: Check = ({ mailbox }) =>
  mailbox.owner().name ? [] : [warning('Your name is not known, so drafts go unsigned. Set OWNER_NAME.')];

/** Gmail is asked only if a run has looked for the name in vain. */
const ownerNameIfMissed: Check = (app) => {
  if (app.ledger.slot<{ name: string }>('owner-name').get()?.name !== '') return [];
  return orElse([], () => ownerName(app, 'quick'));
};

const settingValues: Check = (app) => {
  const wrong = wrongSettings(app).map(problem);
  return wrong.length > 0 ? wrong : [ok('Every value is understood.')];
};

/** Only names are shown: a misspelt key's value is a secret all the same. */
const settingNames: Check = ({ properties, registry }) => {
  const known = allSettings(registry().agents).flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  const names = Object.keys({ ...properties.script.getAll(), ...properties.user.getAll() });
  return names
    .filter((name) => !name.startsWith(STORAGE_PREFIX) && !known.includes(canonicalName(name)))
    .map((name) => {
      const message = `Mailroom has no such setting, and ignores it. The nearest is ${closest(canonicalName(name), known)}.`;
      return { ...warning(message), subject: name };
    });
};

/** What the owner has switched off. Only the sorter's switches stop all the rest. */
const switches: Check = (app) => {
  const { settings, registry } = app;
  const { sorter, agents, modeOf } = registry();
  if (sorter && !settings.get(sorter.settings.enabled)) {
    const message = `${sorter.settings.enabled.name} is off, so new mail is not sorted. Agents act only on labels that you give.`;
    return [{ ...warning(message), headline: 'Sorting is switched off' }];
  }
  if (settings.get(coreSettings.dryRun)) {
    const message = 'DRY_RUN is on. In this dry run Mailroom says what it would do, and changes no mail.';
    return [{ ...warning(message), cure: 'goLive', headline: 'Dry run' }];
  }
  if (sorter && settings.get(sorter.settings.dryRun)) {
    const message = `${sorter.settings.dryRun.name} is on: the ${sorter.id} is in a dry run, so new mail gets no label and no draft.`;
    return [{ ...warning(message), headline: 'Sorting is in a dry run' }];
  }
  if (!settings.get(coreSettings.agentsEnabled))
    return [notice('AGENTS_ENABLED is off, so mail is sorted, but no other agent works.')];
  return agents.flatMap((agent) => {
    if (modeOf(agent) === 'off') return agent.settings.enabled.fallback ? notice(`Switched off: ${agent.name}.`) : [];
    return modeOf(agent) === 'dry-run' ? notice(`In a dry run: ${agent.name}.`) : [];
  });
};

/** Runs can come on time and report no fault, and still not reach the mail. */
const newMail: Check = (app) => {
  const { ledger, registry, clock } = app;
  const { sorter, modeOf } = registry();
  if (!sorter || isPaused(app) || modeOf(sorter) !== 'live') return [];
  const overdue = [...queuedFor(sorter.id, ledger).values()].filter(
    ({ at, backlog, rehearsed, changes }) =>
      !backlog && !rehearsed && clock.now() - at > patienceOf(app) && hasChange(changes, 'arrived'),
  );
  const message = `Sorting is behind: new mail is still waiting in ${counted(overdue.length, 'thread')}.`;
  return overdue.length > 0 ? [{ ...warning(message), headline: 'Catching up' }] : [];
};

const selfTestResult: Check = ({ ledger }) => {
  if (draftCheckFailed(ledger)) return [warning(DRAFT_CHECK_NOTICE)];
  const report = lastSelfTest(ledger);
  return report?.ok === false ? [warning(`The last self-test found a fault. ${report.summary}`)] : [];
};

const knowledge: Check = (app) =>
  app.knowledge.check(switchedOn(app).flatMap((agent) => briefingRequestOf(agent) ?? []));

function checkAgent(app: App, agent: Agent, depth: CheckDepth): Result[] {
  const found = (): Result[] =>
    findingsOf(app, agent, depth).map(({ level, subject, message, consequence }) => ({
      level,
      subject,
      message: [message, consequence].filter(Boolean).join(' '),
    }));
  return recovering(found, ({ code, message }) => [
    problem(code === 'unexpected' ? `${agent.name} could not be checked. ${message}` : message),
  ]);
}

/** A check that fails hides no other agent's. */
const agentChecks: Check = (app, depth) => app.registry().agents.flatMap((agent) => checkAgent(app, agent, depth));

/** In the order of the report. A check without a depth is always made. */
const CHECKS: [subject: string, check: Check, only?: CheckDepth][] = [
  ['Permissions', permissions],
  ['Trigger', pause],
  ['Trigger', trigger],
  ['Stored data', storage],
  ['Labels', labelNames],
  ['Labels', labels, 'thorough'],
  ['Settings', settingValues],
  ['Settings', switches],
  ['Settings', settingNames, 'thorough'],
  ['Your name', ownerName, 'thorough'],
  ['Your name', ownerNameIfMissed, 'quick'],
  ['Model', (app) => modelsInUse(app).map((choice) => app.models.check(choice)), 'thorough'],
  ['Model', (app) => modelObstacles(app).map(({ message }) => problem(message))],
  ['Knowledge', knowledge, 'thorough'],
  ['Agents', agentChecks],
  ['Self-test', selfTestResult],
  ['New mail', newMail],
];

/** The first run that will not be waiting out a pause. */
function nextTry(app: App): Result[] {
  const { ledger, clock, timeZone } = app;
  const waits = [ledger.head.restUntil, ...modelObstacles(app).map(({ retryAt }) => retryAt)];
  const earliest = Math.max(clock.now(), ...waits.map((until) => until ?? 0));
  const [latest, interval] = [lastTriggerRun(ledger) ?? ledger.head.syncedAt, runInterval(ledger) * MINUTE];
  const at = latest + Math.max(1, Math.ceil((earliest - latest) / interval)) * interval;
  return [
    notice(
      `Mailroom tries again by itself on ${formatDate(at, timeZone())} at ${localTime(at, timeZone()).time}. Run now tries at once.`,
    ),
  ];
}

/** A fault stays a problem until a run gets past it, unless the thorough checks have just tried what it was about. */
function lastRun({ ledger }: App, depth: CheckDepth, modelFaults: string[]): Result[] {
  return [...ledger.faults.values()].map(({ code, message }) => {
    const wasTriedAgain = code === 'setting' || code === 'knowledge' || modelFaults.includes(message);
    return depth === 'thorough' && wasTriedAgain ? warning(`It was held up: ${message}`) : problem(message);
  });
}

/** One cause, such as a wrong setting, is met by several checks and by the last run. Two files may share a message. */
function withoutRepeats(findings: HealthFinding[]): HealthFinding[] {
  const isAboutAFile = ({ subject }: HealthFinding): boolean =>
    subject !== LAST_RUN && !CHECKS.some(([name]) => name === subject);
  const repeats = (later: HealthFinding, earlier: HealthFinding): boolean =>
    earlier.level === 'problem' &&
    later.message.includes(earlier.message) &&
    (later.subject === earlier.subject || !isAboutAFile(later) || !isAboutAFile(earlier));
  return findings.filter((later, index) => !findings.slice(0, index).some((earlier) => repeats(later, earlier)));
}

/** How Mailroom stands, for the home card, `doctor` and `mailroom check`. It never throws. */
export function checkHealth(app: App, depth: CheckDepth): Health {
  const run = (subject: string, check: Check): HealthFinding[] => {
    const results = recovering(
      () => check(app, depth),
      ({ message }) => [problem(message)],
    );
    return results.map((each) => ({ subject, ...each }));
  };
  // A model that answers its check is no longer paused, so these are noted first.
  const modelFaults = modelObstacles(app).map(({ message }) => message);
  const checked = CHECKS.flatMap(([subject, check, only = depth]) => (only === depth ? run(subject, check) : []));
  const isRetrying = app.ledger.faults.size + modelObstacles(app).length > 0;
  const runsByItself = !checked.some(
    ({ level, cure, consentUrl }) => cure === 'resume' || ((cure ?? consentUrl) && level === 'problem'),
  );
  const findings = withoutRepeats([
    ...checked,
    ...run(LAST_RUN, () => lastRun(app, depth, modelFaults)),
    ...(isRetrying && runsByItself ? run('Next try', nextTry) : []),
  ]);

  if (findings.some(({ level }) => level === 'problem'))
    return { state: 'problem', headline: 'Needs your attention', findings };
  const headline = findings.find((finding) => finding.headline)?.headline;
  return headline ? { state: 'held', headline, findings } : { state: 'well', headline: 'All is well', findings };
}

function examine(app: App): ReportLine[] {
  refreshFolderAgents(app, 'now');
  return checkHealth(app, 'thorough').findings.map(({ level, subject, message, consentUrl }) => ({
    level: level === 'notice' ? 'ok' : level,
    subject,
    message: consentUrl ? `${message} Grant access at ${consentUrl}` : message,
  }));
}

/** Checks everything that a run depends on. It never throws, and can look on while a run holds the lock. */
export function diagnose(caller: Caller): { healthy: boolean; findings: ReportLine[] } {
  const findings = recovering<ReportLine[]>(
    () => exclusively(caller, examine) ?? examine(readOnly(caller)),
    ({ message }) => [{ level: 'problem', subject: 'Stored data', message }],
  );
  return { healthy: findings.every(({ level }) => level !== 'problem'), findings };
}
