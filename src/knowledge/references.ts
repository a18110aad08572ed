import { hasCode } from '../core/errors';
import type { Document } from '../core/ports/knowledge';
import { limitOf } from './aliases';
import type { CachedDrive } from './drive/cache';
import { type FoundFile, type Source, walkSources } from './drive/folders';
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
import { isMarkedPrivate, isPrivateFolder } from './private';

const MAX_SOURCE_CHARS = 5_000_000;

/** A document of knowledge, or a skill. */
export interface Reference extends Document {
  fileId: string;
  /** It informs only mail to these addresses; none means all mail. */
  aliases: string[];
  /** When a skill applies. */
  when?: string;
  isTable?: boolean;
  /** It never reaches a draft's prompt. */
  isPrivate?: boolean;
}

/** Front matter without a key that Mailroom knows is part of the text, whatever its syntax. */
function pageOf(text: string, path: string): Page {
  const hasKnownField = /^\W{0,40}(alias(es)?|when|description)\W{0,40}[:：]/im.test(
    withoutComments(text).trimStart().slice(0, 2000),
  );
  return hasKnownField ? readPage(text, path) : { fields: new Map(), body: withoutComments(text) };
}

function toReference({ file, path, folders, limit }: FoundFile, text: string, report: Report): Reference | undefined {
  if (text.trim() === '') report(warning(path, 'It is empty.'));
  if (text.length > MAX_DOCUMENT_CHARS) {
    report(warning(path, 'Only its first 500,000 characters are read; split it.'));
  }
  if (text.includes(IMAGE)) report({ level: 'ok', subject: path, message: 'Its images are not read.' });

  const { fields, body } = pageOf(text, path);
  if (body.trim() === '') return undefined;
  const aliases = limitOf(text, { fields, body }, path);
  return {
    fileId: file.id,
    name: [...folders, file.name].join('/'),
    source: path,
    text: squeezeBlankLines(fields.size > 0 ? withoutComments(text) : body),
    aliases: aliases.length > 0 ? aliases : limit,
    when: textField(fields, 'when') ?? textField(fields, 'description'),
    isTable: file.kind === 'sheet' || /\.(?:[ct]sv|xls[xm]?|ods)$/i.test(file.name),
  };
}

function readSource(drive: CachedDrive, source: Source, files: FoundFile[], report: Report): Reference[] {
  let room = MAX_SOURCE_CHARS;
  return files.flatMap((found) => {
    const [text] = drive.read([found.file], 'documents');
    const skip = (reason: string): [] => {
      report(warning(found.path, `Skipped. ${reason}`));
      return [];
    };
    const isOneOfMany = found.file.id !== source.top.file.id;
    if (isOneOfMany && text?.ok === false && hasCode(text.error, 'rejected', 'not-found', 'unexpected')) {
      return skip(text.error.message);
    }
    const content = fromDrive(text, found.path);
    if (content.length > room) return skip(`${source.top.path} holds over 5 million characters; remove some.`);
    room -= content.length;
    try {
      const reference = toReference(found, content, report);
      if (!reference) return [];
      const folders = isOneOfMany ? [source.top.file.name, ...found.folders] : [];
      const isPrivate = folders.some(isPrivateFolder) || isMarkedPrivate(content);
      if (isPrivate) report({ level: 'ok', subject: found.path, message: 'It is private, so no draft draws on it.' });
      return { ...reference, isPrivate };
    } catch (error) {
      // Its front matter may have limited it to an alias, so it is not safe to use.
      if (error instanceof KnowledgeError) return skip(error.detail);
      throw error;
    }
  });
}

/** The documents of each source, all downloaded together. */
export function loadReferences(drive: CachedDrive, sources: Source[], report: Report): Reference[][] {
  const found = walkSources(drive, sources, report);
  drive.read(
    found.flat().map(({ file }) => file),
    'documents',
  );
  return sources.map((source, index) => readSource(drive, source, found[index] ?? [], report));
}
