import { eml } from '../mail-files/saved-mail';
import { scratchFolder } from '../scratch';
import { mailroom } from './mailroom';

test('--json gives the answer, its sources by file, and the cost of the question alone', () => {
  const folder = scratchFolder({ 'a.eml': eml({ Subject: 'Keys' }, 'The spare key is under the mat.') });
  const { status, stdout } = mailroom(['ask', 'Where are the spare keys?', folder, '--json']);
  expect(JSON.parse(stdout)).toEqual({
    answer: expect.stringContaining('under the mat'),
    sources: [{ source: 'a.eml', subject: 'Keys', quote: 'The spare key is under the mat.' }],
    usage: expect.objectContaining({ executions: 1, modelCalls: 0 }),
  });
  expect(status).toBe(0);
});

test("the sample's knowledge is searched too", () => {
  expect(mailroom(['ask', 'What is the price of shipping?']).stdout).toMatch(/\[\d\] shipping\.md/);
});

test('a table in a document is quoted row by row', () => {
  const { answer } = JSON.parse(mailroom(['ask', 'what does shipping cost?', '--json']).stdout);
  expect(answer).toContain('destination | time | price; United Kingdom | 2 working days | £4.50, free from £40;');
});
