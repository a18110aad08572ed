// What the owner sees where two features meet.
import { DAY, HOUR, sandbox } from '../../src/testing';
import { textOf } from '../sidebar/cards';
import { defaultAnswers, isSorting } from '../support/default-answers';
import { definition, withAgents } from './folder-agent/with-folder';
import { nextDigest } from './subscriptions/mailings';

const home = (account) => textOf(account.addOn.openHome());
const isListed = (account) => /needs? you/.test(home(account));
const withInvoices = (may = 'report', answer = {}) =>
  withAgents({ 'invoices/agent.md': definition(`may: ${may}`) }, answer).account;

function pressOn(account, mail, button) {
  account.addOn.openMessage(account.messagesOf(mail).at(-1).id);
  account.addOn.press(button);
}

describe('a deadline that has been met leaves the list', () => {
  const dated = (marks) => ({ subject: 'Figures', text: `Send them by 13 March 2026. [due 2026-03-13] ${marks}` });

  test('although the thread keeps its topic', () => {
    const account = withInvoices().receive(dated('[reply_needed] [high] [Invoices]')).run();
    expect(isListed(account)).toBe(true);
    account.owner.reply('Figures', 'Here they are.');
    expect([account.run().labelsOf('Figures'), isListed(account)]).toEqual([['Invoices'], false]);
    expect(nextDigest(account)).not.toContain('Figures');
  });

  test('although the todo was forwarded, and comes back with its label', () => {
    const account = sandbox({ settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } });
    account.receive(dated('[todo]')).run().owner.unlabel('Figures', 'todo');
    expect([account.run().labelsOf('Figures'), isListed(account)]).toEqual([['todo-forwarded'], false]);
    account.owner.label('Figures', 'todo');
    expect(home(account.run())).toContain('due Friday 13 March');
  });

  test('but not when the owner only moves it to review', () => {
    const account = sandbox().receive(dated('[todo]')).run();
    account.owner.label('Figures', 'review');
    expect(home(account.run())).toContain('due Friday 13 March');
  });
});

describe('a task in which a question is asked', () => {
  function asked(options = {}, text = 'Have you seen it?', runs = 1) {
    const account = sandbox(options).run();
    account.receive({ subject: 'Lease', text: 'Please sign the lease. [todo]' }).run();
    return account.receive({ inReplyTo: 'Lease', text }).run(runs);
  }
  function answered(account) {
    account.advance(1000).owner.reply('Lease', 'Yes, I have.');
    return account.run().labelsOf('Lease');
  }
  const withTasks = { optIns: ['tasks'], settings: { TASKS_ENABLED: 'true' } };

  test('is still to do after the reply, and its Google Task stays open', () => {
    const account = asked(withTasks);
    account.receive({ inReplyTo: 'Lease', text: 'Any news?' }).run();
    expect([account.labelsOf('Lease'), answered(account)]).toEqual([['reply_needed'], ['todo']]);
    expect(account.run().google.tasks.all()).toMatchObject([{ done: false }]);
  });

  test('is still to do when the reply comes before the next run', () => {
    expect(answered(asked({}, undefined, 0))).toEqual(['todo']);
  });

  test('stays gone once it is withdrawn', () => {
    expect(answered(asked({}, 'That is no longer needed. Are you free on Monday?'))).toEqual([]);
  });

  test('stays gone once it is ticked', () => {
    const account = asked(withTasks).advance(1000);
    account.google.tasks.tick(account.google.tasks.all()[0].id);
    expect(answered(account.run())).toEqual([]);
  });
});

describe('the screener', () => {
  const takesAllForPitches = (call) =>
    call.system.includes('cold_pitch')
      ? { emails: call.emails.map(({ id }) => ({ id, reason: 'Sells.', kind: 'cold_pitch', sure: true })) }
      : defaultAnswers(call);
  const screened = (text) =>
    withInvoices()
      .set({ SCREENER_ENABLED: 'true' })
      .answerWith(takesAllForPitches)
      .receive({ from: 'Rex Vale <rex@growth.example>', subject: 'Offer', text })
      .run();

  test("spares mail under one of the owner's labels, whatever is owed beside it", () => {
    const account = screened('Hi Mia, worth a call? [reply_needed] [Invoices]');
    expect([account.labelsOf('Offer'), account.isInInbox('Offer')]).toEqual([['Invoices', 'reply_needed'], true]);
  });

  test("takes a pitch's deadline off the list", () => {
    const account = screened('Hi Mia, our offer ends on 13 March 2026. [review] [due 2026-03-13]');
    expect([account.labelsOf('Offer'), isListed(account)]).toEqual([['screened'], false]);
  });
});

test("a topic's agent does not hide the reply that is owed beside it", () => {
  const account = withInvoices('label', { labels: ['review'] });
  account.receive({ subject: 'Bill', text: 'Can you pay this week? [reply_needed] [Invoices]' }).run();
  expect([account.labelsOf('Bill'), account.drafts().length]).toEqual([['Invoices', 'reply_needed'], 1]);
});

test('a topic that the owner adds does not teach the model that no reply was owed', () => {
  const account = withInvoices().receive({ subject: 'Bill', text: 'Can you pay this week?' }).run();
  account.owner.label('Bill', 'Invoices');
  account.run().receive({ text: 'And the next one?' }).run();
  expect(account.modelCalls.filter(isSorting).at(-1).user).toContain('"ownerChose":"reply_needed, Invoices"');
  account.addOn.openHome();
  expect(textOf(account.addOn.press('Lessons'))).toContain('You added Invoices.');
});

describe('a notice that waits for the morning', () => {
  const atNight = () =>
    sandbox({ settings: { NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x' } })
      .run()
      .advance(13 * HOUR)
      .receive({ subject: 'Lease', text: '[todo] [high] Please sign.' })
      .run();

  test('is not taken for unfinished work', () => {
    expect(atNight().run().lastExecution.value.state).toBe('done');
  });

  test('is dropped when the owner presses Done', () => {
    const account = atNight();
    pressOn(account, 'Lease', 'Done');
    account.advance(12 * HOUR).run();
    expect(account.google.notices()).toEqual([]);
  });
});

test('a label of the owner\'s that is called "Done" keeps no mail from being sorted after a long outage', () => {
  const account = sandbox().run();
  account.owner.createLabel('DONE');
  account.receive({ subject: 'Hall', text: 'Is it free?', addLabels: ['DONE'] }).advance(10 * DAY);
  const { requests } = account.run().lastExecution;
  expect(account.labelsOf('Hall')).toEqual(['DONE', 'reply_needed']);
  expect(requests.filter(({ url }) => /-label.{1,6}done/i.test(url))).toEqual([]);
});
