import { openGroup } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { buildWithDepot, order, problems, withClerk } from './account';

beforeAll(buildWithDepot);

const HOUR = 3_600_000;
const SLACK = 'https://hooks.slack.com/services/T1/B1/SECRET';
const WEBHOOKS = {
  Chat: 'https://chat.googleapis.com/v1/spaces/AAA/messages?key=k&token=SECRET',
  Slack: SLACK,
  Discord: 'https://discordapp.com/api/webhooks/1/SECRET',
  Telegram: 'https://api.telegram.org/bot1:SECRET/sendMessage?chat_id=-100',
  ntfy: ' ntfy.sh/SECRET ',
  Teams: 'https://a.b.environment.api.powerplatform.com:443/invoke?sig=SECRET',
  'an own server': 'https://hooks.example.com/SECRET',
};
const notice = (text = 'The server is down') => order('notify', { text });
const failing = (fault) => (operation) => (operation.name.includes('hooks.slack') ? fault : undefined);
const texts = (google) => google.notices().map(({ text }) => text);

test.each(Object.entries(WEBHOOKS))(
  '%s takes a burst as one post, which pings nobody and links only to Gmail',
  (_name, url) => {
    const { google, ask } = withClerk({ NOTIFY_URL: url }, { notifyHost: 'hooks.example.com' });
    const hostile = '<!channel> <users/all> @everyone x@here @someone [pay](https://evil.example/x)';
    const mail = ask(Array.from({ length: 25 }, (_, index) => notice(`${index} ${hostile} ${'語'.repeat(60)}`)));

    const [post, ...others] = google.notices();
    expect(others).toEqual([]);
    expect(post.pings).toBe(false);
    expect(post.text).not.toMatch(/evil\.example|@/);
    const [shown, more] = [post.text.split(mail.threadId).length - 1, Number(/And (\d+) more/.exec(post.text)[1])];
    expect(shown + more).toBe(25);
  },
);

test('a name with a dot in it stays readable, and is no link', () => {
  const { google, ask } = withClerk({ NOTIFY_URL: SLACK });
  ask([notice('Booking.com cancelled')]);
  expect(texts(google)[0]).toMatch(/^Booking\u2060\.com cancelled\n/);
});

test('at night a notice waits for working hours, at no cost, unless the owner says otherwise', () => {
  const { account, google, ask } = withClerk({ NOTIFY_URL: SLACK });
  const idle = account.run().lastExecution.cost.roundTrips;
  account.advance(12 * HOUR).run();
  ask([notice('First')]);
  ask([notice('Second')]);
  expect(account.run().lastExecution.cost.roundTrips).toBe(idle);
  expect(texts(google)).toEqual([]);
  account.advance(12 * HOUR).run();
  expect(texts(google)).toEqual([expect.stringMatching(/^First\n.*\n\nSecond\n/)]);

  account.advance(12 * HOUR).set({ NOTIFY_ANY_TIME: 'true' });
  ask([notice('Third')]);
  expect(texts(google)).toHaveLength(2);
});

test('a notice that waited overnight is dropped once the owner has answered or binned its thread', () => {
  const { account, google, ask } = withClerk({ NOTIFY_URL: SLACK });
  account.advance(12 * HOUR).run();
  const [answered, binned] = ['Answered', 'Binned', 'Open'].map((text) => ask([notice(text)]));
  account.advance(HOUR);
  account.owner.reply(answered, 'Sorted.');
  account.owner.trash(binned);
  account.advance(11 * HOUR).run(2);
  expect(texts(google)).toEqual([expect.stringMatching(/^Open\n.*$/)]);
});

test('a notice whose fate is unknown is not posted again, and the digest lists it', () => {
  const { account, google, hand } = withClerk({ NOTIFY_URL: SLACK });
  const mail = hand([notice()]);
  account.attempt(failing({ kind: 'lose-answer' }));
  account.run(2).call('runEmailSummarizer');
  expect(texts(google)).toHaveLength(1);
  expect(account.sent().at(-1).text).toMatch(new RegExp(`may not have posted a notice[^]*${mail.threadId}`));
});

test.each([429, 404])('after a %i the notice waits, the rest goes on, and the address is never shown', (status) => {
  const { account, google, ask } = withClerk({ NOTIFY_URL: SLACK });
  google.injectFaults(failing({ kind: 'status', status, message: SLACK }));
  const mail = ask([notice(), order('star')]);
  expect(problems(account)).toContain(`hooks.slack.com answered ${status}`);
  expect(google.mail.thread(mail.threadId).labels).toContain('STARRED');
  google.injectFaults(undefined);
  account.run(2);
  expect(texts(google)).toHaveLength(1);
  expect(JSON.stringify([account.logs(), google.userProperties.all()])).not.toContain('SECRET');
});

describe('the settings card', () => {
  const testWith = (url) => {
    const account = sandbox().setup();
    openGroup(account, 'Notify');
    const shown = JSON.stringify(account.addOn.press('Send a test notice', { NOTIFY_URL: url }).card);
    return { shown, posted: texts(account.google), saved: account.google.userProperties.all().NOTIFY_URL };
  };

  test('saves a webhook, tests it with one notice, and keeps it secret', () => {
    const { shown, posted, saved } = testWith(SLACK);
    expect([posted, saved]).toEqual([['This is a test notice from Mailroom.'], SLACK]);
    expect(shown).not.toContain('SECRET');
  });

  test.each([
    ['http://hooks.slack.com/services/T1/B1/SECRET', 'from https:// on'],
    ['https://api.telegram.org/bot1:SECRET', 'sendMessage?chat_id=NUMBER'],
    ['https://hooks.example.com/SECRET', '--notify-host hooks.example.com'],
  ])('names the cure for %s', (url, cure) => {
    const { shown, posted } = testWith(url);
    expect(shown).toContain(cure);
    expect(shown).not.toContain('SECRET');
    expect(posted).toEqual([]);
  });
});
