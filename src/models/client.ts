import * as v from 'valibot';
import { failure, hasCode, MailroomError, messageOf, type Result, unwrap } from '../core/errors';
import { isWorthWaiting } from '../core/failures';
import type { ModelUsage, Question } from '../core/ports/model';
import type { Finding } from '../core/ports/platform';
import { layer } from '../core/prompt';
import type { BatchingModel } from './each';
import { describeModel, type Endpoint, findEndpoint, type ModelChoice, type ModelDescription } from './endpoint';
import { createIsolator, type Isolator, reachedModel, withHarmlessMail } from './isolation';
import { createSender, type ModelServices, type Sent } from './sender';
import { modelSettings } from './settings';
import { loadFor, pauseError, pauseOf, withoutPause, withPause, withPausesEnded } from './state';

export type { ModelChoice } from './endpoint';

const CALLS_AT_ONCE = 10;
/** A custom base may be one slow machine, where the last call in the queue would time out. */
const CALLS_AT_ONCE_TO_A_CUSTOM_BASE = 2;
/** A model that hangs is given its full time on one try in this many, in case it has only become slow. */
const TRIES_PER_PATIENT_ONE = 24;

export interface Models {
  /** Undefined when the owner chose `none`. Throws when the settings name no usable model. */
  forAgent(choice?: ModelChoice): BatchingModel | undefined;
  describe(): ModelDescription;
  /** Makes one tiny real call, even during a pause, which success lifts. Never throws. */
  check(choice?: ModelChoice): Finding;
  /** Why asking is pointless just now, wrong settings included. Its `retryAt` is the next try. Makes no request. */
  pausedBy(choice?: ModelChoice): MailroomError | undefined;
  /** Lets the next question go out at once, to every model. If it fails, the pause goes on growing. */
  endPauses(): void;
  usageToday(): ModelUsage;
  usageThisExecution(): ModelUsage;
}

/** A request that is turned down even with harmless mail is wrong for this provider or model. */
function asSeenByAgents<T>(sent: Sent<T>): Result<T> {
  if (sent.ok) return sent;
  return failure(sent.error.code === 'rejected' ? new MailroomError('setting', sent.error.message) : sent.error);
}

/** The fault that rules out further calls, and for longest. */
function gravestFault(results: Result<unknown>[]): MailroomError | undefined {
  const faults = results.flatMap((result) => (result.ok || reachedModel(result) ? [] : [result.error]));
  return faults.sort((a, b) => (b.retryAt ?? 0) - (a.retryAt ?? 0))[0];
}

function trialQuestion(): Question<unknown> {
  return {
    prompt: { system: 'Answer in JSON.', stable: [], varying: layer('CHECK', 'Answer {"ok": true}.') },
    schema: v.object({ ok: v.boolean() }),
    answerTokens: 20,
  };
}

