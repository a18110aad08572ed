// Splits a message into what is new and what is quoted, then keeps the new text and the lines that it answers.

import { last } from '../lists';
import { isReplySubject } from '../subject';
import { type Cues, fold, hasCue, wordsOf } from '../text';
import { attributionAt, isBanner, isForwardMarker, splitOffAttribution, startsHeaderBlock } from './markers';

/** A quote's lines are marked with ">". History and forwarded text are unmarked, so they run to the end. */
interface Passage {
  kind: 'own' | 'quote' | 'history' | 'forwarded';
  /** The attribution above a quote. */
  intro: string[];
  lines: string[];
}

/** Not ">From", which is how mailbox files escape a line, and not ">5%" or ">:(". */
const QUOTED = /^[ \t]{0,4}>(?!From |=? ?\d+(?:%|$)|[:.][(<])/;
/** Some people set their program to quote with "|" or with the writer's initials. */
const CUSTOM_MARK = /^ {0,4}(?:[|:)}%]|\p{L}{1,10}>)/u;
const WRAP_COLUMNS = { min: 66, max: 82 };
const SHORT_ANSWER = /^(?:yes|yep|no|nope|ok|okay|sure|done|agreed|fine|ja|nein|oui|non|s[ií])(?:$|[,.!])/i;

function passagesOf(text: string, isReply: boolean): Passage[] {
  const lines = text.split('\n').flatMap(splitOffAttribution);
  const passages: Passage[] = [];
  const add = (kind: Passage['kind'], line: string): void => {
    const current = last(passages);
    if (current && (current.kind === kind || line === '')) current.lines.push(line);
    else passages.push({ kind, intro: [], lines: [line] });
  };
  const endWith = (kind: Passage['kind'], at: number): Passage[] => [
    ...passages,
    { kind, intro: [], lines: lines.slice(at) },
  ];

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const inQuote = last(passages)?.kind === 'quote';
    // Apple Mail quotes what it forwards, marker and all.
    if (isForwardMarker(inQuote ? line : line.replace(/^> ?/, ''))) return endWith('forwarded', at);
    const banner = isBanner(line);
    if (!banner && (isQuoted(line) || (inQuote && isWrappedQuoteLine(lines, at)))) {
      add('quote', line);
      continue;
    }
    const intro = banner ? { lineCount: 1, isCertain: true } : attributionAt(lines, at);
    if (intro && !banner && passages.length < 2) unifyMarks(lines, at + intro.lineCount);
    if (intro && quoteFollows(lines, at + intro.lineCount)) {
      passages.push({ kind: 'quote', intro: lines.slice(at, at + intro.lineCount), lines: [] });
      at += intro.lineCount - 1;
    } else if (intro?.isCertain || startsHeaderBlock(lines, at, isReply)) return endWith('history', at);
    else add('own', line);
  }
  return passages;
}

export function isQuoted(line = ''): boolean {
  return QUOTED.test(line);
}

function quoteFollows(lines: string[], at: number): boolean {
  return isQuoted(lines[at] || lines[at + 1]);
}

function unifyMarks(lines: string[], start: number): void {
  const [first = '', second = ''] = lines.slice(start, start + 4).filter(Boolean);
  const mark = CUSTOM_MARK.exec(first)?.[0];
  if (!mark || !second.startsWith(mark)) return;
  lines.forEach((line, at) => {
    if (at >= start && line.startsWith(mark)) lines[at] = `>${line.slice(mark.length)}`;
  });
}

/** The end of a long quoted line that a mail program wrapped without repeating the mark. */
function isWrappedQuoteLine(lines: string[], at: number): boolean {
  const [above = '', line = '', below] = lines.slice(at - 1, at + 2);
  const [word = ''] = line.split(' ', 1);
  const wasFull = above.length + word.length >= WRAP_COLUMNS.min && above.length <= WRAP_COLUMNS.max;
  if (!isQuoted(above) || !isQuoted(below) || !wasFull || /[.?!:]$/.test(above)) return false;
  return !SHORT_ANSWER.test(line) && (/^\p{Ll}/u.test(line) || word === line);
}

