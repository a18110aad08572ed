import { categorizerSettings } from '../../agents/categorizer/settings';
import { type Agent, promptSettingsOf } from '../../core/agent';
import { attempt, hasCode, MailroomError } from '../../core/errors';
import { unique } from '../../core/lists';
import type { Finding } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import type { Setting } from '../../core/settings/setting';
import { createClock } from '../../google/services';
import { knowledgeSettings } from '../../knowledge/settings';
import { chooseProvider, modelSettings } from '../../models/settings';
import { briefingRequestOf, modelChoiceOf } from '../agent-context';
import { type App, assemble } from '../assemble';
import { allAgents } from '../folder-agents';
import { wrongRulesInSetting } from '../learning';
import { type Edits, edited } from './own-settings';

/** Leaves the card time to set Mailroom up afterwards. */
const TIME_FOR_CHECKS = 15_000;

const { dailyCalls: _, ...ENDPOINT_SETTINGS } = modelSettings;

/** Gets Mailroom as it would be after saving, and the settings that would change. A `problem` refuses the save. */
type Check = (after: App, changed: Setting<unknown>[]) => Finding[];

const rules: Check = (after, changed) =>
  changed.includes(categorizerSettings.rules)
    ? wrongRulesInSetting(after).map((message) => ({ level: 'problem', subject: 'Rules', message }))
    : [];

/** One tiny call to each model that would be new. Before the first key there is nothing to call. */
const models: Check = ({ settings, ledger, models: client }, changed) => {
  const hasChanged = (setting: Setting<unknown> | undefined): boolean => changed.some((each) => each === setting);
  const agents = allAgents(ledger).filter((agent) => hasChanged(promptSettingsOf(agent)?.model));
  const choices = [
    ...(Object.values(ENDPOINT_SETTINGS).some(hasChanged) ? [undefined] : []),
    ...agents.flatMap((agent) => modelChoiceOf(agent, settings) ?? []),
  ];
  if (choices.length === 0 || chooseProvider(settings) === undefined) return [];
  return choices
    .map((choice) => client.check(choice))
    .map((found) =>
      found.level === 'warning' ? { ...found, message: `The model was not checked: ${found.message}` } : found,
    );
};

function sourcesOf(agent: Agent): Setting<unknown>[] {
  const own = promptSettingsOf(agent);
  if (!own) return [];
  return [
    coreSettings.folderUrl,
    knowledgeSettings.folderUrl,
    own.instructions,
    own.instructionsUrl,
    own.knowledgeFolderUrl,
  ];
}

/** Reads the documents as a run would. A fault in one of them is no reason to refuse the link to its folder. */
const knowledge: Check = (after, changed) =>
  allAgents(after.ledger).flatMap((agent): Finding[] => {
    const sources = sourcesOf(agent).filter((setting) => changed.includes(setting) && after.settings.typed(setting));
    const request = briefingRequestOf(agent);
    if (!request || sources.length === 0) return [];
    const read = attempt(() => after.knowledge.brief(request));
    if (read.ok) return [];
    const { message } = read.error;
    const subject = 'Knowledge';
    if (!hasCode(read.error, 'knowledge', 'setting'))
      return [{ level: 'warning', subject, message: `The documents were not checked: ${message}` }];
    const isAtFault = sources.some(({ name }) => message.startsWith(`${name}:`) || message.startsWith(`${name},`));
    return [{ level: isAtFault ? 'problem' : 'warning', subject, message }];
  });

/** Tries what a value's form cannot show, and throws if it would stop a run. Gives what the owner should hear. */
export function trySettings(parts: App, edits: Edits, alsoTry: Setting<unknown>[] = []): Finding[] {
  const after = assemble(createClock(TIME_FOR_CHECKS), 'read-only', edited(parts.properties.user.getAll(), edits));
  const changed = [...edits.keys()].filter(
    (setting) => after.settings.typed(setting) !== parts.settings.typed(setting),
  );
  const findings = [rules, models, knowledge].flatMap((check) => check(after, [...changed, ...alsoTry]));
  const problems = unique(findings.flatMap(({ level, message }) => (level === 'problem' ? [message] : [])));
  if (problems.length > 0) throw new MailroomError('setting', `Nothing was saved. ${problems.join('\n')}`);
  return findings;
}
