import { builtInAgents } from '../agents/built-in';
import { folderAgent } from '../agents/folder-agent/agent';
import type { Agent } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import type { Journal } from '../core/journal';
import type { Ledger } from '../core/ledger/ledger';
import { MINUTE } from '../core/local-time';
import type { AgentProfile, Knowledge } from '../core/ports/knowledge';
import { coreSettings } from '../core/settings/core-settings';
import type { Settings } from '../core/settings/setting';
import { knowledgeSettings } from '../knowledge/settings';
import { clip } from '../mail/clip';

const READING = 'folder';
const PROFILE = 'folder:';
const PROBLEMS_KEPT = 10;

/** The ledger keeps what the folder's agents declare, so that an idle run asks neither Drive nor the cache. */
interface Reading {
  folderId: string;
  at: number;
  problems: { subject: string; message: string }[];
}

function keptProfiles({ slots }: Ledger): AgentProfile[] {
  return [...slots].flatMap(([key, profile]) => (key.startsWith(PROFILE) ? [profile as AgentProfile] : []));
}

function keepProfiles(ledger: Ledger, profiles: AgentProfile[]): void {
  for (const { id } of keptProfiles(ledger)) ledger.slots.delete(PROFILE + id);
  for (const profile of profiles) {
    ledger.slots.set(PROFILE + profile.id, { ...profile, when: profile.when && clip(profile.when, 1000) });
  }
}

/** The built-in agents as the folder tunes them, then the folder's own. */
export function allAgents(ledger: Ledger): Agent[] {
  const profiles = keptProfiles(ledger);
  const tuned = builtInAgents.map((agent) => {
    const { name = agent.name, model } = profiles.find(({ id }) => id === agent.id) ?? {};
    return { ...agent, name, model };
  });
  return [...tuned, ...profiles.filter(({ id }) => !builtInAgents.some((agent) => agent.id === id)).map(folderAgent)];
}

/** Rereads the folder when the cache time is up. While it cannot be read, the agents stay as they were. */
export function refreshFolderAgents(
  {
    ledger,
    settings,
    knowledge,
    journal,
  }: { ledger: Ledger; settings: Settings; knowledge: Knowledge; journal: Journal },
  now: number,
  when: 'now' | 'if-stale',
): void {
  const slot = ledger.slot<Reading | undefined>(READING);
  const refreshed = attempt(() => {
    const folderId = settings.get(coreSettings.folderUrl);
    if (folderId === undefined) {
      keepProfiles(ledger, []);
      slot.set(undefined);
      return;
    }
    const reading = slot.get();
    const isFresh =
      reading?.folderId === folderId && now - reading.at < settings.get(knowledgeSettings.cacheMinutes) * MINUTE;
    if (isFresh && when === 'if-stale') return;

    knowledge.refresh();
    const { profiles, problems } = knowledge.profiles();
    keepProfiles(ledger, profiles);
    const broken = problems.filter(({ level }) => level === 'problem').slice(0, PROBLEMS_KEPT);
    slot.set({
      folderId,
      at: now,
      problems: broken.map(({ subject, message }) => ({ subject: clip(subject, 80), message: clip(message, 300) })),
    });
  });

  if (!refreshed.ok) journal.fault(coreSettings.folderUrl.name, refreshed.error);
  for (const { subject, message } of slot.get()?.problems ?? []) {
    journal.fault(
      subject,
      new MailroomError('knowledge', message.includes(subject) ? message : `${subject}: ${message}`),
    );
  }
}
