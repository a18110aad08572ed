import { attempt } from '../core/errors';
import type { CachedDrive } from './drive/cached-drive';
import { fileNamed, type Place, textOf } from './drive/mailroom-folder';
import { KnowledgeFault, problemOf, type Report, warning } from './faults';
import { type Library, rootContents } from './library';
import type { Reference } from './references';
import { type Fields, type Page, readPage, spell, textField } from './text/front-matter';
import { squeezeBlankLines, withoutComments } from './text/tidy';
import { isBuiltInVariable } from './variables';

const NAME_LINE = /^(?:[-*] )?name: *(.{1,100})$/im;

/** A slip in the front matter costs the variables; the model can still read the facts as they stand. */
function pageOf(text: string, path: string, report: Report): Page {
  try {
    return readPage(text, path);
  } catch (error) {
    if (!(error instanceof KnowledgeFault)) throw error;
    report(problemOf(error, path));
    return { fields: new Map(), body: withoutComments(text) };
  }
}

/** `user.md` is global knowledge, and its front matter also gives templates their variables. */
export function readUserFile(
  drive: CachedDrive,
  place: Place | undefined,
  report: Report,
): { facts: Fields; documents: Reference[] } {
  if (!place) return { facts: new Map(), documents: [] };
  const { file, path } = place;
  const raw = textOf(drive, place);
  if (raw.trim() === '') report(warning(path, 'It is empty.'));
  const { fields, body } = pageOf(raw, path, report);
  for (const key of [...fields.keys()].filter(isBuiltInVariable)) {
    report(warning(path, `Templates already have a variable "${key}"; rename yours to use it in one.`));
  }
  const facts = [...fields].filter(([, value]) => spell(value)).map(([key, value]) => `${key}: ${spell(value)}`);
  const text = squeezeBlankLines(`${facts.join('\n')}\n\n${body}`);
  return { facts: fields, documents: text ? [{ fileId: file.id, name: path, source: path, text, aliases: [] }] : [] };
}

/** The `name` in the front matter of `user.md`, or a line "Name: …" in its text. */
export function nameInUserFile(library: Library): string | undefined {
  const read = attempt(() => readUserFile(library.drive, fileNamed(rootContents(library), 'user'), () => {}));
  // The agents that need the folder report what is wrong with it.
  if (!read.ok) return undefined;
  const { facts, documents } = read.value;
  return textField(facts, 'name') ?? NAME_LINE.exec(documents[0]?.text.replace(/\*\*/g, '') ?? '')?.[1]?.trim();
}
