import { decodeWords } from 'postal-mime';
import { parseAddresses } from '../../mail/addresses';
import type { Address } from '../../mail/message';
import { type Filing, filingOf } from './takeout-labels';

/** What the headers say about where a message belongs. */
export interface Envelope extends Partial<Filing> {
  from?: Address;
  recipients: Address[];
  deliveredTo?: string;
  subject: string;
  /** Epoch milliseconds; undefined when no header gives a believable one. */
  date?: number;
  messageId?: string;
  references: string[];
  /** Gmail's own thread id, in a Takeout. */
  gmailThread?: string;
}

const MAIL_HEADERS = ['from', 'to', 'subject', 'date', 'message-id', 'received', 'content-type', 'mime-version'];
const EARLIEST_DATE = Date.UTC(1980, 0, 1);
/** Far enough ahead for a wrong clock, and near enough to keep the oldest mail inside the age limits. */
const YEARS_AHEAD_MS = 5 * 365 * 86_400_000;

function parseHeaders(head: Buffer): Map<string, string> {
  const text = head.toString('latin1');
  const end = text.search(/\n\r?\n/);
  const headers = new Map<string, string>();
  for (const field of text.slice(0, end < 0 ? undefined : end).split(/\n(?![ \t])/)) {
    const name = /^([!-9;-~]+)[ \t]*:/.exec(field);
    const key = name?.[1]?.toLowerCase();
    if (!name || !key || headers.has(key)) continue;
    const value = Buffer.from(field.slice(name[0].length), 'latin1').toString();
    headers.set(key, value.replace(/\r?\n/g, '').trim());
  }
  return headers;
}

function messageIds(header = ''): string[] {
  return header.match(/<[^<>\s]+>/g) ?? [];
}

function parseDate(text = ''): number | undefined {
  const bare = text.replace(/\([^()]*\)/g, '').trim();
  if (!/\d:\d\d|\d{4}/.test(bare)) return undefined;
  const hasZone = /\s[+-]\d\d:?\d\d\b|:\d\d[+-]\d\d|\dZ$|\b(GMT|UTC?|[ECMP][SD]T)\b/i.test(bare);
  // Without a zone that JavaScript knows, the result would depend on this computer's own.
  const date = Date.parse(
    hasZone ? bare : `${bare.replace(/\s(?![AP]M)[A-Z]{1,5}$/, '').replace(/(\d)T(\d)/, '$1 $2')} GMT`,
  );
  return date >= EARLIEST_DATE && date <= Date.now() + YEARS_AHEAD_MS ? date : undefined;
}

/** Undefined when the bytes do not start with mail headers. */
export function readEnvelope(head: Buffer, separator = ''): Envelope | undefined {
  const headers = parseHeaders(head);
  if (!MAIL_HEADERS.some((name) => headers.has(name))) return undefined;
  const gmailLabels = headers.get('x-gmail-labels');
  return {
    from: parseAddresses(headers.get('from'))[0],
    recipients: [...parseAddresses(headers.get('to')), ...parseAddresses(headers.get('cc'))],
    deliveredTo: parseAddresses(headers.get('delivered-to'))[0]?.email,
    subject: decodeWords(headers.get('subject') ?? ''),
    date:
      parseDate(headers.get('date')) ??
      parseDate(headers.get('received')?.split(';').at(-1)) ??
      parseDate(separator.replace(/^From \S*/, '')),
    messageId: messageIds(headers.get('message-id'))[0],
    references: [...messageIds(headers.get('references')), ...messageIds(headers.get('in-reply-to'))],
    gmailThread: headers.get('x-gm-thrid') || undefined,
    ...(gmailLabels && filingOf(decodeWords(gmailLabels))),
  };
}
