import { hasCode } from '../core/errors';
import type { Drive } from '../core/ports/drive';
import { childrenOf, descend, fileNamed, folderNamed, type Place, textOf } from './drive/mailroom-folder';
import { fromDrive } from './faults';
import { type Library, mailroomFolder, rootContents } from './library';
import { tidyDocument } from './text/tidy';

function memoryFile(library: Library, agentId: string): Place | undefined {
  return fileNamed(descend(library.drive, rootContents(library), ['agents', agentId]), 'memory');
}

export function readMemoryFile(library: Library, agentId: string): string | undefined {
  const place = memoryFile(library, agentId);
  return place && textOf(library.drive, place);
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

/** Reads past the cache and writes at once, so that a line that the owner changed during the run stays changed. */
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
  const current = place ? tidyDocument(fromDrive(drive.read([place.file])[0], place.path), place.file.kind) : '';
  const edited = edit(current);
  if (edited === current) return true;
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
