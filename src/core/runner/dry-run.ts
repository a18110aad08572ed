import type { Deed } from '../effects';
import type { Ledger } from '../ledger/ledger';
import { unique, without } from '../lists';
import type { Change, Thread } from '../thread';
import { toThread } from './slices';

/** A dry run's labels are never applied. These are the threads as the next agents would have found them. */
export function asIfLabelled(deeds: Deed[], ledger: Ledger): Thread[] {
  return deeds.flatMap((deed) => {
    if (deed.kind !== 'label') return [];
    const changes = deed.add.map((label): Change => ({ kind: 'labelled', label, by: 'agent' }));
    const thread = toThread(deed.threadId, { at: 0, changes }, ledger);
    return [{ ...thread, labels: unique([...without(thread.labels, deed.remove), ...deed.add]) }];
  });
}
