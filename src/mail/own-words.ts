import { last } from './lists';
import { isQuoted } from './quotes/history';
import { isForwardMarker } from './quotes/markers';
import { type Cues, fold, hasCue, hasQuestionMark, linesOf, paragraphsOf, rememberingList } from './text';

const ORIGINAL_MESSAGE = /^[-_= ]{2,40}(?:original|ursprüngliche|message d.origine|mensaje original|元のメ|原始)/i;

const CLOSING: Cues = [
  /^(?:(?:best|kind|warm|warmest|with best) )?(?:regards|wishes)[,.!]?$/,
  /^(?:best|all the best|cheers|thanks|many thanks|thank you|thanks again|(?:yours )?sincerely|yours|warmly),?$/,
  /^(?:mit )?(?:(?:freundliche|beste|viele|liebe|herzliche|schone)n? )?gru(?:ss|sse|ssen),?$|^(?:lg|vg|mfg),?$/,
  /^(?:(?:bien |tres )?cordialement|bien a (?:vous|toi)|amities|(?:un )?(?:cordial )?(?:saludo|abrazo)|saludos(?: cordiales)?|atentamente)[,.]?$/,
  /^(?:(?:cordiali|distinti) saluti|atenciosamente|cumprimentos|abracos?|met vriendelijke groet(?:en)?|groet(?:en|jes))[,.]?$/,
];

const AFTERTHOUGHT =
  /^(?:p\.? ?p?\.?[sd]\b|btw\b|oh\b|also\b|actually\b|(?:i |almost |nearly )?forgot\b|one (?:more|last)|by the way|ubrigens|追伸)/;

export const FOOTER: Cues = [
  /\b(?:this|the information (?:contained )?in this) (?:e-?mail|message|communication|transmission)\b.{0,100}\b(?:confidential(?:\.| and| or| information)|privileged|intended (?:only|solely|for the))/,
  /\bintended recipient|\breceived this .{0,30}in error|^(?:confidentiality notice|disclaimer)\b/,
  /\bconsider the environment|\ball rights reserved|\bregistered (?:office|in england)|^do you yahoo/,
  /^(?:to |if you .{0,40})?unsubscribe\b|\b(?:here|link|below) to unsubscribe\b|\byou(?: are|'re)? receiv(?:ed|ing) this (?:e-?mail|message|newsletter|because)/,
  /^(?:sent from my|get outlook for|von meinem .{1,30} gesendet|envoye de mon|enviado desde mi)\b/,
  /\bdiese (?:e-?mail|nachricht) .{0,60}vertraulich|\bnicht der (?:richtige|beabsichtigte) (?:adressat|empfanger)|\birrtumlich erhalten|^(?:sitz der gesellschaft|amtsgericht|registergericht)\b/,
  /\bce (?:message|courriel|e-?mail) .{0,100}confidentiel|\brecu ce .{0,20}par erreur|\bn'etes pas le destinataire/,
  /\beste (?:mensaje|correo) .{0,100}confidencial|\brecibido este .{0,30}por error|\bno es el destinatario|^aviso legal/,
  /\b(?:questo messaggio|esta mensagem|dit bericht) .{0,100}(?:riservat|confidencia|vertrouwelijk)/,
  /(?:本|この)メール.{0,40}(?:機密|秘密|送信専用)|誤って.{0,15}受信|お心当たり(?:の|が)ない|本邮件.{0,30}保密/,
];

const NAME = /^(?:-? ?[^ ?!]{1,25}(?<!\.)$|\p{Lu}[\p{L}.'-]{0,25} (?:\p{Lu}|(?:van|von|de) )|[\u3040-\u9fff]{1,8} )/u;

/** "Thanks" also opens a message and "--" also rules off a passage; as a sign-off each has a name under it. */
function signOffAt(lines: string[]): number {
  const onlyRule = lines.indexOf('--') === lines.lastIndexOf('--');
  return lines.findIndex((line, at) => {
    if (line === '--' && onlyRule) return true;
    const closes = line === '--' || (at > 0 && line.length <= 40 && hasCue(fold(line), CLOSING));
    const next = lines[at + 1] || lines[at + 2] || '';
    return closes && NAME.test(next) && !hasQuestionMark(next);
  });
}

function before<T>(items: T[], isEnd: (item: T) => boolean): T[] {
  const end = items.findIndex(isEnd);
  return end < 0 ? items : items.slice(0, end);
}

function withoutSignature(lines: string[]): string[] {
  const signOff = signOffAt(lines);
  if (signOff < 0) return lines;
  const afterthought = lines.findIndex((line, at) => at > signOff && AFTERTHOUGHT.test(fold(line)));
  return [
    ...lines.slice(0, signOff),
    '',
    ...(afterthought < 0 ? [] : before(lines.slice(afterthought), (line) => !line)),
  ];
}

/** A person may also begin "This email is confidential". No footer goes on to ask "Could you …?". */
function withoutFooter(sentences: string[]): string[] {
  const own = before(sentences, (sentence) => hasCue(fold(sentence), FOOTER));
  const isRequest = (sentence: string): boolean => /^(?:and |so )?(?:can|could|would) you\b.*\?$/i.test(sentence);
  return [...own, ...sentences.slice(own.length).filter(isRequest)];
}

function betweenQuotes(lines: string[]): string[][] {
  const runs: string[][] = [[]];
  for (const line of lines) {
    if (isQuoted(line)) runs.push([]);
    else last(runs)?.push(line);
  }
  return runs;
}

/** The sentences that the sender wrote for this message: nothing quoted or forwarded, no signature, no footer. */
export const ownSentences: (text: string) => string[] = rememberingList((text) => {
  // Where the line breaks were lost, a quote mark reaches only to the end of its sentence.
  const hasLines = text.trim().includes('\n');
  const own = before(linesOf(text), (line) => isForwardMarker(line) || ORIGINAL_MESSAGE.test(line));
  // A signature ends at the next quote, since answers may follow below a note that is already signed.
  const lines = (hasLines ? betweenQuotes(own) : [own]).flatMap((run) => [...withoutSignature(run), '']);
  return paragraphsOf(lines.join('\n'))
    .flatMap(withoutFooter)
    .filter((sentence) => !isQuoted(sentence));
});

/** Whether one of the sender's own sentences has one of these cues. */
export function saysAny(text: string, cues: Cues): boolean {
  return ownSentences(text).some((sentence) => hasCue(fold(sentence), cues));
}
