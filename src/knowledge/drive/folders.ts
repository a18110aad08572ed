// Finds files in the owner's folders by name, however the name is typed, and walks folders of documents.

import type { BuiltIn } from '../../core/ports/knowledge';
import type { DriveFile } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import type { Setting, Settings } from '../../core/settings/setting';
import { aliasOfFolders, aliasOfTop } from '../aliases';
import { fromDrive, KnowledgeError, type Report, warning } from '../errors';
import { isPrivateFolder } from '../private';
import { type CachedDrive, whyUnreadable } from './cache';

/** A file or folder, with the path or setting that the owner knows it by. */
export interface DriveItem {
  file: DriveFile;
  path: string;
}

const FOLDER_SETTING = 'MAILROOM_FOLDER_URL';

/** "Agent.MD", "agent.md.txt" and a Doc called "agent" are one name; so are "Reply Drafter" and "reply-drafter". */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/(\.(md|markdown|txt|liquid))+$/, '')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

export const isFolder = ({ file }: DriveItem): boolean => file.kind === 'folder';

/** In a fixed order, and without what operating systems and editors leave behind. */
export function itemsIn(parent: DriveItem, files: DriveFile[]): DriveItem[] {
  const order = ({ name, id }: DriveFile): string => `${name.toLowerCase()}\n${id}`;
  return files
    .filter(({ name }) => !/^(\.|~\$|(desktop\.ini|thumbs\.db)$)/i.test(name))
    .sort((a, b) => (order(a) < order(b) ? -1 : 1))
    .map((file) => ({ file, path: parent.path === FOLDER_SETTING ? file.name : `${parent.path}/${file.name}` }));
}

function openRoot(drive: CachedDrive, id: string): DriveItem {
  const file = fromDrive(drive.describe([id])[0], FOLDER_SETTING);
  if (file.kind === 'folder') return { file, path: FOLDER_SETTING };
  throw new KnowledgeError(FOLDER_SETTING, `It links to "${file.name}", which is not a folder; use a folder's link.`);
}

export function childrenOf(drive: CachedDrive, folder: DriveItem | undefined): DriveItem[] {
  return folder ? itemsIn(folder, fromDrive(drive.list([folder.file.id])[0], folder.path)) : [];
}

export function fileNamed(items: DriveItem[], name: string): DriveItem | undefined {
  return items.find((item) => !isFolder(item) && nameKey(item.file.name) === nameKey(name));
}

export function folderNamed(items: DriveItem[], name: string): DriveItem | undefined {
  return items.find((item) => isFolder(item) && nameKey(item.file.name) === nameKey(name));
}

/** The contents of the folder that these names lead to; none if one of them is missing. */
export function contentsAt(drive: CachedDrive, items: DriveItem[], names: string[]): DriveItem[] {
  return names.reduce((found, name) => childrenOf(drive, folderNamed(found, name)), items);
}

export function textOf(drive: CachedDrive, { file, path }: DriveItem): string {
  return fromDrive(drive.read([file], 'outline')[0], path);
}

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
}

interface Walk {
  source: Source;
  seen: Set<string>;
  open: FoundFile[];
  files: FoundFile[];
  foldersListed: number;
}

function visit(walk: Walk, found: FoundFile, report: Report): void {
  // A shortcut outside a private folder, or an address's, must not hide that the file is also inside it.
  const key = `${found.file.id} ${found.limit} ${found.folders.some(isPrivateFolder)}`;
  const leadsBackToTop = found.folders.length > 0 && found.file.id === walk.source.top.file.id;
  if (walk.seen.has(key) || leadsBackToTop) return;
  walk.seen.add(key);
  const reason = whyUnreadable(found.file);
  if (!reason) walk.files.push(found);
  else if (!isFolder(found)) report(warning(found.path, `Skipped. ${reason}`));
  else if (++walk.foldersListed <= MAX_FOLDERS) walk.open.push(found);
}

function finish({ source, files, foldersListed }: Walk, report: Report): FoundFile[] {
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
    visit(walk, { ...top, folders: [], limit: isFolder(top) ? aliasOfTop(top.file.name) : [] }, report);
  }
  while (walks.some(({ open }) => open.length > 0)) {
    const level = walks.flatMap((walk) => walk.open.splice(0).map((folder) => ({ walk, folder })));
    const listings = drive.list(level.map(({ folder }) => folder.file.id));
    level.forEach(({ walk, folder }, index) => {
      for (const item of itemsIn(folder, fromDrive(listings[index], folder.path))) {
        const folders = isFolder(item) ? [...folder.folders, item.file.name] : folder.folders;
        const named = aliasOfFolders(folders);
        visit(walk, { ...item, folders, limit: named.length > 0 ? named : folder.limit }, report);
      }
    });
  }
  return walks.map((walk) => finish(walk, report));
}

/** What it takes to read the owner's folders, and where warnings about them go. */
export interface FolderAccess {
  settings: Settings;
  drive: CachedDrive;
  builtIn: BuiltIn;
  report: Report;
}

export type Link = Setting<string | undefined>;

export function mailroomFolder({ settings, drive }: FolderAccess): DriveItem | undefined {
  const id = settings.get(coreSettings.folderUrl);
  return id === undefined ? undefined : openRoot(drive, id);
}

export function rootContents(access: FolderAccess): DriveItem[] {
  return childrenOf(access.drive, mailroomFolder(access));
}

export function linkedItem({ settings, drive }: FolderAccess, link: Link): DriveItem | undefined {
  const id = settings.get(link);
  return id === undefined ? undefined : { file: fromDrive(drive.describe([id])[0], link.name), path: link.name };
}
