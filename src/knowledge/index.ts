import type { Briefing, Knowledge } from '../core/ports/knowledge';
import type { Cache, Drive, Finding, Log } from '../core/ports/platform';
import type { Settings } from '../core/settings/setting';
import { prepareBriefing } from './briefing';
import { checkKnowledge } from './check';
import { cachedDrive } from './drive/cache';
import { type FolderAccess, rootContents } from './drive/folders';
import { editMemoryFile, readMemoryFile } from './memory-file';
import { readProfiles } from './profiles';
import type { Reference } from './references';
import { indexPassages, type PassageSearch } from './retrieval';
import { knowledgeSettings } from './settings';
import { makeStarterFolder, type StarterServices } from './starter-folder';
import { nameInUserFile, type TemplateServices } from './template';

export interface KnowledgeServices extends TemplateServices, StarterServices {
  settings: Settings;
  drive: Drive;
  cache: Cache;
  log: Log;
}

export function createKnowledge(services: KnowledgeServices): Knowledge {
  const { settings, cache, clock, log, builtIn } = services;
  const drive = cachedDrive(services.drive, cache, clock, () => settings.get(knowledgeSettings.cacheMinutes));
  const access: FolderAccess = { settings, drive, builtIn, report: warnOnce(log) };
  const briefings = new Map<string, Briefing>();
  const indexes = new Map<string, PassageSearch>();
  let profiles: ReturnType<Knowledge['profiles']> | undefined;

  /** Agents that have the same documents share one index. */
  function indexOf(references: Reference[]): PassageSearch {
    const key = references.map(({ source, fileId }) => `${source} ${fileId}`).join('\n');
    const index = indexes.get(key) ?? indexPassages(references);
    indexes.set(key, index);
    return index;
  }

  /** What was fetched before a failure is kept too, so that a folder too large for one run is read over several. */
  function saving<T>(work: () => T): T {
    try {
      return work();
    } finally {
      drive.save();
    }
  }

  function forget(): void {
    briefings.clear();
    indexes.clear();
    profiles = undefined;
  }

  return {
    brief(agent) {
      const briefing = briefings.get(agent.id) ?? saving(() => prepareBriefing(access, services, agent, indexOf));
      briefings.set(agent.id, briefing);
      return briefing;
    },
    profiles() {
      profiles ??= saving(() => readProfiles(drive, rootContents(access), builtIn));
      return profiles;
    },
    check(agents) {
      forget();
      drive.bypassCache();
      return saving(() => checkKnowledge(access, services, agents));
    },
    refresh() {
      forget();
      drive.expire();
    },
    readMemory(agentId, fresh) {
      if (fresh) drive.bypassCache();
      return saving(() => readMemoryFile(access, agentId));
    },
    editMemory: (agentId, edit) => saving(() => editMemoryFile(access, services.drive, agentId, edit)),
    createStarterFolder: () => makeStarterFolder(services),
    ownerName: () => saving(() => nameInUserFile(access)),
  };
}

function warnOnce(log: Log): (finding: Finding) => void {
  const said = new Set<string>();
  return ({ level, subject, message }) => {
    const line = `${subject}: ${message}`;
    if (level !== 'ok' && !said.has(line)) log.warn(line);
    said.add(line);
  };
}
