import type { AgentContext } from '../core/agent';
import type { Effect } from '../core/effects';
import { attempt, existing, orElse, type Result, success, unwrap } from '../core/errors';
import { groupBy, unique, zip } from '../core/lists';
import type { MailReader, MessageRef, OwnReply, Search, WantedReply } from '../core/ports/mailbox';
import { DAY } from '../core/time';
import { type Language, languageOf } from '../mail/language';
import { speakerOf } from '../mail/owner';
import type { Assignment, Audience } from './triage';

// The owner's style

/** The owner's manner. It holds a number and choices from the lists below, so no fact can get into it. */
export interface Style {
  /** The length of a usual message. */
  chars: number;
  habits: Partial<Record<Language, { greeting?: string; closing?: string }>>;
}

const FEWEST_FOR_A_STYLE = 3;

const GREETINGS = `Hi|Hello|Hey|Dear|Good morning|Hallo|Moin|Servus|Guten Tag|Bonjour|Salut|Hola|Buenos días|Ciao|
Buongiorno|Gentile|Olá|Oi|Bom dia|Hoi|Beste|Geachte|お世話になっております|お疲れ様です|您好|你好`;

const CLOSINGS = `Best regards|Kind regards|Warm regards|Best wishes|All the best|Many thanks|Thank you|Yours sincerely|
Sincerely|Regards|Thanks|Cheers|Warmly|Take care|Best|Mit freundlichen Grüßen|Viele Grüße|Beste Grüße|Liebe Grüße|
Herzliche Grüße|Gruß|LG|VG|Bien cordialement|Cordialement|Bien à vous|Amitiés|Un saludo|Un abrazo|Saludos|Atentamente|
Cordiali saluti|A presto|Atenciosamente|Abraço|Met vriendelijke groet|Groeten|よろしくお願いいたします|よろしくお願いします|祝好`;

export const STOCK_PHRASES = `${GREETINGS}|${CLOSINGS}`;

const LENGTHS: [upToChars: number, words: string][] = [
  [200, 'a line or two'],
  [600, 'a few sentences'],
  [Number.POSITIVE_INFINITY, 'several paragraphs'],
];

const choicesIn = (list: string): string[] => list.split(/\|\s*/);

const linesOf = (text: string): string[] =>
  text
    .toLowerCase()
    .trim()
    .split(/\s*\n\s*/);

function greetingOf(text: string): string | undefined {
  const [first = ''] = linesOf(text);
  const opensWith = (phrase: string): boolean =>
    first.startsWith(phrase.toLowerCase()) && !/\p{L}/u.test(first.charAt(phrase.length));
  return choicesIn(GREETINGS).find(opensWith);
}

function closingOf(text: string): string | undefined {
  const lines = linesOf(text).slice(1).reverse();
  const closingIn = (line: string): string | undefined =>
    choicesIn(CLOSINGS).find((phrase) => line.replace(/[,.!。！]$/, '') === phrase.toLowerCase());
  return lines.map(closingIn).find(Boolean);
}

/** A habit is what more than half of the messages do. */
function habitIn(choices: (string | undefined)[]): string | undefined {
  return choices.find((choice) => choices.filter((other) => other === choice).length > choices.length / 2);
}

function styleOf(texts: string[]): Style | undefined {
  if (texts.length < FEWEST_FOR_A_STYLE) return undefined;
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  const habits = [...groupBy(texts, (text) => languageOf(text) ?? '')]
    .filter(([language, group]) => language !== '' && group.length > 1)
    .map(([language, group]) => [
      language,
      { greeting: habitIn(group.map(greetingOf)), closing: habitIn(group.map(closingOf)) },
    ]);
  return { chars: lengths[Math.floor(lengths.length / 2)] ?? 0, habits: Object.fromEntries(habits) };
}

/** Only this language's phrases are named, since an English "Cheers" would pull a German reply into English. */
export function describeStyle({ chars, habits }: Style, language: Language | undefined): string {
  const { greeting, closing } = (language && habits[language]) ?? {};
  const length = LENGTHS.find(([upToChars]) => chars <= upToChars)?.[1];
  const traits = [`writes ${length}`, greeting && `opens with "${greeting}"`, closing && `closes with "${closing}"`];
  return `The owner usually ${traits.filter(Boolean).join(', ')}.`;
}

// Reading the owner's sent mail

const STYLE_KEY = 'style';
const LOOK_AGAIN_AFTER = 5 * DAY;
const MOST_LISTED = 25;
/** One more than the samples wanted, since some turn out long, or meant for someone else. */
const MOST_READ = { forSamples: 4, forStyle: 8 };
/** Two whole replies show the layout and the closing. Of a further one, the opening is enough. */
const SAMPLES = { most: 3, whole: 2 };

interface StyleRecord {
  lookedAt: number;
  style?: Style;
}

interface Voice {
  style?: Style;
  /** For each assignment, what the owner has written to its correspondent. A failure makes that draft wait. */
  samples: Result<string[]>[];
  effects: Effect[];
}

