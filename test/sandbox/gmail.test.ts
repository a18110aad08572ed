import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { OWNER, START } from '../support/account';
import { raw, tinyScript } from './tiny-script';

describe('threading', () => {
  test.each([
    ['its references', { headers: { References: '<message-1@mail.example.org>' } }, true],
    ['a "Re:" subject and a shared person', { subject: 'RE: Lunch' }, true],
    ['a "Re:" subject from a stranger', { subject: 'Re: Lunch', from: 'eve@example.net' }, false],
    ['the same subject alone', { subject: 'Lunch' }, false],
    ['another Takeout thread id', { subject: 'Re: Lunch', headers: { 'X-GM-THRID': '2' } }, false],
    ['the same Takeout thread id', { headers: { 'X-GM-THRID': '1' } }, true],
  ])('arriving mail with %s', (_, email, joins) => {
    const { account } = tinyScript();
    const first = account.deliver({ subject: 'Lunch', headers: { 'X-GM-THRID': '1' } });
    expect(first.id).toMatch(/^[0-9a-f]{16}$/);
    expect(account.deliver(email).threadId === first.id).toBe(joins);
  });

  const REPLY = [
    'Subject: Re: Lunch',
    'In-Reply-To: <message-1@mail.example.org>',
    'References: <message-1@mail.example.org>',
  ];

  test.each([-1, 0, 1, 2])('a draft joins its thread only with every reply header (without number %i)', (missing) => {
    const { account, api } = tinyScript();
    const { threadId } = account.deliver({ subject: 'Lunch' });
    api('post', '/drafts', { message: { threadId, raw: raw(...REPLY.filter((_, n) => n !== missing), '', 'Yes') } });
    expect(account.onlyDraft().threadId === threadId).toBe(missing < 0);
  });
});

