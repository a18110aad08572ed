import type { ServiceFinding } from '../src/core/ports/platform';
import { DAY, HOUR } from '../src/core/time';
import { textOf } from './sidebar/cards';
import { type Account, OWNER, START, sandbox } from './support/account';
import { isSorting } from './support/default-answers';

const EARLIER_PROPERTIES = {
  MAX_EMAILS_PER_RUN: '20',
  BATCH_SIZE: '10',
  BODY_CHARS: '1200',
  DEFAULT_FALLBACK_LABEL: 'review',
  DRY_RUN: 'false',
  SUMMARIZER_ARCHIVE_ON_LABEL: 'true',
  SUMMARIZER_MAX_AGE_DAYS: '7',
  WEBAPP_ENABLED: 'true',
};

/** A mailbox as ghelleks/email-agent leaves it, with Mailroom pushed over that script and `setup` never run. */
function movedOver(): Account {
  const account = sandbox({ settings: EARLIER_PROPERTIES });
  const date = START - DAY;
  for (const name of ['reply_needed', 'review', 'todo', 'summarize', 'summarized']) account.owner.createLabel(name);
  account.receive(
    { subject: 'Drafted', text: 'Lunch?', date },
    { subject: 'Discarded', text: 'Dinner?', date },
    { subject: 'Waiting for a digest', date },
    { subject: 'Digested', date },
    { subject: 'Email Summary - 2026-03-09', from: OWNER, date },
    { subject: 'Email Summary [News] - 2026-03-09', from: OWNER, date },
    { subject: 'New', text: 'Tea?' },
  );
  account.owner.label('Drafted', 'reply_needed');
  account.owner.beginDraft('Drafted', 'The earlier draft.');
  account.owner.label('Discarded', 'reply_needed');
  account.owner.label('Waiting for a digest', 'summarize');
  account.owner.label('Email Summary - 2026-03-09', 'summarize');
  account.owner.label('Digested', 'summarized');
  return account;
}

function fire(account: Account, handler: string): void {
  const { error } = account.advance(HOUR).execute(handler, { as: 'trigger', argument: { triggerUid: '1' } });
  expect(error).toBeUndefined();
}

const digests = (account: Account) => account.sent().filter(({ subject }) => /^Mailroom:? digest/i.test(subject));

test.each(['run', 'runReplyDrafter', 'setup'])('%s sorts only what is new, and drafts nothing twice', (handler) => {
  const account = movedOver();
  for (const name of [handler, 'run', 'run']) fire(account, name);

  const sorted = account.modelCalls.filter(isSorting).flatMap(({ emails }) => emails.map(({ subject }) => subject));
  expect(sorted).toEqual(['New']);
  expect(account.drafts().map(({ subject }) => subject)).toEqual(['Re: Drafted', 'Re: New']);
  expect(account.onlyDraft('Drafted').text).toContain('The earlier draft.');
  expect(account.google.mail.labels().filter((name) => name === 'todo')).toHaveLength(1);
});

test('the digest trigger sends what was waiting, once a day, without the earlier digests', () => {
  const account = movedOver();
  fire(account, 'runEmailSummarizer');
  account.receive({ subject: '[summarize] Later' });
  for (const name of ['run', 'runEmailSummarizer']) fire(account, name);

  expect(digests(account)).toHaveLength(1);
  expect(digests(account)[0]?.text).toContain('Waiting for a digest');
  expect(digests(account)[0]?.text).not.toMatch(/Email Summary|Digested/);
});

test('earlier properties still apply, and doctor names those that do not', () => {
  const account = movedOver();
  const { url } = account.drive.addFile({ name: 'Rules', content: 'Mail from Ana is always todo.' });
  account.set({ LABEL_INSTRUCTIONS_DOC_URL: url }).receive({ subject: '[summarize] News' });
  fire(account, 'run');

  expect(account.modelCalls.find(isSorting)?.user).toContain('Mail from Ana is always todo.');
  expect(account.isInInbox('[summarize] News')).toBe(false);
  const { findings } = account.call('doctor') as { findings: ServiceFinding[] };
  const unknown = findings.filter(({ message }) => message.includes('no such setting'));
  expect(unknown.map(({ subject }) => subject)).toEqual(['SUMMARIZER_MAX_AGE_DAYS', 'WEBAPP_ENABLED']);
});

test('the sidebar says that it took over, and Repair installs its own trigger', () => {
  const account = movedOver();
  fire(account, 'run');

  expect(textOf(account.addOn.openHome())).toContain('took your mailbox as it stands');
  account.addOn.press('Repair');
  expect(account.google.triggers()).toMatchObject([{ functionName: 'run', everyMinutes: 60 }]);
});
