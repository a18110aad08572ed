// The model as agents see it, in three layers: `createModels` runs calls in parallel and pauses after an outage,
// `createIsolator` tells a bad mail from an outage, and `createSender` counts and sends each call.

import * as v from 'valibot';
import { failure, hasCode, MailroomError, messageOf, type Result, unwrap } from '../core/errors';
import { isWorthWaiting, withRetries } from '../core/failures';
import { fingerprint } from '../core/fingerprint';
import { unique, zip } from '../core/lists';
import type { ModelUsage, Question } from '../core/ports/model';
import type { Clock, Finding, Http, Slot } from '../core/ports/platform';
import { emailLayer, layer } from '../core/prompt';
import type { Settings } from '../core/settings/setting';
import { localTime, MINUTE } from '../core/time';
import { nextMidnight } from './diagnosis';
import type { BatchingModel } from './each';
import { describeModel, type Endpoint, findEndpoint, type ModelChoice, type ModelDescription } from './endpoint';
import { exchangeFor } from './exchange';
import { isVertexAddress } from './providers/gemini';
import { modelSettings } from './settings';
import {
  addUsage,
  answerTimeOf,
  loadFor,
  type ModelState,
  NO_USAGE,
  pauseError,
  pauseOf,
  stateOn,
  unusableMails,
  withHalfTheLoad,
  withoutPause,
  withPause,
  withPausesEnded,
  withUnusableMails,
} from './state';

export type { ModelChoice } from './endpoint';

const CALLS_AT_ONCE = 10;
/** A custom base may be one slow machine, where the last call in the queue would time out. */
const CALLS_AT_ONCE_TO_A_CUSTOM_BASE = 2;
/** A model that hangs is given its full time on one try in this many, in case it has only become slow. */
const TRIES_PER_FULL_TIMEOUT = 24;

export interface ModelServices {
  settings: Settings;
  http: Http;
  clock: Clock;
  timeZone: () => string;
  slot: Slot<ModelState>;
  /** Writes the slot to storage now. */
  persist: () => void;
}

export interface Models {
  /** Undefined when the owner chose `none`. Throws when the settings name no usable model. */
  forAgent(choice?: ModelChoice): BatchingModel | undefined;
  describe(): ModelDescription;
  /** Makes one tiny real call, even during a pause, which success lifts. Never throws. */
  check(choice?: ModelChoice): Finding;
  /** Why the model cannot be asked just now, wrong settings included. Its `retryAt` is the next try. Makes no request. */
  pausedBy(choice?: ModelChoice): MailroomError | undefined;
  /** Lets the next question go out at once, to every model. If it fails, the pause goes on growing. */
  endPauses(): void;
  usageToday(): ModelUsage;
  usageThisExecution(): ModelUsage;
}

/** A request that is turned down even with harmless mail is wrong for this provider or model. */
function toAgentResult<T>(sent: Sent<T>): Result<T> {
  if (sent.ok) return sent;
  return failure(sent.error.code === 'rejected' ? new MailroomError('setting', sent.error.message) : sent.error);
}

/** Of the errors that rule out further calls, the one that lasts longest. */
function longestOutage(results: Result<unknown>[]): MailroomError | undefined {
  const errors = results.flatMap((result) => (result.ok || reachedModel(result) ? [] : [result.error]));
  return errors.sort((a, b) => (b.retryAt ?? 0) - (a.retryAt ?? 0))[0];
}

function checkQuestion(): Question<unknown> {
  return {
    prompt: { system: 'Answer in JSON.', stable: [], varying: layer('CHECK', 'Answer {"ok": true}.') },
    schema: v.object({ ok: v.boolean() }),
    answerTokens: 20,
  };
}

