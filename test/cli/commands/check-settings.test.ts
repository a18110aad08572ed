import { scratchFolder } from '../scratch';
import { mailroom } from './mailroom';

const check = (...settings: string[]) =>
  mailroom([
    'check',
    '--folder',
    scratchFolder({ 'user.md': 'Mia sells tea.' }),
    ...settings.flatMap((each) => ['--set', each]),
  ]);

test('check names every wrong --set once', () => {
  const { status, stdout } = check('BATCH_SIZE=ten', 'LABEL_RULES=ben@example.org: urgent', 'MODEL_PROVIDER=opnai');
  for (const part of ['BATCH_SIZE is "ten"', '"urgent"', '"opnai"', '3 problems']) expect(stdout).toContain(part);
  expect(status).toBe(1);
});

test('check passes good settings, and says that it cannot follow a link to Drive', () => {
  const link = 'https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345';
  const { status, stdout } = check('MODEL_PROVIDER=openai', 'BATCH_SIZE=5', `GLOBAL_KNOWLEDGE_FOLDER_URL=${link}`);
  expect(stdout).toMatch(/GLOBAL_KNOWLEDGE_FOLDER_URL\n.*not checked.*0 problems, 1 warning\./s);
  expect(status).toBe(0);
});
