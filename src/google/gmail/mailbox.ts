import { attempt, hasCode, type Result, unwrap } from '../../core/errors';
import { doesHistoryKillRuns } from '../../core/killed-runs';
import type { Ledger } from '../../core/ledger';
import { chunked, groupBy, last, lazy, zip } from '../../core/lists';
import type { DraftRef, LabelSpec, Mailbox, MailEvent, MessageRef, Relabelling } from '../../core/ports/mailbox';
import type { Clock } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import type { Settings } from '../../core/settings/setting';
import type { GmailMessage, Message } from '../../mail/message';
import type { GoogleApi } from '../api';
import { createAccount, withName } from './account';
import { createLabels, type Labels } from './labels';
import { ownReplyReader } from './own-replies';
import { createReader, toStub } from './reader';
import { createSearch } from './search';
import { allPages, createTransport, type GmailCall, type Meter, type Transport, withMail } from './transport';

interface GmailDraft {
  id: string;
  message: GmailMessage;
}

const toRef = ({ id, message }: GmailDraft): DraftRef => ({ draftId: id, messageId: message.id });

function saveCall({ threadId, mime, draftId }: { threadId?: string; mime: string; draftId?: string }): GmailCall {
  const mail = withMail(mime, (message) => ({ id: draftId, message: { threadId, ...message } }));
  return draftId
    ? { method: 'put', path: `drafts/${draftId}`, ...mail, units: 15, expect: 'message' }
    : { method: 'post', path: 'drafts', ...mail, units: 10, expect: 'message' };
}

function createDrafts(
  transport: Transport,
  labels: Labels,
): Pick<Mailbox, 'drafts' | 'draftMessages' | 'saveDrafts' | 'deleteDrafts'> {
  return {
    drafts: () =>
      allPages<{ drafts?: GmailDraft[]; nextPageToken?: string }>(transport, {
        path: 'drafts',
        query: { maxResults: 500 },
        units: 5,
      })
        .flatMap((page) => page.drafts ?? [])
        .map(toRef),
    draftMessages: (draftIds) =>
      transport
        .all<GmailDraft>(
          draftIds.map((id) => ({ path: `drafts/${id}`, query: { format: 'minimal' }, units: 20, expect: 'message' })),
        )
        .map((result) => attempt(() => toStub(unwrap(result).message, labels))),
    saveDrafts: (drafts) =>
      transport.once<GmailDraft>(drafts.map(saveCall)).map((result) => attempt(() => toRef(unwrap(result)))),
    // Not retried here: a second attempt needs a second look at whether the draft is still untouched.
    deleteDrafts: (draftIds) =>
      transport.once(draftIds.map((id) => ({ method: 'delete', path: `drafts/${id}`, units: 10 }))),
  };
}

const KINDS = {
  messagesAdded: 'added',
  labelsRemoved: 'unlabelled',
  labelsAdded: 'labelled',
  messagesDeleted: 'deleted',
} as const;

type HistoryRecord = Partial<Record<keyof typeof KINDS, { message: GmailMessage; labelIds?: string[] }[]>>;

interface HistoryPage {
  history?: HistoryRecord[];
  historyId: string;
  nextPageToken?: string;
}

function createHistory(
  transport: Transport,
  labels: Labels,
  ledger: Pick<Ledger, 'slot'>,
): Pick<Mailbox, 'currentCursor' | 'history'> {
  const eventsIn = (record: HistoryRecord): MailEvent[] =>
    (Object.keys(KINDS) as (keyof typeof KINDS)[]).flatMap((field) =>
      (record[field] ?? []).map(({ message, labelIds }) => ({
        kind: KINDS[field],
        threadId: message.threadId,
        messageId: message.id,
        labels: labels.fromIds(message.labelIds),
        changed: labels.fromIds(labelIds),
      })),
    );

  const pagesSince = (startHistoryId: string): HistoryPage[] | undefined => {
    const fields = `history(${Object.keys(KINDS).join(',')}),historyId,nextPageToken`;
    const query = { startHistoryId, maxResults: 500, fields };
    try {
      return allPages<HistoryPage>(transport, { path: 'history', query, units: 2, expect: 'historyId' });
    } catch (error) {
      if (hasCode(error, 'not-found', 'rejected')) return undefined;
      throw error;
    }
  };

  return {
    currentCursor: () =>
      transport.one<{ historyId: string }>({ path: 'profile', units: 1, expect: 'historyId' }).historyId,
    history: (cursor) => {
      const pages = doesHistoryKillRuns(ledger) ? undefined : pagesSince(cursor);
      return (
        pages && {
          events: pages.flatMap((page) => page.history ?? []).flatMap(eventsIn),
          cursor: last(pages)?.historyId ?? cursor,
        }
      );
    },
  };
}

