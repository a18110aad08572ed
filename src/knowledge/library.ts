import { coreSettings } from '../core/settings/core-settings';
import type { Setting, Settings } from '../core/settings/setting';
import type { CachedDrive } from './drive/cached-drive';
import { childrenOf, openRoot, type Place } from './drive/mailroom-folder';
import { fromDrive, type Report } from './faults';

/** The owner's documents, and the settings that lead to them. */
export interface Library {
  settings: Settings;
  drive: CachedDrive;
  report: Report;
}

export type Link = Setting<string | undefined>;

export function mailroomFolder({ settings, drive }: Library): Place | undefined {
  const id = settings.get(coreSettings.folderUrl);
  return id === undefined ? undefined : openRoot(drive, id);
}

export function rootContents(library: Library): Place[] {
  return childrenOf(library.drive, mailroomFolder(library));
}

export function linkedPlace({ settings, drive }: Library, link: Link): Place | undefined {
  const id = settings.get(link);
  return id === undefined ? undefined : { file: fromDrive(drive.describe([id])[0], link.name), path: link.name };
}