export function createModels(services: ModelServices): Models {
  const { settings, clock, slot, persist } = services;
  const sender = createSender(services);
  const { sendOnce, budgetError, state, usageThisExecution } = sender;

  const blockingError = (endpoint: Endpoint): MailroomError | undefined =>
    budgetError() ?? pauseError(state(), endpoint, clock.now());

  /** A deadline, the daily limit and one agent's oversized knowledge say nothing about the provider. */
  function shouldPause({ code, message }: MailroomError): boolean {
    return code !== 'deadline' && code !== 'knowledge' && message !== budgetError()?.message;
  }

  /** After a hang, a small call with a short timeout goes first. Gives its failure. */
  function probe(question: Question<unknown>, endpoint: Endpoint): Sent<never> | undefined {
    const pause = pauseOf(state(), endpoint);
    if (!pause?.hung || pause.failuresInARow % TRIES_PER_FULL_TIMEOUT === 0) return undefined;
    const [result] = sendOnce([withHarmlessMail(question)], endpoint, 'short');
    if (result?.ok === false && !reachedModel(result)) return result;
    slot.set(withoutPause(state(), endpoint));
    return undefined;
  }

  /** Asks again after each short rate limit, for as long as waiting brings answers. */
  function askThroughRateLimits<T>(questions: Question<T>[], isolator: Isolator, mayWait: boolean): Sent<T>[] {
    const results = isolator.ask(questions);
    const retryAt = longestOutage(results)?.retryAt;
    if (retryAt === undefined || !(mayWait || results.some(reachedModel))) return results;
    const { waited = 0 } = state();
    const wait = Math.max(0, retryAt - clock.now());
    if (!isWorthWaiting(wait, waited, clock)) return results;
    slot.set({ ...state(), waited: waited + wait });
    clock.sleep(wait);
    const left = questions.filter((_, index) => !reachedModel(results[index] as Sent<T>));
    const later = askThroughRateLimits(left, isolator, false);
    return results.map((result) => (reachedModel(result) ? result : (later.shift() as Sent<T>)));
  }

  function askTogether<T>(questions: Question<T>[], endpoint: Endpoint, isolator: Isolator): Result<T>[] {
    const startedAt = clock.now();
    const stillDown = probe(questions[0] as Question<T>, endpoint);
    // A limit that has outlasted a wait before is not worth another, until the model has answered again.
    const mayWait = (pauseOf(state(), endpoint)?.failuresInARow ?? 0) < 2;
    const sent = stillDown ? questions.map(() => stillDown) : askThroughRateLimits(questions, isolator, mayWait);
    const results = sent.map(toAgentResult);
    if (results.some(reachedModel)) slot.set(withoutPause(state(), endpoint));
    const error = longestOutage(results);
    if (!error || !shouldPause(error)) return results;

    const hung = sent.some(({ symptom }) => symptom === 'hang');
    const timeLost = hung || sent.some(({ symptom }) => symptom === 'cut-off') ? clock.now() - startedAt : 0;
    slot.set(withPause(state(), endpoint, { error, hung, timeLost, now: clock.now() }));
    persist();
    const pause = pauseError(state(), endpoint, clock.now()) ?? error;
    return results.map((result) => (reachedModel(result) ? result : failure(pause)));
  }

  function modelAt(endpoint: Endpoint): BatchingModel {
    const isolator = createIsolator(sender, endpoint, services);
    const usually = endpoint.hasCustomBase ? CALLS_AT_ONCE_TO_A_CUSTOM_BASE : CALLS_AT_ONCE;
    const losesCallsTogether = (): boolean => isolator.found() === 'hang' || isolator.found() === 'no-connection';

    function ask<T>(questions: Question<T>[]): Result<T>[] {
      const results: Result<T>[] = [];
      while (results.length < questions.length) {
        const waiting = questions.slice(results.length);
        const outage = longestOutage(results) ?? blockingError(endpoint);
        if (outage) return [...results, ...waiting.map(() => failure(outage))];
        const atOnce = losesCallsTogether() ? 1 : Math.ceil(usually * loadFor(state(), endpoint));
        results.push(...askTogether(waiting.slice(0, atOnce), endpoint, isolator));
      }
      return results;
    }

    return { ask, load: loadFor(state(), endpoint), hasHung: () => isolator.found() === 'hang' };
  }

  function checkModel(choice?: ModelChoice): string {
    const endpoint = findEndpoint(settings, choice);
    if (!endpoint) return 'MODEL_PROVIDER is none: plain rules do the work, and no mail goes to a model.';
    const { lastAnswer } = state();
    sendOnce([checkQuestion()], endpoint, 'usual').forEach(unwrap);
    // So small a call says nothing of how long a real one takes.
    slot.set({ ...withoutPause(state(), endpoint), lastAnswer });
    persist();
    return `${endpoint.model} answers at ${endpoint.host}.`;
  }

  return {
    forAgent(choice) {
      const endpoint = findEndpoint(settings, choice);
      return endpoint && modelAt(endpoint);
    },
    describe: () => describeModel(settings),
    check(choice) {
      const subject = choice?.setting ?? modelSettings.model.name;
      try {
        return { level: 'ok', subject, message: checkModel(choice) };
      } catch (error) {
        const cure = hasCode(error, 'unanswered') ? ` Set ${subject} to a model that supports JSON schemas.` : '';
        const level = hasCode(error, 'quota', 'deadline') ? 'warning' : 'problem';
        return { level, subject, message: messageOf(error) + cure };
      }
    },
    pausedBy(choice) {
      try {
        const endpoint = findEndpoint(settings, choice);
        return endpoint && blockingError(endpoint);
      } catch (error) {
        if (hasCode(error, 'setting')) return error;
        throw error;
      }
    },
    endPauses: () => slot.set(withPausesEnded(state())),
    usageToday: () => state().usage,
    usageThisExecution,
  };
}

