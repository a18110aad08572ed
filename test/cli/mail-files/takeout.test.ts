import { join } from 'node:path';
import { openMail } from '../../../src/cli/mail-files/open-mail';
import { mailroom } from '../commands/mailroom';
import { scratchFile } from '../scratch';
import { eml, mbox } from './saved-mail';

const exported = (...labels: string[]) =>
  openMail(scratchFile('all.mbox', mbox(...labels.map((each) => eml({ 'X-Gmail-Labels': each })))));

test('in a Catalan export, binned mail and drafts are left alone', () => {
  const { stdout } = mailroom(['try', join(__dirname, '../../fixtures/mail/takeout-catalan.mbox'), '--json']);
  const { threads, problems } = JSON.parse(stdout);
  expect(threads.map(({ messages }) => messages[0].subject)).toEqual(['Kept', 'Asked']);
  expect(threads[0].labels).toEqual(['reply_needed']);
  expect(problems).toEqual([]);
});

test.each([
  ['Hungarian', 'Kuka', 'Piszkozatok', 'Levélszemét', 'Elküldött levelek'],
  ['Greek', 'Κάδος απορριμμάτων', 'Πρόχειρα', 'Ανεπιθύμητα', 'Απεσταλμένα'],
  ['Arabic', 'المهملات', 'المسودّات', 'الرسائل غير المرغوب فيها', 'البريد المرسَل'],
  ['Persian', 'حذف\u200cشده\u200cها', 'پیش\u200cنویس\u200cها', 'هرزنامه', 'ارسال\u200cشده'],
  ['Vietnamese', 'Thùng rác'.normalize('NFD'), 'Thư nháp', 'Thư rác', 'Đã gửi'],
])('the bin, drafts, spam and sent mail are known in %s', (_, ...labels) => {
  expect(exported(...labels).messages.map(({ place }) => place)).toEqual(['trash', 'draft', 'spam', 'sent']);
});

test("the owner's own label is not taken for another language's bin", () => {
  expect(exported('Posteingang,Kuka').messages[0].place).toBeUndefined();
});

test('an export in an unknown language gets a warning with the cure', () => {
  expect(exported('Pouaka', 'Ipupara', 'Spam').problems).toEqual([
    { source: 'all.mbox', message: expect.stringContaining('set Gmail to English') },
  ]);
});
