import { type Ledger, openLedger } from '../../core/ledger';
import { lazy } from '../../core/lists';
import type { Importance, MatterFacts } from '../../core/matters';
import type { Properties } from '../../core/ports/platform';
import type { RunReport, ThreadRecord } from '../../core/records';
import type { GmailMessage, GmailPart, Message } from '../../mail/message';
import { withAllInlineAnswers } from '../../mail/quotes/inline-answers';
import { missingBodies, readMessage } from '../../mail/read';
import type { Address, MessageView, Sandbox } from '../../testing/sandbox';
import { attachmentResource, messageResource } from '../../testing/sandbox/gmail/resources';
import { parseMime } from '../../testing/sandbox/mime';
import type { Problem } from '../mail-files/open-mail';
import type { OutsideResult } from './outside';

/** The same two steps as in a run, without spending quota: Gmail's `full` format, then our reader. */
function asAgentsRead({ id, threadId, date, raw, labels }: MessageView): Message {
  const stored = { id, threadId, date, raw, mime: parseMime(raw), labelIds: [], historyId: 0 };
  const gmail = messageResource(stored, new URLSearchParams({ format: 'full' })) as GmailMessage;
  for (const part of missingBodies(gmail))
    part.body = attachmentResource(stored, part.body?.attachmentId ?? '') as GmailPart['body'];
  return readMessage(gmail, labels);
}

export interface TrialThread {
  id: string;
  labels: string[];
  reason: string;
  due: string | null;
  importance: Importance;
  archived: boolean;
  messages: { source: string; from: string; subject: string; text: string }[];
  draft: { from: string; to: string[]; cc: string[]; subject: string; text: string } | null;
}

/** What `mailroom try --json` prints. */
export interface TrialResult extends OutsideResult {
  threads: TrialThread[];
  sent: { to: string[]; subject: string; text: string; html: string }[];
  problems: Problem[];
  usage: { executions: number; gmailUnits: number; modelCalls: number; inputTokens: number; outputTokens: number };
}

const bare = (addresses: Address[]): string[] => addresses.map(({ address }) => address);

/** Reading all the mail again takes a seventh of a trial's time, and the summary needs little of it, so it waits until asked. */
function describeMessages(views: MessageView[]): TrialThread['messages'] {
  const read = lazy(() =>
    withAllInlineAnswers(views.map(asAgentsRead)).map(({ from, subject, text }) => ({ from, subject, text })),
  );
  return views.map(({ source = '' }, at) => ({
    source,
    get from(): string {
      return read()[at]?.from.email ?? '';
    },
    get subject(): string {
      return read()[at]?.subject ?? '';
    },
    get text(): string {
      return read()[at]?.text ?? '';
    },
  }));
}

function describeDraft({ from, to, cc, subject, text }: MessageView): TrialThread['draft'] {
  return { from: from.address, to: bare(to), cc: bare(cc), subject, text };
}

export function storedLedger(sandbox: Sandbox): Ledger {
  return openLedger({ getAll: () => sandbox.userProperties.all() } as Properties, () => true);
}

/** What Mailroom has stored about each thread just now. */
export function storedRecords(sandbox: Sandbox): [threadId: string, record: ThreadRecord][] {
  const { matters, threads } = storedLedger(sandbox);
  return [...matters, ...threads];
}

/** Only what came from a file has a source, so a draft without one is Mailroom's. */
export function describeThread(
  sandbox: Sandbox,
  id: string,
  keys: Map<string, string>,
  reason = '',
  matter?: MatterFacts,
): TrialThread {
  const { labels, messages } = sandbox.mail.thread(id);
  const isDraft = (message: MessageView): boolean => message.labels.includes('DRAFT');
  const draft = messages.find((message) => isDraft(message) && !message.source);
  return {
    id,
    labels: labels.flatMap((name) => keys.get(name) ?? []),
    reason,
    due: matter?.due ?? null,
    importance: matter?.importance ?? 'normal',
    archived: false,
    messages: describeMessages(messages.filter((each) => each.source && !isDraft(each))),
    draft: draft ? describeDraft(draft) : null,
  };
}

export function describeSent({ to, subject, text, html }: MessageView): TrialResult['sent'][number] {
  return { to: bare(to), subject, text, html };
}

/** Each problem once, under the newest message of its thread. */
export function describeProblems(reported: RunReport['problems'], threads: TrialThread[]): Problem[] {
  const sources = new Map(threads.map(({ id, messages }) => [id, messages.at(-1)?.source]));
  const problems = reported.map(({ threadId = '', message }) => ({ source: sources.get(threadId) ?? '', message }));
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

export function describeUsage(sandbox: Sandbox): TrialResult['usage'] {
  const { executions, gmailUnits, modelCalls, inputTokens, outputTokens } = sandbox.totals();
  return { executions, gmailUnits, modelCalls, inputTokens, outputTokens };
}
