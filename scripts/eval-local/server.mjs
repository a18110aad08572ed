import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

const HOST = '127.0.0.1';
const CONTEXT_TOKENS = 16_384;
const LOADING_SECONDS = 600;

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

function flags(file, name, port) {
  return [
    ['--model', file],
    ['--alias', name],
    ['--host', HOST],
    ['--port', port],
    ['--ctx-size', CONTEXT_TOKENS],
    // Past a few threads, memory is the limit.
    ['--threads', Math.min(availableParallelism(), 8)],
    // Reading a prompt is the slow part. One slot keeps the last prompt's prefix, and the cache holds other agents'.
    ['--parallel', 1],
    ['--cache-ram', 2048],
    ['--reasoning', 'off'],
    // Mailroom sends no sampling parameters, and two evaluations should be comparable.
    ['--temp', 0],
    // At that temperature a small model can repeat itself without end. These break any long repeat.
    ['--dry-multiplier', 0.8],
    ['--dry-allowed-length', 16],
    ['--dry-penalty-last-n', 256],
    ['--dry-sequence-breaker', 'none'],
    ['--no-webui'],
    ['--offline'],
  ].flatMap((flag) => flag.map(String));
}

const isHealthy = (origin) =>
  fetch(`${origin}/health`).then(
    ({ ok }) => ok,
    () => false,
  );

/** Resolves once the model is loaded. The server ends when this process does. */
export async function startServer({ program, file, name, log }) {
  const port = await freePort();
  const origin = `http://${HOST}:${port}`;
  const output = openSync(log, 'w');
  const server = spawn(program, flags(file, name, port), { stdio: ['ignore', output, output] });
  // Asked politely, it would first finish its answer, which can take minutes.
  process.on('exit', () => server.kill('SIGKILL'));
  const ended = once(server, 'exit');

  for (let second = 0; second < LOADING_SECONDS && server.exitCode === null && !server.signalCode; second++) {
    if (await isHealthy(origin)) return { baseUrl: `${origin}/v1`, ended };
    await sleep(1000);
  }
  throw new Error(`llama-server did not start. Its log is ${log}.`);
}
