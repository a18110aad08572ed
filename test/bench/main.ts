// Usage: npm run bench -- [ROW...] [--mail MBOX] [--page]
// `--mail` gives the mailbox that the row `try` repeats. `--page` measures every row, and writes docs/performance.md.

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { page } from './page';
import { REAL, SIMULATED } from './rows';
import type { Day, Measurement } from './workloads';

function cells(measurement: Measurement | Day) {
  const { runs, roundTrips, gmailUnits, modelCalls, inputTokens, outputTokens, ms, elapsedMs } = measurement;
  return {
    runs,
    'round trips': roundTrips,
    'a run': Math.round((100 * roundTrips) / runs) / 100,
    units: gmailUnits,
    'model calls': modelCalls,
    tokens: inputTokens + outputTokens,
    seconds: Math.round(ms / 100) / 10,
    'done (min)': Math.round(elapsedMs / 60_000),
    ...('slowestDraftMs' in measurement && { 'draft (s)': Math.round(measurement.slowestDraftMs / 1000) }),
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { mail: { type: 'string' }, page: { type: 'boolean' } },
});
const names = [...Object.keys(REAL), ...Object.keys(SIMULATED)];
const unknown = positionals.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(`There is no row "${unknown}". The rows are: ${names.join(', ')}.`);
  process.exit(2);
}
const isWanted = ([name]: [string, unknown]) => values.page || positionals.length === 0 || positionals.includes(name);

// Real times come first, while the heap is still small.
const realTimes = Object.entries(REAL)
  .filter(isWanted)
  .map(([, measure]) => measure(values.mail));
for (const sentence of realTimes) console.log(sentence);

const rows = Object.entries(SIMULATED).filter(isWanted);
const results = Object.fromEntries(rows.map(([name, [, measure]]) => [name, measure()]));
if (rows.length > 0) {
  console.log('Times below are simulated, on an assumed cost model. A run is every five minutes unless the row says.');
  console.table(Object.fromEntries(rows.map(([name, [work]]) => [name, { work, ...cells(results[name]) }])));
}
if (values.page) writeFileSync('docs/performance.md', page(results as Parameters<typeof page>[0], realTimes));
