import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { MailroomError } from '../../core/errors';
import type { HttpRequest, HttpResponse, ModelEndpoint, TransportFailure } from '../sandbox';
import type { WorkerLink } from './http-worker';
import { packagePath } from './package-paths';

type Answer = HttpResponse | TransportFailure;

const WORKER_GRACE_MS = 30_000;
/** The most real time that is spent waiting on a rate limit without one good answer. */
const PATIENCE_MS = 90_000;

function startWorker(): WorkerLink {
  const { port1, port2 } = new MessageChannel();
  const ready = new Int32Array(new SharedArrayBuffer(4));
  const workerData: WorkerLink = { port: port2, ready };
  new Worker(packagePath('dist/http-worker.js'), { workerData, transferList: [port2] }).unref();
  return { port: port1, ready };
}

function sendAndWait({ port, ready }: WorkerLink, requests: HttpRequest[]): Answer[] {
  Atomics.store(ready, 0, 0);
  port.postMessage(requests);
  Atomics.wait(ready, 0, 0, Math.max(...requests.map((each) => each.timeoutSeconds)) * 1000 + WORKER_GRACE_MS);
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
export function realEndpoint(origins: string[]): ModelEndpoint {
  let link: WorkerLink | undefined;
  let notBefore = 0;
  let waitedMs = 0;

  // The script's own sleep is simulated, but the provider's rate limit runs on real time.
  const waitOutRateLimit = (): void => {
    const ms = notBefore - Date.now();
    if (ms <= 0 || waitedMs + ms > PATIENCE_MS) return;
    waitedMs += ms;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  };

  const send = (requests: HttpRequest[]): Answer[] => {
    link ??= startWorker();
    waitOutRateLimit();
    const answers = sendAndWait(link, requests);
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
