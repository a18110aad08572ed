import type { AgentContext } from '../../core/agent';
import type { Effect, Sequel } from '../../core/effects';
import { isAboutOneItem, quotaReached, type Result } from '../../core/errors';
import { zip } from '../../core/lists';
import { spellDate } from '../../core/local-time';
import { isRealMail } from '../../core/thread';
import { threadLink } from '../../mail/links';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { type Digest, nameOf } from './content';
import { renderHtml, renderText } from './layout';
import { OWED_WEIGHT, openMatters } from './owed';
import { summarizerSettings } from './settings';
import { type Summarize, summaryMethod } from './summaries';
import { byTheme, type Entry } from './themes';
import { type Pile, type WaitingThread, waitingPiles } from './waiting';

const PROGRESS = 'progress';

/** How many parts of each digest have gone out on this occasion. */
interface Progress {
  occasion: number;
  parts: Record<string, number>;
}

interface Read {
  thread: WaitingThread;
  /** Undefined when it cannot be read; it is listed all the same. */
  message?: Message;
}

const digested = ({ id, messageIds }: WaitingThread): Sequel => ({ kind: 'note', threadId: id, value: messageIds[0] });

function belongs(thread: WaitingThread, result: Result<Message>, { mail }: AgentContext): Read[] {
  if (result.ok)
    return isRealMail(result.value) && !isMailroomMail(result.value, mail.owner())
      ? [{ thread, message: result.value }]
      : [];
  if (isAboutOneItem(result.error)) return [{ thread }];
  if (result.error.code === 'not-found') return [];
  throw result.error;
}

function toEntries(read: Read[], summarize: Summarize, ownerEmail: string): Entry[] {
  const messages = read.flatMap(({ message }) => message ?? []);
  const summaries = new Map(zip(messages, summarize(messages)));
  return read.map(({ thread: { id, messageIds }, message }) => {
    const link = threadLink(ownerEmail, id);
    if (!message) return { item: { subject: 'A message that could not be read', byline: 'Open it in Gmail', link } };
    const byline = nameOf(message.from) + (messageIds.length > 1 ? ` · newest of ${messageIds.length} messages` : '');
    return { item: { subject: message.subject, byline, link }, summary: summaries.get(message) };
  });
}

function sendPart({ label, threads }: Pile, progress: Progress, context: AgentContext): Effect[] {
  const { settings, mail, now, timeZone } = context;
  const { summarize, usesModel } = summaryMethod(context);
  const size = settings.get(summarizerSettings.perDigest);
  const taken = threads.slice(0, size);
  if (!mail.hasRoomFor(taken.length + OWED_WEIGHT)) throw quotaReached();
  const results = mail.messages(taken.map(({ messageIds }) => messageIds[0] ?? ''));
  const read = zip(taken, results).flatMap(([thread, result]) => belongs(thread, result, context));

  if (read.length === 0) {
    const rest = threads.slice(size);
    return [...taken.map(digested), ...(rest.length > 0 ? sendPart({ label, threads: rest }, progress, context) : [])];
  }

  const part = (progress.parts[label ?? ''] ?? 0) + 1;
  const parts = part - 1 + Math.ceil(threads.length / size);
  const title = `${label ? `${label} digest` : 'Digest'} for ${spellDate(now, timeZone)}`;
  const count = `${read.length} ${read.length === 1 ? 'thread' : 'threads'}`;
  const partOf = parts > 1 ? `part ${part} of ${parts}` : undefined;
  const digest: Digest = {
    title,
    subtitle: partOf ? `${count}, ${partOf}` : count,
    owed: label === undefined && part === 1 ? openMatters(context) : [],
    themes: byTheme(toEntries(read, summarize, mail.owner().email)),
    footer: `${usesModel ? 'Summarised by a model' : 'Opening lines, chosen without a model'}. These threads are now labelled “summarized”.`,
  };

  const reason = `${count} had been waiting for the digest.`;
  const relabelled = read.map(({ thread: { id, messageIds } }): Sequel => {
    const change = { add: ['summarized'], remove: ['summarize'] };
    return {
      kind: 'label',
      threadId: id,
      ...change,
      reason: 'It was in the digest.',
      messageIds: label ? undefined : messageIds,
    };
  });
  const remembered: Sequel = {
    kind: 'remember',
    key: PROGRESS,
    value: { ...progress, parts: { ...progress.parts, [label ?? '']: part } },
  };
  return [
    {
      kind: 'send',
      to: summarizerSettings.destination,
      subject: partOf ? `${title} (${partOf})` : title,
      text: renderText(digest),
      html: renderHtml(digest),
      reason,
      afterwards: [...relabelled, ...taken.map(digested), remembered],
    },
  ];
}

/** The next part of the next digest that has mail waiting; nothing when there is none. */
export function sendNextDigest(context: AgentContext, occasion: number): Effect[] {
  const remembered = context.memory.recall<Progress>(PROGRESS);
  const progress = remembered?.occasion === occasion ? remembered : { occasion, parts: {} };
  const effects: Effect[] = [];
  for (const pile of waitingPiles(context).filter(({ threads }) => threads.length > 0)) {
    effects.push(...sendPart(pile, progress, context));
    if (effects.some(({ kind }) => kind === 'send')) break;
  }
  return effects;
}
