// Sends calls to a model: counts them against the daily limit, sets their timeouts, and notes how each one failed.

import { failure, hasCode, MailroomError, type Result } from '../core/errors';
import type { ModelUsage, Question } from '../core/ports/model';
import type { Clock, Http, Slot } from '../core/ports/platform';
import type { Settings } from '../core/settings/setting';
import { localDate, MINUTE } from '../core/time';
import type { Endpoint } from './endpoint';
import { CHECK_THE_SERVER, exchangeFor, nextMidnight } from './exchange';
import { isVertexAddress } from './providers/gemini';
import { modelSettings } from './settings';
import { addUsage, answerTimeOf, loadFor, type ModelState, NO_USAGE, stateOn, withHalfTheLoad } from './state';

const QUICK_CALL = 10_000;
/** A call that had this long and got nothing has met an outage, not the end of the execution. */
const SLOW_CALL = MINUTE;
/** The least time that a call is given, before that for writing its answer. */
const MIN_TIMEOUT = { usual: MINUTE, trial: 100_000, short: 15_000 };
const TIME_PER_TOKEN = 10;
/** A call is given this many times as long as the last answer took. One machine's times vary most with the prompt. */
const SLOWDOWN_ALLOWED = { provider: 4, customBase: 20 };

/** `short` is for when a hang is expected. A `trial` waits long enough to tell a slow model from a dead one. */
export type TimeoutKind = keyof typeof MIN_TIMEOUT;

/** How a call failed, when the cause could be the mail or the service. `cut-off` is a hang ended by the deadline. */
export type Symptom = 'error' | 'no-connection' | 'hang' | 'cut-off';

export type Sent<T> = Result<T> & { symptom?: Symptom };

export interface ModelServices {
  settings: Settings;
  http: Http;
  clock: Clock;
  timeZone: () => string;
  slot: Slot<ModelState>;
  /** Writes the slot to storage now. */
  persist: () => void;
}

/** Every call to a model goes through here, so that each is counted and has a timeout. */
export interface Sender {
  sendOnce<T>(questions: Question<T>[], endpoint: Endpoint, timeoutKind: TimeoutKind): Sent<T>[];
  budgetError(): MailroomError | undefined;
  state(): ModelState;
  usageThisExecution(): ModelUsage;
}

export const outOfTime = (): Result<never> =>
  failure(new MailroomError('deadline', 'There is no time left to ask the model; the next run goes on.'));

function timeoutError({ host, hasCustomBase }: Endpoint, waited: number): MailroomError {
  const cure = hasCustomBase ? CHECK_THE_SERVER : '';
  return new MailroomError(
    'unavailable',
    `The model at ${host} does not answer: nothing came in ${Math.round(waited / 1000)} seconds. Mail waits and is tried again.${cure}`,
  );
}

/** An error that names no cause in the account, and no time to come back. */
function isUnexplained(answer: Result<unknown>): boolean {
  return !answer.ok && hasCode(answer.error, 'rejected', 'unavailable') && answer.error.retryAt === undefined;
}

export function createSender({ settings, http, clock, timeZone, slot, persist }: ModelServices): Sender {
  let usage = NO_USAGE;
  let timeNeeded = QUICK_CALL;
  let hasHadResponse = false;

  const state = (): ModelState => stateOn(localDate(clock.now(), timeZone()), slot.get());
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
      'model',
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
