import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/cli/trial/package-paths';
import { DAY } from '../../src/testing/sandbox/limits';
import { scratchFolder } from '../cli/scratch';
import { sandbox } from '../support/account';
import { BULK, settle } from './forgetting';
import { alerts, digests, mailFor, many, problemsOf, question, reportOf } from './observations';

let bundle: string;

beforeAll(() => {
  const root = scratchFolder();
  for (const part of [
    'src',
    'scripts',
    'test/fixtures/code-agents.ts',
    'package.json',
    'tsconfig.json',
    'appsscript.json',
  ])
    cpSync(packagePath(part), join(root, part), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(root, 'node_modules'), 'junction');
  appendFileSync(join(root, 'src/agents/index.ts'), "export * from '../../test/fixtures/code-agents';\n");
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root });
  bundle = join(root, 'dist/apps-script');
});

const seenBy = (account, id) =>
  account.executions
    .flatMap(({ value }) => value?.actions ?? [])
    .flatMap(({ agent, threadId }) => (agent === id ? [threadId] : []))
    .sort();

test('an agent without findWork sees each mail of an overflow once', () => {
  const account = sandbox({ bundle, settings: { LABEL_ENABLED: 'false' } }).run();
  const threads = many(BULK, () => ({})).map((email) => account.deliver(email).threadId);
  expect(seenBy(settle(account).run(), 'watcher')).toEqual(threads.sort());
});

test('findWork may always name the same threads, and each is offered once', () => {
  const account = sandbox({ bundle });
  const threads = many(400, () => ({ labels: ['Receipts'] })).map((email) => account.deliver(email).threadId);
  expect(seenBy(settle(account).run(2), 'finder')).toEqual(threads.sort());
});

test('an agent that remembers too much is refused, and the others go on', () => {
  const account = sandbox({ bundle }).run();
  account.receive(mailFor('summarize'), ...many(80, () => ({ labels: ['hoard'] }))).run();
  expect(problemsOf(account)).toContain('hoarder tried to remember more than its 48000 bytes');
  account.receive({ labels: ['hoard'] }).run();
  expect(alerts(account)).toHaveLength(1);
  expect(digests(account.advance(DAY).run())).toHaveLength(1);
  expect(account.google.userProperties.bytes()).toBeLessThan(100_000);
});

test('an agent can reach no write, and what it changes in its copy of a mail reaches no other agent', () => {
  const account = sandbox({ bundle }).run();
  account.receive({ ...question, from: 'ben@example.org', labels: ['INBOX', 'meddler'] }).run();
  expect(reportOf(account).actions[0]).toMatchObject({
    agent: 'meddler',
    reason: 'alreadyRead conversations hasRoomFor headers messages outlines ownReplies owner search withAttachments',
  });
  expect(account.modelCalls).toHaveLength(2);
  for (const { user } of account.modelCalls) expect(user).toContain(question.text);
  expect(JSON.stringify(account.onlyDraft().to)).toContain('ben@example.org');
});

test.each(['Bad', 'Worse'])(
  'a thread that an agent throws on (%s) holds up no other, and ends in onGiveUp',
  (subject) => {
    const account = sandbox({ bundle, settings: { LABEL_ENABLED: 'false' } }).run();
    const [before, bad, after] = ['First', subject, 'Last'].map((each) => ({ subject: each, labels: ['picky'] }));
    account.receive(before, bad, after).run();
    expect([before, bad, after].map((mail) => account.labelsOf(mail).includes('picked'))).toEqual([true, false, true]);
    expect(account.run().labelsOf(bad)).not.toContain('unpickable');
    expect(account.run().labelsOf(bad)).toContain('unpickable');
    expect(reportOf(account.run())).toMatchObject({ state: 'done', problems: [] });
  },
);

test('an outage in onLabel does not keep postLabel from the threads that the agent follows', () => {
  const account = sandbox({ bundle, settings: { LABEL_ENABLED: 'false' } }).run();
  const followed = account.deliver({ subject: 'Followed', labels: ['blocked'] });
  account.run().owner.unlabel(followed, 'blocked');
  account.receive({ subject: 'Blocked', labels: ['blocked'] }).run();
  expect(problemsOf(account)).toContain('The handbook cannot be read.');
  expect(seenBy(account, 'blocked')).toEqual([followed.threadId]);
});
