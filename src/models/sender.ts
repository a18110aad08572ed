import { failure, hasCode, MailroomError, type Result } from '../core/errors';
import { localTime, MINUTE } from '../core/local-time';
import type { ModelUsage, Question } from '../core/ports/model';
import type { Clock, Http, Slot } from '../core/ports/platform';
import type { Settings } from '../core/settings/setting';
import { nextMidnight } from './diagnosis';
import type { Endpoint } from './endpoint';
import { exchangeFor } from './exchange';
import { isVertexAddress } from './providers/vertex';
import { modelSettings } from './settings';
import { addUsage, loadFor, type ModelState, NO_USAGE, stateOn, withHalfTheLoad } from './state';

const QUICK_CALL = 10_000;
/** A call that had this long and got nothing has met an outage, not the end of the execution. */
const SLOW_CALL = MINUTE;

export interface ModelServices {
  settings: Settings;
  http: Http;
  clock: Clock;
  timeZone: () => string;
  slot: Slot<ModelState>;
  /** Writes the slot to storage now. */
  persist: () => void;
}

/** The only way out to a model, so that every call is counted and has its time. */
export interface Sender {
  sendOnce<T>(questions: Question<T>[], endpoint: Endpoint): Result<T>[];
  budgetError(): MailroomError | undefined;
  state(): ModelState;
  usageThisExecution(): ModelUsage;
}

const outOfTime = (): Result<never> =>
  failure(new MailroomError('deadline', 'There is no time left to ask the model; the next run goes on.'));

export function createSender({ settings, http, clock, timeZone, slot, persist }: ModelServices): Sender {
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

  function budgetSpent(): MailroomError {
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

  function send<T>(questions: Question<T>[], endpoint: Endpoint): Result<T>[] {
    const credential = credentialFor(endpoint);
    const load = loadFor(state(), endpoint);
    const exchanges = questions.map((question) => exchangeFor(question, endpoint, credential, load));
    // An execution that dies during the calls has still made them.
    count({ calls: exchanges.length });
    persist();
    const startedAt = clock.now();
    const responses = http.send(exchanges.map(({ request }) => request));
    const took = clock.now() - startedAt;
    timeNeeded = Math.min(Math.max(took, QUICK_CALL), SLOW_CALL);
    const ranOutOfTime = clock.timeLeft() < 1000;
    const wasCutOff = ranOutOfTime && took < SLOW_CALL;
    hasHadResponse ||= responses.some(({ ok }) => ok);
    // These calls had the execution to themselves, and would outlast the next too. No provider's own server is so slow.
    if (ranOutOfTime && !wasCutOff && !hasHadResponse && endpoint.hasCustomBase) {
      slot.set(withHalfTheLoad(state(), endpoint));
    }

    return exchanges.map((exchange, index) => {
      const response = responses[index] ?? outOfTime();
      if (wasCutOff && !response.ok && hasCode(response.error, 'unavailable')) return outOfTime();
      const { answer, reply } = exchange.read(response, clock.now());
      if (reply) count({ inputTokens: reply.inputTokens, outputTokens: reply.outputTokens });
      return answer;
    });
  }

  return {
    sendOnce(questions, endpoint) {
      if (clock.timeLeft() < timeNeeded) return questions.map(outOfTime);
      const affordable = questions.slice(0, callsLeft());
      const answers = affordable.length > 0 ? send(affordable, endpoint) : [];
      return questions.map((_, index) => answers[index] ?? failure(budgetSpent()));
    },
    budgetError: () => (callsLeft() === 0 ? budgetSpent() : undefined),
    state,
    usageThisExecution: () => usage,
  };
}
