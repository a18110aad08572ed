import { ApiError, invalidArgument, NotModelled, notFound } from '../errors';
import { addressesOf } from '../mime';
import { type Call, type Route, shape } from '../rest/route';
import { acceptOutgoing, saveDraft, send } from './delivery';
import type { Change, Label, Message } from './mailbox';
import {
  attachmentResource,
  BODY,
  brief,
  DRAFT,
  formatOf,
  GMAIL_SCOPES,
  listOf,
  MESSAGE,
  messageResource,
  readsBody,
  snippetOf,
  THREAD,
} from './resources';
import { pageSize, search } from './search';

const LABEL = shape(
  'id name type labelListVisibility messageListVisibility messagesTotal messagesUnread threadsTotal threadsUnread',
  { color: shape('textColor backgroundColor') },
);
const SEND_AS = shape(
  'sendAsEmail displayName replyToAddress signature isPrimary isDefault treatAsAlias verificationStatus',
);
const CHANGE = shape('labelIds', { message: MESSAGE });
const CHANGE_LISTS = {
  messageAdded: 'messagesAdded',
  messageDeleted: 'messagesDeleted',
  labelAdded: 'labelsAdded',
  labelRemoved: 'labelsRemoved',
};
const RECORD = shape('id', {
  messages: MESSAGE,
  ...Object.fromEntries(Object.values(CHANGE_LISTS).map((name) => [name, CHANGE])),
});

/** Only part of Gmail's palette, so another colour is unmodelled rather than refused. */
const COLOURS = '#000000 #ffffff #666666 #cccccc #fb4c2f #ffad47 #fad165 #16a766 #43d692 #4a86e8 #a479e2 #f691b3';

export const accountRoutes: Route[] = [
  {
    endpoint: 'GET /profile',
    scopes: GMAIL_SCOPES.read,
    gmailUnits: 1,
    returns: shape('emailAddress messagesTotal threadsTotal historyId'),
    answer: ({ user: { mailbox } }) => ({
      emailAddress: mailbox.addresses[0].address,
      messagesTotal: mailbox.messages.size,
      threadsTotal: mailbox.threads.size,
      historyId: String(mailbox.history.latestId),
    }),
  },
  {
    endpoint: 'GET /settings/sendAs',
    scopes: GMAIL_SCOPES.read,
    gmailUnits: 1,
    returns: { sendAs: SEND_AS },
    answer: ({ user }) => ({
      sendAs: user.mailbox.addresses.map(({ address, name = '', signature = '' }, index) => ({
        sendAsEmail: address,
        displayName: index > 0 || user.namesPrimaryAddress ? name : '',
        replyToAddress: '',
        signature,
        isDefault: index === 0,
        ...(index === 0 ? { isPrimary: true } : { treatAsAlias: true, verificationStatus: 'accepted' }),
      })),
    }),
  },
  {
    endpoint: 'GET /labels',
    scopes: [...GMAIL_SCOPES.read, ...GMAIL_SCOPES.labels],
    gmailUnits: 1,
    returns: { labels: LABEL },
    answer: ({ user }) => ({ labels: user.mailbox.labels.all() }),
  },
  {
    endpoint: 'GET /labels/*',
    scopes: [...GMAIL_SCOPES.read, ...GMAIL_SCOPES.labels],
    gmailUnits: 1,
    returns: LABEL,
    answer: getLabel,
  },
  {
    endpoint: 'POST /labels',
    scopes: GMAIL_SCOPES.labels,
    body: ['name', 'labelListVisibility', 'messageListVisibility', 'color'],
    gmailUnits: 5,
    returns: LABEL,
    answer: createLabel,
  },
  { endpoint: 'PATCH /labels/*', scopes: GMAIL_SCOPES.labels, gmailUnits: 5, returns: LABEL, answer: patchLabel },
  {
    endpoint: 'GET /history',
    scopes: GMAIL_SCOPES.read,
    parameters: ['startHistoryId', 'historyTypes', 'labelId', 'maxResults', 'pageToken'],
    gmailUnits: 2,
    returns: shape('historyId nextPageToken', { history: RECORD }),
    answer: listHistory,
  },
];

