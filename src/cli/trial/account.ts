import { statSync } from 'node:fs';
import { attempt, MailroomError, messageOf } from '../../core/errors';
import { notifyUrl } from '../../core/outside-effects';
import { settingsFrom } from '../../core/settings/setting';
import { labelKeysByName } from '../../google/gmail/labels';
import { createSandbox, type ModelEndpoint, type Sandbox, type SendAs } from '../../testing/sandbox';
import type { Build } from '../build';
import {
  type Problem,
  type SavedMail,
  type SavedMessage,
  shortenAttachments,
  tooOldForAttachments,
} from '../mail-files/open-mail';
import { type Conversation, conversationsOf, type DatedMessage, nameOf } from '../mail-files/threads';
import { BUNDLE_FOLDER } from './package-paths';

export interface AccountPlan {
  /** The shipped one, if none is given. */
  build?: Build;
  mail: SavedMail;
  /** The account's address, then its aliases. */
  owners: [string, ...string[]];
  /** Script properties. */
  settings: Record<string, string>;
  /** A local folder to mount as the Mailroom folder. */
  folder?: string;
  /** Keeps only this many of the latest threads. */
  limit?: number;
  model?: ModelEndpoint;
  /** Added to the manifest's fetch allowlist. */
  modelOrigins?: string[];
  /** Keeps every request to the model in `sandbox.modelExchanges`. */
  recordModel?: boolean;
}

/** A simulated account that holds the mail, before Mailroom is set up in it. */
export interface Account {
  sandbox: Sandbox;
  /** Oldest first. */
  threadIds: string[];
  problems: Problem[];
}

export type OnProgress = (stage: string, done: number, total: number) => void;

const NO_AGE_LIMITS = { BACKLOG_DAYS: '36500', REPLY_DRAFTER_MAX_AGE_DAYS: '36500' };
const NOTICES_AT_ONCE = { NOTIFY_MAX_AGE_DAYS: '36500', NOTIFY_ANY_TIME: 'true' };

/** The sandbox plays whatever server `NOTIFY_URL` names. A mistyped one is reported by the run. */
function notifyHostIn(settings: Record<string, string>): string | undefined {
  const url = attempt(() => settingsFrom(settings).get(notifyUrl));
  return url.ok && url.value ? new URL(url.value).hostname : undefined;
}

export function isLeftAlone({ place }: SavedMessage): boolean {
  return place === 'spam' || place === 'trash' || place === 'chat';
}

function labelsOf({ place, from, recipients }: SavedMessage, owners: string[]): string[] {
  if (place === 'draft') return ['DRAFT'];
  if (place !== 'sent' && !owners.includes(from?.email ?? '')) return ['INBOX', 'UNREAD'];
  return recipients.some(({ email }) => owners.includes(email)) ? ['SENT', 'INBOX'] : ['SENT'];
}

function deliver(account: Account, conversations: Conversation[], owners: string[], onProgress?: OnProgress): void {
  const threadIds = new Map<Conversation, string>();
  const arrivals = conversations
    .flatMap((conversation) => conversation.map((message: DatedMessage) => ({ message, conversation })))
    .sort((a, b) => a.message.date - b.message.date);
  const tooOld = tooOldForAttachments(arrivals.map(({ message }) => message));
  const shortened = new Set(tooOld.messages);
  account.problems.push(...tooOld.problems);
  for (const [index, { message, conversation }] of arrivals.entries()) {
    const { date, source } = message;
    const delivery = { date, source, labels: labelsOf(message, owners), threadId: threadIds.get(conversation) };
    try {
      const raw = shortened.has(message) ? shortenAttachments(message.read()) : message.read();
      threadIds.set(conversation, account.sandbox.mail.deliver(raw, delivery).threadId);
    } catch (error) {
      account.problems.push({ source, message: `It could not be read, so it was skipped: ${messageOf(error)}` });
    }
    onProgress?.('Reading', index + 1, arrivals.length);
  }
  account.threadIds = [...new Set(conversations.flatMap((conversation) => threadIds.get(conversation) ?? []))];
}

function mount(sandbox: Sandbox, folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new MailroomError('rejected', `${folder} is not a folder; give the one that holds user.md and agents.`);
  sandbox.scriptProperties.set({ MAILROOM_FOLDER_URL: sandbox.drive.mount(folder, 'Mailroom').url });
}

export function openAccount(plan: AccountPlan, onProgress?: OnProgress): Account {
  const messages = plan.mail.messages.filter((message) => !isLeftAlone(message));
  const conversations = conversationsOf(messages, Date.now())
    .filter((conversation) => conversation.some(({ place }) => place !== 'draft'))
    .slice(plan.limit === undefined ? 0 : -plan.limit);
  const identity = (address: string): SendAs => ({ address, name: nameOf(address, messages) });
  const [owner, ...aliases] = plan.owners;
  const sandbox = createSandbox({
    bundle: plan.build ?? BUNDLE_FOLDER,
    addresses: [identity(owner), ...aliases.map(identity)],
    namesPrimaryAddress: true,
    now: (conversations.at(-1)?.at(-1)?.date ?? Date.now()) + 60_000,
    scriptProperties: { ...NO_AGE_LIMITS, ...NOTICES_AT_ONCE, ...plan.settings },
    optIns: ['tasks'],
    notifyHost: notifyHostIn(plan.settings),
    model: plan.model,
    allowedUrlPrefixes: plan.modelOrigins?.map((origin) => `${origin}/`),
    recordModel: plan.recordModel ?? false,
  });
  if (plan.folder !== undefined) mount(sandbox, plan.folder);
  const account: Account = { sandbox, threadIds: [], problems: [...plan.mail.problems] };
  deliver(account, conversations, plan.owners, onProgress);
  return account;
}

/** The key of each label in the account, by its name there. The two differ under LABEL_PARENT and LABEL_NAMES. */
export function labelKeysIn(sandbox: Sandbox): Map<string, string> {
  const keys = labelKeysByName(sandbox.userProperties.all());
  return new Map(sandbox.mail.labels().map((name) => [name, keys.get(name) ?? name]));
}

/** Puts one of Mailroom's labels on the threads, as the owner would. */
export function labelByHand(sandbox: Sandbox, threadIds: string[], key: string): void {
  const [name = key] = [...labelKeysIn(sandbox)].find(([, each]) => each === key) ?? [];
  for (const threadId of threadIds) sandbox.owner.label(threadId, name);
}
