import { DAY } from '../../../src/core/time';
import { START, sandbox } from '../../support/account';
import { bodyOf, cardLines, drafting, exchanged, withDocument } from './scripts';

const flagged = (fact) => expect.stringContaining(`${fact} No source found`);

function draftFor(account, text = 'What does a tin cost?') {
  const email = { text };
  const { actions } = account.setup().receive(email).attempt().value;
  const { reason } = actions.find(({ agent }) => agent === 'reply-drafter');
  return { reason, lines: cardLines(account, email) };
}

test('a price has the document that states it, however it is spelt', () => {
  const account = withDocument(sandbox({ script: drafting('A tin is €12.50.') }), 'prices.md', 'Tin: 12,50 EUR');
  const { lines, reason } = draftFor(account);
  expect(lines).toContain('€12.50 prices.md');
  expect(reason).toBe('The mail needs a reply.');
});

test('an invented price, date and address are flagged, and an invented link is a gap', () => {
  const script = drafting('A tin is €9, from 2 April: https://example.com/shop or shop@example.com');
  const { lines, reason } = draftFor(withDocument(sandbox({ script }), 'prices.md', 'Tin: 12,50 EUR'));
  expect(lines).toEqual(
    expect.arrayContaining([...['€9', '2 April', 'shop@example.com'].map(flagged), 'Missing: link']),
  );
  expect(reason).toContain('no source was found for "€9", "2 April", "shop@example.com".');
});

test('a fact from the thread, or from mail that was looked up, names its message', () => {
  const script = drafting({ lookUps: ['earlier_mail'] }, 'Still $40, and 17 April is fine.');
  const account = exchanged(sandbox({ script, now: START - 7 * DAY }), { answered: 'A crate is $40.' });
  expect(draftFor(account.advance(7 * DAY), 'Can you deliver on April 17?').lines).toEqual(
    expect.arrayContaining(['$40 Your message of 3 March', "17 April Ben Ortiz's message of 10 March"]),
  );
});

test('a sample of the voice is no source', () => {
  const account = exchanged(sandbox({ script: drafting('A crate is $40.') }), { answered: 'A crate is $40.' });
  expect(draftFor(account).lines).toContainEqual(flagged('$40'));
});

test('a time is sourced only if it is free on the day that is offered', () => {
  const script = drafting({ lookUps: ['free_times'] }, 'How about 11 March at 10:30 or 2pm?');
  const account = sandbox({ script, settings: { TIME_ZONE: 'UTC' } });
  account.google.calendar.addBusy(Date.parse('2026-03-11T13:00:00Z'), Date.parse('2026-03-11T15:00:00Z'));
  expect(draftFor(account, 'When can we meet?').lines).toEqual(
    expect.arrayContaining(['11 March Your calendar', '10:30 Your calendar', flagged('2pm')]),
  );
});

test('the card asks for what is missing and shows the note, which stays out of the draft', () => {
  const account = sandbox({ script: drafting({ body: 'It ships on [delivery date].', note: 'Ask the depot.' }) });
  expect(draftFor(account).lines).toEqual(expect.arrayContaining(['Missing: delivery date', 'Ask the depot.']));
  expect(bodyOf(account.onlyDraft())).toBe('It ships on [delivery date].');
  expect(account.onlyDraft().html).not.toContain('depot');
});

test('an empty body makes no draft, and the note says why', () => {
  const account = sandbox({ script: drafting({ body: ' \n', note: 'Only you can decide this.' }) });
  expect(draftFor(account).reason).toBe('Only you can decide this.');
  expect(account.run().drafts()).toEqual([]);
});

test('among more facts than there is room to keep, the flagged one stays', () => {
  const prices = Array.from({ length: 200 }, (_, n) => `$${100 + n}`).join(', ');
  const account = withDocument(sandbox({ script: drafting(`${prices}, $999`) }), 'prices.md', prices);
  expect(draftFor(account).lines).toContainEqual(flagged('$999'));
});
