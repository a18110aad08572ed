import type { Result } from '../errors';

/** Shortcuts are already followed: `id`, `kind` and `version` are the target's, `name` is the shortcut's. */
export interface DriveFile {
  id: string;
  name: string;
  kind: 'folder' | 'document' | 'sheet' | 'slides' | 'text' | 'unsupported' | 'broken-shortcut';
  /** Changes whenever the content does. */
  version: string;
  /** In bytes, where Drive knows it. */
  size?: number;
}

export interface NewFile {
  name: string;
  parentId?: string | undefined;
  kind: 'folder' | 'document' | 'text';
  text?: string;
}

/** Methods that take a list work in parallel, and answer in order. */
export interface Drive {
  describe(ids: string[]): Result<DriveFile>[];
  /** Every page of each folder's children, without the trashed ones. */
  list(folderIds: string[]): Result<DriveFile[]>[];
  /** Docs as Markdown, Sheets as CSV, the rest as text. */
  read(files: DriveFile[]): Result<string>[];
  /** Gives the ids. Sent once, since a write may have worked even when it seems to fail. */
  create(files: NewFile[]): Result<string>[];
  createFolder(name: string, parentId?: string): string;
  createFile(name: string, text: string, parentId: string, kind: 'document' | 'text'): string;
  /** Fails with `permission` for a file that Mailroom did not create. */
  write(file: DriveFile, text: string): void;
}
