import { attempt, failure, isAboutOneItem, type Result, success, unwrap } from './errors';
import { zip } from './lists';
import type { Model, Question } from './ports/model';

/**
 * How an agent lets its model ask for more before it answers. The model only names what it wants, in the answer's
 * JSON. The agent's code decides what that may reach, and fetches it.
 */
export interface LookUpRounds<Item, Answer, Wanted> {
  /** How often the model may ask for more. It is called at most once more than this for each item. */
  rounds: number;
  /** The last round's answer is taken as it is, so that question should offer no look-ups. */
  question(item: Item, isLastRound: boolean): Question<Answer>;
  /** What the answer asks for, or undefined if it is final. */
  wanted(answer: Answer): Wanted | undefined;
  /** Fetches for all the items together, and returns each one, in order, with what was found added to it. */
  lookUp(requests: { item: Item; wanted: Wanted }[]): Result<Item>[];
}

export interface Answered<Item, Answer> {
  /** With everything that was looked up for it. */
  item: Item;
  answer: Answer;
}

/** Does one step for all that have not failed. If the step meets an outage, they all fail with that error. */
function forSuccessful<In, Out>(inputs: Result<In>[], step: (values: In[]) => Result<Out>[]): Result<Out>[] {
  const values = inputs.flatMap((input) => (input.ok ? [input.value] : []));
  const outputs = attempt(() => (values.length > 0 ? [...step(values)] : []));
  // Any one of the items may be the cause, so the engine must halve them to find it and spare the others.
  if (!outputs.ok && values.length > 1 && isAboutOneItem(outputs.error)) throw outputs.error;
  return inputs.flatMap((input): Result<Out>[] => {
    if (!input.ok) return [input];
    return outputs.ok ? outputs.value.splice(0, 1) : [failure(outputs.error)];
  });
}

/**
 * Asks about each item in a call of its own, and again after each look-up, until the answer is final. The items go
 * through the rounds together, so a round costs the same waiting however many there are. There is one result for
 * each item, in order, and one that fails costs no other its answer.
 */
export function askWithLookUps<Item, Answer, Wanted>(
  model: Model,
  items: Item[],
  { rounds, question, wanted, lookUp }: LookUpRounds<Item, Answer, Wanted>,
): Result<Answered<Item, Answer>>[] {
  function askFrom(round: number, current: Result<Item>[]): Result<Answered<Item, Answer>>[] {
    const isLastRound = round >= rounds;
    const questions = current.map((item) => attempt(() => question(unwrap(item), isLastRound)));
    const answers = forSuccessful(questions, (all) => model.ask(all));
    const results = zip(current, answers).map(([item, answer]) =>
      attempt(() => ({ item: unwrap(item), answer: unwrap(answer) })),
    );
    if (isLastRound) return results;

    const requests = results.flatMap((result, at) => {
      if (!result.ok) return [];
      const more = wanted(result.value.answer);
      return more === undefined ? [] : [{ at, item: result.value.item, wanted: more }];
    });
    if (requests.length === 0) return results;
    const informed = forSuccessful(requests.map(success), lookUp);
    for (const [{ at }, final] of zip(requests, askFrom(round + 1, informed))) results[at] = final;
    return results;
  }
  return askFrom(0, items.map(success));
}
