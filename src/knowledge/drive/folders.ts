// Finds files in the owner's folders by name, however the name is typed.

import type { BuiltIn } from '../../core/ports/knowledge';
import type { DriveFile } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import type { Setting, Settings } from '../../core/settings/setting';
import { fromDrive, KnowledgeError, type Report } from '../errors';
import type { CachedDrive } from './cache';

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
  const prefix = parent.path === FOLDER_SETTING ? '' : `${parent.path}/`;
  return files
    .filter(({ name }) => !/^(\.|~\$|(desktop\.ini|thumbs\.db)$)/i.test(name))
    .map((file) => ({ file, order: `${file.name.toLowerCase()}\n${file.id}` }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ file }) => ({ file, path: prefix + file.name }));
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
