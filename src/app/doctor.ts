import { closest } from 'fastest-levenshtein';
import type { Agent } from '../core/agent';
import { attempt } from '../core/errors';
import { STORAGE_PREFIX } from '../core/ledger/ledger';
import { MINUTE } from '../core/local-time';
import type { Finding } from '../core/ports/platform';
import { coreSettings } from '../core/settings/core-settings';
import { canonicalName } from '../core/settings/setting';
import { scheduler } from '../google/scheduler';
import { briefingRequestOf, modelChoiceOf } from './agent-context';
import type { Parts } from './assemble';
import { wrongSettings } from './commands';
import { type Caller, exclusively, readOnly } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { wrongRules } from './learning';
import { settingGroups } from './setting-groups';

const RUNS_MISSED_BEFORE_WORRY = 6;
const REPAIR = 'Run setup, or press Repair in the sidebar.';

type Check = (parts: Parts) => Omit<Finding, 'subject'>[] | Finding[];

const ok = (message: string): Omit<Finding, 'subject'> => ({ level: 'ok', message });
const warning = (message: string): Omit<Finding, 'subject'> => ({ level: 'warning', message });
const problem = (message: string): Omit<Finding, 'subject'> => ({ level: 'problem', message });

const permissions: Check = () => {
  const url = scheduler.missingConsentUrl();
  return [
    url === undefined ? ok('Every scope is granted.') : problem(`Some scopes were withheld. Grant them at ${url}`),
  ];
};

const trigger: Check = ({ ledger: { head }, settings, clock }) => {
  if (!scheduler.isInstalled()) return [problem(`There is no trigger, so nothing runs. ${REPAIR}`)];
  if (head.paused) return [warning('Mailroom is paused. Resume it in the sidebar.')];
  if (!head.trigger) return [ok('It is installed.')];
  const { asked, granted } = head.trigger;
  const wanted = attempt(() => settings.get(coreSettings.runEveryMinutes));
  if (wanted.ok && wanted.value !== asked)
    return [warning(`RUN_EVERY_MINUTES has changed since it was installed. ${REPAIR}`)];
  const silence = Math.round((clock.now() - head.syncedAt) / MINUTE);
  if (silence > granted * RUNS_MISSED_BEFORE_WORRY)
    return [problem(`Nothing has run for ${silence} minutes. ${REPAIR}`)];
  return [
    granted === asked ? ok(`It runs every ${granted} minutes.`) : warning('Google allowed only an hourly trigger.'),
  ];
};

const labels: Check = ({ mailbox }) => {
  const missing = mailbox.missingLabels();
  return [missing.length === 0 ? ok('They all exist.') : warning(`Missing: ${missing.join(', ')}. ${REPAIR}`)];
};

/** Only names are shown: a misspelt key's value is a secret all the same. */
function unknownProperties({ properties, roster }: Parts): Finding[] {
  const declared = settingGroups(roster().agents).flatMap((group) => group.settings);
  const known = declared.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  const names = Object.keys({ ...properties.script.getAll(), ...properties.user.getAll() });
  return names
    .filter((name) => !name.startsWith(STORAGE_PREFIX) && !known.includes(canonicalName(name)))
    .map((name) => {
      const message = `Mailroom has no such setting, and ignores it. The nearest is ${closest(canonicalName(name), known)}.`;
      return { level: 'warning', subject: name, message };
    });
}

const settingValues: Check = (parts) => {
  const wrong = wrongSettings(parts).map(problem);
  const dryRun = attempt(() => parts.settings.get(coreSettings.dryRun));
  const rehearsing = dryRun.ok && dryRun.value ? [warning('DRY_RUN is on, so no mail is changed.')] : [];
  return [
    ...(wrong.length > 0 ? wrong : [ok('Every value is understood.')]),
    ...rehearsing,
    ...unknownProperties(parts),
  ];
};

const switchedOn = ({ roster }: Parts): Agent[] =>
  roster().agents.filter((agent) => roster().switchOf(agent) !== false);

const model: Check = (parts) => {
  const choices = switchedOn(parts).flatMap((agent) => modelChoiceOf(agent, parts.settings) ?? []);
  return [undefined, ...new Map(choices.map((choice) => [choice.name, choice])).values()].map((choice) =>
    parts.models.check(choice),
  );
};

const knowledge: Check = (parts) =>
  parts.knowledge.check(switchedOn(parts).flatMap((agent) => briefingRequestOf(agent) ?? []));

const lastRun: Check = ({ ledger }) =>
  [...ledger.faults.values()].map(({ message }) => warning(`It was held up: ${message}`));

const CHECKS: Record<string, Check> = {
  Permissions: permissions,
  Trigger: trigger,
  Labels: labels,
  Settings: settingValues,
  Model: model,
  Knowledge: knowledge,
  Rules: (parts) => wrongRules(parts).map(problem),
  'Last run': lastRun,
};

function examine(parts: Parts): Finding[] {
  refreshFolderAgents(parts, parts.clock.now(), 'now');
  return Object.entries(CHECKS).flatMap(([subject, check]) => {
    const result = attempt(() => check(parts));
    return (result.ok ? result.value : [problem(result.error.message)]).map((finding) => ({ subject, ...finding }));
  });
}

/** Checks everything that a run depends on. It never throws, and can look on while a run holds the lock. */
export function diagnose(caller: Caller): { healthy: boolean; findings: Finding[] } {
  const result = attempt(() => exclusively(caller, examine) ?? examine(readOnly(caller)));
  const findings = result.ok ? result.value : [{ subject: 'Stored data', ...problem(result.error.message) }];
  return { healthy: findings.every(({ level }) => level !== 'problem'), findings };
}
