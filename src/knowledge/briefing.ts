import { lazy } from '../core/lists';
import {
  type Briefing,
  type BriefingRequest,
  type Document,
  PRESET_NAMES,
  type PresetName,
  type Presets,
  type Topic,
} from '../core/ports/knowledge';
import type { Setting } from '../core/settings/setting';
import { limitOf } from './aliases';
import { type CachedDrive, whyUnreadable } from './drive/cache';
import {
  contentsAt,
  type DriveItem,
  type FolderAccess,
  fileNamed,
  folderNamed,
  type Link,
  linkedItem,
  nameKey,
  rootContents,
  textOf,
} from './drive/folders';
import { KnowledgeError, warning } from './errors';
import { field, readPage } from './front-matter';
import { isMarkedPrivate, isPrivateFolder } from './private';
import { type Reference, type ReferenceLoader, type ReferenceSource, referenceTo } from './references';
import { type Collection, selectFrom } from './retrieval';
import { knowledgeSettings } from './settings';
import { readUserFile, renderTemplate, type Template, type TemplateServices, templateVariables } from './template';

// A preset is a description of the owner's work, which is kept here, and rules, which each agent brings.

const ABOUT: Record<PresetName, string> = {
  founder:
    'The owner runs a young company. Customers, investors, the team and candidates come first, in that order. Much of the rest is people selling something.',
  support:
    'The owner answers customers of a product or service. A customer should get a correct answer the first time, and never have to repeat themselves.',
  recruiter:
    'The owner is a recruiter, working between candidates and hiring managers. Speed matters most with candidates at the interview or offer stage, and what one party says in confidence never reaches another.',
};

function presetInstructions(name: PresetName, presets: Presets): Document | undefined {
  const rules = presets[name];
  if (!rules) return undefined;
  return { name: `presets/${name}`, source: `PRESET ${name}`, text: `${ABOUT[name]}\n\n${rules}` };
}

/** A preset as a layout for the owner's file to extend. The block without a name takes the text outside blocks. */
function presetLayout(typedName: string, agentId: string, presets: Presets): Template {
  const name = PRESET_NAMES.find((each) => each === typedName);
  if (!name) throw new Error(`There is no preset "${typedName}"; use one of ${PRESET_NAMES.join(', ')}`);
  const block = (title: string, text = ''): string => `{% block ${title} %}${text}{% endblock %}`;
  return {
    path: `presets/${name}/${agentId}`,
    text: [block('about', ABOUT[name]), block('rules', presets[name]), block('')].join('\n\n'),
  };
}

// Gathers what the owner has written for one agent: instructions, manner, documents and skills.

interface IncludeFolders {
  agentId: string;
  own: DriveItem[];
  root: DriveItem[];
}

function lookUp(drive: CachedDrive, { agentId, own, root }: IncludeFolders, segments: string[]): DriveItem | undefined {
  const folders = segments.slice(0, -1);
  const [name = ''] = segments.slice(-1);
  const within = (items: DriveItem[], path: string[]): DriveItem | undefined =>
    fileNamed(contentsAt(drive, items, path), name);
  if (folders[0] === '..') {
    const ups = folders.filter((folder) => folder === '..').length;
    return within(root, [...['agents', agentId].slice(0, -ups), ...folders.slice(ups)]);
  }
  const shared = ['includes', ...folders];
  return within(own, folders) ?? within(own, shared) ?? within(root, folders) ?? within(root, shared);
}

function presetsOf({ builtIn }: FolderAccess, agentId: string): Presets {
  return builtIn.agents.find(({ id }) => id === agentId)?.presets ?? {};
}

