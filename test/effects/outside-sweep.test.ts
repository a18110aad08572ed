import { difference, pictureOf } from '../../src/testing/sweep';
import { sweep } from '../promises/sweep/sweep';
import { buildWithDepot, order, summaries, withClerk } from './account';

beforeAll(buildWithDepot);

const NOTIFY_URL = 'https://hooks.slack.com/services/T1/B1/x';
const attachments = ['a.pdf', 'b.pdf'].map((filename) => ({ filename, content: '%PDF' }));
const ORDERS = {
  record: ['1', '2'].map((key) => order('record', { original: '$message', cells: [['Item', key]], key })),
  file: [order('file', { original: '$message', folders: ['Acme'], name: undefined })],
  notify: [order('notify', { text: 'Urgent' })],
  task: [order('task', { title: 'Pay', due: '2026-03-17' })],
  marks: [order('star'), order('read')],
};

function arranged(orders, settings = {}) {
  const { account, hand } = withClerk({ NOTIFY_URL, ...settings });
  hand(orders, { subject: 'Bill', attachments });
  return account;
}

const scene = (orders, ...does) => ({ arrange: () => arranged(orders), does });
const marksOn = (account) =>
  ['STARRED', 'UNREAD'].filter((label) => account.messagesOf('Bill')[0].labels.includes(label));

sweep({
  'adding rows': scene(ORDERS.record, /^\+ row .*: 1/, /^\+ row .*: 2/),
  filing: scene(ORDERS.file, /^\+ filed Mailroom files\/Acme\/b.pdf/),
  'posting a notice': scene(ORDERS.notify, /^\+ notice Urgent/),
  'adding a task': scene(ORDERS.task, /^\+ task Pay/),
  'starring and marking as read': scene(ORDERS.marks, /^\+ Bill: .*STARRED/, /^- Bill: .*UNREAD/),
});

test('a dry run says what it would do, and does none of it', () => {
  const account = arranged(Object.values(ORDERS).flat(), { CLERK_DRY_RUN: 'true' });
  const before = pictureOf(account);
  expect(difference(before, pictureOf(account.run(2)))).toEqual([]);
  expect(summaries(account).filter((summary) => summary.startsWith('would'))).toHaveLength(7);
});

test('undo takes the star off and marks the thread unread, but leaves a star that the owner had set', () => {
  const [ours, theirs] = [arranged(ORDERS.marks), arranged(ORDERS.marks)];
  theirs.owner.label('Bill', 'STARRED');
  for (const account of [ours, theirs]) account.run().call('undoLastRun');
  expect([marksOn(ours), marksOn(theirs)]).toEqual([['UNREAD'], ['STARRED', 'UNREAD']]);
});

test('a star that the owner took off after a dead run stays off', () => {
  const account = arranged([order('star')]);
  account.attempt(({ name }) => (name.includes('/modify') ? { kind: 'kill-after' } : undefined));
  account.owner.unlabel('Bill', 'STARRED');
  expect(marksOn(account.run())).toEqual(['UNREAD']);
});
