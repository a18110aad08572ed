import { automationOf, isForged, takesNoReplies } from '../mail/automation';
import type { Message, Owner } from '../mail/message';
import { isOwnAddress } from '../mail/owner';
import { attempt, isAboutOneItem, type Result, success, unwrap } from './errors';
import { chunked, unique, without, zip } from './lists';
import type { MailReader } from './ports/mailbox';

/** So many addresses of up to this length fit the 2 kB that Apps Script allows a URL. */
const GROUP = { size: 20, addressChars: 60 };

/**
 * One search rules out a whole group of strangers, so an address has a search of its own only if its group had a hit.
 * The owner seldom writes to a machine, so those have groups of their own.
 */
function writtenTo(people: string[], machines: string[], mail: MailReader): Map<string, Result<boolean>> {
  const search = (groups: string[][]): [string[], Result<boolean>][] => {
    const searches = groups.map((group) => ({
      label: 'SENT',
      ...(group.length > 1 ? { toAny: group } : { to: group[0] }),
    }));
    const found = searches.length > 0 ? mail.search(searches, 1) : [];
    return zip(groups, found).map(([group, result]) => [group, attempt(() => unwrap(result).length > 0)]);
  };
  const isLong = (address: string): boolean => address.length > GROUP.addressChars;
  const groupsOf = (addresses: string[]): string[][] => [
    ...chunked(
      addresses.filter((address) => !isLong(address)),
      GROUP.size,
    ),
    ...chunked(addresses.filter(isLong), 1),
  ];
  const first = search([people, machines].flatMap(groupsOf));
  const undecided = first.filter(
    ([group, hit]) => group.length > 1 && (hit.ok ? hit.value : isAboutOneItem(hit.error)),
  );
  const second = search(
    chunked(
      undecided.flatMap(([group]) => group),
      1,
    ),
  );
  return new Map([...first, ...second].flatMap(([group, hit]) => group.map((address) => [address, hit] as const)));
}

/** A forged sender borrows nobody's history, and nor does a form that writes from the owner's own address. */
function mayBeKnown(message: Message, owner: Owner): boolean {
  const { email } = message.from;
  return email !== '' && !isForged(message) && !takesNoReplies(email) && !isOwnAddress(email, owner);
}

/**
 * Looks up the senders together. The function that it returns marks a message if the owner has written to its sender.
 * Those that `isKnown` vouches for cost no search.
 */
export function lookUpSenders(
  messages: Message[],
  mail: MailReader,
  isKnown: (email: string) => boolean = () => false,
): (message: Message) => Message {
  const owner = mail.owner();
  const unknown = messages.filter((message) => mayBeKnown(message, owner) && !isKnown(message.from.email));
  const sendersOf = (some: Message[]): string[] => unique(some.map(({ from }) => from.email));
  const people = sendersOf(unknown.filter((message) => !automationOf(message)));
  const hits = writtenTo(people, without(sendersOf(unknown), people), mail);
  return (message) => {
    if (!mayBeKnown(message, owner)) return message;
    const hit = hits.get(message.from.email) ?? success(isKnown(message.from.email));
    const isUnsearchable = !hit.ok && isAboutOneItem(hit.error);
    return !isUnsearchable && unwrap(hit) ? { ...message, isFromCorrespondent: true } : message;
  };
}
