// What is stored about models between runs: today's usage, each agent's tokens, how fast the server is, and pauses after failures.

import { type ErrorCode, MailroomError } from '../core/errors';
import { nextTryAt } from '../core/failures';
import { hash } from '../core/fingerprint';
import { sumOf } from '../core/lists';
import type { ModelUsage } from '../core/ports/model';
import { DAY } from '../core/time';
import type { Endpoint } from './endpoint';

/** These keep the state far inside its slot. */
const MAX_PAUSES = 5;
const MAX_MESSAGE_CHARS = 500;
const MAX_TASKS = 8;
const MAX_AGENTS = 40;
const EARLIER_DAYS = 7;
const MIN_LOAD = 1 / 16;

interface Pause {
  fingerprint: string;
  code: ErrorCode;
  message: string;
  until: number;
  failuresInARow: number;
  /** The last try ended in a timeout. */
  hung?: boolean;
}

export interface ModelState {
  /** The owner's date that `usage` is for. */
  day: string;
  usage: ModelUsage;
  /** For each agent, its tokens on `day` and on each of the days before. A list ends where its record begins. */
  tokens?: Record<string, number[]>;
  /** The same for all calls together, from the day before `day`. */
  earlierTokens?: number[];
  pauses: Pause[];
  /** A server that could not finish in time gets this share of the usual load, for the rest of the day. */
  slow?: { host: string; load: number };
  /** How long the last answer took, in milliseconds. Timeouts are set from it. */
  lastAnswer?: { host: string; took: number };
  /** The milliseconds slept today until a rate limit lifted. */
  waited?: number;
  /** For each task, the fingerprints of the mails that have had only unusable answers since its last usable one. */
  unusable?: { task: string; mails: string[] }[];
}

