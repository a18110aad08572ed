import { failure, hasCode, MailroomError, type Result } from '../core/errors';
import { withRetries } from '../core/failures';
import type { Question } from '../core/ports/model';
import type { Clock } from '../core/ports/platform';
import { emailLayer } from '../core/prompt';
import { outOfTime, type Patience, type Sent, type Symptom } from './sender';

const TRIAL_ANSWER_TOKENS = 100;
const HARMLESS_MAIL = { id: 'm1', from: 'sam@example.com', subject: 'Hello', text: 'Thank you.' };

const BLAME: Record<Exclude<Symptom, 'cut-off'>, string> = {
  error: 'The provider fails on this, though it answers about other mail.',
  'no-connection': 'The provider drops the connection on this, though it answers about other mail.',
  hang: 'The model hangs on this, though it answers about other mail.',
};

export const reachedModel = (result: Result<unknown>): boolean => result.ok || hasCode(result.error, 'unanswered');

/** The same instructions, knowledge and schema, so that nothing but the mail can explain a different outcome. */
export function withHarmlessMail({ prompt, schema }: Question<unknown>): Question<unknown> {
  return { prompt: { ...prompt, varying: emailLayer([HARMLESS_MAIL]) }, schema, answerTokens: TRIAL_ANSWER_TOKENS };
}

/** Asks questions, and finds out whether a failure with no stated cause lies in the mail or in the service. */
export interface Isolator {
  /** A failure that lies in the mail comes back as `unanswered`. */
  ask<T>(questions: Question<T>[]): Sent<T>[];
  /** How some mail has made the provider fail, once a trial call has shown that the provider works. */
  found(): Symptom | undefined;
}

export function createIsolator(
  send: <T>(questions: Question<T>[], patience: Patience) => Sent<T>[],
  clock: Clock,
): Isolator {
  let found: Symptom | undefined;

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
    const [trial] = send([withHarmlessMail(first)], 'trial') as [Sent<unknown>];
    if (!trial.ok && !reachedModel(trial))
      return suspects.map(() => (trial.symptom || hasCode(trial.error, 'deadline') ? failed : trial));
    if (symptom === 'cut-off') return suspects.map(outOfTime);

    // The first failure may have been an outage that has just ended. A batch needs no second try: its halves get one.
    const isConfirmed = found === symptom || suspects.every(({ isBatch }) => isBatch);
    found = symptom;
    if (!isConfirmed || (symptom !== 'error' && suspects.length > 1)) return askAgain(suspects);
    return suspects.map(() => failure(new MailroomError('unanswered', BLAME[symptom])));
  }

  function ask<T>(questions: Question<T>[]): Sent<T>[] {
    const patience = found === 'hang' ? 'short' : 'usual';
    const results = withRetries(questions, (some) => send(some, patience), clock, isWorthRepeating);
    const failed = results.find(({ symptom }) => symptom);
    if (!failed?.symptom) return results;
    const suspects = questions.filter((_, index) => results[index]?.symptom);
    const explained = explain(suspects, failed, failed.symptom);
    return results.map((result) => (result.symptom ? (explained.shift() as Sent<T>) : result));
  }

  return { ask, found: () => found };
}
