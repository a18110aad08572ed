import { world } from './fake-drive';

const read = (...lines) =>
  world({ 'agents/bills/agent.md': `---\nlabel: Bills\nmay: record, file\n${lines.join('\n')}\n---\nDo it.` })
    .open()
    .profiles();

test.each([
  ['a map', 'columns:', '  Supplier: who', '  Due date: when'],
  ['tabs and quotes', 'Columns:', '\t"Supplier": “who”', '\tDue date : when'],
  ['a list', 'columns:', '- Supplier: who', '  # a note', '- Due date = when'],
  ["a Doc's bullets", '**columns:**', '', '* **Supplier:** who  ', '* Due date \\- when', ''],
  ['one line', 'columns: Supplier: who, Due date: when'],
  ['braces', 'columns: {Supplier: who, Due date: when}'],
])('columns read the same from %s', (_, ...lines) => {
  const { profiles, problems } = read(...lines, 'path: {supplier}/{{ year }}-{Due_Date}');
  expect(problems).toEqual([]);
  expect(profiles).toMatchObject([
    {
      columns: [
        { name: 'Supplier', meaning: 'who' },
        { name: 'Due date', meaning: 'when' },
      ],
      path: [[{ column: 'Supplier' }], [{ mail: 'year' }, '-', { column: 'Due date' }]],
    },
  ]);
});

test('a column may hold what YAML would trip over, and keeps its place', () => {
  expect(read('columns:', '  Invoice #: as in: [A-1] or "B', '  2026: the year').profiles[0].columns).toEqual([
    { name: 'Invoice #', meaning: 'as in: [A-1] or "B' },
    { name: '2026', meaning: 'the year' },
  ]);
});

test.each([
  [[], /^Line 3: record needs columns; add/],
  [['columns:', 'Supplier: who'], /^Line 4: "columns" is empty; under it, start each line with a dash/],
  [['columns:', '  Sum: a', '', '  sum: b'], /^Line 7: There are two columns called "sum"; rename one/],
  [['columns:', '- : who'], /^Line 5: This column has no name/],
  [[`columns: ${Array.from({ length: 21 }, (_, n) => `C${n}`)}`], /^Line 4: There are 21 columns; keep at most 20/],
  [
    ['columns: Supplier', 'path: {Suplier}/{year}'],
    /^Line 5: "path" has "\{Suplier\}".*use any of \{Supplier\}, \{year\}/,
  ],
  [['columns: Supplier', 'path: Bills/{year'], /^Line 5: "path" has "\{year"/],
  [['columns: Supplier', 'path: ../{year}'], /^Line 5: "path" names folders inside/],
])('the mistake in %j is given with its file, line and cure', (lines, message) => {
  expect(read(...lines).problems.filter(({ level }) => level === 'problem')).toEqual([
    { level: 'problem', subject: 'agents/bills/agent.md', message: expect.stringMatching(message) },
  ]);
});
