import { btoa } from 'js-base64';
import { attempt, existing, hasCode, type Result, unwrap } from '../../core/errors';
import { STORAGE_PREFIX } from '../../core/ledger';
import { unique, zip } from '../../core/lists';
import type { DraftRef } from '../../core/ports/mailbox';
import { MINUTE } from '../../core/time';
import type { TestCalls } from '../../google/self-test';
import type { Message } from '../../mail/message';
import { addressHeader, mimeMessage, threadingHeaders } from '../../mail/mime';
import type { App } from '../assemble';

/** How long Mailroom assumes that a search may take to list something new. */
export const SEARCH_DELAY = 4 * MINUTE;
export const TEST_PROPERTY = `${STORAGE_PREFIX}self-test-value`;
export const ACCENTS = 'äöü';

const NOTE = 'Mailroom made this draft to test itself, and will delete it.';

interface Made {
  ids: string[];
  /** When one was asked for whose id never came back. Only a search can find it. */
  unconfirmedAt?: number;
}

/** What the self-test has made and not yet removed. It is saved before each write, so that a kill loses nothing. */
export interface Inventory {
  /** A random word in the name of every item. */
  tag: string;
  drafts: Made;
  files: Made;
  /** A test draft had been changed, and so was left as the owner's. */
  spared?: boolean;
}

export interface TestItems {
  name: string;
  /** A draft to the owner in Latin-1, whose body ends with `accents`. */
  draftMime(accents: string, original?: Message): string;
  createDraft(create: () => DraftRef): DraftRef;
  createFile(text: string, kind: 'document' | 'text'): string;
  /** Never throws. What cannot be removed now stays in the inventory. */
  removeAll(): void;
}

export const emptyInventory = (): Inventory => ({
  tag: `t${Math.random().toString(36).slice(2, 12)}`,
  drafts: { ids: [] },
  files: { ids: [] },
});

export const itemName = ({ tag }: Inventory): string => `Mailroom self-test ${tag}`;

const isGone = ({ ids, unconfirmedAt }: Made): boolean => ids.length === 0 && unconfirmedAt === undefined;

export const isEmpty = ({ drafts, files }: Inventory): boolean => isGone(drafts) && isGone(files);

const plainLetters = (text: string): string => text.replace(/[^a-z]/gi, '');

export function createTestItems(app: App, calls: TestCalls, inventory: Inventory, save: () => void): TestItems {
  const { mailbox, clock, properties } = app;
  const name = itemName(inventory);

  function create<T>(made: Made, write: () => T, idOf: (created: T) => string): T {
    const earlier = made.unconfirmedAt;
    made.unconfirmedAt = clock.now();
    save();
    const result = attempt(write);
    if (result.ok) made.ids.push(idOf(result.value));
    if (result.ok || hasCode(result.error, 'permission', 'rejected', 'quota')) made.unconfirmedAt = earlier;
    save();
    return unwrap(result);
  }

  /** By content, since the message id is one of the things being tested. Accents may have come back garbled. */
  const isUntouched = ({ subject, text, labels, attachments }: Message): boolean =>
    labels.includes('DRAFT') &&
    !labels.includes('SENT') &&
    subject.includes(name) &&
    plainLetters(text) === plainLetters(NOTE) &&
    attachments.length === 0;

  function deleteDrafts(ids: string[]): Result<unknown>[] {
    const stubs = mailbox.draftMessages(ids);
    const present = existing(stubs);
    mailbox.forget(present.map(({ threadId }) => threadId));
    const untouched = existing(mailbox.messages(present.map(({ id }) => id))).filter(isUntouched);
    const ours = zip(ids, stubs).filter(([, stub]) => stub.ok && untouched.some(({ id }) => id === stub.value.id));
    if (ours.length < present.length) inventory.spared = true;
    return mailbox.deleteDrafts(ours.map(([id]) => id));
  }

  function remove(made: Made, find: () => string[], deleteAll: (ids: string[]) => Result<unknown>[]): void {
    if (isGone(made)) return;
    const { unconfirmedAt } = made;
    const searchIsComplete = clock.now() - (unconfirmedAt ?? 0) >= SEARCH_DELAY;
    const found = unconfirmedAt === undefined ? undefined : attempt(find);
    const ids = unique([...made.ids, ...(found?.ok ? found.value : [])]);
    if (ids.length > 0) existing(deleteAll(ids));
    made.ids = [];
    if (found?.ok && searchIsComplete) made.unconfirmedAt = undefined;
    save();
  }

  return {
    name,
    draftMime: (accents, original) => {
      const owner = mailbox.owner();
      const headers = [
        addressHeader('From', [owner]),
        addressHeader('To', [owner]),
        `Subject: ${original ? 'Re: ' : ''}${name} =?ISO-8859-1?B?${btoa(ACCENTS)}?=\r\n`,
        original ? threadingHeaders(original.headers) : '',
      ];
      const body = btoa(`${NOTE} ${accents}`).replace(/.{1,76}/g, '$&\r\n');
      return mimeMessage(
        headers,
        `Content-Type: text/plain; charset=ISO-8859-1\r\nContent-Transfer-Encoding: base64\r\n\r\n${body}`,
      );
    },
    createDraft: (write) => create(inventory.drafts, write, ({ draftId }) => draftId),
    createFile: (text, kind) =>
      create(
        inventory.files,
        () => calls.drive.createFile(name, text, 'root', kind),
        (id) => id,
      ),
    removeAll: () => {
      const steps = [
        () => TEST_PROPERTY in properties.user.getAll() && properties.user.remove(TEST_PROPERTY),
        () => remove(inventory.drafts, () => calls.findDrafts(inventory.tag), deleteDrafts),
        () => remove(inventory.files, () => calls.findFiles(name), calls.deleteFiles),
      ];
      for (const step of steps) if (clock.timeLeft() > 0) attempt<unknown>(step);
    },
  };
}
