import type { AgentContext } from '../../core/agent';
import type { Effect, SendEffect, Sequel } from '../../core/effects';
import { quotaReached } from '../../core/errors';
import { spellDate } from '../../core/local-time';
import type { Digest } from './content';
import { type Read, readNewest, toEntries } from './entries';
import { renderHtml, renderText } from './layout';
import { OWED_WEIGHT, openMatters } from './owed';
import { allDigested, withoutRepeats } from './repeats';
import { summarizerSettings } from './settings';
import { type SummaryMethod, summaryMethod } from './summaries';
import { byTheme } from './themes';
import { type Pile, type WaitingThread, waitingPiles } from './waiting';

const PROGRESS = 'progress';
/** The ids wait in the ledger until the digest is sent, so a longer thread is relabelled as a whole. */
const MOST_IDS_KEPT = 10;

/** How many parts of each digest have gone out on this occasion. */
interface Progress {
  occasion: number;
  parts: Record<string, number>;
}

/** One mail of a digest, which has as many as its threads need. */
interface Part {
  label: Pile['label'];
  read: Read[];
  number: number;
  of: number;
}

const digested = ({ id, messageIds }: WaitingThread): Sequel => ({ kind: 'note', threadId: id, value: messageIds[0] });

function relabelled({ label, read }: Part): Sequel[] {
  return read.map(({ thread }) => ({
    kind: 'label',
    threadId: thread.id,
    add: ['summarized'],
    remove: ['summarize'],
    reason: 'It was in the digest.',
    messageIds: label || thread.messageIds.length > MOST_IDS_KEPT ? undefined : thread.messageIds,
  }));
}

function advanced({ occasion, parts }: Progress, { label = '', number }: Part): Sequel {
  return { kind: 'remember', key: PROGRESS, value: { occasion, parts: { ...parts, [label]: number } } };
}

function mailFor({ label, read, number, of }: Part, method: SummaryMethod, context: AgentContext): SendEffect {
  const { mail, now, timeZone } = context;
  const title = `${label ? `${label} digest` : 'Digest'} for ${spellDate(now, timeZone)}`;
  const count = `${read.length} ${read.length === 1 ? 'thread' : 'threads'}`;
  const partOf = of > 1 ? `part ${number} of ${of}` : undefined;
  const origin = method.usesModel ? 'Summarised by a model' : 'Opening lines, chosen without a model';
  const digest: Digest = {
    title,
    subtitle: partOf ? `${count}, ${partOf}` : count,
    owed: label === undefined && number === 1 ? openMatters(context) : [],
    themes: byTheme(toEntries(read, method.summarize, mail.owner().email)),
    footer: `${origin}. These threads are now labelled “summarized”.`,
  };
  return {
    kind: 'send',
    to: summarizerSettings.destination,
    subject: partOf ? `${title} (${partOf})` : title,
    text: renderText(digest),
    html: renderHtml(digest),
    reason: `${count} had been waiting for the digest.`,
  };
}

function sendPart({ label, threads }: Pile, progress: Progress, context: AgentContext): Effect[] {
  if (threads.length === 0) return [];
  const method = summaryMethod(context);
  const size = context.settings.get(summarizerSettings.perDigest);
  const taken = threads.slice(0, size);
  if (!context.mail.hasRoomFor(taken.length + OWED_WEIGHT)) throw quotaReached();
  const read = readNewest(taken, context.mail);
  const noted = taken.map(digested);
  if (read.length === 0) return [...noted, ...sendPart({ label, threads: threads.slice(size) }, progress, context)];

  const sent = progress.parts[label ?? ''] ?? 0;
  const part: Part = { label, read, number: sent + 1, of: sent + Math.ceil(threads.length / size) };
  return [{ ...mailFor(part, method, context), afterwards: [...relabelled(part), ...noted, advanced(progress, part)] }];
}

/** The next part of the next digest that has mail waiting; nothing when there is none. */
export function sendNextDigest(context: AgentContext, occasion: number): Effect[] {
  const remembered = context.memory.recall<Progress>(PROGRESS);
  const progress = remembered?.occasion === occasion ? remembered : { occasion, parts: {} };
  const effects: Effect[] = [];
  for (const pile of waitingPiles(context)) {
    const { fresh, repeats } = withoutRepeats(pile, context);
    effects.push(...repeats.map(digested), ...sendPart({ ...pile, threads: fresh }, progress, context));
    if (effects.some(({ kind }) => kind === 'send')) return effects;
  }
  return [...effects, ...allDigested(context)];
}
