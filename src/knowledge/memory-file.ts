// Reads and edits agents/<id>/memory.md, which both the owner and the agent write to.

import { hasCode } from '../core/errors';
import type { Drive } from '../core/ports/platform';
import {
  childrenOf,
  contentsAt,
  type DriveItem,
  type FolderAccess,
  fileNamed,
  folderNamed,
  mailroomFolder,
  rootContents,
  textOf,
} from './drive/folders';
import { fromDrive } from './errors';
import { IMAGE, MAX_DOCUMENT_CHARS, tidyDocument, wholeText } from './front-matter';

function memoryFile(access: FolderAccess, agentId: string): DriveItem | undefined {
  return fileNamed(contentsAt(access.drive, rootContents(access), ['agents', agentId]), 'memory');
}

export function readMemoryFile(access: FolderAccess, agentId: string): string | undefined {
  const item = memoryFile(access, agentId);
  const text = item && textOf(access.drive, item);
  // Cut at a line break, since half a rule could mean something else.
  return text && text.length > MAX_DOCUMENT_CHARS ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
}

function createMemoryFile(access: FolderAccess, drive: Drive, root: DriveItem, agentId: string, text: string): void {
  const agents = folderNamed(childrenOf(access.drive, root), 'agents');
  const own = folderNamed(childrenOf(access.drive, agents), agentId);
  const parentId =
    own?.file.id ?? drive.createFolder(agentId, agents?.file.id ?? drive.createFolder('agents', root.file.id));
  drive.createFile('memory.md', text, parentId, 'text');
}

/** Brings the cache up to date. The write has happened, so a failure here must not look like its failure. */
function recache(access: FolderAccess, agentId: string): void {
  access.drive.bypassCache();
  try {
    readMemoryFile(access, agentId);
  } catch {
    access.drive.expire();
  }
}

/** Such a line would never be read, so it is better kept in the ledger. */
function addsPastReadLimit(current: string, edited: string): boolean {
  if (edited.length <= MAX_DOCUMENT_CHARS) return false;
  const known = new Set(current.split('\n'));
  return edited.split('\n').some((line) => line !== '' && !known.has(line));
}

/**
 * Reads past the cache and writes at once, so that a line that the owner changed during the run stays changed.
 * It edits the whole file, never the clipped text that prompts get.
 */
export function editMemoryFile(
  access: FolderAccess,
  drive: Drive,
  agentId: string,
  edit: (current: string) => string,
): boolean {
  access.drive.bypassCache();
  const root = mailroomFolder(access);
  if (!root) return false;
  const item = memoryFile(access, agentId);
  if (item && item.file.kind !== 'text' && item.file.kind !== 'document') return false;
  const stored = item ? fromDrive(drive.read([item.file])[0], item.path) : '';
  const current = wholeText(stored, item?.file.kind ?? 'text');
  const edited = edit(current);
  if (edited === current) return true;
  // A Doc is written as plain text, which would drop its pictures.
  if (item?.file.kind === 'document' && tidyDocument(stored, 'document').includes(IMAGE)) return false;
  if (addsPastReadLimit(current, edited)) return false;
  try {
    if (item) drive.write(item.file, edited);
    else createMemoryFile(access, drive, root, agentId, edited);
  } catch (error) {
    // Under the drive.file scope, Drive may say "not found" of a file that Mailroom can read but did not create.
    if (hasCode(error, 'permission', 'not-found')) return false;
    access.drive.expire();
    throw error;
  }
  recache(access, agentId);
  return true;
}
