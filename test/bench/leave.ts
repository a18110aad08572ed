// Two weeks' leave: 1,500 threads of someone else's mail, with ten vital ones among them. How many does the catch-up show?
// Usage: npm run bench:leave -- MAIL [--scripted] [--set N] [--seed N] [--save FILE]

import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { openMail } from '../../src/cli/mail-files/open-mail';
import { conversationsOf } from '../../src/cli/mail-files/threads';
import { OWNER, START, sandbox } from '../support/account';
import { defaultAnswers, isSorting } from '../support/default-answers';
import { VITAL_SETS } from './vital-mail';

const DAY = 86_400_000;
const THREADS = 1500;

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
  options: {
    scripted: { type: 'boolean' },
    set: { type: 'string', default: '1' },
    seed: { type: 'string', default: '1' },
    save: { type: 'string' },
  },
});
const VITAL = VITAL_SETS[Number(values.set) - 1];
if (!VITAL) throw new Error(`--set is "${values.set}"; use a number from 1 to ${VITAL_SETS.length}.`);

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
for (const { from } of VITAL.filter(({ isKnown }) => isKnown))
  account.deliver({ from: OWNER, to: from, text: 'Thank you.', date: START - 40 * DAY });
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
