import { DRAFTER, mail, world } from './fake-drive';

const OWN = 'agents/reply-drafter';
const brief = (files) => world(files).open().brief(DRAFTER);

describe('a large handbook', () => {
  const asides = ['photos', 'lovely weekend', 'garden', 'family', 'train', 'lunch', 'weather', 'holiday'];
  const section = (n) =>
    `## Rule ${n}\n${'Staff follow the usual steps for each order. '.repeat(15)}See ${asides[n] ?? n}.`;
  const text = [
    ...Array.from({ length: 80 }, (_, n) => section(n)),
    '## Returns\nUnopened tins go back within 30 days.',
  ];
  const briefing = brief({ 'knowledge/handbook.md': text.join('\n\n') });
  const passagesFor = (mailText) => briefing.about(mail(mailText)).passages.map(({ name }) => name);

  test('gives nothing to a mail that shares only scattered words with it', () => {
    const chat =
      'News\nHere are the photos from the harbour walk. My family took the slow boat home. Will you bring the dog to lunch next Sunday?';
    expect(passagesFor(chat)).toEqual([]);
  });

  test.each(['Could I return these two boxes next week?', 'I have some unopened tins left over from the fair.'])(
    'gives its passage to %j',
    (question) => expect(passagesFor(question)).toEqual(['handbook.md › Returns']),
  );
});

test.each([
  ['What is the price of a tin?', 0],
  ['Do you have wholesale prices?', 1],
  ['I am a reseller.', 1],
])('a skill does not come in on one word of a phrase: %j', (text, count) => {
  const briefing = brief({
    [`${OWN}/skills/trade-prices.md`]: '---\nwhen: wholesale prices, or a reseller\n---\nAsk.',
  });
  expect(briefing.about(mail(text)).skills).toHaveLength(count);
});

test.each([
  ['knowledge/a.md', '---\nprivate: yes\n---\nzebra', true],
  ['knowledge/a.md', '\ufeff---\r\nPrivate : "True"\r\n---\r\nzebra', true],
  ['knowledge/a.md', '# Margins\n\n**private**: yes\n\nzebra', true],
  ['knowledge/a.md', '# Margins (private = yes)\nzebra', true],
  ['knowledge/a.md', '---\nprivate: only for me\n---\nzebra', true],
  ['knowledge/a.csv', 'private,yes\nzebra,4', true],
  ['knowledge/Private/2026/a.md', 'zebra', true],
  [`${OWN}/knowledge/private/a.md`, 'zebra', true],
  ['user.md', '---\nprivate: yes\n---\nzebra', true],
  ['knowledge/a.md', '---\nprivate: no\n---\nzebra', false],
  ['knowledge/private events/a.md', 'Private parties can hire the zebra room.', false],
])('%s with %j is private: %s', (path, text, isPrivate) => {
  const briefing = brief({ [path]: text });
  const shows = (each) =>
    JSON.stringify([each.global, each.about(mail('zebra')), each.search(mail('zebra'))]).includes('zebra');
  expect([shows(briefing), shows(briefing.withPrivate())]).toEqual([!isPrivate, true]);
});

test('a private file cannot be included in instructions', () => {
  const files = { [`${OWN}/agent.md`]: '{% include "floor" %}', 'includes/floor.md': 'private: yes\nzebra' };
  expect(() => brief(files)).toThrow(/is private/);
});
