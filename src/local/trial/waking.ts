import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInAgents } from '../../agents/built-in';
import { categorizer } from '../../agents/categorizer/agent';
import type { Agent } from '../../core/agent';
import { MailroomError } from '../../core/errors';
import { settingsFrom } from '../../core/settings/setting';
import { nameKey } from '../../knowledge/drive/mailroom-folder';
import { definedProfile } from '../../knowledge/profiles/profile';
import { readPage } from '../../knowledge/text/front-matter';
import { tidyDocument } from '../../knowledge/text/tidy';
import type { AccountPlan } from './account';

/** What makes one agent work on the mail when no model sorts it first. */
export interface Waking {
  id: string;
  label?: string;
  settings: Record<string, string>;
}

const NO_SORTING = { [categorizer.settings.enabled.name]: 'false' };

function builtInWaking(agent: Agent, plan: AccountPlan): Waking {
  if (agent === categorizer) return { id: agent.id, settings: {} };
  const watched = typeof agent.watches === 'function' ? agent.watches(settingsFrom(plan.settings), []) : agent.watches;
  const label = watched.some((name) => name === 'INBOX' || name === 'SENT') ? undefined : watched[0];
  return { id: agent.id, label, settings: { ...NO_SORTING, [agent.settings.enabled.name]: 'true' } };
}

function entriesNamed(folder: string, key: string): string[] {
  return readdirSync(folder).flatMap((name) => (nameKey(name) === key ? [join(folder, name)] : []));
}

/** The path of each `agent.md`, by its agent's id. */
function agentFiles(root: string | undefined): Map<string, string> {
  const [parent] = root === undefined ? [] : entriesNamed(root, 'agents');
  if (parent === undefined) return new Map();
  const folders = readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return new Map(
    folders.flatMap(({ name }) => entriesNamed(join(parent, name), 'agent').map((path) => [nameKey(name), path])),
  );
}

export function wakingOf(typedId: string, plan: AccountPlan): Waking {
  const id = nameKey(typedId);
  const builtIn = builtInAgents.find((agent) => agent.id === id);
  if (builtIn) return builtInWaking(builtIn, plan);
  const files = agentFiles(plan.folder);
  const path = files.get(id);
  if (path === undefined) {
    const known = new Set([...builtInAgents.map((agent) => agent.id), ...files.keys()]);
    throw new MailroomError('not-found', `There is no agent "${typedId}"; use one of ${[...known].join(', ')}.`);
  }
  const { fields } = readPage(tidyDocument(readFileSync(path, 'utf8'), 'text'), path);
  return { id, label: definedProfile(id, fields, true, new Map()).profile.label, settings: NO_SORTING };
}
