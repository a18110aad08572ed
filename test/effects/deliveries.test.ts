import { DAY, HOUR } from '../../src/testing';
import { alerts, problemsOf, reportOf } from '../promises/observations';
import { buildWithDepot, labelling, order, summaries, withDepot } from './account';

beforeAll(buildWithDepot);

const KINDS = [
  ['flag', 'flags', 'raised a flag'],
  ['row', 'rows', 'added a row'],
  ['ping', 'pings', 'pinged'],
];
const ALL = KINDS.map(([kind]) => order(kind));
const thenLabel = { afterwards: [labelling('courier-done')] };
const atDepot = (kind) => (operation) => (operation.name.includes('depot.example') ? { kind } : undefined);

describe.each(KINDS)('a %s', (kind, table, summary) => {
  test('is written once, journalled, and followed by its afterwards', () => {
    const { account, depot, handTo } = withDepot([order(kind, thenLabel)]);
    const mail = handTo('courier');
    expect(account.run().labelsOf(mail)).toEqual(['courier', 'courier-done']);
    expect(summaries(account.run())).toEqual([summary, 'courier-done']);
    expect([depot[table], depot.calls]).toEqual([[mail.threadId], 1]);
  });

  test('waits out its own destination, while the agent’s other effects go on', () => {
    const others = ALL.filter((each) => each.kind !== kind);
    const { account, depot, handTo } = withDepot([order(kind, thenLabel), ...others, labelling('review')]);
    depot.status[table] = 429;
    const first = handTo('courier');
    account.run();
    const second = handTo('courier');
    expect(account.run().labelsOf(second)).toEqual(['courier', 'review']);
    expect(problemsOf(account)).toBe('The depot answered 429.');
    expect(KINDS.map(([, each]) => depot[each].length)).toEqual(KINDS.map(([each]) => (each === kind ? 0 : 2)));

    depot.status = {};
    expect(reportOf(account.advance(HOUR).run()).state).toBe('done');
    for (const [, each] of KINDS) expect(depot[each]).toEqual([first.threadId, second.threadId]);
    expect(account.labelsOf(first)).toContain('courier-done');
  });

  test.each([
    ['trashes the thread', ({ owner }, mail) => owner.trash(mail)],
    ['takes the label off', ({ owner }, mail) => owner.unlabel(mail, 'courier')],
  ])('is dropped if the owner %s while it waits', (_, act) => {
    const { account, depot, handTo } = withDepot([order(kind, thenLabel)]);
    depot.status[table] = 429;
    const mail = handTo('courier');
    act(account.run(), mail);
    depot.status = {};
    expect(account.advance(HOUR).run().labelsOf(mail)).not.toContain('courier-done');
    expect([depot[table], reportOf(account).state]).toEqual([[], 'done']);
  });

  test('is given up after three refusals, and holds up no other', () => {
    const { account, depot, handTo } = withDepot([order(kind)]);
    const [bad, good] = [handTo('courier'), handTo('courier')];
    depot.status[bad.threadId] = 400;
    expect(summaries(account.run(4))).toEqual([summary, 'gave up']);
    expect([depot[table], depot.calls]).toEqual([[good.threadId], 4]);
  });

  test('from a schedule is asked for once, however long it waits', () => {
    const { account, depot } = withDepot([], { DAILY_ORDER: JSON.stringify({ kind, name: 'daily', reason: 'Noon.' }) });
    depot.status[table] = 429;
    account.advance(3 * HOUR).run(3);
    expect(depot.calls).toBeGreaterThan(0);
    depot.status = {};
    expect(reportOf(account.advance(HOUR).run(2)).state).toBe('done');
    expect(summaries(account)).toEqual([summary]);
  });
});

test('a dry run describes every kind, and writes none', () => {
  const { account, depot, handTo } = withDepot(ALL, { COURIER_DRY_RUN: 'true' });
  handTo('courier');
  expect(summaries(account.run())).toEqual(['would raise a flag', 'would add a row', 'would ping']);
  expect(depot.calls).toBe(0);
  account.set({ COURIER_DRY_RUN: undefined }).run();
  expect(depot.calls).toBe(3);
});

test('a pause that comes while the agent decides stops every kind', () => {
  const { account, depot, handTo } = withDepot(ALL.map((each) => ({ ...each, original: '$message' })));
  const mail = handTo('courier');
  const pause = () => account.google.userProperties.set({ 'mailroom.paused': 'true' });
  account.attempt(({ name }) => void (name.includes(`messages/${mail.id}`) && pause()));
  expect([reportOf(account).state, depot.calls]).toEqual(['paused', 0]);
  account.google.userProperties.set({ 'mailroom.paused': 'false' });
  account.run();
  expect(depot.calls).toBe(3);
});

