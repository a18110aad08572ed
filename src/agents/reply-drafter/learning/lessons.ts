import type { AgentContext } from '../../../core/agent';
import { isInDomain, type Lesson, lessonsIn } from '../../../knowledge/lessons';
import { wordsOf } from '../../../knowledge/retrieval/words';
import { clip } from '../../../mail/clip';
import type { Message } from '../../../mail/message';
import type { Audience } from '../audience';
import { isAboutMannerOnly } from './grounding';

const IN_A_PROMPT = { lessons: 12, chars: 400 };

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

export function spellAdvice({ scope: { kind, name }, advice, times }: Advice): string {
  const scope = { everyone: 'To everyone', topic: `About ${name}`, domain: `To @${name}`, sender: `To ${name}` }[kind];
  return `${scope}: ${advice}${times > 1 ? ` (seen ${times} times)` : ''}`;
}

/** A line that names no scope holds for everyone. */
export function readAdvice(lesson: Lesson): DraftingLesson {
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
  return lessonsIn(lines).map(readAdvice);
}

export function isSameScope(a: Scope, b: Scope): boolean {
  return a.kind === b.kind && a.name === b.name;
}

/** Whether mail to this address can fall under the scope. */
export function reaches({ kind, name }: Scope, email: string): boolean {
  if (kind === 'sender') return email === name;
  return kind !== 'domain' || isInDomain(email, name);
}

/** The lessons for one reply, the narrowest last. With others reading, one about the correspondent may only set the manner. */
export function relevantLessons(
  message: Message,
  { correspondent, readers }: Audience,
  context: AgentContext,
): string[] {
  const lessons = draftingLessons(context.lessons()).filter(
    ({ scope, advice }) =>
      reaches(scope, correspondent) && (readers.every((reader) => reaches(scope, reader)) || isAboutMannerOnly(advice)),
  );
  const words = new Set(lessons.length > 0 ? wordsOf(`${message.subject}\n${message.text}`) : []);
  const narrowness = ({ scope }: Advice): number => SCOPES.indexOf(scope.kind);
  return lessons
    .filter(({ scope }) => scope.kind !== 'topic' || wordsOf(scope.name).some((word) => words.has(word)))
    .sort((a, b) => narrowness(a) - narrowness(b) || a.times - b.times)
    .slice(-IN_A_PROMPT.lessons)
    .map((lesson) => clip(spellAdvice({ ...lesson, times: 1 }), IN_A_PROMPT.chars));
}
