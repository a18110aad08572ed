import { displayAddress } from './addresses';
import { clip } from './clip';
import { escapeHtml, htmlToText, textToHtml } from './html';
import type { Message } from './message';
import { addressHeader, textHeader, threadingHeaders } from './mime-headers';
import { mimeMessage, textBody } from './mime-parts';
import { isForwardMarker } from './quotes/forwarded';
import type { Envelope } from './recipients';
import { isForwardSubject, replySubject } from './subject';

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

export function isForward(message: Message): boolean {
  return isForwardSubject(message.subject) || message.text.split('\n').some(isForwardMarker);
}

function quoteLines(text: string): string {
  return text
    .split('\n')
    .map((line) => (line === '' || line.startsWith('>') ? `>${line}` : `> ${line}`))
    .join('\n');
}