function getLabel({ user: { mailbox }, id }: Call): object {
  const label = mailbox.labels.withId(id);
  if (!label) throw notFound();
  const all = [...mailbox.labelled(id)];
  const unread = all.filter(({ labelIds }) => labelIds.includes('UNREAD'));
  return {
    ...label,
    messagesTotal: all.length,
    messagesUnread: unread.length,
    threadsTotal: new Set(all.map(({ threadId }) => threadId)).size,
    threadsUnread: new Set(unread.map(({ threadId }) => threadId)).size,
  };
}

function createLabel({ user, json }: Call): Label {
  const { name = '', ...looks } = json() as Partial<Label>;
  for (const colour of looks.color ? [looks.color.textColor, looks.color.backgroundColor] : []) {
    if (!colour) throw invalidArgument('Label color needs both textColor and backgroundColor');
    if (!COLOURS.split(' ').includes(colour)) throw new NotModelled(`the label colour ${colour}`);
  }
  return user.mailbox.labels.create(name, looks);
}

function patchLabel({ user: { mailbox }, id, json }: Call): Label {
  const label = mailbox.labels.withId(id);
  if (!label) throw notFound();
  if (label.type === 'system') throw invalidArgument('Invalid update request');
  const { name = label.name, ...others } = json() as Partial<Label>;
  if (Object.keys(others).length > 0) throw new NotModelled('changing more of a label than its name');
  mailbox.labels.rename(label, name);
  return label;
}

function listHistory({ user: { mailbox }, parameters }: Call): object {
  const start = parameters.get('startHistoryId') ?? '';
  const cursor = parameters.get('pageToken') || start;
  if (!/^\d+$/.test(start) || !/^\d+$/.test(cursor)) throw invalidArgument("Invalid value at 'start_history_id'");
  const types = parameters.getAll('historyTypes');
  if (!types.every((type) => type in CHANGE_LISTS)) throw invalidArgument("Invalid value at 'history_types'");
  const labelId = parameters.get('labelId');
  const size = pageSize(parameters);
  const historyId = String(mailbox.history.latestId);

  const page: Change[] = [];
  for (const change of mailbox.history.since(Number(cursor))) {
    if (types.length > 0 && !types.includes(change.type ?? '')) continue;
    if (labelId && ![...change.message.labelIds, ...change.changedLabelIds].includes(labelId)) continue;
    const last = page[size - 1];
    if (last) return { history: page.map(recordResource), nextPageToken: String(last.id), historyId };
    page.push(change);
  }
  return { history: page.map(recordResource), historyId };
}

function recordResource({ id, type, message, changedLabelIds }: Change): object {
  return {
    id: String(id),
    messages: [{ id: message.id, threadId: message.threadId }],
    ...(type && { [CHANGE_LISTS[type]]: [{ message, labelIds: changedLabelIds }] }),
  };
}

const LIST_PARAMETERS = ['q', 'labelIds', 'includeSpamTrash', 'maxResults', 'pageToken'];
const GET_PARAMETERS = ['format', 'metadataHeaders'];
const LABEL_CHANGES = ['addLabelIds', 'removeLabelIds'];
const MAX_BATCH_MODIFY_IDS = 1000;
const MAX_LABELS_EACH_WAY = 100;
const MAX_RECIPIENTS = 50;

const readUnits = (parameters: URLSearchParams): number => (readsBody(parameters) ? 60 : 20);

const idsOf = ({ id, threadId }: Message): object => ({ id, threadId });

const briefDraft = (draft: Message): object => ({ id: draft.draftId, message: brief(draft) });

const threadHistoryId = (thread: Message[]): string => String(Math.max(...thread.map(({ historyId }) => historyId)));

