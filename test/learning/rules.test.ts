import { parseRuleSetting } from '../../src/agents/categorizer/rules';
import { sandbox } from '../support/account';
import { newsletter, press, sortedAs, withOwnMemory } from './owner';

test.each([
  ['ben@example.org: todo', 'ben@example.org'],
  ['  Ben@Example.ORG:todo.', 'ben@example.org'],
  ['ben@example.org todo', 'ben@example.org'],
  ['ben@example.org\ttodo', 'ben@example.org'],
  ['ben@example.org,todo', 'ben@example.org'],
  ['- from Ben Ortiz <ben@example.org> → “todo”', 'ben@example.org'],
  ['1. [ben@example.org](mailto:ben@example.org) => todo # my boss', 'ben@example.org'],
  ['ｂｅｎ＠example.org：todo', 'ben@example.org'],
  ['@example.org->todo', '@example.org'],
  ['*@example.org - todo', '@example.org'],
  ['domain: example.org = todo;', '@example.org'],
  ['list news.example.org = todo', 'list news.example.org'],
  ['List-Id: Harbour News <news.example.org>: todo', 'list news.example.org'],
])('the rule %j is understood', (typed, source) => {
  expect(parseRuleSetting(typed)).toEqual([{ source, label: 'todo' }]);
});

test.each([
  'a@x.org: todo\r\n\r\n# Others\r\nb@x.org: todo',
  'a@x.org: todo; b@x.org: todo',
  'a@x.org -> todo, b@x.org -> todo',
  'a@x.org, b@x.org: todo',
])('%j is two rules', (typed) => {
  expect(parseRuleSetting(typed)).toEqual(['a@x.org', 'b@x.org'].map((source) => ({ source, label: 'todo' })));
});

test('the most specific rule decides, and the model is not asked', () => {
  const LABEL_RULES = `@example.org -> Reply needed
    @shop.example.org: summarise
    list news.example.org = review
    news@example.org: To-do`;
  const mails = [
    newsletter(),
    newsletter(undefined, { from: 'editor@example.org' }),
    { from: 'ana@mail.shop.example.org' },
    { from: 'ana@example.org' },
  ];
  const account = sandbox({ settings: { LABEL_RULES, REPLY_DRAFTER_ENABLED: 'false' } })
    .receive(...mails)
    .run();
  expect(mails.flatMap((mail) => account.labelsOf(mail))).toEqual(['todo', 'review', 'summarize', 'reply_needed']);
  expect(account.modelCalls).toEqual([]);
  expect(sortedAs(account, { from: 'ana@notexample.org' })).toEqual(['review']);
});

test.each([
  ['ben: todo', 'LABEL_RULES has the line "ben: todo"; use one rule a line, such as "ben@example.org: todo"'],
  ['ben@example.org: urgent', 'names the label "urgent"; use one of reply_needed, todo, review, summarize.'],
])('the wrong line %j is named, and stops only itself', (line, complaint) => {
  const account = sandbox()
    .setup()
    .set({ LABEL_RULES: `${line}\n@example.net: todo` });
  expect(sortedAs(account, {})).toEqual(['review']);
  expect(sortedAs(account, { from: 'ana@example.net' })).toEqual(['todo']);
  expect(press(account)).toContain(complaint);
  expect(account.call('doctor')).toMatchObject({ healthy: false });
  expect(account.logs().join()).toContain(complaint);
});

test('memory.md holds rules too, and its other lines reach the model when they bear on the mail', () => {
  const lines = [
    '\uFEFF# Sorting',
    '* ben@example.org: todo',
    '<!--',
    'ana@example.net: todo',
    '-->',
    'Wine offers are review.',
    'zoe@example.net is my landlady.',
  ];
  const account = withOwnMemory('categorizer', Buffer.from(lines.join('\r\n'), 'utf16le'));
  expect(sortedAs(account, {})).toEqual(['todo']);
  expect(sortedAs(account, { from: 'ana@example.net' })).toEqual(['review']);
  expect(account.modelCalls[0].user).toContain("=== THE OWNER'S NOTES ===\nWine offers are review.\n\n");
  expect(account.receive({ from: 'zoe@example.net' }).run().modelCalls[1].user).toContain('my landlady');
});

test.each([
  ['to Sales@Example.com: todo', [{ source: '', to: 'sales@example.com', label: 'todo' }]],
  ['Subject: "Re: invoice #12" → todo # bills', [{ source: '', subject: 'Re: invoice #12', label: 'todo' }]],
  ['subject final notice from @x.org: Important', [{ source: '@x.org', subject: 'final notice', label: 'important' }]],
  ['from a@x.org and to b@y.org: archive', [{ source: 'a@x.org', to: 'b@y.org', label: 'archive' }]],
  ['a@x.org: todo, important', ['todo', 'important'].map((label) => ({ source: 'a@x.org', label }))],
  ['to a@x.org, b@x.org: todo', ['a@x.org', 'b@x.org'].map((to) => ({ source: '', to, label: 'todo' }))],
  [
    'subject rent: todo, subject sale: archive',
    [
      { source: '', subject: 'rent', label: 'todo' },
      { source: '', subject: 'sale', label: 'archive' },
    ],
  ],
])('the rule %j is understood, with its conditions and outcomes', (typed, rules) => {
  expect(parseRuleSetting(typed)).toEqual(rules);
});
