import type { Address } from '../../mail/message';
import type { Envelope } from './envelope';

function byFrequency(values: string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** The senders of what Gmail filed as sent, or else the recipient who appears most. Empty when there is no recipient. */
export function inferOwner(messages: Envelope[]): string[] {
  const senders = byFrequency(messages.flatMap(({ place, from }) => (place === 'sent' && from ? [from.email] : [])));
  const received = messages.flatMap(({ deliveredTo, recipients }) => [
    ...(deliveredTo ? [deliveredTo] : []),
    ...recipients.map(({ email }) => email),
  ]);
  if (senders.length > 0) return byFrequency([...senders, ...received.filter((address) => senders.includes(address))]);
  const recipients = new Set(received);
  const wrote = messages.flatMap(({ from }) => (from && recipients.has(from.email) ? [from.email] : []));
  return byFrequency([...received, ...wrote]).slice(0, 1);
}

/** The name that an address signs with, or else the one that others give it. */
export function nameOf(address: string, messages: Envelope[]): string | undefined {
  const commonest = (people: (Address | undefined)[]): string | undefined =>
    byFrequency(people.flatMap((each) => (each?.email === address && /^[^@]+$/.test(each.name) ? [each.name] : [])))[0];
  return commonest(messages.map(({ from }) => from)) ?? commonest(messages.flatMap(({ recipients }) => recipients));
}
