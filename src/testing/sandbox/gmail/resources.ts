import { invalidArgument } from '../errors';
import { HOUR } from '../limits';
import { bodyOf, bodyText, type MimePart, textOf } from '../mime';
import { type Shape, shape } from '../rest/route';
import type { Message } from './mailbox';

const LARGEST_INLINE_BODY = 2_000_000;
/** An attachment's id differs from one read to the next, and is reported to expire. How soon is an assumption. */
const ATTACHMENT_ID_LASTS = HOUR;
const SNIPPET_LENGTH = 200;
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export const BODY = shape('attachmentId size data');
const PART: Shape = shape('partId mimeType filename', { headers: shape('name value'), body: BODY });
PART.parts = PART;
export const MESSAGE = shape('id threadId labelIds snippet historyId internalDate sizeEstimate raw', { payload: PART });
export const THREAD = shape('id snippet historyId', { messages: MESSAGE });
export const DRAFT = shape('id', { message: MESSAGE });

export const listOf = (name: string, item: Shape): Shape => shape('nextPageToken resultSizeEstimate', { [name]: item });

export const formatOf = (parameters: URLSearchParams): string => parameters.get('format')?.toLowerCase() ?? 'full';

export const readsBody = (parameters: URLSearchParams): boolean => /^(full|raw)$/.test(formatOf(parameters));

export const brief = ({ id, threadId, labelIds }: Message): object => ({ id, threadId, labelIds });

export function messageResource(message: Message, parameters: URLSearchParams, now = 0): object {
  const { mime, raw } = message;
  const minimal = {
    ...brief(message),
    snippet: snippetOf(message),
    sizeEstimate: raw.length,
    historyId: String(message.historyId),
    internalDate: String(message.date),
  };
  switch (formatOf(parameters)) {
    case 'minimal':
      return minimal;
    case 'metadata': {
      const wanted = parameters.getAll('metadataHeaders').map((name) => name.toLowerCase());
      const headers = mime.headers.filter(({ name }) => wanted.length === 0 || wanted.includes(name.toLowerCase()));
      return { ...minimal, payload: { mimeType: mime.mimeType, headers } };
    }
    case 'full':
      return { ...minimal, payload: partResource(mime, '', `ANGjdJ_${message.id}_${now}`) };
    case 'raw':
      return { ...minimal, raw: paddedBase64Url(raw) };
    default:
      throw invalidArgument(`Invalid value at 'format': ${formatOf(parameters)}`);
  }
}

function partResource(part: MimePart, partId: string, token: string): object {
  const { mimeType, filename, headers } = part;
  const parts = part.parts.map((child, index) =>
    partResource(child, partId ? `${partId}.${index}` : `${index}`, token),
  );
  return { partId, mimeType, filename, headers, body: bodyResource(part, partId, token), parts };
}

/** `size` describes the original bytes, even where `data` has been turned into UTF-8. */
function bodyResource(part: MimePart, partId: string, token: string): object {
  const size = part.parts.length > 0 && !part.filename ? 0 : bodyOf(part).length;
  if (size === 0) return { size };
  if (isBodyText(part) && size <= LARGEST_INLINE_BODY) return { size, data: dataOf(part) };
  return { attachmentId: `${token}_${partId.replaceAll('.', '_')}`, size };
}

export function attachmentResource({ id, mime }: Message, attachmentId: string, now = 0): object {
  const [prefix, messageId, issuedAt, ...path] = attachmentId.split('_').filter(Boolean);
  const part = path.reduce<MimePart | undefined>((parent, index) => parent?.parts[Number(index)], mime);
  const isValid = prefix === 'ANGjdJ' && messageId === id && now - Number(issuedAt) < ATTACHMENT_ID_LASTS;
  if (!isValid || !part) throw invalidArgument('Invalid attachment token');
  return { size: bodyOf(part).length, data: dataOf(part) };
}

const isBodyText = ({ filename, mimeType }: MimePart): boolean => !filename && /^(text|message)\//.test(mimeType);

const dataOf = (part: MimePart): string => paddedBase64Url(isBodyText(part) ? Buffer.from(textOf(part)) : bodyOf(part));

function paddedBase64Url(bytes: Buffer): string {
  return bytes.toString('base64url').padEnd(Math.ceil(bytes.length / 3) * 4, '=');
}

const snippets = new WeakMap<Message, string>();

export function snippetOf(message: Message): string {
  const snippet = snippets.get(message) ?? makeSnippet(message.mime);
  snippets.set(message, snippet);
  return snippet;
}

function makeSnippet(mime: MimePart): string {
  const text =
    bodyText(mime, 'text/plain') ||
    bodyText(mime, 'text/html')
      .slice(0, 50_000)
      .replace(/<(style|script|head)\b.*?(<\/\1>|$)|<[^<>]*>|&nbsp;/gis, ' ');
  const start = text.trimStart().slice(0, 10 * SNIPPET_LENGTH);
  const characters = [...start.replace(/\s+/g, ' ').trim()].slice(0, SNIPPET_LENGTH);
  return characters.map((character) => ESCAPES[character] ?? character).join('');
}

const MODIFY = ['https://mail.google.com/', 'gmail.modify'];

/** The scopes that suffice for each kind of work. */
export const GMAIL_SCOPES = {
  modify: MODIFY,
  read: [...MODIFY, 'gmail.readonly'],
  labels: [...MODIFY, 'gmail.labels'],
  drafts: [...MODIFY, 'gmail.compose'],
  send: [...MODIFY, 'gmail.compose', 'gmail.send'],
};
