import {
  type AgentContext,
  type Audience,
  clip,
  datedLesson,
  type Effect,
  essence,
  fingerprint,
  fold,
  isInDomain,
  type Lesson,
  lessonsIn,
  lessonsThatFit,
  localTime,
  type Message,
  rememberList,
  searchWordsOf,
  toLesson,
  unique,
  without,
} from '../../../sdk';
import { isAboutMannerOnly } from './grounding';

// A lesson as a line of memory.md

const SCOPE_PATTERNS = [
  ['everyone', /^(?:(?:to|for) )?(everyone|everybody|all)\s*[:：]\s*/i],
  ['sender', /^(?:(?:to|for|with) )?<?([^\s@<>:*]+@[\p{L}\p{N}.-]+)>?\s*(?:[:：,=→–—]|->?)\s*/iu],
  ['domain', /^(?:(?:to|for|with) )?(?:\*?@)?([\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+)\s*(?:[:：,=→–—]|->| -)\s*/iu],
  ['topic', /^about ([^:：]{1,40})[:：]\s*/i],
] as const;
const TIMES = / \(seen (\d+) times\)$/;

/** From the widest to the narrowest. */
export const SCOPES = ['everyone', 'topic', 'domain', 'sender'] as const;

export interface Scope {
  kind: (typeof SCOPES)[number];
  /** The address, domain or topic. Empty for everyone. */
  name: string;
}

export interface Advice {
  scope: Scope;
  advice: string;
  /** How many edits it rests on. */
  times: number;
}

export type DraftingLesson = Lesson & Advice;

export function formatAdvice({ scope: { kind, name }, advice, times }: Advice): string {
  const scope = { everyone: 'To everyone', topic: `About ${name}`, domain: `To @${name}`, sender: `To ${name}` }[kind];
  return `${scope}: ${advice}${times > 1 ? ` (seen ${times} times)` : ''}`;
}

/** A line that names no scope holds for everyone. */
export function parseAdvice(lesson: Lesson): DraftingLesson {
  const times = Number(TIMES.exec(lesson.text)?.[1] ?? 1);
  const text = lesson.text.replace(TIMES, '');
  for (const [kind, pattern] of SCOPE_PATTERNS) {
    const [lead, name = ''] = pattern.exec(text) ?? [];
    if (!lead) continue;
    const scope = { kind, name: kind === 'everyone' ? '' : name.trim().toLowerCase() };
    return { ...lesson, scope, advice: text.slice(lead.length), times };
  }
  return { ...lesson, scope: { kind: 'everyone', name: '' }, advice: text, times };
}

export function draftingLessons(lines: string[]): DraftingLesson[] {
  return lessonsIn(lines).map(parseAdvice);
}

export function isSameScope(a: Scope, b: Scope): boolean {
  return a.kind === b.kind && a.name === b.name;
}

/** Whether mail to this address can fall under the scope. */
export function appliesTo({ kind, name }: Scope, email: string): boolean {
  if (kind === 'sender') return email === name;
  return kind !== 'domain' || isInDomain(email, name);
}

// Choosing lessons for a reply

const IN_A_PROMPT = { lessons: 12, chars: 400 };

/** The narrowest comes last. When others read the reply too, a lesson about the correspondent may only set the manner. */
export function relevantLessons(
  message: Message,
  { correspondent, readers }: Audience,
  context: AgentContext,
): string[] {
  const lessons = draftingLessons(context.lessons()).filter(
    ({ scope, advice }) =>
      appliesTo(scope, correspondent) &&
      (readers.every((reader) => appliesTo(scope, reader)) || isAboutMannerOnly(advice)),
  );
  const words = new Set(lessons.length > 0 ? searchWordsOf(`${message.subject}\n${message.text}`) : []);
  const narrowness = ({ scope }: Advice): number => SCOPES.indexOf(scope.kind);
  return lessons
    .filter(({ scope }) => scope.kind !== 'topic' || searchWordsOf(scope.name).some((word) => words.has(word)))
    .sort((a, b) => narrowness(a) - narrowness(b) || a.times - b.times)
    .slice(-IN_A_PROMPT.lessons)
    .map((lesson) => clip(formatAdvice({ ...lesson, times: 1 }), IN_A_PROMPT.chars));
}

// Saving new lessons

/** A suggestion of the model's that has passed the checks. */
export interface Proposal {
  scope: Scope;
  advice: string;
  repeats?: DraftingLesson;
  replaces?: DraftingLesson;
}

/** The lessons that the drafter wrote. Any other line is the owner's, and one of these that is gone was rejected. */
const WRITTEN = 'written-lessons';
const REJECTED = 'rejected-lessons';
const MOST_LESSONS = 30;
const SHARE_THAT_IS_ALIKE = 0.6;

/** Enough to recognise a lesson in other words, without keeping its text. */
interface Gist {
  words: string;
  quote?: string;
}

function gistOf(advice: string): Gist {
  const quote = /["“„«「]([^"“”»」]+)/.exec(advice)?.[1];
  const words = unique(searchWordsOf(advice)).map((word) => fingerprint(word).slice(-4));
  return { words: words.join(' '), quote: quote && fingerprint(fold(quote)) };
}