const THREAD_UNITS = 10;
const BULK_UNITS = 50;
const IDS_PER_BULK_CALL = 1000;

/** Relabels by whichever is cheaper: one bulk call for threads that change alike, or one call per thread. */
function relabel(changes: Relabelling[], transport: Transport, labels: Labels): Result<unknown>[] {
  const idsOf = (names: string[]): string[] => names.flatMap((name) => labels.find(name)?.id ?? []);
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
    // One deleted message can fail a whole bulk call, so its threads are then sent one by one.
    const failed = answers.filter(
      ([group, answer]) => group.length > 1 && !answer.ok && hasCode(answer.error, 'not-found', 'rejected'),
    );
    if (failed.length > 0) send(failed.flatMap(([group]) => chunked(group, 1)));
  };

  const alike = groupBy(changes, (change) =>
    change.messageIds ? JSON.stringify([change.add, change.remove]) : change.threadId,
  );
  const suitsBulk = (group: Relabelling[]): boolean =>
    group.length * THREAD_UNITS > BULK_UNITS && messagesOf(group).length <= IDS_PER_BULK_CALL;
  send([...alike.values()].flatMap((group) => (suitsBulk(group) ? [group] : chunked(group, 1))));
  return changes.map((change) => results.get(change) as Result<unknown>);
}

const UNITS_PER_BODY = 60;
const UNITS_FOR_ACTING = 300;
/** A larger job could never find room; it is paced as it goes. */
const MOST_UNITS_TO_ASK_FOR = 5000;

interface MailboxOptions {
  api: GoogleApi;
  meter: Meter;
  clock: Clock;
  settings: Settings;
  ledger: Pick<Ledger, 'head' | 'slot' | 'threads' | 'replies'>;
  /** Every agent's labels. */
  ourLabels(): LabelSpec[];
  /** The owner's name in user.md. */
  nameInUserFile(): string | undefined;
}

export function createMailbox({
  api,
  meter,
  clock,
  settings,
  ledger,
  ourLabels,
  nameInUserFile,
}: MailboxOptions): Omit<Mailbox, 'withAttachments'> {
  const transport = createTransport(api, meter, clock, ledger.slot('gmail-suspects'));
  const account = createAccount(transport);
  const labels = createLabels(transport, account, { specs: ourLabels, settings, ledger });
  const isAlone = ({ id, threadId, date }: Message): boolean =>
    id === threadId && ledger.threads.get(id)?.newest === id && date > (ledger.head.historyLostAt ?? 0);
  const { relabelled, previews, ...reader } = createReader(transport, account, labels, isAlone);
  const { forgetSearches, ...searches } = createSearch(transport, labels);
  const nameSources = {
    setting: () => settings.get(coreSettings.ownerName),
    userFile: nameInUserFile,
    fromSentMail: ledger.slot<{ name: string; at: number }>('owner-name'),
  };
  const owner = lazy(() => withName(account.owner(), nameSources, { ...reader, ...searches }, clock));

  return {
    ...reader,
    ...searches,
    ...createHistory(transport, labels, ledger),
    ...createDrafts(transport, labels),
    owner,
    ownReplies: ownReplyReader({ kept: ledger.replies, quota: meter, owner, previews }),
    forget: (threadIds) => {
      reader.forget(threadIds);
      if (threadIds.length > 0) forgetSearches();
    },
    labelName: labels.labelName,
    missingLabels: labels.missingLabels,
    createLabels: labels.createLabels,
    renameLabels: labels.renameLabels,
    labelNameProblems: labels.labelNameProblems,
    hasRoomFor: (messages) =>
      meter.unitsLeft() >= Math.min(messages * UNITS_PER_BODY + UNITS_FOR_ACTING, MOST_UNITS_TO_ASK_FOR),
    relabel: (changes) => {
      const results = relabel(changes, transport, labels);
      relabelled(zip(changes, results).flatMap(([change, result]) => (result.ok ? [change] : [])));
      return results;
    },
    send: (mime) => {
      const mail = withMail(mime, (message) => message);
      return transport.once([
        { method: 'post', path: 'messages/send', ...mail, units: 100, expect: 'id' },
      ])[0] as Result<MessageRef>;
    },
  };
}