/** The errors are plain, so that the template engine adds the file and line of the include. */
function findInclude(access: FolderAccess, folders: IncludeFolders, name: string): Template {
  const { drive } = access;
  const segments = name.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');
  const keys = segments.map(nameKey);
  if (keys.slice(0, -1).includes('knowledge') || keys[keys.length - 1] === 'memory') {
    throw new Error(`"${name}" cannot be included, since knowledge and memory are never templates; remove the tag`);
  }
  const item = lookUp(drive, folders, segments);
  if (item) {
    const text = textOf(drive, item);
    if (isMarkedPrivate(text) || segments.slice(0, -1).some(isPrivateFolder))
      throw new Error(`"${name}" is private, but an include reaches every prompt; move it to knowledge`);
    const page = readPage(text, item.path);
    if (limitOf(text, page, item.path).length === 0) return { path: item.path, text: page.body };
    throw new Error(`"${name}" is limited to an alias, but an include reaches every prompt; move it to knowledge`);
  }
  const [top, preset = '', agentId = folders.agentId] = keys;
  if (top === 'presets') return presetLayout(preset, agentId, presetsOf(access, agentId));
  throw new Error(`There is no file "${name}"; put it beside agent.md, or in the folder includes`);
}

/** The folders and variables that one agent's templates can use. */
export interface AgentScope {
  agent: BriefingRequest;
  root: DriveItem[];
  own: DriveItem[];
  variables(): object;
}

/** A file with nothing but comments and front matter counts as not there, so that it hides no other source. */
function templateAt({ drive, report }: FolderAccess, item: DriveItem | undefined): Template | undefined {
  if (!item) return undefined;
  const text = textOf(drive, item);
  if (text.trim() === '') report(warning(item.path, 'It is empty.'));
  const { fields, body } = readPage(text, item.path);
  if (fields.size > 0 && nameKey(item.file.name) !== 'agent') {
    report(warning(item.path, 'The part between the first two lines of --- is front matter, and is ignored here.'));
  }
  return body.trim() === '' ? undefined : { path: item.path, text: body };
}

function rendered(access: FolderAccess, scope: AgentScope, template: Template): Document {
  const find = (name: string): Template => findInclude(access, { ...scope, agentId: scope.agent.id }, name);
  const text = renderTemplate(template, { variables: scope.variables, find });
  return { name: template.path, source: template.path, text };
}

export function renderOwnFile(
  access: FolderAccess,
  scope: AgentScope,
  name: 'soul' | 'heartbeat',
): Document | undefined {
  const template = templateAt(access, fileNamed(scope.own, name));
  return template && rendered(access, scope, template);
}

/** The first that is set: the inline setting, the linked document, agent.md, the preset. */
export function renderInstructions(access: FolderAccess, scope: AgentScope): Document | undefined {
  const { settings, report } = access;
  const { instructions, instructionsUrl } = scope.agent.settings;
  const inline = settings.get(instructions);
  const fromSettings = inline
    ? { path: instructions.name, text: inline }
    : templateAt(access, linkedItem(access, instructionsUrl));
  const fromFolder = templateAt(access, fileNamed(scope.own, 'agent'));
  const unused = [inline && settings.typed(instructionsUrl) && instructionsUrl.name, fromSettings && fromFolder?.path];
  for (const subject of unused) {
    if (subject) report(warning(subject, `Its instructions are not used while ${fromSettings?.path} is set.`));
  }
  const template = fromSettings ?? fromFolder;
  if (template) return rendered(access, scope, template);
  const preset = settings.get(knowledgeSettings.preset);
  return preset && presetInstructions(preset, presetsOf(access, scope.agent.id));
}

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
): AgentScope & { user: Reference[] } {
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
    const briefing = {
      global: { documents: selection.global },
      about: (topic: Topic) => ({ instructions, soul, ...selection.about(topic) }),
      search: selection.search,
      heartbeat,
      withPrivate,
      isPrivate: Object.values(documents).some((references: Reference[]) => references.some((each) => each.isPrivate)),
    };
    return briefing;
  };
  const withPrivate: () => Briefing = lazy(() => briefingOn(collection));
  return briefingOn(withoutPrivate(collection));
}
