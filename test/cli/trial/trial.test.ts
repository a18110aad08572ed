import { openMail } from '../../../src/cli/mail-files/open-mail';
import { runTrial } from '../../../src/cli/trial/trial';
import { eml, mbox } from '../mail-files/saved-mail';
import { scratchFile } from '../scratch';

const question = (headers = {}) => eml(headers, 'Hi Mia,\n\nCould you tell me when the order ships?');
const newsletter = (headers = {}) =>
  eml({ From: 'news@example.net', 'List-Unsubscribe': '<https://example.net/u>', ...headers }, 'This week in tea.');

function trial(messages, settings = {}, more = {}) {
  const mail = openMail(scratchFile('m.mbox', mbox(...messages)));
  return runTrial({ mail, owners: ['mia@example.com'], settings: { MODEL_PROVIDER: 'none', ...settings }, ...more });
}

const outline = ({ result }) =>
  Object.fromEntries(
    result.threads.map(({ messages, labels, draft }) => [
      messages[0].source.slice(6),
      `${labels}${draft ? ' +draft' : ''}`,
    ]),
  );

test('a Takeout is sorted afresh, without its spam, trash and chats, and a draft in it stays the only one', () => {
  const takeout = [
    question({ 'X-Gmail-Labels': 'Archived,summarized' }),
    question({ 'X-Gmail-Labels': 'Spam' }),
    question({ 'X-Gmail-Labels': 'Papierkorb' }),
    question({ 'X-Gmail-Labels': 'Chat' }),
    question({ 'X-GM-THRID': '7' }),
    eml({ 'X-GM-THRID': '7', 'X-Gmail-Labels': 'Drafts', From: 'mia@example.com', To: 'ben@example.org' }),
  ];
  expect(outline(trial(takeout))).toEqual({ '#1': 'reply_needed +draft', '#5': 'reply_needed' });
});

test('mail of any age is drafted for, even without a usable date, unless a limit is given', () => {
  const mail = [
    question({ Date: 'Mon, 02 Jan 1995 09:00:00 +0000' }),
    question({ Date: undefined }),
    question({ Date: 'soon' }),
  ];
  expect(Object.values(outline(trial(mail)))).toEqual(Array(3).fill('reply_needed +draft'));
  expect(outline(trial(mail, { REPLY_DRAFTER_MAX_AGE_DAYS: '7' }))['#1']).toBe('reply_needed');
});

test('a limit keeps the newest threads whole', () => {
  const on = (day) => ({ Date: `${day} Dec 2020 09:00:00 +0000` });
  const mail = [
    eml({ ...on(1), Subject: 'A', 'Message-ID': '<a@x>' }),
    eml(on(2)),
    eml(on(3)),
    eml({ ...on(4), Subject: 'Re: A', References: '<a@x>' }),
  ];
  const { threads } = trial(mail, {}, { limit: 2 }).result;
  expect(threads.map(({ messages }) => messages.map(({ source }) => source))).toEqual([
    ['m.mbox#3'],
    ['m.mbox#1', 'm.mbox#4'],
  ]);
});

test('labels are those after sorting, even when the hour of the digest passes midway', () => {
  const mail = Array.from({ length: 6 }, () => newsletter({ Date: '7 Dec 2020 06:56:00 +0000' }));
  const done = trial(mail, { MAX_EMAILS_PER_RUN: '1' });
  expect(Object.values(outline(done))).toEqual(Array(6).fill('summarize'));
  expect(done.result.sent).toHaveLength(1);
});

test('a summarizer that was switched off sends nothing', () => {
  expect(trial([newsletter()], { SUMMARIZER_ENABLED: 'No' }).result.sent).toEqual([]);
});

test('a dry run ends, with reasons and no change', () => {
  const { finished, result } = trial([question()], { DRY_RUN: 'true' });
  expect(result.threads).toMatchObject([{ labels: [], reason: expect.stringMatching(/\w/), draft: null }]);
  expect(finished).toBe(true);
});
