import { hasCode, type Result } from '../../core/errors';
import { chunked, groupBy, zip } from '../../core/lists';
import type { Relabelling } from '../../core/ports/mailbox';
import type { Account } from './account';
import type { GmailCall, Transport } from './transport';

const THREAD_UNITS = 10;
const BULK_UNITS = 50;
const IDS_PER_BULK_CALL = 1000;

/** Relabels by whichever is cheaper: one bulk call for threads that change alike, or one call per thread. */
export function relabel(changes: Relabelling[], transport: Transport, account: Account): Result<unknown>[] {
  const idsOf = (names: string[]): string[] => names.flatMap((name) => account.labelId(name) ?? []);
  const labelsOf = ({ add, remove }: Relabelling): object => ({
    addLabelIds: idsOf(add),
    removeLabelIds: idsOf(remove),
  });
  const messagesOf = (group: Relabelling[]): string[] => group.flatMap(({ messageIds = [] }) => messageIds);

  const callFor = (group: Relabelling[]): GmailCall => {
    const first = group[0] as Relabelling;
    if (group.length > 1) {
      const body = { ids: messagesOf(group), ...labelsOf(first) };
      return { method: 'post', path: 'messages/batchModify', body, units: BULK_UNITS };
    }
    const path = `threads/${first.threadId}/modify`;
    return { method: 'post', path, query: { fields: 'id' }, body: labelsOf(first), units: THREAD_UNITS };
  };

  const results = new Map<Relabelling, Result<unknown>>();
  const send = (groups: Relabelling[][]): void => {
    const answers = zip(groups, transport.all(groups.map(callFor)));
    for (const [group, answer] of answers) for (const change of group) results.set(change, answer);
    // One vanished message can void a bulk call.
    const voided = answers.filter(
      ([group, answer]) => group.length > 1 && !answer.ok && hasCode(answer.error, 'not-found', 'rejected'),
    );
    if (voided.length > 0) send(voided.flatMap(([group]) => chunked(group, 1)));
  };

  const alike = groupBy(changes, (change) =>
    change.messageIds ? JSON.stringify([change.add, change.remove]) : change.threadId,
  );
  const suitsBulk = (group: Relabelling[]): boolean =>
    group.length * THREAD_UNITS > BULK_UNITS && messagesOf(group).length <= IDS_PER_BULK_CALL;
  send([...alike.values()].flatMap((group) => (suitsBulk(group) ? [group] : chunked(group, 1))));
  return changes.map((change) => results.get(change) as Result<unknown>);
}
