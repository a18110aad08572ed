import { defineEffect, withDistinctKinds } from '../../src/core/effect-type';
import { builtInEffects } from '../../src/effects';
import { OWNER } from '../../src/testing';
import { problemsOf } from '../promises/observations';
import { buildWithDepot, labelling, order, withDepot } from './account';
import { flag } from './depot/effects';

beforeAll(buildWithDepot);

function outcomeOf(agent, effect, settings) {
  const { account, depot, handTo } = withDepot([effect], settings);
  const mail = handTo(agent);
  account.run();
  return {
    problems: problemsOf(account),
    labels: account.labelsOf(mail).filter((label) => label !== agent),
    mailedTo: account.sent().flatMap(({ to }) => to.map(({ address }) => address)),
    others: depot.calls + account.drafts().length + Number(!account.isInInbox(mail)),
  };
}

const NOTHING = { problems: '', labels: [], mailedTo: [], others: 0 };
const refused = (message) => ({ ...NOTHING, problems: expect.stringContaining(message) });
const mail = (fields) => order('send', { subject: 'News', text: 'Hello', ...fields });
const forward = (to) => order('forward', { original: '$message', note: '', to });

test.each([
  ['label', labelling('reporter-done')],
  ['archive', order('archive')],
  ['draft', order('draft', { original: '$message', body: 'Hello' })],
  ['forward', forward('$setting')],
  ['send', mail({ to: '$setting' })],
  ['flag', order('flag')],
  ['row', order('row')],
  ['ping', order('ping')],
  ['label', mail({ afterwards: [labelling('reporter-done')] })],
])('an agent that may only report may not %s', (kind, effect) => {
  expect(outcomeOf('reporter', effect, { ELSEWHERE: 'tasks@example.org' })).toEqual(
    refused(`reporter may not ${kind}`),
  );
});

test('it may mail the owner', () => {
  expect(outcomeOf('reporter', mail())).toEqual({ ...NOTHING, mailedTo: [OWNER] });
});

test('an unknown kind is refused', () => {
  expect(outcomeOf('courier', order('trash'))).toEqual(refused('unknown kind "trash"'));
});

test('afterwards takes only labels and bookkeeping', () => {
  const effect = order('flag', { afterwards: [order('ping')] });
  expect(outcomeOf('courier', effect)).toEqual(refused('put a ping in "afterwards"'));
});

describe('labels', () => {
  test('an agent changes those that it owns or declares', () => {
    const { labels } = outcomeOf('courier', labelling('courier-done', 'review'));
    expect(labels).toEqual(['courier-done', 'review']);
  });

  test.each([
    [labelling('todo'), 'Add it to "uses"'],
    [{ ...labelling(), remove: ['todo'] }, 'Add it to "uses"'],
    [order('flag', { afterwards: [labelling('todo')] }), 'Add it to "uses"'],
    [labelling('TRASH'), 'which no agent declares'],
    [{ ...labelling(), remove: ['INBOX'] }, 'which no agent declares'],
  ])('and no other: %j', (effect, message) => {
    expect(outcomeOf('courier', effect)).toEqual(refused(message));
  });

  test('an agent of the first release keeps its right to every agent’s labels', () => {
    expect(outcomeOf('veteran', labelling('todo')).labels).toEqual(['todo']);
  });
});

describe('a destination', () => {
  test('that the owner typed is used', () => {
    const { mailedTo } = outcomeOf('courier', forward('$setting'), { ELSEWHERE: 'tasks@example.org' });
    expect(mailedTo).toEqual(['tasks@example.org']);
  });

  test.each([undefined, ' ', '""'])('is never a setting’s default, when the setting is %j', (typed) => {
    const settings = { ELSEWHERE: typed, DEPOT_URL: typed };
    expect(outcomeOf('courier', mail({ to: '$setting' }), settings).mailedTo).toEqual([OWNER]);
    expect(outcomeOf('courier', forward('$setting'), settings)).toEqual(refused('ELSEWHERE is not set'));
    expect(outcomeOf('courier', order('ping'), settings)).toEqual(refused('DEPOT_URL is not set'));
  });

  test('is never an address that the agent gives', () => {
    for (const effect of [mail({ to: 'eve@example.org' }), forward('eve@example.org')])
      expect(outcomeOf('courier', effect)).toEqual(refused('may not choose a recipient'));
  });
});

describe('a wrong declaration is refused when it is loaded:', () => {
  test.each(['label', 'note', 'flag'])('a second kind named %s', (kind) => {
    expect(() => withDistinctKinds([...builtInEffects, flag, { ...flag, kind }])).toThrow(`"${kind}" is already taken`);
  });

  test('look-before-retry without a way to look', () => {
    expect(() => defineEffect({ ...flag, delivery: 'look-before-retry' })).toThrow('needs a find()');
  });
});
