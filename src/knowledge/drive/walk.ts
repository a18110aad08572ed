// Finds the documents in a folder and its subfolders, with what those folders say about who may see them.

import { addressesIn, aliasOfTop } from '../aliases';
import { fromDrive, type Report, warning } from '../errors';
import { isPrivateFolder } from '../private';
import { type CachedDrive, whyUnreadable } from './cache';
import { type DriveItem, isFolder, itemsIn } from './folders';

const MAX_FOLDERS = 200;

/** A folder of documents, or a single document. */
export interface Source {
  top: DriveItem;
  maxDocs: number;
  /** How to get more than `maxDocs` read. */
  cure: string;
}

export interface FoundFile extends DriveItem {
  /** The names of the folders between the source's top and the file. */
  folders: string[];
  /** The addresses that those folders limit it to. */
  limit: string[];
  isInPrivateFolder: boolean;
}

interface Walk {
  source: Source;
  seen: Set<string>;
  open: FoundFile[];
  files: FoundFile[];
  foldersListed: number;
}

/** What a subfolder passes on to all that is in it. The innermost folder that names an address sets the limit. */
function enter(parent: FoundFile, folder: DriveItem): FoundFile {
  const { name } = folder.file;
  const addresses = addressesIn(name);
  return {
    ...folder,
    folders: [...parent.folders, name],
    limit: addresses.length > 0 ? addresses : parent.limit,
    isInPrivateFolder: parent.isInPrivateFolder || isPrivateFolder(name),
  };
}

function visit(walk: Walk, found: FoundFile, report: Report): void {
  // A shortcut outside a private folder, or an address's, must not hide that the file is also inside it.
  const key = `${found.file.id} ${found.limit} ${found.isInPrivateFolder}`;
  const leadsBackToTop = found.folders.length > 0 && found.file.id === walk.source.top.file.id;
  if (walk.seen.has(key) || leadsBackToTop) return;
  walk.seen.add(key);
  const reason = whyUnreadable(found.file);
  if (!reason) walk.files.push(found);
  else if (!isFolder(found)) report(warning(found.path, `Skipped. ${reason}`));
  else if (++walk.foldersListed <= MAX_FOLDERS) walk.open.push(found);
}

/** What is restricted in one place is restricted in all, even if that place is beyond the number of documents read. */
function withRestrictions(files: FoundFile[]): FoundFile[] {
  const idsOf = (some: FoundFile[]): Set<string> => new Set(some.map(({ file }) => file.id));
  const privateIds = idsOf(files.filter(({ isInPrivateFolder }) => isInPrivateFolder));
  const limitedIds = idsOf(files.filter(({ limit }) => limit.length > 0));
  return files
    .filter(({ file, limit }) => limit.length > 0 || !limitedIds.has(file.id))
    .map((found) => (privateIds.has(found.file.id) ? { ...found, isInPrivateFolder: true } : found));
}

function finish({ source, files: found, foldersListed }: Walk, report: Report): FoundFile[] {
  const files = withRestrictions(found);
  const { top, maxDocs, cure } = source;
  const left = files.slice(maxDocs).map(({ file }) => file.name);
  if (files.length === 0) report(warning(top.path, 'It is empty: it holds no document that can be read.'));
  if (left.length > 0) {
    const names = `${left.slice(0, 5).join(', ')}${left.length > 5 ? ', …' : ''}`;
    report(warning(top.path, `Only ${maxDocs} of ${files.length} documents are read; ${cure}. Left out: ${names}`));
  }
  if (foldersListed > MAX_FOLDERS) {
    report(warning(top.path, `Only its first ${MAX_FOLDERS} folders are read; use fewer subfolders.`));
  }
  return files.slice(0, maxDocs);
}

/** The readable files of each source, nearest first. All sources go down one level together, in one round trip. */
export function walkSources(drive: CachedDrive, sources: Source[], report: Report): FoundFile[][] {
  const walks = sources.map((source): Walk => ({ source, seen: new Set(), open: [], files: [], foldersListed: 0 }));
  for (const walk of walks) {
    const { top } = walk.source;
    const name = isFolder(top) ? top.file.name : '';
    visit(walk, { ...top, folders: [], limit: aliasOfTop(name), isInPrivateFolder: isPrivateFolder(name) }, report);
  }
  while (walks.some(({ open }) => open.length > 0)) {
    const level = walks.flatMap((walk) => walk.open.splice(0).map((folder) => ({ walk, folder })));
    const listings = drive.list(level.map(({ folder }) => folder.file.id));
    level.forEach(({ walk, folder }, index) => {
      for (const item of itemsIn(folder, fromDrive(listings[index], folder.path))) {
        visit(walk, isFolder(item) ? enter(folder, item) : { ...folder, ...item }, report);
      }
    });
  }
  return walks.map((walk) => finish(walk, report));
}
