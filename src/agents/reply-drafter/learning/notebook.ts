import type { AgentContext } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { essence, fingerprint } from '../../../core/fingerprint';
import { unique, without } from '../../../core/lists';
import { localTime } from '../../../core/local-time';
import { datedLesson, lastThatFit, toLesson } from '../../../knowledge/lessons';
import { wordsOf } from '../../../knowledge/retrieval/words';
import { fold } from '../../../mail/wording';
import { type Advice, type DraftingLesson, draftingLessons, isSameScope, readAdvice, spellAdvice } from './lessons';
import type { Proposal } from './proposals';

/** The lines as we wrote them. Any other line is the owner's, and one of these that is missing was rejected. */
const WRITTEN = 'written-lessons';
const REJECTED = 'rejected-lessons';
const MOST = { lessons: 30, writtenBytes: 5000, rejectedBytes: 5000 };
const SHARE_THAT_IS_ALIKE = 0.6;

/** Enough to know a lesson again in other words, without keeping its text. */
interface Gist {
  words: string;
  quote?: string;
}

function gistOf(advice: string): Gist {
  const quote = /["“„«「]([^"“”»」]+)/.exec(advice)?.[1];
  const words = unique(wordsOf(advice)).map((word) => fingerprint(word).slice(-4));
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
  const kept = lastThatFit(weakestFirst.map(({ entry }) => entry).slice(-MOST.lessons), MOST.writtenBytes);
  return lessons.filter(({ entry }) => kept.includes(entry));
}

/** Reads the lessons afresh, as the owner may have changed them while the model was thinking. */
export function takeToHeart(proposals: Proposal[], { memory, lessons, now, timeZone }: AgentContext): Effect[] {
  const current = draftingLessons(lessons(true));
  const written = memory.recall<string[]>(WRITTEN) ?? [];
  const before = current.filter(({ entry }) => written.includes(entry));
  const owners = without(current, before);
  const missing = written.filter((entry) => !current.some((lesson) => lesson.entry === entry));
  const rejected = [
    ...(memory.recall<Gist[]>(REJECTED) ?? []),
    ...missing.map((entry) => gistOf(readAdvice(toLesson(entry)).advice)),
  ];

  let ours = before;
  /** For each new line, the stored line whose place it takes. */
  const origins = new Map<DraftingLesson, DraftingLesson | undefined>();
  for (const proposal of proposals) {
    const repeated = ours.find((lesson) => saysTheSame(proposal, lesson));
    const replaced = ours.find(({ entry }) => entry === proposal.replaces?.entry);
    const isOwnersAffair =
      proposal.repeats !== undefined ||
      owners.some((lesson) => lesson.entry === proposal.replaces?.entry || saysTheSame(proposal, lesson)) ||
      rejected.some((gist) => isAlike(gist, gistOf(proposal.advice)));
    if (!repeated && isOwnersAffair) continue;

    const text = spellAdvice(repeated ? { ...repeated, times: repeated.times + 1 } : { ...proposal, times: 1 });
    const lesson = readAdvice(datedLesson(localTime(now, timeZone).date, text));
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
    { kind: 'remember', key: WRITTEN, value: after.map(({ entry }) => entry) },
    { kind: 'remember', key: REJECTED, value: lastThatFit(rejected, MOST.rejectedBytes) },
    ...(revisions.length > 0 ? revising : []),
  ];
}
