import { clip, singleSpaced } from '../mail/text';
import { type MailroomError, orElse } from './errors';
import type { Ledger } from './ledger';
import type { Clock, Log } from './ports/platform';
import type { Action, Problem } from './records';
import { localDate } from './time';

const LONGEST_REASON = 140;

/** What this execution did and what went wrong: for the log, for its report and, bounded, for the ledger. */
export interface Journal {
  actions: Action[];
  problems: Problem[];
  /** What holds up work, by who is held up. */
  faults: Map<string, MailroomError>;
  record(action: Omit<Action, 'at' | 'dryRun'>, manner?: 'quiet' | 'dry-run'): void;
  /** Records that an agent will not try something again. */
  giveUp(agent: string, threadId: string | undefined, reason: string, summary?: string): void;
  count(counter: string): void;
  /** Takes back what was counted at that time. */
  uncount(counter: string, at: number): void;
  problem(error: MailroomError, threadId?: string): void;
  fault(source: string, error: MailroomError): void;
}

export function shortReason(reason: string): string {
  return clip(singleSpaced(reason), LONGEST_REASON);
}

export function createJournal(ledger: Ledger, log: Log, clock: Clock, timeZone: () => string): Journal {
  const actions: Action[] = [];
  const problems: Problem[] = [];
  const faults = new Map<string, MailroomError>();

  const problem = ({ message }: MailroomError, threadId?: string): void => {
    if (problems.some((known) => known.message === message && known.threadId === threadId)) return;
    problems.push(threadId ? { message, threadId } : { message });
    log.warn(threadId ? `Thread ${threadId}: ${message}` : message);
  };

  const tally = (counter: string, at: number, amount: number): void => {
    // This is called between a write and its record, where even a wrong TIME_ZONE must not throw.
    const date = localDate(at, orElse('UTC', timeZone));
    const { [counter]: before = 0, ...others } = ledger.tallies.get(date) ?? {};
    ledger.tallies.set(date, before + amount > 0 ? { ...others, [counter]: before + amount } : others);
  };

  const record: Journal['record'] = (fields, manner) => {
    const action = { ...fields, at: clock.now(), reason: shortReason(fields.reason), dryRun: manner === 'dry-run' };
    actions.push(action);
    if (manner !== 'quiet') ledger.journal.set(ledger.nextKey(), action);
    const where = action.threadId ? ` (thread ${action.threadId})` : '';
    log.info(`${action.dryRun ? 'Dry run: ' : ''}${action.agent}: ${action.summary}${where}. ${action.reason}`);
  };

  return {
    actions,
    problems,
    faults,
    problem,
    fault: (source, error) => {
      if (error.code === 'deadline') return;
      faults.set(source, error);
      problem(error);
    },
    record,
    giveUp: (agent, threadId, reason, summary = 'gave up') =>
      record({ agent, kind: 'skip', threadId, summary, reason }),
    count: (counter) => tally(counter, clock.now(), 1),
    uncount: (counter, at) => tally(counter, at, -1),
  };
}
