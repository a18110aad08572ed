import type { Message } from '../../src/mail/message';

export const mia = { name: 'Mia Keller', email: 'mia@example.com' };
export const ben = { name: 'Ben Okafor', email: 'ben@example.org' };

/** A message from Ben to Mia, already read, for tests of pure functions. */
export function plainMessage(text: string, fields: Partial<Message> = {}): Message {
  return {
    id: 'm1',
    threadId: 't1',
    labels: ['INBOX'],
    date: 0,
    from: ben,
    replyTo: [],
    to: [mia],
    cc: [],
    subject: 'Spring fair',
    headers: {},
    text,
    fullText: text,
    attachments: [],
    partTypes: ['text/plain'],
    ...fields,
  };
}
