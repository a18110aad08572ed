import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Account } from './account';

/** A minute passes, and a file of test/fixtures/mail arrives, with any changes to its text. */
export function deliverFile(account: Account, name: string, edit = (raw: string) => raw) {
  const raw = readFileSync(join(__dirname, `../fixtures/mail/${name}.eml`), 'utf8');
  return account.advance(60_000).google.mail.deliver(edit(raw), { date: account.google.now() });
}
