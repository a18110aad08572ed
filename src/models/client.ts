import * as v from 'valibot';
import { failure, hasCode, MailroomError, messageOf, type Result, unwrap } from '../core/errors';
import type { ModelUsage, Question } from '../core/ports/model';
import type { Finding } from '../core/ports/platform';
import { layer } from '../core/prompt';
import { withRetries } from '../core/retry';
import type { BatchingModel } from './each';
import { describeModel, type Endpoint, findEndpoint, type ModelChoice, type ModelDescription } from './endpoint';
import { createSender, type ModelServices } from './sender';
import { modelSettings } from './settings';
import { loadFor, pauseError, withoutPause, withPause, withPausesEnded } from './state';

export type { ModelChoice } from './endpoint';

const CALLS_AT_ONCE = 10;
/** A custom base may be one slow machine, where the last call in the queue would time out. */
const CALLS_AT_ONCE_TO_A_CUSTOM_BASE = 2;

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

const reachedModel = (result: Result<unknown>): boolean => result.ok || hasCode(result.error, 'unanswered');

/** A request turned down for no known cause is at fault itself only if others like it got through. */
function placeBlame<T>(results: Result<T>[]): Result<T>[] {
  const othersGotThrough = results.some(({ ok }) => ok);
  return results.map((result) => {
    if (result.ok || result.error.code !== 'rejected') return result;
    return failure(
      othersGotThrough
        ? new MailroomError('unanswered', 'The provider turned down this request, though it took others.')
        : new MailroomError('setting', result.error.message),
    );
  });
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

  /** Our own limits need no pause, one agent's outsize knowledge is no reason for one, and nor is a lone glitch. */
  function deservesPause(fault: MailroomError, modelIsUp: boolean): boolean {
    if (fault.code === 'deadline' || fault.code === 'knowledge') return false;
    if (fault.code === 'quota') return fault.message !== budgetError()?.message;
    return fault.code !== 'unavailable' || !modelIsUp;
  }

  function askTogether<T>(questions: Question<T>[], endpoint: Endpoint): Result<T>[] {
    const results = placeBlame(withRetries(questions, (some) => sendOnce(some, endpoint), clock));
    const modelIsUp = results.some(reachedModel);
    if (modelIsUp) slot.set(withoutPause(state(), endpoint));
    const fault = gravestFault(results);
    if (fault && deservesPause(fault, modelIsUp)) {
      slot.set(withPause(state(), endpoint, fault, clock.now()));
      persist();
    }
    return results;
  }

  function ask<T>(questions: Question<T>[], endpoint: Endpoint): Result<T>[] {
    const usually = endpoint.hasCustomBase ? CALLS_AT_ONCE_TO_A_CUSTOM_BASE : CALLS_AT_ONCE;
    const atOnce = Math.ceil(usually * loadFor(state(), endpoint));
    const results: Result<T>[] = [];
    while (results.length < questions.length) {
      const waiting = questions.slice(results.length);
      const fault = gravestFault(results) ?? obstacle(endpoint);
      if (fault) return [...results, ...waiting.map(() => failure(fault))];
      results.push(...askTogether(waiting.slice(0, atOnce), endpoint));
    }
    return results;
  }

  function tryOut(choice?: ModelChoice): string {
    const endpoint = findEndpoint(settings, choice);
    if (!endpoint) return 'MODEL_PROVIDER is none: plain rules do the work, and no mail goes to a model.';
    sendOnce([trialQuestion()], endpoint).forEach(unwrap);
    slot.set(withoutPause(state(), endpoint));
    persist();
    return `${endpoint.model} answers at ${endpoint.host}.`;
  }

  return {
    forAgent(choice) {
      const endpoint = findEndpoint(settings, choice);
      return endpoint && { ask: (questions) => ask(questions, endpoint), load: loadFor(state(), endpoint) };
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
