import { unique } from '../core/lists';
import type { Briefing, BriefingRequest, Knowledge } from '../core/ports/knowledge';
import type { Cache, Drive, Log, ServiceFinding } from '../core/ports/platform';
import { coreSettings } from '../core/settings/core-settings';
import type { Settings } from '../core/settings/setting';
import { isAddressed } from './aliases';
import {
  type AgentScope,
  collect,
  prepareBriefing,
  renderInstructions,
  renderOwnFile,
  scopeOf,
  sourceFinders,
} from './briefing';
import { cachedDrive } from './drive/cache';
import { type FolderAccess, fileNamed, mailroomFolder, rootContents, textOf } from './drive/folders';
import { problemOf, warning } from './errors';
import { MAX_DOCUMENT_CHARS } from './front-matter';
import { editMemoryFile, readMemoryFile } from './memory-file';
import { listKnownAgentFolders, readProfiles } from './profiles';
import { createReferenceLoader, type Reference, tokensOf } from './references';
import { selectFrom } from './retrieval';
import { knowledgeSettings } from './settings';
import { addAgentFolder, makeStarterFolder, type StarterServices } from './starter-folder';
import { nameInUserFile, type TemplateServices } from './template';

const LONG_INSTRUCTION_TOKENS = 3000;

function attempt<T>({ report }: FolderAccess, subject: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    report(problemOf(error, subject));
    return undefined;
  }
}

function checkAliases({ report }: FolderAccess, services: TemplateServices, references: Reference[]): void {
  for (const { source, aliases } of references.filter((reference) => reference.aliases.length > 0)) {
    const { email, identities } = services.owner();
    const addresses = unique([email, ...identities.map((identity) => identity.email)]);
    for (const alias of aliases.filter((each) => !isAddressed(each, addresses))) {
      const cure = 'Correct it, or add it in Gmail under "Send mail as".';
      report(
        warning(source, `It is limited to ${alias}, which is none of your addresses: ${addresses.join(', ')}. ${cure}`),
      );
    }
  }
}

function checkLengths({ drive, report }: FolderAccess, { root, own }: AgentScope): void {
  const files = [
    [fileNamed(root, 'user'), 'move facts to knowledge'],
    [fileNamed(own, 'memory'), 'shorten it. Until then, new lessons are kept in your account instead'],
  ] as const;
  for (const [item, cure] of files) {
    if (item && textOf(drive, item).length > MAX_DOCUMENT_CHARS) {
      report(warning(item.path, `Only its first 500,000 characters are read; ${cure}.`));
    }
  }
}

/** Takes the steps of a briefing one by one, so that one error does not hide the next. */
function checkAgent(access: FolderAccess, services: TemplateServices, scope: ReturnType<typeof scopeOf>): void {
  const { report } = access;
  const { name } = scope.agent;
  const instructions = attempt(access, name, () => renderInstructions(access, scope));
  const files = (['soul', 'heartbeat'] as const).map((file) =>
    attempt(access, name, () => renderOwnFile(access, scope, file)),
  );
  for (const document of [instructions, ...files]) {
    if (!document || tokensOf(document) <= LONG_INSTRUCTION_TOKENS) continue;
    report(warning(document.source, `It adds ${tokensOf(document)} tokens to every prompt; move facts to knowledge.`));
  }

  attempt(access, name, () => checkLengths(access, scope));

  const load = createReferenceLoader(access);
  const parts = sourceFinders(access, scope).flatMap(
    (find) => attempt(access, name, () => collect(access, load, scope, find())) ?? [],
  );
  const global = parts.flatMap((part) => part.global);
  const own = parts.flatMap((part) => part.own);
  const skills = parts.flatMap((part) => part.skills);
  attempt(access, name, () => checkAliases(access, services, [...global, ...own, ...skills]));

  const selection = selectFrom({ user: scope.user, global, own, skills }, report);
  const count = new Set([...scope.user, ...global, ...own].map(({ fileId }) => fileId)).size;
  const whole = selection.global.length + selection.about({ texts: [], aliases: [] }).documents.length;
  const summary = [
    instructions && `Instructions from ${instructions.source}.`,
    count > 0 && `Documents: ${count}, of which ${whole} in every prompt and ${count - whole} where relevant.`,
    skills.length > 0 && `Skills: ${skills.length}.`,
  ].filter(Boolean);
  if (summary.length > 0) report({ level: 'ok', subject: name, message: summary.join(' ') });
}

function checkKnowledge(
  folder: Omit<FolderAccess, 'report'>,
  services: TemplateServices,
  agents: BriefingRequest[],
): ServiceFinding[] {
  // Agents share sources, and would each report the same errors.
  const findings = new Map<string, ServiceFinding>();
  const report = (finding: ServiceFinding): void =>
    void findings.set(`${finding.subject}\n${finding.message}`, finding);
  const access = { ...folder, report };
  const subject = 'MAILROOM_FOLDER_URL';
  const root = attempt(access, subject, () => {
    const items = rootContents(access);
    if (items.length === 0 && access.settings.get(coreSettings.folderUrl)) report(warning(subject, 'It is empty.'));
    return items;
  });
  attempt(access, subject, () => readProfiles(access.drive, root ?? [], access.builtIn).problems.forEach(report));
  for (const agent of agents) {
    attempt(access, agent.name, () => checkAgent(access, services, scopeOf(access, services, agent, root ?? [])));
  }
  return [...findings.values()];
}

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
