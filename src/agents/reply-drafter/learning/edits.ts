import {
  type Address,
  type AgentContext,
  type AgentMemory,
  arrivals,
  draftHolder,
  type Effect,
  essence,
  existing,
  fold,
  holdsDraftBy,
  htmlToText,
  isAboutOneItem,
  isQuoted,
  isRealMail,
  isUntouched,
  last,
  linesOf,
  type Message,
  type MessageStub,
  type Owner,
  type Result,
  rememberList,
  searchWordsOf,
  sentencesOf,
  speakerOf,
  type Thread,
  zip,
} from '../../../sdk';
import { DRAFTER } from '../settings';

// Comparing a draft with what was sent

const DEVICE_SIGNATURE =
  /^(?:sent from my|get outlook for|von meinem .{1,30} gesendet|envoye de mon|enviado desde mi)\b/;
/** Gmail's plain text repeats the target of every link. */
const LINK_TARGET = /<(?:https?:|mailto:|tel:)[^<>\s]*>/g;
const TOKEN = /[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}\p{N}])+/gu;
/** So many words in a row are copied, not a coincidence. */
const COPIED_RUN = 4;
const RETOLD = { words: 3, share: 0.6 };

interface Difference {
  added: string[];
  removed: string[];
}

export interface StudiedEdit extends Difference {
  id: string;
  correspondent: Address;
  /** These two are for checking the lessons. The model never sees them. */
  draft: string;
  byOthers: string[];
}

/** The text without quoted lines and without a signature. */
export function bodyOf(text: string, { identities }: Owner): string {
  const signatures = identities.map(({ signatureHtml }) => essence(htmlToText(signatureHtml)));
  const isSignature = (line: string): boolean =>
    /^[-_ ]*$/.test(line) ||
    DEVICE_SIGNATURE.test(fold(line)) ||
    (essence(line) !== '' && signatures.some((signature) => signature.includes(essence(line))));
  const lines = linesOf(text.replace(LINK_TARGET, '')).map((line) => (isQuoted(line) ? '' : line));
  const body = lines.includes('--') ? lines.slice(0, lines.lastIndexOf('--')) : lines;
  while (body.length > 0 && isSignature(last(body) ?? '')) body.pop();
  return body.join('\n');
}

const unwrapped = (text: string): string => text.normalize('NFKC').replace(/[\s*]+/g, '');

function isSameText(a: string, b: string): boolean {
  return unwrapped(a) === unwrapped(b);
}

function sentencesOnlyIn(text: string, other: string): string[] {
  const known = unwrapped(other);
  return sentencesOf(text).filter((sentence) => !known.includes(unwrapped(sentence)));
}

function runsOf(text: string): { words: string; start: number; end: number }[] {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: word, index = 0 }) => ({ word: word.toLowerCase(), index }));
  return tokens.slice(COPIED_RUN - 1).map((final, at) => {
    const run = tokens.slice(at, at + COPIED_RUN);
    const words = run.map(({ word }) => word).join(' ');
    return { words, start: run[0]?.index ?? 0, end: final.index + final.word.length };
  });
}

/** Puts … for every run of words that also stands in one of the sources. */
function withoutCopiedWords(sentences: string[], sources: string[]): string[] {
  const copied = new Set(sources.flatMap(runsOf).map(({ words }) => words));
  return sentences
    .map((sentence) => {
      const units = sentence.split('');
      for (const { words, start, end } of runsOf(sentence)) if (copied.has(words)) units.fill('…', start, end);
      return units.join('').replace(/…+(?: …+)*/g, '…');
    })
    .filter((sentence) => essence(sentence) !== '');
}

/**
 * What the owner typed and what they struck out. Our draft may echo or retell the mail that it answers, so whatever
 * comes from others is left out, and so are the words of ours that the owner merely left standing.
 */
export function ownersChanges(draft: string, sent: string, byOthers: string[]): Difference {
  const theirWords = new Set(byOthers.flatMap(searchWordsOf));
  const isRetold = (sentence: string): boolean => {
    const words = searchWordsOf(sentence);
    const theirs = words.filter((word) => theirWords.has(word)).length;
    return theirs >= RETOLD.words && theirs >= RETOLD.share * words.length;
  };
  const struckOut = sentencesOnlyIn(draft, sent).filter((sentence) => !isRetold(sentence));
  return {
    added: withoutCopiedWords(sentencesOnlyIn(sent, draft), [draft, ...byOthers]),
    removed: withoutCopiedWords(struckOut, [sent, ...byOthers]),
  };
}

// Noticing what the owner did with a draft

const KEY = 'edits';
const MOST_EDITS = 15;

