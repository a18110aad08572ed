import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MailroomError } from '../../../core/errors';
import { type Case, type CaseSet, LABELS } from './case';
import { readSheetSet } from './sheet';
import { readTakeoutSet } from './takeout';
import { readWrittenSet } from './written';

export type Split = 'dev' | 'test' | 'all';

export function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.filter((path) => !/^(\.|~\$)/.test(basename(path)) && statSync(path).isFile()).sort();
}

export function openSet(path: string): CaseSet {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new MailroomError('rejected', `${path} does not exist; give a Takeout mbox, or a folder of .eml with a CSV.`);
  const files = stats.isDirectory() ? filesUnder(path) : [path];
  const [sheet, another] = files.filter((file) => /\.[ct]sv$/i.test(file));
  if (another)
    throw new MailroomError('rejected', `${path} holds ${sheet} and ${another}; give the one with the labels.`);
  if (sheet) return readSheetSet(sheet);
  const written = files.filter((file) => /\.ya?ml$/i.test(file));
  return written.length > 0 ? readWrittenSet(written) : readTakeoutSet(path);
}

const hashOf = ({ id }: Case): number => createHash('sha256').update(id).digest().readUInt32BE();

/** Takes every so-manyth case of a list that is ordered by label, so that each label keeps its share. */
function spread(cases: Case[], limit: number): Case[] {
  const language = (each: Case): string => each.language ?? '';
  const ordered = [...cases].sort(
    (a, b) => LABELS.indexOf(a.label) - LABELS.indexOf(b.label) || language(a).localeCompare(language(b), 'en'),
  );
  const places = Array.from({ length: limit }, (_, index) => Math.floor(((index + 0.5) * cases.length) / limit));
  const chosen = new Set(places.map((place) => ordered[place]));
  return cases.filter((each) => chosen.has(each));
}

/** The order is shuffled, the same way each time, so that no batch holds a single label. */
export function chooseCases(cases: Case[], split: Split, limit = cases.length): Case[] {
  const inSplit = cases
    .filter((each) => split === 'all' || split === (each.split ?? (hashOf(each) % 2 === 0 ? 'dev' : 'test')))
    .sort((a, b) => hashOf(a) - hashOf(b));
  if (inSplit.length === 0) throw new MailroomError('rejected', `The set has no case in the split "${split}".`);
  return limit < inSplit.length ? spread(inSplit, limit) : inSplit;
}
