import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/cli/trial/package-paths';
import { shown } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { build, copyOfCheckout } from '../support/checkout';
import { DAY, QUESTION, script } from './follow-up/following';

/** Builds a copy of the checkout from which the agent's folder and its line have been deleted. */
function buildWithout(id: string) {
  const root = copyOfCheckout();
  rmSync(join(root, 'src/agents', id), { recursive: true });
  const list = join(root, 'src/agents/index.ts');
  writeFileSync(list, readFileSync(list, 'utf8').replace(new RegExp(`^.*'\\./${id}/.*\n`, 'm'), ''));
  build(root);
  return root;
}

/** Ben asks something, the owner asks something, and a week passes. */
function use(root: string) {
  const account = sandbox({ bundle: join(root, 'dist/apps-script'), script });
  const welcome = account.addOn.openHome();
  const asked = account.setup().run().deliver({ subject: 'Lunch', text: 'Can we meet on Friday?' });
  const sent = account.owner.compose(QUESTION);
  account
    .run()
    .advance(7 * DAY)
    .run();

  const cards = [
    welcome,
    account.addOn.openMessage(asked.id),
    account.addOn.openMessage(sent.id),
    account.addOn.openHome(),
    account.addOn.choose('Settings'),
  ];
  return {
    labels: [asked, sent].map((message) => account.labelsOf(message)),
    drafted: account.drafts().map(({ subject }) => subject),
    problems: account.executions.flatMap(({ value }) => value?.problems ?? []),
    sidebar: JSON.stringify(cards.map(shown)),
  };
}

const TRACES = {
  'follow-up': /Follow-ups|FOLLOW_UP|awaiting_reply|nudge/i,
  'reply-drafter': /drafter|Draft a reply|drafts replies|Refine|outline/i,
};

test('with every agent, the sidebar shows both', () => {
  const { sidebar } = use(packagePath('.'));
  for (const trace of Object.values(TRACES)) expect(sidebar).toMatch(trace);
});

test.each([
  ['follow-up', { labels: [['reply_needed'], []], drafted: ['Re: Lunch'] }],
  ['reply-drafter', { labels: [['reply_needed'], ['awaiting_reply']], drafted: ['Re: Crates'] }],
])('without the folder and the line of %s, the rest works and the sidebar has no trace of it', (id, expected) => {
  const root = buildWithout(id);
  const { sidebar, ...done } = use(root);
  expect(done).toEqual({ ...expected, problems: [] });
  expect(sidebar).not.toMatch(TRACES[id]);

  const mail = packagePath('test/fixtures/mail/helpdesk-1-question.eml');
  const printed = execFileSync(
    process.execPath,
    ['dist/cli.js', 'try', mail, '--set', 'MODEL_PROVIDER=none', '--json'],
    { cwd: root, stdio: 'pipe' },
  );
  expect(JSON.parse(String(printed)).threads).toHaveLength(1);
});
