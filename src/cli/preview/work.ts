// Keeps the site answering during slow work. The simulated account is synchronous, as Apps Script is, so a run blocks
// its thread. The server therefore has a thread of its own, and the run answers its requests between two steps.

import { once } from 'node:events';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors';
import { packagePath } from '../trial/package-paths';
import { plainReply, type Reply, type Request } from './http';

/** The one action that is under way. */
export class Work {
  /** What the visitor is told. Undefined when there is no action. */
  label: string | undefined;
  /** The visitor has pressed Stop. */
  isStopped = false;
  /** Answers the requests that have come in meanwhile. */
  answerWaiting: () => void = () => {};

  perform<T>(action: () => T): T {
    this.label = 'Working';
    try {
      return action();
    } finally {
      this.label = undefined;
      this.isStopped = false;
    }
  }

  /** To be called often during an action. */
  step(): void {
    if (this.label) this.answerWaiting();
  }

  keepWaitingForModel(): boolean {
    const { label } = this;
    this.label &&= 'Waiting for the model';
    this.step();
    this.label = label;
    return !this.isStopped;
  }
}

export interface Numbered<T> {
  number: number;
  content: T;
}

export interface ServerLink {
  channel: MessagePort;
  port: number;
}

export const STOP_PATH = '/stop';

/** Serves the site from another thread, and gives its address. Actions are done one at a time, in order. */
export async function serveDuringWork(
  site: { answer(request: Request): Reply },
  work: Work,
  port: number,
): Promise<string> {
  const { port1: channel, port2 } = new MessageChannel();
  const workerData: ServerLink = { channel: port2, port };
  const worker = new Worker(packagePath('dist/preview-server.js'), { workerData, transferList: [port2] });
  const [url] = await once(worker, 'message');

  const reply = ({ number, content }: Numbered<Request>): void => {
    try {
      channel.postMessage({ number, content: site.answer(content) });
    } catch (error) {
      channel.postMessage({ number, content: plainReply(500, messageOf(error)) });
    }
  };
  const postponed: Numbered<Request>[] = [];
  work.answerWaiting = () => {
    for (let next = receiveMessageOnPort(channel); next; next = receiveMessageOnPort(channel)) {
      const request: Numbered<Request> = next.message;
      if (request.content.method === 'GET' || request.content.path === STOP_PATH) reply(request);
      else postponed.push(request);
    }
  };
  channel.on('message', (request: Numbered<Request>) => {
    for (let next: typeof request | undefined = request; next; next = postponed.shift()) reply(next);
  });
  return url;
}
