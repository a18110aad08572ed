import type { Address } from '../../mail/message';

export interface DigestItem {
  subject: string;
  byline: string;
  link: string;
  summary?: string;
}

export interface Section {
  heading: string;
  items: DigestItem[];
  footnote?: string;
}

/** A digest before it is laid out. Every string in it is plain text. */
export interface Digest {
  title: string;
  subtitle: string;
  owed: Section[];
  themes: Section[];
  footer: string;
}

export function nameOf({ name, email }: Address): string {
  return name || email || 'Unknown sender';
}