export const NO_USAGE: ModelUsage = { calls: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(usage: ModelUsage, more: Partial<ModelUsage>): ModelUsage {
  return {
    calls: usage.calls + (more.calls ?? 0),
    inputTokens: usage.inputTokens + (more.inputTokens ?? 0),
    outputTokens: usage.outputTokens + (more.outputTokens ?? 0),
  };
}

export const tokensIn = ({ inputTokens, outputTokens }: ModelUsage): number => inputTokens + outputTokens;

export function stateOn(day: string, stored: ModelState | undefined): ModelState {
  if (!stored) return { day, usage: NO_USAGE, pauses: [] };
  if (stored.day === day) return stored;
  // A change of time zone can turn the date back.
  const daysPassed = Math.min(Math.max((Date.parse(day) - Date.parse(stored.day)) / DAY, 1), EARLIER_DAYS + 1);
  const movedOn = (days: number[]): number[] => [...Array(daysPassed).fill(0), ...days].slice(0, EARLIER_DAYS + 1);
  const tokens = Object.entries(stored.tokens ?? {}).map(([id, days]): [string, number[]] => [id, movedOn(days)]);
  const { pauses, lastAnswer, unusable } = stored;
  return {
    day,
    usage: NO_USAGE,
    tokens: Object.fromEntries(tokens.filter(([, days]) => days.some(Boolean))),
    earlierTokens: movedOn([tokensIn(stored.usage), ...(stored.earlierTokens ?? [])]).slice(1),
    pauses,
    lastAnswer,
    unusable,
  };
}

/** With no room for another agent, its tokens count only in the total. */
export function withTokens(state: ModelState, agentId: string, more: number): ModelState {
  const tokens = new Map(Object.entries(state.tokens ?? {}));
  if (more <= 0 || (!tokens.has(agentId) && tokens.size >= MAX_AGENTS)) return state;
  const [today = 0, ...earlier] = tokens.get(agentId) ?? [];
  return { ...state, tokens: Object.fromEntries(tokens.set(agentId, [today + more, ...earlier])) };
}

export interface TokenUse {
  today: number;
  /** Over the `earlierDays`. */
  earlier: number;
}

export interface TokenReport {
  /** The days before today that are on record. */
  earlierDays: number;
  total: TokenUse;
  byAgent: [agentId: string, use: TokenUse][];
}

export function tokenReport({ usage, tokens = {}, earlierTokens = [] }: ModelState): TokenReport {
  const useOf = ([today = 0, ...earlier]: number[]): TokenUse => ({
    today,
    earlier: sumOf(earlier, (tokens) => tokens),
  });
  return {
    earlierDays: earlierTokens.length,
    total: useOf([tokensIn(usage), ...earlierTokens]),
    byAgent: Object.entries(tokens).map(([id, days]) => [id, useOf(days)]),
  };
}

/** Changes with any setting that could cure a fault. Its 32 bits cannot give the key away. */
function fingerprintOf({ url, model, key }: Endpoint): string {
  return hash(`${url} ${model} ${key}`);
}

export function loadFor({ slow }: ModelState, { host }: Endpoint): number {
  return slow?.host === host ? slow.load : 1;
}

export function withHalfTheLoad(state: ModelState, endpoint: Endpoint): ModelState {
  return { ...state, slow: { host: endpoint.host, load: Math.max(loadFor(state, endpoint) / 2, MIN_LOAD) } };
}

export function answerTimeOf({ lastAnswer }: ModelState, { host }: Endpoint): number | undefined {
  return lastAnswer?.host === host ? lastAnswer.took : undefined;
}

/** It stays on record after its end, until the model answers. */
export function pauseOf(state: ModelState, endpoint: Endpoint): Pause | undefined {
  const wanted = fingerprintOf(endpoint);
  return state.pauses.find(({ fingerprint }) => fingerprint === wanted);
}

export function pauseError(state: ModelState, endpoint: Endpoint, now: number): MailroomError | undefined {
  const pause = pauseOf(state, endpoint);
  return pause && pause.until > now ? new MailroomError(pause.code, pause.message, pause.until, 'model') : undefined;
}

export function withoutPause(state: ModelState, endpoint: Endpoint): ModelState {
  const lifted = pauseOf(state, endpoint);
  return { ...state, pauses: state.pauses.filter((pause) => pause !== lifted) };
}

export function withPause(
  state: ModelState,
  endpoint: Endpoint,
  { error, hung, timeLost, now }: { error: MailroomError; hung: boolean; timeLost: number; now: number },
): ModelState {
  const failuresInARow = (pauseOf(state, endpoint)?.failuresInARow ?? 0) + 1;
  const pause: Pause = {
    fingerprint: fingerprintOf(endpoint),
    code: error.code,
    message: error.message.slice(0, MAX_MESSAGE_CHARS),
    until: nextTryAt(error, { failuresInARow, timeLost, now }),
    failuresInARow,
    ...(hung && { hung }),
  };
  return { ...state, pauses: [...withoutPause(state, endpoint).pauses, pause].slice(-MAX_PAUSES) };
}

export function withPausesEnded(state: ModelState): ModelState {
  return { ...state, pauses: state.pauses.map((pause) => ({ ...pause, until: 0 })) };
}

/** One model with one system prompt. A model may manage one task and not another. */
function taskOf(endpoint: Endpoint, system: string): string {
  return hash(`${fingerprintOf(endpoint)} ${system}`);
}

export function unusableMails({ unusable = [] }: ModelState, endpoint: Endpoint, system: string): string[] {
  return unusable.find(({ task }) => task === taskOf(endpoint, system))?.mails ?? [];
}

export function withUnusableMails(state: ModelState, endpoint: Endpoint, system: string, mails: string[]): ModelState {
  const task = taskOf(endpoint, system);
  const others = state.unusable?.filter((each) => each.task !== task) ?? [];
  const unusable = mails.length > 0 ? [...others, { task, mails }].slice(-MAX_TASKS) : others;
  return { ...state, unusable: unusable.length > 0 ? unusable : undefined };
}
