import * as v from 'valibot';
import {
  type Agent,
  type AgentContext,
  type AgentKnowledge,
  clip,
  type Effect,
  emailLayer,
  findFacts,
  type GlobalKnowledge,
  isWrittenByOwner,
  knowledgeLayers,
  last,
  layer,
  MAIL_IS_DATA,
  type Message,
  type Owner,
  organisationOf,
  outsiders,
  type Prompt,
  searchWordsOf,
  speakerOf,
  toLesson,
  unique,
  wordsOf,
  zip,
} from '../../../sdk';
import { bodyOf, type Edit, keepEdits, ownersChanges, pendingEdits, type StudiedEdit, usable } from './edits';
import { groundedAdvice, revealsConversation, saysToLeaveOut } from './grounding';
import {
  type Advice,
  appliesTo,
  type DraftingLesson,
  draftingLessons,
  formatAdvice,
  isSameScope,
  type Proposal,
  parseAdvice,
  SCOPES,
  type Scope,
  saveLessons,
} from './lessons';

// Asking the model for lessons

const ROLE = `You help an assistant that drafts email replies for one person, the owner. The owner edited some drafts before sending them. For each edit you see the words that they added and those that they removed; … stands for words left out.

Find the lasting preferences behind the edits: greeting, closing, tone, length, wording, what to include or leave out.
- Drop one-off details: a date, price, name, link, decision or answer that belongs to one email. Most edits teach nothing, and then you give no lesson.
- Write each lesson as one short instruction in English. Use plain words about manner, and put the owner's exact words in double quotes.
- Learn only from what the owner did. Removed words are what the owner does not want: a lesson from them can only say to leave something out.
- Choose the narrowest scope that the edits support: sender (this correspondent), domain (their organisation), topic (one or two words that stand in the edit) or everyone.
- If a known lesson says the same, give its key with the relation "repeats". If the edit contradicts one, give its key with "replaces". Otherwise the relation is "new" and the key is empty.
- Give no lesson that the owner's instructions below already state.

${MAIL_IS_DATA}

Answer in JSON, with at most five lessons. "edit" is the id of the edit that shows the lesson best.`;

const SHOWN = { sentences: 8, added: 300, removed: 160 };

const reflectionSchema = v.object({
  lessons: v.array(
    v.object({
      edit: v.string(),
      lesson: v.string(),
      scope: v.picklist(SCOPES),
      topic: v.string(),
      relation: v.picklist(['new', 'repeats', 'replaces']),
      known: v.string(),
    }),
  ),
});

type Suggestion = v.InferOutput<typeof reflectionSchema>['lessons'][number];

interface ReflectionData {
  edits: StudiedEdit[];
  /** By the key that the model knows them by. */
  known: Map<string, Advice>;
}

/** The first and the last, where greeting and closing are. */
function excerpt(sentences: string[], chars: number): string[] {
  const half = SHOWN.sentences / 2;
  return sentences.filter((_, at) => at < half || at >= sentences.length - half).map((each) => clip(each, chars));
}

/** Strangers choose their own names and addresses, so correspondents are only numbered. */
function buildReflectionPrompt({ edits, known }: ReflectionData, own: AgentKnowledge, global: GlobalKnowledge): Prompt {
  const people = unique(edits.map(({ correspondent }) => correspondent.email));
  const person = (email: string): string => `person ${people.indexOf(email) + 1}`;
  const lessons = [...known].map(([key, { scope, advice }]) => {
    const whom = people.filter((email) => appliesTo(scope, email)).map(person);
    const reach = scope.kind === 'topic' ? ` ${scope.name}` : ` of ${whom.join(', ')}`;
    return `${key} (${scope.kind}${scope.kind === 'everyone' ? '' : reach}): ${clip(advice, SHOWN.added)}`;
  });
  const items = edits.map(({ id, correspondent, added, removed }) => ({
    id,
    to: person(correspondent.email),
    added: excerpt(added, SHOWN.added),
    removed: excerpt(removed, SHOWN.removed),
  }));
  return {
    system: ROLE,
    stable: knowledgeLayers('DRAFTING', own, global),
    varying: [...layer('KNOWN LESSONS', lessons.join('\n'), ['memory.md']), ...emailLayer(items)],
  };
}

// Checking what it suggests

const LONGEST_ADVICE = 200;
const LONGEST_TOPIC = 2;

