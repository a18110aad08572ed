import { lively, TASK_APP } from './every-agent';
import { archivedThreads, BULK, settle } from './forgetting';
import { mailFor, many, question, reportOf } from './observations';

// overflow.long.test.ts has the other ways in which a table fills.

const request = { to: 'ana@example.org', subject: 'Crates', text: 'Could you send the crates?' };
const quiet = (settings = {}) => lively({ recordModel: false, settings }).run(2);

describe.each([
  ['labels', (account, old) => old.map((id) => account.owner.label(id, 'review'))],
  ['new mail', (account) => account.receive(...many(BULK, () => mailFor('review')))],
])('among a flood of %s', (_, flood) => {
  test('an awaited answer, a hand-made label and a reply are all acted on', () => {
    const account = quiet({ TODO_FORWARDER_EMAIL: TASK_APP });
    const old = archivedThreads(account, BULK);
    account.owner.compose(request);
    account.receive(question, mailFor('review', 'By hand'), mailFor('review', 'Task')).run();
    expect(account.labelsOf('Crates')).toEqual(['awaiting_reply']);

    account.receive({ inReplyTo: 'Crates', from: 'ana@example.org', text: 'They are on their way.' });
    account.owner.label('By hand', 'reply_needed');
    account.owner.label('Task', 'todo');
    account.owner.reply(question);
    flood(account, old);
    settle(account);

    expect(account.labelsOf('Crates')).toEqual(['review']);
    expect(account.labelsOf('By hand')).toEqual(['reply_needed']);
    expect(account.labelsOf(question)).toEqual([]);
    expect(account.drafts().map(({ subject }) => subject)).toEqual(['Re: By hand']);
    expect(account.sent().map(({ subject }) => subject)).toEqual([expect.stringContaining('Task')]);
    expect(reportOf(account).problems).toEqual([]);
  });
});