export const mailRoutes: Route[] = [
  {
    endpoint: 'GET /messages',
    scopes: GMAIL_SCOPES.read,
    parameters: LIST_PARAMETERS,
    gmailUnits: 5,
    returns: listOf('messages', MESSAGE),
    answer: (call) => list(call, 'messages', idsOf),
  },
  {
    endpoint: 'GET /messages/*',
    scopes: GMAIL_SCOPES.read,
    parameters: GET_PARAMETERS,
    gmailUnits: readUnits,
    returns: MESSAGE,
    answer: (call) => messageResource(messageOf(call), call.parameters, nowOf(call)),
  },
  {
    endpoint: 'GET /messages/*/attachments/*',
    scopes: GMAIL_SCOPES.read,
    gmailUnits: 20,
    returns: BODY,
    answer: (call) => attachmentResource(messageOf(call), call.secondId, nowOf(call)),
  },
  {
    endpoint: 'POST /messages/*/modify',
    body: LABEL_CHANGES,
    scopes: GMAIL_SCOPES.modify,
    gmailUnits: 5,
    returns: MESSAGE,
    answer(call) {
      modify(call, [messageOf(call)]);
      return brief(messageOf(call));
    },
  },
  {
    endpoint: 'POST /messages/batchModify',
    body: ['ids', ...LABEL_CHANGES],
    scopes: GMAIL_SCOPES.modify,
    gmailUnits: 50,
    answer: batchModify,
  },
  {
    endpoint: 'POST /messages/send',
    body: ['raw', 'threadId'],
    scopes: GMAIL_SCOPES.send,
    gmailUnits: 100,
    returns: MESSAGE,
    answer: sendMessage,
  },
  {
    endpoint: 'GET /threads',
    scopes: GMAIL_SCOPES.read,
    parameters: LIST_PARAMETERS,
    gmailUnits: 10,
    returns: listOf('threads', THREAD),
    answer: (call) =>
      list(call, 'threads', (message) => ({
        id: message.threadId,
        snippet: snippetOf(message),
        historyId: threadHistoryId(call.user.mailbox.thread(message.threadId)),
      })),
  },
  {
    endpoint: 'GET /threads/*',
    scopes: GMAIL_SCOPES.read,
    parameters: GET_PARAMETERS,
    gmailUnits: (parameters) => 2 * readUnits(parameters),
    returns: THREAD,
    answer(call) {
      if (formatOf(call.parameters) === 'raw') throw invalidArgument("Invalid value at 'format': raw");
      const thread = threadOf(call);
      const messages = thread.map((message) => messageResource(message, call.parameters, nowOf(call)));
      return { id: thread[0]?.threadId, historyId: threadHistoryId(thread), messages };
    },
  },
  {
    endpoint: 'POST /threads/*/modify',
    body: LABEL_CHANGES,
    scopes: GMAIL_SCOPES.modify,
    gmailUnits: 10,
    returns: THREAD,
    answer(call) {
      const thread = threadOf(call);
      modify(call, thread);
      return { id: thread[0]?.threadId, messages: thread.map(brief) };
    },
  },
  {
    endpoint: 'GET /drafts',
    scopes: [...GMAIL_SCOPES.read, ...GMAIL_SCOPES.drafts],
    parameters: LIST_PARAMETERS.filter((name) => name !== 'labelIds'),
    gmailUnits: 5,
    returns: listOf('drafts', DRAFT),
    answer: (call) => list(call, 'drafts', (draft) => ({ id: draft.draftId, message: idsOf(draft) })),
  },
  {
    endpoint: 'GET /drafts/*',
    scopes: [...GMAIL_SCOPES.read, ...GMAIL_SCOPES.drafts],
    parameters: ['format'],
    gmailUnits: readUnits,
    returns: DRAFT,
    answer: (call) => ({ id: call.id, message: messageResource(draftOf(call), call.parameters, nowOf(call)) }),
  },
  {
    endpoint: 'POST /drafts',
    body: ['message'],
    scopes: GMAIL_SCOPES.drafts,
    gmailUnits: 10,
    returns: DRAFT,
    answer: ({ user: { mailbox }, json }) => briefDraft(saveDraft(mailbox, acceptOutgoing(mailbox, json().message))),
  },
  {
    endpoint: 'PUT /drafts/*',
    body: ['id', 'message'],
    scopes: GMAIL_SCOPES.drafts,
    gmailUnits: 15,
    returns: DRAFT,
    answer: ({ user: { mailbox }, id, json }) =>
      briefDraft(saveDraft(mailbox, acceptOutgoing(mailbox, json().message), mailbox.draft(id))),
  },
  {
    endpoint: 'DELETE /drafts/*',
    scopes: GMAIL_SCOPES.drafts,
    gmailUnits: 10,
    answer: ({ user: { mailbox }, id }) => void mailbox.remove(mailbox.draft(id)),
  },
];

