// The owner's instructions, documents and agents, as the rest of Mailroom sees them.

import type { Briefing, Knowledge } from '../core/ports/knowledge';
import type { Cache, Drive, Log, ServiceFinding } from '../core/ports/platform';
import type { Settings } from '../core/settings/setting';
import { listKnownAgentFolders, readProfiles } from './agent-folders';
import { prepareBriefing } from './briefing';
import { checkKnowledge } from './check';
import { cachedDrive } from './drive/cache';
import { type FolderAccess, mailroomFolder, rootContents } from './drive/folders';
import { editMemoryFile, readMemoryFile } from './memory-file';
import { createReferenceLoader } from './references';
import { knowledgeSettings } from './settings';
import { addAgentFolder, makeStarterFolder, type StarterServices } from './starter-folder';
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
  let load = createReferenceLoader(access);
  let profiles: ReturnType<Knowledge['profiles']> | undefined;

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
    load = createReferenceLoader(access);
    profiles = undefined;
  }

  function expire(): void {
    forget();
    drive.expire();
  }

  return {
    brief(agent) {
      const briefing = briefings.get(agent.id) ?? saving(() => prepareBriefing(access, services, agent, load));
      briefings.set(agent.id, briefing);
      return briefing;
    },
    profiles(fresh) {
      if (fresh) expire();
      profiles ??= saving(() => {
        listKnownAgentFolders(access);
        return readProfiles(drive, rootContents(access), builtIn);
      });
      return profiles;
    },
    check(agents) {
      forget();
      drive.bypassCache();
      return saving(() => checkKnowledge(access, services, agents));
    },
    refresh: () => saving(expire),
    readMemory(agentId, fresh) {
      if (fresh) drive.bypassCache();
      return saving(() => readMemoryFile(access, agentId));
    },
    editMemory: (agentId, edit) => saving(() => editMemoryFile(access, services.drive, agentId, edit)),
    createStarterFolder: () => makeStarterFolder(services),
    addAgent(id, files) {
      const isAdded = addAgentFolder(services, mailroomFolder(access)?.file.id, id, files);
      saving(expire);
      return isAdded;
    },
    ownerName: () => saving(() => nameInUserFile(access)),
  };
}

function warnOnce(log: Log): (finding: ServiceFinding) => void {
  const said = new Set<string>();
  return ({ level, subject, message }) => {
    const line = `${subject}: ${message}`;
    if (level !== 'ok' && !said.has(line)) log.warn(line);
    said.add(line);
  };
}
