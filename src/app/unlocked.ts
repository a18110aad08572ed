// A read-only action holds no lock, so it cannot save the ledger. What it must pass on waits in properties of its own.
import { fingerprint } from '../core/fingerprint';
import { STORAGE_PREFIX } from '../core/ledger';
import type { ModelUsage } from '../core/ports/model';
import { addUsage, type ModelState, NO_USAGE, stateOn, tokensIn, withTokens } from '../models/state';
import { type App, todayIn } from './assemble';

const USAGE = `${STORAGE_PREFIX}unlocked-usage`;
const REQUEST = `${STORAGE_PREFIX}unlocked-request.`;

/** A day's running total. It only grows, so a card and a run never have to agree on resetting it. */
interface Total {
  day: string;
  usage: ModelUsage;
  /** By agent id. */
  tokens?: Record<string, number>;
}

const totalOn = (day: string, total: Total | null | undefined): Total =>
  total?.day === day ? total : { day, usage: NO_USAGE };

/** Adds what this execution asked of models, for that agent, to the day's total. */
export function noteModelUsage(app: App, agentId: string): void {
  const spent = app.models.usageThisExecution();
  if (spent.calls === 0) return;
  const { user } = app.properties;
  const { day, usage, tokens = {} } = totalOn(todayIn(app), JSON.parse(user.getFresh(USAGE) ?? 'null'));
  const total: Total = {
    day,
    usage: addUsage(usage, spent),
    tokens: { ...tokens, [agentId]: (tokens[agentId] ?? 0) + tokensIn(spent) },
  };
  user.setAll({ [USAGE]: JSON.stringify(total) });
}

/** Brings the ledger's count up to date with that total, so that DAILY_MODEL_CALLS holds for cards too. */
export function countModelUsage(app: App): void {
  const stored = app.properties.user.getAll()[USAGE];
  if (stored === undefined) return;
  const day = todayIn(app);
  const [counted, models] = [app.ledger.slot<Total>('unlocked-usage'), app.ledger.slot<ModelState>('models')];
  const [total, before] = [totalOn(day, JSON.parse(stored)), totalOn(day, counted.get())];
  if (total.usage.calls <= before.usage.calls) return;
  const since = (key: keyof ModelUsage): number => total.usage[key] - before.usage[key];
  const more = { calls: since('calls'), inputTokens: since('inputTokens'), outputTokens: since('outputTokens') };
  const state = Object.entries(total.tokens ?? {}).reduce(
    (each, [id, tokens]) => withTokens(each, id, tokens - (before.tokens?.[id] ?? 0)),
    stateOn(day, models.get()),
  );
  models.set({ ...state, usage: addUsage(state.usage, more) });
  counted.set(total);
}

/** Each request has a property to itself, so that neither a second card nor the run can overwrite it. */
export function leaveRequest({ properties }: App, request: object): void {
  const text = JSON.stringify(request);
  properties.user.setAll({ [REQUEST + fingerprint(text)]: text });
}

export function leftRequests<T>({ properties: { user } }: App): { request: T; remove(): void }[] {
  return Object.entries(user.getAll())
    .filter(([name]) => name.startsWith(REQUEST))
    .map(([name, text]) => ({ request: JSON.parse(text) as T, remove: () => user.remove(name) }));
}