describe('search', () => {
  const { account, get } = tinyScript();
  const old = account.deliver({ subject: 'Old plan', date: START - 3 * DAY, addLabels: ['Work/Big Plans'] });
  const reply = account.deliver({ inReplyTo: old, from: 'ann@example.net', date: START - HOUR });
  const sent = account.owner.compose({ to: 'ann@example.net', subject: 'Hi', text: 'A walrus' });
  const spam = account.deliver({ labels: ['SPAM'] });
  account.deliver({ searchLagMs: DAY });

  test.each([
    ['', [sent, reply, old]],
    ['in:inbox -label:work-big-plans', [reply]],
    ['label:"Work/Big Plans" is:unread', [old]],
    ['label:Label_1', []],
    ['from:me OR from:ann@example.net', [sent, reply]],
    ['{in:sent in:spam}', [spam, sent]],
    ['-(in:sent OR subject:"old plan")', []],
    ['to:(ann OR nobody) walrus', [sent]],
    ['newer_than:2d in:inbox', [reply]],
    [`after:${reply.date / 1000} before:${reply.date / 1000}`, [reply]],
    ['rfc822msgid:message-1@mail.example.org', [old]],
  ])('q=%s', (q, expected) => {
    const { messages = [] } = get(`/messages?q=${encodeURIComponent(q)}`);
    expect(messages.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
  });

  test('pages list each thread once', () => {
    const first = get('/threads?maxResults=1');
    const second = get(`/threads?maxResults=1&pageToken=${first.nextPageToken}`);
    expect([first.threads[0].id, second.threads[0].id, second.nextPageToken]).toEqual([sent.id, old.id, undefined]);
  });
});

test('fields are applied, and empty lists are left out', () => {
  const { account, api, get } = tinyScript();
  expect(get('/messages')).toEqual({ resultSizeEstimate: 0 });
  expect(api('get', '/messages?fields=messages/id')).toEqual({ status: 204, text: '' });
  const { id } = account.deliver({ subject: 'Grüße' });
  expect(get(`/threads/${id}?format=metadata&metadataHeaders=subject&fields=messages(id,payload/headers)`)).toEqual({
    messages: [{ id, payload: { headers: [{ name: 'Subject', value: 'Grüße' }] } }],
  });
});

test("history has the owner's changes and the script's, and a later reply inherits no label", () => {
  const { account, api, get } = tinyScript();
  const { historyId } = get('/profile');
  const first = account.deliver();
  const label = api('post', '/labels', { name: 'todo' }).json;
  api('post', '/messages/batchModify', { ids: [first.id], addLabelIds: [label.id] });
  expect(account.deliver({ inReplyTo: first }).labels).not.toContain('todo');
  account.owner.deleteLabel('todo');
  const kinds = (query) =>
    get(`/history?startHistoryId=${historyId}&${query}`).history.map((each) => Object.keys(each)[2]);
  expect(kinds(`labelId=${label.id}`)).toEqual(['labelsAdded', 'labelsRemoved']);
  expect(kinds('historyTypes=messageAdded')).toEqual(['messagesAdded', 'messagesAdded']);
});

test.each([
  ['after a week', (google) => google.advance(8 * DAY)],
  ['on demand', (google) => google.mail.expireHistory()],
])('a history cursor goes stale %s', (_, expire) => {
  const { account, api, get, google } = tinyScript();
  const status = ({ historyId }) => api('get', `/history?startHistoryId=${historyId}`).status;
  const before = get('/profile');
  account.receive({});
  expire(google);
  expect([status(before), status(get('/profile'))]).toEqual([404, 200]);
});

test('label names collide as in Gmail', () => {
  const { api } = tinyScript();
  expect(['A/b', 'a-B', 'Inbox'].map((name) => api('post', '/labels', { name }).status)).toEqual([200, 409, 400]);
});

test('a minute holds 100 full reads, and refused reads cost nothing', () => {
  const { account, attempt, api, google } = tinyScript();
  const { id } = account.deliver();
  const { requests, cost } = attempt(
    `[24, 24, 24, 24, 24].forEach((n) => batch(Array(n).fill('GET /gmail/v1/users/me/messages/${id}')))`,
  );
  expect([requests.filter(({ status }) => status === 403).length, cost.gmailUnits]).toEqual([20, 6000]);
  expect(api('get', '/profile').json.error.message).toMatch('Units per minute per user');
  google.advance(MINUTE);
  expect(api('get', '/profile').status).toBe(200);
});

test('mail to oneself is one message, with a new Message-ID, and recipients are limited', () => {
  const { account, api } = tinyScript({ quotas: { recipientsPerDay: 1 } });
  const send = (to) =>
    api('post', '/messages/send', { raw: raw(`To: ${to}`, 'Message-ID: <mine@x>', '', 'Hi') }).status;
  expect([send('nobody'), send(OWNER), send(OWNER)]).toEqual([400, 200, 429]);
  expect(account.sent()).toMatchObject([{ labels: ['UNREAD', 'SENT', 'INBOX'], from: { address: OWNER }, text: 'Hi' }]);
  expect(account.sent()[0].headers['message-id']).not.toBe('<mine@x>');
});

test('an edited draft keeps its id, and a scheduled one is sent in time', () => {
  const { account, api, get } = tinyScript();
  const question = account.deliver();
  const draft = account.owner.beginDraft(question);
  account.owner.edit(draft, 'Better');
  expect(get(`/drafts/${draft.draftId}?format=minimal`).message).toMatchObject({
    threadId: question.id,
    snippet: 'Better',
  });
  expect(api('get', `/messages/${draft.id}`).status).toBe(404);
  account.owner.schedule(draft, START + HOUR);
  expect(account.drafts()).toEqual([]);
  expect(account.advance(DAY).messagesOf(question)[1]).toMatchObject({
    labels: ['SENT'],
    date: START + HOUR,
    to: [question.from],
    text: 'Better',
  });
});

test('attachments are fetched by id', () => {
  const { account, get } = tinyScript();
  const { id } = account.deliver({
    text: 'a',
    html: '<p>a</p>',
    attachments: [{ filename: 'Büro.txt', content: 'x' }],
  });
  const [body, file] = get(`/messages/${id}`).payload.parts;
  expect(body.parts.map(({ partId, mimeType }) => `${partId} ${mimeType}`)).toEqual([
    '0.0 text/plain',
    '0.1 text/html',
  ]);
  expect([file.filename, file.body.data]).toEqual(['Büro.txt', undefined]);
  expect(get(`/messages/${id}/attachments/${file.body.attachmentId}`)).toEqual({ size: 1, data: 'eA==' });
});
