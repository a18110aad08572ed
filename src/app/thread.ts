// What a thread's card shows, gathered from the agents.
import type { ThreadState } from '../core/cards';
import { attempt, unwrap } from '../core/errors';
import { unique } from '../core/lists';
import type { OpenMessage } from '../sidebar/events';
import type { AgentPart } from '../sidebar/frame';
import type { ThreadView } from '../sidebar/thread';
import type { App } from './assemble';
import { cardContextFor, labelsOn, openThread, outlineOf, usesModel } from './card-context';

function threadIdOf({ mailbox }: App, { threadId, messageId }: OpenMessage): string {
  return threadId ?? mailbox.headers([messageId]).map(unwrap)[0]?.threadId ?? messageId;
}

/** A state that explains a label counts for more than one that explains why there is none. */
function headingOf(app: App, states: ThreadState[], labels: string[]): Omit<ThreadView, 'parts' | 'withoutModel'> {
  const { labelName } = app.mailbox;
  const labelled = states.filter(({ label }) => label !== undefined);
  const shown = labelled.length > 0 ? labelled : states.slice(0, 1);
  const { label = shown.length > 0 ? undefined : labels[0], title } = shown[0] ?? {};
  return {
    state: title ?? (label === undefined ? '' : labelName(label)),
    why: unique(shown.map(({ why }) => why)),
    otherLabels: labels.filter((key) => key !== label).map(labelName),
  };
}

/** Undefined for Mailroom's own mail, such as a digest, which is never sorted or answered. */
export function threadView(app: App, message: OpenMessage): ThreadView | undefined {
  const id = threadIdOf(app, message);
  const outline = outlineOf(app, id);
  if (app.ledger.threads.get(id)?.own !== undefined && outline?.length === 1) return undefined;

  const { agents } = app.registry();
  const states: ThreadState[] = [];
  const parts = agents.flatMap((agent): AgentPart[] => {
    const { cards } = agent;
    if (!cards?.state && !cards?.thread) return [];
    const sections = attempt(() => {
      const [thread, context] = [openThread(app, agent, id, outline), cardContextFor(app, agent)];
      const state = cards.state?.(thread, context);
      if (state)
        states.push({ label: state.label, title: state.title && String(state.title), why: String(state.why ?? '') });
      return cards.thread?.(thread, context) ?? [];
    });
    return [{ agent, sections }];
  });
  return {
    ...headingOf(app, states, labelsOn(app, id, outline)),
    withoutModel: usesModel(app) ? [] : agents.flatMap(({ cards }) => cards?.withoutModel ?? []),
    parts,
  };
}
