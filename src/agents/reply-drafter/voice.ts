import {
  type AgentContext,
  DAY,
  type Effect,
  groupBy,
  type Language,
  languageOf,
  type MailReader,
  type Message,
  type MessageRef,
  quotaReached,
  retry,
  type Search,
  speakerOf,
  unique,
  zip,
} from '../../sdk';
import { type Assignment, isExchangedWith } from './triage';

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
const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 700;

interface StyleRecord {
  lookedAt: number;
  style?: Style;
}

interface Voice {
  style?: Style;
  /** The assignments that can be written now, each with what the owner has written to its correspondent. */
  samples: [Assignment, string[]][];
  effects: Effect[];
}

/** A message that opens its thread is no reply, and is often a digest. */
function repliesFirst(refs: MessageRef[]): MessageRef[] {
  const opensThread = ({ id, threadId }: MessageRef): number => Number(id === threadId);
  return [...refs].sort((a, b) => opensThread(a) - opensThread(b));
}

/** Reads all the lists in one round. A list with a message that could not be read is undefined. */
function readLists(lists: (MessageRef[] | undefined)[], mail: MailReader): (Message[] | undefined)[] {
  const ids = unique(lists.flatMap((refs = []) => refs.map(({ id }) => id)));
  const read = new Map(zip(ids, mail.messages(ids)));
  return lists.map((refs) => {
    const results = refs?.flatMap(({ id }) => read.get(id) ?? []);
    const isWhole = results?.every((result) => result.ok || result.error.code === 'not-found');
    return isWhole ? results?.flatMap((result) => (result.ok ? [result.value] : [])) : undefined;
  });
}

/** How many of the lists can be read without sleeping for quota. */
function affordable(lists: (MessageRef[] | undefined)[], mail: MailReader): number {
  const bodiesIn = (count: number): number => lists.slice(0, count).reduce((sum, refs = []) => sum + refs.length, 0);
  const tooMany = lists.findIndex((refs, index) => refs?.length && !mail.hasRoomFor(bodiesIn(index + 1)));
  return tooMany < 0 ? lists.length : tooMany;
}

/**
 * One round of searches and one of reads. What Gmail fails to give is done without. Drafts whose samples would
 * outrun this minute's quota are left for the next run, but never all of them.
 */
export function findVoice(assignments: Assignment[], { mail, memory, now }: AgentContext): Voice {
  const owner = mail.owner();
  const known = memory.recall<StyleRecord>(STYLE_KEY);
  const isLearning = !known || (!known.style && now - known.lookedAt >= LOOK_AGAIN_AFTER);

  const recipients = [
    ...unique(assignments.map(({ audience }) => audience.correspondent)),
    ...(isLearning ? [''] : []),
  ];
  const searches = recipients.map((to): Search => (to ? { label: 'SENT', to } : { label: 'SENT' }));
  const found = new Map(zip(recipients, mail.search(searches, MOST_LISTED)));
  const sentTo = (recipient: string): MessageRef[] | undefined => {
    const result = found.get(recipient);
    return result?.ok ? repliesFirst(result.value) : undefined;
  };

  const toAnyone = sentTo('')?.slice(0, MOST_READ.forStyle);
  const toEach = assignments.map(({ audience, thread }) =>
    sentTo(audience.correspondent)
      ?.filter(({ threadId }) => threadId !== thread.id)
      .slice(0, MOST_READ.forSamples),
  );
  const isTooFew = toAnyone !== undefined && toAnyone.length < FEWEST_FOR_A_STYLE;
  const lists = [isTooFew ? [] : toAnyone, ...toEach];
  const [forStyle, ...forSamples] = readLists(lists.slice(0, Math.max(2, affordable(lists, mail))), mail);
  const postponed = assignments.slice(forSamples.length).flatMap(({ thread }) => retry(thread, quotaReached()));

  const ownWords = (messages: Message[]): string[] =>
    messages.flatMap((message) => (speakerOf(message, owner) === 'owner' && message.text.trim()) || []);
  const samples = zip(forSamples, assignments).map(([messages = [], assignment]): [Assignment, string[]] => {
    const own = ownWords(messages.filter((message) => isExchangedWith(assignment.audience, message, owner)));
    return [assignment, own.filter(({ length }) => length <= LONGEST_SAMPLE).slice(0, MOST_SAMPLES)];
  });
  if (!forStyle) return { style: known?.style, samples, effects: postponed };
  const record: StyleRecord = { lookedAt: now, style: styleOf(ownWords(forStyle)) };
  return { style: record.style, samples, effects: [...postponed, { kind: 'remember', key: STYLE_KEY, value: record }] };
}
