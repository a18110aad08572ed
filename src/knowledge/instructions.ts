// Finds an agent's instructions, soul.md and heartbeat.md, and renders them with their includes and presets.

import {
  type BriefingRequest,
  type Document,
  PRESET_NAMES,
  type PresetName,
  type Presets,
} from '../core/ports/knowledge';
import { limitOf } from './aliases';
import type { CachedDrive } from './drive/cache';
import { contentsAt, type DriveItem, type FolderAccess, fileNamed, linkedItem, nameKey, textOf } from './drive/folders';
import { warning } from './errors';
import { readPage } from './front-matter';
import { isMarkedPrivate, isPrivateFolder } from './private';
import type { Reference } from './references';
import { knowledgeSettings } from './settings';
import { renderTemplate, type Template } from './template';

/** What one agent's files can draw on. */
export interface AgentScope {
  agent: BriefingRequest;
  /** The contents of the Mailroom folder. */
  root: DriveItem[];
  /** The contents of the agent's folder. */
  own: DriveItem[];
  /** `user.md`, if it says anything. */
  user: Reference[];
  variables(): object;
}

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

// Includes.

/** Looks beside agent.md, then at the top of the Mailroom folder, and in the `includes` of each. */
function lookUp(drive: CachedDrive, { agent, own, root }: AgentScope, segments: string[]): DriveItem | undefined {
  const folders = segments.slice(0, -1);
  const [name = ''] = segments.slice(-1);
  const within = (items: DriveItem[], path: string[]): DriveItem | undefined =>
    fileNamed(contentsAt(drive, items, path), name);
  if (folders[0] === '..') {
    const ups = folders.filter((folder) => folder === '..').length;
    return within(root, [...['agents', agent.id].slice(0, -ups), ...folders.slice(ups)]);
  }
  const shared = ['includes', ...folders];
  return within(own, folders) ?? within(own, shared) ?? within(root, folders) ?? within(root, shared);
}

function presetsOf({ builtIn }: FolderAccess, agentId: string): Presets {
  return builtIn.agents.find(({ id }) => id === agentId)?.presets ?? {};
}

/** The errors are plain, so that the template engine adds the file and line of the include. */
function findInclude(access: FolderAccess, scope: AgentScope, name: string): Template {
  const { drive } = access;
  const segments = name.split(/[/\\]/).filter((segment) => segment !== '' && segment !== '.');
  const keys = segments.map(nameKey);
  if (keys.slice(0, -1).includes('knowledge') || keys[keys.length - 1] === 'memory') {
    throw new Error(`"${name}" cannot be included, since knowledge and memory are never templates; remove the tag`);
  }
  const item = lookUp(drive, scope, segments);
  if (item) {
    const text = textOf(drive, item);
    if (isMarkedPrivate(text) || segments.slice(0, -1).some(isPrivateFolder))
      throw new Error(`"${name}" is private, but an include reaches every prompt; move it to knowledge`);
    const page = readPage(text, item.path);
    if (limitOf(text, page, item.path).length === 0) return { path: item.path, text: page.body };
    throw new Error(`"${name}" is limited to an alias, but an include reaches every prompt; move it to knowledge`);
  }
  const [top, preset = '', agentId = scope.agent.id] = keys;
  if (top === 'presets') return presetLayout(preset, agentId, presetsOf(access, agentId));
  throw new Error(`There is no file "${name}"; put it beside agent.md, or in the folder includes`);
}

// The agent's own files.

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
  const find = (name: string): Template => findInclude(access, scope, name);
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
