// Gathers what the owner has written for one agent: instructions, documents and skills.

import { lazy } from '../core/lists';
import type { Briefing, BriefingRequest } from '../core/ports/knowledge';
import type { Setting } from '../core/settings/setting';
import { limitOf } from './aliases';
import { whyUnreadable } from './drive/cache';
import {
  contentsAt,
  type DriveItem,
  type FolderAccess,
  fileNamed,
  folderNamed,
  type Link,
  linkedItem,
  rootContents,
  textOf,
} from './drive/folders';
import { KnowledgeError, warning } from './errors';
import { field, readPage } from './front-matter';
import { type AgentScope, renderInstructions, renderOwnFile } from './instructions';
import { isMarkedPrivate } from './private';
import { type Reference, type ReferenceLoader, type ReferenceSource, referenceTo } from './references';
import { type Collection, selectFrom } from './retrieval';
import { knowledgeSettings } from './settings';
import { readUserFile, type TemplateServices, templateVariables } from './template';

const MAX_SKILLS = 100;

/** One function for each source, so that a check can go on past a broken one. */
export function sourceFinders(access: FolderAccess, { agent, root, own }: AgentScope): (() => ReferenceSource[])[] {
  const knowledge = (
    part: ReferenceSource['part'],
    top: DriveItem | undefined,
    limit: Setting<number>,
  ): ReferenceSource[] =>
    top ? [{ part, top, maxDocs: access.settings.get(limit), cure: `raise ${limit.name}` }] : [];
  const linked = (link: Link): DriveItem | undefined => {
    const item = linkedItem(access, link);
    const reason = item && item.file.kind !== 'folder' && whyUnreadable(item.file);
    if (reason) throw new KnowledgeError(link.name, reason);
    return item;
  };
  const { knowledgeFolderUrl, knowledgeMaxDocs } = agent.settings;
  const skills = folderNamed(own, 'skills');
  return [
    () => knowledge('global', folderNamed(root, 'knowledge'), knowledgeSettings.maxDocs),
    () => knowledge('global', linked(knowledgeSettings.folderUrl), knowledgeSettings.maxDocs),
    () => knowledge('own', folderNamed(own, 'knowledge'), knowledgeMaxDocs),
    () => knowledge('own', linked(knowledgeFolderUrl), knowledgeMaxDocs),
    () => (skills ? [{ part: 'skills', top: skills, maxDocs: MAX_SKILLS, cure: 'remove some' }] : []),
  ];
}

/** The limit in agent.md holds for each of the agent's documents that has none of its own. */
function withAgentsLimit(references: Reference[], { drive, report }: FolderAccess, scope: AgentScope): Reference[] {
  const main = fileNamed(scope.own, 'agent');
  if (!main || references.length === 0) return references;
  const text = textOf(drive, main);
  const page = readPage(text, main.path);
  try {
    const aliases = limitOf(text, page, main.path);
    return references.map((reference) => (reference.aliases.length > 0 ? reference : { ...reference, aliases }));
  } catch (error) {
    if (!(error instanceof KnowledgeError)) throw error;
    report(warning(main.path, `The agent's own knowledge is skipped. ${error.detail}`));
    return references.filter(({ aliases }) => aliases.length > 0);
  }
}

export function collect(
  access: FolderAccess,
  load: ReferenceLoader,
  scope: AgentScope,
  sources: ReferenceSource[],
): Omit<Collection, 'user'> {
  const loaded = load(sources);
  const part = (name: ReferenceSource['part']): Reference[] =>
    loaded.filter((_, index) => sources[index]?.part === name).flat();
  return {
    global: part('global'),
    own: withAgentsLimit(part('own'), access, scope),
    skills: part('skills'),
  };
}

export function scopeOf(
  access: FolderAccess,
  services: TemplateServices,
  agent: BriefingRequest,
  root: DriveItem[],
): AgentScope {
  const userFile = fileNamed(root, 'user');
  const { facts, documents } = readUserFile(access.drive, userFile, access.report);
  const user = userFile
    ? documents.map((each) => referenceTo(each, userFile.file.id, isMarkedPrivate(textOf(access.drive, userFile))))
    : [];
  if (field(facts, 'alias')) {
    access.report(
      warning(
        'user.md',
        '"alias" limits nothing here: all of it is in every prompt. Move what is for one address to knowledge.',
      ),
    );
  }
  const own = contentsAt(access.drive, root, ['agents', agent.id]);
  return { agent, root, own, user, variables: () => templateVariables(services, agent, facts) };
}

/** A file that is private in one place is private wherever else it is found. */
function withoutPrivate({ user, global, own, skills }: Collection): Collection {
  const hidden = new Set(
    [...user, ...global, ...own, ...skills].flatMap((each) => (each.isPrivate ? each.fileId : [])),
  );
  const open = (references: Reference[]): Reference[] => references.filter(({ fileId }) => !hidden.has(fileId));
  return { user: open(user), global: open(global), own: open(own), skills: open(skills) };
}

/** Private documents are left out until they are asked for, so that an agent cannot leak one by oversight. */
export function prepareBriefing(
  access: FolderAccess,
  services: TemplateServices,
  agent: BriefingRequest,
  load: ReferenceLoader,
): Briefing {
  const scope = scopeOf(access, services, agent, rootContents(access));
  const instructions = renderInstructions(access, scope);
  const soul = renderOwnFile(access, scope, 'soul');
  const heartbeat = renderOwnFile(access, scope, 'heartbeat');
  const sources = sourceFinders(access, scope).flatMap((find) => find());
  const collection = { user: scope.user, ...collect(access, load, scope, sources) };
  const briefingOn = (documents: Collection): Briefing => {
    const selection = selectFrom(documents, access.report);
    return {
      global: { documents: selection.global },
      about: (topic) => ({ instructions, soul, ...selection.about(topic) }),
      search: selection.search,
      heartbeat,
      withPrivate,
      isPrivate: Object.values(documents).some((references: Reference[]) => references.some((each) => each.isPrivate)),
    };
  };
  const withPrivate: () => Briefing = lazy(() => briefingOn(collection));
  return briefingOn(withoutPrivate(collection));
}
