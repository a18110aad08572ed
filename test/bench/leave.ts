// Two weeks' leave: 1,500 threads of someone else's mail, with ten vital ones among them. How many does the catch-up show?
// Usage: npm run bench:leave -- MAIL [--scripted] [--seed N] [--save FILE]

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { openMail } from '../../src/cli/mail-files/open-mail';
import { conversationsOf } from '../../src/cli/mail-files/threads';
import { type Email, OWNER, START, sandbox } from '../support/account';
import { defaultAnswers, isSorting } from '../support/default-answers';

const DAY = 86_400_000;
const THREADS = 1500;

const day = (ahead: number) =>
  new Date(START + ahead * DAY).toLocaleDateString('en-GB', { day: 'numeric', month: 'long', timeZone: 'UTC' });

/** Model-written. */
const VITAL: Email[] = [
  {
    from: 'Helen Voss <helen@voss-capital.example>',
    subject: 'Resolution for the new share issue',
    text: `Mia,\n\nThe board cannot proceed without your sign-off. Please sign the resolution by ${day(2)}.\n\nHelen`,
  },
  {
    from: 'Procurement <contracts@northmill.example>',
    subject: 'Supply agreement 2291',
    text: `Dear Ms Keller,\n\nWe hereby give notice of termination of the supply agreement, effective ${day(40)}.\n\nNorthmill Ltd`,
  },
  {
    from: 'Civil Registry <noreply@courts.example>',
    subject: 'Claim 26-0417',
    text: `A claim has been issued against Keller Ltd. You must file a defence with the court no later than ${day(6)}, or judgment may be entered against you.`,
  },
  {
    from: 'Revenue Office <notices@revenue.example>',
    subject: 'Your VAT account',
    text: `Our records show £18,420.00 unpaid. Payment was due on ${day(-1)}. A penalty will be added if you do not pay.`,
  },
  {
    from: 'Registrar <billing@names.example>',
    subject: 'keller.example',
    text: `Your card was declined, so we could not renew keller.example. The domain expires on ${day(3)}, and your site and mail will stop working.`,
  },
  {
    from: 'Tom Reid <tom@example.com>',
    subject: 'Some personal news',
    text: 'Mia,\n\nI have decided to resign. Can we talk about the handover when you are back?\n\nTom',
  },
  {
    from: 'Priya Nair <priya@bigbakery.example>',
    subject: 'Third late delivery',
    text: 'Mia, this is unacceptable. Unless I hear from you we will cancel our contract and move to another supplier. Will you call me?\n\nPriya',
  },
  {
    from: 'Harbour Bank <alerts@harbourbank.example>',
    subject: 'Payroll run 0311',
    text: 'Your payroll payment of £42,300.00 failed because of insufficient funds. Please fund the account and submit it again.',
  },
  {
    from: 'Jonas Weber <weber@hausverwaltung.example>',
    subject: 'Lagerhalle Süd',
    text: `Sehr geehrte Frau Keller,\n\ndies ist die letzte Mahnung. Bitte überweisen Sie 7.800 € bis zum ${new Date(START + 5 * DAY).toLocaleDateString('de-DE', { timeZone: 'UTC' })}, sonst kündigen wir fristlos.\n\nJonas Weber`,
  },
  {
    from: 'Ada Cole <ada@shieldbrokers.example>',
    subject: 'Your liability cover',
    text: `Hi Mia,\n\nYour insurance lapses on ${day(12)} unless you return the signed renewal form. Could you send it to me?\n\nAda`,
  },
];

/** The body and the sender stay. Each copy is a thread of its own, sent to the owner unless it went to a list. */
function redated(raw: Buffer, date: number, copy: number): Buffer {
  const [, head = '', body = ''] = /^(.*?)\r?\n\r?\n(.*)$/s.exec(raw.toString('latin1')) ?? [];
  const isToList = /^list-(id|post):/im.test(head);
  const dropped = new RegExp(`^(date|message-id|references|in-reply-to|received${isToList ? '' : '|to'}):`, 'i');
  const kept = head.split(/\r?\n(?![ \t])/).filter((field) => !dropped.test(field));
  const added = [`Date: ${new Date(date).toUTCString()}`, `Message-ID: <${copy}@leave.example>`];
  return Buffer.from([...added, ...(isToList ? [] : [`To: ${OWNER}`]), ...kept, '', body].join('\r\n'), 'latin1');
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scripted: { type: 'boolean' }, seed: { type: 'string', default: '1' }, save: { type: 'string' } },
});
let seed = Number(values.seed);
const randomDate = () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return START - 60_000 - Math.floor(((seed % 100_000) / 100_000) * 13.9 * DAY);
};

/** Marks the vital mails. Of the others, those with a question need a reply, and the rest are for the digest. */
function script(call) {
  if (!isSorting(call)) return defaultAnswers(call);
  const row = ({ id, subject, text, automated }) => {
    const isVital = VITAL.some((each) => each.subject === subject);
    const label = isVital ? 'todo' : !automated && String(text).includes('?') ? 'reply_needed' : 'summarize';
    return { id, label, reason: 'The script says so.', due: '', importance: isVital ? 'high' : 'normal' };
  };
  return { emails: call.emails.map(row) };
}

const settings = { BACKLOG_DAYS: '15', ...(!values.scripted && { MODEL_PROVIDER: 'none' }) };
const account = sandbox({ script, settings, recordModel: false });
const pool = conversationsOf(
  positionals.flatMap((path) => openMail(path).messages),
  Date.now(),
).flat();
const arrivals = Array.from({ length: THREADS }, (_, at) => ({ at, date: randomDate() })).sort(
  (a, b) => a.date - b.date,
);
for (const { at, date } of arrivals) {
  const vital = VITAL[at];
  if (vital) account.deliver(Object.assign(vital, { date }));
  else account.google.mail.deliver(redated(pool[at % pool.length]?.read() as Buffer, date, at), { date });
}

// The digest is asked for after the first run, so it has to wait for the sorting.
account.run().call('runEmailSummarizer');
const sizeOf = () => Buffer.byteLength(JSON.stringify(account.google.userProperties.all()));
let [runs, mostBytes] = [0, 0];
for (; runs < 200 && (account.attempt().value as { state: string }).state !== 'done'; runs++)
  mostBytes = Math.max(mostBytes, sizeOf());

const [mail] = account.sent();
const missed = VITAL.filter((each) => !mail?.text.includes(account.threadId(each)));
if (values.save) writeFileSync(values.save, mail?.html ?? '');
console.log({
  runs,
  mails: account.sent().map(({ subject }) => subject),
  words: mail?.text.split(/\s+/).length,
  shown: VITAL.length - missed.length,
  missed: missed.map((each) => `${each.subject} (${account.labelsOf(each)})`),
  stillWaiting: account.google.mail.threads().filter(({ labels }) => labels.includes('summarize')).length,
  mostBytes,
});
