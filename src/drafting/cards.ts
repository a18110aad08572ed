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
  counted,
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
import { orElse } from '../core/errors';
import { last, unique } from '../core/lists';
import type { MessageStub } from '../core/ports/mailbox';
import { draftHolder, hasChange } from '../core/thread';
import { answerLine, gapsIn, optionsOf, withoutAnswers } from './gaps';
import { type DraftDetails, type Receipt, sentenceIn } from './receipts';
import type { Drafter } from './triage';

// The thread's card

const MOST = { messages: 3, gaps: 8, turns: 5 };
const RECEIPTS_SHOWN_AT_FIRST = 3;

type Draft = NonNullable<OpenThread['draft']>;

/** Another agent's draft may have other details, or none. */
const detailsIn = ({ details }: Draft): Partial<DraftDetails> => details ?? {};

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
  const wasGoneBefore = !draft?.draftId || hasChange(waiting, 'draft-changed');
  const stands = holder === 'mailroom' || (holder === 'nobody' && wasGoneBefore);
  if (latest?.kind !== 'requested' || !stands) return undefined;
  return section(undefined, [
    row(['Your request is waiting for a later run.', latest.instruction && toned('quiet', latest.instruction)]),
    buttons(button('Cancel the request', 'cancelRequest', { threadId })),
  ]);
}

/** The sentences of the messages that receipts name. They are read now, as no mail is stored. */
function withSentences(receipts: Receipt[], draft: string, { mail, timeZone }: CardContext): Receipt[] {
  const ids = unique(receipts.flatMap(({ messageId }) => messageId ?? [])).slice(0, MOST.messages);
  const read = orElse([], () => mail.messages(ids).flatMap((result) => (result.ok ? [result.value] : [])));
  return receipts.map((receipt) => {
    const message = read.find(({ id }) => id === receipt.messageId);
    return message ? { ...receipt, quote: sentenceIn(message, receipt.fact, draft, timeZone) } : receipt;
  });
}

function receiptWidgets({ fact, source, threadId, quote, doubt }: Receipt): Widget[] {
  const origin = source ? toned('quiet', source) : toned('bad', 'No source found.');
  return [row([bold(fact), origin, doubt], { threadId }), ...(quote ? [aside(`"${quote}"`)] : [])];
}

/** What has no source comes first, and is never folded away. */
function receiptsSection(receipts: Receipt[]): Section {
  const flagged = receipts.filter(({ source }) => !source);
  const each = [...flagged, ...receipts.filter(({ source }) => source)].map(receiptWidgets);
  const shownAtFirst = each.slice(0, Math.max(flagged.length, RECEIPTS_SHOWN_AT_FIRST)).flat().length;
  return section('Where its facts come from', each.flat(), shownAtFirst);
}

/** Without a model it has only the gaps, which code can fill. */
function refineSection(threadId: string, draft: Draft, usesModel: boolean): Optional<Section> {
  const { turns = [], gaps: allGaps = [], hints = {} } = detailsIn(draft);
  const gaps = allGaps.slice(0, MOST.gaps);
  const parameters = { threadId, shown: draft.messageId ?? '', gaps: JSON.stringify(gaps) };
  const inText = gapsIn(draft.text ?? '');
  const gapWidgets = gaps.flatMap((gap, index) => {
    const name = `gap${index}`;
    const context = inText.find((each) => each.name === gap)?.context;
    const [, hint] = Object.entries(hints).find(([key]) => key === gap) ?? [];
    const options = optionsOf(gap).map((answer) => button(answer, 'refine', { ...parameters, [name]: answer }));
    return [
      paragraph(toned('warning', `Missing: ${gap}`)),
      (context || hint) && aside([context, hint && `${hint.source}: "${hint.quote}"`]),
      options.length > 0 ? buttons(...options) : field(name, { title: 'Your answer' }),
    ];
  });
  if (!usesModel) {
    const hasField = gaps.some((gap) => optionsOf(gap).length === 0);
    return (
      gaps.length > 0 && section('Gaps', [...gapWidgets, hasField && buttons(button('Fill in', 'refine', parameters))])
    );
  }
  return section('Refine', [
    ...turns.slice(-MOST.turns).map((turn) => row(turn, { above: 'You asked' })),
    ...gapWidgets,
    field('instruction', { title: 'What should change?', hint: 'Such as "shorter"' }),
    buttons(button('Refine', 'refine', parameters)),
  ]);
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

/** The details come after the draft, often below the edge of the screen. */
function cautionAbout(receipts: Receipt[], gaps: string[]): string {
  const unsourced = receipts.filter(({ source }) => !source).length;
  const tasks = [
    unsourced > 0 && `check ${counted(unsourced, 'statement')}`,
    gaps.length > 0 && `fill ${counted(gaps.length, 'gap')}`,
  ];
  return tasks.some(Boolean) ? `Before you send, ${tasks.filter(Boolean).join(' and ')} below.` : '';
}

function ourDraftSections(
  thread: OpenThread,
  draft: Draft,
  drafter: Drafter,
  context: CardContext,
): Optional<Section>[] {
  const { draftId = '' } = draft;
  const { note = '', receipts = [], gaps = [], unread = '' } = detailsIn(draft);
  const notRefinable = whyNotRefinable(thread, draft, drafter, context);
  return [
    section('Draft', [
      paragraph(toned('warning', [!thread.known?.why?.includes(unread) && unread, cautionAbout(receipts, gaps)])),
      draft.text === undefined ? aside('A draft is waiting in this thread.') : paragraph(draft.text),
      note && row(toned('quiet', note), { above: 'A note for you, not part of the draft' }),
      buttons(primary({ text: 'Open in Gmail', draftId })),
    ]),
    receiptsSection(withSentences(receipts, draft.text ?? '', context)),
    notRefinable
      ? context.usesModel && section(undefined, [aside(notRefinable)])
      : refineSection(thread.id, draft, context.usesModel),
  ];
}

function requestSection(
  { id: threadId, actions, labels, draft }: OpenThread,
  outline: MessageStub[],
  drafter: Drafter,
  context: CardContext,
): Section {
  const latest = last(actions.filter(({ agent }) => agent === drafter.agent));
  const wasDeclined = latest?.kind === 'skip' && outline.every(({ date }) => date <= latest.at);
  const isOwed = context.labels.some(({ name, owed }) => owed === 'reply' && labels.includes(name));
  const request = button('Draft a reply', 'draft', { threadId, shown: draft?.messageId ?? '' });
  const widgets = [
    wasDeclined && aside(`No draft was made. ${latest.reason}`),
    context.usesModel &&
      field('instruction', { title: 'What should it say? (optional)', hint: 'Such as "decline politely"' }),
    buttons(isOwed ? primary(request) : request),
  ];
  return { title: 'Reply', widgets, place: isOwed ? undefined : 'bottom' };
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
    const isShownByAuthor = detailsIn(draft).receipts !== undefined;
    const isShown = isShownByAuthor ? draft.agent === drafter.agent : drafter.isGeneral;
    return isShown ? ourDraftSections(thread, draft, drafter, context) : [];
  }
  if (!drafter.isGeneral) return [];
  if (holder === 'owner') return cannotReply('The draft in this thread is yours. Discard it if you want a new one.');
  const inactive = whyInactive(drafter, context);
  return inactive ? cannotReply(inactive) : [requestSection(thread, outline, drafter, context)];
}

