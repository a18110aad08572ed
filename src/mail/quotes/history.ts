import { isQuoted, type Passage, passagesOf } from './passages';

/** Enough of a quote to tell what the answer below it is about. */
const CONTEXT_LINES = 6;
const RULE = /^\s*[-_=*~—]{2,}$/;
const SIGNATURE_START =
  /^\s*(?:--$|sent (?:from|with|via) my |get outlook|von meinem .* gesendet|envoyé de mon|enviado d)/i;
const SMALL_PRINT = /mailing list|unsubscribe|listinfo|confidential|intended recipient|virus|sponsored|vertraulich/i;
const MAX_FOOTER_LINES = 40;
const GREETING = /^\S+(?: \S+){0,3},$/;
const POSTSCRIPT = /^\s*p\.? ?s\b/i;
const POINTS_BELOW =
  /\bin-?line\b|\b(?:answers?|comments?|responses?|replies|notes)\b[^.\n]{0,30}\b(?:below|in (?:red|blue|green|bold|caps))\b|\bforward(?:ing|ed) (?:you |this|the )|\b(?:antworten|kommentare|anmerkungen)\b[^.\n]{0,30}\b(?:unten|im text)\b|\b(?:réponses|commentaires)\b[^.\n]{0,30}(?:ci-dessous|dans le texte)|\b(?:respuestas|comentarios)\b[^.\n]{0,30}\babajo\b|インライン/i;

/** What the sender wrote this time, with the quoted lines that it answers and whatever it forwards. */
export function stripHistory(text: string, isReply: boolean): string {
  const passages = withoutFooter(passagesOf(text, isReply));
  const own = passages.filter(({ kind }) => kind === 'own').flatMap(({ lines }) => lines);
  // With nothing above it, or when the sender says so, the new text is somewhere inside the old.
  const said = own
    .filter((line) => !RULE.test(line))
    .join('\n')
    .trim();
  if (said === '' || GREETING.test(said)) return text;
  const pointsBelow = POINTS_BELOW.test(said.replace(/\byour \w+/gi, ''));

  const lastAnswer = passages.map(({ kind }) => kind).lastIndexOf('own');
  const kept = passages.flatMap((passage, at) => {
    const { kind, intro, lines } = passage;
    if (kind === 'history') return pointsBelow ? lines : [];
    if (kind !== 'quote' || isCitation(passage, passages[at - 1], isReply)) return [...intro, ...lines];
    if (at < lastAnswer) return context(lines);
    return pointsBelow && lastAnswer === 0 ? lines : [];
  });
  while (kept.length > 0 && (kept[kept.length - 1] === '' || RULE.test(kept[kept.length - 1] ?? ''))) kept.pop();
  return kept
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Something the sender chose to show, like an error message or a clause, rather than earlier mail. */
function isCitation({ intro, lines }: Passage, before: Passage | undefined, isReply: boolean): boolean {
  if (intro.length > 0 || startsLikeMail(lines)) return false;
  const leadIn = before?.kind === 'own' ? (before.lines.filter(Boolean).pop() ?? '') : '';
  return !isReply || (/[:：]$/.test(leadIn) && !leadIn.includes('@'));
}

function startsLikeMail(quote: string[]): boolean {
  const unmarked = quote.slice(0, 12).map((line) => line.replace(/^\s*> ?/, ''));
  return passagesOf(unmarked.join('\n').trim(), true)[0]?.kind === 'history';
}

/** The end of the quote, without the older mail nested in it. */
function context(quote: string[]): string[] {
  const direct = quote.filter((line) => !isQuoted(line.replace(/^\s*>/, '')));
  const lines = direct.some(hasWords) ? direct : quote;
  const worded = lines.flatMap((line, at) => (hasWords(line) ? [at] : []));
  return lines.slice(worded[worded.length - CONTEXT_LINES] ?? worded[0]);
}

function hasWords(line: string): boolean {
  return /[^>\s]/.test(line);
}

/** A signature or a list's footer below the last quote answers nothing. */
function withoutFooter(passages: Passage[]): Passage[] {
  const [quote, last] = passages.slice(-2);
  if (quote?.kind !== 'quote' || last?.kind !== 'own') return passages;
  const { lines } = last;
  const [first = ''] = lines;
  const isFooter = SIGNATURE_START.test(first) || (RULE.test(first) && lines.some((line) => SMALL_PRINT.test(line)));
  return isFooter && lines.length <= MAX_FOOTER_LINES && !lines.some((line) => POSTSCRIPT.test(line))
    ? passages.slice(0, -1)
    : passages;
}
