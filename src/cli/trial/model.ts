import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { MailroomError } from '../../core/errors';
import { settingsFrom } from '../../core/settings/setting';
import { findEndpoint } from '../../models/endpoint';
import { anthropic } from '../../models/providers/anthropic';
import { gemini } from '../../models/providers/gemini';
import { openai } from '../../models/providers/openai';
import { chooseProvider, modelSettings } from '../../models/settings';
import type { HttpRequest, HttpResponse, ModelEndpoint, TransportFailure } from '../../testing/sandbox';
import type { AccountPlan } from './account';
import type { WorkerLink } from './http-worker';
import { packagePath } from './package-paths';

type Answer = HttpResponse | TransportFailure;

const WORKER_GRACE_MS = 30_000;
const WAIT_STEP_MS = 25;
/** The most real time that is spent waiting on a rate limit without one good answer. */
const PATIENCE_MS = 90_000;

function startWorker(): WorkerLink {
  const { port1, port2 } = new MessageChannel();
  const ready = new Int32Array(new SharedArrayBuffer(4));
  const workerData: WorkerLink = { port: port2, ready };
  new Worker(packagePath('dist/http-worker.js'), { workerData, transferList: [port2] }).unref();
  return { port: port1, ready };
}

/** Called again and again while the thread is blocked on the model. False gives the requests up. */
export type KeepWaiting = () => boolean;

/** Blocks until `flag` is set or the time is up. False if it gave up before that. */
function waitFor(flag: Int32Array, ms: number, keepWaiting: KeepWaiting): boolean {
  for (const end = Date.now() + ms; keepWaiting(); ) {
    const left = end - Date.now();
    if (left <= 0 || Atomics.wait(flag, 0, 0, Math.min(left, WAIT_STEP_MS)) !== 'timed-out') return true;
  }
  return false;
}

function sendAndWait(
  { port, ready }: WorkerLink,
  requests: HttpRequest[],
  keepWaiting: KeepWaiting,
): Answer[] | undefined {
  Atomics.store(ready, 0, 0);
  port.postMessage(requests);
  const longestMs = Math.max(...requests.map((each) => each.timeoutSeconds)) * 1000 + WORKER_GRACE_MS;
  if (!waitFor(ready, longestMs, keepWaiting)) return undefined;
  const received = receiveMessageOnPort(port);
  if (!received) throw new MailroomError('unavailable', 'The HTTP worker did not answer; run "npm run build" again.');
  return received.message;
}