/** A draft that the owner changed and sent, until the next reflection. What they sent is read again then. */
export interface Edit {
  threadId: string;
  sentId: string;
  draft: string;
}

export function pendingEdits(memory: AgentMemory): Edit[] {
  return memory.recall<Edit[]>(KEY) ?? [];
}

export function keepEdits(edits: Edit[]): Effect {
  return rememberList(KEY, edits.slice(-MOST_EDITS));
}

/** Learning can do without what is gone or refused. An outage is thrown, so that the work waits for its end. */
export function usable<T>(results: Result<T>[]): T[] {
  return existing(results.filter((result) => result.ok || !isAboutOneItem(result.error)));
}

/** A thread can be handled twice, as after a retry, so the drafts that were counted are remembered. */
const COUNTED = 'counted-drafts';
const MOST_COUNTED = 100;

export const DRAFT_COUNTERS = { unchanged: 'draft:unchanged', edited: 'draft:edited', discarded: 'draft:discarded' };

interface Outcome {
  counter: string;
  edit?: Edit;
}

/** A thread in which our draft is no longer as we left it. */
interface ChangedDraft {
  thread: Thread;
  outline: MessageStub[];
  /** The messages that may have been sent, or scheduled, since the one that it answers. */
  sentIds: string[];
}

/** Gmail may show a scheduled message with no label at all. */
function mayBeOutgoing({ labels }: MessageStub): boolean {
  return labels.includes('SENT') || !labels.some((label) => ['INBOX', 'DRAFT', 'SPAM', 'TRASH'].includes(label));
}

function changedDraftIn(thread: Thread, outline: MessageStub[]): ChangedDraft[] {
  const answered = outline.find(({ id }) => id === thread.draft?.answers);
  const isStillThere = outline.some(
    (message) => isUntouched(message, thread.draft) && !message.labels.includes('TRASH'),
  );
  if (!answered || isStillThere) return [];
  const isLater = ({ id, date }: MessageStub): boolean =>
    id !== answered.id && (date >= answered.date || arrivals(thread, 'SENT').includes(id));
  const sentIds = outline.filter((each) => mayBeOutgoing(each) && isLater(each)).map(({ id }) => id);
  // Binning the whole thread says nothing about the draft.
  return sentIds.length > 0 || isRealMail(answered) ? [{ thread, outline, sentIds }] : [];
}

/** Undefined while the owner is still writing, or when the ledger no longer has our text. */
function outcomeOf(
  { thread, outline, sentIds }: ChangedDraft,
  read: Message[],
  context: AgentContext,
): Outcome | undefined {
  const owner = context.mail.owner();
  const sent = read.find((message) => sentIds.includes(message.id) && speakerOf(message, owner) === 'owner');
  if (!sent) return draftHolder(outline, thread.draft) === 'nobody' ? { counter: DRAFT_COUNTERS.discarded } : undefined;

  const draft = context.memory.draft(thread.id)?.text;
  if (draft === undefined) return undefined;
  return isSameText(bodyOf(draft, owner), bodyOf(sent.text, owner))
    ? { counter: DRAFT_COUNTERS.unchanged }
    : { counter: DRAFT_COUNTERS.edited, edit: { threadId: thread.id, sentId: sent.id, draft } };
}

/** Counts what the owner did with our drafts, and keeps the edited ones for the reflection. */
export function observeDrafts(threads: Thread[], context: AgentContext): Effect[] {
  const { mail, memory } = context;
  const counted = memory.recall<string[]>(COUNTED) ?? [];
  const candidates = threads.filter(
    (thread) =>
      holdsDraftBy(DRAFTER, thread) &&
      !counted.includes(thread.draft?.messageId ?? '') &&
      (arrivals(thread, 'SENT').length > 0 || thread.changes.some(({ kind }) => kind === 'draft-changed')),
  );
  const changed = zip(candidates, mail.outlines(candidates.map(({ id }) => id))).flatMap(([thread, outline]) =>
    changedDraftIn(thread, usable([outline]).flat()),
  );
  const read = usable(mail.messages(changed.flatMap(({ sentIds }) => sentIds)));
  const outcomes = changed.flatMap((each) => {
    const outcome = outcomeOf(each, read, context);
    return outcome ? [{ ...outcome, id: each.thread.draft?.messageId }] : [];
  });
  if (outcomes.length === 0) return [];

  return [
    ...outcomes.map(({ counter }): Effect => ({ kind: 'count', counter })),
    rememberList(COUNTED, [...counted, ...outcomes.map(({ id }) => id)].slice(-MOST_COUNTED)),
    keepEdits([...pendingEdits(memory), ...outcomes.flatMap(({ edit }) => edit ?? [])]),
  ];
}
