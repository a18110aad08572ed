import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** The code under test blocks its thread, so the server has one of its own. `handler` is sent there as source. */
export async function loopbackServer(handler) {
  const source = `
    const handler = ${handler};
    const state = {};
    const server = require('node:http').createServer(async (request, response) => {
      const chunks = [];
      for await (const chunk of request) chunks.push(chunk);
      handler(request, Buffer.concat(chunks).toString(), response, state);
    });
    server.listen(0, '127.0.0.1', () => require('node:worker_threads').parentPort.postMessage(server.address().port));`;
  const worker = new Worker(source, { eval: true });
  const [port] = await once(worker, 'message');
  return { origin: `http://127.0.0.1:${port}`, stop: () => worker.terminate() };
}
