import type { ModelUsage } from './ports/model';

/** One thing that was done, and why. It holds no mail, as the journal keeps it. */
export interface Action {
  at: number;
  agent: string;
  kind: 'label' | 'archive' | 'draft' | 'discard' | 'send' | 'forward' | 'revise' | 'skip';
  threadId?: string;
  summary: string;
  reason: string;
  dryRun: boolean;
}

export interface Problem {
  message: string;
  threadId?: string;
}

/** What `run` and the other entry points return. */
export interface RunReport {
  /** `more`: out of time or quota for now. `stuck`: work is waiting on one of the problems. */
  state: 'done' | 'more' | 'stuck' | 'busy' | 'paused';
  actions: Action[];
  problems: Problem[];
  /** Threads still queued. */
  waiting: number;
  usage: ModelUsage;
}
