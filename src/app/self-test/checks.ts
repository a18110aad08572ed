import { encodeURL } from 'js-base64';
import type { Agent } from '../../core/agent';
import { EXPECTED_MS } from '../../core/budget';
import type { ModelTest } from '../../core/cards';
import { MailroomError, type Result, unwrap } from '../../core/errors';
import { SHARD_BYTES } from '../../core/ledger';
import { lazy } from '../../core/lists';
import type { DraftRef } from '../../core/ports/mailbox';
import type { Question } from '../../core/ports/model';
import type { DriveFile } from '../../core/ports/platform';
import { type CheckResult, DRAFT_CHECK_NOTICE, DRAFT_CHECK_SLOT } from '../../core/self-test-result';
import { HOUR, localTime, MINUTE } from '../../core/time';
import { userCache, userProperties } from '../../google/platform';
import { describeWithheld, isGranted, type OptionalScope, scheduler } from '../../google/scheduler';
import type { TestCalls } from '../../google/self-test';
import { asTyped, tidyDocument } from '../../knowledge/front-matter';
import { displayAddress } from '../../mail/addresses';
import type { Message, Owner } from '../../mail/message';
import { readMessage } from '../../mail/read';
import { modelChoiceOf } from '../agent-context';
import type { App } from '../assemble';
import { agents } from '../installed';
import { ACCENTS, SEARCH_DELAY, TEST_PROPERTY, type TestItems } from './items';

export type Verdict = Omit<CheckResult, 'name'>;

export interface CheckContext extends App {
  calls: TestCalls;
  items: TestItems;
  /** The draft that the Gmail checks share, made at first use. */
  draft(): TestDraft;
  noteTime(name: string, ms: number, expectedMs: number): void;
}

interface TestDraft extends DraftRef {
  /** The history cursor and the time just before it was made. */
  cursor: string;
  madeAt: number;
}

export interface Check {
  name: string;
  /** An earlier check that must have passed. */
  after?: string;
  scope?: OptionalScope;
  /** With less time left than this, it waits for the next run. */
  needsMs?: number;
  run(context: CheckContext): Verdict;
}

const CACHE_PAGE_CHARS = 90_000;
const TIME_FOR_A_MODEL_CALL = 10_000;
/** More than a card has. */
const TIME_FOR_DRIVE_WRITES = 30_000;
const LONGEST_SLEEP = 30_000;
const TIME_AFTER_SEARCHING = 12_000;

export const passed = (detail: string): Verdict => ({ status: 'passed', detail });
export const failed = (detail: string): Verdict => ({ status: 'failed', detail });
export const skipped = (detail: string): Verdict => ({ status: 'skipped', detail });
export const verdict = (holds: boolean, ifSo: string, ifNot: string): Verdict => (holds ? passed(ifSo) : failed(ifNot));

const only = <T>(results: Result<T>[]): T => unwrap(results[0] as Result<T>);

function timed<T>({ clock, noteTime }: CheckContext, name: string, expectedMs: number, work: () => T): T {
  const startedAt = clock.now();
  const value = work();
  noteTime(name, clock.now() - startedAt, expectedMs);
  return value;
}

export function sharedDraft({ mailbox, clock }: App, calls: TestCalls, items: TestItems): () => TestDraft {
  return lazy(() => {
    const before = { cursor: mailbox.currentCursor(), madeAt: clock.now() };
    const mime = items.draftMime(ACCENTS);
    return { ...before, ...items.createDraft(() => calls.createDraft(mime)) };
  });
}

const readDraft = ({ mailbox, draft }: CheckContext): Message => only(mailbox.messages([draft().messageId]));

// Apps Script

const LANGUAGE_FEATURES: Record<string, () => boolean> = {
  'time zones': () => localTime(Date.UTC(2026, 6, 1, 12), 'Europe/Berlin').time === '14:00',
  'Unicode normalization': () => 'e\u0301'.normalize('NFC') === '\u00e9',
  'Unicode classes and lookbehind': () => /(?<=\p{Lu})\p{Script=Han}/u.test('É語'),
  'Object.hasOwn': () => 'hasOwn' in Object,
  BigInt: () => BigInt('1152921504606846977').toString(16) === '1000000000000001',
};

