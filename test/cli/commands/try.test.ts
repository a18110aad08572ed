import { cpSync } from 'node:fs';
import { eml, mbox } from '../mail-files/saved-mail';
import { scratchFile, scratchFolder } from '../scratch';
import { loopbackServer } from '../trial/loopback-server';
import { mailroom } from './mailroom';

const question = (headers = {}) => eml(headers, 'Hi Mia,\n\nCould you tell me when the order ships?\n\nBen');

function tryJson(path, flags = [], env = {}) {
  const run = mailroom(['try', path, '--json', ...flags], env);
  return { ...run, ...JSON.parse(run.stdout) };
}

test('with no arguments, one screen says what matters in the sample, then the counts', () => {
  const { status, stdout } = mailroom(['try']);
  expect(stdout).toMatch(
    /\nOverdue +Fri 4 Dec +Reminder: invoice 7714.*\nDue soon.*\nImportant.*Clara Whitfield +draft ready.*\nSorted +\d+ messages.*8 drafts written.*BW-20931\.pdf .*£642\.00.*--all/s,
  );
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(24);
  expect(status).toBe(0);
});

test('a long list of overdue threads hides neither the other groups nor what was archived', () => {
  const on = { Date: 'Mon, 14 Dec 2020 09:00:00 +0000' };
  const asks = (subject, day) => eml({ ...on, Subject: subject }, `Please sign the form by ${day} December 2020.`);
  const late = Array.from({ length: 30 }, (_, at) =>
    eml(
      { Date: 'Tue, 1 Dec 2020 09:00:00 +0000', Subject: `${'長い件名'.repeat(20)} ${at}` },
      'Please sign the form by 4 December 2020.',
    ),
  );
  const noise = eml({ ...on, From: 'noise@example.net' }, 'Nothing new.');
  const file = scratchFile('a.mbox', mbox(...late, asks('The lease', 16), noise));
  const { stdout } = mailroom(['try', file, '--set', 'LABEL_RULES=noise@example.net: archive']);
  expect(stdout).toMatch(/and 23 more\nDue soon +Wed 16 Dec +The lease.*1 thread archived/s);
  expect(stdout).toMatch(/^Overdue +Fri 4 Dec +[長い件名]{24}… /m);
});

test('a mail or two are shown in full without being asked', () => {
  expect(mailroom(['try', scratchFile('a.eml', question())]).stdout).toMatch(/asks you.*── Drafts.*Hi Ben/s);
});

test("a broken agent is reported, and the others' mails are still sent once", () => {
  const folder = scratchFolder({ 'agents/broken/agent.md': '---\nlabel: [oops\n---\n' });
  cpSync('examples/folder', folder, { recursive: true });
  const { status, stdout } = mailroom(['try', '--json', '--folder', folder]);
  const { sent, problems } = JSON.parse(stdout);
  expect(sent.map(({ subject }) => subject)).toEqual([
    'Mailroom: Something needs your attention',
    'Mailroom: Bills',
    'Mailroom: Digest for Friday 11 December',
  ]);
  expect(problems).toEqual([{ source: '', message: expect.stringContaining('agents/broken/agent.md: Line 2') }]);
  expect(status).toBe(1);
});