export function createModels(services: ModelServices): Models {
  const { settings, clock, slot, persist } = services;
  const { sendOnce, budgetError, state, usageThisExecution } = createSender(services);

  const obstacle = (endpoint: Endpoint): MailroomError | undefined =>
    budgetError() ?? pauseError(state(), endpoint, clock.now());

  /** Our own limits need no pause, and one agent's outsize knowledge is no reason for one. */
  function deservesPause({ code, message }: MailroomError): boolean {
    return code !== 'deadline' && code !== 'knowledge' && message !== budgetError()?.message;
  }

  /** After a hang, a small call with a short timeout goes first. Gives its failure. */
  function probe(question: Question<unknown>, endpoint: Endpoint): Sent<never> | undefined {
    const pause = pauseOf(state(), endpoint);
    if (!pause?.hung || pause.failuresInARow % TRIES_PER_PATIENT_ONE === 0) return undefined;
    const [result] = sendOnce([withHarmlessMail(question)], endpoint, 'short');
    if (result?.ok === false && !reachedModel(result)) return result;
    slot.set(withoutPause(state(), endpoint));
    return undefined;
  }

  /** Asks again after each short rate limit, for as long as waiting brings answers. */
  function askPatiently<T>(questions: Question<T>[], isolator: Isolator, mayWait: boolean): Sent<T>[] {
    const results = isolator.ask(questions);
    const retryAt = gravestFault(results)?.retryAt;
    if (retryAt === undefined || !(mayWait || results.some(reachedModel))) return results;
    const { waited = 0 } = state();
    const wait = Math.max(0, retryAt - clock.now());
    if (!isWorthWaiting(wait, waited, clock)) return results;
    slot.set({ ...state(), waited: waited + wait });
    clock.sleep(wait);
    const left = questions.filter((_, index) => !reachedModel(results[index] as Sent<T>));
    const later = askPatiently(left, isolator, false);
    return results.map((result) => (reachedModel(result) ? result : (later.shift() as Sent<T>)));
  }

  function askTogether<T>(questions: Question<T>[], endpoint: Endpoint, isolator: Isolator): Result<T>[] {
    const startedAt = clock.now();
    const stillDown = probe(questions[0] as Question<T>, endpoint);
    // A limit that has outlasted a wait before is not worth another, until the model has answered again.
    const mayWait = (pauseOf(state(), endpoint)?.failuresInARow ?? 0) < 2;
    const sent = stillDown ? questions.map(() => stillDown) : askPatiently(questions, isolator, mayWait);
    const results = sent.map(asSeenByAgents);
    if (results.some(reachedModel)) slot.set(withoutPause(state(), endpoint));
    const error = gravestFault(results);
    if (!error || !deservesPause(error)) return results;

    const hung = sent.some(({ symptom }) => symptom === 'hang');
    const timeLost = hung || sent.some(({ symptom }) => symptom === 'cut-off') ? clock.now() - startedAt : 0;
    slot.set(withPause(state(), endpoint, { error, hung, timeLost, now: clock.now() }));
    persist();
    const pause = pauseError(state(), endpoint, clock.now()) ?? error;
    return results.map((result) => (reachedModel(result) ? result : failure(pause)));
  }

  function modelAt(endpoint: Endpoint): BatchingModel {
    const isolator = createIsolator((questions, patience) => sendOnce(questions, endpoint, patience), clock);
    const usually = endpoint.hasCustomBase ? CALLS_AT_ONCE_TO_A_CUSTOM_BASE : CALLS_AT_ONCE;
    const losesCallsTogether = (): boolean => isolator.found() === 'hang' || isolator.found() === 'no-connection';

    function ask<T>(questions: Question<T>[]): Result<T>[] {
      const results: Result<T>[] = [];
      while (results.length < questions.length) {
        const waiting = questions.slice(results.length);
        const fault = gravestFault(results) ?? obstacle(endpoint);
        if (fault) return [...results, ...waiting.map(() => failure(fault))];
        const atOnce = losesCallsTogether() ? 1 : Math.ceil(usually * loadFor(state(), endpoint));
        results.push(...askTogether(waiting.slice(0, atOnce), endpoint, isolator));
      }
      return results;
    }

    return { ask, load: loadFor(state(), endpoint), hasHung: () => isolator.found() === 'hang' };
  }

  function tryOut(choice?: ModelChoice): string {
    const endpoint = findEndpoint(settings, choice);
    if (!endpoint) return 'MODEL_PROVIDER is none: plain rules do the work, and no mail goes to a model.';
    const { lastAnswer } = state();
    sendOnce([trialQuestion()], endpoint, 'usual').forEach(unwrap);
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
        return { level: 'ok', subject, message: tryOut(choice) };
      } catch (error) {
        const cure = hasCode(error, 'unanswered') ? ` Set ${subject} to a model that supports JSON schemas.` : '';
        const level = hasCode(error, 'quota', 'deadline') ? 'warning' : 'problem';
        return { level, subject, message: messageOf(error) + cure };
      }
    },
    pausedBy(choice) {
      try {
        const endpoint = findEndpoint(settings, choice);
        return endpoint && obstacle(endpoint);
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