/** The API refuses the `msg-f:` and `msg-a:` ids that add-on events carry. */
function hexId(id: string): string {
  if (!/^[0-9a-f]{1,16}$/.test(id)) throw invalidArgument('Invalid id value');
  return id;
}

const messageOf = ({ user, id }: Call): Message => user.mailbox.message(hexId(id));

const nowOf = ({ user }: Call): number => user.deployment.clock.now;

function draftOf({ user: { mailbox }, id }: Call): Message {
  const sent = mailbox.quirks.includes('sent-drafts-linger') ? mailbox.sentDrafts.get(id) : undefined;
  return sent ?? mailbox.draft(id);
}

const threadOf = ({ user, id }: Call): Message[] => user.mailbox.thread(hexId(id));

function list(call: Call, unit: 'messages' | 'threads' | 'drafts', resource: (found: Message) => object): object {
  const { found, ...paging } = search(call.user.mailbox, call.parameters, unit);
  return { [unit]: found.map(resource), ...paging };
}

function modify({ user: { mailbox }, json }: Call, messages: Message[]): undefined {
  const { addLabelIds = [], removeLabelIds = [] } = json() as Record<string, string[] | undefined>;
  const ids = [...addLabelIds, ...removeLabelIds];
  if (ids.length === 0) throw invalidArgument('No label or Classification Label updates provided');
  if (Math.max(addLabelIds.length, removeLabelIds.length) > MAX_LABELS_EACH_WAY) {
    throw invalidArgument('Too many labels');
  }
  for (const id of ids) {
    if (!mailbox.labels.withId(id) || id === 'SENT' || id === 'DRAFT') throw invalidArgument(`Invalid label: ${id}`);
  }
  if (addLabelIds.some((id) => removeLabelIds.includes(id))) {
    throw invalidArgument('Cannot both add and remove the same label');
  }
  mailbox.relabel(messages, addLabelIds, removeLabelIds);
}

function batchModify(call: Call): undefined {
  const { ids } = call.json();
  if (!Array.isArray(ids) || ids.length === 0 || ids.length > MAX_BATCH_MODIFY_IDS) {
    throw invalidArgument(`Number of ids must be between 1 and ${MAX_BATCH_MODIFY_IDS}`);
  }
  const stillThere = ids.flatMap((id) => call.user.mailbox.messages.get(hexId(id)) ?? []);
  modify(call, stillThere);
}

function sendMessage({ user, json }: Call): object {
  const outgoing = acceptOutgoing(user.mailbox, json());
  const recipients = addressesOf(outgoing.mime, 'to', 'cc', 'bcc').length;
  if (recipients === 0) throw invalidArgument('Recipient address required');
  if (recipients > MAX_RECIPIENTS) throw invalidArgument('Too many recipients');
  if (!user.daily.recipients.take(recipients)) {
    throw new ApiError(429, 'rateLimitExceeded', 'User-rate limit exceeded. (Mail sending)');
  }
  const sent = send(user.mailbox, outgoing);
  user.mailbox.sentByScript.push(sent);
  return brief(sent);
}
