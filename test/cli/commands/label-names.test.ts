import { mailroom } from './mailroom';

const RENAMED = ['--set', 'LABEL_PARENT=AI', '--set', 'LABEL_NAMES=reply_needed: To answer'];

test('try --json gives the keys, whatever the labels are called', () => {
  const labelsWith = (...options) =>
    JSON.parse(mailroom(['try', '--json', '--limit', '6', ...options]).stdout).threads.map(({ labels }) => labels);
  const renamed = labelsWith(...RENAMED);
  expect(renamed).toContainEqual(['reply_needed']);
  expect(renamed).toEqual(labelsWith());
});

test('prompt finds the label that an agent waits for under its new name', () => {
  expect(mailroom(['prompt', 'reply-drafter', '--limit', '6', ...RENAMED]).stdout).toContain('=== EMAIL DATA ===');
});
