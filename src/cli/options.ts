import { type Command, InvalidArgumentError, Option } from 'commander';
import { MailroomError } from '../core/errors';
import { emailAddress } from '../core/settings/kinds';
import { canonicalName, parseSetting } from '../core/settings/setting';
import { type Build, currentBuild } from './build';
import { openMail } from './mail-files/open-mail';
import { inferOwner } from './mail-files/threads';
import { count, note } from './terminal';
import { type AccountPlan, isLeftAlone } from './trial/account';
import { checkFolder, checkSettingNames } from './trial/checkup';
import { packagePath } from './trial/package-paths';

export interface MailOptions {
  owner?: string[];
  folder?: string;
  set?: Record<string, string>;
  limit?: number;
}

const SAMPLE_OWNERS = ['mia@example.com', 'sales@example.com'];
const MANY_MESSAGES = 10_000;
const UNKNOWN_OWNER = 'owner@example.com';

export function wholeNumber(min: number, max: number): (typed: string) => number {
  return (typed) => {
    const number = /^\s*\d+\s*$/.test(typed) ? Number(typed) : Number.NaN;
    if (number >= min && number <= max) return number;
    throw new InvalidArgumentError(`Use a whole number from ${min} to ${max}.`);
  };
}

function addOwners(typed: string, owners: string[] = []): string[] {
  const each = typed.includes('<') ? [typed] : typed.split(/[,;]/);
  const added = each.flatMap((address) => parseSetting(emailAddress('--owner', ''), address) ?? []);
  return [...new Set([...owners, ...added])];
}

function addSetting(typed: string, settings: Record<string, string> = {}): Record<string, string> {
  const equals = typed.indexOf('=');
  // What was typed is not repeated, as it may be a key.
  if (equals < 1) throw new MailroomError('setting', '--set needs a name and a value, as in --set DRY_RUN=true.');
  const name = canonicalName(typed.slice(0, equals));
  if (Object.hasOwn(settings, name))
    note(`warning: ${name} is set twice, and only the last counts. Join several rules or names with ";".`);
  return { ...settings, [name]: typed.slice(equals + 1) };
}

export function ownerOption(): Option {
  return new Option('--owner <address>', "the mailbox's address; repeat for aliases (default: inferred)").argParser(
    addOwners,
  );
}

export function setOption(): Option {
  return new Option('--set <name=value>', 'a setting, such as PRESET=founder; repeat for more').argParser(addSetting);
}

/** The argument and options of every command that puts mail into a simulated account. */
export function takeMail(command: Command): Command {
  return command
    .argument('[mail]', 'an mbox (Google Takeout included), an .eml file or a folder of them (default: the sample)')
    .addOption(ownerOption())
    .option('--folder <dir>', "a local folder to use as the Mailroom folder (default: the sample's, with the sample)")
    .addOption(setOption())
    .option('--limit <n>', 'take only the newest N threads', wholeNumber(1, 10_000_000));
}

export async function planFrom(
  path: string | undefined,
  options: MailOptions,
  say: (line: string) => void,
): Promise<AccountPlan & { build: Build }> {
  const build = await currentBuild(say);
  const isSample = path === undefined;
  const mail = openMail(path ?? packagePath('examples/mailbox.mbox'));
  const folder = options.folder ?? (isSample ? packagePath('examples/folder') : undefined);
  const settings = options.set ?? {};
  const given = options.owner?.length ? options.owner : isSample ? SAMPLE_OWNERS : undefined;
  const [owner = UNKNOWN_OWNER, ...aliases] = given ?? inferOwner(mail.messages);
  const leftAlone = mail.messages.filter(isLeftAlone).length;

  if (isSample) say(`This is the sample mailbox of ${owner}, in a simulated Google account.`);
  if (!given) say(`Taking the owner to be ${[owner, ...aliases].join(', ')}; if that is wrong, give --owner.`);
  if (leftAlone > 0) say(`Leaving out ${count(leftAlone, 'message')} from spam, trash and chats.`);
  if (mail.messages.length > MANY_MESSAGES && !options.limit)
    say(`${count(mail.messages.length, 'message')} take minutes; --limit 500 takes only the newest 500 threads.`);
  // A folder's problems stop its agents, so the run itself reports them.
  const inFolder = options.folder ? checkFolder({ build, settings: {}, folder: options.folder }) : [];
  const warnings = [
    ...checkSettingNames({ build, settings, folder }),
    ...inFolder.filter(({ level }) => level === 'warning'),
  ];
  for (const { subject, message } of warnings)
    note(`warning: ${message.includes(subject) ? message : `${subject}: ${message}`}`);
  return { build, mail, owners: [owner, ...aliases], settings, folder, limit: options.limit };
}
