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