function askedWaitMs(answer: Answer): number {
  if ('failure' in answer || answer.status !== 429) return 0;
  const seconds = answer.headers?.['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(String(answer.body))?.[1];
  return Number(seconds) * 1000 || 0;
}

/** Blocks as UrlFetchApp does, while a worker sends the requests in parallel. It follows no redirect. */
export function realEndpoint(origins: string[], keepWaiting: KeepWaiting = () => true): ModelEndpoint {
  let link: WorkerLink | undefined;
  let notBefore = 0;
  let waitedMs = 0;

  // The script's own sleep is simulated, but the provider's rate limit runs on real time.
  const waitOutRateLimit = (): void => {
    const ms = notBefore - Date.now();
    if (ms <= 0 || waitedMs + ms > PATIENCE_MS) return;
    waitedMs += ms;
    waitFor(new Int32Array(new SharedArrayBuffer(4)), ms, keepWaiting);
  };

  const send = (requests: HttpRequest[]): Answer[] => {
    const givenUp = requests.map(() => ({ failure: 'Address unavailable: the wait for an answer was stopped' }));
    waitOutRateLimit();
    if (!keepWaiting()) return givenUp;
    link ??= startWorker();
    const answers = sendAndWait(link, requests, keepWaiting);
    if (!answers) {
      // The late answer would be taken for that of the next request, so the next gets a new worker.
      link.port.close();
      link = undefined;
      return givenUp;
    }
    notBefore = Date.now() + Math.max(...answers.map(askedWaitMs));
    if (answers.some((answer) => 'status' in answer && answer.status === 200)) waitedMs = 0;
    return answers;
  };

  return (requests) => {
    const allowed = requests.filter(({ url }) => URL.canParse(url) && origins.includes(new URL(url).origin));
    const answers = allowed.length > 0 ? send(allowed) : [];
    const refusal = { failure: 'Address unavailable: only the configured model can be reached from the sandbox' };
    return requests.map((request) => answers[allowed.indexOf(request)] ?? refusal);
  };
}

type Properties = Record<string, string>;

/** The part of a plan that concerns the model, and a sentence that says where mail goes. */
export interface ModelChoice extends Pick<AccountPlan, 'settings' | 'model' | 'modelOrigins'> {
  note: string;
}

const KEYS = [modelSettings.geminiKey.name, modelSettings.openaiKey.name, modelSettings.anthropicKey.name];
const NO_MODEL = 'MODEL_PROVIDER=none: plain rules do the work, and nothing leaves this computer.';

/** A key that was typed wins over every key that happens to be in the environment. */
function withKeys(given: Properties, environment: NodeJS.ProcessEnv): Properties {
  const inherited = KEYS.flatMap((name) => (environment[name]?.trim() ? [[name, environment[name]]] : []));
  const keyDecides = KEYS.some((name) => given[name]) && !given.MODEL_PROVIDER;
  return keyDecides ? given : { ...Object.fromEntries(inherited), ...given };
}

export function chooseModel(given: Properties, environment: NodeJS.ProcessEnv): ModelChoice {
  const settings = withKeys(given, environment);
  const provider = chooseProvider(settingsFrom(settings));
  if (provider === undefined)
    return {
      settings: { ...settings, MODEL_PROVIDER: 'none' },
      note: `No model is configured, so ${NO_MODEL} For a model, set one of ${KEYS.join(', ')}.`,
    };
  if (provider === 'vertex' && !settings.MODEL_BASE_URL)
    throw new MailroomError(
      'setting',
      'MODEL_PROVIDER is "vertex", which needs a real Google account; use gemini here.',
    );
  const endpoint = findEndpoint(settingsFrom(settings));
  if (!endpoint) return { settings, note: NO_MODEL };
  const modelOrigins = [new URL(endpoint.url).origin];
  const note = `The text of the mail goes to ${endpoint.model} at ${endpoint.host}.`;
  return { settings, modelOrigins, model: realEndpoint(modelOrigins), note };
}

/** For the preview, where a provider may be chosen later in the sidebar. MODEL_BASE_URL stays the only way out. */
export function withAnyProvider(choice: ModelChoice, keepWaiting?: KeepWaiting): ModelChoice {
  const baseUrl = settingsFrom(choice.settings).get(modelSettings.baseUrl);
  const bases = baseUrl ? [baseUrl] : [gemini, openai, anthropic].map((adapter) => adapter.base(settingsFrom()));
  const modelOrigins = bases.map((base) => new URL(base).origin);
  return { ...choice, modelOrigins, model: realEndpoint(modelOrigins, keepWaiting) };
}

export interface SentPrompt {
  system: string;
  user: string;
}

type Content = string | { text?: string }[] | undefined;

/** The fields that hold text in Gemini's, OpenAI's and Anthropic's requests. */
interface RequestBody {
  systemInstruction?: { parts: Content };
  contents?: { parts: Content }[];
  system?: Content;
  messages?: { role: string; content: Content }[];
}

function textOf(...contents: Content[]): string {
  return contents
    .flatMap((content) => (typeof content === 'string' ? content : (content?.map(({ text }) => text ?? '') ?? [])))
    .join('\n\n');
}

export function promptIn({ body }: HttpRequest): SentPrompt {
  const { systemInstruction, contents = [], system, messages = [] }: RequestBody = JSON.parse(body || '{}');
  const from = (...roles: string[]): Content[] =>
    messages.filter(({ role }) => roles.includes(role)).map(({ content }) => content);
  return {
    system: textOf(systemInstruction?.parts, system, ...from('system', 'developer')),
    user: textOf(...contents.map(({ parts }) => parts), ...from('user')),
  };
}
