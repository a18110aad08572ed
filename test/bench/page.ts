// The text of docs/performance.md.
import { cpus } from 'node:os';
import { COST_MS } from '../../src/testing/sandbox/cost-model';
import { SIMULATED, whole } from './rows';
import type { Day, Measurement } from './workloads';

type Name = keyof typeof SIMULATED;

/** The default model's list price in December 2026, in dollars for a million tokens. */
const PRICE = { model: 'gemini-3.5-flash-lite', input: 0.3, output: 2.5 };

const IN_TABLE: Name[] = [
  'known',
  'day-later',
  'look-ups',
  'strangers',
  'screened',
  'no-folder',
  'thousand',
  'one',
  'day',
  'files',
  'every-minute',
];

const tokensOf = ({ inputTokens, outputTokens }: Day['tokensByAgent'][string]): string =>
  whole(inputTokens + outputTokens);
const minutesOf = ({ elapsedMs }: Measurement): string => whole(elapsedMs / 60_000);
const tripsOf = ({ roundTrips, runs }: Measurement): string => (roundTrips / runs).toFixed(1);

export function page(results: Record<Name, Measurement>, realTimes: string[]): string {
  const row = (name: Name): string => {
    const { gmailUnits, ms } = results[name];
    const time = 'slowestDraftMs' in results[name] ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 1000).toFixed(1)} s`;
    return `| ${SIMULATED[name][0]} | ${whole(gmailUnits)} | ${tokensOf(results[name])} | ${time} |`;
  };
  const day = results.day as Day;
  const byAgent = Object.entries(day.tokensByAgent).map(([agent, tokens]) => `${tokensOf(tokens)} for ${agent}`);
  const dollars = (day.inputTokens * PRICE.input + day.outputTokens * PRICE.output) / 1e6;
  const hourly = results['default-hourly'];

  return `# Performance

A free Google account gets 90 trigger minutes a day and 6,000 Gmail units a minute. Counts here are exact for the
simulated account. Times are [assumed](#method), not measured at Google.

| Work | Gmail units | Tokens | Trigger time |
|---|---|---|---|
${IN_TABLE.map(row).join('\n')}

- The trigger fires every five minutes. 1,000 threads are done after ${minutesOf(results.thousand)} minutes, or ${minutesOf(results['thousand-known'])} from known people. Hourly, with default settings, they take ${hourly.runs} runs.
- With a run every minute, a draft follows its mail within ${whole((results['every-minute'] as Day).slowestDraftMs / 1000)} s.
- An idle run averages ${tripsOf(results.idle)} round trips, or ${tripsOf(results['idle-folder'])} with a folder.
- Look-ups cost ${whole(results['first-look-ups'].gmailUnits)} units if Mailroom has never drafted, and cannot yet size its batches for them.

## What the model costs

The day of 150 mails takes these tokens: ${byAgent.join(', ')}.
That is **$${dollars.toFixed(2)} a day** with \`${PRICE.model}\`, at December 2026's $${PRICE.input.toFixed(2)} and $${PRICE.output.toFixed(2)} a million, in and out.

## Real time and memory

On ${cpus().length} cores (${cpus()[0]?.model.trim()}), with Node ${process.versions.node.split('.')[0]}:

${realTimes.map((sentence) => `- ${sentence}`).join('\n')}

## Method

\`npm run bench\` runs the built bundle, \`npm run bench -- NAME\` runs one row, and \`npm run docs:performance\` writes this page.

Beside the defaults, the screener, notices, Google Tasks and \`examples/folder\` are on; the forwarder is off. Two fifths of
the mail are newsletters, and one fifth needs a reply. The owner has answered each known person four times. The day's
mail is from known people, evenly spread, and the owner sends none.

Start-up counts ${COST_MS.startUp} ms, a request ${COST_MS.restCall} plus ${COST_MS.batchPart} for each batch part, a Drive write ${whole(COST_MS.driveWrite)}, storage ${COST_MS.cache} to ${COST_MS.properties}, and a
model call ${COST_MS.modelCall} plus ${COST_MS.outputToken} for each output token and ${COST_MS.inputToken} for each input token. Sleeping for quota counts too. Answers are
scripted, and a token is four characters, without the schema.
`;
}
