// Loads the documents of a source. Only those that reach a prompt are read through; the cache describes the rest.

import { hasCode, type Result } from '../core/errors';
import { hash } from '../core/fingerprint';
import { lazy, zip } from '../core/lists';
import type { Document } from '../core/ports/knowledge';
import type { ServiceFinding } from '../core/ports/platform';
import { estimateTokens } from '../core/prompt';
import { htmlToText } from '../mail/html';
import { limitOf } from './aliases';
import type { CachedDrive } from './drive/cache';
import type { FolderAccess } from './drive/folders';
import { type FoundFile, type Source, walkSources } from './drive/walk';
import { fromDrive, KnowledgeError, type Report, warning } from './errors';
import {
  IMAGE,
  MAX_DOCUMENT_CHARS,
  type Page,
  readPage,
  squeezeBlankLines,
  textField,
  withoutComments,
} from './front-matter';
import { passagesOf } from './passages';
import { isMarkedPrivate } from './private';
import { buildIndex, type IndexEntry, type Indexed, openIndex } from './word-index';

const MAX_SOURCE_CHARS = 5_000_000;

/** What a document's text says about the document. */
interface Metadata {
  /** What it takes of a prompt. */
  tokens: number;
  /** It informs only mail to these addresses; none means all mail. */
  aliases: string[];
  /** When a skill applies. */
  when?: string;
  /** It never reaches a draft's prompt. */
  isPrivate: boolean;
}

/** A document of knowledge, or a skill. */
export interface Reference extends Metadata, Indexed, Pick<Document, 'name' | 'source'> {
  fileId: string;
  text(): string;
  passages(): Document[];
}

type Unindexed = Omit<Reference, keyof Indexed>;

export interface ReferenceSource extends Source {
  part: 'global' | 'own' | 'skills';
}

/** What a document takes of a prompt. A Chinese or Japanese character is about a token, four times a Latin one. */
export function tokensOf({ name, text }: Pick<Document, 'name' | 'text'>): number {
  const whole = `--- ${name} ---\n${text}\n\n`;
  const dense = whole.length - whole.replace(/[\u2E80-\uD7FF]+/g, '').length;
  return estimateTokens(whole) + Math.ceil(0.75 * dense);
}

const passageEntries = ({ passages }: Unindexed): IndexEntry[] =>
  passages().map(({ name, text }) => ({ title: name, text }));

const skillEntries = ({ name, when = '', text }: Unindexed): IndexEntry[] => [
  { title: `${name} ${when}`, text: text() },
];

/** For a document that stands alone, as `user.md` does. */
export function referenceTo(document: Document, fileId: string, isPrivate: boolean): Reference {
  const reference: Reference = {
    ...document,
    fileId,
    isPrivate,
    aliases: [],
    tokens: tokensOf(document),
    text: () => document.text,
    passages: lazy(() => passagesOf(document, false)),
    index: lazy(() => openIndex(buildIndex([passageEntries(reference)]))),
    position: 0,
  };
  return reference;
}

/** Front matter without a key that Mailroom knows is part of the text, whatever its syntax. */
function pageOf(text: string, path: string): Page {
  const hasKnownField = /^\W{0,40}(alias(es)?|when|description)\W{0,40}[:：]/im.test(
    withoutComments(text).trimStart().slice(0, 2000),
  );
  return hasKnownField ? readPage(text, path) : { fields: new Map(), body: withoutComments(text) };
}

function promptText({ file }: FoundFile, content: string, { fields, body }: Page): string {
  if (/\.html?$/i.test(file.name) && file.kind === 'text') return htmlToText(body);
  // Front matter stays in, since it may hold facts too.
  return squeezeBlankLines(fields.size > 0 ? withoutComments(content) : body);
}

const nameOf = ({ folders, file }: FoundFile): string => [...folders, file.name].join('/');

/** What only reading all of a document can tell. It has no metadata when it is blank, or not safe to use. */
interface Analysis {
  metadata?: Metadata;
  findings: Omit<ServiceFinding, 'subject'>[];
}

