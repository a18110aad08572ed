import type { Agent, AgentContext } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { last, zip } from '../../../core/lists';
import type { Message, Owner } from '../../../mail/message';
import { isWrittenByOwner, outsiders } from '../../../mail/owner';
import { speakerOf } from '../../../mail/turns';
import { bodyOf, ownersChanges, type StudiedEdit } from './difference';
import { type Edit, keepEdits, pendingEdits } from './edits';
import { draftingLessons, reaches } from './lessons';
import { takeToHeart } from './notebook';
import { buildReflectionPrompt, reflectionSchema } from './prompt';
import { toProposal } from './proposals';
import { usable } from './usable';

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
      .filter(({ scope }) => edits.some(({ correspondent }) => reaches(scope, correspondent.email)))
      .slice(-MOST.knownLessons)
      .map((lesson, index) => [`k${index + 1}`, lesson]),
  );
  const prompt = buildReflectionPrompt({ edits, known }, briefing.about({ texts: [], aliases: [] }), briefing.global);
  const answers = model.ask([{ prompt, schema: reflectionSchema, answerTokens: ANSWER_TOKENS }]);
  const proposals = usable(answers)
    .flatMap(({ lessons }) => lessons.flatMap((suggestion) => toProposal(suggestion, edits, known) ?? []))
    .slice(0, MOST.newLessons);
  return [done, ...(proposals.length > 0 ? takeToHeart(proposals, context) : [])];
}

/** At midnight, which is before the day's digest whatever its hour. */
export const reflection: NonNullable<Agent['schedule']> = {
  at: () => ({ hour: 0, minute: 0 }),
  run: (context) => reflect(context),
};
