import type { Setting } from '../core/settings/setting';
import { limitOf } from './aliases';
import { whyUnreadable } from './drive/cached-drive';
import { fileNamed, folderNamed, type Place, textOf } from './drive/mailroom-folder';
import type { Source } from './drive/walk';
import { KnowledgeFault, warning } from './faults';
import type { Desk } from './instructions';
import { type Library, type Link, linkedPlace } from './library';
import { loadReferences, type Reference } from './references';
import type { Collection } from './retrieval/selection';
import { knowledgeSettings } from './settings';
import { readPage } from './text/front-matter';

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
