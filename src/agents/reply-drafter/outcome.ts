import { type Effect, skip } from '../../core/effects';
import { byteLength } from '../../core/ledger/shards';
import { clip } from '../../mail/clip';
import { unlinked, withSourcedLinks } from '../../mail/model-text';
import type { DraftDetails, Receipt } from './details';
import { type Grounds, gapsIn, linkSources, receiptsFor } from './receipts';
import { type Assignment, withdraw } from './triage';

/** The executor keeps a draft's details only while they and its text fit in 6,000 bytes. */
const KEPT_BYTES = 5900;
const CHARS = { note: 300, turn: 500, fact: 200, gap: 80, factInReason: 40 };
const MOST = { turns: 10, gaps: 10, factsInReason: 3 };

export interface Reply {
  body: string;
  note: string;
}

const isFlagged = ({ source }: Receipt): boolean => source === undefined;

/** When room is short, the sourced facts go first, then the older turns, and the flagged facts last. */
function fitted(text: string, details: DraftDetails): DraftDetails {
  const [receipts, turns] = [[...details.receipts], [...details.turns]];
  const kept = { ...details, receipts, turns };
  const isTooLarge = (): boolean => byteLength(JSON.stringify({ text, details: kept })) > KEPT_BYTES;
  while (!receipts.every(isFlagged) && isTooLarge()) receipts.splice(receipts.map(isFlagged).lastIndexOf(false), 1);
  while (turns.length > 1 && isTooLarge()) turns.shift();
  while (receipts.length > 0 && isTooLarge()) receipts.pop();
  return kept;
}

function warningAbout(receipts: Receipt[]): string {
  const flagged = receipts.filter(isFlagged).map(({ fact }) => `"${clip(fact, CHARS.factInReason)}"`);
  if (flagged.length === 0) return '';
  const more = flagged.length > MOST.factsInReason ? ` and ${flagged.length - MOST.factsInReason} more` : '';
  return ` Check it: no source was found for ${flagged.slice(0, MOST.factsInReason).join(', ')}${more}.`;
}

/** A draft with its receipts or, for an empty body, the reason why there is none. */
export function outcomeOf(assignment: Assignment, reply: Reply, grounds: Grounds, reason: string): Effect[] {
  const { thread, message, hasDraft } = assignment;
  const body = withSourcedLinks(reply.body.trim(), linkSources(grounds));
  const note = clip(unlinked(reply.note.trim(), [message]), CHARS.note);
  if (body === '') {
    const outdated = hasDraft ? [] : withdraw(thread, 'A newer message has come.');
    return [...outdated, ...skip(thread, note || 'The model had nothing useful to write.')];
  }

  const receipts = receiptsFor(body, grounds);
  const details = fitted(body, {
    turns: (grounds.data.turns ?? []).slice(-MOST.turns).map((turn) => clip(turn, CHARS.turn)),
    note,
    receipts: receipts.map((receipt) => ({ ...receipt, fact: clip(receipt.fact, CHARS.fact) })),
    gaps: gapsIn(body)
      .slice(0, MOST.gaps)
      .map((gap) => clip(gap, CHARS.gap)),
  });
  const told = [reason + warningAbout(receipts), message.clipped, message.unread].filter(Boolean).join(' ');
  return [{ kind: 'draft', threadId: thread.id, original: message, body, details, reason: told }];
}