function language(): Verdict {
  const missing = Object.entries(LANGUAGE_FEATURES).flatMap(([name, works]) => (works() ? [] : [name]));
  return verdict(
    missing.length === 0,
    'The runtime has every feature that Mailroom uses.',
    `The runtime lacks ${missing.join(', ')}.`,
  );
}

function storage(context: CheckContext): Verdict {
  const { user } = context.properties;
  const value = 'é語😀'.repeat(Math.floor(SHARD_BYTES / 9));
  timed(context, 'Property write', EXPECTED_MS.properties, () => user.setAll({ [TEST_PROPERTY]: value }));
  const readBack = userProperties().getAll()[TEST_PROPERTY];
  return verdict(
    readBack === value,
    'A full-size property comes back intact.',
    'A full-size property came back changed, so Mailroom may lose its records.',
  );
}

function cache(context: CheckContext): Verdict {
  const store = userCache();
  const value = 'x'.repeat(CACHE_PAGE_CHARS);
  timed(context, 'Cache write', EXPECTED_MS.cache, () => store.putAll({ [TEST_PROPERTY]: value }, 60));
  const readBack = store.getAll([TEST_PROPERTY])[TEST_PROPERTY];
  store.removeAll([TEST_PROPERTY]);
  return verdict(
    readBack === value,
    'The cache keeps a large value.',
    'The cache lost a value at once, so every run reads your Drive documents again.',
  );
}

function trigger(context: CheckContext): Verdict {
  const { cursor, trigger: interval } = context.ledger.head;
  const isInstalled = timed(context, 'Trigger list', EXPECTED_MS.trigger, () => scheduler.isInstalled());
  if (!isInstalled && cursor === '') return skipped('Mailroom has not been started yet.');
  const granted = interval ? `Google agreed to a run every ${interval.granted} minutes.` : 'It is installed.';
  return verdict(isInstalled, granted, 'There is no trigger, so nothing runs. Press Repair in the sidebar.');
}

// The three APIs

function timedRequest(context: CheckContext, api: string, request: () => unknown): Verdict {
  timed(context, `${api} request`, EXPECTED_MS.restCall, request);
  return passed('It answers.');
}

function gmailApi(context: CheckContext): Verdict {
  // The first request of an execution also pays for its token, so the second is timed.
  context.mailbox.currentCursor();
  return timedRequest(context, 'Gmail', () => context.mailbox.currentCursor());
}

function driveApi(context: CheckContext): Verdict {
  if (!isGranted('drive.file') && !isGranted('drive.readonly')) return skipped(describeWithheld('drive.readonly'));
  return timedRequest(context, 'Drive', () => context.calls.findFiles(context.items.name));
}

function calendarApi(context: CheckContext): Verdict {
  const now = context.clock.now();
  return timedRequest(context, 'Calendar', () => unwrap(context.calendar.busy(now, now + HOUR)));
}

// Gmail

function drafts(context: CheckContext): Verdict {
  const isDraft = readDraft(context).labels.includes('DRAFT');
  return verdict(
    isDraft,
    'A draft can be saved and read.',
    'A saved draft lacks the DRAFT label, so drafts may be taken for mail.',
  );
}

function batches({ mailbox, draft }: CheckContext): Verdict {
  const { draftId, messageId } = draft();
  const areRight = mailbox.draftMessages([draftId, draftId]).every((result) => unwrap(result).id === messageId);
  return verdict(areRight, 'Each request of a batch gets its answer.', 'A batch gave the wrong answers.');
}

function history({ mailbox, draft }: CheckContext): Verdict {
  const { cursor, messageId } = draft();
  const added = mailbox
    .history(cursor)
    ?.events.find((event) => event.kind === 'added' && event.messageId === messageId);
  return verdict(
    added?.labels.includes('DRAFT') === true,
    'It shows a write at once, with its labels.',
    `It ${added ? 'gives no labels' : 'did not show a write at once'}, so a draft or mail whose answer was lost could be repeated.`,
  );
}

