// What the benchmark puts the bundle through. Each workload also checks that the work was done.
import type { Cost, Execution } from '../../src/testing/sandbox';
import { estimateTokens } from '../../src/testing/sandbox/cost-model';
import { type Account, type AccountOptions, type Email, sandbox } from '../support/account';
import { isDigesting, isDrafting, isSorting } from '../support/default-answers';
import { addDocuments } from './knowledge';
import {
  addPast,
  fromPerson,
  lifelikeAnswers,
  newsletter,
  nthMail,
  personalText,
  QUESTION,
  withImportantMail,
} from './mail-mix';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export interface Measurement extends Cost {
  runs: number;
  /** From the mail's arrival to the end of the last run. */
  elapsedMs: number;
}

export interface Scenario extends AccountOptions {
  /** The one in `examples`, or one of 500 documents. */
  folder?: 'sample' | 'large';
  /** The owner has written to every person among the senders. */
  knowsPeople?: boolean;
  mail?: (n: number) => Email;
  /** Moves the day's mails by up to a minute, so that some just miss a run. */
  hasJitter?: boolean;
}

export const HOURLY: Scenario = { hourlyTriggersOnly: true };
export const FREE_KEY: Scenario = { ...HOURLY, freeGeminiKey: true };
export const NARROW_GMAIL: Scenario = { ...HOURLY, quotas: { gmailCallsAtOnce: 10 } };
export const FORWARDING: Scenario = { folder: 'sample', settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } };

/** Every agent but the forwarder, whose job Google Tasks does here. */
export const ALL_ON: Scenario = {
  folder: 'sample',
  optIns: ['tasks'],
  script: withImportantMail,
  settings: { SCREENER_ENABLED: 'true', TASKS_ENABLED: 'true', NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x' },
};
export const KNOWN: Scenario = { ...ALL_ON, knowsPeople: true };
export const EVERY_MINUTE: Scenario = {
  ...KNOWN,
  hasJitter: true,
  settings: { ...KNOWN.settings, RUN_EVERY_MINUTES: '1' },
};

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

/** An account after its first run. `mails` says how many are to come. */
function installed({ folder, knowsPeople, ...options }: Scenario = {}, mails = 0): Account {
  const account = sandbox({ script: lifelikeAnswers, recordModel: false, ...options });
  if (folder === 'large') addDocuments(account);
  if (folder === 'sample') account.set({ MAILROOM_FOLDER_URL: account.drive.mount('examples/folder').url });
  if (knowsPeople) addPast(account, mails);
  return account.run();
}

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

/** A day without mail, while drafts and todos wait on the owner. The run that sends the digest is not idle. */
export function idleDay(scenario: Scenario): Measurement {
  const account = installed(scenario)
    .receive(...Array.from({ length: 30 }, (_, n) => nthMail(n)))
    .run(2);
  expectWork(account, 30, 6);
  const isIdle = ({ value }: Execution) => (value as { actions: unknown[] }).actions.length === 0;
  return measure(account, () => account.google.runTriggers(DAY).filter(isIdle));
}

export function oneMail(scenario?: Scenario): Measurement {
  const account = installed(scenario).receive(newsletter(1));
  const measurement = measure(account, () => [account.attempt()]);
  expectWork(account, 1, 0);
  return measurement;
}

function clearBacklog(account: Account, count: number, scenario: Scenario): Measurement {
  const interval = (scenario.hourlyTriggersOnly ? 60 : 5) * MINUTE;
  account.receive(...Array.from({ length: count }, (_, n) => (scenario.mail ?? nthMail)(n)));
  const work = () => {
    const executions: Execution[] = [];
    const isDone = () => (executions.at(-1)?.value as { state: string } | undefined)?.state === 'done';
    const start = account.google.now();
    while (!isDone() && executions.length < 100) {
      account.advance(start + (executions.length + 1) * interval - account.google.now());
      executions.push(account.execute('run', { as: 'trigger' }));
    }
    return executions;
  };
  return measure(account, work, scenario);
}

export function newThreads(count: number, scenario: Scenario = {}): Measurement {
  const account = installed(scenario, count);
  const measurement = clearBacklog(account, count, scenario);
  expectWork(account, count, count / 5);
  return measurement;
}

/** As `newThreads`, for a Mailroom that has drafted for someone else before, and knows what that costs. */
export function afterFirstDraft(count: number, scenario: Scenario): Measurement {
  const account = installed(scenario, count + 5)
    .receive(nthMail(count + 1))
    .run();
  const measurement = clearBacklog(account, count, scenario);
  expectWork(account, count + 1, count / 5 + 1);
  return measurement;
}

/** The owner has sent yesterday's drafts, so each of those people has a reply that is new. Google's cache has expired. */
export function dayLater(count: number, scenario: Scenario): Measurement {
  const account = installed(scenario, count);
  clearBacklog(account, count, scenario);
  for (const draft of account.drafts()) account.owner.send(draft);
  account.run(2).advance(DAY).run(2);
  const measurement = clearBacklog(account, count, scenario);
  // The threads that were answered have lost their label.
  expectWork(account, 2 * count - count / 5, count / 5);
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

type Tokens = Pick<Cost, 'inputTokens' | 'outputTokens'>;

export interface Day extends Measurement {
  /** The longest time from a mail to its draft. */
  slowestDraftMs: number;
  tokensByAgent: Record<string, Tokens>;
}

function agentBehind(call): string {
  if (isSorting(call)) return 'sorting';
  if (isDrafting(call)) return 'drafting';
  return isDigesting(call) ? 'the digest' : 'other agents';
}

/** 150 mails, spread evenly. That is the dearest case, as no two mails share a run. */
export function busyDay(scenario: Scenario = {}): Day {
  const { script = lifelikeAnswers, mail = nthMail } = scenario;
  const account = installed(scenario, 150);
  const tokensByAgent: Day['tokensByAgent'] = {};
  account.answerWith((call) => {
    const answer = script(call);
    const { inputTokens = 0, outputTokens = 0 } = tokensByAgent[agentBehind(call)] ?? {};
    tokensByAgent[agentBehind(call)] = {
      inputTokens: inputTokens + estimateTokens(call.system + call.user),
      outputTokens: outputTokens + estimateTokens(JSON.stringify(answer)),
    };
    return answer;
  });

  const start = account.google.now();
  const executions: Execution[] = [];
  const measurement = measure(account, () => {
    for (let n = 0; n < 150; n++) {
      account.receive(mail(n));
      const next = start + ((n + 1) * DAY) / 150 - (scenario.hasJitter ? (n * MINUTE) / 150 : 0);
      executions.push(...account.google.runTriggers(Math.max(0, next - account.google.now())));
    }
    return executions;
  });
  if (account.drafts().length !== 30 || !account.sent().some(({ subject }) => subject.includes('Digest'))) {
    throw new Error('The day ended without its 30 drafts and its digest.');
  }
  const uploads = executions.flatMap(({ requests }) => requests).filter(({ url }) => url.includes('/upload/drive/'));
  const files = Array.from({ length: 150 }, (_, n) => mail(n).attachments ?? []).flat();
  if (uploads.length !== files.length) throw new Error(`${uploads.length} of ${files.length} files were converted.`);
  const delays = account.drafts().map((draft) => draft.date - account.messagesOf(draft)[0].date);
  return { ...measurement, slowestDraftMs: Math.max(...delays), tokensByAgent };
}
