import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { follow } from '../../scripts/docs/follow';
import { problemsInManual, readPage } from '../../scripts/docs/pages';
import { withCurrentTables } from '../../scripts/docs/tables';

const scratch = mkdtempSync(join(tmpdir(), 'mailroom manual '));
afterAll(() => rmSync(scratch, { recursive: true }));

function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

describe('the manual', () => {
  test('has no dead link, and is short enough', () => {
    expect(problemsInManual('.')).toEqual([]);
  });

  test('lists every page in the README', () => {
    const pages = readdirSync('docs').filter((name) => name.endsWith('.md'));
    expect(pages.filter((page) => !readPage('README.md').includes(`(docs/${page})`))).toEqual([]);
  });

  test('has the current settings; if not, run `npm run docs:tables`', () => {
    expect(readPage('docs/settings.md')).toBe(withCurrentTables(readPage('docs/settings.md')));
  });

  test('gives a reason for every scope', () => {
    const scopes = JSON.parse(readPage('appsscript.json')).oauthScopes;
    const page = readPage('docs/privacy.md');
    expect(scopes.filter((scope) => !page.includes(`| \`${scope.split('/').at(-1)}\` |`))).toEqual([]);
  });

  test('has every page that the source names', () => {
    const sources = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.ts'));
    const named = sources.flatMap((path) => readPage(join('src', path)).match(/\b(docs|examples)\/[\w/-]+\.md/g) ?? []);
    expect(named).toContain('docs/writing-an-agent.md');
    for (const page of named) expect(readPage(page)).toMatch(/^# /);
  });
});

describe('the check fails on', () => {
  test('a missing page, anchor or picture, and a link out of the package', () => {
    const dead = ['docs/gone.md', 'docs/a.md#gone', '#gone', '../', 'docs/gone.png'];
    const root = folderWith({
      'README.md': `[a](docs/a.md#the-try-command) [b](${dead[0]}) [c](${dead[1]})\n\n| x |\n|---|\n| [d](${dead[2]}) [e](${dead[3]}) |\n\n<img src="${dead[4]}">`,
      'docs/a.md': '# The `try` command\n\n```sh\n# Gone\n```\n',
    });
    expect(problemsInManual(root)).toEqual(dead.map((link) => `README.md links to ${link}, which is not there.`));
  });

  test('one word too many', () => {
    const withWords = (count) => folderWith({ 'README.md': 'word '.repeat(count - 1), 'docs/a.md': 'word' });
    expect(problemsInManual(withWords(18_000))).toEqual([]);
    expect(problemsInManual(withWords(18_001))).toEqual([expect.stringContaining('18001 words')]);
  });

  test.each([
    ['a command that fails', '```sh\nexit 3\n```', 'ended with 3'],
    ['a result that is not printed', '```sh\necho one\n```\n\n```text\ntwo\n```', 'promises "two"'],
    ['a file without a name', 'Save this.\n\n```ts\n1;\n```', 'No file is named'],
    ['a page without commands', 'Nothing to do.', 'no commands'],
  ])('%s', async (_, page, message) => {
    await expect(follow(page, folderWith())).rejects.toThrow(message);
  });

  test('a table that is out of date', () => {
    const current = withCurrentTables('<!-- generated: settings --><!-- end -->');
    expect(current).toContain('`DRY_RUN`');
    expect(withCurrentTables(current.replace('`DRY_RUN`', '`WET_RUN`'))).toBe(current);
  });
});
