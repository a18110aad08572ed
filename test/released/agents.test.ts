import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../cli/scratch';
import { OWNER, sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';

// The fixtures are the first release's own code: what its new-agent wrote, and its manual's example under another name.

let root: string;
let bundle: string;

beforeAll(() => {
  root = scratchFolder();
  for (const part of ['src', 'compat', 'scripts', 'package.json', 'tsconfig.json', 'appsscript.json'])
    cpSync(part, join(root, part), { recursive: true });
  cpSync('test/fixtures/released-agents', join(root, 'src/agents'), { recursive: true });
  symlinkSync(join(process.cwd(), 'node_modules'), join(root, 'node_modules'), 'junction');
  appendFileSync(
    join(root, 'src/agents/index.ts'),
    "export { taskForwarder } from './task-forwarder/agent';\nexport { travelPlansAgent } from './travel-plans/agent';\n",
  );
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root });
  bundle = join(root, 'dist/apps-script');
});

test('they compile with their import paths, as does every name that the released agents imported', () => {
  const tsc = ['node_modules/typescript/bin/tsc', '-p', '.'];
  const { stdout, status } = spawnSync(process.execPath, tsc, { cwd: root, encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});

test('the scaffolded agent reports a thread that the owner labels, once', () => {
  const script = (call) => (call.schema.properties.report ? { report: 'It is due on Friday.' } : defaultAnswers(call));
  const account = sandbox({ bundle, script }).setup();
  const mail = account.deliver({ text: 'Please have it ready by Friday.' });
  expect(account.run().sent()).toEqual([]);
  account.owner.label(mail, 'travel-plans');
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: OWNER }], text: expect.stringContaining('due on Friday') }]);
});

test("the manual's agent forwards a todo once, and labels it", () => {
  const account = sandbox({ bundle, settings: { TASK_FORWARDER_EMAIL: 'tasks@example.net' } }).setup();
  const mail = account.deliver({ text: '[todo] Sign the form.' });
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: 'tasks@example.net' }] }]);
  expect(account.labelsOf(mail)).toEqual(['task-forwarded', 'todo']);
});
