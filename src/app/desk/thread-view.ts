import { replyDrafter } from '../../agents/reply-drafter/agent';
import type { DraftDetails } from '../../agents/reply-drafter/details';
import { categoriesIn } from '../../core/agent';
import { attempt, hasCode, unwrap } from '../../core/errors';
import { last, without } from '../../core/lists';
import type { MessageStub } from '../../core/ports/mailbox';
import type { Action } from '../../core/report';
import { draftHolder, isRealMail } from '../../core/thread';
import { threadLink } from '../../mail/links';
import type { Message } from '../../mail/message';
import type { OpenMessage } from '../../sidebar/desk';
import type { Drafting, DraftView, ThreadView } from '../../sidebar/views';
import type { Parts } from '../assemble';

export const usesModel = ({ models }: Parts): boolean => models.describe().provider !== 'none';

/** Why the drafter would do nothing, whatever the thread. */
export function drafterObstacle({ roster }: Parts): string | undefined {
  if (!roster().isOn(replyDrafter)) return 'The reply drafter is switched off in Settings.';
  return roster().isDry(replyDrafter) ? 'This is a dry run, so no draft is made.' : undefined;
}

function lastAction({ ledger }: Parts, threadId: string, wanted: (action: Action) => boolean): Action | undefined {
  return last([...ledger.journal.values()].filter((action) => action.threadId === threadId && wanted(action)));
}

function whyOf(parts: Parts, threadId: string, category: string | undefined): string {
  const record = parts.ledger.threads.get(threadId);
  if (category === undefined) {
    const rehearsed = lastAction(parts, threadId, ({ kind }) => kind === 'label');
    if (record?.overruled) return 'You took the label off. It stays off until new mail comes.';
    if (rehearsed?.dryRun) return `The dry run would label it ${rehearsed.summary}. ${rehearsed.reason}`;
    return 'Mailroom sorts new mail in the inbox. It leaves old, archived and sent mail alone.';
  }
  if (parts.roster().labels.some(({ name, succeeds }) => name === category && succeeds))
    return `It has been dealt with. ${record?.why ?? ''}`.trim();
  if (!record) return 'The reason is no longer kept.';
  return (
    (record.labels.includes(category) ? record.why : undefined) ??
    'You chose this, or Mailroom no longer has its reason.'
  );
}

function draftView({ ledger, mailbox }: Parts, threadId: string, id: string): DraftView {
  const kept = ledger.drafts.get(threadId);
  const { turns = [], note = '', receipts = [], gaps = [] } = (kept?.details ?? {}) as Partial<DraftDetails>;
  const linked = receipts.map(({ fact, source, threadId: origin }) => ({
    fact,
    source,
    url: origin && threadLink(mailbox.owner().email, origin),
  }));
  return { id, text: kept?.text, turns, note, gaps, receipts: linked };
}

function draftingOf(parts: Parts, threadId: string, outline: MessageStub[]): Drafting {
  const ours = parts.ledger.threads.get(threadId)?.draft;
  const holder = draftHolder(outline, ours);
  const obstacle = drafterObstacle(parts);
  if (holder === 'mailroom' && ours?.draftId) {
    const cannotRefine =
      ours.agent === replyDrafter.id ? obstacle : 'Another agent wrote this draft; edit it in Gmail.';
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
function outlineOf({ mailbox }: Parts, threadId: string): MessageStub[] | undefined {
  const read = attempt(() => mailbox.outlines([threadId]).flatMap(unwrap));
  return !read.ok && hasCode(read.error, 'quota', 'deadline', 'unavailable') ? undefined : unwrap(read);
}

/** Labels come from Gmail where they can, as the ledger has yet to hear what the owner did since the last run. */
export function threadView(parts: Parts, message: OpenMessage): ThreadView {
  const { mailbox, roster, ledger } = parts;
  const id = message.threadId ?? (mailbox.headers([message.messageId]).map(unwrap)[0] as Message).threadId;
  const { labels: known = [], own } = ledger.threads.get(id) ?? {};
  const outline = outlineOf(parts, id);
  const carried = outline?.filter(isRealMail).flatMap(({ labels }) => labels) ?? known;
  const labels = roster().labels.filter(({ name }) => carried.includes(name));
  const categories = categoriesIn(labels);
  // Of two categories, the one that the ledger does not know is the owner's new choice.
  const category = without(categories, known)[0] ?? categories[0] ?? labels.find(({ succeeds }) => succeeds)?.name;
  return {
    id,
    isOwnMail: own !== undefined && outline?.length === 1,
    category,
    why: whyOf(parts, id, category),
    otherLabels: labels.flatMap(({ name }) => (name === category ? [] : [name])),
    alternatives: categoriesIn(roster().labels).filter((name) => name !== category),
    drafting: outline
      ? draftingOf(parts, id, outline)
      : { state: 'impossible', why: 'Gmail is busy just now. Refresh this card in a minute.' },
    usesModel: usesModel(parts),
  };
}
