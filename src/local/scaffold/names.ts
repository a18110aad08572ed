import { builtInAgents } from '../../agents/built-in';
import { settingGroups } from '../../app/setting-groups';
import { MailroomError } from '../../core/errors';
import { labelKey, labelNameProblem } from '../../core/label-names';
import { agentSettings } from '../../core/settings/agent-settings';

const LONGEST = 30;

/** One name, as each place writes it. */
export interface Names {
  /** travel-plans: the folder, the id and the label. */
  id: string;
  /** Travel plans */
  title: string;
  /** travelPlans */
  camel: string;
  /** TravelPlans */
  pascal: string;
  /** TRAVEL_PLANS */
  prefix: string;
}

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function taken(id: string, by: string): MailroomError {
  return new MailroomError('rejected', `The name "${id}" is taken by ${by}; choose another. Nothing was written.`);
}

function wordsIn(typed: string): string[] {
  const words = typed
    .normalize('NFKC')
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s_\u2010-\u2014-]+/);
  const id = words.join('-');
  if (/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(id) && id.length <= LONGEST) return words;
  throw new MailroomError(
    'rejected',
    `"${typed}" cannot name an agent; use up to ${LONGEST} of a-z, 0-9 and hyphens, starting with a letter, as in travel-plans.`,
  );
}

/** Throws for a name that is malformed, or that Gmail or a built-in agent has. */
export function namesFrom(typed: string): Names {
  const words = wordsIn(typed);
  const id = words.join('-');
  const problem = labelNameProblem(id);
  if (problem) throw new MailroomError('rejected', `The agent's label takes its name. ${problem}`);
  if (builtInAgents.some((agent) => agent.id === id)) throw taken(id, 'a built-in agent');
  if (builtInAgents.some(({ labels = [] }) => labels.some(({ name }) => labelKey(name) === labelKey(id))))
    throw taken(id, "one of Mailroom's labels");

  const pascal = words.map(capitalized).join('');
  const camel = pascal.charAt(0).toLowerCase() + pascal.slice(1);
  return { id, title: capitalized(words.join(' ')), camel, pascal, prefix: words.join('_').toUpperCase() };
}

/** An agent in code has its settings under its bare name, where they could meet another's. */
export function checkPrefix({ id, prefix }: Names): void {
  const declared = settingGroups(builtInAgents).flatMap(({ settings }) => settings.map(({ name }) => name));
  const clash = Object.values(agentSettings(prefix)).find(({ name }) => declared.includes(name));
  if (clash) throw taken(id, `the setting ${clash.name}`);
}
