// The benchmark's rows, by the names that `npm run bench -- NAME` takes.
import { readFileSync } from 'node:fs';
import { createContext, Script } from 'node:vm';
import { draftingTime } from './knowledge';
import { coldMail, withFiles, withLookUps } from './mail-mix';
import { measureTry } from './try';
import {
  ALL_ON,
  afterFirstDraft,
  busyDay,
  dayLater,
  EVERY_MINUTE,
  FORWARDING,
  FREE_KEY,
  HOURLY,
  idleDay,
  idleRun,
  KNOWN,
  type Measurement,
  NARROW_GMAIL,
  newThreads,
  nthMessage,
  oneMail,
} from './workloads';

const LOOKING_UP = { ...KNOWN, script: withLookUps };

/** Measured in the simulated account. Those named `default-…` have the default settings, and strangers' mail. */
export const SIMULATED = {
  known: ['100 threads from known people, nothing cached', () => newThreads(100, KNOWN)],
  'day-later': ['The same people a day later', () => dayLater(100, KNOWN)],
  'look-ups': ['With earlier mail looked up for each draft', () => afterFirstDraft(100, LOOKING_UP)],
  'first-look-ups': ['The same, with no earlier draft to size slices by', () => newThreads(100, LOOKING_UP)],
  strangers: ['100 threads from strangers', () => newThreads(100, ALL_ON)],
  screened: ['The same, with the screener judging most people', () => newThreads(100, { ...ALL_ON, mail: coldMail })],
  'no-folder': ['100 from strangers, without a folder', () => newThreads(100, { ...ALL_ON, folder: undefined })],
  thousand: ['1,000 threads from strangers', () => newThreads(1000, ALL_ON)],
  'thousand-known': ['1,000 threads from known people', () => newThreads(1000, KNOWN)],
  one: ['One new mail, no draft', () => oneMail(ALL_ON)],
  day: ['A day of 150 mails', () => busyDay(KNOWN)],
  files: ['The same, one in ten with a PDF', () => busyDay({ ...KNOWN, mail: withFiles })],
  'every-minute': ['The same, no PDFs, a run every minute', () => busyDay(EVERY_MINUTE)],
  idle: ['An idle day, no folder', () => idleDay({ ...ALL_ON, folder: undefined })],
  'idle-folder': ['An idle day, with the folder', () => idleDay(ALL_ON)],
  'idle-large': ['An idle day, with 500 documents', () => idleDay({ ...ALL_ON, folder: 'large' })],

  'default-idle': ['An idle run, 30 threads waiting', idleRun],
  'default-one': ['One new mail, no draft', () => oneMail()],
  'default-hundred': ['100 threads', () => newThreads(100)],
  'default-thousand': ['1,000 threads', () => newThreads(1000)],
  'default-day': ['A day of 150 mails', () => busyDay()],
  'default-forwarding': ['The same, with folder and forwarder', () => busyDay(FORWARDING)],
  'default-4th': ['The 4th message of a thread', () => nthMessage(4)],
  'default-24th': ['The 24th message of a thread', () => nthMessage(24)],
  'default-hourly': ['Hourly: 1,000 threads', () => newThreads(1000, HOURLY)],
  'default-free-key': ['Hourly, free Gemini key: 500 threads', () => newThreads(500, FREE_KEY)],
  'default-narrow': ['Hourly, 10 Gmail calls at once: 500 threads', () => newThreads(500, NARROW_GMAIL)],
  'default-hourly-day': ['Hourly: a day of 150 mails', () => busyDay(HOURLY)],
} satisfies Record<string, [title: string, measure: () => Measurement]>;

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');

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

/** Measured on this machine. Each gives a sentence. */
export const REAL: Record<string, (mbox?: string) => string> = {
  bundle: () => {
    const code = readFileSync('dist/apps-script/Code.js', 'utf8');
    return `The bundle has ${whole(Buffer.byteLength(code) / 1000)} kB, and loads in ${whole(medianLoadMs(code))} ms.`;
  },
  documents: () => {
    const { one, warm, afterEdit, cold } = draftingTime({ optIns: ALL_ON.optIns, settings: ALL_ON.settings });
    const times = (ms: number) => whole(ms / one);
    return `A drafting run with 500 documents takes ${(warm / one).toFixed(1)} times the processor time of a run with one: ${times(afterEdit)} times after an edit, ${times(cold)} uncached.`;
  },
  try: (mbox) => {
    const { copies, messages, mailboxMegabytes, seconds, peakMegabytes } = measureTry(mbox);
    const source = `${copies} copies of ${mbox ? 'an mbox given with `--mail`' : 'the sample'}`;
    return `\`mailroom try\` on ${whole(messages)} messages (${whole(mailboxMegabytes)} MB, ${source}), with no model, takes ${whole(seconds)} s and ${whole(peakMegabytes)} MB.`;
  },
};
