import { groupBy } from '../../core/lists';
import type { DigestItem, Section } from './content';
import { IMPORTANCE, type Summary } from './prompt';

const LEFT_OUT = 'Also arrived';

export interface Entry {
  item: DigestItem;
  summary?: Summary;
}

/** Groups by theme, the most important first. What has no summary is still listed, last. */
export function byTheme(entries: Entry[]): Section[] {
  const rank = ({ summary }: Entry): number => (summary ? IMPORTANCE.indexOf(summary.importance) : IMPORTANCE.length);
  const themeOf = (entry?: Entry): string => entry?.summary?.theme || LEFT_OUT;
  const ranked = [...entries].sort((a, b) => rank(a) - rank(b));
  return [...groupBy(ranked, (entry) => themeOf(entry).toLowerCase()).values()].map((group) => ({
    heading: themeOf(group[0]),
    items: group.map(({ item, summary }) => ({ ...item, summary: summary?.summary || item.summary })),
  }));
}
