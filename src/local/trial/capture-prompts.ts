import { estimateTokens } from '../../core/prompt';
import type { RunReport } from '../../core/report';
import type { Execution, ModelEndpoint } from '../sandbox';
import { type AccountPlan, openAccount } from './account';
import { promptIn, type SentPrompt } from './sent-prompt';
import { call } from './settle';
import { type Waking, wakingOf } from './waking';

export interface LayerSize {
  name: string;
  sources: string[];
  tokens: number;
}

export interface CapturedPrompt extends SentPrompt {
  /** The system message first. */
  layers: LayerSize[];
}

export interface Capture {
  prompts: CapturedPrompt[];
  /** Why there is no prompt, as far as the runs said. */
  reasons: string[];
}

/** With these the bundle builds its requests as for a real model. Prompts are the same for every provider. */
const CAPTURING = { MODEL_PROVIDER: 'gemini', GEMINI_API_KEY: 'unused', MODEL_BASE_URL: '', DEBUG: 'true' };

const answerNothing: ModelEndpoint = (requests) => requests.map(() => ({ failure: 'Address unavailable' }));

function loggedLayers({ logs }: Execution, agentId: string): LayerSize[][] {
  const lines = logs.flatMap(({ text }) => (text.startsWith('{"prompt":') ? [JSON.parse(text)] : []));
  return lines.filter(({ prompt }) => prompt === agentId).map(({ layers }) => layers);
}

/** Each layer's count is rounded up, and blank lines join them, so the total is known to within a token a layer. */
function fits({ system, user }: SentPrompt, [first, ...rest]: LayerSize[]): boolean {
  const logged = rest.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    estimateTokens(system) === first?.tokens &&
    rest.every(({ name }) => user.includes(`=== ${name} ===\n`)) &&
    Math.abs(estimateTokens(user) - logged) <= rest.length
  );
}

function captureIn(functionName: string, plan: AccountPlan, waking: Waking): Capture {
  const settings = { ...plan.settings, ...waking.settings, ...CAPTURING };
  const { sandbox, threadIds } = openAccount({ ...plan, settings, model: answerNothing, recordModel: true });
  call(sandbox, 'setup');
  for (const threadId of threadIds.toReversed()) if (waking.label) sandbox.owner.label(threadId, waking.label);
  const execution = sandbox.execute(functionName);
  const requests = new Map(sandbox.modelExchanges.map(({ request }) => [request.body, promptIn(request)]));
  const unclaimed = [...requests.values()];
  const prompts = loggedLayers(execution, waking.id).flatMap((layers) => {
    const index = unclaimed.findIndex((prompt) => fits(prompt, layers));
    return index < 0 ? [] : unclaimed.splice(index, 1).map((prompt) => ({ ...prompt, layers }));
  });
  const { actions = [], problems = [] }: Partial<RunReport> = execution.value ?? {};
  const skips = actions.filter(({ agent, kind }) => agent === waking.id && kind === 'skip');
  const errors = [execution.error, ...problems].flatMap((each) => each?.message ?? []);
  // Once a request has gone out, the errors are about the answer that it never got.
  return { prompts, reasons: [...skips.map(({ reason }) => reason), ...(requests.size > 0 ? [] : errors)] };
}

/** The prompts that an agent would send about this mail. No model is called. */
export function capturePrompts(typedId: string, plan: AccountPlan): Capture {
  const waking = wakingOf(typedId, plan);
  const reasons: string[] = [];
  // A model that does not answer is left alone for a while, so each attempt gets a fresh account.
  for (const functionName of ['run', 'runEmailSummarizer', 'runSchedules']) {
    const capture = captureIn(functionName, plan, waking);
    if (capture.prompts.length > 0) return capture;
    reasons.push(...capture.reasons);
  }
  return { prompts: [], reasons: [...new Set(reasons)] };
}
