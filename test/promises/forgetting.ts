import type { Account } from '../support/account';
import { many, reportOf } from './observations';

/** Enough to overflow the queue. */
export const BULK = 700;

/** Runs until Mailroom says that it is done. */
export function settle(account: Account): Account {
  for (let runs = 0; runs < 30; runs++) if (reportOf(account.run()).state === 'done') return account;
  throw new Error('Mailroom never said that it was done.');
}

/** Threads that Mailroom has no reason to read, as they never were in the inbox. Gives their ids. */
export const archivedThreads = (account: Account, count: number): string[] =>
  many(count, () => ({ labels: [], text: 'For the record.' })).map((email) => account.deliver(email).threadId);

/** Evicts every thread's record, as some five days of other mail would. */
export function forgetThreads(account: Account): Account {
  const { userProperties } = account.google;
  const head = JSON.parse(userProperties.all()['mailroom.head']);
  const emptied = { ...head, shards: { ...head.shards, threads: 0 }, forgotAt: head.syncedAt };
  userProperties.set({ 'mailroom.head': JSON.stringify(emptied) });
  return account;
}
