// The thread that holds the HTTP server. It passes each request to the account's thread; see work.ts.

import { parentPort, workerData } from 'node:worker_threads';
import type { Reply, Request } from './http';
import { serve } from './server';
import type { Numbered, ServerLink } from './work';

const { channel, port }: ServerLink = workerData;
const unanswered = new Map<number, (reply: Reply) => void>();
let count = 0;

channel.on('message', ({ number, content }: Numbered<Reply>) => {
  unanswered.get(number)?.(content);
  unanswered.delete(number);
});

function answer(request: Request): Promise<Reply> {
  return new Promise((resolve) => {
    unanswered.set(++count, resolve);
    channel.postMessage({ number: count, content: request } satisfies Numbered<Request>);
  });
}

// A port that cannot be used ends the thread, and its error reaches the command.
serve({ answer }, port).then(({ url }) => parentPort?.postMessage(url));
