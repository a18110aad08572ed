import type { Message, Owner } from '../../../mail/message';

export interface Mail {
  message: Message;
  owner: Owner;
  /** The owner has written to this sender before. */
  knownCorrespondent: boolean;
}

export interface Verdict {
  label: 'reply_needed' | 'todo' | 'review' | 'summarize';
  /** It is stored, so it quotes no mail. */
  reason: string;
}
