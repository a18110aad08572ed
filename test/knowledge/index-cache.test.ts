import fc from 'fast-check';
import { loadEntries, packEntries } from '../../src/knowledge/drive/cache-pages';
import { buildIndex, createSearcher, openIndex } from '../../src/knowledge/word-index';
import { nthDocument } from '../bench/knowledge';
import { DRAFTER, mail, SORTER, world } from './fake-drive';

const handbook = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`knowledge/${n}.md`, nthDocument(n).content]),
);
const found = (drive, text, agent = DRAFTER) =>
  drive
    .open()
    .brief(agent)
    .search(mail(text))
    .map((passage) => passage.text);

describe('the cached index', () => {
  const withFact = () => world({ ...handbook, 'knowledge/0 fact.md': '# Zebras\nFour euros.' });

  test('serves every later execution and agent, which write nothing to the cache', () => {
    const drive = withFact();
    found(drive, 'zebra');
    const putAll = jest.spyOn(drive.cache, 'putAll');
    expect([found(drive, 'zebra'), found(drive, 'zebra', SORTER)]).toEqual([['Four euros.'], ['Four euros.']]);
    expect(putAll).not.toHaveBeenCalled();
  });

  test('follows an edit, a new name and a deletion as soon as the listing does', () => {
    const drive = withFact();
    const afterwards = (text) => {
      drive.wait(30);
      return found(drive, text);
    };
    found(drive, 'zebra');
    drive.put('knowledge/0 fact.md', '# Zebras\nFour euros.\n# Okapis\nNine euros.');
    expect(afterwards('okapi')).toEqual(['Nine euros.']);
    drive.at('knowledge/0 fact.md').name = '0 giraffes.md';
    expect(afterwards('giraffe')).toHaveLength(2);
    drive.at('knowledge/0 giraffes.md').parents = [];
    expect(afterwards('okapi')).toEqual([]);
  });

  test('does not vouch for a document that became private while the cache lost its text', () => {
    const drive = withFact();
    found(drive, 'zebra');
    const id = drive.put('knowledge/0 fact.md', 'private: yes\n# Zebras\nOur cost is one euro.');
    const name = 'knowledge:4:documents';
    const entries = loadEntries(drive.cache, name);
    expect(entries.delete(id)).toBe(true);
    drive.cache.putAll(Object.fromEntries(packEntries(name, [...entries])), 600);
    expect([found(drive, 'zebra'), drive.downloads()]).toEqual([[], [id]]);
  });
});

test('a search finds exactly the entries that have a word, or a longer form of a long one', () => {
  const word = fc.constantFrom('b', 'b1', 'bc', 'kilogram', 'kilogramx', 'kilogramxy', 'zz', 'ящик', '送料');
  const entries = fc.array(fc.array(word), { maxLength: 8 });
  const property = fc.property(entries, word, (texts, query) => {
    const index = openIndex(buildIndex(texts.map((words) => [{ title: '', text: `${words}` }])));
    const { search } = createSearcher(texts.map((_, position) => ({ index: () => index, position })));
    const has = (words) => words.some((each) => (query.length < 6 ? each === query : each.startsWith(query)));
    const positions = search(query).map(({ document }) => document.position);
    expect(positions.sort()).toEqual(texts.flatMap((words, position) => (has(words) ? [position] : [])));
  });
  fc.assert(property, { seed: 1 });
});

test('texts come back from the cache as they went in, though it stores UTF-8', () => {
  const texts = ['', '\n', `${'a'.repeat(11_999)}😀${'送😀\n'.repeat(30_000)}`];
  const entries = texts.map((text, n) => [`key ${n}`, { version: '1', at: 1, digest: '', text }]);
  const items = packEntries('test', entries).map(([key, value]) => [key, Buffer.from(value).toString()]);
  expect([...loadEntries({ getAll: () => Object.fromEntries(items) }, 'test')]).toEqual(entries);
});

test('looking for new agents takes two requests to Drive, and still finds one', () => {
  const agent = (label) => `---\nlabel: ${label}\n---\nDo it.`;
  const drive = world({ ...handbook, 'agents/a/agent.md': agent('A'), 'agents/b/agent.md': agent('B') });
  const ids = () =>
    drive
      .open()
      .profiles(true)
      .profiles.map(({ id }) => id);
  ids();
  drive.cache.calls = 0;
  expect([ids(), drive.calls.length, drive.cache.calls]).toEqual([['a', 'b'], 2, 2]);
  drive.put('agents/c/agent.md', agent('C'));
  drive.at('agents/a').parents = [];
  expect(ids()).toEqual(['b', 'c']);
});
