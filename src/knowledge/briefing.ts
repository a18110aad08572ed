import type { Briefing, BriefingRequest, Document } from '../core/ports/knowledge';
import type { Setting } from '../core/settings/setting';
import { limitOf } from './aliases';
import { type CachedDrive, whyUnreadable } from './drive/cache';
import {
  descend,
  fileNamed,
  folderNamed,
  type Library,
  type Link,
  linkedPlace,
  nameKey,
  type Place,
  rootContents,
  type Source,
  textOf,
} from './drive/folders';
import { KnowledgeFault, warning } from './faults';
import { field, readPage } from './front-matter';
import { presetInstructions, presetLayout } from './presets';
import { loadReferences, type Reference } from './references';
import { type Collection, type PassageSearch, selectFrom } from './retrieval';
import { knowledgeSettings } from './settings';
import { readUserFile, renderTemplate, type Template, type TemplateServices, templateVariables } from './template';

export interface IncludeFolders {
  agentId: string;
  own: Place[];
  root: Place[];
}

function lookUp(drive: CachedDrive, { agentId, own, root }: IncludeFolders, segments: string[]): Place | undefined {
  const folders = segments.slice(0, -1);
  const [name = ''] = segments.slice(-1);
  const within = (places: Place[], path: string[]): Place | undefined => fileNamed(descend(drive, places, path), name);
  if (folders[0] === '..') {
    const ups = folders.filter((folder) => folder === '..').length;
    return within(root, [...['agents', agentId].slice(0, -ups), ...folders.slice(ups)]);
  }
  const shared = ['includes', ...folders];
  return within(own, folders) ?? within(own, shared) ?? within(root, folders) ?? within(root, shared);
}

/** The errors are plain, so that the template engine adds the file and line of the include. */
export function findInclude(drive: CachedDrive, folders: IncludeFolders, name: string): Template {
  const segments = name.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');
  const keys = segments.map(nameKey);
  if (keys.slice(0, -1).includes('knowledge') || keys[keys.length - 1] === 'memory') {
    throw new Error(`"${name}" cannot be included, since knowledge and memory are never templates; remove the tag`);
  }
  const place = lookUp(drive, folders, segments);
  if (place) {
    const text = textOf(drive, place);
    const page = readPage(text, place.path);
    if (limitOf(text, page, place.path).length === 0) return { path: place.path, text: page.body };
    throw new Error(`"${name}" is limited to an alias, but an include reaches every prompt; move it to knowledge`);
  }
  const [top, preset = '', agentId = folders.agentId] = keys;
  if (top === 'presets') return presetLayout(preset, agentId);
  throw new Error(`There is no file "${name}"; put it beside agent.md, or in the folder includes`);
}

/** What one agent's templates can see. */
export interface Desk {
  agent: BriefingRequest;
  root: Place[];
  own: Place[];
  variables(): object;
}

/** A file with nothing but comments and front matter counts as not there, so that it hides no other source. */
function templateAt({ drive, report }: Library, place: Place | undefined): Template | undefined {
  if (!place) return undefined;
  const text = textOf(drive, place);
  if (text.trim() === '') report(warning(place.path, 'It is empty.'));
  const { fields, body } = readPage(text, place.path);
  if (fields.size > 0 && nameKey(place.file.name) !== 'agent') {
    report(warning(place.path, 'The part between the first two lines of --- is front matter, and is ignored here.'));
  }
  return body.trim() === '' ? undefined : { path: place.path, text: body };
}

function rendered({ drive }: Library, desk: Desk, template: Template): Document {
  const find = (name: string): Template => findInclude(drive, { ...desk, agentId: desk.agent.id }, name);
  const text = renderTemplate(template, { variables: desk.variables, find });
  return { name: template.path, source: template.path, text };
}

export function renderOwnFile(library: Library, desk: Desk, name: 'soul' | 'heartbeat'): Document | undefined {
  const template = templateAt(library, fileNamed(desk.own, name));
  return template && rendered(library, desk, template);
}

