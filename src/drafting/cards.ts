import {
  type ActionInput,
  type ActionOutcome,
  type ActionResult,
  type AgentAction,
  aside,
  bold,
  button,
  buttons,
  type CardContext,
  field,
  type OpenThread,
  type Optional,
  paragraph,
  primary,
  type Reply,
  row,
  type Section,
  section,
  toned,
  type Widget,
} from '../core/cards';
import { last } from '../core/lists';
import type { MessageStub } from '../core/ports/mailbox';
import { draftHolder } from '../core/thread';
import { clip } from '../mail/text';
import type { DraftDetails, Receipt } from './receipts';
import type { Drafter } from './triage';

// The thread's card

const MOST = { receipts: 30, gaps: 8, turns: 10 };
const RECEIPTS_SHOWN_AT_FIRST = 3;
const GAP_CHARS = 60;

type Draft = NonNullable<OpenThread['draft']>;

/** Why the drafter would do nothing, whatever the thread. */
function whyInactive({ isGeneral }: Drafter, { mode, may }: CardContext): string | undefined {
  if (mode === 'off' && !isGeneral) return 'This agent is switched off in Settings.';
  if (mode === 'off' || !may.includes('draft')) return 'The reply drafter is switched off in Settings.';
  return mode === 'dry-run' ? 'This is a dry run, so no draft is made.' : undefined;
}

/** Editing or discarding the draft cancels a request, even before a run has seen that. */
function waitingSection({ id: threadId, draft, waiting }: OpenThread, outline: MessageStub[]): Optional<Section> {
  const latest = last(waiting.filter(({ kind }) => kind === 'requested' || kind === 'draft-changed'));
  const holder = draftHolder(outline, draft);
  const wasGoneBefore = !draft?.draftId || waiting.some(({ kind }) => kind === 'draft-changed');
  const stands = holder === 'mailroom' || (holder === 'nobody' && wasGoneBefore);
  if (latest?.kind !== 'requested' || !stands) return undefined;
  return section(undefined, [
    row(['Your request is waiting for a later run.', latest.instruction && toned('quiet', latest.instruction)]),
    buttons(button('Cancel the request', 'cancelRequest', { threadId })),
  ]);
}

/** Facts without a source come first, and are never folded away. */
function receiptsSection(receipts: Receipt[]): Section {
  const flagged = receipts.filter(({ source }) => !source);
  const rows = [...flagged, ...receipts.filter(({ source }) => source)].map(({ fact, source, threadId }) => {
    const origin = source ? toned('quiet', source) : toned('bad', 'No source found. Check this before you send.');
    return row([bold(fact), origin], { threadId });
  });
  const shownAtFirst = Math.max(flagged.length, RECEIPTS_SHOWN_AT_FIRST);
  return section('Where its facts come from', rows.slice(0, MOST.receipts), shownAtFirst);
}

function refineForm(threadId: string, turns: string[], allGaps: string[]): Widget[] {
  const gaps = allGaps.slice(0, MOST.gaps).map((gap) => clip(gap, GAP_CHARS));
  return [
    ...turns.slice(-MOST.turns).map((turn) => row(turn, { above: 'You asked' })),
    ...gaps.flatMap((gap, index) => [
      paragraph(toned('warning', `Missing: ${gap}`)),
      field(`gap${index}`, { title: 'Your answer' }),
    ]),
    field('instruction', { title: 'What should change?', hint: 'Such as "shorter"' }),
    buttons(button('Refine', 'refine', { threadId, gaps: JSON.stringify(gaps) })),
  ];
}

/** The general drafter shows other agents' drafts too, but can refine only its own. */
function whyNotRefinable(
  { messages }: OpenThread,
  { agent, answers }: Draft,
  drafter: Drafter,
  context: CardContext,
): string | undefined {
  if (agent === drafter.agent) return whyInactive(drafter, context);
  const { labels = [] } = messages.find(({ id }) => id === answers) ?? {};
  const followsSentMail = labels.includes('SENT') && !labels.includes('INBOX');
  const author = context.agents().find(({ id }) => id === agent)?.name ?? agent;
  const origin = followsSentMail
    ? 'This is a nudge, drafted because your mail has had no answer.'
    : `${author} wrote this draft.`;
  return `${origin} Edit it in Gmail.`;
}

function ourDraftSections(
  thread: OpenThread,
  draft: Draft,
  drafter: Drafter,
  context: CardContext,
): Optional<Section>[] {
  const { draftId = '' } = draft;
  const { turns = [], note = '', receipts = [], gaps = [] } = (draft.details ?? {}) as Partial<DraftDetails>;
  const notRefinable = whyNotRefinable(thread, draft, drafter, context);
  return [
    section('Draft', [
      draft.text === undefined ? aside('A draft is waiting in this thread.') : paragraph(draft.text),
      note && row(toned('quiet', note), { above: 'A note for you, not part of the draft' }),
      buttons(primary({ text: 'Open in Gmail', draftId })),
    ]),
    receiptsSection(receipts),
    context.usesModel && section('Refine', notRefinable ? [aside(notRefinable)] : refineForm(thread.id, turns, gaps)),
  ];
}

