import { decodeWords } from 'postal-mime';
import { MailroomError } from '../../../core/errors';
import { conversationsOf } from '../../mail-files/conversations';
import { openMail, type SavedMessage } from '../../mail-files/open-mail';
import { inferOwner } from '../../mail-files/owner';
import { isLeftAlone } from '../../trial/account';
import { type CaseSet, LABELS, type Label, labelFrom } from './case';

const LABELS_HEADER = /^X-Gmail-Labels:(.*(?:\r?\n[ \t].*)*)\r?\n/im;

function headOf(raw: Buffer): string {
  const text = raw.toString('latin1');
  return text.slice(0, text.search(/(?<=\n)\r?\n|$/));
}

function labelsOn(message: SavedMessage): Label[] {
  const header = decodeWords(LABELS_HEADER.exec(headOf(message.read()))?.[1]?.replace(/\r?\n/g, '') ?? '');
  const names = header.match(/\s*"[^"]*"|[^,]+/g) ?? [];
  return [...new Set(names.flatMap((name) => labelFrom(name) ?? []))];
}

/** The answers must not reach the agents. */
export function withoutLabels(raw: Buffer): Buffer {
  const head = headOf(raw);
  return Buffer.concat([Buffer.from(head.replace(LABELS_HEADER, ''), 'latin1'), raw.subarray(head.length)]);
}

/** Gmail labels messages, not threads, so a case ends with the last message that carries one of the labels. */
export function readTakeoutSet(path: string): CaseSet {
  const { messages, problems } = openMail(path);
  const set: CaseSet = { cases: [], owners: inferOwner(messages), problems };
  const kept = messages.filter((message) => !isLeftAlone(message) && message.place !== 'draft');
  for (const conversation of conversationsOf(kept, Date.now())) {
    const labels = conversation.map(labelsOn);
    const last = labels.findLastIndex((found) => found.length > 0);
    const [label, rival] = labels[last] ?? [];
    const source = conversation[last]?.source;
    if (!label || !source) continue;
    if (rival) problems.push({ source, message: `It is labelled both ${label} and ${rival}, so it was left out.` });
    else set.cases.push({ id: source, label, messages: conversation.slice(0, last + 1) });
  }
  if (set.cases.length === 0)
    throw new MailroomError(
      'rejected',
      `No thread in ${path} has exactly one of the labels ${LABELS.join(', ')}. ` +
        'Label some in Gmail and export them again, or put a CSV with the columns file and label beside the mail.',
    );
  return set;
}
