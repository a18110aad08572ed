import { DAY, HOUR, sandbox } from '../../../src/testing';

const settings = { NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x' };
const urgent = (subject) => ({ subject, text: '[todo] [high] Please sign.' });
const texts = (account) => account.google.notices().map(({ text }) => text);

test('important new mail gives one notice, and a burst shares it', () => {
  const account = sandbox({ settings }).setup();
  account.receive(urgent('Lease'), urgent('Court'), { subject: 'Lunch', text: '[todo] Choose.' }).run(3);
  const [text, ...others] = texts(account);
  expect([/Lease/.test(text), /Court/.test(text), /Lunch/.test(text), others]).toEqual([true, true, false, []]);
});

test('what was there at the install, or piled up in a pause, gives none', () => {
  const account = sandbox({ settings }).receive(urgent('Before')).advance(HOUR).run(2);
  account.receive(urgent('Meanwhile')).advance(2 * DAY);
  expect([account.run(2).labelsOf('Meanwhile'), texts(account)]).toEqual([['todo'], []]);
});

test('setting the webhook announces nothing that came before', () => {
  const account = sandbox().setup().receive(urgent('Lease')).run();
  expect(texts(account.set(settings).run(2))).toEqual([]);
});

test('mail in the night waits for the morning', () => {
  const account = sandbox({ settings })
    .run()
    .advance(13 * HOUR);
  expect(texts(account.receive(urgent('Lease')).run())).toEqual([]);
  expect(texts(account.advance(12 * HOUR).run())).toEqual([expect.stringContaining('Lease')]);
});

test.each([
  ['---\nprivate: yes\n---\n', false],
  ['', true],
])('the reason is posted only if the sorter read nothing private: %j', (mark, isPosted) => {
  const reason = 'Ben offers less than our floor.';
  const script = ({ emails }) => ({
    emails: emails.map(({ id }) => ({ id, reason, label: 'todo', due: '', importance: 'high' })),
  });
  const account = sandbox({ settings, script }).setup();
  const { id, url } = account.drive.addFolder('Facts');
  account.drive.addFile({ name: 'floor.md', parent: id, content: `${mark}Our floor is 900.` });
  account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: url }).receive(urgent('Offer')).run(2);
  expect(account.modelCalls[0].user).toContain('Our floor is 900.');
  expect(texts(account).map((text) => [text.includes('Offer'), text.includes(reason)])).toEqual([[true, isPosted]]);
});

test('the subject stands apart from the reason', () => {
  expect(texts(sandbox({ settings }).setup().receive(urgent('Lease')).run(2))[0]).toMatch(/Ben Ortiz: Lease · \w/);
});
