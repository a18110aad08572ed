import { textOf } from '../sidebar/cards';
import { type Account, type AccountOptions, type Email, sandbox } from '../support/account';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const newsletter = (list = 'news.example.org', email: Email = {}): Email => ({
  from: 'Harbour News <news@example.org>',
  text: 'This week at the harbour.',
  headers: { 'List-Id': `News <${list}>`, 'List-Unsubscribe': '<https://example.org/leave>', Precedence: 'bulk' },
  ...email,
});

export function swap(account: Account, thread, wanted: string) {
  for (const label of account.labelsOf(thread)) account.owner.unlabel(thread, label);
  account.owner.label(thread, wanted);
}

/** The mail arrives and is sorted, the owner changes its label, and a run sees that. */
export function correct(account: Account, email: Email, wanted: string): Email {
  swap(account.receive(email).run(), email, wanted);
  account.run();
  return email;
}

export const sortedAs = (account: Account, email: Email) => account.receive(email).run().labelsOf(email);

/** An account with the starter folder, whose memory files Mailroom may write to. */
export function withFolder(options: AccountOptions = {}) {
  const account = sandbox(options).set({ KNOWLEDGE_CACHE_DURATION_MINUTES: '1' }).setup();
  press(account, 'Settings', 'Create a starter folder');
  return account;
}

export function memoryFile({ drive }: Account, agent = 'categorizer') {
  const file = () =>
    drive.files().find(({ name, parent }) => name === 'memory.md' && drive.file(parent).name === agent);
  return {
    text: () => file().text,
    edit: (change: (text: string) => string) => drive.edit(file().id, change(file().text)),
  };
}

/** A memory.md that the owner made, which Mailroom can read but not write. */
export function withOwnMemory(agent: string, content: string | Buffer, options: AccountOptions = {}) {
  const account = sandbox(options);
  const { drive } = account;
  const root = drive.addFolder('Mailroom');
  drive.addFile({
    name: 'memory.md',
    parent: drive.addFolder(agent, drive.addFolder('agents', root.id).id).id,
    content,
  });
  return account.set({ MAILROOM_FOLDER_URL: root.url });
}

/** Opens the home card, presses these buttons in turn, and gives the text of the card then showing. */
export function press({ addOn }: Account, ...buttons: string[]): string {
  return textOf(buttons.reduce((_shown, button) => addOn.press(button), addOn.openHome()));
}
