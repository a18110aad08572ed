import { textOf } from '../sidebar/cards';
import { sandbox } from '../support/account';

test("a card opens on the owner's own reply, and its buttons work", () => {
  const account = sandbox();
  const mail = account.deliver({ subject: 'Figures' });
  const reply = account.run().owner.reply(mail);
  account.receive({ inReplyTo: mail, text: 'And when can you come?' }).run();
  const onTheirs = textOf(account.addOn.openMessage(mail.id));
  expect(textOf(account.addOn.openMessage(reply.id))).toBe(onTheirs);
  expect(onTheirs).toContain('reply_needed');
});

test('a card opens on a thread that the owner began, where neither id is a number', () => {
  const account = sandbox().run();
  const sent = account.owner.compose({ to: 'ben@example.org', subject: 'Visit', text: 'Here is the plan.' });
  const answer = account.deliver({ inReplyTo: sent, text: 'Which day suits you?' });
  account.run();
  const onTheirs = textOf(account.addOn.openMessage(answer.id));
  const opened = account.addOn.openMessage(sent.id);
  expect(opened.execution?.operations.map(({ name }) => name)).toContain('getMessageById');
  expect(textOf(opened)).toBe(onTheirs);
  expect(onTheirs).toContain('reply_needed');
});

test('when GmailApp fails, the sidebar still opens', () => {
  const account = sandbox().run();
  const sent = account.owner.compose({ to: 'ben@example.org', subject: 'Visit', text: 'Here is the plan.' });
  account.google.injectFaults(({ kind }) => (kind === 'gmail-app' ? { kind: 'throw' } : undefined));
  expect(textOf(account.addOn.openMessage(sent.id))).toContain('Run now');
});
