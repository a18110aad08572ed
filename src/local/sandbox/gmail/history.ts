import { type Clock, DAY, MINUTE } from '../clock';
import { notFound } from '../errors';
import type { Quirk } from '../quirks';
import { firstIndex } from './first-index';

export type ChangeType = 'messageAdded' | 'messageDeleted' | 'labelAdded' | 'labelRemoved';

export interface Change {
  id: number;
  at: number;
  /** Gmail also lists records that say nothing but which message they concern. */
  type: ChangeType | undefined;
  /** With its labels at that moment. */
  message: { id: string; threadId: string; labelIds: string[] };
  changedLabelIds: string[];
}

const KEPT_MS = 7 * DAY;

export class History {
  latestId = 1000;
  private oldestCursor = this.latestId;
  private readonly changes: Change[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly quirks: Quirk[],
  ) {}

  record(type: Change['type'], message: Change['message'], changedLabelIds: string[] = []): number {
    // Ids rise with gaps.
    this.latestId += 2 + (this.latestId % 7);
    this.changes.push({ id: this.latestId, at: this.clock.now, type, message, changedLabelIds });
    return this.latestId;
  }

  *since(cursor: number): Generator<Change> {
    const expired = firstIndex(this.changes, ({ at }) => at >= this.clock.now - KEPT_MS);
    this.oldestCursor = this.changes.splice(0, expired).at(-1)?.id ?? this.oldestCursor;
    if (cursor < this.oldestCursor || cursor > this.latestId) throw notFound();
    for (let index = firstIndex(this.changes, ({ id }) => id > cursor); index < this.changes.length; index++) {
      const change = this.changes[index] as Change;
      if (this.quirks.includes('late-history') && change.at > this.clock.now - MINUTE) return;
      yield this.quirks.includes('history-without-labels')
        ? { ...change, message: { ...change.message, labelIds: [] } }
        : change;
    }
  }

  expire(): void {
    this.changes.length = 0;
    this.oldestCursor = ++this.latestId;
  }
}