function isAlike(a: Gist, b: Gist): boolean {
  if (a.quote && b.quote) return a.quote === b.quote;
  const [ofA, ofB] = [a.words.split(' '), b.words.split(' ')];
  const shared = ofA.filter((word) => ofB.includes(word)).length;
  return shared >= SHARE_THAT_IS_ALIKE * Math.min(ofA.length, ofB.length);
}

const saysTheSame = (a: Omit<Advice, 'times'>, b: Advice): boolean =>
  isSameScope(a.scope, b.scope) && essence(fold(a.advice)) === essence(fold(b.advice));

/** The lessons that rest on the fewest edits go first, and of those the oldest. */
function withinBounds(lessons: DraftingLesson[]): DraftingLesson[] {
  const weakestFirst = [...lessons].sort(
    (a, b) => a.times - b.times || a.entry.slice(0, 10).localeCompare(b.entry.slice(0, 10)),
  );
  const kept = lessonsThatFit(weakestFirst.map(({ entry }) => entry).slice(-MOST_LESSONS));
  return lessons.filter(({ entry }) => kept.includes(entry));
}

/** Reads the lessons afresh, as the owner may have changed them while the model was thinking. */
export function saveLessons(proposals: Proposal[], { memory, lessons, now, timeZone }: AgentContext): Effect[] {
  const current = draftingLessons(lessons(true));
  const written = memory.recall<string[]>(WRITTEN) ?? [];
  const before = current.filter(({ entry }) => written.includes(entry));
  const owners = without(current, before);
  const missing = written.filter((entry) => !current.some((lesson) => lesson.entry === entry));
  const rejected = [
    ...(memory.recall<Gist[]>(REJECTED) ?? []),
    ...missing.map((entry) => gistOf(parseAdvice(toLesson(entry)).advice)),
  ];

  let ours = before;
  /** For each new line, the stored line whose place it takes. */
  const origins = new Map<DraftingLesson, DraftingLesson | undefined>();
  for (const proposal of proposals) {
    const repeated = ours.find((lesson) => saysTheSame(proposal, lesson));
    const replaced = ours.find(({ entry }) => entry === proposal.replaces?.entry);
    const isLeftToOwner =
      proposal.repeats !== undefined ||
      owners.some((lesson) => lesson.entry === proposal.replaces?.entry || saysTheSame(proposal, lesson)) ||
      rejected.some((gist) => isAlike(gist, gistOf(proposal.advice)));
    if (!repeated && isLeftToOwner) continue;

    const text = formatAdvice(repeated ? { ...repeated, times: repeated.times + 1 } : { ...proposal, times: 1 });
    const lesson = parseAdvice(datedLesson(localTime(now, timeZone).date, text));
    const old = repeated ?? replaced;
    origins.set(lesson, old && (origins.has(old) ? origins.get(old) : old));
    ours = [...ours.filter((each) => each !== repeated && each !== replaced), lesson];
  }

  const after = withinBounds(ours);
  const fresh = without(after, before).map((lesson) => ({ from: origins.get(lesson)?.line, to: lesson.line }));
  const dropped = without(before, after).filter(({ line }) => !fresh.some(({ from }) => from === line));
  const revisions = [...dropped.map(({ line }) => ({ from: line })), ...fresh];
  const revising: Effect[] = [{ kind: 'revise', revisions, reason: 'From the drafts that you edited.' }];
  return [
    rememberList(
      WRITTEN,
      after.map(({ entry }) => entry),
    ),
    rememberList(REJECTED, rejected),
    ...(revisions.length > 0 ? revising : []),
  ];
}
