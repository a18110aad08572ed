// The lines that mail programs put above old mail: attributions, forward markers and copied headers.

// An attribution is "On 3 May 2026 at 09:14, Ben <ben@example.com> wrote:". Clients word it in many ways, so it is
// recognised by its parts: a date, an address and a verb.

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
const CLOSING_VERB = new RegExp(`(?:${CLOSING_VERBS}) ?[:：.]{0,3}$`, 'i');
const LONGEST_CLOSING = 20;
const INNER_VERB = new RegExp(String.raw`(?:${INNER_VERBS})(?:[^:]|:\d){0,160}:$`, 'i');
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
  const hasVerb = hasWritingVerb(text);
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

/** Every line of a mail is tried, so the end is looked at first. */
function hasWritingVerb(text: string): boolean {
  return CLOSING_VERB.test(text.slice(-LONGEST_CLOSING)) || (text.endsWith(':') && INNER_VERB.test(text));
}

function opens(line: string): boolean {
  return OPENING.test(line) && hasDate(line);
}

/** The year in ben1985@example.com is no date. */
function hasDate(text: string): boolean {
  return DATE.test(text.replace(/[\w.+-]+@?/g, (word) => (word.endsWith('@') ? '' : word)));
}

function mayWrap(line: string): boolean {
  const startsWithSender = BRACKETED_EMAIL.test(line) && (hasDate(line) || hasWritingVerb(`${line}:`));
  return (opens(line) || startsWithSender) && !/\p{L}{4}[.!?]$/u.test(line);
}

function isTail(line: string): boolean {
  return line.length < 20 && hasWritingVerb(line.trim());
}

// Forward markers.

const FORWARD_PHRASES = [
  'forwarded (?:message|mail|by .*)|message forwarded|begin forwarded message|start of forwarded message',
  'weitergeleitete nachricht|anfang der weitergeleiteten (?:nachricht|e-mail)',
  'message transféré|message réexpédié|début du message (?:réexpédié|transféré)',
  'mensaje reenviado|inicio del mensaje reenviado|messaggio inoltrato|inizio messaggio inoltrato',
  'mensagem (?:re)?encaminhada|início da mensagem (?:re)?encaminhada|(?:begin )?doorgestuurd bericht',
  'vidarebefordrat (?:meddelande|brev|mejl)|videresendt (?:melding|meddelelse)|välitetty viesti',
  'wiadomość przekazana(?: dalej)?|przekazana wiadomość|přeposlaná zpráva|[iİ]letilen (?:ileti|mesaj)',
  'пересылаемое сообщение|пересланное сообщение|начало переадресованного сообщения',
  '転送されたメッセージ|転送メッセージ|转发的?邮件|轉寄的?郵件|전달된 메시지',
].join('|');
const FORWARD_MARKER = new RegExp(
  `^(?:[-_=*]{2,40} ?(?:${FORWARD_PHRASES})(?: from .*| ?[-_=*]*)|(?:${FORWARD_PHRASES}) ?[:：])$`,
  'i',
);

export function isForwardMarker(line: string): boolean {
  return line.length < 200 && FORWARD_MARKER.test(line.trim());
}

/** One message set inside another, the way Gmail does it. Empty fields are left out. */
export function forwardedText(fields: Record<string, string | undefined>, text: string): string {
  const head = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  return ['---------- Forwarded message ---------', ...head, '', text].join('\n').trimEnd();
}

// Outlook, Lotus Notes and many web mailers put a copy of the headers above the old message, and mark none of its lines.

