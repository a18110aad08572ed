import { attempt, type Result, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import type { Briefing, Document } from '../../core/ports/knowledge';
import type { MailReader } from '../../core/ports/mailbox';
import { topicOf } from '../../knowledge/topic';
import type { Message } from '../../mail/message';
import { findEarlierMail } from './earlier-mail';
import type { Availability } from './free-times';
import type { Assignment } from './triage';

export const LOOK_UPS = ['knowledge', 'earlier_mail', 'free_times'] as const;

/** What has been looked up for one draft. A part is undefined until it has been asked for. */
export interface Evidence {
  passages?: Document[];
  mail?: Message[];
  availability?: Availability;
}

export interface Inquiry extends Assignment {
  lookUps: (typeof LOOK_UPS)[number][];
  query: string;
  /** What an earlier round found. */
  evidence?: Evidence;
}

export interface Shelves {
  briefing: Briefing;
  mail: MailReader;
  availability(): Availability;
}

function merged<T extends { text: string }>(known: T[] = [], found: T[]): T[] {
  return [...known, ...found.filter(({ text }) => !known.some((each) => each.text === text))];
}

/** Runs one round of look-ups for many drafts together, and adds what it finds to each one's evidence. */
export function lookUp(inquiries: Inquiry[], { briefing, mail, availability }: Shelves): Result<Evidence>[] {
  const forMail = inquiries.filter(({ lookUps }) => lookUps.includes('earlier_mail'));
  const foundMail = new Map(zip(forMail, findEarlierMail(forMail, mail)));

  const passagesFor = ({ message, query }: Inquiry): Document[] => {
    const topic = topicOf([message], mail.owner());
    return briefing.search(query.trim() === '' ? topic : { ...topic, texts: [query] });
  };

  return inquiries.map((inquiry) =>
    attempt(() => {
      const evidence = { ...inquiry.evidence };
      const messages = foundMail.get(inquiry);
      if (messages) evidence.mail = merged(evidence.mail, unwrap(messages));
      if (inquiry.lookUps.includes('knowledge')) evidence.passages = merged(evidence.passages, passagesFor(inquiry));
      if (inquiry.lookUps.includes('free_times')) evidence.availability = availability();
      return evidence;
    }),
  );
}
