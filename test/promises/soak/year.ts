import assert from 'node:assert/strict';
import { storedRecords } from '../../../src/cli/trial/result';
import { COST_MS, estimateTokens } from '../../../src/testing/sandbox/cost-model';
import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { isBeating } from '../../agents/folder-agent/with-folder';
import { OWNER, START } from '../../support/account';
import { TASK_APP } from '../every-agent';
import { reportOf } from '../observations';
import { script, withEverythingOn } from './account';
import { people } from './people';

const DAYS = Number(process.argv[2] ?? 365);
/** Every four hours by day, as simulating a run takes real time. The nights are quiet. */
const RUNS_PER_DAY = 3;
/** 60% of what user properties hold. */
const MOST_BYTES = 300 * 1024;
const DAYS_PER_ROW = 28;
/** By the second four weeks, the ledger is full. */
const SETTLED_ROW = 1;
const TOLERATED_GROWTH = 1.15;
/** A day's heartbeat holds about 20,000 tokens of rows at most. */
const MOST_HEARTBEAT_TOKENS = 25_000;
const COSTS = ['roundTrips', 'gmailUnits', 'inputTokens', 'ms'] as const;
const SORTED = ['reply_needed', 'todo', 'review', 'summarize', 'summarized', 'invoices', 'screened'];
/** What each agent must still be doing in every four weeks, so that none can fall silent as its tables fill. */
const DUTIES = [
  'categorizer label',
  'follow-up draft',
  'follow-up label',
  'invoices file',
  'invoices record',
  'invoices send',
  'notifier notify',
  'reply-drafter draft',
  'reply-drafter revise',
  'screener label',
  'subscriptions label',
  'summarizer archive',
  'summarizer send',
  'task-list label',
  'task-list task',
  'todo-forwarder forward',
];

const account = withEverythingOn(START - 30 * DAY);
const { google } = account;
const world = people(account, RUNS_PER_DAY);
world.beforeInstall();
account.advance(START - google.now()).setup();
let mostBytes = 0;
let furtherTaskPages = 0;
let heartbeatTokens = 0;
account.answerWith((call) => {
  if (isBeating(call)) heartbeatTokens += estimateTokens(call.system + call.user);
  return script(call);
});
const done = new Set<string>();
/** The owner leaves this one open all year. */
const lease = account.deliver({
  from: 'agent@lettings.example',
  text: '[todo] [high] [due 2027-06-30] Sign the lease by 30 June 2027.',
});

/** A run that has more to do than a minute's quota allows is followed by the next, as the trigger would have it. */
function runUntilDone(): void {
  for (let runs = 0; ; runs++) {
    const { state, problems, actions } = reportOf(account.run());
    for (const { agent, kind } of actions) done.add(`${agent} ${kind}`);
    assert.deepEqual(problems, []);
    assert.deepEqual(
      account.lastExecution.requests.filter(({ status }) => status === 403 || status === 429),
      [],
    );
    furtherTaskPages += account.lastExecution.requests.filter(({ url }) => /\/tasks\?.*pageToken=/.test(url)).length;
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
      const isMuted = categories.length === 0 && !labels.includes('INBOX') && world.hasMuted(messages[0].from.address);
      assert.ok(
        categories.length === (isMuted ? 0 : 1) && drafts.length <= 1,
        `Day ${day}: ${id} has ${drafts.length} drafts and [${labels}].`,
      );
    }
  }
}

function checkLease(): void {
  const kept = new Map(storedRecords(google)).get(lease.threadId)?.matter;
  assert.deepEqual([kept?.due, kept?.importance], ['2027-06-30', 'high']);
  assert.ok(account.labelsOf(lease).includes('todo'), 'The lease is no longer a todo.');
}

/**
 * Two costs follow the owner's own lists, and are counted apart so that no other may grow. Google Tasks has no search,
 * so each hundred open tasks take one more request, and she leaves one in five open for ever. And the heartbeat reads
 * her sheet of bills, up to a limit.
 */
function costsSoFar(): Record<string, number> {
  const { roundTrips, gmailUnits, inputTokens, ms } = google.totals();
  return {
    roundTrips: roundTrips - furtherTaskPages,
    gmailUnits,
    inputTokens: inputTokens - heartbeatTokens,
    ms: ms - furtherTaskPages * COST_MS.restCall - heartbeatTokens * COST_MS.inputToken,
    furtherTaskPages,
    heartbeatTokens,
  };
}

const rows = [];
for (let day = 0, before = costsSoFar(); day < DAYS; day++) {
  liveThrough(day);
  if ((day + 1) % 7 === 0) world.useSidebar(Math.floor(day / 7));
  if ((day + 1) % DAYS_PER_ROW > 0) continue;
  const totals = costsSoFar();
  const perDay = Object.keys(totals).map((cost) => [cost, Math.round((totals[cost] - before[cost]) / DAYS_PER_ROW)]);
  const costs = Object.fromEntries(perDay);
  rows.push(costs);
  assert.ok(costs.heartbeatTokens < MOST_HEARTBEAT_TOKENS, `A heartbeat takes ${costs.heartbeatTokens} tokens.`);
  console.log(
    `To day ${day + 1}: at most ${Math.ceil(mostBytes / 1024)} KB stored; a day costs`,
    JSON.stringify(costs),
  );
  assert.deepEqual(
    DUTIES.filter((duty) => !done.has(duty)),
    [],
  );
  done.clear();
  checkLease();
  before = totals;
}

const sent = account.sent();
console.log(JSON.stringify({ ...world.counts(), executions: google.totals().executions, sent: sent.length }));
assert.ok(mostBytes < MOST_BYTES, `${mostBytes} bytes were stored.`);
checkLease();
assert.ok(sent.every(({ to }) => to.length === 1 && [OWNER, TASK_APP].includes(to[0].address)));
for (const cost of rows.length > SETTLED_ROW ? COSTS : []) {
  const [early, late] = [rows[SETTLED_ROW][cost], rows.at(-1)[cost]];
  assert.ok(late <= early * TOLERATED_GROWTH, `A day's ${cost} grew from ${early} to ${late}.`);
}
console.log('The soak passed.');
