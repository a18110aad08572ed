import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, runInContext } from 'node:vm';
import { parse } from 'acorn';

const folder = join(__dirname, '../dist/apps-script');
const code = readFileSync(join(folder, 'Code.js'), 'utf8');

test('the build holds the bundle and the manifest, and the bundle is under 1 MB', () => {
  expect(readdirSync(folder).sort()).toEqual(['Code.js', 'appsscript.json']);
  expect(Buffer.byteLength(code)).toBeLessThan(1_000_000);
});

test('the bundle is ES2019, and declares each entry point at the top level', () => {
  const { body } = parse(code, { ecmaVersion: 2019 });
  const declared = body.flatMap((node) => (node.type === 'FunctionDeclaration' ? [node.id.name] : []));
  expect(declared).toEqual(
    expect.arrayContaining(['setup', 'run', 'runEmailSummarizer', 'doctor', 'undoLastRun', 'uninstall']),
  );
});

test('it loads where there is no service at all, so loading makes no request', () => {
  expect(runInContext(`${code}; typeof run`, createContext({}))).toBe('function');
});
