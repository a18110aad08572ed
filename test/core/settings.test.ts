import { sandbox } from '../support/account';

const setupError = (settings: Record<string, string>) => sandbox({ settings }).execute('setup').error?.message;

test.each([
  ['BATCH_SIZE', 'ten', 'BATCH_SIZE is "ten"; use a whole number from 1 to 50.'],
  ['BATCH_SIZE', '0', 'BATCH_SIZE is "0"; use a whole number from 1 to 50.'],
  ['BODY_CHARS', '1.500', 'BODY_CHARS is "1.500"; use a whole number from 50 to 50000.'],
  ['DRY_RUN', 'maybe', 'DRY_RUN is "maybe"; use true or false.'],
  ['RUN_EVERY_MINUTES', '7', 'RUN_EVERY_MINUTES is "7"; use one of 1, 5, 10, 15, 30, 60.'],
  ['TIME_ZONE', 'Berlin', 'TIME_ZONE is "Berlin"; use a name such as Europe/Berlin.'],
  ['SUMMARIZER_HOUR', '25', 'SUMMARIZER_HOUR is "25"; use a whole number from 0 to 23.'],
  [
    'DEFAULT_FALLBACK_LABEL',
    'inbox',
    'DEFAULT_FALLBACK_LABEL is "inbox"; use one of reply_needed, todo, review, summarize.',
  ],
  ['MAILROOM_FOLDER_URL', 'https://example.com/d/abc', 'use the link from the Share button in Google Drive.'],
  ['SUMMARIZER_DESTINATION_EMAIL', 'a@example.com\nBcc: b@example.org', 'use one email address'],
  ['SUMMARIZER_DESTINATION_EMAIL', 'A <a@example.com>, B <b@example.org>', 'use one email address'],
])('%s=%j is refused with its name, its value and the cure', (name, value, message) => {
  expect(setupError({ [name]: value })).toContain(message);
});

test('a key that cannot be used is named, and not shown', () => {
  expect(setupError({ GEMINI_API_KEY: 'secret with spaces' })).toBe(
    'GEMINI_API_KEY is not usable; use the key alone, without spaces or line breaks.',
  );
});

test.each(['True', ' TRUE\n', '"true"', '“yes”', 'on', '1', '\uFEFFtrue'])('DRY_RUN=%j is understood', (value) => {
  const email = {};
  const account = sandbox({ settings: { DRY_RUN: value } })
    .receive(email)
    .run();
  expect([account.modelCalls.length, account.labelsOf(email)]).toEqual([1, []]);
});

test.each([' 2 ', '02', '2.0', '２', "'2'"])('BATCH_SIZE=%j is two', (value) => {
  const account = sandbox({ settings: { BATCH_SIZE: value } })
    .receive({}, {}, {}, {})
    .run();
  expect(account.modelCalls.map(({ emails }) => emails.length)).toEqual([2, 2]);
});

test('a name in another case, or with a stray space, is the same setting; a blank value is unset', () => {
  const account = sandbox({ settings: { 'batch_size ': '1', BODY_CHARS: '  ' } })
    .receive({}, {})
    .run();
  expect(account.modelCalls).toHaveLength(2);
});

test("the user's own value overrides the shared one", () => {
  const account = sandbox({ settings: { BATCH_SIZE: '1' } });
  account.google.userProperties.set({ BATCH_SIZE: '5' });
  expect(account.receive({}, {}).run().modelCalls).toHaveLength(1);
});

test.each([
  'https://docs.google.com/document/d/ID/edit?usp=sharing',
  'https://docs.google.com/document/u/1/d/ID/edit?tab=t.0#heading=h.1',
  'https://drive.google.com/open?id=ID',
  ' <https://drive.google.com/file/d/ID/view> ',
  'docs.google.com/document/d/ID',
  'ID',
])('the Drive link %s is followed', (link) => {
  const account = sandbox();
  const { id } = account.drive.addFile({ name: 'Rules', content: 'Mail from the bank is always todo.' });
  account
    .set({ LABEL_INSTRUCTIONS_DOC_URL: link.replace('ID', id) })
    .receive({})
    .run();
  expect(account.modelCalls[0]?.user).toContain('Mail from the bank is always todo.');
});
