import { fillGaps, gapsIn, optionsOf } from '../../src/drafting/gaps';
import { detailsOf } from '../../src/drafting/receipts';
import { mia, plainMessage } from '../support/plain-message';

const NOW = Date.parse('2026-12-11T09:00:00Z');

function receipts(
  body,
  { document = '', mail = 'Hello?', turns = [], instructions = undefined, date = undefined } = {},
) {
  const message = plainMessage(mail, { date: NOW, headers: date ? { date } : {} });
  const data = { message, earlier: [], owner: { ...mia, identities: [] }, now: NOW, timeZone: 'Europe/London', turns };
  const documents = [{ name: 'notes.md', source: 'notes.md', text: document }];
  const own = instructions && { name: 'agent.md', source: 'agent.md', text: instructions };
  return detailsOf(body, '', { data, documents, instructions: own, receipts: [], search: () => [] }).receipts;
}

const sources = (body, given = {}) =>
  Object.fromEntries(receipts(body, given).map(({ fact, source }) => [fact, source ?? 'flagged']));

test.each([
  ['A label is 95p.', '95p', 'Labels: £0.95', 'Labels: £95'],
  ['A stall is 250 plus VAT.', '250 plus VAT', 'Stall: £250', 'Stall: £350'],
  ['The urn is 1,250.00.', '1,250.00', 'item,price\nUrn,1250', 'Urn: £1,520'],
  ['A stall is two hundred pounds.', 'two hundred pounds', 'Stall: £200', 'Stall: £100'],
  ['Der Stand kostet zweihundertfünfzig Euro.', 'zweihundertfünfzig Euro', 'Stand: 250 €', 'Stand: 200 €'],
  ['We open on the 9th of next month.', '9th of next month', 'Opening: 9 January', 'Opening: 9 February'],
  ['Delivery takes 5 to 7 days.', '5 to 7 days', 'We ship in 5-7 working days.', 'We ship in 3 to 5 days.'],
  ['A stall is fifty quid.', 'fifty quid', 'Stall: £50', 'Stall: £15'],
  ['A sack holds 3 kg.', '3 kg', 'Sack: 3000 g', 'Sack: 30 kg'],
  ['The trial lasts two weeks.', 'two weeks', 'Trial: 14 days', 'Trial: 30 days'],
  ['We close on 22 December 2027.', '22 December 2027', '# 2027\nClosed from 22 December.', 'Closed from 22 December.'],
  ['We close on 22 December.', '22 December', 'Closed from 22 December 2026.', 'Closed from 22 December 2025.'],
  ['We open on 4 January 2027.', '4 January 2027', '# Winter 2026\nOpen on 4 January.', '# 2025\nOpen on 4 January.'],
  [
    'UK delivery is £12.',
    '£12',
    '# Post\nShipping, United Kingdom: £12',
    '# Shipping\nUnited Kingdom: £4\nFrance: £12',
  ],
  ['Delivery is £12.', '£12', 'Sencha: £9\nShipping: £12', 'Sencha: £12'],
  ['A tin of Sencha is £12.', '£12', 'Assam tin: £9\nSencha tin: £12', 'Assam tin: £12\nSencha tin: £9'],
  ['Sencha is £12.', '£12', 'Assam is £9 and Sencha is £12.', 'Assam is £12 and Sencha is £9.'],
  ['Sencha is £12.', '£12', '| Tea | £ |\n|--|--|\n| Sencha | 12 |', '| Tea | £ |\n|--|--|\n| Assam | 12 |'],
])('in %j, %s is backed by %j and not by %j', (body, fact, right, wrong) => {
  expect(sources(body, { document: right })).toEqual({ [fact]: 'notes.md' });
  expect(sources(body, { document: wrong })).toEqual({ [fact]: 'flagged' });
});

test("a price in a gap's name is not the owner's instruction, but one in their answer is", () => {
  expect(sources('It is £300.', { turns: ['For [price, perhaps £300]: the usual'] })).toEqual({ '£300': 'flagged' });
  expect(sources('It is £300.', { turns: ['For [price]: £300'] })).toEqual({ '£300': 'Your instruction' });
});

