import type { Account } from '../../support/account';

/** What the owner, or Ben, may do to a thread whatever state it is in. */
export const actsOn = (subject: string) => ({
  'she discards the draft': (account: Account) => account.drafts(subject).map(account.owner.discard),
  'she writes in the draft': (account: Account) => {
    const [draft] = account.drafts(subject);
    return draft ? account.owner.edit(draft, 'Mine.') : account.owner.beginDraft(subject, 'Mine.');
  },
  'she answers': ({ owner }: Account) => owner.reply(subject),
  'she chooses another label': (account: Account) => {
    for (const label of account.labelsOf(subject)) account.owner.unlabel(subject, label);
    account.owner.label(subject, 'review');
  },
  'she clears the labels': (account: Account) => {
    for (const label of account.labelsOf(subject)) account.owner.unlabel(subject, label);
  },
  'she deletes the thread': ({ owner }: Account) => owner.deleteForever(subject),
  'Ben writes again': (account: Account) => account.receive({ inReplyTo: subject, text: 'And what about Sunday?' }),
});
