import type { Address } from './message';
import { addressHeader, textHeader } from './mime-headers';
import { mimeMessage, textBody } from './mime-parts';
import { OWN_MAIL_HEADER } from './own-mail';

interface Mail {
  from: Address;
  to: Address[];
  subject: string;
  text: string;
  html?: string;
  marker: string;
}

/** A mail from Mailroom itself, as raw MIME. Auto-Submitted keeps absence notices from answering it. */
export function composeMail({ from, to, subject, text, html, marker }: Mail): string {
  const headers = [
    addressHeader('From', [from]),
    addressHeader('To', to),
    textHeader('Subject', subject),
    textHeader(OWN_MAIL_HEADER, marker),
    textHeader('Auto-Submitted', 'auto-generated'),
  ];
  return mimeMessage(headers, textBody(text, html));
}
