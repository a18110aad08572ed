import { createHash } from 'node:crypto';
import { allParts, bodyOf, parseMime } from '../../src/testing/sandbox/mime';
import { sandbox } from '../support/account';

const digest = (bytes: Buffer) => createHash('md5').update(bytes).digest('hex');

test('a forward too large for JSON is uploaded, and its file arrives intact', () => {
  const content = Buffer.alloc(5_000_000, 'a scan, with bytes beyond ASCII: ÿþ');
  const account = sandbox({ settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } }).run();
  const mail = account.deliver({ attachments: [{ filename: 'scan.pdf', mimeType: 'application/pdf', content }] });
  account.owner.label(mail, 'todo');
  const [forward, ...others] = account.run().sent();

  expect([forward?.attachments, others]).toEqual([['scan.pdf'], []]);
  const file = allParts(parseMime(forward.raw)).find(({ mimeType }) => mimeType === 'application/pdf');
  expect(digest(bodyOf(file))).toBe(digest(content));
});

test('a draft that quotes a very long mail is uploaded into its thread, beside ordinary drafts', () => {
  const account = sandbox().run();
  const log = 'The pump stopped at noon and was started again by the night shift.\n'.repeat(2500);
  const mails = ['', log, ''].map((text, n) =>
    account.deliver({ from: `p${n}@example.org`, text: `Can you look?\n\n${text}` }),
  );
  account.run();
  expect(mails.map((mail) => account.drafts(mail).length)).toEqual([1, 1, 1]);
  expect(account.lastExecution.requests.filter(({ url }) => url.includes('/upload/gmail/'))).toHaveLength(1);
});
