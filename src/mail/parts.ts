import { CLIPPED, type GmailPart, MAX_HEADER_CHARS, MAX_MIME_DEPTH, MAX_MIME_PARTS } from './message';

/** A MIME part that lies within the limits. */
export interface Part {
  type: string;
  headers: Record<string, string>;
  children: Part[];
  source: GmailPart;
}

export type OnClip = (limit: string) => void;

const TEXT_TYPE = /^(?:text\/(?:plain|html|enriched|markdown)|message\/(?:global-)?delivery-status)$/;

/** `open` may give the content of a part that Gmail leaves closed, which then takes its place. */
export function partTree(
  payload: GmailPart = {},
  onClip: OnClip = () => {},
  open?: (part: Part) => GmailPart | undefined,
): Part {
  let count = 0;
  const visit = (source: GmailPart, depth: number): Part => {
    count++;
    const children: Part[] = [];
    for (const child of source.parts ?? []) {
      if (depth >= MAX_MIME_DEPTH) onClip(CLIPPED.mimeDepth);
      else if (count >= MAX_MIME_PARTS) onClip(CLIPPED.mimeParts);
      else children.push(visit(child, depth + 1));
    }
    const type = (source.mimeType || 'text/plain').trim().toLowerCase();
    const part = { type, headers: headersOf(source, onClip), children, source };
    const content = depth < MAX_MIME_DEPTH ? open?.(part) : undefined;
    if (!content) return part;
    const headers = { ...part.headers, 'content-disposition': 'inline' };
    return { type: 'multipart/mixed', headers, children: [visit(content, depth + 1)], source: {} };
  };
  return visit(payload, 0);
}

export function allParts(part: Part): Part[] {
  return [part, ...part.children.flatMap(allParts)];
}

export function isAttachment(part: Part): boolean {
  if (/^\s*attachment/i.test(part.headers['content-disposition'] ?? '')) return true;
  // Gmail makes up a file name for the body of an invitation.
  const isInvitation =
    part.type === 'text/calendar' && /^(?:request|reply|cancel|counter)$/.test(parameter(part, 'method'));
  return Boolean(part.source.filename) && !isInvitation;
}

export function isTextBody(part: Part): boolean {
  // A multipart without children has a broken boundary, and its text is all there is.
  const isText = TEXT_TYPE.test(part.type) || part.type.startsWith('multipart/');
  return isText && part.children.length === 0 && !isAttachment(part);
}

/** A one-word parameter of Content-Type, in lower case; empty when absent. */
export function parameter(part: Part, name: string): string {
  const parameters = (part.headers['content-type'] ?? '').toLowerCase().replace(/["\s]/g, '').split(';');
  return parameters.find((it) => it.startsWith(`${name}=`))?.slice(name.length + 1) ?? '';
}

function headersOf(part: GmailPart, onClip: OnClip): Record<string, string> {
  const headers = new Map<string, string>();
  for (const { name, value = '' } of part.headers ?? []) {
    if (value.length > MAX_HEADER_CHARS) onClip(CLIPPED.header);
    if (!headers.has(name.toLowerCase())) headers.set(name.toLowerCase(), value.slice(0, MAX_HEADER_CHARS));
  }
  return Object.fromEntries(headers);
}
