import { eml } from '../mail-files/saved-mail';
import { scratchFile, scratchFolder } from '../scratch';
import { mailroom } from './mailroom';

const FOLDER = {
  'user.md': 'Mia sells tea.',
  'agents/Orders/agent.md': '---\nlabel: Orders\nwhen: An order.\nmay: [draft]\n---\nThank them for the order.',
};

function prompt(agent) {
  const mail = scratchFile('a.eml', eml({}, 'Can you send me ten tins?'));
  return mailroom(['prompt', agent, mail, '--folder', scratchFolder(FOLDER)]);
}

test.each(['categorizer', 'reply-drafter', 'summarizer', 'orders'])(
  'the prompt of %s is printed with its layers',
  (agent) => {
    const { status, stdout } = prompt(agent);
    expect(stdout).toMatch(/=== GLOBAL KNOWLEDGE ===.*Mia sells tea.*=== EMAIL DATA ===.*ten tins/s);
    expect(stdout).toMatch(/^GLOBAL KNOWLEDGE +\d+ +.*user\.md$/m);
    expect(stdout.includes('Thank them for the order')).toBe(agent === 'orders');
    expect(status).toBe(0);
  },
);

test('an unknown agent gets the names that there are', () => {
  const { status, stderr } = prompt('drafter');
  expect(stderr).toMatch(/no agent "drafter".*reply-drafter.*orders/);
  expect(status).toBe(1);
});

test('check passes a sound folder', () => {
  expect(mailroom(['check', '--folder', 'examples/folder'])).toMatchObject({
    status: 0,
    stdout: 'examples/folder: 0 problems, 0 warnings.\n',
  });
});

test('check lists every problem', () => {
  const folder = scratchFolder({
    'agents/bills/agent.md': '---\nlabel: Bills\nmay: [delete]\n---\nPay.',
    'agents/reply-drafter/soul.md': 'Be kind.\n{{ owner.nmae }}',
  });
  const { status, stdout } = mailroom(['check', '--folder', folder]);
  for (const part of ['agents/bills/agent.md', '"delete"', 'soul.md', 'nmae', '2 problems'])
    expect(stdout).toContain(part);
  expect(status).toBe(1);
});
