import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, Script } from 'node:vm';
import {
  busyDay,
  FREE_KEY,
  HOURLY,
  idleRun,
  type Measurement,
  NARROW_GMAIL,
  newThreads,
  nthMessage,
  oneMail,
} from './workloads';

const WORKLOADS: Record<string, () => Measurement> = {
  'idle run, 30 threads waiting': idleRun,
  'one new mail, no draft': oneMail,
  '100 new threads': () => newThreads(100),
  '1,000 new threads': () => newThreads(1000),
  'a day of 150 mails': () => busyDay({ everything: false }),
  'the same, with folder and forwarder': () => busyDay({ everything: true }),
  '4th message of a thread': () => nthMessage(4),
  '24th message of a thread': () => nthMessage(24),
  'hourly: 1,000 new threads': () => newThreads(1000, HOURLY),
  'hourly, free key: 500 new threads': () => newThreads(500, FREE_KEY),
  'hourly, 10 Gmail calls at once: 500 new threads': () => newThreads(500, NARROW_GMAIL),
  'hourly: a day of 150 mails': () => busyDay({ everything: false }, HOURLY),
};

function row({ runs, roundTrips, gmailUnits, modelCalls, inputTokens, outputTokens, ms, elapsedMs }: Measurement) {
  return {
    runs,
    'round trips': roundTrips,
    'Gmail units': gmailUnits,
    'model calls': modelCalls,
    tokens: inputTokens + outputTokens,
    'execution (s)': Math.round(ms / 100) / 10,
    'done after (min)': Math.round(elapsedMs / 60_000),
  };
}

/** Compiles and runs the bundle in a bare context. The comment keeps V8 from reusing an earlier compilation. */
function medianLoadMs(code: string): number {
  const times = Array.from({ length: 21 }, (_, attempt) => {
    const context = createContext({});
    const start = performance.now();
    new Script(`${code}\n// ${attempt}`).runInContext(context);
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[10] ?? Number.NaN;
}

const code = readFileSync(join(__dirname, '../../dist/apps-script/Code.js'), 'utf8');
console.log(
  `The bundle has ${Math.round(Buffer.byteLength(code) / 1000)} kB, and loads in ${medianLoadMs(code).toFixed(0)} ms of real time.`,
);
console.log('Times below are simulated, on an assumed cost model, with scripted answers.');
console.log('The trigger fires every five minutes, except in the rows marked hourly.');
console.table(Object.fromEntries(Object.entries(WORKLOADS).map(([name, run]) => [name, row(run())])));
