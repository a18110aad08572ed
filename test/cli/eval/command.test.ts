import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { evaluate } from '../../../src/cli/eval/evaluate';
import { scoresOf } from '../../../src/cli/eval/report';
import { openSet } from '../../../src/cli/eval/sets';

const folder = mkdtempSync(join(tmpdir(), 'mailroom-eval-'));
afterAll(() => rmSync(folder, { recursive: true }));

const set = join(folder, 'cases.yaml');
const saved = join(folder, 'run.json');
const people = { from: 'Ben <ben@example.org>', to: 'mia@example.com' };
const cases = [
  { id: 'asks', label: 'reply_needed', subject: 'Tea', body: 'Hi Mia, what is the price?', questions: [['price']] },
  // No rule can see that this one wants an answer.
  { id: 'hints', label: 'reply_needed', subject: 'Shop', body: 'The shop is closed.', questions: [['shop']] },
  {
    id: 'news',
    label: 'summarize',
    subject: 'This week',
    body: 'The harvest in Assam has ended early.',
    headers: { 'List-Id': '<news.example.org>', 'List-Unsubscribe': '<https://example.org/leave>' },
  },
];
writeFileSync(set, JSON.stringify(cases.map((each) => ({ ...people, ...each }))));

const mailroomEval = (...args) =>
  spawnSync(process.execPath, ['dist/cli.js', 'eval', ...args], { encoding: 'utf8', env: {} });

describe('with no model', () => {
  let printed: string;
  let run: ReturnType<typeof JSON.parse>;
  beforeAll(() => {
    printed = mailroomEval(set, '--save', saved).stdout;
    run = JSON.parse(readFileSync(saved, 'utf8'));
  });

  test('missed replies come first, with their interval', () => {
    expect(printed).toMatch(/Sorting\n +reply_needed missed +50% \(1 of 2; 9% to 91%\)/);
    expect(run.scores.sorting.labels[0]).toMatchObject({
      precision: { count: 1, of: 1 },
      sortedAs: { reply_needed: 1, review: 1 },
    });
  });

  test('a wrongly sorted case still gets its draft, and an outline answers nothing', () => {
    expect(run.scores.drafts).toMatchObject({ drafted: { count: 2 }, answered: { count: 0 }, leftOpen: { count: 1 } });
  });

  test('the digest is kept, and its item is found', () => {
    expect(run.cases[2].digest).toMatchObject({ coverage: 'summarised', text: cases[2].body });
    expect(run.digests[0].text).toContain('This week');
  });

  test('two saved runs are compared case by case', () => {
    const changed = structuredClone(run);
    changed.cases[0].draft.questions = ['missed'];
    changed.cases[1].sorting.label = 'reply_needed';
    const other = join(folder, 'other.json');
    writeFileSync(other, JSON.stringify(changed));
    const { stdout } = mailroomEval('--compare', saved, other);
    expect(stdout).toContain('Better: 1 case\n  hints: label: review → reply_needed');
    expect(stdout).toContain('Worse: 1 case\n  asks: question 1: left open → missed');
  });
});

test('a file that cannot be saved is refused before any work', () => {
  const { status, stderr } = mailroomEval(set, '--save', join(folder, 'nowhere', 'run.json'));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .*cannot be written/)]);
});

test('a dry run is refused, not scored as missing everything', () => {
  const { status, stderr } = mailroomEval(set, '--set', 'DRY_RUN=true');
  expect([status, stderr]).toEqual([1, expect.stringContaining('nothing to score')]);
});

test('a model that leaves every mail out shows as fallbacks and bare items, with its tokens', () => {
  const body = JSON.stringify({
    candidates: [{ content: { parts: [{ text: '{"emails":[]}' }] }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 300, candidatesTokenCount: 3 },
  });
  const model = (requests) => requests.map(() => ({ status: 200, body }));
  const plan = { owners: ['mia@example.com'], settings: { GEMINI_API_KEY: 'test-key' }, model };
  const evaluation = evaluate(openSet(set).cases, ['sorting', 'digest'], plan);
  const { sorting, digest, per100Mails } = scoresOf(evaluation);
  expect(sorting).toMatchObject({ fallbacks: { count: 3, of: 3 }, missedReplies: { count: 2 } });
  expect(digest).toMatchObject({ listed: { count: 1 }, summarised: { count: 0 } });
  expect(evaluation.costs[0].modelCalls).toBeGreaterThan(0);
  expect(per100Mails[0].inputTokens).toBe(evaluation.costs[0].modelCalls * 10_000);
});
