import { join } from 'node:path';
import type { Cost, Execution } from '../../src/testing/sandbox';
import { type Account, type AccountOptions, sandbox } from '../support/account';
import { fromPerson, lifelikeAnswers, newsletter, nthMail, personalText, QUESTION } from './mail-mix';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export interface Measurement extends Cost {
  runs: number;
  /** From the mail's arrival to the end of the last run. */
  elapsedMs: number;
}

export const HOURLY: AccountOptions = { hourlyTriggersOnly: true };
export const FREE_KEY: AccountOptions = { ...HOURLY, freeGeminiKey: true };
export const NARROW_GMAIL: AccountOptions = { ...HOURLY, quotas: { gmailCallsAtOnce: 10 } };

/** A limit that Mailroom cannot know beforehand is found by being refused. No other refusal may happen. */
function measure(account: Account, work: () => Execution[], limits: AccountOptions = {}): Measurement {
  const isExpected = (status: number) =>
    status < 400 || (status === 429 && Boolean(limits.freeGeminiKey ?? limits.quotas));
  const start = account.google.now();
  const executions = work();
  const failed = executions.find(({ error, requests }) => error || !requests.every(({ status }) => isExpected(status)));
  if (failed)
    throw new Error(
      `A run failed, or was refused by Google: ${JSON.stringify(failed.error ?? failed.requests.findLast(({ status }) => !isExpected(status)))}`,
    );
  const total = (field: keyof Cost) => executions.reduce((sum, { cost }) => sum + cost[field], 0);
  const fields = ['roundTrips', 'gmailUnits', 'modelCalls', 'inputTokens', 'outputTokens', 'ms'] as const;
  const cost = Object.fromEntries(fields.map((field) => [field, total(field)])) as unknown as Cost;
  return { ...cost, runs: executions.length, elapsedMs: account.google.now() - start };
}

const installed = (limits: AccountOptions = {}): Account =>
  sandbox({ script: lifelikeAnswers, recordModel: false, ...limits }).run();

function expectWork(account: Account, threads: number, drafts: number): void {
  const sorted = account.google.mail.threads().filter(({ id }) => account.labelsOf(id).length > 0);
  if (sorted.length !== threads || account.drafts().length !== drafts) {
    throw new Error(
      `Expected ${threads} sorted threads and ${drafts} drafts, not ${sorted.length} and ${account.drafts().length}.`,
    );
  }
}

export function idleRun(): Measurement {
  const account = installed()
    .receive(...Array.from({ length: 30 }, (_, n) => fromPerson(n, QUESTION)))
    .run(2);
  expectWork(account, 30, 30);
  return measure(account, () => [account.attempt()]);
}

export function oneMail(): Measurement {
  const account = installed().receive(newsletter(1));
  const measurement = measure(account, () => [account.attempt()]);
  expectWork(account, 1, 0);
  return measurement;
}

export function newThreads(count: number, limits: AccountOptions = {}): Measurement {
  const interval = (limits.hourlyTriggersOnly ? 60 : 5) * MINUTE;
  const account = installed(limits).receive(...Array.from({ length: count }, (_, n) => nthMail(n)));
  const measurement = measure(
    account,
    () => {
      const executions: Execution[] = [];
      const isDone = () => (executions.at(-1)?.value as { state: string } | undefined)?.state === 'done';
      const start = account.google.now();
      while (!isDone() && executions.length < 100) {
        account.advance(start + (executions.length + 1) * interval - account.google.now());
        executions.push(account.execute('run', { as: 'trigger' }));
      }
      return executions;
    },
    limits,
  );
  expectWork(account, count, count / 5);
  return measurement;
}

/** The cost of the nth message of one conversation, in which every other message is the owner's. */
export function nthMessage(position: number): Measurement {
  const account = installed();
  const thread = account.deliver(fromPerson(0, QUESTION));
  const write = (n: number) =>
    account.receive({ ...fromPerson(0, ''), subject: undefined, text: personalText(n, QUESTION), inReplyTo: thread });
  for (let n = 2; n < position; n++) {
    account.advance(MINUTE);
    if (n % 2 === 1) account.owner.reply(thread, personalText(n, 'Thursday suits me.'));
    else write(n);
  }
  account.run(2);
  write(position);
  const measurement = measure(account, () => [account.attempt()]);
  expectWork(account, 1, 1);
  return measurement;
}

/** Evenly spread mail is the dearest case, as no two mails share a run. */
export function busyDay({ everything }: { everything: boolean }, limits: AccountOptions = {}): Measurement {
  const account = sandbox({ script: lifelikeAnswers, recordModel: false, ...limits });
  if (everything) {
    const folder = account.drive.mount(join(__dirname, '../../examples/folder'));
    account.set({ MAILROOM_FOLDER_URL: folder.url, TODO_FORWARDER_EMAIL: 'tasks@example.net' });
  }
  account.run();
  const start = account.google.now();
  const measurement = measure(account, () =>
    Array.from({ length: 150 }, (_, n) => {
      account.receive(nthMail(n));
      return account.google.runTriggers(Math.max(0, start + ((n + 1) * DAY) / 150 - account.google.now()));
    }).flat(),
  );
  if (account.drafts().length !== 30 || !account.sent().some(({ subject }) => subject.includes('Digest'))) {
    throw new Error('The day ended without its 30 drafts and its digest.');
  }
  return measurement;
}
