import type { AgentContext } from '../../core/agent';
import { byThread } from '../../core/conversations';
import { unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import { summarizerSettings } from './settings';

export const MOST_LISTED = 5000;

export interface WaitingThread {
  id: string;
  /** The messages that carry the label, newest first. */
  messageIds: string[];
}

export interface Pile {
  /** One of the owner's own labels; undefined for the main digest. */
  label?: string;
  threads: WaitingThread[];
}

/** The owner's own labels come first, so a thread that also has `summarize` is in their digest and no other. */
export function waitingPiles({ settings, mail, memory }: AgentContext): Pile[] {
  const custom = settings.get(summarizerSettings.customLabels) ?? [];
  const searches = [...custom.map((label) => ({ label, withoutLabels: ['summarized'] })), { label: 'summarize' }];

  return zip([...custom, undefined], mail.search(searches, MOST_LISTED)).map(([label, found]) => {
    const threads = [...byThread(unwrap(found))].map(([id, messages]) => ({
      id,
      messageIds: messages.map((message) => message.id),
    }));
    // The note guards against a search that lags behind our own relabelling, and against redoing an undone digest.
    return { label, threads: threads.filter(({ id, messageIds }) => memory.note(id) !== messageIds[0]) };
  });
}
