import { unique } from '../../core/lists';
import { findAsks } from '../../mail/asks';
import { clip, condense } from '../../mail/clip';
import type { Message, Owner } from '../../mail/message';
import { speakerOf } from '../../mail/turns';

const CHARS = { newest: 20_000, earlier: 1500, eachEarlier: 600, shortestExcerpt: 150, question: 300 };
/** What a message costs beside its text, so that a run of one-word messages spends the budget too. */
const CHARS_OF_HEADING = 50;
const MOST_QUESTIONS = 8;

export const isTooLong = ({ text }: Message): boolean => text.length > CHARS.newest;

export function newestText(message: Message): string {
  return isTooLong(message) ? condense(message.text, CHARS.newest) : message.text;
}

/** As many of the latest messages as fit the budget, oldest first, each clipped. */
export function compacted(earlier: Message[]): Message[] {
  const kept: Message[] = [];
  let room = CHARS.earlier;
  for (const message of [...earlier].reverse()) {
    if (room < CHARS.shortestExcerpt) break;
    const text = condense(message.text, Math.min(room, CHARS.eachEarlier));
    kept.unshift({ ...message, text });
    room -= text.length + CHARS_OF_HEADING;
  }
  return kept;
}

/** What others have asked since the owner last wrote. */
export function unansweredIn(earlier: Message[], owner: Owner): string[] {
  const speakers = earlier.map((message) => speakerOf(message, owner));
  const ownersLastTurn = speakers.lastIndexOf('owner');
  const asks = earlier.flatMap(({ text }, at) => (at > ownersLastTurn && speakers[at] ? findAsks(text) : []));
  return unique(asks.map(({ sentence }) => clip(sentence, CHARS.question))).slice(-MOST_QUESTIONS);
}
