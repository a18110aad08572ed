import { tinyScript } from './tiny-script';

const { account, get } = tinyScript();
const file = { filename: 'plan.txt', mimeType: 'text/plain', content: 'The kiln is ready.' };
const ids = {
  first: account.deliver({ subject: 'Invoices', text: 'Green tea, please.' }).id,
  reply: account.advance(1000).deliver({ inReplyTo: 'Invoices', html: '<font>Black tea</font>' }).id,
  file: account.advance(1000).deliver({ text: 'See the file.', attachments: [file] }).id,
};

test.each([
  ['tea', ['reply', 'first']],
  ['invoice', []],
  ['{invoice invoices} green', ['first']],
  ['green black', []],
  ['"tea green"', []],
  ['font', []],
  ['kiln', ['file']],
  ['filename:plan', ['file']],
])('Gmail finds whole words in one message, newest first: %s', (query, expected) => {
  const { messages = [] } = get(`/messages?q=${encodeURIComponent(query)}`);
  expect(messages.map(({ id }) => id)).toEqual(expected.map((name) => ids[name]));
});
