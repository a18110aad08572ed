import { type AgentContext, type Bookkeeping, isAboutOneItem, zip } from '../../sdk';
import { type Correction, correctionsIn, storeCorrections } from './corrections';
import { judge, type Unjudged } from './judge';

/** What a card's twenty seconds and a minute's Gmail quota leave room for. */
const MOST_REPLAYED = 20;

export interface Replay {
  threadId: string;
  subject: string;
  wanted: string;
  got: string;
}

export interface Rehearsal {
  better: Replay[];
  worse: Replay[];
  same: number;
  notReached: number;
}

/** Sorts the newest corrected mails again. The bookkeeping holds the results, for the next rehearsal to compare with. */
export function rehearse(context: AgentContext): { rehearsal: Rehearsal; bookkeeping: Bookkeeping[] } {
  const corrections = correctionsIn(context.memory);
  const swaps = corrections.filter(({ wanted }) => wanted);
  if (swaps.length === 0) return { rehearsal: { better: [], worse: [], same: 0, notReached: 0 }, bookkeeping: [] };

  // Each goes alone, so that it has the other corrections as examples, and never its own.
  const judging = judge(context, { corrections }, 1);
  const newest = swaps.slice(-MOST_REPLAYED).reverse();
  const read = zip(newest, context.mail.messages(newest.map(({ on }) => on)));
  const cases = read.flatMap(([correction, result]) => (result.ok ? [{ correction, message: result.value }] : []));
  const verdicts = judging(cases.map(({ message }): Unjudged => ({ message, earlier: [], answered: false })));
  const replays = zip(cases, verdicts).flatMap(([{ correction, message }, verdict]) =>
    verdict.ok ? [{ correction, subject: message.subject, got: verdict.value.label }] : [],
  );

  const obstacle = [...read.map(([, result]) => result), ...verdicts]
    .flatMap((result) => (result.ok ? [] : [result.error]))
    .find((error) => !isAboutOneItem(error) && error.code !== 'not-found' && error.code !== 'deadline');
  if (obstacle && replays.length === 0) throw obstacle;

  const changed = replays.flatMap(
    ({ correction: { threadId, given, rehearsed = given, wanted = '' }, subject, got }) =>
      (rehearsed === wanted) === (got === wanted) ? [] : [{ threadId, subject, wanted, got }],
  );
  const noted = (correction: Correction): Correction => {
    const got = replays.find((replay) => replay.correction === correction)?.got;
    return got ? { ...correction, rehearsed: got } : correction;
  };
  return {
    rehearsal: {
      better: changed.filter(({ got, wanted }) => got === wanted),
      worse: changed.filter(({ got, wanted }) => got !== wanted),
      same: replays.length - changed.length,
      notReached: swaps.length - replays.length,
    },
    bookkeeping: storeCorrections(corrections, corrections.map(noted)),
  };
}
