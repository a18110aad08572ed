/** Starring a thread, and marking it as read. Each changes one of Gmail's own labels, which wakes no agent. */
import { type AnyEffectType, defineEffect, type EffectServices } from '../../core/effect-type';
import { existing, type Result, success } from '../../core/errors';
import { zip } from '../../core/lists';
import type { MarkEffect } from '../../core/outside-effects';
import type { MailEvent, Relabelling } from '../../core/ports/mailbox';
import type { Intent } from '../../core/records';
import { isRealMail } from '../../core/thread';
import { defineReversal } from '../shared';

interface Mark {
  kind: 'star' | 'read';
  label: string;
  /** Whether the label is put on, or taken off. */
  isAdded: boolean;
  words: { would: string; done: string; reverted: string };
}

type Marking = Relabelling & { isNeeded: boolean };

/** A second try must not put back what the owner has changed since the first, nor mark newer mail as read. */
function isOvertaken({ at, cursor, threadId }: Intent<Marking>, label: string, { engine }: EffectServices): boolean {
  if (at >= engine.clock.startedAt) return false;
  const events = engine.mailbox.history(cursor)?.events;
  const isNews = ({ kind, labels, changed }: MailEvent): boolean =>
    (kind === 'added' ? labels : changed).includes(label);
  return events?.some((event) => event.threadId === threadId && isNews(event)) ?? true;
}

function defineMark({ kind, label, isAdded, words }: Mark): AnyEffectType[] {
  const reversal = defineReversal<Relabelling>(kind, { ...words, kept: '' }, (changes, { engine }) =>
    engine.mailbox.relabel(changes).map((result) => (result.ok ? success(true) : result)),
  );
  const type = defineEffect<MarkEffect<Mark['kind']>, Marking, boolean>({
    kind,
    delivery: 'repeatable',
    inMailbox: true,
    describe: () => words.would,
    prepare: ({ threadId }, { mail }) => {
      const messages = existing(mail.outlines([threadId]))
        .flat()
        .filter(isRealMail);
      const isNeeded = messages.some(({ labels }) => labels.includes(label)) !== isAdded;
      return { threadId, add: isAdded ? [label] : [], remove: isAdded ? [] : [label], isNeeded };
    },
    write: (intents, services): Result<boolean>[] => {
      const needed = intents.filter((intent) => intent.isNeeded && !isOvertaken(intent, label, services));
      const results = new Map(zip(needed, services.engine.mailbox.relabel(needed)));
      return intents.map((intent) => {
        const result = results.get(intent);
        return result?.ok === false ? result : success(intent.isNeeded);
      });
    },
    afterWrite: (_intent, isChanged) => (isChanged ? { summary: words.done, counters: [kind] } : undefined),
    undo: (_isChanged, { threadId, add, remove }) => [
      reversal.effect(threadId, { threadId, add: remove, remove: add }),
    ],
  });
  return [type, reversal.type];
}

export const markEffects: AnyEffectType[] = [
  ...defineMark({
    kind: 'star',
    label: 'STARRED',
    isAdded: true,
    words: { would: 'would star', done: 'starred', reverted: 'took the star off' },
  }),
  ...defineMark({
    kind: 'read',
    label: 'UNREAD',
    isAdded: false,
    words: { would: 'would mark as read', done: 'marked as read', reverted: 'marked as unread' },
  }),
];
