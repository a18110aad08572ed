import { QUESTION_PDF } from '../files/samples';
import { alerts, mailFor, question } from '../promises/observations';
import { sandbox } from '../support/account';

test('a sender whose address fits no URL holds up no mail', () => {
  const odd = { ...question, from: `${'+a'.repeat(600)}@example.org` };
  const other = mailFor('todo', 'Other');
  const account = sandbox().run().receive(odd).run(5).receive(other).run();
  expect([account.labelsOf(odd), account.labelsOf(other), alerts(account)]).toEqual([['reply_needed'], ['todo'], []]);
  expect(account.lastExecution.value).toMatchObject({ state: 'done' });
});

test('a sent draft that Gmail still hands out is not deleted by an undo', () => {
  const account = sandbox({ quirks: ['sent-drafts-linger'] })
    .receive(question)
    .run();
  const draft = account.onlyDraft();
  const sendsMeanwhile = ({ name }) => {
    if (name.includes(`drafts/${draft.draftId}`) && account.drafts().length > 0) account.owner.send(draft);
    return undefined;
  };
  const { requests } = account.execute('undoLastRun', { faults: sendsMeanwhile });
  expect(account.messagesOf(question)).toHaveLength(2);
  expect(requests.filter(({ method }) => method === 'DELETE')).toEqual([]);
});

test("a killed conversion's file is removed although Drive's first page is empty", () => {
  const mail = { text: 'See the attached.', attachments: [{ filename: 'a.pdf', content: QUESTION_PDF }] };
  const account = sandbox({ quirks: ['empty-pages'] })
    .run()
    .receive(mail);
  account.attempt(({ name }) => (/upload\/drive/.test(name) ? { kind: 'kill-after' } : undefined));
  expect(account.run(4).drive.files()).toEqual([]);
});
