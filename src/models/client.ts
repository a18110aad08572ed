// The model as agents see it. `createModels` runs calls in parallel and pauses after an outage, and `createIsolator`
// tells a bad mail from an outage.

import * as v from 'valibot';
import { failure, hasCode, MailroomError, messageOf, type Result, unanswered, unwrap } from '../core/errors';
import { isWorthWaiting, withRetries } from '../core/failures';
import { fingerprint } from '../core/fingerprint';
import { unique, zip } from '../core/lists';
import type { ModelUsage, Question } from '../core/ports/model';
import type { ServiceFinding } from '../core/ports/platform';
import { emailLayer, layer } from '../core/prompt';
import type { BatchingModel } from './each';
import { describeModel, type Endpoint, findEndpoint, type ModelChoice, type ModelDescription } from './endpoint';
import { createSender, type ModelServices, outOfTime, type Sender, type Sent, type Symptom } from './sender';
import { modelSettings } from './settings';
import {
  loadFor,
  pauseError,
  pauseOf,
  type TokenReport,
  tokenReport,
  tokensIn,
  unusableMails,
  withoutPause,
  withPause,
  withPausesEnded,
  withTokens,
  withUnusableMails,
} from './state';

export type { ModelChoice } from './endpoint';

const CALLS_AT_ONCE = 10;
/** A custom base may be one slow machine, where the last call in the queue would time out. */
const CALLS_AT_ONCE_TO_A_CUSTOM_BASE = 2;
/** A model that hangs is given its full time on one try in this many, in case it has only become slow. */
const TRIES_PER_FULL_TIMEOUT = 24;

export interface Models {
  /** Undefined when the owner chose `none`. Throws when the settings name no usable model. */
  forAgent(choice?: ModelChoice, agentId?: string): BatchingModel | undefined;
  describe(): ModelDescription;
  /** Makes one tiny real call, even during a pause, which success lifts. Never throws. */
  check(choice?: ModelChoice): ServiceFinding;
  /** Why the model cannot be asked just now, wrong settings included. Its `retryAt` is the next try. Makes no request. */
  pausedBy(choice?: ModelChoice): MailroomError | undefined;
  /** Lets the next question go out at once, to every model. If it fails, the pause goes on growing. */
  endPauses(): void;
  usageToday(): ModelUsage;
  /** As the provider reported them. */
  tokens(): TokenReport;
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

  function modelAt(endpoint: Endpoint, agentId: string | undefined): BatchingModel {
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
        const before = tokensIn(usageThisExecution());
        results.push(...askTogether(waiting.slice(0, atOnce), endpoint, isolator));
        if (agentId) slot.set(withTokens(state(), agentId, tokensIn(usageThisExecution()) - before));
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
    forAgent(choice, agentId) {
      const endpoint = findEndpoint(settings, choice);
      return endpoint && modelAt(endpoint, agentId);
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
    tokens: () => tokenReport(state()),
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
    return suspects.map(() => unanswered(FAILS_ON_THIS_MAIL[symptom]));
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
