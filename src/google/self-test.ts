import { encodeURL } from 'js-base64';
import { type Result, unwrap } from '../core/errors';
import type { DraftRef } from '../core/ports/mailbox';
import type { Clock, Drive } from '../core/ports/platform';
import { createGoogleApi, type Query, withQuery } from './api';
import { createDrive, FILES, searchFiles } from './drive';
import { GMAIL_HOST } from './gmail/transport';
import { createHttp } from './http';
import { LOCK_WAIT_MS } from './platform';

const DRAFTS = `${GMAIL_HOST}/gmail/v1/users/me/drafts`;
const MOST_FOUND = 10;

/** The calls that only the self-test makes. For the rest it uses the adapters that a run uses. */
export interface TestCalls {
  drive: Drive;
  /** Makes a draft in a thread of its own. */
  createDraft(mime: string): DraftRef;
  /** Gmail's search is loose, so read a draft before acting on it. */
  findDrafts(wordInSubject: string): string[];
  findFiles(name: string): string[];
  /** Skips the trash. */
  deleteFiles(ids: string[]): Result<unknown>[];
  /** Throws unless GmailApp knows this draft of the REST API. */
  findInGmailApp(draftId: string): void;
}

export function createTestCalls(clock: Clock): TestCalls {
  const api = createGoogleApi(createHttp(clock), clock);
  const get = <T>(url: string, query: Query): T =>
    unwrap(api.readJson<T>([{ method: 'get', url: withQuery(url, query) }])[0] as Result<T>);

  return {
    drive: createDrive(api),
    createDraft: (mime) => {
      const body = JSON.stringify({ message: { raw: encodeURL(mime) } });
      const request = { method: 'post', url: DRAFTS, contentType: 'application/json', body } as const;
      const { id, message } = api.write<{ id: string; message: { id: string } }>(request);
      return { draftId: id, messageId: message.id };
    },
    findDrafts: (word) => {
      const { drafts = [] } = get<{ drafts?: { id: string }[] }>(DRAFTS, {
        q: `subject:${word}`,
        maxResults: MOST_FOUND,
      });
      return drafts.map(({ id }) => id);
    },
    findFiles: (name) => {
      const files = searchFiles<{ id: string; name: string }>(api, [`name = '${name}'`], 'id,name').flatMap(unwrap);
      return files.filter((file) => file.name === name).map(({ id }) => id);
    },
    deleteFiles: (ids) => api.sendOnce(ids.map((id) => ({ method: 'delete', url: `${FILES}/${id}` }))),
    findInGmailApp: (draftId) => void GmailApp.getDraft(draftId).getId(),
  };
}

/** Takes the user's lock and gives it back. Undefined when another execution holds it. */
export function tryOutLock(): { works: boolean; ms: number } | undefined {
  const lock = LockService.getUserLock();
  const startedAt = Date.now();
  if (!lock.tryLock(LOCK_WAIT_MS)) return undefined;
  const ms = Date.now() - startedAt;
  const wasHeld = lock.hasLock();
  lock.releaseLock();
  return { works: wasHeld && !lock.hasLock(), ms };
}
