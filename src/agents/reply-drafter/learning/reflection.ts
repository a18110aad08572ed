import {
  type Agent,
  type AgentContext,
  datedLesson,
  type Effect,
  essence,
  findFacts,
  fingerprint,
  fold,
  isWrittenByOwner,
  last,
  lastThatFit,
  localTime,
  type Message,
  type Owner,
  organisationOf,
  outsiders,
  searchWordsOf,
  speakerOf,
  wordsOf as spelledWords,
  toLesson,
  unique,
  without,
  zip,
} from '../../../sdk';
import { bodyOf, type Edit, keepEdits, ownersChanges, pendingEdits, type StudiedEdit, usable } from './edits';
import {
  type Advice,
  type DraftingLesson,
  draftingLessons,
  groundedAdvice,
  isParticular,
  isSameScope,
  reaches,
  readAdvice,
  type Scope,
  saysToLeaveOut,
  spellAdvice,
} from './lessons';
import { buildReflectionPrompt, reflectionSchema, type Suggestion } from './prompt';

const LONGEST_ADVICE = 200;
const LONGEST_TOPIC = 2;

/** A suggestion of the model's that has passed the checks. */
export interface Proposal {
  scope: Scope;
  advice: string;
  repeats?: DraftingLesson;
  replaces?: DraftingLesson;
}

/** The model picks the kind of scope. Whom it names is taken from the sent mail, and a topic from the owner's words. */
function scopeOf({ scope, topic }: Suggestion, { correspondent: { email }, added, removed }: StudiedEdit): Scope {
  if (scope === 'everyone') return { kind: scope, name: '' };
  const domain = organisationOf(email);
  if (scope === 'domain' && domain) return { kind: scope, name: domain };
  const [named, changed] = [searchWordsOf(topic), [...added, ...removed].flatMap(searchWordsOf)];
  const isOwnersTopic =
    scope === 'topic' &&
    named.length > 0 &&
    spelledWords(topic).length <= LONGEST_TOPIC &&
    named.every((word) => changed.includes(word));
  return isOwnersTopic
    ? { kind: scope, name: spelledWords(topic.toLowerCase()).join(' ') }
    : { kind: 'sender', name: email };
}

/** A fact belongs to one mail, and a correspondent's name must not reach the drafts for others. */
function isLasting(advice: string, scope: Scope, { correspondent }: StudiedEdit): boolean {
  const names =
    scope.kind === 'sender' ? [] : spelledWords(correspondent.name).filter((word) => /^\p{Lu}./u.test(word));
  const hasName = spelledWords(advice).some((word) => names.includes(word));
  return advice.length <= LONGEST_ADVICE && !hasName && findFacts(advice.replace(/[[\]]/g, ' ')).length === 0;
}

/** An odd address, or markup in the advice, could make the line say something else when it is read back. */
function readsBack(scope: Scope, advice: string): boolean {
  const read = readAdvice(toLesson(spellAdvice({ scope, advice, times: 1 })));
  return isSameScope(read.scope, scope) && read.advice === advice && !advice.includes('<!');
}

/** A deletion can be provoked by a stranger, so it overturns no lesson about something else. */
function bearsOn({ advice }: DraftingLesson, { added, removed }: StudiedEdit): boolean {
  const struckOut = removed.flatMap(searchWordsOf);
  return added.length > 0 || searchWordsOf(advice).some((word) => struckOut.includes(word));
}

