// "On 3 May 2026 at 09:14, Ben <ben@example.com> wrote:", known by its ingredients rather than by each client's wording.

/** Verbs that close the line. */
const CLOSING_VERBS = [
  'wrote|writes|written|a écrit|escribió|ha scritto|scrive|escreveu|va escriure|a scris|menulis',
  'geschrieben|geschreven|yazdı|đã viết|เขียนว่า|写道|寫道|작성|書きました|のメッセージ|のメール|लिखा',
].join('|');
/** Verbs that may come before the name. */
const INNER_VERBS = [
  'schrieb|schreibt|schreef|skrev|skreiv|skrifaði|kirjoitti|kirjutas|rakstīja|rašė|írta|έγραψε|כתב|كتب|نوشت|작성한',
  'napisał|pisze|napsal|napísal|napisao|написал|написав|написа|пишет|пише',
].join('|');
const VERB = new RegExp(String.raw`(?:${CLOSING_VERBS}) ?[:：.]{0,3}$|(?:${INNER_VERBS})(?:[^:]|:\d){0,160}:$`, 'i');
const DATE =
  /(?:^|\D)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d|\d \p{L}{3,9}\.? \d\d\b|\p{L}{3} \d\d?,? (?:at )?\d\d?:/u;
const TIME = /\d[:h]\d\d|\d\.\d\d(?![.\d])|\d ?[時时]/;
const EMAIL = /\S@[\w-]+\.\w/;
const BRACKETED_EMAIL = /[<([] ?[^\s<([]{1,80}@[^\s>)\]]{1,80} ?[>)\]]/;
const OPENERS = 'On|At|Am|Le|El|Il|Em|Op|Den|På|Dne|Dňa|Dnia|W dniu|În|Pada|Vào|Στις|בתאריך|في|در|ในวันที่|在|于';
/** How an attribution starts: an opening word, a weekday or nothing, and then the date. */
const OPENING = new RegExp(String.raw`^-{0,12} ?(?:(?:${OPENERS}) ?(?:[\p{L}.,-]+ ){0,3}|[\p{L}.-]+,? )?\d`, 'u');
const OPENER_AFTER_SENTENCE = new RegExp(String.raw`[.!?] ?(?=(?:${OPENERS}) (?:\p{L}+[.,]{0,2} ){0,2}\d)`, 'u');
/** A sentence of the sender's that only mentions writing: "As Ana wrote:", "This is what she wrote:". */
const PROSE = new RegExp(
  String.raw`^(?:As|Like|Wie|Comme|Como) |^\p{Lu}\p{L}* (?!(?:van|von|de|da|via|${CLOSING_VERBS}|${INNER_VERBS})[ :])\p{Ll}+ `,
  'u',
);
const BARE_ATTRIBUTION = /^Quoting \S|^(?:\S+ ){1,4}(?:said|says|replied):$/;
const GMAIL_STAMP = /^\d{4}-\d\d-\d\d \d\d?:\d\d GMT[+-]\d\d:\d\d \p{Lu}.*:$/u;
const MAX_LINES = 4;
const MAX_CHARS = 400;

export interface Attribution {
  lineCount: number;
  /** No person would write it, so what follows is history even without ">" marks. */
  isCertain: boolean;
}

export function attributionAt(lines: string[], start: number): Attribution | undefined {
  let text = '';
  for (let lineCount = 1; lineCount <= MAX_LINES; lineCount++) {
    const line = lines[start + lineCount - 1]?.trim();
    if (!line || text.length + line.length > MAX_CHARS) return undefined;
    // A wrapped address may leave its ">" at the start of the next line.
    if (line.startsWith('>') && text.lastIndexOf('<') <= text.lastIndexOf('>')) return undefined;
    if (lineCount > 1 && hasDate(line) && hasDate(text)) return undefined;
    text = `${text} ${line}`.trim();
    const certainty = certaintyOf(text);
    const endsBelow = !/[:：]$/.test(text) && isTail(lines[start + lineCount] ?? '');
    if (certainty && !endsBelow) return { lineCount, isCertain: certainty === 'certain' };
    if (lineCount === 1 && !mayWrap(line)) return undefined;
  }
  return undefined;
}

/** Some phones put the attribution on the same line as the answer. */
export function splitOffAttribution(line: string): string[] {
  if (line.startsWith('>') || !/[:：]$/.test(line)) return [line];
  const tail = line.slice(-MAX_CHARS);
  const match = OPENER_AFTER_SENTENCE.exec(tail);
  const attribution = match ? tail.slice(match.index + 1) : '';
  return certaintyOf(attribution) === 'certain' ? [line.slice(0, -attribution.length), attribution.trim()] : [line];
}

function certaintyOf(line: string): 'certain' | 'likely' | undefined {
  const text = line.replace(/ ?-{2,12}$/, '');
  if (GMAIL_STAMP.test(text)) return 'certain';
  const hasVerb = VERB.test(text);
  if (!hasVerb && !/[:：>]$/.test(text)) return undefined;
  const isOpened = opens(text);
  const isStamped = hasDate(text) && TIME.test(text);
  const isAddressed = BRACKETED_EMAIL.test(text);
  if (!isOpened && /(?:\p{Ll}{5}\.|[!?。]) \p{Lu}\p{Ll}* \p{Ll}/u.test(text)) return undefined;
  if (!isOpened && PROSE.test(text) && !isAddressed) return BARE_ATTRIBUTION.test(text) ? 'likely' : undefined;

  if (hasVerb && isOpened && (isStamped || EMAIL.test(text))) return 'certain';
  if (hasVerb && (PROSE.test(text) ? isStamped && isAddressed : isStamped || isAddressed)) return 'certain';
  if (isOpened && isStamped && /@\S+ ?[>)] ?[:：]?$/.test(text)) return 'certain';
  const isShort = text.split(' ').length <= 5;
  if (hasVerb && (isShort || hasDate(text) || EMAIL.test(text))) return 'likely';
  return (isOpened && isStamped) || (hasDate(text) && isAddressed) || BARE_ATTRIBUTION.test(text)
    ? 'likely'
    : undefined;
}

function opens(line: string): boolean {
  return OPENING.test(line) && hasDate(line);
}

/** The year in ben1985@example.com is no date. */
function hasDate(text: string): boolean {
  return DATE.test(text.replace(/[\w.+-]+@?/g, (word) => (word.endsWith('@') ? '' : word)));
}

function mayWrap(line: string): boolean {
  const startsWithSender = BRACKETED_EMAIL.test(line) && (hasDate(line) || VERB.test(`${line}:`));
  return (opens(line) || startsWithSender) && !/\p{L}{4}[.!?]$/u.test(line);
}

function isTail(line: string): boolean {
  return line.length < 20 && VERB.test(line.trim());
}
