import { DRAFTER, mail, world } from './fake-drive';

const best = (files, text) => world(files).open().brief(DRAFTER).search(mail(text))[0].text;
const rows = (row) => Array.from({ length: 300 }, (_, n) => row(n)).join('\n');

test.each([
  ['a title', 'Prices in euros,,\n,,\nsku,tea,price', ',Assam,4.50'],
  ["Excel's separator line", 'sep=;\nsku;tea;price', ';Assam;4,50'],
  ['a note on the export', '# Exported: 2026-03-04\nsku\ttea\tprice', '\tAssam\t4.50'],
  ['a row of groups', 'Item,,Trade,\nsku,tea,price,since', ',Assam,4.50,2026'],
])('a row of a table under %s comes with the names of its columns', (_, opening, cells) => {
  const text = `${opening}\n${rows((n) => `K${n}${cells}`)}`;
  expect(best({ 'knowledge/prices.csv': text }, 'K250').split(/\nK\d/)[0]).toBe(opening);
});

test('a row of the second table in a section comes with the columns of that table', () => {
  const table = (header, prefix) => `${header}\n|---|---|\n${rows((n) => `| ${prefix}${n} | ${n} |`)}`;
  const text = `${table('| sku | retail |', 'R')}\n\n${table('| sku | trade |', 'T')}`;
  expect(best({ 'knowledge/prices.md': text }, 'T250')).toMatch(/^\| sku \| trade \|\n\| T/);
});

test('a saved web page is read without its markup, unless it is private', () => {
  const page = '<html><style>p { color: red }</style><p>Tea &amp; cake</p></html>';
  const drive = world({ 'knowledge/a.html': page, 'knowledge/b.html': `<!-- private: yes -->${page}` });
  expect(drive.open().brief(DRAFTER).global.documents).toMatchObject([{ name: 'a.html', text: 'Tea & cake' }]);
});

test.each(['private', 'sales@example.com'])(
  'a shortcut does not free a document of the folder %s when that folder is past the number of documents read',
  (folder) => {
    const files = { 'knowledge/z.md': 'Open', [`knowledge/${folder}/a.md`]: 'Secret' };
    const drive = world(files, { GLOBAL_KNOWLEDGE_MAX_DOCS: '2' });
    drive.at(`knowledge/${folder}/a.md`).parents.push(drive.at('knowledge').id);
    expect(drive.open().brief(DRAFTER).global.documents).toMatchObject([{ text: 'Open' }]);
  },
);
