/** A fact that a draft states. Without a source it is flagged: nothing that the drafter was given supports it. */
export interface Receipt {
  fact: string;
  /** A document's name, or words such as "Ben's message of 3 March". */
  source?: string;
  /** The thread of a message that is the source. */
  threadId?: string;
}

/** What the sidebar shows beside a draft. It holds the draft's own words and the names of sources, but nobody's mail. */
export interface DraftDetails {
  /** The owner's instructions for this draft, oldest first. */
  turns: string[];
  /** For the owner alone. */
  note: string;
  receipts: Receipt[];
  /** What the owner must fill in, without the square brackets. */
  gaps: string[];
}