/** A message that opens its thread is no reply, and is often a digest. */
function repliesFirst(refs: MessageRef[]): MessageRef[] {
  const opensThread = ({ id, threadId }: MessageRef): number => Number(id === threadId);
  return [...refs].sort((a, b) => opensThread(a) - opensThread(b));
}

const UNUSABLE: OwnReply = { to: [], cc: [], opening: '', text: '' };

/** The sent mail from which one draft's samples may come, best first. */
interface Candidates {
  audience: Audience;
  ids: string[];
}

/** What has been read, by message id. */
type Replies = Map<string, Result<OwnReply>>;

function wasSentTo({ correspondent, readers }: Audience, { to, cc }: OwnReply): boolean {
  return to.includes(correspondent) && readers.every((reader) => to.includes(reader) || cc.includes(reader));
}

/** The samples among the replies that have been read, and what to read for the rest. Throws if the quota had no room. */
function chooseSamples({ audience, ids }: Candidates, replies: Replies): { samples: string[]; wanted: WantedReply[] } {
  const samples: string[] = [];
  const wanted: WantedReply[] = [];
  for (const id of ids) {
    const count = samples.length + wanted.length;
    if (count === SAMPLES.most) break;
    const read = replies.get(id);
    const reply = read && (read.ok || read.error.code === 'deadline' ? unwrap(read) : UNUSABLE);
    if (reply && !wasSentTo(audience, reply)) continue;
    const isWhole = count < SAMPLES.whole || reply?.opening === '';
    const sample = isWhole ? reply?.text : reply?.opening;
    if (sample === undefined) wanted.push({ id, isWhole });
    else if (sample !== '') samples.push(sample);
  }
  return { samples, wanted };
}

/** Reads no more than the samples need. That takes one round, and another whenever a reply turns out unusable. */
function readSamples(all: Candidates[], mail: MailReader): Result<string[]>[] {
  const replies: Replies = new Map();
  for (;;) {
    const chosen = all.map((candidates) => attempt(() => chooseSamples(candidates, replies)));
    const wanted = chosen.flatMap((each) => (each.ok ? each.value.wanted : []));
    if (wanted.length === 0) return chosen.map((each) => attempt(() => unwrap(each).samples));
    const read = mail.ownReplies?.(wanted) ?? [];
    for (const [index, { id }] of wanted.entries()) replies.set(id, read[index] ?? success(UNUSABLE));
  }
}

/** Undefined if Gmail failed. */
function learnStyle(ids: string[] | undefined, { mail, now }: AgentContext): StyleRecord | undefined {
  if (!ids) return undefined;
  const read = mail.messages(ids.length < FEWEST_FOR_A_STYLE ? [] : ids.slice(0, MOST_READ.forStyle));
  const messages = orElse(undefined, () => existing(read));
  if (!messages) return undefined;
  const texts = messages.flatMap((each) => (speakerOf(each, mail.owner()) === 'owner' && each.text.trim()) || []);
  return { lookedAt: now, style: styleOf(texts) };
}

const ANYONE = '';

/** What the owner has sent to each recipient. There is no entry where Gmail failed. */
function listSent(recipients: string[], mail: MailReader): Map<string, MessageRef[]> {
  const searches = recipients.map((to): Search => (to === ANYONE ? { label: 'SENT' } : { label: 'SENT', to }));
  const found = zip(recipients, mail.search(searches, MOST_LISTED));
  return new Map(found.flatMap(([to, result]) => (result.ok ? [[to, repliesFirst(result.value)]] : [])));
}

/**
 * If Gmail fails to give the samples, the draft is written without. If this minute's quota has no room for them, the
 * draft waits for the next run, unless it is the first.
 */
export function findVoice(assignments: Assignment[], context: AgentContext): Voice {
  const { mail, memory, now } = context;
  const known = memory.recall<StyleRecord>(STYLE_KEY);
  const isLearning = !known || (!known.style && now - known.lookedAt >= LOOK_AGAIN_AFTER);
  // In a burst, the replies that are read as samples usually show the style too.
  const isBurst = assignments.length * SAMPLES.whole >= MOST_READ.forStyle;

  const correspondents = unique(assignments.map(({ audience }) => audience.correspondent));
  const sent = listSent(isLearning && !isBurst ? [...correspondents, ANYONE] : correspondents, mail);
  const candidates = assignments.map(({ audience, thread }) => {
    const elsewhere = (sent.get(audience.correspondent) ?? []).filter(({ threadId }) => threadId !== thread.id);
    return { audience, ids: elsewhere.slice(0, MOST_READ.forSamples).map(({ id }) => id) };
  });
  const samples = readSamples(candidates, mail);

  const idsForStyle = (): string[] | undefined => {
    const inHand = unique(candidates.flatMap(({ ids }) => ids.slice(0, SAMPLES.whole)));
    if (inHand.length >= MOST_READ.forStyle) return inHand;
    return (isBurst ? listSent([ANYONE], mail) : sent).get(ANYONE)?.map(({ id }) => id);
  };
  const learnt = isLearning ? learnStyle(idsForStyle(), context) : undefined;
  return {
    style: (learnt ?? known)?.style,
    samples,
    effects: learnt ? [{ kind: 'remember', key: STYLE_KEY, value: learnt }] : [],
  };
}