export function toProposal(
  suggestion: Suggestion,
  edits: StudiedEdit[],
  known: Map<string, DraftingLesson>,
): Proposal | undefined {
  const edit = edits.find(({ id }) => id === suggestion.edit.trim().toLowerCase());
  if (!edit) return undefined;
  const named = known.get(suggestion.known.trim().toLowerCase());
  const related = named && reaches(named.scope, edit.correspondent.email) ? named : undefined;
  if (related && suggestion.relation === 'repeats') {
    const isShownAgain =
      edit.added.length > 0 || saysToLeaveOut(related.advice) || groundedAdvice(related.advice, edit);
    return isShownAgain ? { scope: related.scope, advice: related.advice, repeats: related } : undefined;
  }

  const suggested = scopeOf(suggestion, edit);
  const advice = groundedAdvice(suggestion.lesson.replace(/\s+/g, ' ').trim(), edit);
  if (!advice || !isLasting(advice, suggested, edit)) return undefined;
  const staysWithSender = isParticular(advice, suggested.kind === 'topic' ? suggested.name : '', edit);
  const scope: Scope = staysWithSender ? { kind: 'sender', name: edit.correspondent.email } : suggested;
  if (!readsBack(scope, advice)) return undefined;
  // An exception for one correspondent leaves the wider lesson standing.
  const isException = related && related.scope.kind !== scope.kind && ['sender', 'domain'].includes(scope.kind);
  const isOverturned = related && suggestion.relation === 'replaces' && !isException && bearsOn(related, edit);
  return { scope, advice, replaces: isOverturned ? related : undefined };
}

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
  const kept = lastThatFit(weakestFirst.map(({ entry }) => entry).slice(-MOST.lessons), MOST.writtenBytes);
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

const ANSWER_TOKENS = 700;
const MOST_2 = { newLessons: 5, knownLessons: 60 };

function study({ sentId, draft }: Edit, conversation: Message[], owner: Owner): Omit<StudiedEdit, 'id'>[] {
  // A scheduled message gets a new id when it goes out.
  const replies = conversation.filter((each) => each.labels.includes('SENT') && speakerOf(each, owner) === 'owner');
  const sent = conversation.find(({ id }) => id === sentId) ?? last(replies);
  const [correspondent] = outsiders(sent?.to ?? [], owner);
  if (!sent || !correspondent) return [];
  const byOthers = conversation
    .filter((message) => !isWrittenByOwner(message, owner))
    .flatMap(({ subject, from, fullText }) => [subject, from.name, fullText]);
  // With the mail that it answered gone, there is no telling whose words the draft holds.
  if (byOthers.length === 0) return [];
  const { added, removed } = ownersChanges(bodyOf(draft, owner), bodyOf(sent.text, owner), byOthers);
  return added.length + removed.length > 0 ? [{ correspondent, added, removed, draft, byOthers }] : [];
}

function reflect(context: AgentContext): Effect[] {
  const { mail, memory } = context;
  const pending = pendingEdits(memory);
  if (pending.length === 0) return [];
  const done = keepEdits([]);
  const model = context.model();
  if (!model) return [done];

  const briefing = context.briefing();
  const edits = zip(pending, mail.conversations(pending.map(({ threadId }) => threadId)))
    .flatMap(([edit, read]) => study(edit, usable([read]).flat(), mail.owner()))
    .map((edit, index) => ({ ...edit, id: `m${index + 1}` }));
  if (edits.length === 0) return [done];

  const known = new Map(
    draftingLessons(context.lessons(true))
      .filter(({ scope }) => edits.some(({ correspondent }) => reaches(scope, correspondent.email)))
      .slice(-MOST_2.knownLessons)
      .map((lesson, index) => [`k${index + 1}`, lesson]),
  );
  const prompt = buildReflectionPrompt({ edits, known }, briefing.about({ texts: [], aliases: [] }), briefing.global);
  const answers = model.ask([{ prompt, schema: reflectionSchema, answerTokens: ANSWER_TOKENS }]);
  const proposals = usable(answers)
    .flatMap(({ lessons }) => lessons.flatMap((suggestion) => toProposal(suggestion, edits, known) ?? []))
    .slice(0, MOST_2.newLessons);
  return [done, ...(proposals.length > 0 ? saveLessons(proposals, context) : [])];
}

/** At midnight, which is before the day's digest whatever its hour. */
export const reflection: NonNullable<Agent['schedule']> = {
  at: () => ({ hour: 0, minute: 0 }),
  run: (context) => reflect(context),
};
