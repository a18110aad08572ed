import { encode } from 'js-base64';
import { attachmentHeader } from './mime-headers';

export interface AttachedFile {
  filename: string;
  mimeType: string;
  base64url: string;
}

/** Containers may not be base64-encoded, so they travel as plain files. */
const LEAF_TYPE = /^(?!message\/|multipart\/)[\w.+-]{1,100}\/[\w.+-]{1,100}$/i;

export function mimeMessage(headers: string[], body: string): string {
  return `${headers.join('')}MIME-Version: 1.0\r\n${body}`;
}

export function textBody(text: string, html?: string): string {
  const plain = textPart('plain', text);
  return html === undefined ? plain : multipart('alternative', [plain, textPart('html', html)]);
}

export function withFiles(body: string, files: AttachedFile[]): string {
  return files.length === 0 ? body : multipart('mixed', [body, ...files.map(filePart)]);
}

function textPart(subtype: string, text: string): string {
  const base64 = encode(text.replace(/\r\n?|\n/g, '\r\n'));
  return base64Part(`Content-Type: text/${subtype}; charset=UTF-8\r\n`, base64);
}

function filePart({ filename, mimeType, base64url }: AttachedFile): string {
  const type = LEAF_TYPE.test(mimeType) ? mimeType : 'application/octet-stream';
  const digits = base64url
    .replace(/-/g, '+')
    .replace(/_/g, '/')
    .replace(/[^A-Za-z\d+/]/g, '');
  const padded = digits.padEnd(Math.ceil(digits.length / 4) * 4, '=');
  return base64Part(`Content-Type: ${type}\r\n${attachmentHeader(filename)}`, padded);
}

function base64Part(headers: string, base64: string): string {
  return `${headers}Content-Transfer-Encoding: base64\r\n\r\n${base64.replace(/.{1,76}/g, '$&\r\n')}`;
}

/** No line of base64 starts with a hyphen, so a fixed boundary is safe. */
function multipart(subtype: string, parts: string[]): string {
  const boundary = `=_mailroom_${subtype}`;
  const body = parts.map((part) => `--${boundary}\r\n${part}\r\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\r\n\r\n${body}--${boundary}--\r\n`;
}
