export interface NewFile {
  name: string;
  /** A folder's id. The default is My Drive. */
  parent?: string;
  /** `doc`, `sheet`, `slides`, or a MIME type. The default follows the name's extension, and is `doc` without one. */
  type?: string;
  content?: string | Buffer;
}

export interface FileView {
  id: string;
  name: string;
  mimeType: string;
  parent: string;
  /** The link that Drive's Share button gives. */
  url: string;
  text: string;
  trashed: boolean;
  createdByScript: boolean;
}

/** What the owner does in Drive. */
export interface DriveActions {
  addFolder(name: string, parent?: string): FileView;
  addFile(file: NewFile): FileView;
  addShortcut(name: string, targetId: string, parent?: string): FileView;
  /** Copies a local folder, with everything in it, into My Drive. */
  mount(directory: string, name?: string): FileView;
  edit(id: string, content: string | Buffer): void;
  trash(id: string): void;
  remove(id: string): void;
  /** Takes access away: the file is no longer listed, and asking for it gives this status (404 by default). */
  deny(id: string, status?: 403 | 404): void;
  file(id: string): FileView;
  files(): FileView[];
  /** Lists at most this many files a page, whatever the script asks for. */
  shortenPages(size: number): void;
}