function analyse(found: FoundFile, content: string): Analysis {
  const findings: Analysis['findings'] = [];
  const warn = (message: string): unknown => findings.push({ level: 'warning', message });
  if (content.trim() === '') warn('It is empty.');
  if (content.length > MAX_DOCUMENT_CHARS) warn('Only its first 500,000 characters are read; split it.');
  if (content.includes(IMAGE)) findings.push({ level: 'ok', message: 'Its images are not read.' });
  try {
    const page = pageOf(content, found.path);
    if (page.body.trim() === '') return { findings };
    const metadata = {
      tokens: tokensOf({ name: nameOf(found), text: promptText(found, content, page) }),
      aliases: limitOf(content, page, found.path),
      when: textField(page.fields, 'when') ?? textField(page.fields, 'description'),
      isPrivate: isMarkedPrivate(content),
    };
    return { metadata, findings };
  } catch (error) {
    if (!(error instanceof KnowledgeError)) throw error;
    // Its front matter may have limited it to an alias.
    warn(`Skipped. ${error.detail}`);
    return { findings };
  }
}

/** Adds what the document's place in the folders says about it. */
function toReference(found: FoundFile, content: string, metadata: Metadata): Unindexed {
  const { file, path, limit, isInPrivateFolder } = found;
  const name = nameOf(found);
  const isTable = file.kind === 'sheet' || /\.(?:[ct]sv|xls[xm]?|ods)$/i.test(file.name);
  const text = lazy(() => promptText(found, content, pageOf(content, path)));
  return {
    fileId: file.id,
    name,
    source: path,
    tokens: metadata.tokens,
    aliases: metadata.aliases.length > 0 ? metadata.aliases : limit,
    when: metadata.when,
    isPrivate: metadata.isPrivate || isInPrivateFolder,
    text,
    passages: lazy(() => passagesOf({ name, source: path, text: text() }, isTable)),
  };
}

function readSource(
  drive: CachedDrive,
  source: Source,
  files: [FoundFile, Result<string>][],
  report: Report,
): Unindexed[] {
  let room = MAX_SOURCE_CHARS;
  return files.flatMap(([found, download]) => {
    const { file, path } = found;
    const skip = (reason: string): [] => {
      report(warning(path, `Skipped. ${reason}`));
      return [];
    };
    const isUnreadable = !download.ok && hasCode(download.error, 'rejected', 'not-found', 'unexpected');
    if (isUnreadable && file.id !== source.top.file.id) return skip(download.error.message);
    const content = fromDrive(download, path);
    if (content.length > room) return skip(`${source.top.path} holds over 5 million characters; remove some.`);
    room -= content.length;

    const read = (): string => JSON.stringify(analyse(found, content));
    const { metadata, findings }: Analysis = JSON.parse(
      drive.derive(`analysis:${file.id}:${nameOf(found)}`, drive.digestOf(file.id), read),
    );
    for (const finding of findings) report({ ...finding, subject: path });
    if (!metadata) return [];
    const reference = toReference(found, content, metadata);
    if (reference.isPrivate) report({ level: 'ok', subject: path, message: 'It is private, so no draft draws on it.' });
    return reference;
  });
}

/** A source has one index for all agents, which is built at the first search after any of its documents changes. */
function withIndex(drive: CachedDrive, { top, maxDocs, part }: ReferenceSource, references: Unindexed[]): Reference[] {
  const [kind, entriesOf] = part === 'skills' ? ['skills', skillEntries] : ['passages', passageEntries];
  const contents = references.map(({ name, fileId }) => `${name} ${drive.digestOf(fileId)}`).join('\n');
  const index = lazy(() => {
    const built = drive.derive(`${kind}:${top.file.id}:${maxDocs}`, hash(contents), () =>
      buildIndex(references.map(entriesOf)),
    );
    // Agents search long after their briefing was prepared and saved.
    drive.save();
    return openIndex(built);
  });
  return references.map((reference, position) => ({ ...reference, index, position }));
}

/** Gives the documents of each source. Those that it has not seen yet are all downloaded together. */
export type ReferenceLoader = (sources: ReferenceSource[]) => Reference[][];

/** Agents share the global sources, so each is loaded once. */
export function createReferenceLoader({ drive, report }: FolderAccess): ReferenceLoader {
  const loaded = new Map<string, Reference[]>();
  const keyOf = ({ part, top, maxDocs }: ReferenceSource): string => `${part} ${top.path} ${top.file.id} ${maxDocs}`;
  return (sources) => {
    const missing = sources.filter((source) => !loaded.has(keyOf(source)));
    const found = walkSources(drive, missing, report);
    const downloads = drive.read(
      found.flat().map(({ file }) => file),
      'documents',
    );
    for (const [source, files] of zip(missing, found)) {
      const references = readSource(drive, source, zip(files, downloads.splice(0, files.length)), report);
      loaded.set(keyOf(source), withIndex(drive, source, references));
    }
    return sources.map((source) => loaded.get(keyOf(source)) ?? []);
  };
}
