import { displayAddress } from './addresses';
import { textToHtml } from './html';
import type { Address, Message } from './message';
import { addressHeader, textHeader } from './mime-headers';
import { type AttachedFile, mimeMessage, textBody, withFiles } from './mime-parts';
import { OWN_MAIL_HEADER } from './own-mail';
import { forwardedText } from './quotes/forwarded';
import { forwardSubject } from './subject';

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
  const headers = [
    addressHeader('From', [from]),
    addressHeader('To', to),
    textHeader('Subject', forwardSubject(original.subject)),
    textHeader(OWN_MAIL_HEADER, marker),
  ];
  return mimeMessage(headers, withFiles(textBody(text, `<div dir="auto">${textToHtml(text)}</div>`), attachments));
}
