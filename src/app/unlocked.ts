// A read-only action holds no lock, so it cannot save the ledger. What it must pass on waits in properties of its own.
import { fingerprint } from '../core/fingerprint';
import { STORAGE_PREFIX } from '../core/ledger';
import type { ModelUsage } from '../core/ports/model';
import { localTime } from '../core/time';
import { addUsage, type ModelState, NO_USAGE, stateOn } from '../models/state';
import type { App } from './assemble';

const USAGE = `${STORAGE_PREFIX}unlocked-usage`;
const REQUEST = `${STORAGE_PREFIX}unlocked-request.`;

/** A day's running total. It only grows, so a card and a run never have to agree on resetting it. */
interface Total {
  day: string;
  usage: ModelUsage;
}

const todayIn = ({ clock, timeZone }: App): string => localTime(clock.now(), timeZone()).date;

const usageOn = (day: string, total: Total | null | undefined): ModelUsage =>
  total?.day === day ? total.usage : NO_USAGE;

/** Adds what this execution asked of models to the day's total. */
export function noteModelUsage(app: App): void {
  const spent = app.models.usageThisExecution();
  if (spent.calls === 0) return;
  const [day, { user }] = [todayIn(app), app.properties];
  const usage = addUsage(usageOn(day, JSON.parse(user.getFresh(USAGE) ?? 'null')), spent);
  user.setAll({ [USAGE]: JSON.stringify({ day, usage }) });
}

/** Brings the ledger's count up to date with that total, so that DAILY_MODEL_CALLS holds for cards too. */
export function countModelUsage(app: App): void {
  const stored = app.properties.user.getAll()[USAGE];
  if (stored === undefined) return;
  const day = todayIn(app);
  const [counted, models] = [app.ledger.slot<Total>('unlocked-usage'), app.ledger.slot<ModelState>('models')];
  const [usage, before] = [usageOn(day, JSON.parse(stored)), usageOn(day, counted.get())];
  if (usage.calls <= before.calls) return;
  const state = stateOn(day, models.get());
  const since = (key: keyof ModelUsage): number => usage[key] - before[key];
  const more = { calls: since('calls'), inputTokens: since('inputTokens'), outputTokens: since('outputTokens') };
  models.set({ ...state, usage: addUsage(state.usage, more) });
  counted.set({ day, usage });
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
