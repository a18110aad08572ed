import type { AgentContext } from '../core/agent';
import { readLists } from '../core/batches';
import type { Effect } from '../core/effects';
import { attempt, existing, type Result, unwrap } from '../core/errors';
import { groupBy, unique, zip } from '../core/lists';
import type { MessageRef, Search } from '../core/ports/mailbox';
import { DAY } from '../core/time';
import { type Language, languageOf } from '../mail/language';
import type { Message } from '../mail/message';
import { speakerOf } from '../mail/owner';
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
/** The list for the style, and the first draft's. */
const ALWAYS_READ = 2;
const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 700;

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

/** The messages that still exist, or undefined if any other could not be read. */
function ifAllRead(results: Result<Message>[]): Message[] | undefined {
  return results.every((result) => result.ok || result.error.code === 'not-found') ? existing(results) : undefined;
}

/**
 * Takes one round of searches and one of reads. If Gmail fails to give the samples, the draft is written without.
 * If this minute's quota has no room for them, the draft waits for the next run, unless it is the first.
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
  const lists = [isTooFew ? [] : toAnyone, ...toEach].map((refs = []) => refs.map(({ id }) => id));
  const [forStyle, ...forSamples] = readLists(lists, mail, ALWAYS_READ);

  const ownWords = (messages: Message[]): string[] =>
    messages.flatMap((message) => (speakerOf(message, owner) === 'owner' && message.text.trim()) || []);
  const samples = zip(assignments, forSamples).map(([{ audience }, read]) =>
    attempt(() => {
      const exchanged = (ifAllRead(unwrap(read)) ?? []).filter((each) => isExchangedWith(audience, each, owner));
      return ownWords(exchanged)
        .filter(({ length }) => length <= LONGEST_SAMPLE)
        .slice(0, MOST_SAMPLES);
    }),
  );

  const recent = toAnyone && forStyle?.ok ? ifAllRead(forStyle.value) : undefined;
  if (!recent) return { style: known?.style, samples, effects: [] };
  const record: StyleRecord = { lookedAt: now, style: styleOf(ownWords(recent)) };
  return { style: record.style, samples, effects: [{ kind: 'remember', key: STYLE_KEY, value: record }] };
}