/** Enough of a quote to tell what the answer below it is about. */
const CONTEXT_LINES = 6;
const RULE = /^\s*[-_=*~—]{2,}$/;
const SIGNATURE_START =
  /^\s*(?:--$|sent (?:from|with|via) my |get outlook|von meinem .* gesendet|envoyé de mon|enviado d)/i;
const SMALL_PRINT = /mailing list|unsubscribe|listinfo|confidential|intended recipient|virus|sponsored|vertraulich/i;
const MAX_FOOTER_LINES = 40;
const GREETING = /^\S+(?: \S+){0,3},$/;
const POSTSCRIPT = /^\s*p\.? ?s\b/i;
/** How senders say that their answers are inside the old mail. For folded text. */
const POINTS_BELOW: Cues = [
  /\bin-?line\b|\bforward(?:ing|ed) (?:you |this|the )|\b(?:see|look|read) (?:\w+ )?below\b|\b(?:as|per) below\b|^below\b/,
  /\b(?:answer(?:s|ed)?|comment(?:s|ed)?|respon(?:ses?|ded)|repl(?:y|ie[sd])|notes|remarks|feedback|thoughts)\b[^.]{0,30}\b(?:below|in (?:red|blue|green|yellow|bold|caps|capitals|italics|colou?r|the text))\b/,
  /\b(?:antworten|kommentare|anmerkungen)\b[^.]{0,30}\b(?:unten|im text|in (?:rot|blau|grun))\b|\bsiehe unten\b|\bs\. ?u\./,
  /\b(?:reponses?|commentaires|remarques|voir|cf\.?)[^.]{0,30}(?:ci-dessous|plus bas|dans le (?:texte|corps)|en (?:rouge|bleu|vert)\b)/,
  /\b(?:respuestas?|respondo|contesto|comentarios|ver|vease)\b[^.]{0,30}\b(?:abajo|entre lineas|en (?:rojo|azul|verde))\b/,
  /\b(?:rispost[ae]|rispondo|commenti|vedi)\b[^.]{0,30}\b(?:sotto|nel testo|in (?:rosso|blu))\b/,
  /\b(?:respostas?|respondo|comentarios|veja|ver)\b[^.]{0,30}\b(?:abaixo|em (?:vermelho|azul))\b/,
  /\b(?:antwoorden|reacties?|opmerkingen|zie)\b[^.]{0,30}\b(?:hieronder|onder(?:staand)?|in (?:het )?(?:rood|blauw))\b/,
  /\b(?:se|svar\w*)\b[^.]{0,30}\bned(?:an|enfor)\b|\bodpowiedzi[^.]{0,30}ponizej|\bviz nize\b|(?:ответы|комментарии|см\.)[^.]{0,30}(?:ниже|в тексте|по тексту)/,
  /インライン|(?:文中|[赤青]字)[にで]|(?:回复|答复|回覆|意见)[见見]下|[见見]下[文方面]|[红蓝紅藍][色字]|아래.{0,10}답변/,
];

export function isAnswering(subject: string, headers: Record<string, string>): boolean {
  return isReplySubject(subject) || 'in-reply-to' in headers;
}

/** What the sender wrote this time, with the quoted lines that it answers and whatever it forwards. */
export function stripHistory(text: string, isReply: boolean, senderName = ''): string {
  const passages = withoutFooter(passagesOf(text, isReply));
  const tagged = taggedAnswers(passages, senderName);
  if (tagged) return `${joined(passages, isReply, false)}\n\n${tagged}`.trim();
  const own = passages.filter(({ kind }) => kind === 'own').flatMap(({ lines }) => lines);
  // With nothing above it, or when the sender says so, the new text is somewhere inside the old.
  const said = own
    .filter((line) => !RULE.test(line))
    .join('\n')
    .trim();
  if (said === '' || GREETING.test(said)) return text;
  return joined(passages, isReply, hasCue(fold(said).replace(/\byour \w+/g, ''), POINTS_BELOW));
}

