/** Each part is a block that an owner's file can replace or extend. */
export interface Preset {
  about: string;
  /** By agent id. */
  rules: Record<'categorizer' | 'reply-drafter' | 'summarizer' | 'follow-up', string>;
}
