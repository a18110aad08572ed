// Turns the owner's label changes into corrections, and repeated corrections into rules.

import {
  type AgentContext,
  type AgentLabel,
  type AgentMemory,
  arrivals,
  attempt,
  type Change,
  categoriesIn,
  chunked,
  clip,
  datedLesson,
  type Effect,
  existing,
  formatRule,
  isInDomain,
  isOwnersLabelling,
  isWritable,
  last,
  lessonsThatFit,
  localTime,
  type MailReader,
  type Message,
  organisationOf,
  type Result,
  rememberAll,
  rememberList,
  sourceOf,
  success,
  type Thread,
  unique,
  without,
} from '../../sdk';
import { labelsReplacedBy, REPLY_NEEDED, type SortingNote, TODO } from './labels';
import type { Example } from './prompt';
import { isFromMachine, isLabelRuleFor, type Rule, type RuleSet, readRuleSet, ruleHash, WRITTEN_RULES } from './rules';

const PREFIX = 'correction/';

export const CORRECTED = 'corrected';

/** The counter for corrections that were made on `day` and taken back later. */
export const withdrawnFrom = (day: string): string => `uncorrected:${day}`;

/** What the owner did to a label of ours. A thread has at most one. */
export interface Correction {
  threadId: string;
  /** The message that was sorted. */
  on: string;
  /** Its list, or else its sender. */
  source: string;
  byMachine?: true;
  given: string;
  /** Undefined when the label was only taken off. */
  wanted?: string;
  /** The label that we gave stays beside it, as what is owed does beside a topic. */
  isAdded?: true;
  at: number;
  /** The label that it got when it was last replayed. */
  rehearsed?: string;
}

type Stored = Omit<Correction, 'threadId'>;

/** Oldest first. */
export function correctionsIn(memory: AgentMemory): Correction[] {
  const stored = [...memory.recallAll<Stored>(PREFIX)];
  return stored.map(([threadId, rest]) => ({ ...rest, threadId })).sort((a, b) => a.at - b.at);
}

/** The oldest corrections make room for the others. */
export function storeCorrections(corrections: Correction[], memory: AgentMemory): Effect[] {
  return rememberAll(
    PREFIX,
    corrections.map(({ threadId, ...value }): [string, Stored] => [threadId, value]),
    memory,
  );
}

/** What the owner has just said about a label of ours. If `wanted` is `given`, they have nothing against it. */
type Feedback = Pick<Correction, 'threadId' | 'on' | 'given' | 'wanted' | 'isAdded'>;

/** A label change after the next mail has come, such as by a filter, does not correct the label that we gave. */
function changesBeforeNextMail({ changes }: Thread, { on }: SortingNote): Change[] {
  const incoming = (each: Change): string | undefined => arrivals({ changes: [each] }, 'INBOX')[0];
  const since = changes.slice(changes.map(incoming).lastIndexOf(on) + 1);
  const next = since.findIndex(incoming);
  return next < 0 ? since : since.slice(0, next);
}

function feedbackOn(
  thread: Thread,
  note: SortingNote,
  given: string,
  known: Correction | undefined,
  labels: AgentLabel[],
): Feedback | undefined {
  const categories = categoriesIn(labels);
  const changes = changesBeforeNextMail(thread, note);
  const feedback = { threadId: thread.id, on: note.of ?? note.on, given };
  const earlier = known?.on === feedback.on ? known : undefined;
  // Relabelling a thread that the owner has answered is no correction, even if the label came off just before.
  if (given === REPLY_NEEDED && arrivals({ changes }, 'SENT').length > 0)
    return earlier && !earlier.wanted ? { ...feedback, wanted: given } : undefined;

  const relabelled = changes.filter(isOwnersLabelling).filter(({ label }) => categories.includes(label));
  const isFinal = (change: (typeof relabelled)[number]): boolean =>
    change === last(relabelled.filter(({ label }) => label === change.label));
  const wanted = last(relabelled.filter((change) => change.kind === 'labelled' && isFinal(change)))?.label;
  if (wanted) {
    const staying = without(thread.labels, labelsReplacedBy(wanted, thread.labels, labels));
    const isAdded = staying.includes(given) || undefined;
    return wanted === (earlier ? earlier.wanted : given) ? undefined : { ...feedback, wanted, isAdded };
  }

  const isTakenOff = relabelled.some(({ label }) => label === given);
  return isTakenOff && !earlier && given !== TODO ? feedback : undefined;
}

