import { attempt, existing, type Result, unwrap } from '../../core/errors';
import { chunked, unique, zip } from '../../core/lists';
import type { MailReader, Search } from '../../core/ports/mailbox';
import { condense } from '../../mail/clip';
import type { Message } from '../../mail/message';
import { fold, wordsOf } from '../../mail/wording';
import { isExchangedWith } from './audience';
import type { Assignment } from './triage';

const MOST_LISTED = 20;
const THREADS_EACH_WAY = 3;
const MOST_MESSAGES = 5;
const EXCERPT_CHARS = 800;

/** Those that share the most words with the query, and among equals the newest. */
function mostRelevant(messages: Message[], query: string): Message[] {
  const wanted = unique(wordsOf(fold(query)));
  const scored = messages.map((message) => {
    const folded = fold(`${message.subject} ${message.text}`);
    return { message, score: wanted.filter((word) => folded.includes(word)).length };
  });
  return scored
    .sort((a, b) => b.score - a.score || b.message.date - a.message.date)
    .slice(0, MOST_MESSAGES)
    .map(({ message }) => ({ ...message, text: condense(message.text, EXCERPT_CHARS) }));
}

/**
 * Excerpts from the latest threads with each correspondent, and from this thread, whose start the prompt may lack.
 * Gmail is searched by address alone; the model's query only ranks what was found.
 */
export function findEarlierMail(requests: (Assignment & { query: string })[], mail: MailReader): Result<Message[]>[] {
  const searches = requests.flatMap(({ audience }): Search[] => [
    { from: audience.correspondent },
    { label: 'SENT', to: audience.correspondent },
  ]);
  const bothWays = chunked(mail.search(searches, MOST_LISTED), 2);
  const threadIds = zip(requests, bothWays).map(([{ thread }, results]) =>
    attempt(() =>
      results.map(unwrap).flatMap((refs) => {
        const others = unique(refs.map(({ threadId }) => threadId)).filter((id) => id !== thread.id);
        return others.slice(0, THREADS_EACH_WAY);
      }),
    ),
  );
  const allIds = unique(threadIds.flatMap((ids) => (ids.ok ? ids.value : [])));
  const conversations = new Map(zip(allIds, mail.conversations(allIds)));

  return zip(requests, threadIds).map(([{ audience, earlier, query }, ids]) =>
    attempt(() => {
      const read = existing(unique(unwrap(ids)).flatMap((id) => conversations.get(id) ?? [])).flat();
      const exchanged = read.filter((message) => isExchangedWith(audience, message, mail.owner()));
      return mostRelevant([...earlier, ...exchanged], query);
    }),
  );
}
