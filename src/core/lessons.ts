import type { Revision } from './effects';
import type { Ledger } from './ledger/ledger';
import { entryBytes } from './ledger/shards';
import { unique } from './lists';
import type { Knowledge } from './ports/knowledge';
import type { Slot } from './ports/platform';

export type MemoryFiles = Pick<Knowledge, 'readMemory' | 'editMemory'>;

const STORED_BYTES = 7000;

/** Where lessons live when there is no folder that Mailroom may write to. */
const storedLessons = (agentId: string, ledger: Ledger): Slot<string[] | undefined> =>
  ledger.slot(`lessons:${agentId}`);

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n+$/, '').split('\n'));

export function lessonsOf(agentId: string, files: MemoryFiles, ledger: Ledger, fresh: boolean): string[] {
  const lines = [...linesOf(files.readMemory(agentId, fresh) ?? ''), ...(storedLessons(agentId, ledger).get() ?? [])];
  return unique(lines.map((line) => line.trim()).filter(Boolean));
}

/** Applying the same revisions twice changes nothing more. */
function revised(lines: string[], revisions: Revision[]): string[] {
  return revisions.reduce((current, { from, to }) => {
    const replacement = to === undefined || current.some((line) => line.trim() === to) ? [] : [to];
    if (from === undefined) return current.concat(replacement);
    return from === to ? current : current.flatMap((line) => (line.trim() === from ? replacement : [line]));
  }, lines);
}

export function reviseLessons(agentId: string, revisions: Revision[], files: MemoryFiles, ledger: Ledger): void {
  const isWritten = files.editMemory(agentId, (text) => {
    const [before, after] = [linesOf(text).join('\n'), revised(linesOf(text), revisions).join('\n')];
    return after === before ? text : `${after}\n`;
  });

  const slot = storedLessons(agentId, ledger);
  const stored = revised(slot.get() ?? [], isWritten ? revisions.filter(({ from }) => from !== undefined) : revisions);
  while (entryBytes(['', stored]) > STORED_BYTES) stored.shift();
  slot.set(stored.length > 0 ? stored : undefined);
}
