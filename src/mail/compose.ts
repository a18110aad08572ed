import { displayAddress } from './addresses';
import { escapeHtml, htmlToText, textToHtml } from './html';
import type { Address, Message } from './message';
import {
  type AttachedFile,
  addressHeader,
  mimeMessage,
  textBody,
  textHeader,
  threadingHeaders,
  withFiles,
} from './mime';
import { OWN_MAIL_HEADER } from './owner';
import { forwardedText } from './quotes/markers';
import type { Envelope } from './recipients';
import { forwardSubject, replySubject } from './subject';
import { clip } from './text';

interface Mail {
  from: Address;
  to: Address[];
  subject: string;
  text: string;
  html?: string;
  marker: string;
}

/** The marker is how Mailroom knows its own mail when it meets it again. */
export function ownMailHeaders(from: Address, to: Address[], subject: string, marker: string): string[] {
  return [
    addressHeader('From', [from]),
    addressHeader('To', to),
    textHeader('Subject', subject),
    textHeader(OWN_MAIL_HEADER, marker),
  ];
}

/** A mail from Mailroom itself, as raw MIME. Auto-Submitted keeps absence notices from answering it. */
export function composeMail({ from, to, subject, text, html, marker }: Mail): string {
  const headers = [...ownMailHeaders(from, to, subject, marker), textHeader('Auto-Submitted', 'auto-generated')];
  return mimeMessage(headers, textBody(text, html));
}

interface Forward {
  from: Address;
  to: Address[];
  note: string;
  original: Message;
  /** The original's date, as the owner would write it. */
  sentAt: string;
  attachments: AttachedFile[];
  marker: string;
}

/** The original under a note, with its files, as raw MIME. */
export function composeForward({ from, to, note, original, sentAt, attachments, marker }: Forward): string {
  const fields = {
    From: displayAddress(original.from),
    Date: sentAt,
    Subject: original.subject,
    To: original.to.map(displayAddress).join(', '),
    Cc: original.cc.map(displayAddress).join(', '),
  };
  const text = `${note.trim()}\n\n${forwardedText(fields, original.fullText)}`.trim();
  const headers = ownMailHeaders(from, to, forwardSubject(original.subject), marker);
  return mimeMessage(headers, withFiles(textBody(text, `<div dir="auto">${textToHtml(text)}</div>`), attachments));
}

const MAX_QUOTED_CHARS = 100_000;
const QUOTE_STYLE = 'margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex';

interface Reply {
  original: Message;
  envelope: Envelope;
  body: string;
  /** The original's date, as the owner would write it. */
  sentAt: string;
}

/** A reply as raw MIME. It uses Gmail's class names, so that Gmail folds the quote and knows the signature. */
export function composeReply({ original, envelope, body, sentAt }: Reply): string {
  const { signatureHtml } = envelope.from;
  const attribution = `On ${sentAt}, ${displayAddress(original.from)} wrote:`;
  const quoted = clip(original.fullText, MAX_QUOTED_CHARS);
  const text = [body.trim(), htmlToText(signatureHtml), `${attribution}\n${quoteLines(quoted)}`];
  const html = [
    `<div dir="auto">${textToHtml(body.trim())}</div>`,
    signatureHtml && `<div class="gmail_signature" data-smartmail="gmail_signature">${signatureHtml}</div>`,
    `<div class="gmail_quote"><div class="gmail_attr">${escapeHtml(attribution)}</div>` +
      `<blockquote class="gmail_quote" dir="auto" style="${QUOTE_STYLE}">${textToHtml(quoted)}</blockquote></div>`,
  ];
  const headers = [
    addressHeader('From', [envelope.from]),
    addressHeader('To', envelope.to),
    addressHeader('Cc', envelope.cc),
    // The header, because `subject` has lost invisible characters that Gmail may compare.
    textHeader('Subject', replySubject(original.headers.subject ?? original.subject)),
    threadingHeaders(original.headers),
  ];
  return mimeMessage(headers, textBody(text.filter(Boolean).join('\n\n'), html.filter(Boolean).join('<br>')));
}

function quoteLines(text: string): string {
  return text
    .split('\n')
    .map((line) => (line === '' || line.startsWith('>') ? `>${line}` : `> ${line}`))
    .join('\n');
}
