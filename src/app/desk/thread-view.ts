import { categorizer } from '../../agents/categorizer/agent';
import { followUp } from '../../agents/follow-up/agent';
import { replyDrafter } from '../../agents/reply-drafter/agent';
import type { DraftDetails } from '../../agents/reply-drafter/triage';
import { categoriesIn } from '../../core/agent';
import { attempt, hasCode, unwrap } from '../../core/errors';
import { last, without } from '../../core/lists';
import type { MessageStub } from '../../core/ports/mailbox';
import { queueKey } from '../../core/queue';
import { draftHolder, isRealMail } from '../../core/thread';
import type { Message } from '../../mail/message';
import { threadLink } from '../../mail/owner';
import type { OpenMessage } from '../../sidebar/desk';
import type { Drafting, DraftView, ThreadView } from '../../sidebar/views';
import type { App } from '../assemble';
import { lastAction, stateOf, unsortedMessage } from './thread-state';

export const usesModel = ({ models }: App): boolean => models.describe().provider !== 'none';

/** Why the drafter would do nothing, whatever the thread. */
export function drafterObstacle({ registry }: App): string | undefined {
  if (!registry().isOn(replyDrafter)) return 'The reply drafter is switched off in Settings.';
  return registry().isDry(replyDrafter) ? 'This is a dry run, so no draft is made.' : undefined;
}

/** Why the categorizer would label nothing, whatever the thread. */
export function sorterObstacle({ registry }: App): string | undefined {
  if (!registry().isOn(categorizer)) return 'The categorizer is switched off in Settings.';
  return registry().isDry(categorizer) ? 'This is a dry run, so no label is changed.' : undefined;
}

function draftView({ ledger, mailbox }: App, threadId: string, id: string): DraftView {
  const kept = ledger.drafts.get(threadId);
  const { turns = [], note = '', receipts = [], gaps = [] } = (kept?.details ?? {}) as Partial<DraftDetails>;
  const linked = receipts.map(({ fact, source, threadId: origin }) => ({
    fact,
    source,
    url: origin && threadLink(mailbox.owner().email, origin),
  }));
  return { id, text: kept?.text, turns, note, gaps, receipts: linked };
}

function authorOf({ registry }: App, agentId: string): string {
  if (agentId === followUp.id) return 'This is a nudge, drafted because your mail has had no answer.';
  return `${registry().agents.find(({ id }) => id === agentId)?.name ?? agentId} wrote this draft.`;
}

/** Touching the draft cancels a request, even before a run has seen it. */
function waitingRequest({ ledger }: App, threadId: string, outline: MessageStub[]): ThreadView['waitingRequest'] {
  const changes = ledger.queue.get(queueKey(replyDrafter.id, threadId))?.changes ?? [];
  const latest = last(changes.filter(({ kind }) => kind === 'requested' || kind === 'draft-changed'));
  const ours = ledger.threads.get(threadId)?.draft;
  const holder = draftHolder(outline, ours);
  const wasGoneBefore = !ours?.draftId || changes.some(({ kind }) => kind === 'draft-changed');
  const stands = holder === 'mailroom' || (holder === 'nobody' && wasGoneBefore);
  return latest?.kind === 'requested' && stands ? { instruction: latest.instruction } : undefined;
}

function sortNowOf(parts: App, threadId: string, messages: MessageStub[]): ThreadView['sortNow'] {
  if (sorterObstacle(parts) || !unsortedMessage(parts, threadId, messages)) return undefined;
  return drafterObstacle(parts) ? 'sort' : 'sort-and-draft';
}

function draftingOf(parts: App, threadId: string, outline: MessageStub[]): Drafting {
  const ours = parts.ledger.threads.get(threadId)?.draft;
  const holder = draftHolder(outline, ours);
  const obstacle = drafterObstacle(parts);
  if (holder === 'mailroom' && ours?.draftId) {
    const cannotRefine = ours.agent === replyDrafter.id ? obstacle : `${authorOf(parts, ours.agent)} Edit it in Gmail.`;
    return { state: 'drafted', draft: draftView(parts, threadId, ours.draftId), cannotRefine };
  }
  if (holder === 'owner')
    return { state: 'impossible', why: 'The draft in this thread is yours. Discard it if you want a new one.' };
  if (obstacle) return { state: 'impossible', why: obstacle };
  const latest = lastAction(parts, threadId, ({ agent }) => agent === replyDrafter.id);
  const isCurrent = latest?.kind === 'skip' && outline.every(({ date }) => date <= latest.at);
  return { state: 'possible', lastRefusal: isCurrent ? latest.reason : undefined };
}

/** Undefined while Gmail will not answer, as when a backlog has used this minute's quota. */
function outlineOf({ mailbox }: App, threadId: string): MessageStub[] | undefined {
  const read = attempt(() => mailbox.outlines([threadId]).flatMap(unwrap));
  return !read.ok && hasCode(read.error, 'quota', 'deadline', 'unavailable') ? undefined : unwrap(read);
}

/** Labels come from Gmail where they can, as the ledger has yet to hear what the owner did since the last run. */
export function threadView(parts: App, message: OpenMessage): ThreadView {
  const { mailbox, registry, ledger } = parts;
  const id = message.threadId ?? (mailbox.headers([message.messageId]).map(unwrap)[0] as Message).threadId;
  const { labels: known = [], own } = ledger.threads.get(id) ?? {};
  const outline = outlineOf(parts, id);
  const carried = outline?.filter(isRealMail).flatMap(({ labels }) => labels) ?? known;
  const labels = registry().labels.filter(({ name }) => carried.includes(name));
  const categories = categoriesIn(labels);
  // Of two categories, the one that the ledger does not know is the owner's new choice.
  const category = without(categories, known)[0] ?? categories[0] ?? labels.find(({ succeeds }) => succeeds)?.name;
  const messages = outline?.filter(isRealMail) ?? [];
  const names = labels.map(({ name }) => name);
  const { state, why } = stateOf(parts, { id, messages, labels: names, category });
  return {
    id,
    isOwnMail: own !== undefined && outline?.length === 1,
    category,
    state,
    why,
    sortNow: sortNowOf(parts, id, messages),
    otherLabels: names.filter((name) => name !== category && name !== state),
    alternatives: categoriesIn(registry().labels).filter((name) => name !== category),
    drafting: outline
      ? draftingOf(parts, id, outline)
      : { state: 'impossible', why: 'Gmail is busy just now. Refresh this card in a minute.' },
    waitingRequest: outline && waitingRequest(parts, id, outline),
    usesModel: usesModel(parts),
  };
}
