import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import libmime from 'libmime';
import { NotModelled } from '../errors';
import type { Clock } from '../limits';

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
  bytes: Buffer;
  appProperties: Record<string, string>;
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
  /** With everything in it. Only a request that says it supports shared drives reaches it there. */
  moveToSharedDrive(id: string): void;
  remove(id: string): void;
  /** Takes access away: the file is no longer listed, and asking for it gives this status (404 by default). */
  deny(id: string, status?: 403 | 404): void;
  file(id: string): FileView;
  files(): FileView[];
  /** Lists at most this many files a page, whatever the script asks for. */
  shortenPages(size: number): void;
}

export const NATIVE = 'application/vnd.google-apps.';
export const TYPES = {
  folder: `${NATIVE}folder`,
  shortcut: `${NATIVE}shortcut`,
  doc: `${NATIVE}document`,
  sheet: `${NATIVE}spreadsheet`,
  slides: `${NATIVE}presentation`,
};
export const ROOT = 'root';

const LINK_PREFIXES: Record<string, string> = {
  [TYPES.doc]: 'https://docs.google.com/document/d',
  [TYPES.sheet]: 'https://docs.google.com/spreadsheets/d',
  [TYPES.slides]: 'https://docs.google.com/presentation/d',
};

export interface DriveFile {
  id: string;
  name: string;
  mimeType: string;
  parent: string;
  content: Buffer;
  createdAt: number;
  modifiedAt: number;
  version: number;
  trashed: boolean;
  createdByScript: boolean;
  appProperties?: Record<string, string>;
  targetId?: string;
  deniedWith?: 403 | 404;
  inSharedDrive?: boolean;
}

export function linkTo({ id, mimeType }: DriveFile): string {
  if (mimeType === TYPES.folder) return `https://drive.google.com/drive/folders/${id}`;
  const prefix = LINK_PREFIXES[mimeType];
  return prefix ? `${prefix}/${id}/edit` : `https://drive.google.com/file/d/${id}/view`;
}

export class Drive implements DriveActions {
  readonly stored = new Map<string, DriveFile>();
  /** What `generateIds` has handed out, and whether a file has had that id. */
  readonly generatedIds = new Map<string, boolean>();
  /** The resumable uploads that have been begun. */
  readonly uploads: { metadata: object; contentType: string }[] = [];
  largestPage = 1000;
  private created = 0;

  constructor(
    private readonly clock: Clock,
    private readonly ownerAddress: string,
  ) {}

  newId(): string {
    const digest = createHash('sha256')
      .update(`${this.ownerAddress}/${++this.created}`)
      .digest('base64url');
    return `1${digest.slice(0, 32)}`;
  }

  create({ name, parent = ROOT, type, content = '' }: NewFile, extra: Partial<DriveFile> = {}): DriveFile {
    const file: DriveFile = {
      id: extra.id ?? this.newId(),
      name,
      mimeType: type ? (TYPES[type as keyof typeof TYPES] ?? type) : typeByExtension(name, TYPES.doc),
      parent,
      content: Buffer.from(content),
      createdAt: this.clock.now,
      modifiedAt: this.clock.now,
      version: 1,
      trashed: false,
      createdByScript: false,
      ...extra,
    };
    this.stored.set(file.id, file);
    return file;
  }

  isTrashed(file: DriveFile): boolean {
    const parent = this.stored.get(file.parent);
    return file.trashed || (parent !== undefined && this.isTrashed(parent));
  }

  isInSharedDrive(file: DriveFile): boolean {
    const parent = this.stored.get(file.parent);
    return file.inSharedDrive === true || (parent !== undefined && this.isInSharedDrive(parent));
  }

  moveToSharedDrive(id: string): void {
    this.existing(id).inSharedDrive = true;
  }

  addFolder(name: string, parent = ROOT): FileView {
    return this.addFile({ name, parent, type: 'folder' });
  }

  addFile(file: NewFile): FileView {
    return this.file(this.create(file).id);
  }

  addShortcut(name: string, targetId: string, parent = ROOT): FileView {
    return this.file(this.create({ name, parent, type: 'shortcut' }, { targetId }).id);
  }

  mount(directory: string, name = basename(resolve(directory))): FileView {
    const folder = this.addFolder(name);
    this.copyIn(realpathSync(directory), folder.id, []);
    return folder;
  }

  edit(id: string, content: string | Buffer): void {
    const file = this.existing(id);
    file.content = Buffer.from(content);
    file.modifiedAt = Math.max(this.clock.now, file.modifiedAt + 1);
    file.version++;
  }

