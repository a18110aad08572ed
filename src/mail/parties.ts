import type { Address, Message } from './message';

export function emailsOf(addresses: Address[]): string[] {
  return addresses.map(({ email }) => email);
}

/** Whether a message is news to none of these readers, so that a draft to them may draw on it. */
export function allTookPart(readers: string[], { from, to, cc }: Message, alsoParty: Address[] = []): boolean {
  const parties = emailsOf([from, ...to, ...cc, ...alsoParty]);
  return readers.every((reader) => parties.includes(reader));
}