function threadIds(context: CheckContext): Verdict {
  const { id, threadId } = readDraft(context);
  return verdict(
    id === threadId,
    "A thread's id is that of its first message.",
    "A thread's id is not that of its first message, so labelling costs more.",
  );
}

function decoding(context: CheckContext): Verdict {
  const { subject, text } = readDraft(context);
  const garbled = [...(subject.endsWith(ACCENTS) ? [] : ['subject']), ...(text.endsWith(ACCENTS) ? [] : ['body'])];
  return verdict(
    garbled.length === 0,
    'Bodies arrive as UTF-8, and headers decoded.',
    `The ${garbled.join(' and ')} came back undecoded, so mail in older encodings is garbled.`,
  );
}

function threading(context: CheckContext): Verdict {
  const { mailbox, items } = context;
  const original = readDraft(context);
  const reply = { threadId: original.threadId, mime: items.draftMime(ACCENTS, original) };
  const { draftId } = items.createDraft(() => only(mailbox.saveDrafts([reply])));
  const hasJoined = only(mailbox.draftMessages([draftId])).threadId === original.threadId;
  return verdict(
    hasJoined,
    'A reply joins its thread.',
    'A reply began a new thread, so drafts may appear outside theirs.',
  );
}

function composer(context: CheckContext): Verdict {
  const { draftId } = context.draft();
  timed(context, 'GmailApp call', EXPECTED_MS['gmail-app'], () => context.calls.findInGmailApp(draftId));
  return passed('GmailApp finds a draft, so the sidebar can open it.');
}

function draftIds({ mailbox, ledger, items, draft }: CheckContext): Verdict {
  const { draftId } = draft();
  const before = only(mailbox.draftMessages([draftId]));
  only(mailbox.saveDrafts([{ draftId, threadId: before.threadId, mime: items.draftMime('éèê') }]));
  draft().messageId = only(mailbox.draftMessages([draftId])).id;
  const hasChanged = draft().messageId !== before.id;
  ledger.slot<boolean | undefined>(DRAFT_CHECK_SLOT).set(hasChanged ? undefined : true);
  return verdict(hasChanged, 'Saving a draft changes its message id.', DRAFT_CHECK_NOTICE);
}

function search({ mailbox, clock, draft }: CheckContext): Verdict {
  const { messageId, madeAt } = draft();
  const wanted = { label: 'DRAFT', to: mailbox.owner().email, after: madeAt - MINUTE };
  for (let wait = 1000; ; wait = Math.min(2 * wait, LONGEST_SLEEP)) {
    const isListed = only(mailbox.search([wanted], 20)).some(({ id }) => id === messageId);
    const waited = clock.now() - madeAt;
    if (isListed || waited >= SEARCH_DELAY) {
      return verdict(
        isListed,
        `It listed a new draft within ${Math.ceil(waited / 1000)} s.`,
        'It did not list a new draft in four minutes, so mail from just before the install, or in a history gap, can be missed.',
      );
    }
    if (clock.timeLeft() < wait + TIME_AFTER_SEARCHING) throw new MailroomError('deadline', 'Search needs more time.');
    clock.sleep(wait);
  }
}

// The model. It sees a made-up mail to a made-up owner, and none of the real owner's knowledge.

const SAMPLE_ADDRESS = { name: 'Alex Morgan', email: 'alex@example.com' };
const SAMPLE_OWNER: Owner = {
  ...SAMPLE_ADDRESS,
  identities: [{ ...SAMPLE_ADDRESS, signatureHtml: '', isDefault: true }],
};

function sampleMail(now: number): Message {
  const text = 'Hi Alex,\n\nDid the signed contract reach you? Please let me know either way.\n\nThanks,\nSam';
  const headers = [
    { name: 'From', value: 'Sam Rivera <sam@example.org>' },
    { name: 'To', value: displayAddress(SAMPLE_OWNER) },
    { name: 'Subject', value: 'The contract' },
  ];
  const payload = { mimeType: 'text/plain', headers, body: { data: encodeURL(text) } };
  return readMessage({ id: 'sample', threadId: 'sample', internalDate: String(now), payload }, ['INBOX']);
}

