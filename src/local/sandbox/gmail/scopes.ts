const MODIFY = ['https://mail.google.com/', 'gmail.modify'];

/** The scopes that suffice for each kind of work. */
export const GMAIL_SCOPES = {
  modify: MODIFY,
  read: [...MODIFY, 'gmail.readonly'],
  labels: [...MODIFY, 'gmail.labels'],
  drafts: [...MODIFY, 'gmail.compose'],
  send: [...MODIFY, 'gmail.compose', 'gmail.send'],
};