// Telling a bad mail from an outage.

const TRIAL_ANSWER_TOKENS = 100;
/** How many different mails must get unusable answers in a row before the model is suspected. */
const UNUSABLE_BEFORE_TRIAL = 5;
const HARMLESS_MAIL = { id: 'm1', from: 'sam@example.com', subject: 'Hello', text: 'Thank you.' };

const FAILS_ON_THIS_MAIL: Record<Exclude<Symptom, 'cut-off'>, string> = {
  error: 'The provider fails on this, though it answers about other mail.',
  'no-connection': 'The provider drops the connection on this, though it answers about other mail.',
  hang: 'The model hangs on this, though it answers about other mail.',
};

const reachedModel = (result: Result<unknown>): boolean => result.ok || hasCode(result.error, 'unanswered');

/** The same instructions, knowledge and schema, so that nothing but the mail can explain a different outcome. */
function withHarmlessMail({ prompt, schema }: Question<unknown>): Question<unknown> {
  return { prompt: { ...prompt, varying: emailLayer([HARMLESS_MAIL]) }, schema, answerTokens: TRIAL_ANSWER_TOKENS };
}

const isUnanswered = (result?: Result<unknown>): boolean => result?.ok === false && reachedModel(result);

/** One for each mail of a batch, or one for a whole conversation. Ids are left out, since they are only positions. */
function mailFingerprints({ prompt, isBatch }: Question<unknown>): string[] {
  const data = prompt.varying.find(({ sources }) => sources.includes('Gmail'))?.text;
  const items = data?.split('\n').slice(1) ?? [];
  const mails = items.map((item) => item.replace(/"id":"[^"]*"/, ''));
  return (isBatch || mails.length === 0 ? mails : [mails.join('')]).map(fingerprint);
}

function unusableModelError({ message }: MailroomError): MailroomError {
  return new MailroomError(
    'unavailable',
    `The model gives no usable answer, even about a harmless mail. ${message} Mail waits and is tried again. If this lasts, choose another model.`,
  );
}

/** Asks questions, and finds out whether a failure with no stated cause is caused by the mail or by the service. */
interface Isolator {
  /** A failure that the mail causes comes back as `unanswered`. */
  ask<T>(questions: Question<T>[]): Sent<T>[];
  /** How some mail has made the provider fail, once a trial call has shown that the provider works. */
  found(): Symptom | undefined;
}

function createIsolator(sender: Sender, endpoint: Endpoint, { clock, slot }: ModelServices): Isolator {
  let found: Symptom | undefined;
  /** The system prompts that have had a usable answer in this execution. */
  const provenPrompts = new Set<string>();

  function tryHarmlessMail(question: Question<unknown>): Sent<unknown> {
    const [trial] = sender.sendOnce([withHarmlessMail(question)], endpoint, 'trial') as [Sent<unknown>];
    if (trial.ok) noteUsable(question);
    return trial;
  }

  function noteUsable({ prompt: { system } }: Question<unknown>): void {
    if (provenPrompts.has(system)) return;
    provenPrompts.add(system);
    slot.set(withUnusableMails(sender.state(), endpoint, system, []));
  }

  /** Gives how many different mails have had unusable answers since the task's last usable one. */
  function noteUnusable(question: Question<unknown>): number {
    const { system } = question.prompt;
    const earlier = unusableMails(sender.state(), endpoint, system);
    const mails = unique([...earlier, ...mailFingerprints(question)]).slice(0, UNUSABLE_BEFORE_TRIAL);
    slot.set(withUnusableMails(sender.state(), endpoint, system, mails));
    return mails.length;
  }

  /** Unusable answers about a few mails count against those mails. About many, the model itself is tested. */
  function confirmUnanswered<T>(questions: Question<T>[], results: Sent<T>[]): Sent<T>[] {
    questions.filter((_, index) => results[index]?.ok).forEach(noteUsable);
    const inDoubt = questions.filter(
      (question, index) =>
        isUnanswered(results[index]) &&
        !provenPrompts.has(question.prompt.system) &&
        mailFingerprints(question).length > 0,
    );
    const [suspect] = inDoubt.filter((question) => noteUnusable(question) >= UNUSABLE_BEFORE_TRIAL);
    const trial = suspect && tryHarmlessMail(suspect);
    if (!trial || trial.ok) return results;
    const outage = isUnanswered(trial) ? failure(unusableModelError(trial.error)) : trial;
    return zip(questions, results).map(([question, result]) => (inDoubt.includes(question) ? outage : result));
  }

  /** A hang is too costly to repeat, and once some mail is known to be bad, repeating only slows the search for it. */
  const isWorthRepeating = ({ symptom }: Sent<unknown>): boolean =>
    !symptom || (!found && (symptom === 'error' || symptom === 'no-connection'));

  /** Calls that go out together are lost together when one gets no response, so those are repeated one by one. */
  function askAgain<T>(suspects: Question<T>[]): Sent<T>[] {
    if (found === 'error') return ask(suspects);
    const results: Sent<T>[] = [];
    for (const question of suspects) {
      const outage = results.find((result) => !reachedModel(result));
      results.push(...(outage ? [outage] : ask([question])));
    }
    return results;
  }

  function explain<T>(suspects: Question<T>[], failed: Sent<T>, symptom: Symptom): Sent<T>[] {
    const [first] = suspects as [Question<T>];
    const trial = tryHarmlessMail(first);
    if (!trial.ok && !reachedModel(trial))
      return suspects.map(() => (trial.symptom || hasCode(trial.error, 'deadline') ? failed : trial));
    if (symptom === 'cut-off') return suspects.map(outOfTime);

    // The first failure may have been an outage that has just ended. A batch needs no second try: its halves get one.
    const isConfirmed = found === symptom || suspects.every(({ isBatch }) => isBatch);
    found = symptom;
    if (!isConfirmed || (symptom !== 'error' && suspects.length > 1)) return askAgain(suspects);
    return suspects.map(() => failure(new MailroomError('unanswered', FAILS_ON_THIS_MAIL[symptom])));
  }

  function ask<T>(questions: Question<T>[]): Sent<T>[] {
    const timeoutKind = found === 'hang' ? 'short' : 'usual';
    const results = withRetries(
      questions,
      (some) => sender.sendOnce(some, endpoint, timeoutKind),
      clock,
      isWorthRepeating,
    );
    const failed = results.find(({ symptom }) => symptom);
    if (!failed?.symptom) return results;
    const suspects = questions.filter((_, index) => results[index]?.symptom);
    const explained = explain(suspects, failed, failed.symptom);
    return results.map((result) => (result.symptom ? (explained.shift() as Sent<T>) : result));
  }

  return { ask: (questions) => confirmUnanswered(questions, ask(questions)), found: () => found };
}

// Counting and sending calls.

const QUICK_CALL = 10_000;
/** A call that had this long and got nothing has met an outage, not the end of the execution. */
const SLOW_CALL = MINUTE;
/** The least time that a call is given, before that for writing its answer. */
const MIN_TIMEOUT = { usual: MINUTE, trial: 100_000, short: 15_000 };
const TIME_PER_TOKEN = 10;
/** A call is given this many times as long as the last answer took. One machine's times vary most with the prompt. */
const SLOWDOWN_ALLOWED = { provider: 4, customBase: 20 };

/** `short` is for when a hang is expected. A `trial` waits long enough to tell a slow model from a dead one. */
type TimeoutKind = keyof typeof MIN_TIMEOUT;

/** How a call failed, when the cause could be the mail or the service. `cut-off` is a hang ended by the deadline. */
type Symptom = 'error' | 'no-connection' | 'hang' | 'cut-off';

type Sent<T> = Result<T> & { symptom?: Symptom };

/** Every call to a model goes through here, so that each is counted and has a timeout. */
interface Sender {
  sendOnce<T>(questions: Question<T>[], endpoint: Endpoint, timeoutKind: TimeoutKind): Sent<T>[];
  budgetError(): MailroomError | undefined;
  state(): ModelState;
  usageThisExecution(): ModelUsage;
}

const outOfTime = (): Result<never> =>
  failure(new MailroomError('deadline', 'There is no time left to ask the model; the next run goes on.'));

function timeoutError({ host, hasCustomBase }: Endpoint, waited: number): MailroomError {
  const cure = hasCustomBase ? ' Check MODEL_BASE_URL, and that its server is running.' : '';
  return new MailroomError(
    'unavailable',
    `The model at ${host} does not answer: nothing came in ${Math.round(waited / 1000)} seconds. Mail waits and is tried again.${cure}`,
  );
}

/** An error that names no cause in the account, and no time to come back. */
function isUnexplained(answer: Result<unknown>): boolean {
  return !answer.ok && hasCode(answer.error, 'rejected', 'unavailable') && answer.error.retryAt === undefined;
}

function createSender({ settings, http, clock, timeZone, slot, persist }: ModelServices): Sender {
  let usage = NO_USAGE;
  let timeNeeded = QUICK_CALL;
  let hasHadResponse = false;

  const state = (): ModelState => stateOn(localTime(clock.now(), timeZone()).date, slot.get());
  const callsLeft = (): number => Math.max(0, settings.get(modelSettings.dailyCalls) - state().usage.calls);

  function count(more: Partial<ModelUsage>): void {
    const today = state();
    usage = addUsage(usage, more);
    slot.set({ ...today, usage: addUsage(today.usage, more) });
  }

  function dailyLimitError(): MailroomError {
    return new MailroomError(
      'quota',
      `Today's ${settings.get(modelSettings.dailyCalls)} model calls are used up. Mail waits until midnight; raise DAILY_MODEL_CALLS to go on now.`,
      nextMidnight(clock.now(), timeZone()),
    );
  }

  /** The owner's token opens their mailbox, so no other address gets it, whatever the settings say. */
  function credentialFor({ adapter, key, url }: Endpoint): string | undefined {
    if (adapter.keySetting) return key;
    return isVertexAddress(url) ? http.googleToken() : undefined;
  }

  /** Infinite for a server of unknown speed, which may need the whole execution. */
  function timeoutFor(questions: Question<unknown>[], endpoint: Endpoint, timeoutKind: TimeoutKind): number {
    const { hasCustomBase } = endpoint;
    const lastTook = answerTimeOf(state(), endpoint) ?? (hasCustomBase ? Number.POSITIVE_INFINITY : 0);
    const slowest = lastTook * (hasCustomBase ? SLOWDOWN_ALLOWED.customBase : SLOWDOWN_ALLOWED.provider);
    const tokens = Math.max(...questions.map(({ answerTokens }) => answerTokens));
    return Math.max(MIN_TIMEOUT[timeoutKind], slowest) + tokens * TIME_PER_TOKEN;
  }

  /** What it means that calls got no response after `took` milliseconds. Undefined if they only lacked time. */
  function symptomOfNoResponse(took: number, timeout: number, endpoint: Endpoint): Symptom | undefined {
    const ranOutOfTime = clock.timeLeft() < 1000 && took < timeout - 1000;
    if (!ranOutOfTime) return took < QUICK_CALL ? 'no-connection' : 'hang';
    const couldBeWorking = hasHadResponse || took < (answerTimeOf(state(), endpoint) ?? 0);
    return took < SLOW_CALL && couldBeWorking ? undefined : 'cut-off';
  }

  function send<T>(questions: Question<T>[], endpoint: Endpoint, timeoutKind: TimeoutKind): Sent<T>[] {
    const credential = credentialFor(endpoint);
    const load = loadFor(state(), endpoint);
    const exchanges = questions.map((question) => exchangeFor(question, endpoint, credential, load));
    const timeout = timeoutFor(questions, endpoint, timeoutKind);
    // An execution that dies during the calls has still made them.
    count({ calls: exchanges.length });
    persist();
    const startedAt = clock.now();
    const responses = http.send(exchanges.map(({ request }) => ({ ...request, timeout })));
    const took = clock.now() - startedAt;
    if (responses.some(({ ok }) => ok)) {
      hasHadResponse = true;
      timeNeeded = Math.min(Math.max(took, QUICK_CALL), SLOW_CALL);
    }
    // These calls used the whole execution and would do so again, so a self-hosted server gets less at once.
    if (clock.timeLeft() < 1000 && took >= SLOW_CALL && !hasHadResponse && endpoint.hasCustomBase) {
      slot.set(withHalfTheLoad(state(), endpoint));
    }

    return exchanges.map((exchange, index): Sent<T> => {
      const response = responses[index] ?? outOfTime();
      const { answer, reply, isRateLimit } = exchange.read(response, clock.now());
      if (reply) {
        count({ inputTokens: reply.inputTokens, outputTokens: reply.outputTokens });
        slot.set({ ...state(), lastAnswer: { host: endpoint.host, took } });
      }
      if (isRateLimit || !isUnexplained(answer)) return answer;
      if (response.ok) return { ...answer, symptom: 'error' };
      const symptom = symptomOfNoResponse(took, timeout, endpoint);
      if (!symptom) return outOfTime();
      return { ...(symptom === 'no-connection' ? answer : failure(timeoutError(endpoint, took))), symptom };
    });
  }

  return {
    sendOnce(questions, endpoint, timeoutKind) {
      // Even when time is up a request gets a few seconds, which is enough for a trial to show that the model works.
      if (clock.timeLeft() < (timeoutKind === 'trial' ? -1000 : timeNeeded)) return questions.map(outOfTime);
      const affordable = questions.slice(0, callsLeft());
      const answers = affordable.length > 0 ? send(affordable, endpoint, timeoutKind) : [];
      return questions.map((_, index) => answers[index] ?? failure(dailyLimitError()));
    },
    budgetError: () => (callsLeft() === 0 ? dailyLimitError() : undefined),
    state,
    usageThisExecution: () => usage,
  };
}
