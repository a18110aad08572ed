import type { AgentContext } from '../../core/agent';
import { arrivals, type Change, isOwnersLabelling, type Thread } from '../../core/thread';
import { AWAITING, holdsNudge, type Wait, waitIn } from './waits';

/** What the ledger says about a thread. What came before the owner's last word on the label no longer counts. */
export interface News {
  thread: Thread;
  wait?: Wait;
  ownersWord?: 'labelled' | 'unlabelled';
  /** Message ids. */
  sent: string[];
  received: string[];
  /** Every kind of change since that word. */
  kinds: Change['kind'][];
}

export function newsOf(thread: Thread, context: AgentContext): News {
  const wait = waitIn(thread, context);
  const isUnderWay = wait !== undefined || holdsNudge(thread);
  const words = thread.changes.map((change, at) => {
    if (!isOwnersLabelling(change) || change.label !== AWAITING) return undefined;
    // A new message may bear its thread's label, which is not the owner asking anew.
    const cameWithMail = change.kind === 'labelled' && thread.changes[at - 1]?.kind === 'arrived';
    return cameWithMail && isUnderWay ? undefined : change.kind;
  });
  const lastWord = words.map(Boolean).lastIndexOf(true);
  const changes = thread.changes.slice(lastWord + 1);
  return {
    thread,
    wait,
    ownersWord: words[lastWord],
    sent: arrivals({ changes }, 'SENT'),
    received: arrivals({ changes }, 'INBOX'),
    kinds: changes.map(({ kind }) => kind),
  };
}

export function isWaiting({ thread, wait }: News): boolean {
  return wait !== undefined || thread.labels.includes(AWAITING);
}

export function needsReading(news: News): boolean {
  const { thread, ownersWord, sent, kinds } = news;
  if (ownersWord) return ownersWord === 'labelled';
  if (holdsNudge(thread) && kinds.includes('draft-changed')) return true;
  return isWaiting(news) ? kinds.some((kind) => ['arrived', 'binned', 'due'].includes(kind)) : sent.length > 0;
}

/** Whether reading the thread can lead nowhere but to the model. */
export function needsModel(news: News, { may }: AgentContext): boolean {
  if (news.ownersWord) return false;
  if (!isWaiting(news)) return news.sent.length > 0;
  return may.includes('draft') && news.kinds.every((kind) => kind === 'due');
}