/** The first that is set: the inline setting, the linked document, agent.md, the preset. */
export function renderInstructions(library: Library, desk: Desk): Document | undefined {
  const { settings, report } = library;
  const { instructions, instructionsUrl } = desk.agent.settings;
  const inline = settings.get(instructions);
  const fromSettings = inline
    ? { path: instructions.name, text: inline }
    : templateAt(library, linkedPlace(library, instructionsUrl));
  const fromFolder = templateAt(library, fileNamed(desk.own, 'agent'));
  const unused = [inline && settings.typed(instructionsUrl) && instructionsUrl.name, fromSettings && fromFolder?.path];
  for (const subject of unused) {
    if (subject) report(warning(subject, `Its instructions are not used while ${fromSettings?.path} is set.`));
  }
  const template = fromSettings ?? fromFolder;
  if (template) return rendered(library, desk, template);
  const preset = settings.get(knowledgeSettings.preset);
  return preset && presetInstructions(preset, desk.agent.id);
}

const MAX_SKILLS = 100;

export interface AgentSource extends Source {
  part: 'global' | 'own' | 'skills';
}

/** Each finds one source. They are apart so that a check can go on past one that is broken. */
export function sourceFinders(library: Library, { agent, root, own }: Desk): (() => AgentSource[])[] {
  const knowledge = (part: AgentSource['part'], top: Place | undefined, limit: Setting<number>): AgentSource[] =>
    top ? [{ part, top, maxDocs: library.settings.get(limit), cure: `raise ${limit.name}` }] : [];
  const linked = (link: Link): Place | undefined => {
    const place = linkedPlace(library, link);
    const reason = place && place.file.kind !== 'folder' && whyUnreadable(place.file);
    if (reason) throw new KnowledgeFault(link.name, reason);
    return place;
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
function withAgentsLimit(references: Reference[], { drive, report }: Library, desk: Desk): Reference[] {
  const main = fileNamed(desk.own, 'agent');
  if (!main || references.length === 0) return references;
  const text = textOf(drive, main);
  const page = readPage(text, main.path);
  try {
    const aliases = limitOf(text, page, main.path);
    return references.map((reference) => (reference.aliases.length > 0 ? reference : { ...reference, aliases }));
  } catch (error) {
    if (!(error instanceof KnowledgeFault)) throw error;
    report(warning(main.path, `The agent's own knowledge is skipped. ${error.detail}`));
    return references.filter(({ aliases }) => aliases.length > 0);
  }
}

export function collect(library: Library, desk: Desk, sources: AgentSource[]): Omit<Collection, 'user'> {
  const { drive, report } = library;
  const loaded = loadReferences(drive, sources, report);
  const part = (name: AgentSource['part']): Reference[] =>
    loaded.filter((_, index) => sources[index]?.part === name).flat();
  return {
    global: part('global'),
    own: withAgentsLimit(part('own'), library, desk),
    skills: part('skills'),
  };
}

export function openDesk(
  library: Library,
  around: TemplateServices,
  agent: BriefingRequest,
  root: Place[],
): Desk & { user: Reference[] } {
  const { facts, documents } = readUserFile(library.drive, fileNamed(root, 'user'), library.report);
  if (field(facts, 'alias')) {
    library.report(
      warning(
        'user.md',
        '"alias" limits nothing here: all of it is in every prompt. Move what is for one address to knowledge.',
      ),
    );
  }
  const own = descend(library.drive, root, ['agents', agent.id]);
  return { agent, root, own, user: documents, variables: () => templateVariables(around, agent, facts) };
}

export function prepareBriefing(
  library: Library,
  around: TemplateServices,
  agent: BriefingRequest,
  indexOf: (references: Reference[]) => PassageSearch,
): Briefing {
  const desk = openDesk(library, around, agent, rootContents(library));
  const instructions = renderInstructions(library, desk);
  const soul = renderOwnFile(library, desk, 'soul');
  const heartbeat = renderOwnFile(library, desk, 'heartbeat');
  const sources = sourceFinders(library, desk).flatMap((find) => find());
  const selection = selectFrom({ user: desk.user, ...collect(library, desk, sources) }, indexOf, library.report);
  return {
    global: { documents: selection.global },
    about: (topic) => ({ instructions, soul, ...selection.about(topic) }),
    search: selection.search,
    heartbeat,
  };
}
