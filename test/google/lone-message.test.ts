import { sandbox } from '../support/account';

const question = () => ({ subject: 'Lunch', text: 'Is Monday good?' });
const threadReads = ({ lastExecution }) => lastExecution.requests.filter(({ url }) => /threads\/\w+\?format/.test(url));

test('a thread of one new message is answered without a look at the thread', () => {
  const account = sandbox().run().receive(question()).run();
  expect(account.drafts()).toHaveLength(1);
  expect(threadReads(account)).toEqual([]);
});

test('a draft that the owner began before it was sorted is seen all the same', () => {
  const account = sandbox().run().receive(question());
  account.owner.beginDraft('Lunch', 'Mine.');
  expect(account.run().onlyDraft().text).toContain('Mine.');
});

test('a second message that is rescued from spam is the one that is answered', () => {
  const account = sandbox().run().receive(question()).run();
  account.advance(1000).deliver({ inReplyTo: 'Lunch', text: 'Or is Friday better?', labels: ['SPAM'] });
  account.run().owner.unlabel('Lunch', 'SPAM');
  account.owner.discard(account.onlyDraft());
  account.run().owner.unlabel('Lunch', 'reply_needed');
  account.run().owner.label('Lunch', 'reply_needed');
  expect(account.run().onlyDraft().text).toContain('This answers: Or is Friday');
});
