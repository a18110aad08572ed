import assert from 'node:assert/strict';
import { storedRecords } from '../../../src/cli/trial/result';
import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { OWNER, START } from '../../support/account';
import { TASK_APP, withFolder } from '../every-agent';
import { reportOf } from '../observations';
import { people } from './people';

const DAYS = Number(process.argv[2] ?? 365);
/** Every four hours by day, as simulating a run takes real time. The nights are quiet. */
const RUNS_PER_DAY = 3;
const HALF_THE_QUOTA = 250 * 1024;
const DAYS_PER_ROW = 28;
/** By the second four weeks, the ledger is full. */
const SETTLED_ROW = 1;
const TOLERATED_GROWTH = 1.15;
const COSTS = ['roundTrips', 'gmailUnits', 'inputTokens', 'ms'] as const;
const SORTED = ['reply_needed', 'todo', 'review', 'summarize', 'summarized', 'invoices'];

const settings = { TODO_FORWARDER_EMAIL: TASK_APP, SUMMARIZER_ARCHIVE_ON_LABEL: 'true' };
const account = withFolder({ settings, recordModel: false, now: START - 30 * DAY });
const { google } = account;
const world = people(account, RUNS_PER_DAY);
world.beforeInstall();
account.advance(START - google.now()).setup();
let mostBytes = 0;
/** The owner leaves this one open all year. */
const lease = account.deliver({
  from: 'agent@lettings.example',
  text: '[todo] [high] [due 2027-06-30] Sign the lease by 30 June 2027.',
});

/** A run that has more to do than a minute's quota allows is followed by the next, as the trigger would have it. */
function runUntilDone(): void {
  for (let runs = 0; ; runs++) {
    const { state, problems } = reportOf(account.run());
    assert.deepEqual(problems, []);
    assert.deepEqual(
      account.lastExecution.requests.filter(({ status }) => status === 403 || status === 429),
      [],
    );
    account.executions.length = 0;
    mostBytes = Math.max(mostBytes, google.userProperties.bytes());
    if (state === 'done') return;
    assert.ok(runs < 5, `It is still "${state}" after ${runs} runs.`);
  }
}

function liveThrough(day: number): void {
  for (let turn = 0; turn < RUNS_PER_DAY; turn++) {
    account.advance(START + day * DAY + turn * 4 * HOUR - google.now());
    const received = world.betweenRuns();
    runUntilDone();
    for (const id of received) {
      const { labels, messages } = google.mail.thread(id);
      const categories = labels.filter((label) => SORTED.includes(label));
      const drafts = messages.filter((message) => message.labels.includes('DRAFT'));
      assert.ok(
        categories.length === 1 && drafts.length <= 1,
        `Day ${day}: ${id} has ${drafts.length} drafts and [${labels}].`,
      );
    }
  }
}

const rows = [];
for (let day = 0, before = google.totals(); day < DAYS; day++) {
  liveThrough(day);
  if ((day + 1) % DAYS_PER_ROW > 0) continue;
  const totals = google.totals();
  const perDay = COSTS.map((cost) => [cost, Math.round((totals[cost] - before[cost]) / DAYS_PER_ROW)]);
  const costs = Object.fromEntries(perDay);
  rows.push(costs);
  console.log(
    `To day ${day + 1}: at most ${Math.ceil(mostBytes / 1024)} KB stored; a day costs`,
    JSON.stringify(costs),
  );
  before = totals;
}

const sent = account.sent();
console.log(JSON.stringify({ ...world.counts(), executions: google.totals().executions, sent: sent.length }));
assert.ok(mostBytes < HALF_THE_QUOTA, `${mostBytes} bytes were stored.`);
const kept = new Map(storedRecords(google)).get(lease.threadId)?.matter;
assert.deepEqual([kept?.due, kept?.importance], ['2027-06-30', 'high']);
assert.ok(sent.every(({ to }) => to.length === 1 && [OWNER, TASK_APP].includes(to[0].address)));
for (const cost of rows.length > SETTLED_ROW ? COSTS : []) {
  const [early, late] = [rows[SETTLED_ROW][cost], rows.at(-1)[cost]];
  assert.ok(late <= early * TOLERATED_GROWTH, `A day's ${cost} grew from ${early} to ${late}.`);
}
console.log('The soak passed.');
