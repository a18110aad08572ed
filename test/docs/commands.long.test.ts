import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { follow, run, sectionOf } from '../../scripts/docs/follow';
import { readPage } from '../../scripts/docs/pages';
import { PAGES_WITH_TABLES, withCurrentTables } from '../../scripts/docs/tables';

const scratch = mkdtempSync(join(tmpdir(), 'mailroom recipes '));
afterAll(() => rmSync(scratch, { recursive: true }));

test.each(PAGES_WITH_TABLES)('%s has current tables; if not, run `npm run docs:tables`', (page) => {
  expect(readPage(page)).toContain('<!-- generated: ');
  expect(readPage(page)).toBe(withCurrentTables(readPage(page)));
});

// Each recipe must also work alone. The third needs the npm registry, so only `npm run check:package` follows it.
describe('the recipe', () => {
  function followRecipe(heading, edit = (text) => text) {
    const folder = mkdtempSync(join(scratch, 'recipe-'));
    symlinkSync(resolve('dist'), join(folder, 'dist'), 'junction');
    return follow(edit(sectionOf(readPage('docs/recipes.md'), heading)), folder);
  }

  test.each(['Bills to a sheet', 'A support alias with its own knowledge'])('"%s" runs as written', async (heading) => {
    const folder = await followRecipe(heading);
    expect(run('node dist/cli.js check --folder Mailroom', folder)).toContain('0 problems, 0 warnings');
  });

  test('for an alias keeps the policy from mail to another address, as it says', async () => {
    const toMia = (text) => text.replace('To: support@', 'To: mia@').replace('from support@', 'from mia@');
    await expect(followRecipe('A support alias with its own knowledge', toMia)).rejects.toThrow(
      'The page promises "You can return an unopened tin within 30 days."',
    );
  });
});
