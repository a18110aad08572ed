import { invalidArgument, NotModelled, notFound } from '../errors';
import { shape } from '../rest/fields';
import type { Call, Route } from '../rest/route';
import type { Change } from './history';
import type { Label } from './labels';
import { MESSAGE } from './resources';
import { GMAIL_SCOPES } from './scopes';
import { pageSize } from './search';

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
  { endpoint: 'POST /labels', scopes: GMAIL_SCOPES.labels, gmailUnits: 5, returns: LABEL, answer: createLabel },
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
