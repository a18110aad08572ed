import libmime from 'libmime';
import { addressParser } from 'postal-mime';
import { splitHead } from './parse';

export interface Attachment {
  filename: string;
  mimeType?: string;
  content: string | Buffer;
}

interface Composition {
  /** Those that are empty are left out. */
  headers: Record<string, string | undefined>;
  text?: string | undefined;
  html?: string | undefined;
  attachments?: Attachment[] | undefined;
}

export function composeMime({ headers, text, html, attachments = [] }: Composition): Buffer {
  const bodies = [
    ...(text !== undefined || html === undefined ? [leaf('text/plain; charset=UTF-8', text ?? '')] : []),
    ...(html === undefined ? [] : [leaf('text/html; charset=UTF-8', html)]),
  ];
  const files = attachments.map(({ filename, mimeType = 'application/octet-stream', content }) => {
    const disposition = libmime.buildHeaderValue({ value: 'attachment', params: { filename } });
    return `Content-Disposition: ${disposition}\r\n${leaf(mimeType, content)}`;
  });
  const entity = multipart('mixed', [multipart('alternative', bodies), ...files]);
  return Buffer.from(`${headerLines(headers)}MIME-Version: 1.0\r\n${entity}`);
}

/** Replaces these headers and leaves every other byte as it is. */
export function withHeaders(raw: Buffer, headers: Record<string, string>): Buffer {
  const { head, body } = splitHead(raw);
  const replaced = Object.keys(headers).map((name) => `${name.toLowerCase()}:`);
  const kept = head
    .split(/(?<=\n)(?![ \t])/)
    .filter((line) => !replaced.some((name) => line.toLowerCase().startsWith(name)));
  return Buffer.concat([Buffer.from(`${headerLines(headers)}${kept.join('')}\r\n`, 'latin1'), body]);
}

export function formatAddress({ name, address }: { name?: string; address?: string | undefined }): string {
  return name ? `"${name.replace(/["\\]/g, '\\$&')}" <${address}>` : (address ?? '');
}

function headerLines(headers: Composition['headers']): string {
  return Object.entries(headers)
    .flatMap(([name, value]) => (value ? [`${name}: ${encodeHeader(name, value)}\r\n`] : []))
    .join('');
}

function encodeHeader(name: string, value: string): string {
  if (/^[ -~]*$/.test(value)) return value;
  if (!/^(from|to|cc|bcc|reply-to|sender)$/i.test(name)) return libmime.encodeWord(value, 'B', 60);
  return addressParser(value)
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => (name ? `${libmime.encodeWord(name, 'B', 60)} <${address}>` : address))
    .join(', ');
}

function leaf(contentType: string, content: string | Buffer): string {
  const bytes = typeof content === 'string' ? Buffer.from(content.replace(/\r?\n/g, '\r\n')) : content;
  const lines = bytes.toString('base64').replace(/.{76}/g, '$&\r\n');
  return `Content-Type: ${contentType}\r\nContent-Transfer-Encoding: base64\r\n\r\n${lines}`;
}

function multipart(subtype: string, entities: string[]): string {
  if (entities.length === 1) return entities.join('');
  const boundary = `=_${subtype}`;
  const parts = entities.map((entity) => `--${boundary}\r\n${entity}\r\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\r\n\r\n${parts}--${boundary}--\r\n`;
}