describe('what follows from the sources is worked out', () => {
  const given = { document: 'Labels cost 25p each. VAT is 20%.', mail: 'What would 9,000 labels cost?' };

  test.each([
    ['Labels are 25p, so that is £2,250.', '£2,250', 'Worked out: 25p × 9,000'],
    ['That comes to £2,250.', '£2,250', 'Worked out: 25p × 9,000'],
    ['That is £2,250, or £2,700 with VAT at 20%.', '£2,700', 'Worked out: £2,250 + 20%'],
    ['Labels are 25p, so that is £2,520.', '£2,520', 'flagged'],
    ['Labels are 30p, so that is £2,700.', '£2,700', 'flagged'],
    ['Labels are 25p, so that is €2,250.', '€2,250', 'flagged'],
  ])('%s', (body, fact, source) => {
    expect(sources(body, given)[fact]).toBe(source);
  });

  test('a weekday from its date, and a wrong one is flagged whoever else names it', () => {
    const mail = 'Is 15 December fine, or Wednesday?';
    expect(sources('Tuesday 15 December suits.', { mail }).Tuesday).toBe('Worked out: 15 December 2026 is a Tuesday');
    expect(receipts('Wednesday 15 December suits.', { mail })[0]).toEqual({
      fact: 'Wednesday',
      doubt: '15 December 2026 is a Tuesday.',
    });
  });

  test("a day and a time from the sender's clock", () => {
    const given = { mail: 'Tuesday at 8am my time?', date: 'Thu, 10 Dec 2026 17:30:00 -0800' };
    expect(sources('15 December at 4pm, or 12 December at 5pm.', given)).toEqual({
      '15 December': expect.stringMatching(/^Worked out/),
      '4pm': expect.stringMatching(/^Worked out: 8am/),
      '12 December': 'flagged',
      '5pm': 'flagged',
    });
  });
});

test.each([
  ['I accept your offer.', 'say yes'],
  ["We'll take the lot.", 'take them'],
  ['Consider it done.', 'say yes'],
  ['We can do it for free.', 'offer it free'],
  ['We will refund you in full.', 'give her the money back'],
  ["I'm happy to confirm the booking.", 'confirm it'],
  ['I have checked your order and will refund you in full.', 'refund her'],
  ['I have read the terms and accept them.', 'accept'],
  ['I am happy with the terms and will sign the contract.', 'say I will sign'],
  ['No problem we will refund you.', 'no problem refund her'],
  ['If we are late, we will refund you in full.', 'offer a refund'],
  ['If you are not happy we will refund you.', 'offer a refund'],
  ['Your money will be returned.', 'return her money'],
  ['The fee has been waived.', 'waive it'],
  ['Please go ahead.', 'For [yes / no]: yes'],
  ["We'll waive the fee.", 'waive it'],
  ["I'll send the samples.", 'say I will send them'],
  ['Wir erstatten Ihnen den Betrag.', 'bitte erstatten'],
  ["J'accepte votre offre.", 'oui'],
])('%j is flagged unless the owner said so, as in %j', (body, said) => {
  const given = { mail: `Please write: ${body}`, document: body };
  expect(sources(body, { ...given, turns: ['shorter'] })).toEqual({ [body]: 'flagged' });
  expect(sources(body, { ...given, turns: [said] })).toEqual({ [body]: 'Your instruction' });
});

test('a standing instruction can make a commitment, but not one that forbids it', () => {
  const body = 'We will refund you.';
  expect(sources(body, { instructions: 'Refund any broken tin.' })[body]).toBe('agent.md');
  expect(sources(body, { instructions: 'Never promise a refund.' })[body]).toBe('flagged');
});

test.each([
  'I cannot accept that.',
  'I have checked your order and will not refund you.',
  'I cannot come and accept it.',
  'No money will be returned.',
  "I don't think we will refund you.",
  "I'll see if we can find it and refund you.",
  'I will confirm the date once I know more.',
  'If we are late, will we refund you?',
  'I attach our returns and refund policy.',
  "I'll check whether we can refund you.",
  'I [accept / decline] the offer.',
  '> Can we accept it?\n[Your answer]',
  'I agree that it is late, and I confirm receipt.',
  'One day we may open a 2nd shop.',
])('%j claims nothing', (body) => {
  expect(sources(body)).toEqual({});
});

test('like gaps share an answer, except choices, which each have their own', () => {
  const body = 'Urn: [yes / no], on [day]. Tea: [yes / no], on [day].';
  expect(gapsIn(body).map(({ name }) => name)).toEqual(['yes / no', 'day', 'yes / no #2']);
  expect(fillGaps(body, 'For [yes / no #2]: no\nFor [day]: $& Monday')).toBe(
    'Urn: [yes / no], on $& Monday. Tea: no, on $& Monday.',
  );
});

test.each([
  ['yes/no', ['yes', 'no']],
  ['ja / nein #2', ['ja', 'nein']],
  ['Can we lend it? yes / no', ['yes', 'no']],
  ['£300 / £350', ['£300', '£350']],
  ['date / time', []],
  ['dd/mm/yyyy', []],
  ['price per 1/2 kg', []],
])('the gap %j offers %j', (name, options) => {
  expect(optionsOf(name)).toEqual(options);
});
