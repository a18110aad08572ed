import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { MailroomError } from '../../core/errors';

const FILE_NAME = '.mailroom.json';
const VERSION = 1;

const choicesSchema = v.object({
  version: v.optional(v.number()),
  scriptId: v.optional(v.string()),
  vertex: v.optional(v.boolean()),
  modelUrl: v.optional(v.string()),
  timeZone: v.optional(v.string()),
  parts: v.optional(v.array(v.string())),
});

/** What one deploy remembers for the next. */
export type Choices = Omit<v.InferOutput<typeof choicesSchema>, 'version'>;

function readFile(path: string): v.InferOutput<typeof choicesSchema> {
  if (!existsSync(path)) return {};
  try {
    return v.parse(choicesSchema, JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, '')));
  } catch {
    throw new MailroomError('stored-data', `${path} is damaged; delete it, and deploy again with --script-id.`);
  }
}

export function readChoices(folder: string): Choices {
  const path = join(folder, FILE_NAME);
  const { version = VERSION, ...choices } = readFile(path);
  if (version > VERSION) throw new MailroomError('stored-data', `${path} is from a newer Mailroom; upgrade this one.`);
  return choices;
}

/** The id in a checkout's own `.clasp.json`. Another project's file is passed over, since a push replaces its code. */
export function checkoutScriptId(folder: string): string | undefined {
  const path = join(folder, '.clasp.json');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  return /"rootDir"\s*:\s*"dist\/apps-script"/.test(text)
    ? /"scriptId"\s*:\s*"([\w-]{20,})"/.exec(text)?.[1]
    : undefined;
}

export function saveChoices(folder: string, choices: Choices): void {
  writeFileSync(join(folder, FILE_NAME), `${JSON.stringify({ version: VERSION, ...choices }, null, 2)}\n`);
}

/** Takes the id alone, or the editor's address that holds it. */
export function parseScriptId(typed: string): string {
  const id = /^(?:https:\/\/script\.google\.com\/(?:.*\/)?(?:projects|d)\/)?([\w-]{20,})(?:[/?#].*)?$/.exec(
    typed.trim(),
  );
  if (id?.[1]) return id[1];
  throw new MailroomError(
    'setting',
    `--script-id is "${typed}"; use the Script ID from the editor's Project Settings.`,
  );
}
