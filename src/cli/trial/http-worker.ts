import { request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { type MessagePort, workerData } from 'node:worker_threads';
import type { HttpRequest, HttpResponse, TransportFailure } from '../../testing/sandbox';

export interface WorkerLink {
  port: MessagePort;
  /** Set to 1 once the answers are on the port. */
  ready: Int32Array;
}

const MAX_ANSWER_BYTES = 50 * 1024 * 1024;

function exchange({ method, url, headers, body, timeoutSeconds }: HttpRequest): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const send = url.startsWith('https:') ? requestHttps : requestHttp;
    const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const outgoing = send(url, { method, headers, signal, agent: false }, (incoming) => {
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_ANSWER_BYTES) outgoing.destroy(new Error('The answer is over 50 MB'));
        else chunks.push(chunk);
      });
      incoming.on('error', reject);
      incoming.on('end', () =>
        resolve({
          status: incoming.statusCode ?? 0,
          headers: Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)])),
          body: Buffer.concat(chunks).toString(),
        }),
      );
    });
    outgoing.on('error', reject);
    outgoing.end(body);
  });
}

/** Worded as UrlFetchApp words it. */
function failureOf(error: NodeJS.ErrnoException, url: string): TransportFailure {
  if (error.name === 'AbortError') return { failure: `Timeout: ${url}` };
  return { failure: `Address unavailable: ${url} (${error.code ?? error.message})` };
}

const { port, ready }: WorkerLink = workerData;

port.on('message', async (requests: HttpRequest[]) => {
  const answers = requests.map((request) => exchange(request).catch((error) => failureOf(error, request.url)));
  port.postMessage(await Promise.all(answers));
  Atomics.store(ready, 0, 1);
  Atomics.notify(ready, 0);
});
