// Writes a new Mailroom folder, or a ready-made agent, into Drive. Either can be interrupted and finished later.

import { hasCode, MailroomError, type Result, unwrap } from '../core/errors';
import { zip } from '../core/lists';
import type { BuiltIn, StarterFiles } from '../core/ports/knowledge';
import type { Clock, Drive, DriveFile, NewFile, Slot } from '../core/ports/platform';
import { nameKey } from './drive/folders';

interface Tree {
  [name: string]: string | Tree;
}

/** A comment, so that no word of it reaches a prompt, and a file that holds nothing else counts as not there. */
const note = (text: string): string => `<!--\n${text}\nMailroom ignores this note. Write below it.\n-->\n\n`;

const STARTER = {
  'user.md': note(
    'Say who you are: your work, the people who matter most, your hours, what you never agree to. Every agent reads this.',
  ),
  knowledge: {
    'About this folder': note(
      'Put Docs, Sheets, text files or shortcuts in this folder: prices, policies, answers that you often give. Every agent may use them. What is in a subfolder named for one of your addresses informs only mail to that address.',
    ),
  },
  agents: {
    README: `To add an agent, make a folder here, such as "invoices", and in it a Doc called agent.md that reads:

---
label: Invoices
when: a supplier sends an invoice or a payment reminder
may: label, report
---
Tell me the amount and the due date of any invoice that is overdue.

Mailroom does not read this file.
`,
  },
};

function starterTree({ agents }: BuiltIn): Tree {
  const notesOf = (files: StarterFiles): Tree =>
    Object.fromEntries(Object.entries(files).map(([name, hint]) => [name, hint && note(hint)]));
  const folders = agents.flatMap(({ id, starterFiles }) => (starterFiles ? [[id, notesOf(starterFiles)]] : []));
  return { ...STARTER, agents: { ...STARTER.agents, ...Object.fromEntries(folders) } };
}

const ROOT_NAME = 'Mailroom';
/** Stored in place of the id while the folder's creation may or may not have happened. */
const BEING_CREATED = 'pending';
/** A write to Drive can take three seconds, and one that is given up on may still land. */
const TIME_FOR_WRITES = 5000;

export interface StarterServices {
  drive: Drive;
  clock: Clock;
  builtIn: BuiltIn;
  /** Must store at once, so that a folder is never begun and forgotten. */
  starterFolderId: Slot<string>;
}

interface Folder {
  id: string;
  tree: Tree;
  isNew: boolean;
}

const unfinished = (cause: string): MailroomError =>
  new MailroomError('unavailable', `The folder is not finished yet. Press the button again to go on. ${cause}`);

/** The folder that an earlier attempt began, unless the owner has since deleted it. */
function begunFolder({ drive, starterFolderId }: StarterServices): string | undefined {
  const stored = starterFolderId.get();
  if (!stored) return undefined;
  if (stored !== BEING_CREATED) {
    const folder = drive.describe([stored])[0] as Result<DriveFile>;
    return !folder.ok && hasCode(folder.error, 'not-found') ? undefined : unwrap(folder).id;
  }
  const topLevel = drive.list(['root']).flatMap(unwrap);
  const ids = topLevel.filter(({ name, kind }) => kind === 'folder' && name === ROOT_NAME).map(({ id }) => id);
  return zip(ids, drive.list(ids)).find(([, files]) => unwrap(files).length === 0)?.[0];
}

/** Docs can be edited in the browser. Memory is plain text, which comes back exactly as it was written. */
function newFile(parentId: string, name: string, content: string | Tree): NewFile {
  if (typeof content !== 'string') return { parentId, name, kind: 'folder' };
  return { parentId, name, text: content, kind: name === 'memory.md' ? 'text' : 'document' };
}

/** Writes what these folders lack, all at once, and gives their subfolders. */
function fill({ drive, clock }: StarterServices, folders: Folder[]): Folder[] {
  const oldIds = folders.filter(({ isNew }) => !isNew).map(({ id }) => id);
  const contents = new Map(zip(oldIds, drive.list(oldIds).map(unwrap)));
  const entries = folders.flatMap(({ id, tree }) =>
    Object.entries(tree).map(([name, content]) => ({
      file: newFile(id, name, content),
      content,
      foundId: contents.get(id)?.find((file) => nameKey(file.name) === nameKey(name))?.id,
    })),
  );
  const missing = entries.filter(({ foundId }) => foundId === undefined);
  if (missing.length > 0 && clock.timeLeft() < TIME_FOR_WRITES) throw unfinished('Drive is slow.');
  const made = new Map(zip(missing, drive.create(missing.map(({ file }) => file)).map(createdId)));
  return entries.flatMap((entry) => {
    const { content, foundId } = entry;
    const id = foundId ?? (made.get(entry) as string);
    return typeof content === 'string' ? [] : [{ id, tree: content, isNew: foundId === undefined }];
  });
}

function createdId(result: Result<string>): string {
  if (!result.ok && hasCode(result.error, 'unavailable')) throw unfinished('Drive did not answer properly.');
  return unwrap(result);
}

/**
 * Makes the starter folder, or finishes the one that was begun, and gives its link.
 * The memory files are made now because Mailroom may write only to files that it created.
 */
export function makeStarterFolder(services: StarterServices): string {
  const { drive, starterFolderId } = services;
  const isGuess = starterFolderId.get() === BEING_CREATED;
  const begun = begunFolder(services);
  if (!begun) starterFolderId.set(BEING_CREATED);
  const id = begun ?? createdId(drive.create([{ name: ROOT_NAME, kind: 'folder' }])[0] as Result<string>);
  starterFolderId.set(id);
  try {
    let level: Folder[] = [{ id, tree: starterTree(services.builtIn), isNew: !begun }];
    while (level.length > 0) level = fill(services, level);
  } catch (error) {
    if (!begun || !isGuess || !hasCode(error, 'permission')) throw error;
    // The empty folder that was mistaken for ours is the owner's own, which Mailroom may not write to.
    starterFolderId.set('');
    return makeStarterFolder(services);
  }
  return `https://drive.google.com/drive/folders/${id}`;
}

/** `agent.md` is written last, so that no run meets half an agent, and a second press finishes what the first began. */
export function addAgentFolder(
  services: StarterServices,
  rootId: string | undefined,
  id: string,
  files: Record<string, string>,
): boolean {
  if (!rootId) throw new MailroomError('setting', 'There is no Mailroom folder yet. Create one first.');
  const [agents] = fill(services, [{ id: rootId, tree: { agents: { [id]: {} } }, isNew: false }]);
  const [own] = fill(services, [agents as Folder]) as [Folder];
  const present = own.isNew ? [] : services.drive.list([own.id]).flatMap(unwrap);
  if (present.some(({ name }) => nameKey(name) === 'agent')) return false;
  const { 'agent.md': main = '', ...others } = files;
  fill(services, [{ ...own, tree: others }]);
  fill(services, [{ ...own, tree: { 'agent.md': main }, isNew: true }]);
  return true;
}
