// The lines of an agent's memory: how they are read, whom they may cover, and how many can be stored.

import { entryBytes } from '../core/ledger';
import { asTyped, withoutComments } from './front-matter';

const BULLET = /^(?:[-*+•–]|\d{1,3}[.)])\s+/;
const DATE = /^[([]?\d{4}-\d\d-\d\d[)\]]?[\s:–—-]+/;

/** Anyone can have an address here, so the domain says nothing about them. */
const OPEN_DOMAIN =
  /^(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|icloud|me|mac|aol|proton|protonmail|pm|gmx|web|t-online|mail|fastmail|hey|zoho|yandex|orange|free|qq|163|126|naver|comcast)\.[a-z]{2,3}(?:\.[a-z]{2})?$/;

/** One line of an agent's memory. */
export interface Lesson {
  /** Exactly as it is stored, which is how a revision names it. */
  line: string;
  /** Without its bullet. */
  entry: string;
  /** Without its date as well. */
  text: string;
}

export function toLesson(line: string): Lesson {
  const entry = asTyped(withoutComments(line)).trim().replace(BULLET, '');
  return { line, entry, text: entry.replace(DATE, '') };
}

/** Headings, rulers and comments are for the owner alone. */
export function lessonsIn(lines: string[]): Lesson[] {
  const visible = withoutComments(lines.join('\n')).split('\n');
  return lines
    .filter((_, index) => visible[index]?.trim())
    .map(toLesson)
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !text.startsWith('#'));
}

export function datedLesson(date: string, text: string): Lesson {
  return toLesson(`- ${date} ${text}`);
}

export function isInDomain(email: string, domain: string): boolean {
  return email.endsWith(`@${domain}`) || email.endsWith(`.${domain}`);
}

/** The domain of an address, unless that is open to everyone. */
export function organisationOf(email: string): string | undefined {
  const [, domain] = email.split('@');
  return domain && !OPEN_DOMAIN.test(domain) ? domain : undefined;
}

/** As many from the end of the list as can be stored in so many bytes. */
export function lastThatFit<T>(items: T[], bytes: number): T[] {
  let room = bytes;
  const fits = (item: T): boolean => {
    room -= entryBytes(['', item]);
    return room >= 0;
  };
  return [...items].reverse().filter(fits).reverse();
}
