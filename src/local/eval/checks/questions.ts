export const TREATMENTS = ['missed', 'left open', 'answered'] as const;

export type Treatment = (typeof TREATMENTS)[number];

export const GAP = /\[[^\]]*\]|［[^］]*］/g;
/** A quoted line, or a sentence; a gap is never split. */
const STATEMENT = /^>.*|(?:\[[^\]]*\]|[^.!?。\n]|\.(?=\S))+[.!?。]*/gm;

const plain = (text: string): string => text.normalize('NFKC').toLowerCase();
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
const hasGap = (text: string): boolean => text.search(GAP) >= 0;
const isOnlyGap = (text: string): boolean => hasGap(text) && lettersOf(text.replace(GAP, '')) === '';

/**
 * How a draft treats a question, going by the sentences that use one of its key words. Saying the sender's words back
 * is no answer, and one gap outweighs any other mention, so that an outline cannot score as answering.
 */
export function treatmentOf(keyWords: string[], draft: string, mail: string): Treatment {
  const sendersWords = lettersOf(plain(mail));
  const isEcho = (text: string): boolean => /^>|\?$/.test(text) || sendersWords.includes(lettersOf(text));
  const paragraphs = plain(draft)
    .split(/\n\s*\n/)
    .map((paragraph) => (paragraph.match(STATEMENT) ?? []).map((text) => text.trim()).filter(Boolean));
  const mentions = paragraphs.flatMap((statements, at) =>
    statements.flatMap((text, index): Treatment[] => {
      if (!keyWords.some((word) => text.includes(plain(word)))) return [];
      const next = statements[index + 1];
      if (hasGap(text) || isOnlyGap(next ?? paragraphs[at + 1]?.[0] ?? '')) return ['left open'];
      if (!isEcho(text)) return ['answered'];
      if (next === undefined || isEcho(next)) return [];
      return [hasGap(next) ? 'left open' : 'answered'];
    }),
  );
  return mentions.includes('left open') ? 'left open' : (mentions[0] ?? 'missed');
}