function requestSection(
  { id: threadId, actions }: OpenThread,
  outline: MessageStub[],
  drafter: Drafter,
  usesModel: boolean,
): Section {
  const latest = last(actions.filter(({ agent }) => agent === drafter.agent));
  const wasDeclined = latest?.kind === 'skip' && outline.every(({ date }) => date <= latest.at);
  return section('Reply', [
    wasDeclined && aside(`No draft was made. ${latest.reason}`),
    usesModel && field('instruction', { title: 'Instruction (optional)', hint: 'Such as "decline politely"' }),
    buttons(primary(button('Draft a reply', 'draft', { threadId }))),
  ]);
}

const cannotReply = (why: string): Section[] => [section('Reply', [aside(why)])];

function replySections(
  thread: OpenThread,
  outline: MessageStub[],
  drafter: Drafter,
  context: CardContext,
): Optional<Section>[] {
  const { draft } = thread;
  const holder = draftHolder(outline, draft);
  if (holder === 'mailroom' && draft?.draftId) {
    // Only this writer stores receipts, and each agent that uses it shows its own drafts.
    const isShownByAuthor = (draft.details as Partial<DraftDetails> | undefined)?.receipts !== undefined;
    const isShown = isShownByAuthor ? draft.agent === drafter.agent : drafter.isGeneral;
    return isShown ? ourDraftSections(thread, draft, drafter, context) : [];
  }
  if (!drafter.isGeneral) return [];
  if (holder === 'owner') return cannotReply('The draft in this thread is yours. Discard it if you want a new one.');
  const inactive = whyInactive(drafter, context);
  return inactive ? cannotReply(inactive) : [requestSection(thread, outline, drafter, context.usesModel)];
}

export function draftSections(thread: OpenThread, drafter: Drafter, context: CardContext): Optional<Section>[] {
  const { outline } = thread;
  if (!outline) return drafter.isGeneral ? cannotReply('Gmail is busy just now. Refresh this card in a minute.') : [];
  return [waitingSection(thread, outline), ...replySections(thread, outline, drafter, context)];
}

// The buttons

const LONGEST_INSTRUCTION = 500;

/** What was typed, with the answer to each gap that the card asked about. */
function instructionIn({ form, parameters }: ActionInput): string {
  const gaps: string[] = JSON.parse(parameters.gaps ?? '[]');
  const answers = gaps.flatMap((gap, index) => {
    const answer = form[`gap${index}`]?.trim();
    return answer ? [`For [${gap}]: ${answer}`] : [];
  });
  return [...answers, form.instruction ?? ''].join('\n').trim();
}

function reportOn(threadId: string, { agent }: Drafter, { started, state, actions, obstacle }: ActionOutcome): Reply {
  const own = actions.filter((action) => action.agent === agent && action.threadId === threadId);
  if (own.some(({ kind }) => kind === 'draft')) return { message: 'The draft is ready.' };
  const declined = own.find(({ kind }) => kind === 'skip');
  if (declined) return { problem: `No draft was made. ${declined.reason}` };
  if (!started) return { problem: obstacle ?? 'Gmail is busy, so no draft was made. Try again in a minute.' };
  if (obstacle) return { problem: `${obstacle} Your request waits for a later run.` };
  return state === 'more'
    ? { message: 'This is taking a while. The next run writes the draft.' }
    : { problem: 'There is no message here to answer.' };
}

/** The request is queued like any other change to the thread, so the button and the label share one way of drafting. */
function requestDraft(input: ActionInput, drafter: Drafter, context: CardContext): ActionResult {
  const { threadId = '' } = input.parameters;
  const instruction = instructionIn(input);
  if (instruction.length > LONGEST_INSTRUCTION)
    return { problem: `That is ${instruction.length} characters; say it in ${LONGEST_INSTRUCTION} or fewer.` };
  const inactive = whyInactive(drafter, context);
  if (inactive) return { problem: inactive };
  return {
    later: { threadId, changes: [{ kind: 'requested', instruction }] },
    report: (outcome) => reportOn(threadId, drafter, outcome),
  };
}

export const draftActions = (drafter: Drafter): Record<string, AgentAction> => ({
  draft: (input, context) => requestDraft(input, drafter, context),
  refine: (input, context) =>
    instructionIn(input) ? requestDraft(input, drafter, context) : { problem: 'Say what should change.' },
  cancelRequest: ({ parameters }) => ({ cancel: parameters.threadId, message: 'The request is cancelled.' }),
});
