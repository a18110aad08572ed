/** What several of the built-in effects need: JSON calls to Google, Mailroom's own files in Drive, and undoing a write. */
import { type AnyEffectType, defineEffect, type EffectServices, type ReadingServices } from '../core/effect-type';
import type { WriteEffect } from '../core/effects';
import { attempt, hasCode, isAboutOneItem, type Result, unwrap } from '../core/errors';
import { groupBy } from '../core/lists';
import type { HttpRequest } from '../core/ports/platform';
import { parseJson, type Query, withQuery } from '../google/api';
import { FILES, searchFiles } from '../google/drive';
import { ALL_DRIVES } from '../google/drive-upload';

const TIME_FOR_ONE_WRITE = 5000;

type Google = Pick<ReadingServices, 'google'>;

export function getJson<T>({ google }: Google, url: string, query: Query = {}): T {
  return unwrap(google.readJson<T>([{ method: 'get', url: withQuery(url, query) }])[0] as Result<T>);
}

/** Sent once, since it may have worked even when it seems to fail. */
export function sendJson<T>({ google }: Google, method: HttpRequest['method'], url: string, json?: object): T {
  const request = { method, url, ...(json && { contentType: 'application/json', body: JSON.stringify(json) }) };
  const [response] = google.sendOnce([request]).map(unwrap);
  return unwrap(parseJson<T>(response?.body ?? ''));
}

export function unlessGone<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return !result.ok && hasCode(result.error, 'not-found') ? undefined : unwrap(result);
}

/** One piece of work for each group of writes, which succeed or fail together. Answers in the order of `items`. */
export function inGroups<Item, Receipt>(
  items: Item[],
  keyOf: (item: Item) => string,
  work: (group: Item[], key: string) => Receipt[],
): Result<Receipt>[] {
  const results = new Map<Item, Result<Receipt>>();
  for (const [key, group] of groupBy(items, keyOf)) {
    const done = attempt(() => work(group, key));
    for (const [index, item] of group.entries())
      results.set(item, done.ok ? { ok: true, value: done.value[index] as Receipt } : done);
  }
  return items.map((item) => results.get(item) as Result<Receipt>);
}

/** One write after another. Once the destination fails as a whole, or time is short, the rest are not tried. */
export function untilOutage<Item, Receipt>(
  items: Item[],
  { engine: { clock } }: EffectServices,
  work: (item: Item) => Receipt,
): (Result<Receipt> | undefined)[] {
  let isOutage = false;
  return items.map((item) => {
    if (isOutage || clock.timeLeft() < TIME_FOR_ONE_WRITE) return undefined;
    const result = attempt(() => work(item));
    isOutage = !result.ok && !isAboutOneItem(result.error) && result.error.code !== 'not-found';
    return result;
  });
}

/** A table that starts empty in each execution. */
export function executionCache<Value>(): (services: EffectServices) => Map<string, Value> {
  const caches = new WeakMap<object, Map<string, Value>>();
  return ({ engine: { ledger } }) => {
    const cache = caches.get(ledger) ?? new Map<string, Value>();
    caches.set(ledger, cache);
    return cache;
  };
}

// Mailroom's own files in Drive

/** The address of these fields of a file or, without an id, of a new one. */
export const fileUrl = (fields: string, id?: string): string =>
  withQuery(id ? `${FILES}/${id}` : FILES, { fields, ...ALL_DRIVES });

/** A private property on a file, by which it is found wherever the owner moves it and whatever they call it. */
export type Tag = [key: string, value: string];

export function findTagged<File = { id: string }>({ google }: Google, tags: Tag[], fields = 'id'): File[][] {
  const searches = tags.map(
    ([key, value]) => `appProperties has { key='${key}' and value='${value}' } and trashed = false`,
  );
  return searchFiles<File>(google, searches, fields, 'createdTime').map(unwrap);
}

export function createTagged(
  services: Google,
  [key, value]: Tag,
  { kind, name, parentId }: { kind: 'folder' | 'spreadsheet'; name: string; parentId?: string },
): string {
  const mimeType = `application/vnd.google-apps.${kind}`;
  const metadata = { name, mimeType, parents: parentId && [parentId], appProperties: { [key]: value } };
  return sendJson<{ id: string }>(services, 'post', fileUrl('id'), metadata).id;
}

// Undo

interface Reversal<Step> {
  /** The effect type, to be listed with the one that it takes back. */
  type: AnyEffectType;
  effect(threadId: string | undefined, step: Step): WriteEffect;
}

/**
 * The effect that takes a write back. No agent can name its kind in `may`, so only Undo asks for it. `revert` says of
 * each step whether it was taken back, which it must not be once the owner has changed what was written.
 */
export function defineReversal<Step>(
  kind: string,
  words: { reverted: string; kept: string },
  revert: (steps: Step[], services: EffectServices) => Result<boolean>[],
): Reversal<Step> {
  const type = defineEffect<{ kind: string; reason: string; step: Step }, { step: Step }, boolean>({
    kind: `undo-${kind}`,
    delivery: 'repeatable',
    describe: () => words.reverted,
    prepare: ({ step }) => ({ step }),
    write: (intents, services) =>
      revert(
        intents.map(({ step }) => step),
        services,
      ),
    afterWrite: (_intent, wasReverted) => ({ kind, summary: wasReverted ? words.reverted : words.kept }),
  });
  const effect = (threadId: string | undefined, step: Step): WriteEffect =>
    ({ kind: type.kind, threadId, step, reason: 'You undid the run.' }) as unknown as WriteEffect;
  return { type, effect };
}
