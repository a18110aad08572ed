import type { DriveFile } from '../../core/ports/drive';
import { fromDrive, KnowledgeFault } from '../faults';
import type { CachedDrive } from './cached-drive';

/** A file or folder, with the path or setting that the owner knows it by. */
export interface Place {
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

export const isFolder = ({ file }: Place): boolean => file.kind === 'folder';

/** In a fixed order, and without what operating systems and editors leave behind. */
export function placesIn(parent: Place, files: DriveFile[]): Place[] {
  const order = ({ name, id }: DriveFile): string => `${name.toLowerCase()}\n${id}`;
  return files
    .filter(({ name }) => !/^(\.|~\$|(desktop\.ini|thumbs\.db)$)/i.test(name))
    .sort((a, b) => (order(a) < order(b) ? -1 : 1))
    .map((file) => ({ file, path: parent.path === FOLDER_SETTING ? file.name : `${parent.path}/${file.name}` }));
}

export function openRoot(drive: CachedDrive, id: string): Place {
  const file = fromDrive(drive.describe([id])[0], FOLDER_SETTING);
  if (file.kind === 'folder') return { file, path: FOLDER_SETTING };
  throw new KnowledgeFault(FOLDER_SETTING, `It links to "${file.name}", which is not a folder; use a folder's link.`);
}

export function childrenOf(drive: CachedDrive, folder: Place | undefined): Place[] {
  return folder ? placesIn(folder, fromDrive(drive.list([folder.file.id])[0], folder.path)) : [];
}

export function fileNamed(places: Place[], name: string): Place | undefined {
  return places.find((place) => !isFolder(place) && nameKey(place.file.name) === nameKey(name));
}

export function folderNamed(places: Place[], name: string): Place | undefined {
  return places.find((place) => isFolder(place) && nameKey(place.file.name) === nameKey(name));
}

/** The contents of the folder that these names lead to; none if one of them is missing. */
export function descend(drive: CachedDrive, places: Place[], names: string[]): Place[] {
  return names.reduce((found, name) => childrenOf(drive, folderNamed(found, name)), places);
}

export function textOf(drive: CachedDrive, { file, path }: Place): string {
  return fromDrive(drive.read([file], 'outline')[0], path);
}