  trash(id: string): void {
    this.existing(id).trashed = true;
  }

  remove(id: string): void {
    this.stored.delete(this.existing(id).id);
    for (const child of this.stored.values()) if (child.parent === id) this.remove(child.id);
  }

  deny(id: string, status: 403 | 404 = 404): void {
    this.existing(id).deniedWith = status;
  }

  file(id: string): FileView {
    const file = this.existing(id);
    const { name, mimeType, parent, content, createdByScript } = file;
    const url = `${linkTo(file)}?usp=sharing`;
    return {
      id,
      name,
      mimeType,
      parent,
      createdByScript,
      url,
      text: content.toString(),
      bytes: content,
      appProperties: file.appProperties ?? {},
      trashed: this.isTrashed(file),
    };
  }

  files(): FileView[] {
    return [...this.stored.keys()].map((id) => this.file(id));
  }

  shortenPages(size: number): void {
    this.largestPage = size;
  }

  private existing(id: string): DriveFile {
    const file = this.stored.get(id);
    if (!file) throw new Error(`There is no Drive file ${id}.`);
    return file;
  }

  /** Leaves out hidden files, dangling links and links that lead in a circle. */
  private copyIn(directory: string, parent: string, ancestors: string[]): void {
    if (ancestors.includes(directory)) return;
    for (const name of readdirSync(directory).sort()) {
      const path = join(directory, name);
      const entry = name.startsWith('.') ? undefined : statSync(path, { throwIfNoEntry: false });
      if (entry?.isDirectory()) {
        this.copyIn(realpathSync(path), this.addFolder(name, parent).id, [...ancestors, directory]);
      } else if (entry?.isFile()) {
        this.create({ name, parent, type: typeByExtension(name, 'text/plain'), content: readFileSync(path) });
      }
    }
  }
}

function typeByExtension(name: string, withoutExtension: string): string {
  const extension = extname(name).slice(1).toLowerCase();
  if (!/^[a-z]+\d?$/.test(extension)) return withoutExtension;
  return /^(md|markdown)$/.test(extension) ? 'text/markdown' : libmime.detectMimeType(extension);
}

type Test = (file: DriveFile) => boolean;

const TOKEN = /'(?:[^'\\]|\\.)*'|!=|\w+|\S/g;

/** Reads Drive's `q`: `'id' in parents`, `appProperties has`, and comparisons of `name`, `mimeType` and `trashed`, with and, or and not. */
export function parseDriveQuery(drive: Drive, text: string): Test {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0]?.toLowerCase() === token && Boolean(tokens.shift());
  const unmodelled = (): Error => new NotModelled(`the Drive search ${text}`);
  const literal = (token: string): string => {
    if (!/^'.*'$/s.test(token)) throw unmodelled();
    return token.slice(1, -1).replace(/\\(.)/g, '$1');
  };

  function joined(word: 'and' | 'or', operand: () => Test): Test {
    const tests = [operand()];
    while (take(word)) tests.push(operand());
    return (file) => tests[word === 'and' ? 'every' : 'some']((test) => test(file));
  }

  const expression = (): Test => joined('or', () => joined('and', condition));

  function condition(): Test {
    if (take('not')) {
      const test = condition();
      return (file) => !test(file);
    }
    if (take('(')) {
      const test = expression();
      if (!take(')')) throw unmodelled();
      return test;
    }
    if (take('appproperties')) {
      const [has, open, key, , name = '', and, value, , wanted = '', close] = tokens.splice(0, 10);
      if ([has, open, key, and, value, close].join(' ') !== 'has { key and value }') throw unmodelled();
      return ({ appProperties }) => appProperties?.[literal(name)] === literal(wanted);
    }
    const [left = '', operator, right = ''] = tokens.splice(0, 3);
    if (operator === 'in' && right === 'parents') return ({ parent }) => parent === literal(left);
    if (operator !== '=' && operator !== '!=') throw unmodelled();
    const wanted = operator === '=';
    if (left === 'name' || left === 'mimeType') return (file) => (file[left] === literal(right)) === wanted;
    if (left !== 'trashed' || !/^(true|false)$/.test(right)) throw unmodelled();
    return (file) => (String(drive.isTrashed(file)) === right) === wanted;
  }

  const test = tokens.length === 0 ? (): boolean => true : expression();
  if (tokens.length > 0) throw unmodelled();
  return test;
}
