import { ApiError, invalidArgument } from '../errors';
import { addressesOf } from '../mime/headers';
import type { Call, Route } from '../rest/route';
import type { Message } from './mailbox';
import { acceptOutgoing, saveDraft, send } from './outgoing';
import {
  attachmentResource,
  BODY,
  brief,
  DRAFT,
  formatOf,
  listOf,
  MESSAGE,
  messageResource,
  readsBody,
  snippetOf,
  THREAD,
} from './resources';
import { GMAIL_SCOPES } from './scopes';
import { search } from './search';

const LIST_PARAMETERS = ['q', 'labelIds', 'includeSpamTrash', 'maxResults', 'pageToken'];
const GET_PARAMETERS = ['format', 'metadataHeaders'];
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
    answer: (call) => messageResource(messageOf(call), call.parameters),
  },
  {
    endpoint: 'GET /messages/*/attachments/*',
    scopes: GMAIL_SCOPES.read,
    gmailUnits: 20,
    returns: BODY,
    answer: (call) => attachmentResource(messageOf(call), call.secondId),
  },
  {
    endpoint: 'POST /messages/*/modify',
    scopes: GMAIL_SCOPES.modify,
    gmailUnits: 5,
    returns: MESSAGE,
    answer(call) {
      modify(call, [messageOf(call)]);
      return brief(messageOf(call));
    },
  },
  { endpoint: 'POST /messages/batchModify', scopes: GMAIL_SCOPES.modify, gmailUnits: 50, answer: batchModify },
  {
    endpoint: 'POST /messages/send',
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
      const messages = thread.map((message) => messageResource(message, call.parameters));
      return { id: thread[0]?.threadId, historyId: threadHistoryId(thread), messages };
    },
  },
  {
    endpoint: 'POST /threads/*/modify',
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
    answer: ({ user, id, parameters }) => ({ id, message: messageResource(user.mailbox.draft(id), parameters) }),
  },
  {
    endpoint: 'POST /drafts',
    scopes: GMAIL_SCOPES.drafts,
    gmailUnits: 10,
    returns: DRAFT,
    answer: ({ user: { mailbox }, json }) => briefDraft(saveDraft(mailbox, acceptOutgoing(mailbox, json().message))),
  },
  {
    endpoint: 'PUT /drafts/*',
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