function modelCheck(context: CheckContext, agent: Agent, { name, run }: ModelTest): Verdict {
  const { models, settings, clock } = context;
  const choice = modelChoiceOf(agent, settings);
  // The owner may just have mended what caused a pause.
  models.endPauses();
  const model = models.forAgent(choice);
  if (!model) return skipped('You chose to use no model.');

  const ask = <T>(question: Question<T>): T => {
    const [startedAt, before] = [clock.now(), { ...models.usageThisExecution() }];
    const answer = only(model.ask([question]));
    const { inputTokens, outputTokens } = models.usageThisExecution();
    const forTokens =
      (inputTokens - before.inputTokens) * EXPECTED_MS.inputToken +
      (outputTokens - before.outputTokens) * EXPECTED_MS.outputToken;
    context.noteTime(`${name} call`, clock.now() - startedAt, Math.round(EXPECTED_MS.modelCall + forTokens));
    return answer;
  };
  const now = clock.now();
  const result = run({ message: sampleMail(now), owner: SAMPLE_OWNER, now, timeZone: 'Etc/UTC', ask });
  return verdict(result.passed, result.detail, result.detail);
}

const MODEL_CHECKS = agents.flatMap((agent): Check[] => {
  const { selfTest: test } = agent;
  return test
    ? [{ name: test.name, needsMs: TIME_FOR_A_MODEL_CALL, run: (context) => modelCheck(context, agent, test) }]
    : [];
});

// Drive

const fileWithId = (id: string, kind: DriveFile['kind']): DriveFile => ({ id, kind, name: '', version: '' });

function driveWrites(context: CheckContext): Verdict {
  const { drive } = context.calls;
  const id = timed(context, 'Drive write', EXPECTED_MS.driveWrite, () => context.items.createFile('First', 'text'));
  const file = fileWithId(id, 'text');
  drive.write(file, ACCENTS);
  return verdict(
    only(drive.read([file])) === ACCENTS,
    'Mailroom can rewrite a file that it made.',
    'A rewritten file came back changed, so lessons in Drive may be lost.',
  );
}

function docsExport({ calls, items }: CheckContext): Verdict {
  const line = `{% if first_name %}[price] - 5 * 2 = 10! ${ACCENTS}{% endif %}`;
  const exported = only(calls.drive.read([fileWithId(items.createFile(line, 'document'), 'document')]));
  const isIntact = asTyped(tidyDocument(exported, 'document')).trim() === line;
  return verdict(
    isIntact,
    'A Doc is read as it was typed.',
    'A Doc came back with marks that Mailroom does not undo. Keep templates in .md files.',
  );
}

/** What a stage made is removed before the next begins, so that a slow model leaves no draft lying about. */
export const STAGES: Check[][] = [
  [
    { name: 'Language', run: language },
    { name: 'Storage', run: storage },
    { name: 'Cache', run: cache },
    { name: 'Trigger', run: trigger },
    { name: 'Gmail API', run: gmailApi },
    { name: 'Drive API', run: driveApi },
    { name: 'Calendar API', scope: 'calendar.freebusy', run: calendarApi },
    { name: 'Drafts', after: 'Gmail API', run: drafts },
    { name: 'History', after: 'Drafts', run: history },
    { name: 'Batches', after: 'Drafts', run: batches },
    { name: 'Thread ids', after: 'Drafts', run: threadIds },
    { name: 'Decoding', after: 'Drafts', run: decoding },
    { name: 'Threading', after: 'Drafts', run: threading },
    { name: 'Composer', after: 'Drafts', scope: 'gmail.addons.current.action.compose', run: composer },
    { name: 'Draft ids', after: 'Drafts', run: draftIds },
    { name: 'Search', after: 'Drafts', run: search },
  ],
  [
    ...MODEL_CHECKS,
    { name: 'Drive writes', after: 'Drive API', scope: 'drive.file', needsMs: TIME_FOR_DRIVE_WRITES, run: driveWrites },
    { name: 'Docs export', after: 'Drive writes', needsMs: TIME_FOR_DRIVE_WRITES, run: docsExport },
  ],
];
