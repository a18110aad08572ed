import type { Account } from '../../support/account';

const isOurs = ({ headers }: { headers: Record<string, string> }) => 'x-mailroom' in headers;

/** All that the owner can see, without the ids and times that differ from one attempt to the next. */
export function pictureOf(account: Account): string[] {
  const threads = account.google.mail.threads().filter(({ messages }) => !messages.every(isOurs));
  const names = new Map(threads.map(({ id, messages }) => [id, messages[0].subject]));
  const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

  return [
    ...threads.map(({ id, labels }) => `${names.get(id)}: ${labels.toSorted().join(' ')}`),
    ...account.drafts().map(({ threadId, to, text }) => {
      const [ownWords] = text.split(/^On .* wrote:$/m);
      return `${names.get(threadId)}: draft to ${to.map(({ address }) => address)}, "${oneLine(ownWords)}"`;
    }),
    ...account.sent().map(({ subject, to, text, attachments }) => {
      const linked = [...names].flatMap(([id, name]) => (text.includes(id) ? [name] : []));
      return `sent to ${to.map(({ address }) => address)}: ${subject} [${[...linked.sort(), ...attachments]}]`;
    }),
    ...account.drive.files().map(({ name, text }) => `file ${name}: ${oneLine(text)}`),
  ].sort();
}

/** The lines that only one of two pictures has, or has more often. */
export function difference(expected: string[], actual: string[]): string[] {
  const missing = [...expected];
  const extra = actual.filter((line) => !missing.includes(line) || !missing.splice(missing.indexOf(line), 1));
  return [...missing.map((line) => `- ${line}`), ...extra.map((line) => `+ ${line}`)];
}
