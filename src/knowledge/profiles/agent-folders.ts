import { hasCode } from '../../core/errors';
import { labelKey } from '../../core/label-names';
import { unique, without, zip } from '../../core/lists';
import type { AgentProfile } from '../../core/ports/knowledge';
import type { Finding } from '../../core/ports/platform';
import type { CachedDrive } from '../drive/cached-drive';
import {
  childrenOf,
  descend,
  fileNamed,
  isFolder,
  nameKey,
  type Place,
  placesIn,
  textOf,
} from '../drive/mailroom-folder';
import { KnowledgeFault, problemOf, warning } from '../faults';
import { readPage } from '../text/front-matter';
import { definedProfile, tunedProfile } from './profile';

export interface BuiltIn {
  ids: string[];
  labels: string[];
}

const TEMPLATES = ['agent', 'soul', 'heartbeat'];
const BUILT_IN_CONTENTS = ['agent.md', 'soul.md', 'memory.md', 'knowledge/', 'skills/', 'includes/'];
const ROOT_CONTENTS = ['user.md', 'knowledge/', 'agents/', 'includes/'];

const keyOf = (place: Place): string => nameKey(place.file.name) + (isFolder(place) ? '/' : '');

/** The names of the files and folders that a template's includes and layouts mention. */
function includedNames(text: string): string[] {
  const tags = text.match(/\{\\?%[\\\s-]*(?:include|render|layout)\s[^%]{1,200}/g) ?? [];
  return tags.flatMap((tag) => tag.split(/["'“”‘’„/]/)).map(nameKey);
}

function strays(places: Place[], expected: string[], included: string[]): Finding[] {
  const known = expected.map((name) => name.replace('.md', ''));
  return places.flatMap((place) => {
    const first = places.find((other) => keyOf(other) === keyOf(place));
    if (first !== place) return warning(place.path, `Not read, since ${first?.path} has the same name; keep one.`);
    const name = nameKey(place.file.name);
    if (known.includes(keyOf(place)) || included.includes(name) || name === 'readme') return [];
    return warning(place.path, `Not read; Mailroom looks here for ${expected.join(', ')}.`);
  });
}

/** Fetches every agent's templates in two round trips, and gives their texts. */
function fetchTemplates(drive: CachedDrive, folders: Place[]): string[] {
  const listings = drive.list(folders.map(({ file }) => file.id));
  const files = zip(folders, listings).flatMap(([folder, listing]) => {
    const places = listing.ok ? placesIn(folder, listing.value) : [];
    return TEMPLATES.flatMap((name) => fileNamed(places, name)?.file ?? []);
  });
  return drive.read(files, 'outline').flatMap((text) => (text.ok ? [text.value] : []));
}

export function readProfiles(
  drive: CachedDrive,
  root: Place[],
  builtIn: BuiltIn,
): { profiles: AgentProfile[]; problems: Finding[]; broken: string[] } {
  const entries = descend(drive, root, ['agents']);
  const folders = entries.filter(isFolder);
  const included = fetchTemplates(drive, folders).flatMap(includedNames);
  const taken = new Map(builtIn.labels.map((label) => [labelKey(label), 'Mailroom']));
  const profiles: AgentProfile[] = [];
  const problems = [
    ...strays(root, ROOT_CONTENTS, included),
    ...entries
      .filter((entry) => !isFolder(entry) && !['readme', ...included].includes(nameKey(entry.file.name)))
      .map(({ path }) => warning(path, 'Not read; an agent is a folder here, with an agent.md inside it.')),
  ];

  function readFolder(folder: Place): void {
    const id = nameKey(folder.file.name);
    const first = folders.find((other) => keyOf(other) === keyOf(folder));
    if (id === '') throw new KnowledgeFault(folder.path, 'Its name has no letter or digit; rename it.');
    if (first !== folder) throw new KnowledgeFault(folder.path, `${first?.path} has the same name; rename one.`);
    const places = childrenOf(drive, folder);
    const isBuiltIn = builtIn.ids.includes(id);
    problems.push(...strays(places, isBuiltIn ? BUILT_IN_CONTENTS : [...BUILT_IN_CONTENTS, 'heartbeat.md'], included));

    const main = fileNamed(places, 'agent');
    if (!main && isBuiltIn) return;
    if (!main) {
      const detail = `It has no agent.md; add one, or name the folder after a built-in agent: ${builtIn.ids.join(', ')}.`;
      throw new KnowledgeFault(folder.path, detail);
    }
    const { fields } = readPage(textOf(drive, main), main.path);
    const hasHeartbeat = fileNamed(places, 'heartbeat') !== undefined;
    const reading = isBuiltIn ? tunedProfile(id, fields) : definedProfile(id, fields, hasHeartbeat, taken);
    problems.push(
      ...reading.problems.map((message): Finding => ({ level: 'problem', subject: main.path, message })),
      ...reading.warnings.map((message) => warning(main.path, message)),
    );
    if (reading.problems.length > 0) return;
    const { label, labels } = reading.profile;
    for (const name of label ? [label, ...labels] : []) taken.set(labelKey(name), folder.path);
    profiles.push(reading.profile);
  }

  for (const folder of folders) {
    try {
      readFolder(folder);
    } catch (error) {
      if (!hasCode(error, 'knowledge')) throw error;
      problems.push(problemOf(error, folder.path));
    }
  }
  const ids = unique(folders.map(({ file }) => nameKey(file.name))).filter(Boolean);
  return { profiles, problems, broken: without(ids, [...builtIn.ids, ...profiles.map(({ id }) => id)]) };
}
