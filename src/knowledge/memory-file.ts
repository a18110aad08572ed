import { hasCode } from '../core/errors';
import type { Drive } from '../core/ports/platform';
import {
  childrenOf,
  descend,
  fileNamed,
  folderNamed,
  type Library,
  mailroomFolder,
  type Place,
  rootContents,
  textOf,
} from './drive/folders';
import { fromDrive } from './faults';
import { IMAGE, MAX_DOCUMENT_CHARS, tidyDocument, wholeText } from './tidy';

function memoryFile(library: Library, agentId: string): Place | undefined {
  return fileNamed(descend(library.drive, rootContents(library), ['agents', agentId]), 'memory');
}

export function readMemoryFile(library: Library, agentId: string): string | undefined {
  const place = memoryFile(library, agentId);
  const text = place && textOf(library.drive, place);
  // Half a rule could mean something else than the whole.
  return text && text.length > MAX_DOCUMENT_CHARS ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
}

function createMemoryFile(library: Library, drive: Drive, root: Place, agentId: string, text: string): void {
  const agents = folderNamed(childrenOf(library.drive, root), 'agents');
  const own = folderNamed(childrenOf(library.drive, agents), agentId);
  const parentId =
    own?.file.id ?? drive.createFolder(agentId, agents?.file.id ?? drive.createFolder('agents', root.file.id));
  drive.createFile('memory.md', text, parentId, 'text');
}

/** Brings the cache up to date. The write has happened, so a failure here must not look like its failure. */
function recache(library: Library, agentId: string): void {
  library.drive.distrust();
  try {
    readMemoryFile(library, agentId);
  } catch {
    library.drive.expire();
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
  library: Library,
  drive: Drive,
  agentId: string,
  edit: (current: string) => string,
): boolean {
  library.drive.distrust();
  const root = mailroomFolder(library);
  if (!root) return false;
  const place = memoryFile(library, agentId);
  if (place && place.file.kind !== 'text' && place.file.kind !== 'document') return false;
  const stored = place ? fromDrive(drive.read([place.file])[0], place.path) : '';
  const current = wholeText(stored, place?.file.kind ?? 'text');
  const edited = edit(current);
  if (edited === current) return true;
  // A Doc is written as plain text, which would drop its pictures.
  if (place?.file.kind === 'document' && tidyDocument(stored, 'document').includes(IMAGE)) return false;
  if (addsPastReadLimit(current, edited)) return false;
  try {
    if (place) drive.write(place.file, edited);
    else createMemoryFile(library, drive, root, agentId, edited);
  } catch (error) {
    // Under the drive.file scope, Drive may say "not found" of a file that Mailroom can read but did not create.
    if (hasCode(error, 'permission', 'not-found')) return false;
    library.drive.expire();
    throw error;
  }
  recache(library, agentId);
  return true;
}
