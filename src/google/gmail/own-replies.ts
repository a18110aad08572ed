// The owner's sent mail as samples of their voice. Sent mail never changes, so what was read once is kept.
import { attempt, failure, quotaReached, type Result, success, unwrap } from '../../core/errors';
import { entryBytes } from '../../core/ledger';
import { zip } from '../../core/lists';
import type { MailReader, OwnReply, Quota, WantedReply } from '../../core/ports/mailbox';
import { htmlToText } from '../../mail/html';
import type { Message, Owner } from '../../mail/message';
import { speakerOf } from '../../mail/owner';
import { emailsOf } from '../../mail/parties';
import type { Preview } from './reader';

const LONGEST_TEXT = 700;
/** A mail to a crowd would take the room of many others. */
const LARGEST_KEPT = 3000;
const UNITS = { whole: 60, opening: 20, afterwards: 300 };
/** One draft's worth is read whatever the quota says, so that every run gets something done. */
const ALWAYS_READ = 4;
/** Gmail cuts a snippet at about 200 characters, and used to at 100. A shorter one is the whole mail. */
const SHORTEST_CUT_SNIPPET = 90;
const SIGN_OF_A_QUOTATION = /[<>:：]|[-_]{2}/;

/**
 * Gmail's snippet runs on into the quoted mail, on the same line. In any language a quotation starts with a date, an
 * address, a colon or a rule, so the sentences before the first of these are the owner's own.
 */
export function openingIn(snippet: string): string {
  const text = htmlToText(snippet)
    .replace(/[\s\u200b-\u200d]+/g, ' ')
    .trim();
  if (text.length < SHORTEST_CUT_SNIPPET && !SIGN_OF_A_QUOTATION.test(text)) return text;
  const [own = ''] = text.split(SIGN_OF_A_QUOTATION, 1)[0]?.split(/[\p{N}@]/u) ?? [];
  const sentences = /^.*(?:[.!?](?= )|[。！？])/.exec(own)?.[0];
  return sentences ? `${sentences} …` : '';
}

function toOwnReply({ message, snippet, isWhole }: Preview, owner: Owner): OwnReply {
  const isOwners = (each: Message): boolean => speakerOf(each, owner) === 'owner';
  const text = message.text.trim();
  return {
    to: emailsOf(message.to),
    cc: emailsOf(message.cc),
    // By the headers alone, so that it is the same however the message was read.
    opening: isOwners({ ...message, text: '', fullText: '' }) ? openingIn(snippet) : '',
    ...(isWhole && { text: isOwners(message) && text.length <= LONGEST_TEXT ? text : '' }),
  };
}

interface Sources {
  kept: Map<string, OwnReply>;
  quota: Quota;
  owner(): Owner;
  previews(wanted: WantedReply[]): Result<Preview>[];
}

export function ownReplyReader({ kept, quota, owner, previews }: Sources): NonNullable<MailReader['ownReplies']> {
  const isKept = ({ id, isWhole }: WantedReply): boolean => (isWhole ? kept.get(id)?.text !== undefined : kept.has(id));

  /** The table loses its oldest entries first, so one that is used goes to the end. */
  const keep = (id: string, reply: OwnReply): void => {
    const fullest = { ...kept.get(id), ...reply };
    kept.delete(id);
    if (entryBytes([id, fullest]) <= LARGEST_KEPT) kept.set(id, fullest);
  };

  return (wanted) => {
    const missing = wanted.filter((each) => !isKept(each));
    let room = quota.unitsLeft() - UNITS.afterwards;
    const affordable = missing.filter(({ isWhole }, index) => {
      room -= isWhole ? UNITS.whole : UNITS.opening;
      return room >= 0 || index < ALWAYS_READ;
    });
    const read = new Map(zip(affordable, previews(affordable)));
    const results = wanted.map((each): Result<OwnReply> => {
      const preview = read.get(each);
      if (preview) return attempt(() => toOwnReply(unwrap(preview), owner()));
      return isKept(each) ? success(kept.get(each.id) as OwnReply) : failure(quotaReached());
    });
    for (const [{ id }, result] of zip(wanted, results)) if (result.ok) keep(id, result.value);
    return results;
  };
}
