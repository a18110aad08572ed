import * as v from 'valibot';
import type { Agent } from '../../core/agent';
import type { AnyEffectType } from '../../core/effect-type';
import { MailroomError } from '../../core/errors';
import { labelKey, labelNameProblem } from '../../core/label-names';

// esbuild does not check types, so these catch the mistakes that would otherwise show only after a deploy.

export interface Installed {
  agents: Agent[];
  effects: AnyEffectType[];
}

const name = v.pipe(v.string(), v.nonEmpty());
const setting = v.object({ name });

const agentSchema = v.object({
  id: name,
  settings: v.object({ enabled: setting, dryRun: setting }),
  labels: v.optional(v.array(v.object({ name }))),
  watches: v.union([v.array(name), v.function()]),
  may: v.array(name),
  onLabel: v.function(),
  postLabel: v.function(),
});

const effectSchema = v.object({
  kind: name,
  delivery: v.picklist(['repeatable', 'look-before-retry', 'at-most-once']),
  describe: v.function(),
  prepare: v.function(),
  write: v.function(),
});

const configSchema = v.strictObject({
  agents: v.optional(v.array(agentSchema)),
  effects: v.optional(v.array(effectSchema)),
});

export const CONFIG_FORM = 'Write it as: export default defineConfig({ agents: [myAgent], effects: [] });';

export function checkConfig(config: unknown, path: string): void {
  if (typeof config !== 'object' || config === null || Array.isArray(config))
    throw new MailroomError('rejected', `${path} does not export a config. ${CONFIG_FORM}`);
  const [issue] = v.safeParse(configSchema, config).issues ?? [];
  if (!issue) return;
  const fault = issue.expected === 'never' ? 'is not known' : `is ${issue.input === undefined ? 'missing' : 'wrong'}`;
  const cure = (issue.path?.length ?? 0) > 2 ? 'Run "npx tsc" to see what it should be.' : CONFIG_FORM;
  throw new MailroomError('rejected', `In ${path}, ${v.getDotPath(issue)} ${fault}. ${cure}`);
}

/** Each claim is a name and who uses it. */
function checkUnique(what: string, claims: [string, string][], keyOf = (claimed: string): string => claimed): void {
  const users = new Map<string, string>();
  for (const [claimed, user] of claims) {
    const first = users.get(keyOf(claimed));
    if (first !== undefined)
      throw new MailroomError('rejected', `Both ${first} and ${user} have the ${what} "${claimed}"; rename one.`);
    users.set(keyOf(claimed), user);
  }
}

/** The built-in agents and effects together with the config's. */
export function checkInstalled({ agents, effects }: Installed): void {
  const ids = agents.map(({ id }) => id);
  const kinds = effects.map(({ kind }) => kind);
  const repeatedIn = (names: string[]): string | undefined => names.find((each, at) => names.indexOf(each) < at);
  const [id, kind] = [repeatedIn(ids), repeatedIn(kinds)];
  if (id) throw new MailroomError('rejected', `Two agents have the id "${id}"; list it once, or rename one.`);
  if (kind) throw new MailroomError('rejected', `Two effects have the kind "${kind}"; list it once, or rename one.`);

  for (const agent of agents) {
    const unknown = agent.may.find((permission) => permission !== 'report' && !kinds.includes(permission));
    if (unknown)
      throw new MailroomError(
        'rejected',
        `${agent.id} may "${unknown}", but no effect has that kind; list it under effects in the config.`,
      );
  }

  const labels = agents.flatMap(({ id, labels = [] }) => labels.map(({ name }): [string, string] => [name, id]));
  for (const [label, owner] of labels) {
    const problem = labelNameProblem(label);
    if (problem) throw new MailroomError('rejected', `${owner}: ${problem}`);
  }
  checkUnique('label', labels, labelKey);
  checkUnique(
    'setting',
    agents.map(({ id, settings }) => [settings.enabled.name, id]),
  );
}