/** Old threads are evicted with their notes. If the owner replaces the category of one, we assume that we gave it. */
function noteOn({ id, labels, changes }: Thread, context: AgentContext): SortingNote | undefined {
  const note = context.memory.note<SortingNote>(id);
  if (note || context.memory.forgotAt() === 0 || changes.some(({ kind }) => kind === 'arrived')) return note;
  const categories = categoriesIn(context.labels);
  const relabelled = changes.filter(isOwnersLabelling).filter(({ label }) => categories.includes(label));
  const added = relabelled.filter(({ kind }) => kind === 'labelled').map(({ label }) => label);
  const replaced = [...relabelled.map(({ label }) => label), ...labels].find(
    (label) => categories.includes(label) && !added.includes(label),
  );
  // A thread's id is that of its first message.
  return replaced && added.length > 0 ? { on: id, as: replaced } : undefined;
}

/** Leaves out what is known already, so a thread that is handled twice counts once. */
function feedbackIn(threads: Thread[], known: Correction[], context: AgentContext): Feedback[] {
  return threads.flatMap((thread) => {
    // Taking the label off a thread that is done says nothing against the label.
    const note = context.matter(thread.id)?.done && !thread.labels.length ? undefined : noteOn(thread, context);
    const earlier = known.find(({ threadId }) => threadId === thread.id);
    return (note?.as && feedbackOn(thread, note, note.as, earlier, context.labels)) || [];
  });
}

const MOST = { hashes: 300, revisionsAtOnce: 30 };

/** A correction of a list or a machine that was just made, or just taken back. */
interface Evidence {
  source: string;
  wanted: string;
  isWithdrawn: boolean;
}

/** The label that the last two corrections of this source agree on. */
function agreedLabel(source: string, corrections: Correction[]): string | undefined {
  const [a, b] = corrections.filter((each) => each.source === source && each.byMachine && each.wanted).slice(-2);
  return a?.wanted === b?.wanted ? a?.wanted : undefined;
}

/** Ends the learnt rules that the evidence speaks against, and adds those that it now supports. */
function reviseRules(
  evidence: Evidence[],
  corrections: Correction[],
  context: AgentContext,
): { ruleSet: RuleSet; effects: Effect[] } {
  const { rules, notes } = readRuleSet(context, true);
  const written = context.memory.recall<string[]>(WRITTEN_RULES) ?? [];
  const { date } = localTime(context.now, context.timeZone);
  const [owners, before] = [rules.filter(({ learnt }) => !learnt), rules.filter(({ learnt }) => learnt)];

  const isContradicted = ({ source, label }: Rule): boolean =>
    evidence.some((each) => each.source === source && (each.wanted === label) === each.isWithdrawn);
  const standing = before.filter(
    (rule) => !isContradicted(rule) || agreedLabel(rule.source, corrections) === rule.label,
  );
  const added = unique(evidence.map(({ source }) => source)).flatMap((source): Rule[] => {
    const label = agreedLabel(source, corrections);
    if (!label || [...owners, ...standing].some((rule) => isLabelRuleFor(source, rule))) return [];
    const rule = { source, label, learnt: datedLesson(date, formatRule({ source, label })).line };
    return isWritable(rule) && !written.includes(ruleHash(rule)) ? [rule] : [];
  });

  const fitting = lessonsThatFit([...standing, ...added].flatMap(({ learnt }) => learnt ?? []));
  const after = [...standing, ...added].filter(({ learnt = '' }) => fitting.includes(learnt));
  const ruleSet = { rules: [...owners, ...after], notes };
  const revisions = [
    ...without(before, after).map(({ learnt }) => ({ from: learnt })),
    ...without(after, before).map(({ learnt }) => ({ to: learnt })),
  ];
  if (revisions.length === 0) return { ruleSet, effects: [] };

  const hashes = [...without(written, before.map(ruleHash)), ...after.map(ruleHash)].slice(-MOST.hashes);
  return {
    ruleSet,
    effects: [
      rememberList(WRITTEN_RULES, hashes),
      ...chunked(revisions, MOST.revisionsAtOnce).map(
        (part): Effect => ({ kind: 'revise', revisions: part, reason: 'From the labels that you changed.' }),
      ),
    ],
  };
}

const SOURCE_CHARS = 160;

/** What is known after a batch's feedback, so that it applies to the new mail of the same batch. */
export interface Learnt {
  corrections: Correction[];
  /** Given when the feedback may have changed it. */
  ruleSet?: RuleSet;
}

interface Learning extends Learnt {
  effects: Effect[];
  /** One for each thread. It is a failure if the thread has feedback that could not be applied. */
  results: Result<unknown>[];
}