test('--all lists how the sample is sorted, drafted for and digested without a model', () => {
  const { status, stdout } = mailroom(['try', '--all']);
  for (const part of ['No model is configured', '── reply_needed', '── summarize', '── Drafts', '── Digests'])
    expect(stdout).toContain(part);
  expect(stdout).toMatch(/── Overdue ─+\n+ {2}Reminder: invoice 7714.*── Due soon.*── Important.*── reply_needed/s);
  expect(stdout).toMatch(/## Overdue\s+│\s+│ - Reminder: invoice 7714/);
  expect(stdout).not.toContain('── Problems');
  expect(status).toBe(0);
});

test('--json gives only the result, and says on standard error what was assumed', () => {
  const folder = scratchFolder({ 'a.EML': question({ Subject: 'My order' }), 'broken.eml': '' });
  const { status, stdout, stderr } = tryJson(folder, ['--set', 'batch_sise=5']);
  expect(JSON.parse(stdout)).toEqual({
    threads: [
      {
        id: expect.any(String),
        labels: ['reply_needed'],
        reason: expect.stringMatching(/\w/),
        due: null,
        importance: 'normal',
        archived: false,
        messages: [
          {
            source: 'a.EML',
            from: 'ben@example.org',
            subject: 'My order',
            text: expect.stringContaining('order ships?'),
          },
        ],
        draft: {
          from: 'mia@example.com',
          to: ['ben@example.org'],
          cc: [],
          subject: 'Re: My order',
          text: expect.any(String),
        },
      },
    ],
    sent: [expect.objectContaining({ text: expect.stringContaining('## You owe a reply\n\n- My order') })],
    rows: [],
    files: [],
    notices: [],
    tasks: [],
    problems: [{ source: 'broken.eml', message: expect.stringContaining('is empty') }],
    usage: {
      executions: expect.any(Number),
      gmailUnits: expect.any(Number),
      modelCalls: 0,
      inputTokens: 0,
      outputTokens: 0,
    },
  });
  expect(stderr).toMatch(/owner to be mia@example.com.*BATCH_SISE.*BATCH_SIZE.*MODEL_PROVIDER=none/s);
  expect(status).toBe(0);
});

test('a setting that is given twice gets a warning, which does not repeat its value', () => {
  const twice = ['--set', 'LABEL_RULES=@a.example: todo', '--set', 'label_rules=@b.example: todo'];
  const { stderr } = mailroom(['try', scratchFile('a.eml', question()), ...twice]);
  expect(stderr).toContain('LABEL_RULES is set twice');
  expect(stderr).not.toContain('.example');
});

test('control characters in mail do not reach the terminal', () => {
  const file = scratchFile(
    'a\u001b[2J.eml',
    eml({ Subject: '=?UTF-8?Q?Hi=1B]0;x=07=C2=9B?=' }, 'Can you\u001b[31m come?\b'),
  );
  for (const args of [
    ['try', file],
    ['try', file, '--json'],
    ['try', `${file}.missing`],
    ['prompt', 'categorizer', file],
  ]) {
    const { stdout, stderr } = mailroom(args);
    expect(stdout + stderr).toMatch(/Hi|does not exist/);
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});

test.each([
  [['try', 'no such.mbox'], 'no such.mbox does not exist'],
  [['try', '--limit', 'ten'], 'Use a whole number'],
  [['try', '--owner', 'mia'], '--owner is "mia"'],
  [['try', '--set', 'DRY_RUN'], '--set needs a name and a value'],
  [['try', '--limit', '1', '--set', 'BATCH_SIZE=ten'], 'BATCH_SIZE is "ten"'],
  [['try', '--folder', 'nowhere'], 'nowhere is not a folder'],
])('%j ends with one clear line', (args, message) => {
  const { status, stderr } = mailroom(args);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
  expect(status).toBe(1);
});

describe('with a model', () => {
  let server: Awaited<ReturnType<typeof loopbackServer>>;
  beforeAll(async () => {
    server = await loopbackServer((request, body, response) => {
      if (request.headers.authorization !== 'Bearer right-key') return response.writeHead(401).end('{}');
      const [, id] = /\{"id":"(\w+)"/.exec(JSON.parse(body).messages.at(-1).content);
      const content = JSON.stringify({ emails: [{ id, label: 'todo', reason: 'The server said so.' }] });
      const usage = { prompt_tokens: 700, completion_tokens: 20 };
      response.end(JSON.stringify({ choices: [{ finish_reason: 'stop', message: { content } }], usage }));
    });
  });
  afterAll(() => server.stop());

  const withKey = (key) =>
    tryJson(
      scratchFile('a.mbox', mbox(question())),
      ['--set', `MODEL_BASE_URL=${server.origin}/v1`, '--set', 'MODEL=m'],
      { OPENAI_API_KEY: key },
    );

  test('the key comes from the environment, and the answer decides the label', () => {
    const { threads, usage, stderr } = withKey('right-key');
    expect(threads).toMatchObject([{ labels: ['todo'], reason: 'The server said so.' }]);
    expect(usage).toMatchObject({ modelCalls: 1, inputTokens: 700, outputTokens: 20 });
    expect(stderr).toContain(`goes to m at ${new URL(server.origin).host}`);
  });

  test('a wrong key leaves the mail unlabelled, and is reported without being shown', () => {
    const { status, threads, problems, stdout, stderr } = withKey('wrong-key');
    expect(threads).toMatchObject([{ labels: [] }]);
    expect(problems[0].message).toContain('OPENAI_API_KEY');
    expect(stdout + stderr).not.toContain('wrong-key');
    expect(status).toBe(1);
  });
});

test('a folder that is given one level too deep gets a warning', () => {
  const { stderr } = mailroom(['try', scratchFile('a.eml', question()), '--folder', 'examples/folder/agents']);
  expect(stderr).toContain('warning: bills: Not read; Mailroom looks here for');
});
