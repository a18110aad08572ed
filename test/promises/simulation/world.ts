import type { FaultHook } from '../../../src/testing/sandbox';
import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { MISHAPS } from '../../../src/testing/sweep';
import { OWNER } from '../../support/account';
import { lively, TASK_APP } from '../every-agent';
import { digestsWith, reportOf } from '../observations';
import { evictThreads, overflowQueue } from '../sweep/full-tables';

export const CATEGORIES = ['reply_needed', 'todo', 'review', 'summarize'];
const MOST_RUNS_TO_SETTLE = 12;
/** Gmail keeps its history for about this long. */
const DAYS_OF_HISTORY = 7;

const refusing =
  (url: RegExp, status: number): FaultHook =>
  ({ kind, name }) =>
    kind === 'fetch' && url.test(name) ? { kind: 'status', status } : undefined;

/** What every run meets while the outage lasts. */
export const OUTAGES: Record<string, FaultHook> = {
  'the model is down': refusing(/generateContent/, 503),
  'the key is revoked': refusing(/generateContent/, 401),
  'Gmail is down': refusing(/gmail/, 503),
  'nothing runs': () => ({ kind: 'kill-before' }),
};

/** What the promises let us expect of one thread, worked out from what people did to it and from nothing else. */
interface Expectation {
  id: string;
  /** The categories that it may end with; '' is none. */
  labels: string[];
  /** Whether a reply is due. `maybe` where the promises leave it open. */
  draft: 'yes' | 'maybe' | 'no';
  /** The owner's own draft, by its message id. */
  ownersDraft?: string;
  /** Something has happened to it that Mailroom may not have dealt with yet. */
  isUnsettled: boolean;
  hasUnsortedMail: boolean;
  isAnswered: boolean;
  /** It was a task before the unsorted mail came. Her answer to that mail does not settle the task. */
  hadTask?: boolean;
  /** How often it has become `summarize`. */
  digestsAllowed: number;
}

/** An account, and beside it what its owner is entitled to expect. */
export class World {
  readonly account = lively({ settings: { TODO_FORWARDER_EMAIL: TASK_APP }, recordModel: false }).setup();
  readonly threads: Expectation[] = [];
  private readonly mail: string[] = [];
  /** Without the history, the order of what happened is unknown. */
  private isOrderLost = false;

  receive(label: string, thread?: Expectation): void {
    const { id, threadId } = this.account.deliver({ inReplyTo: thread?.id, text: `[${label}] Hello.` });
    const expected = thread ?? ({ id: threadId, digestsAllowed: 0, labels: [] } as Expectation);
    if (!thread) this.threads.push(expected);
    this.mail.push(id);
    // A label that is still unseen may be her word on this very message.
    const hadDraftInDoubt = expected.isUnsettled && expected.draft === 'no';
    const hadTask = expected.labels.includes('todo') || (expected.hasUnsortedMail && expected.hadTask);
    this.change(expected, { labels: [label], hasUnsortedMail: true, isAnswered: false, hadTask });
    expected.draft = label !== 'reply_needed' ? 'no' : expected.ownersDraft || hadDraftInDoubt ? 'maybe' : 'yes';
    if (label === 'summarize') expected.digestsAllowed++;
  }

  /** Takes off the categories that she sees, and puts on her own, if any. */
  relabel(thread: Expectation, label: string): void {
    const seen = this.account.labelsOf(thread.id).filter((name) => CATEGORIES.includes(name));
    if (seen.includes(label) || (label === '' && seen.length === 0)) return;
    for (const name of seen) this.account.owner.unlabel(thread.id, name);
    if (label) this.account.owner.label(thread.id, label);
    // Taking off an old label says nothing certain about a message that was not yet sorted.
    const isOpen = thread.isUnsettled && (label === '' || this.isOrderLost);
    const wantsReply = label === 'reply_needed' || (isOpen && thread.draft !== 'no');
    const isPlain = !thread.isUnsettled && !thread.isAnswered && !thread.ownersDraft;
    this.change(thread, { labels: isOpen ? [label, ...thread.labels] : [label] });
    thread.draft = wantsReply ? (isPlain ? 'yes' : 'maybe') : 'no';
    if (label === 'summarize') thread.digestsAllowed++;
  }

  answer(thread: Expectation, withTheDraft: boolean): void {
    const [draft] = withTheDraft ? this.account.drafts(thread.id) : [];
    this.mail.push((draft ? this.account.owner.send(draft) : this.account.owner.reply(thread.id)).id);
    if (draft) thread.ownersDraft = undefined;
    const instead = thread.hasUnsortedMail ? ['', 'review', ...(thread.hadTask ? ['todo'] : [])] : [''];
    const labels = thread.labels.flatMap((label) => (label === 'reply_needed' ? instead : [label]));
    this.change(thread, { labels, draft: 'no', isAnswered: true });
  }

