// Finds the agents in the Mailroom folder, and says which of the files there are not read.

import { hasCode } from '../core/errors';
import { foldLabelName } from '../core/labels';
import { groupBy, unique, without, zip } from '../core/lists';
import type { AgentProfile, BuiltIn, Knowledge } from '../core/ports/knowledge';
import type { ServiceFinding } from '../core/ports/platform';
import type { CachedDrive } from './drive/cache';
import {
  childrenOf,
  contentsAt,
  type DriveItem,
  type FolderAccess,
  fileNamed,
  folderNamed,
  isFolder,
  itemsIn,
  mailroomFolder,
  nameKey,
  textOf,
} from './drive/folders';
import { KnowledgeError, problemOf, warning } from './errors';
import { readPage } from './front-matter';
import { builtInProfile, folderAgentProfile } from './profiles';

const TEMPLATES = ['agent', 'soul', 'heartbeat'];
const BUILT_IN_CONTENTS = ['agent.md', 'soul.md', 'memory.md', 'knowledge/', 'skills/', 'includes/'];
const ROOT_CONTENTS = ['user.md', 'knowledge/', 'agents/', 'includes/'];

const keyOf = (item: DriveItem): string => nameKey(item.file.name) + (isFolder(item) ? '/' : '');

/** The names of the files and folders that a template's includes and layouts mention. */
function includedNames(text: string): string[] {
  const tags = text.match(/\{\\?%[\\\s-]*(?:include|render|layout)\s[^%]{1,200}/g) ?? [];
  return tags.flatMap((tag) => tag.split(/["'“”‘’„/]/)).map(nameKey);
}

function ignoredItems(items: DriveItem[], expected: string[], included: string[]): ServiceFinding[] {
  const known = expected.map((name) => name.replace('.md', ''));
  const byName = groupBy(items, keyOf);
  return items.flatMap((item) => {
    const first = byName.get(keyOf(item))?.[0];
    if (first !== item) return warning(item.path, `Not read, since ${first?.path} has the same name; keep one.`);
    const name = nameKey(item.file.name);
    if (known.includes(keyOf(item)) || included.includes(name) || name === 'readme') return [];
    return warning(item.path, `Not read; Mailroom looks here for ${expected.join(', ')}.`);
  });
}

/** Fetches every agent's templates in two round trips, and gives their texts. */
function fetchTemplates(drive: CachedDrive, folders: DriveItem[]): string[] {
  const listings = drive.list(folders.map(({ file }) => file.id));
  const files = zip(folders, listings).flatMap(([folder, listing]) => {
    const items = listing.ok ? itemsIn(folder, listing.value) : [];
    return TEMPLATES.flatMap((name) => fileNamed(items, name)?.file ?? []);
  });
  return drive.read(files, 'outline').flatMap((text) => (text.ok ? [text.value] : []));
}

/** The folders that were there last time are listed together, which saves a round trip for each level. */
export function listKnownAgentFolders(access: FolderAccess): void {
  const { drive } = access;
  const subfoldersOf = (folder: DriveItem): DriveItem[] =>
    itemsIn(folder, drive.lastListing(folder.file.id)).filter(isFolder);
  const root = mailroomFolder(access);
  const agents = root && folderNamed(subfoldersOf(root), 'agents');
  if (agents) drive.list([root, agents, ...subfoldersOf(agents)].map(({ file }) => file.id));
}

export function readProfiles(
  drive: CachedDrive,
  root: DriveItem[],
  builtIn: BuiltIn,
): ReturnType<Knowledge['profiles']> {
  const builtInIds = builtIn.agents.map(({ id }) => id);
  const entries = contentsAt(drive, root, ['agents']);
  const folders = entries.filter(isFolder);
  const included = fetchTemplates(drive, folders).flatMap(includedNames);
  const taken = new Map(builtIn.labels.map((label) => [foldLabelName(label), 'Mailroom']));
  const profiles: AgentProfile[] = [];
  const problems = [
    ...ignoredItems(root, ROOT_CONTENTS, included),
    ...entries
      .filter((entry) => !isFolder(entry) && !['readme', ...included].includes(nameKey(entry.file.name)))
      .map(({ path }) => warning(path, 'Not read; an agent is a folder here, with an agent.md inside it.')),
  ];

  function readFolder(folder: DriveItem): void {
    const id = nameKey(folder.file.name);
    const first = folders.find((other) => keyOf(other) === keyOf(folder));
    if (id === '') throw new KnowledgeError(folder.path, 'Its name has no letter or digit; rename it.');
    if (first !== folder) throw new KnowledgeError(folder.path, `${first?.path} has the same name; rename one.`);
    const items = childrenOf(drive, folder);
    const isBuiltIn = builtInIds.includes(id);
    problems.push(
      ...ignoredItems(items, isBuiltIn ? BUILT_IN_CONTENTS : [...BUILT_IN_CONTENTS, 'heartbeat.md'], included),
    );

    const main = fileNamed(items, 'agent');
    if (!main && isBuiltIn) return;
    if (!main) {
      const detail = `It has no agent.md; add one, or name the folder after a built-in agent: ${builtInIds.join(', ')}.`;
      throw new KnowledgeError(folder.path, detail);
    }
    const page = readPage(textOf(drive, main), main.path);
    const hasHeartbeat = fileNamed(items, 'heartbeat') !== undefined;
    const parsed = isBuiltIn
      ? builtInProfile(id, page.fields)
      : folderAgentProfile(id, page.fields, hasHeartbeat, taken, page.lines);
    problems.push(
      ...parsed.problems.map((message): ServiceFinding => ({ level: 'problem', subject: main.path, message })),
      ...parsed.warnings.map((message) => warning(main.path, message)),
    );
    if (parsed.problems.length > 0) return;
    const { label, labels } = parsed.profile;
    for (const name of label ? [label, ...labels] : []) taken.set(foldLabelName(name), folder.path);
    profiles.push(parsed.profile);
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
  return { profiles, problems, broken: without(ids, [...builtInIds, ...profiles.map(({ id }) => id)]) };
}
