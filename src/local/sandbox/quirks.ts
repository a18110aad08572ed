/** A way in which Google could differ from what Mailroom assumes. Each is off unless a test asks for it. */
export type Quirk =
  /** `Intl.DateTimeFormat` ignores its time zone. */
  | 'no-time-zones'
  | 'no-unicode-normalization'
  /** A property holds 8 KB, not 9. */
  | 'small-properties'
  | 'cache-keeps-nothing'
  /** `tryLock` says yes without taking the lock. */
  | 'lock-not-taken'
  /** History shows a change only after a minute. */
  | 'late-history'
  | 'history-without-labels'
  /** Search finds a draft only after 90 seconds, or never. */
  | 'late-search'
  | 'blind-search'
  /** A thread's id is not that of its first message. */
  | 'own-thread-ids'
  | 'replies-start-threads'
  | 'draft-keeps-message-id'
  /** Bodies arrive in the charset that they were written in. */
  | 'undecoded-bodies'
  | 'undecoded-headers'
  /** `GmailApp.getDraft` does not know the REST API's draft ids. */
  | 'own-draft-ids';