test('wherever the run dies, a flag and a row end up there once, and a ping never twice', () => {
  const arrange = () => {
    const scene = withDepot(ALL);
    return { ...scene, id: scene.handTo('courier').threadId };
  };
  const writes = arrange()
    .account.attempt()
    .operations.filter(({ write, name }) => write || name.includes('depot.example'));
  expect(writes.filter(({ name }) => name.includes('depot.example'))).toHaveLength(3);
  for (const { index } of writes) {
    for (const kind of ['kill-before', 'kill-after', 'lose-answer']) {
      const { account, depot, id } = arrange();
      account.attempt((operation) => (operation.index === index ? { kind } : undefined));
      account.advance(HOUR).run(2);
      const isOwnedUp = summaries(account).includes('unconfirmed: pinged');
      expect([index, kind, depot.flags, depot.rows]).toEqual([index, kind, [id], [id]]);
      expect(isOwnedUp ? [[], [id]] : [[id]]).toContainEqual(depot.pings);
    }
  }
});

test('a ping whose answer is lost is reported as unconfirmed, and labels nothing', () => {
  const { account, depot, handTo } = withDepot([order('ping', thenLabel)]);
  const mail = handTo('courier');
  account.attempt(atDepot('lose-answer'));
  expect(summaries(account.advance(HOUR).run(2))).toEqual(['unconfirmed: pinged']);
  expect([depot.pings.length, account.labelsOf(mail)]).toEqual([1, ['courier']]);
});

test('a destination that stays down is tried ever more rarely, and the owner is told once', () => {
  const { account, depot, handTo } = withDepot([order('row')]);
  depot.status.rows = 503;
  handTo('courier');
  expect(alerts(account.run(24))).toHaveLength(1);
  expect(depot.calls).toBeLessThan(10);
});

test('when too much waits for a destination, the rest waits in the queue, and nothing is lost', () => {
  const { account, depot, handTo } = withDepot([order('row', { name: 'x'.repeat(1900) })]);
  depot.status.rows = 429;
  handTo('courier');
  account.run();
  for (let count = 1; count < 30; count++) handTo('courier');
  expect(problemsOf(account.run())).toContain('Too many writes of the kind "row"');
  expect(reportOf(account).waiting).toBeGreaterThan(10);
  depot.status = {};
  account.advance(HOUR).run(2);
  expect(depot.rows).toHaveLength(30);
});

test.each([
  ['COURIER_DRY_RUN', 'true'],
  ['COURIER_ENABLED', 'false'],
  ['DRY_RUN', 'true'],
])('a write that was waiting goes on waiting while %s is %s', (name, value) => {
  const { account, depot, handTo } = withDepot([order('ping')]);
  depot.status.pings = 429;
  handTo('courier');
  account.run().set({ [name]: value });
  depot.status = {};
  account.advance(HOUR).run();
  expect(depot.pings).toEqual([]);
  account.set({ [name]: undefined }).run();
  expect(depot.pings).toHaveLength(1);
});

test('a row that can never be looked up is given up, and is not written again', () => {
  const { account, depot, handTo } = withDepot([order('row')]);
  const bad = handTo('courier');
  account.attempt(atDepot('lose-answer'));
  depot.status[bad.threadId] = 400;
  const good = handTo('courier');
  expect(summaries(account.advance(HOUR).run(4))).toEqual(['added a row', 'gave up']);
  expect(depot.rows).toEqual([bad.threadId, good.threadId]);
});

describe('undo', () => {
  test('takes back what can be, and cancels what still waits', () => {
    const { account, depot, handTo } = withDepot([...ALL, labelling('courier-done')]);
    depot.status.pings = 429;
    const mail = handTo('courier');
    account.run();
    expect(depot.flags).toHaveLength(1);
    depot.status = {};
    account.call('undoLastRun');
    account.advance(DAY).run();
    expect([depot.flags, depot.rows, depot.pings]).toEqual([[], [mail.threadId], []]);
    expect(account.labelsOf(mail)).toEqual(['courier']);
  });

  test('leaves a thread that the owner has touched since', () => {
    const { account, depot, handTo } = withDepot([order('flag')]);
    const [touched] = [handTo('courier'), handTo('courier')];
    account.run().owner.label(touched, 'review');
    account.call('undoLastRun');
    expect(depot.flags).toEqual([touched.threadId]);
  });

  test('reaches a write that is about no thread', () => {
    const { account, depot } = withDepot([], { DAILY_ORDER: '{"kind":"flag","name":"daily","reason":"Noon."}' });
    account.advance(3 * HOUR).run();
    expect(depot.flags).toEqual(['daily']);
    account.call('undoLastRun');
    expect(depot.flags).toEqual([]);
  });
});