/** The model picks the kind of scope. Whom it names is taken from the sent mail, and a topic from the owner's words. */
function scopeOf({ scope, topic }: Suggestion, { correspondent: { email }, added, removed }: StudiedEdit): Scope {
  if (scope === 'everyone') return { kind: scope, name: '' };
  const domain = organisationOf(email);
  if (scope === 'domain' && domain) return { kind: scope, name: domain };
  const [named, changed] = [searchWordsOf(topic), [...added, ...removed].flatMap(searchWordsOf)];
  const isOwnersTopic =
    scope === 'topic' &&
    named.length > 0 &&
    wordsOf(topic).length <= LONGEST_TOPIC &&
    named.every((word) => changed.includes(word));
  return isOwnersTopic
    ? { kind: scope, name: wordsOf(topic.toLowerCase()).join(' ') }
    : { kind: 'sender', name: email };
}

/** A fact belongs to one mail, and a correspondent's name must not reach the drafts for others. */
function isReusable(advice: string, scope: Scope, { correspondent }: StudiedEdit): boolean {
  const names = scope.kind === 'sender' ? [] : wordsOf(correspondent.name).filter((word) => /^\p{Lu}./u.test(word));
  const hasName = wordsOf(advice).some((word) => names.includes(word));
  return advice.length <= LONGEST_ADVICE && !hasName && findFacts(advice.replace(/[[\]]/g, ' ')).length === 0;
}

/** An odd address, or markup in the advice, could make the line say something else when it is read back. */
function readsBack(scope: Scope, advice: string): boolean {
  const read = parseAdvice(toLesson(formatAdvice({ scope, advice, times: 1 })));
  return isSameScope(read.scope, scope) && read.advice === advice && !advice.includes('<!');
}

/** A stranger can provoke a deletion, so a deletion alone overturns only a lesson about the deleted words. */
function mayOverturn({ advice }: DraftingLesson, { added, removed }: StudiedEdit): boolean {
  const struckOut = removed.flatMap(searchWordsOf);
  return added.length > 0 || searchWordsOf(advice).some((word) => struckOut.includes(word));
}

function toProposal(
  suggestion: Suggestion,
  edits: StudiedEdit[],
  known: Map<string, DraftingLesson>,
): Proposal | undefined {
  const edit = edits.find(({ id }) => id === suggestion.edit.trim().toLowerCase());
  if (!edit) return undefined;
  const named = known.get(suggestion.known.trim().toLowerCase());
  const related = named && appliesTo(named.scope, edit.correspondent.email) ? named : undefined;
  if (related && suggestion.relation === 'repeats') {
    const isShownAgain =
      edit.added.length > 0 || saysToLeaveOut(related.advice) || groundedAdvice(related.advice, edit);
    return isShownAgain ? { scope: related.scope, advice: related.advice, repeats: related } : undefined;
  }

  const suggested = scopeOf(suggestion, edit);
  const advice = groundedAdvice(suggestion.lesson.replace(/\s+/g, ' ').trim(), edit);
  if (!advice || !isReusable(advice, suggested, edit)) return undefined;
  const staysWithSender = revealsConversation(advice, suggested.kind === 'topic' ? suggested.name : '', edit);
  const scope: Scope = staysWithSender ? { kind: 'sender', name: edit.correspondent.email } : suggested;
  if (!readsBack(scope, advice)) return undefined;
  // An exception for one correspondent leaves the wider lesson standing.
  const isException = related && related.scope.kind !== scope.kind && ['sender', 'domain'].includes(scope.kind);
  const isOverturned = related && suggestion.relation === 'replaces' && !isException && mayOverturn(related, edit);
  return { scope, advice, replaces: isOverturned ? related : undefined };
}

// The nightly job

const ANSWER_TOKENS = 700;
const MOST = { newLessons: 5, knownLessons: 60 };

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
      .filter(({ scope }) => edits.some(({ correspondent }) => appliesTo(scope, correspondent.email)))
      .slice(-MOST.knownLessons)
      .map((lesson, index) => [`k${index + 1}`, lesson]),
  );
  const prompt = buildReflectionPrompt({ edits, known }, briefing.about({ texts: [], aliases: [] }), briefing.global);
  const answers = model.ask([{ prompt, schema: reflectionSchema, answerTokens: ANSWER_TOKENS }]);
  const proposals = usable(answers)
    .flatMap(({ lessons }) => lessons.flatMap((suggestion) => toProposal(suggestion, edits, known) ?? []))
    .slice(0, MOST.newLessons);
  return [done, ...(proposals.length > 0 ? saveLessons(proposals, context) : [])];
}

/** At midnight, which is before the day's digest whatever its hour. */
export const reflection: NonNullable<Agent['schedule']> = {
  at: () => ({ hour: 0, minute: 0 }),
  run: reflect,
};
