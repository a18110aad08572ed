import { unique } from '../../../core/lists';
import type { MailReader } from '../../../core/ports/mailbox';
import { isInDomain, organisationOf } from '../../../knowledge/lessons';
import { clip } from '../../../mail/clip';
import type { Message } from '../../../mail/message';
import type { Example } from '../prompt';
import type { Correction } from './corrections';
import { sourceOf } from './rules';

const MOST = { examplesPerMail: 3, examples: 8, notes: 20, noteChars: 300 };
const MENTION = /[\w.+-]*@[\w-]+(?:\.[\w-]+)+/g;

/** The newest from the same sender or list, then from the same organisation. */
function closestTo(message: Message, newestFirst: Correction[]): Correction[] {
  const domain = organisationOf(message.from.email);
  const sameSource = newestFirst.filter(({ source }) => source === sourceOf(message));
  const sameDomain = newestFirst.filter(({ source }) => domain && source.endsWith(`@${domain}`));
  return unique([...sameSource, ...sameDomain]).slice(0, MOST.examplesPerMail);
}

/** The corrections of other mail that bear on these. One whose mail cannot be read is done without. */
export function examplesFor(messages: Message[], corrections: Correction[], mail: MailReader): Example[] {
  const others = corrections.filter(({ on }) => !messages.some(({ id }) => id === on)).reverse();
  const closest = messages.map((message) => closestTo(message, others));
  const chosen = unique([...closest.flatMap((each) => each.slice(0, 1)), ...closest.flat()]).slice(0, MOST.examples);
  const read = mail.headers(chosen.map(({ on }) => on));
  return chosen.flatMap(({ given, wanted }, index) => {
    const result = read[index];
    return result?.ok ? [{ message: result.value, given, wanted }] : [];
  });
}

/** A note that names addresses or domains is only for mail from them. */
export function notesFor(messages: Message[], notes: string[]): string[] {
  const hasWritten = (name: string): boolean =>
    messages.some(({ from }) => (name.startsWith('@') ? isInDomain(from.email, name.slice(1)) : from.email === name));
  return notes
    .filter((note) => note.toLowerCase().match(MENTION)?.some(hasWritten) ?? true)
    .slice(-MOST.notes)
    .map((note) => clip(note, MOST.noteChars));
}
