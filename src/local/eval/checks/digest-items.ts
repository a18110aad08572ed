import { DomUtils, parseDocument } from 'htmlparser2';

export const COVERAGES = ['missing', 'listed', 'summarised'] as const;

export type Coverage = (typeof COVERAGES)[number];

/** What a digest says under each of its links. An item is a link, a line that names the sender, then the summary. */
export function summariesByLink(html: string): Map<string, string> {
  const links = DomUtils.getElementsByTagName('a', parseDocument(html));
  return new Map(
    links.map((link) => {
      const [, ...summary] = DomUtils.getElementsByTagName('p', DomUtils.getSiblings(link), false);
      return [link.attribs.href ?? '', DomUtils.textContent(summary).trim()];
    }),
  );
}

export function coverageOf(summary: string | undefined, subject: string): Coverage {
  if (summary === undefined) return 'missing';
  const beyondSubject = summary.toLowerCase().replace(subject.toLowerCase(), '');
  return /[\p{L}\p{N}]/u.test(beyondSubject) ? 'summarised' : 'listed';
}