/** A reply's text without its history, even where the sender points into it. */
export function textAboveHistory(text: string): string {
  return joined(withoutFooter(passagesOf(text, true)), true, false);
}

/** The quoted lines and the unmarked history of a reply. */
export function oldLinesOf(text: string): string[] {
  return passagesOf(text, true).flatMap(({ kind, lines }) => (kind === 'quote' || kind === 'history' ? lines : []));
}

function joined(passages: Passage[], isReply: boolean, pointsBelow: boolean): string {
  const lastAnswer = passages.map(({ kind }) => kind).lastIndexOf('own');
  const kept = passages.flatMap((passage, at) => {
    const { kind, intro, lines } = passage;
    if (kind === 'history') return pointsBelow ? lines : [];
    if (kind !== 'quote' || isCitation(passage, passages[at - 1], isReply)) return [...intro, ...lines];
    if (at < lastAnswer) return context(lines);
    return pointsBelow && lastAnswer === 0 ? lines : [];
  });
  while (last(kept) === '' || RULE.test(last(kept) ?? '')) kept.pop();
  return kept
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/**
 * The old message with quote marks, if the sender has put "[Ben]" or "[BR]" before answers in it. An answer runs to
 * the end of its paragraph. Older mail further down is left out, since its tags are from earlier rounds.
 */
function taggedAnswers(passages: Passage[], senderName: string): string | undefined {
  const history = last(passages);
  const names = wordsOf(senderName.toLowerCase());
  if (history?.kind !== 'history' || names.length === 0) return undefined;
  const initials = names.length > 1 ? [names.map((name) => name[0]).join('')] : [];
  const tags = [...names, names.join(' '), ...initials].map((name) => `[${name}]`);
  const tagAt = (line: string): number =>
    [...line.matchAll(/\[[^[\]]{2,60}\]/g)].find(([tag]) => tags.includes(tag.toLowerCase()))?.index ?? -1;

  const body = history.lines.slice(history.lines.indexOf('') + 1);
  if (!body.some((line) => tagAt(line) >= 0)) return undefined;
  const [latest] = passagesOf(body.join('\n'), true);
  if (latest?.kind !== 'own' || !latest.lines.some((line) => tagAt(line) >= 0)) return undefined;
  let inAnswer = false;
  const marked = latest.lines.flatMap((line) => {
    const at = tagAt(line);
    inAnswer = at >= 0 || (inAnswer && line !== '');
    if (at > 0) return [`> ${line.slice(0, at).trim()}`, line.slice(at)];
    return inAnswer || line === '' ? [line] : [`> ${line}`];
  });
  return marked.join('\n');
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
  const direct = quote.filter((line) => !isNestedQuote(line));
  const lines = direct.some(hasWords) ? direct : quote;
  const worded = lines.flatMap((line, at) => (hasWords(line) ? [at] : []));
  return lines.slice(worded[worded.length - CONTEXT_LINES] ?? worded[0]);
}

/** A quoted line that was already a quote in the mail that it comes from. */
export function isNestedQuote(line: string): boolean {
  return isQuoted(line.replace(/^\s*>/, ''));
}

function hasWords(line: string): boolean {
  return /[^>\s]/.test(line);
}

/** A signature or a list's footer below the last quote answers nothing. */
function withoutFooter(passages: Passage[]): Passage[] {
  const [quote, below] = passages.slice(-2);
  if (quote?.kind !== 'quote' || below?.kind !== 'own') return passages;
  const { lines } = below;
  const [first = ''] = lines;
  const isFooter = SIGNATURE_START.test(first) || (RULE.test(first) && lines.some((line) => SMALL_PRINT.test(line)));
  return isFooter && lines.length <= MAX_FOOTER_LINES && !lines.some((line) => POSTSCRIPT.test(line))
    ? passages.slice(0, -1)
    : passages;
}
