import { limitOf } from './aliases';
import type { CachedDrive } from './drive/cached-drive';
import { descend, fileNamed, nameKey, type Place, textOf } from './drive/mailroom-folder';
import { presetLayout } from './presets';
import type { Template } from './template';
import { readPage } from './text/front-matter';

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
