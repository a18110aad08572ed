import { DAY } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { alerts, digests, mailFor, many, question, reportOf } from './observations';

const refuse = (account, isTheCall: (name: string) => boolean, status = 400) =>
  account.google.injectFaults(({ name }) => (isTheCall(name) ? { kind: 'status', status } : undefined));

/** To archive what the owner labels, the summarizer's hook reads each thread, and throws if it cannot. */
function labelledByHand(count: number) {
  const mails = many(count, (number) => mailFor('review', `Note ${number}`));
  const account = sandbox({ settings: { SUMMARIZER_ARCHIVE_ON_LABEL: 'true' } }).setup();
  account.receive(...mails).run();
  for (const mail of mails) account.owner.label(mail, 'summarize');
  const outlineOf = (subject = '') => `/threads/${subject && `${account.threadId(subject)}?`}`;
  const inInbox = () => mails.filter((mail) => account.isInInbox(mail)).map(({ subject }) => subject);
  return { account, outlineOf, inInbox };
}

describe('a thread that makes a hook throw', () => {
  test('is given up after three tries, and the rest of its slice is dealt with at once', () => {
    const { account, outlineOf, inInbox } = labelledByHand(6);
    const bad = outlineOf('Note 3');
    refuse(account, (name) => name.includes(bad));
    account.run();
    expect(inInbox()).toEqual(['Note 3']);
    expect(reportOf(account.run(2)).actions).toMatchObject([{ agent: 'summarizer', summary: 'gave up' }]);
    expect(reportOf(account.run())).toMatchObject({ state: 'done', waiting: 0, problems: [] });
  });

  test.each([400, 500])('on a %i does not keep the schedule from running', (status) => {
    const { account, outlineOf } = labelledByHand(2);
    const bad = outlineOf('Note 1');
    refuse(account, (name) => name.includes(bad), status);
    expect(digests(account.advance(DAY).run())).toHaveLength(1);
  });
});

test('a hook that throws on every thread loses none of them, and the owner is told', () => {
  const { account, inInbox } = labelledByHand(8);
  refuse(account, (name) => /GET .*\/threads\//.test(name));
  expect(alerts(account.run(6))).toHaveLength(1);
  account.google.injectFaults(undefined);
  account.run();
  expect(inInbox()).toEqual([]);
});

test('a schedule that throws loses its turn after three tries, and has the next', () => {
  const account = sandbox().setup().receive(mailFor('summarize')).run().advance(DAY);
  refuse(account, (name) => /messages\?.*summarize|messages\?.*labelIds=Label/.test(name));
  expect(account.receive(question).run().drafts()).toHaveLength(1);
  expect(reportOf(account.run(2)).actions).toMatchObject([{ summary: expect.stringContaining('gave up') }]);
  expect(alerts(account)).toHaveLength(1);
  expect(reportOf(account.run())).toMatchObject({ state: 'done', problems: [] });
  account.google.injectFaults(undefined);
  expect(digests(account.advance(DAY).run())).toHaveLength(1);
});
