import { templateReply } from '../../../src/drafting/writer';
import { plainMessage } from '../../support/plain-message';

const outline = (text, fields = {}, earlierQuestions = []) =>
  templateReply({ message: plainMessage(text, fields), earlierQuestions, signOffName: 'Mia' });

test('each question gets a gap, earlier ones first and none twice', () => {
  const text = 'Hi Mia,\n\nHow are you? Is the hall free? We loved it. What does it cost?';
  expect(outline(text, {}, ['Is there parking?', 'Is the hall free?']).split('\n\n')).toEqual([
    'Hi Ben,',
    '> Is there parking?\n[Your answer]',
    '> Is the hall free?\n[Your answer]',
    '> What does it cost?\n[Your answer]',
    'Best regards,\nMia',
  ]);
});

test('with no question there is one gap, and with no name the closing stands alone', () => {
  const message = plainMessage('Here are the photos.');
  expect(templateReply({ message, earlierQuestions: [], signOffName: undefined })).toBe(
    'Hi Ben,\n\n[Your answer]\n\nBest regards,',
  );
});

test("the outline is in the message's language, not its footer's", () => {
  expect(outline('Passt dir Dienstag?\n\nThis email is confidential and is for the addressee alone.')).toBe(
    'Hallo Ben,\n\n> Passt dir Dienstag?\n[Antwort einfügen]\n\nViele Grüße\nMia',
  );
  expect(outline('納期はいつですか。', { from: { name: '田中 健', email: 'ken@example.jp' } })).toBe(
    '田中様\n\n> 納期はいつですか。\n[回答を記入]\n\nよろしくお願いいたします。\nMia',
  );
});

test("the sender's brackets do not pass for gaps", () => {
  expect(outline('Is [plan B] ready?').match(/\[.*?\]/g)).toEqual(['[Your answer]']);
});

test.each([
  ['Okafor, Ben', 'Hi Ben,'],
  ['Ben Okafor, PhD', 'Hi Ben,'],
  ['Dr. Ben Okafor (Acme)', 'Hi Ben,'],
  ['Ben from Acme Support', 'Hi Ben,'],
  ['OKAFOR Ben', 'Hi Ben,'],
  ['Acme Support', 'Hello,'],
  ['Mr Okafor', 'Hello,'],
  ['B. Okafor', 'Hello,'],
  ['ben@example.org', 'Hello,'],
  ['', 'Hello,'],
])('a sender shown as %j is greeted with %j', (name, greeting) => {
  expect(outline('Is it free?', { from: { name, email: 'ben@example.org' } }).split('\n')[0]).toBe(greeting);
});

test('a web form is answered by greeting the person in Reply-To', () => {
  const from = { name: 'Website', email: 'noreply@example.net' };
  const replyTo = [{ name: 'Ana Silva', email: 'ana@example.org' }];
  expect(outline('Is it free?', { from, replyTo })).toMatch(/^Hi Ana,/);
});
