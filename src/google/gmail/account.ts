import { existing, type Result, unwrap } from '../../core/errors';
import { chunked, groupBy } from '../../core/lists';
import type { MailReader } from '../../core/ports/mailbox';
import type { Clock, Slot } from '../../core/ports/platform';
import { DAY, HOUR } from '../../core/time';
import type { Identity, Owner } from '../../mail/message';
import { identityFor, isMailroomMail, isWrittenByOwner } from '../../mail/owner';
import type { GmailCall, Transport } from './transport';

export interface GmailLabel {
  id: string;
  name: string;
  color?: { backgroundColor?: string; textColor?: string };
}

interface SendAs {
  sendAsEmail: string;
  displayName?: string;
  signature?: string;
  isPrimary?: boolean;
  isDefault?: boolean;
  verificationStatus?: string;
}

/** Who the owner is, and which labels they have. Gmail is asked once, at first use. */
export interface Account {
  owner(): Owner;
  /** Whoever makes or renames a label keeps this list in step. */
  labels(): GmailLabel[];
  isLoaded(): boolean;
  /** Makes the calls. If the account has yet to be read, that shares their request. */
  alongWith<T>(calls: GmailCall[]): Result<T>[];
}

export const LIST_LABELS: GmailCall = {
  path: 'labels',
  query: { fields: 'labels(id,name,color)' },
  units: 1,
  expect: 'labels',
};
const LIST_SEND_AS: GmailCall = { path: 'settings/sendAs', units: 1, expect: 'sendAs' };

function toOwner(sendAs: SendAs[]): Owner {
  const toIdentity = (each: SendAs): Identity => ({
    email: each.sendAsEmail.toLowerCase(),
    name: each.displayName ?? '',
    signatureHtml: each.signature ?? '',
    isDefault: each.isDefault ?? false,
  });
  const identities = sendAs.filter(({ verificationStatus }) => verificationStatus !== 'pending').map(toIdentity);
  const { email, name } = toIdentity(sendAs.find(({ isPrimary }) => isPrimary) ?? (sendAs[0] as SendAs));
  return { email, name, identities };
}

export function createAccount(transport: Transport): Account {
  let loaded: { labels: GmailLabel[]; owner: Owner } | undefined;
  // Any work needs both, so they share a round trip.
  const loadWith = (calls: GmailCall[]): { account: NonNullable<typeof loaded>; answers: Result<unknown>[] } => {
    const [labels, sendAs, ...answers] = transport.all([LIST_LABELS, LIST_SEND_AS, ...calls]) as [
      Result<{ labels: GmailLabel[] }>,
      Result<{ sendAs: SendAs[] }>,
      ...Result<unknown>[],
    ];
    loaded = { labels: unwrap(labels).labels, owner: toOwner(unwrap(sendAs).sendAs) };
    return { account: loaded, answers };
  };
  const load = (): NonNullable<typeof loaded> => loaded ?? loadWith([]).account;
  return {
    owner: () => load().owner,
    labels: () => load().labels,
    isLoaded: () => loaded !== undefined,
    alongWith: <T>(calls: GmailCall[]) =>
      loaded || calls.length === 0 ? transport.all<T>(calls) : (loadWith(calls).answers as Result<T>[]),
  };
}

const MAILS_TO_READ = 5;
const MAILS_TO_LIST = 25;
/** A name rarely changes, but an owner who has sent nothing yet may do so at any time. */
const LOOK_AGAIN_AFTER = { found: 7 * DAY, missing: 6 * HOUR };

/** Where the owner's name comes from when Gmail gives none, as it may on a consumer account. */
interface NameSources {
  /** `OWNER_NAME`, which wins over Gmail's name too. */
  setting(): string | undefined;
  userFile(): string | undefined;
  fromSentMail: Slot<{ name: string; at: number }>;
}

type Reader = Pick<MailReader, 'search' | 'headers'>;

/** Some clients put the address where the name belongs, and directories write "Doe, Jane". */
function tidyName(name: string): string {
  const line = name.replace(/\s+/g, ' ').trim();
  return line.includes('@') ? '' : line.replace(/^(\S+), (\p{Lu}\p{Ll}{2,})$/u, '$2 $1');
}

/** The name that the owner mostly writes under. An alias may be a shop's, so the primary address counts first. */
function nameInSentMail(owner: Owner, { search, headers }: Reader): string {
  const [found = []] = search([{ label: 'SENT', notTo: owner.email }], MAILS_TO_LIST).map(unwrap);
  let aliasName = '';
  for (const page of chunked(found, MAILS_TO_READ)) {
    const senders = existing(headers(page.map(({ id }) => id)))
      .filter((message) => isWrittenByOwner(message, owner) && !isMailroomMail(message, owner))
      .map(({ from }) => ({ name: tidyName(from.name), address: identityFor(from.email, owner) }))
      .filter(({ name }) => name !== '');
    const names = senders.filter(({ address }) => address === owner.email).map(({ name }) => name);
    const [commonest] = [...groupBy(names, (name) => name).values()].sort((a, b) => b.length - a.length);
    if (commonest?.[0]) return commonest[0];
    aliasName ||= senders[0]?.name ?? '';
  }
  return aliasName;
}

export function withName(owner: Owner, sources: NameSources, reader: Reader, clock: Clock): Owner {
  const remembered = (): string => {
    const kept = sources.fromSentMail.get();
    if (kept && clock.now() < kept.at + LOOK_AGAIN_AFTER[kept.name ? 'found' : 'missing']) return kept.name;
    const name = (nameInSentMail(owner, reader) || kept?.name || '').slice(0, 200);
    sources.fromSentMail.set({ name, at: clock.now() });
    return name;
  };
  const name = sources.setting() ?? (tidyName(owner.name) || tidyName(sources.userFile() ?? '') || remembered());
  const identities = owner.identities.map((each) => (each.email === owner.email ? { ...each, name } : each));
  return { ...owner, name, identities };
}