function evidenceFrom(correction: Correction | undefined, isWithdrawn: boolean): Evidence[] {
  return correction?.byMachine && correction.wanted
    ? [{ source: correction.source, wanted: correction.wanted, isWithdrawn }]
    : [];
}

function applyFeedback(feedback: Feedback[], before: Correction[], context: AgentContext): Omit<Learning, 'results'> {
  const { mail, now, timeZone } = context;
  const earlierOf = ({ on }: Feedback): Correction | undefined => before.find((each) => each.on === on);
  const messages = existing(mail.headers(feedback.filter((each) => !earlierOf(each)).map(({ on }) => on)));

  const counters: string[] = [];
  const evidence: Evidence[] = [];
  let corrections = before;
  for (const each of feedback) {
    const earlier = earlierOf(each);
    const message = messages.find(({ id }) => id === each.on);
    const about =
      earlier ??
      (message && {
        source: clip(sourceOf(message), SOURCE_CHARS),
        byMachine: isFromMachine(message) || undefined,
      });
    if (!about) continue;
    const correction = each.wanted === each.given ? undefined : { ...about, ...each, at: now };
    corrections = corrections.filter(({ threadId }) => threadId !== each.threadId).concat(correction ?? []);
    if (earlier) counters.push(withdrawnFrom(localTime(earlier.at, timeZone).date));
    if (correction) counters.push(CORRECTED);
    evidence.push(...evidenceFrom(earlier, true), ...evidenceFrom(correction, false));
  }

  const revised = evidence.length > 0 ? reviseRules(evidence, corrections, context) : undefined;
  const counts = counters.map((counter): Effect => ({ kind: 'count', counter }));
  return {
    corrections,
    ruleSet: revised?.ruleSet,
    effects: [...counts, ...storeCorrections(corrections, context.memory), ...(revised?.effects ?? [])],
  };
}

/** Learns from what the owner did to our labels. If they did nothing, it makes no request. */
export function learnFrom(threads: Thread[], context: AgentContext): Learning {
  const corrections = correctionsIn(context.memory);
  const feedback = feedbackIn(threads, corrections, context);
  const learnt = feedback.length > 0 ? attempt(() => applyFeedback(feedback, corrections, context)) : undefined;
  const hasFeedback = ({ id }: Thread): boolean => feedback.some(({ threadId }) => threadId === id);
  const results = threads.map((thread) => (learnt && hasFeedback(thread) ? learnt : success(undefined)));
  return learnt?.ok ? { ...learnt.value, results } : { corrections, effects: [], results };
}

const IN_A_PROMPT = { examplesPerMail: 3, examples: 8, notes: 20, noteChars: 300 };
const MENTION = /[\w.+-]*@[\w-]+(?:\.[\w-]+)+/g;

/** The newest from the same sender or list, then from the same organisation. */
function closestTo(message: Message, newestFirst: Correction[]): Correction[] {
  const domain = organisationOf(message.from.email);
  const sameSource = newestFirst.filter(({ source }) => source === sourceOf(message));
  const sameDomain = newestFirst.filter(({ source }) => domain && source.endsWith(`@${domain}`));
  return unique([...sameSource, ...sameDomain]).slice(0, IN_A_PROMPT.examplesPerMail);
}

/** The corrections of other mail that bear on these. One whose mail cannot be read is done without. */
export function examplesFor(messages: Message[], corrections: Correction[], mail: MailReader): Example[] {
  const others = corrections.filter(({ on }) => !messages.some(({ id }) => id === on)).reverse();
  const closest = messages.map((message) => closestTo(message, others));
  const chosen = unique([...closest.flatMap((each) => each.slice(0, 1)), ...closest.flat()]).slice(
    0,
    IN_A_PROMPT.examples,
  );
  const read = mail.headers(chosen.map(({ on }) => on));
  return chosen.flatMap(({ given, wanted, isAdded }, index) => {
    const result = read[index];
    return result?.ok ? [{ message: result.value, given, wanted: isAdded ? `${given}, ${wanted}` : wanted }] : [];
  });
}

/** A note that names addresses or domains is only for mail from them. */
export function notesFor(messages: Message[], notes: string[]): string[] {
  const hasWritten = (name: string): boolean =>
    messages.some(({ from }) => (name.startsWith('@') ? isInDomain(from.email, name.slice(1)) : from.email === name));
  return notes
    .filter((note) => note.toLowerCase().match(MENTION)?.some(hasWritten) ?? true)
    .slice(-IN_A_PROMPT.notes)
    .map((note) => clip(note, IN_A_PROMPT.noteChars));
}
