import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../core/agent';
import { MailroomError } from '../../core/errors';
import { estimateTokens } from '../../core/prompt';
import type { RunReport } from '../../core/records';
import { settingsFrom } from '../../core/settings/setting';
import { nameKey } from '../../knowledge/drive/folders';
import { readPage, tidyDocument } from '../../knowledge/front-matter';
import { folderAgentProfile } from '../../knowledge/profiles';
import type { Execution, ModelEndpoint } from '../../testing/sandbox';
import type { Build } from '../build';
import { type AccountPlan, labelByHand, openAccount } from './account';
import { promptIn, type SentPrompt } from './model';
import { call } from './settle';

type Plan = AccountPlan & { build: Build };

/** What makes one agent work on the mail when no model sorts it first. */
interface Setup {
  id: string;
  /** To put on every thread. */
  label?: string;
  settings: Record<string, string>;
}

/** The first agent to get no answer would stop the model for the rest, so only those that it depends on stay on. */
function othersOff(agents: Agent[], may: string[]): Setup['settings'] {
  const unneeded = agents.filter(({ governs = [] }) => !governs.some((permission) => may.includes(permission)));
  return Object.fromEntries(unneeded.map(({ settings }) => [settings.enabled.name, 'false']));
}

function setupInCode({ id, watches, may, settings }: Agent, { build, settings: typed }: Plan): Setup {
  const labels = build.agents.flatMap((agent) => agent.labels ?? []);
  const watched = typeof watches === 'function' ? watches(settingsFrom(typed), labels) : watches;
  const label = watched.some((name) => name === 'INBOX' || name === 'SENT') ? undefined : watched[0];
  return { id, label, settings: { ...othersOff(build.agents, may), [settings.enabled.name]: 'true' } };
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

function setupFor(typedId: string, plan: Plan): Setup {
  const { agents } = plan.build;
  const id = nameKey(typedId);
  const inCode = agents.find((agent) => nameKey(agent.id) === id);
  if (inCode) return setupInCode(inCode, plan);
  const files = agentFiles(plan.folder);
  const path = files.get(id);
  if (path === undefined) {
    const known = new Set([...agents.map((agent) => agent.id), ...files.keys()]);
    throw new MailroomError('not-found', `There is no agent "${typedId}"; use one of ${[...known].join(', ')}.`);
  }
  const { fields } = readPage(tidyDocument(readFileSync(path, 'utf8'), 'text'), path);
  const { label, may } = folderAgentProfile(id, fields, true, new Map()).profile;
  return { id, label, settings: othersOff(agents, may) };
}

interface LayerSize {
  name: string;
  sources: string[];
  tokens: number;
}

export interface CapturedPrompt extends SentPrompt {
  /** The system message first. */
  layers: LayerSize[];
}

interface Capture {
  prompts: CapturedPrompt[];
  /** Why there is no prompt, as far as the runs said. */
  reasons: string[];
}

/** With these the bundle builds its requests as for a real model. Prompts are the same for every provider. */
const CAPTURING = { MODEL_PROVIDER: 'gemini', GEMINI_API_KEY: 'unused', MODEL_BASE_URL: '', DEBUG: 'true' };

const answerNothing: ModelEndpoint = (requests) => requests.map(() => ({ failure: 'Address unavailable' }));

/** What DEBUG logs about each prompt: its agent's id, and its layers. */
export function loggedPrompts({ logs }: Execution): { prompt: string; layers: LayerSize[] }[] {
  return logs.flatMap(({ text }) => (text.startsWith('{"prompt":') ? [JSON.parse(text)] : []));
}

/** Each layer's count is rounded up, and blank lines join them, so the total is known to within a token a layer. */
export function fits({ system, user }: SentPrompt, [first, ...rest]: LayerSize[]): boolean {
  const logged = rest.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    estimateTokens(system) === first?.tokens &&
    rest.every(({ name }) => user.includes(`=== ${name} ===\n`)) &&
    Math.abs(estimateTokens(user) - logged) <= rest.length
  );
}

function captureIn(functionName: string, plan: AccountPlan, setup: Setup): Capture {
  const settings = { ...plan.settings, ...setup.settings, ...CAPTURING };
  const { sandbox, threadIds } = openAccount({ ...plan, settings, model: answerNothing, recordModel: true });
  call(sandbox, 'setup');
  if (setup.label) labelByHand(sandbox, threadIds.toReversed(), setup.label);
  const execution = sandbox.execute(functionName);
  const requests = new Map(sandbox.modelExchanges.map(({ request }) => [request.body, promptIn(request)]));
  const unclaimed = [...requests.values()];
  const logged = loggedPrompts(execution).filter(({ prompt }) => prompt === setup.id);
  const prompts = logged.flatMap(({ layers }) => {
    const index = unclaimed.findIndex((prompt) => fits(prompt, layers));
    return index < 0 ? [] : unclaimed.splice(index, 1).map((prompt) => ({ ...prompt, layers }));
  });
  const { actions = [], problems = [] }: Partial<RunReport> = execution.value ?? {};
  const skips = actions.filter(({ agent, kind }) => agent === setup.id && kind === 'skip');
  const errors = [execution.error, ...problems].flatMap((each) => each?.message ?? []);
  // Once a request has gone out, the errors are about the answer that it never got.
  return { prompts, reasons: [...skips.map(({ reason }) => reason), ...(requests.size > 0 ? [] : errors)] };
}

/** The prompts that an agent would send about this mail. No model is called. */
export function capturePrompts(typedId: string, plan: Plan): Capture {
  const setup = setupFor(typedId, plan);
  const reasons: string[] = [];
  // A model that does not answer is left alone for a while, so each attempt gets a fresh account.
  for (const functionName of ['run', 'runEmailSummarizer', 'runSchedules']) {
    const capture = captureIn(functionName, plan, setup);
    if (capture.prompts.length > 0) return capture;
    reasons.push(...capture.reasons);
  }
  return { prompts: [], reasons: [...new Set(reasons)] };
}
