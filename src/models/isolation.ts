import { failure, hasCode, MailroomError, type Result } from '../core/errors';
import { withRetries } from '../core/failures';
import { zip } from '../core/lists';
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

const isUnanswered = (result?: Result<unknown>): boolean => result?.ok === false && reachedModel(result);

const holdsMail = ({ prompt }: Question<unknown>): boolean =>
  prompt.varying.some(({ sources }) => sources.includes('Gmail'));

function uselessModel({ message }: MailroomError): MailroomError {
  return new MailroomError(
    'unavailable',
    `The model gives no usable answer, even about a harmless mail. ${message} Mail waits and is tried again. If this lasts, choose another model.`,
  );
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

  /** The system prompts that have had a usable answer. A model may manage one task and not another. */
  const mastered = new Set<string>();

  function tryHarmlessMail(question: Question<unknown>): Sent<unknown> {
    const [trial] = send([withHarmlessMail(question)], 'trial') as [Sent<unknown>];
    if (trial.ok) mastered.add(question.prompt.system);
    return !trial.ok && isUnanswered(trial) ? failure(uselessModel(trial.error)) : trial;
  }

  /** A mail is blamed for an unusable answer only once the model has given a usable one about other mail. */
  function blameFairly<T>(questions: Question<T>[], results: Sent<T>[]): Sent<T>[] {
    for (const [index, { prompt }] of questions.entries()) if (results[index]?.ok) mastered.add(prompt.system);
    const inDoubt = questions.filter(
      (question, index) => isUnanswered(results[index]) && holdsMail(question) && !mastered.has(question.prompt.system),
    );
    const trial = inDoubt[0] && tryHarmlessMail(inDoubt[0]);
    if (!trial || trial.ok) return results;
    return zip(questions, results).map(([question, result]) => (inDoubt.includes(question) ? trial : result));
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
    if (!trial.ok) return suspects.map(() => (trial.symptom || hasCode(trial.error, 'deadline') ? failed : trial));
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

  return { ask: (questions) => blameFairly(questions, ask(questions)), found: () => found };
}