export function draftSections(thread: OpenThread, drafter: Drafter, context: CardContext): Optional<Section>[] {
  const { outline } = thread;
  if (!outline) return drafter.isGeneral ? cannotReply('Gmail is busy just now. Refresh this card in a minute.') : [];
  return [waitingSection(thread, outline), ...replySections(thread, outline, drafter, context)];
}

// The buttons

const LONGEST_INSTRUCTION = 500;
const LONGEST_WITH_ANSWERS = 1200;

/** What was typed, with the answer to each gap that the card asked about. */
function instructionIn({ form, parameters }: ActionInput): string {
  const gaps: string[] = JSON.parse(parameters.gaps ?? '[]');
  const answers = gaps.flatMap((gap, index) => {
    const answer = (parameters[`gap${index}`] ?? form[`gap${index}`])?.trim();
    return answer ? [answerLine(gap, answer)] : [];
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

/**
 * A button belongs to the draft that its card showed. On a later one, an answer would fill another gap, a change would
 * be made twice, or a new draft would replace what the owner asked for.
 */
function isOutdated({ threadId = '', shown, gaps }: ActionInput['parameters'], context: CardContext): boolean {
  if (shown === undefined) return false;
  const { draftId, messageId, refined = false } = context.thread(threadId).draft ?? {};
  return draftId !== undefined && messageId !== shown && (gaps !== undefined || refined);
}

/** The request is queued like any other change to the thread, so the button and the label share one way of drafting. */
function requestDraft(input: ActionInput, drafter: Drafter, context: CardContext): ActionResult {
  const { threadId = '' } = input.parameters;
  const instruction = instructionIn(input);
  const hasAnswers = withoutAnswers(instruction) !== instruction;
  const longest = hasAnswers ? LONGEST_WITH_ANSWERS : LONGEST_INSTRUCTION;
  if (instruction.length > longest)
    return { problem: `That is ${instruction.length} characters; say it in ${longest} or fewer.` };
  const inactive = whyInactive(drafter, context);
  if (inactive) return { problem: inactive };
  if (isOutdated(input.parameters, context)) {
    const text = 'The draft had changed, so nothing was done. Here it is as it stands.';
    // A problem keeps what was typed, which would put the answers under other gaps.
    return hasAnswers ? { message: text } : { problem: text };
  }
  return {
    later: { threadId, changes: [{ kind: 'requested', instruction }] },
    report: (outcome) => reportOn(threadId, drafter, outcome),
  };
}

export const draftActions = (drafter: Drafter): Record<string, AgentAction> => ({
  draft: (input, context) => requestDraft(input, drafter, context),
  refine: (input, context) =>
    instructionIn(input)
      ? requestDraft(input, drafter, context)
      : { problem: context.usesModel ? 'Say what should change.' : 'Fill in a gap first.' },
  cancelRequest: ({ parameters }) => ({ cancel: parameters.threadId, message: 'The request is cancelled.' }),
});