const FIELDS = {
  from: 'from|von|de|da|van|från|fra|od|lähettäjä|feladó|kimden|de la|από|от|от кого|від|מאת|من|差出人|送信者|发件人|寄件者|寄件人|보낸 ?사람',
  sent: 'sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt|wysłano|odesláno|lähetetty|elküldve|gönderildi|trimis|отправлено|надіслано|נשלח|送信日時|发送时间|寄件日期|보낸 ?날짜',
  date: 'date|datum|fecha|data|dato|päivämäärä|tarih|ημερομηνία|дата|תאריך|التاريخ|日時|日付|日期|时间|날짜',
  cc: 'cc|bcc|kopie|kopia|копия|抄送',
  to: 'to|reply-to|an|à|a|pour|para|aan|till|til|do|komu|vastaanottaja|címzett|kime|către|προς|кому|אל|إلى|宛先|收件人|收件者|받는 ?사람',
  subject:
    'subject|betreff|objet|sujet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|předmět|aihe|tárgy|konu|subiect|θέμα|тема|נושא|الموضوع|件名|主题|主旨|제목',
};
const FIELD_LINES = Object.entries(FIELDS).map(([field, names]) => ({
  field,
  pattern: new RegExp(String.raw`^\*?(?:${names}) ?\*?[:：]`, 'i'),
}));
const ORIGINAL_MESSAGE = [
  'original (?:message|e-?mail|appointment|text)|reply message|(?:ursprüngliche|original)[ -]?(?:nachricht|mitteilung)',
  "message d'origine|(?:message|mail|e-mail) (?:original|initial)|mensaje original|messaggio originale|mensagem original",
  'oorspronkelijk bericht|origineel bericht|ursprungligt meddelande|originalmeddelande|oprindelig meddelelse',
  'opprinnelig melding|alkuperäinen viesti|oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-mail)',
  'eredeti üzenet|orijinal mesaj|исходное сообщение|元のメッセージ|原始邮件|邮件原件|原始郵件|원본 (?:메시지|메일)',
].join('|');
const BANNER = new RegExp(`^[-_=*]{2,60} ?(?:${ORIGINAL_MESSAGE})(?: follows)? ?[-_=*]*$`, 'i');
const REPLY_ABOVE = /^[^\p{L}]{0,40}(?:please )?(?:(?:type|write) your )?(?:reply|write) above this line/iu;
const GROUPWISE = /^>>> ?\S.*\d\d?[/.]\d\d?[/.]\d\d.* ?>>>$/;
const NOTES_STAMP = /(?:^|\s)\d\d?[/.]\d\d?[/.]\d{2,4},? \d\d?:\d\d(?::\d\d)?(?: [AP]M)?(?: [A-Z]{2,4})?$/;
const MAX_LINE_CHARS = 300;
const BLOCK_LINES = 24;

/** Whether a line that announces the old message stands here, such as "-----Original Message-----". */
export function isBanner(line: string): boolean {
  const text = line.trim();
  return text.length < MAX_LINE_CHARS && (BANNER.test(text) || REPLY_ABOVE.test(text) || GROUPWISE.test(text));
}

/** An itinerary has From, To and Date too, and a contact form From and Subject, so it takes more than that. */
export function startsHeaderBlock(lines: string[], start: number, isReply: boolean): boolean {
  const first = fieldOf(lines[start]);
  if (!first) return isReply && startsNotesHeader(lines, start);
  const block = fieldLines(lines, start);
  const has = (field: string): boolean => block.has(field);
  if (first === 'to' && !has('subject')) return false;
  // Lotus Notes may leave out the sender, but always writes a cc line, even an empty one.
  if (!has('from')) return isReply && first === 'to' && /^\s*cc:/.test(block.get('cc') ?? '');
  if (has('sent')) return has('subject') || has('to');
  if (!isReply) return false;
  return has('subject') ? block.size >= 3 : has('date') && (block.get('from') ?? '').includes('@');
}

/** Lotus Notes: a name and a time stamp with no labels, then To and Subject. */
function startsNotesHeader(lines: string[], start: number): boolean {
  const next = lines.slice(start, start + 6).map((line) => line.trim());
  const stampAt = next.slice(0, 2).findIndex((line) => line.length < MAX_LINE_CHARS && NOTES_STAMP.test(line));
  const [name = ''] = next;
  // On a line above the stamp, only a name will do.
  if (stampAt < 0 || name === '' || (stampAt > 0 && (name.length > 80 || /[.!?,]$/.test(name)))) return false;
  const toAt = next.findIndex((line) => fieldOf(line) === 'to');
  return toAt > stampAt && fieldLines(lines, start + toAt).has('subject');
}

/** A forward's own note, and the message under it. `sent` is that message's date line, which `text` then lacks. */
export function splitForward(whole: string): { note: string; sent: string; text: string } | undefined {
  const lines = whole.split('\n');
  const start = lines.findIndex((line, at) => isForwardMarker(line) || startsHeaderBlock(lines, at, false));
  if (start < 0) return undefined;
  // Apple Mail and Thunderbird may quote what they forward.
  const forwarded = lines.slice(start).map((line) => line.replace(/^> ?/, ''));
  const fields = fieldLines(forwarded, forwarded.findIndex(fieldOf));
  const sent = fields.get('sent') ?? fields.get('date');
  if (!sent) return undefined;
  return { note: lines.slice(0, start).join('\n'), sent, text: forwarded.filter((line) => line !== sent).join('\n') };
}

/** The fields from here on, allowing for blank lines between them and for values that wrap. */
function fieldLines(lines: string[], start: number): Map<string, string> {
  const block = new Map<string, string>();
  let afterBlank = false;
  for (const line of lines.slice(start, start + BLOCK_LINES)) {
    const field = fieldOf(line);
    const isBlank = line.trim() === '';
    if (!field && !isBlank && afterBlank) break;
    if (field && !block.has(field)) block.set(field, line);
    afterBlank = isBlank;
  }
  return block;
}

function fieldOf(line = ''): string | undefined {
  const start = line.trimStart().slice(0, 30);
  return /[:：]/.test(start) ? FIELD_LINES.find(({ pattern }) => pattern.test(start))?.field : undefined;
}
