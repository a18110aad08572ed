/** The owner's default list in Google Tasks. */
import { notFound } from './errors';
import type { Clock } from './limits';

export interface TaskView {
  id: string;
  title: string;
  notes: string;
  /** `YYYY-MM-DD`. */
  due: string | null;
  done: boolean;
}

/** What the owner does in Tasks. */
export interface TaskActions {
  all(): TaskView[];
  tick(id: string): void;
  untick(id: string): void;
  edit(id: string, changes: { title?: string; notes?: string; due?: string }): void;
  remove(id: string): void;
}

export interface StoredTask extends TaskView {
  updatedAt: number;
  completedAt?: number;
  /** Google's own apps hide a task as it is ticked. */
  hidden?: boolean;
  deleted?: boolean;
}

export class Tasks implements TaskActions {
  readonly stored: StoredTask[] = [];

  constructor(private readonly clock: Clock) {}

  add(): string {
    const id = Buffer.from(`task-${this.stored.length + 1}`).toString('base64url');
    this.stored.push({ id, title: '', notes: '', due: null, done: false, updatedAt: this.clock.now });
    return id;
  }

  find(id: string): StoredTask {
    const task = this.stored.find((each) => each.id === id);
    if (!task) throw notFound();
    return task;
  }

  change(id: string, changes: Partial<StoredTask>): StoredTask {
    const task = this.find(id);
    Object.assign(task, changes, { updatedAt: this.clock.now });
    task.completedAt = task.done ? (task.completedAt ?? this.clock.now) : undefined;
    task.hidden &&= task.done;
    return task;
  }

  all(): TaskView[] {
    return this.stored.flatMap(({ id, title, notes, due, done, deleted }) =>
      deleted ? [] : [{ id, title, notes, due, done }],
    );
  }

  tick(id: string): void {
    this.change(id, { done: true, hidden: true });
  }

  untick(id: string): void {
    this.change(id, { done: false });
  }

  edit(id: string, changes: { title?: string; notes?: string; due?: string }): void {
    this.change(id, changes);
  }

  remove(id: string): void {
    this.change(id, { deleted: true });
  }
}
