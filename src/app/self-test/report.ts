import type { CheckResult, SelfTestReport, Timing } from '../../core/self-test-result';
import type { Settings } from '../../core/settings/setting';
import { modelSettings } from '../../models/settings';
import { STAGES, type Verdict, verdict } from './checks';
import { type Inventory, isEmpty, itemName } from './items';

/** The self-test's record in the ledger. */
export interface SelfTestState {
  startedAt: number;
  /** How many executions have worked on its checks. */
  executions: number;
  /** By the check's name. A check without a verdict is waiting. */
  verdicts: Record<string, Verdict>;
  timings: Record<string, [ms: number, expectedMs: number]>;
  inventory: Inventory;
}

export const LOCK_CHECK = 'Lock';

const WAITING: Verdict = { status: 'waiting', detail: 'The next run checks this.' };

/** One sample is noisy, so only a wide miss counts. */
const isSlow = (ms: number, expectedMs: number): boolean => ms > 3 * expectedMs + 500;

export const waitingChecks = ({ verdicts }: SelfTestState): string[] =>
  STAGES.flat().flatMap(({ name }) => (verdicts[name] ? [] : [name]));

/** An error from Google or a provider may quote the account's address, a key, a project number or a private host. */
export function withoutPrivateDetails(message: string, settings: Settings): string {
  const { geminiKey, openaiKey, anthropicKey, baseUrl, project } = modelSettings;
  const typed = [geminiKey, openaiKey, anthropicKey, project].map((setting) => settings.typed(setting)?.trim());
  const host = /^\W*(?:\w+:\/\/)?(?:[^/@]*@)?([\w.-]+)/.exec(settings.typed(baseUrl) ?? '')?.[1];
  return [...typed, host]
    .reduce<string>((text, secret) => (secret ? text.split(secret).join('[hidden]') : text), message)
    .replace(/https?:\/\/\S+/g, '[link]')
    .replace(/\S+(?:@|%40)\S+|\S*\*{3}\S*|\d{9,}/g, '[hidden]')
    .replace(/[\w-]{20,}/g, (word) => (/[^-_]{12}/.test(word) && /\d/.test(word) ? '[hidden]' : word))
    .replace(/\s+/g, ' ');
}

function callTimes(timings: Timing[]): Verdict {
  const slow = timings.filter((timing) => timing.slow).map(({ name }) => name);
  return verdict(
    slow.length === 0,
    'No call took far longer than the cost model allows.',
    `Far slower than the cost model allows: ${slow.join(', ')}. Mailroom still works, but does less in each run.`,
  );
}

function cleanUp({ inventory }: SelfTestState): Verdict {
  const name = `"${itemName(inventory)}"`;
  if (!isEmpty(inventory))
    return { status: 'waiting', detail: `A draft or file named ${name} may be left. The next run removes it.` };
  if (inventory.spared)
    return { status: 'skipped', detail: `The draft ${name} had been changed, so it is yours to delete.` };
  return { status: 'passed', detail: 'The test left no draft or file behind.' };
}

function summarize(checks: CheckResult[]): string {
  const counts = (['failed', 'passed', 'skipped', 'waiting'] as const).flatMap((status) => {
    const count = checks.filter((check) => check.status === status).length;
    return count > 0 ? [`${count} ${status === 'waiting' ? 'waiting for the next run' : status}`] : [];
  });
  return `${counts.join(', ')}.`;
}

export function buildReport(state: SelfTestState): SelfTestReport {
  const timings = Object.entries(state.timings).map(
    ([name, [ms, expectedMs]]): Timing => ({ name, ms, expectedMs, slow: isSlow(ms, expectedMs) }),
  );
  const names = [LOCK_CHECK, ...STAGES.flat().map(({ name }) => name)];
  const checks: CheckResult[] = [
    ...names.map((name) => ({ name, ...(state.verdicts[name] ?? WAITING) })),
    { name: 'Call times', ...callTimes(timings) },
    { name: 'Clean-up', ...cleanUp(state) },
  ];
  const summary = summarize(checks);
  const lines = [
    `Mailroom self-test, ${new Date(state.startedAt).toISOString()}: ${summary}`,
    ...checks.map(({ name, status, detail }) => `[${status}] ${name}: ${detail}`),
    ...timings.map(({ name, ms, expectedMs }) => `[time] ${name}: ${ms} ms, expected ${expectedMs} ms`),
  ];
  return {
    startedAt: state.startedAt,
    ok: checks.every(({ status }) => status !== 'failed'),
    finished: checks.every(({ status }) => status !== 'waiting'),
    summary,
    checks,
    timings,
    text: lines.join('\n'),
  };
}
