import type { SendEffect } from '../../core/effects';
import { clip } from '../../mail/clip';
import { escapeHtml, textToHtml } from '../../mail/html';
import { threadLink } from '../../mail/links';
import type { Message } from '../../mail/message';
import { unlinked } from '../../mail/model-text';

const PAGE = "max-width:600px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;overflow-wrap:anywhere";

export interface Report {
  text: string;
  threads: { message: Message; line: string }[];
}

/** A mail to the owner. Its only links are to the threads, and are made here. */
export function reportMail(
  agentName: string,
  { text, threads }: Report,
  ownerEmail: string,
): Omit<SendEffect, 'reason'> {
  const messages = threads.map(({ message }) => message);
  const intro = clip(unlinked(text.trim(), messages), 10_000);
  const items = threads.map(({ message: { subject, from, threadId }, line }) => ({
    subject: subject || '(no subject)',
    line: [from.name || from.email, clip(unlinked(line.trim(), messages), 400)].filter(Boolean).join(': '),
    link: threadLink(ownerEmail, threadId),
  }));
  const itemsHtml = items.map(
    ({ subject, line, link }) =>
      `<p><a href="${escapeHtml(link)}"><b>${escapeHtml(subject)}</b></a><br>${escapeHtml(line)}</p>`,
  );
  return {
    kind: 'send',
    subject: agentName,
    text: [intro, ...items.map(({ subject, line, link }) => `- ${subject}\n  ${line}\n  ${link}`)]
      .filter(Boolean)
      .join('\n\n'),
    html: `<div style="${PAGE}"><h2>${escapeHtml(agentName)}</h2><p>${textToHtml(intro)}</p>${itemsHtml.join('')}</div>`,
  };
}