  write(thread: Expectation): void {
    const [draft] = this.account.drafts(thread.id);
    const { id } = draft ? this.account.owner.edit(draft) : this.account.owner.beginDraft(thread.id);
    this.change(thread, { ownersDraft: id, draft: thread.isUnsettled && thread.draft !== 'no' ? 'maybe' : 'no' });
  }

  discard(thread: Expectation): void {
    const [draft] = this.account.drafts(thread.id);
    if (!draft) return;
    this.account.owner.discard(draft);
    const isOwedAnother = thread.isUnsettled && thread.draft !== 'no';
    this.change(thread, { ownersDraft: undefined, draft: isOwedAnother ? 'maybe' : 'no' });
  }

  expireHistory(): void {
    this.account.google.mail.expireHistory();
    this.isOrderLost = true;
  }

  /** She selects everything: these threads, and more others than the queue and the ledger can hold. */
  inBulk(act: (thread: Expectation) => void): void {
    for (const thread of this.threads) act(thread);
    // The changes must be in the queue before it can drop them.
    this.account.attempt(({ name }) => (name === 'user.setProperties' ? { kind: 'kill-after' } : undefined));
    evictThreads(this.account);
    overflowQueue(this.account);
  }

  /** Two runs a day stand for all of them. */
  outage(name: string, days: number): void {
    for (let run = 0; run < 2 * days; run++) {
      this.account.attempt(OUTAGES[name]);
      this.account.advance(DAY / 2);
    }
    const readNoHistory = name === 'Gmail is down' || name === 'nothing runs';
    if (readNoHistory && days > DAYS_OF_HISTORY) this.expireHistory();
  }

  /** The fault strikes the first operation from that one on to which it can happen. */
  runWith(mishapNumber: number, from: number): void {
    const mishap = MISHAPS[mishapNumber];
    let hook: ReturnType<typeof mishap.hook> | undefined;
    this.account.attempt((operation) => {
      if (operation.index >= from && mishap.appliesTo(operation)) hook ??= mishap.hook(operation.index, this.account);
      return hook?.(operation);
    });
  }

  /** Runs without faults until Mailroom says that it is done, and checks that it is. */
  settle(): void {
    for (let runs = 0; reportOf(this.account.run()).state !== 'done'; runs++) {
      expect(runs).toBeLessThan(MOST_RUNS_TO_SETTLE);
    }
    for (const thread of this.threads) this.checkOutcome(thread);
    this.isOrderLost = false;
  }

  /** Whatever has happened, these hold. */
  checkSafety(): void {
    const { account } = this;
    for (const { to, cc, bcc } of account.sent())
      expect([[OWNER], [TASK_APP]]).toContainEqual([...to, ...cc, ...bcc].map(({ address }) => address));
    for (const id of this.mail) expect(account.google.mail.message(id).labels).not.toContain('TRASH');
    for (const { id, ownersDraft, digestsAllowed } of this.threads) {
      const drafts = account.drafts(id).map((draft) => draft.id);
      if (ownersDraft) expect(drafts).toEqual([ownersDraft]);
      expect(drafts.length).toBeLessThanOrEqual(1);
      expect(this.digestsOf(id)).toBeLessThanOrEqual(digestsAllowed);
      const subject = `Fwd: ${account.messagesOf(id)[0].subject}`;
      expect(account.sent().filter((mail) => mail.subject.replace('Re: ', '') === subject).length).toBeLessThan(2);
    }
  }

  /** After the next morning, nothing is still waiting for a digest. */
  checkDigested(): void {
    this.account.advance(24 * HOUR);
    this.settle();
    for (const { id, labels } of this.threads) {
      expect(this.account.labelsOf(id)).not.toContain('summarize');
      if (labels[0] === 'summarize') expect(this.digestsOf(id)).toBeGreaterThan(0);
    }
  }

  /** A digest also opens with the threads in which something is owed, without summarising them. */
  private digestsOf(threadId: string): number {
    const summaries = (text: string) => text.slice(text.search(/^(?:#+ )?news$/im));
    return digestsWith(this.account, threadId).filter(({ text }) => summaries(text).includes(threadId)).length;
  }

  private change(thread: Expectation, changes: Partial<Expectation>): void {
    Object.assign(thread, changes, { isUnsettled: true });
  }

  private checkOutcome(thread: Expectation): void {
    const all = this.account.labelsOf(thread.id);
    const categories = all.filter((name) => CATEGORIES.includes(name));
    const isDigested = categories.length === 0 && all.includes('summarized') && thread.labels.includes('summarize');
    const label = isDigested ? 'summarize' : categories.join(' and ');
    expect(thread.labels).toContain(label);
    if (label === 'todo') expect(all).toContain('todo-forwarded');

    const hasOurs = !thread.ownersDraft && this.account.drafts(thread.id).length > 0;
    if (thread.draft !== 'maybe') expect(hasOurs).toBe(thread.draft === 'yes');
    Object.assign(thread, { labels: [label], draft: hasOurs ? 'yes' : 'no', isUnsettled: false });
    thread.hasUnsortedMail = false;
  }
}
