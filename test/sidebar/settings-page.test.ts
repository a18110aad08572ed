import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settingsPage } from '../../scripts/settings-page';

const read = (path: string) => readFileSync(join(__dirname, '../..', path), 'utf8').replaceAll('\r\n', '\n');

test('docs/settings.md is current; if not, run `npm run docs:settings`', () => {
  expect(read('docs/settings.md')).toBe(settingsPage());
});

test('the privacy page gives a reason for every scope', () => {
  const scopes: string[] = JSON.parse(read('appsscript.json')).oauthScopes;
  const page = read('docs/privacy.md');
  expect(scopes.filter((scope) => !page.includes(`| \`${scope.split('/').at(-1)}\` |`))).toEqual([]);
});
