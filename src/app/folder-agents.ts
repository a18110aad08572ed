import { folderAgent } from '../agents';
import type { Agent } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import type { Journal } from '../core/journal';
import { foldLabelName } from '../core/labels';
import type { Ledger } from '../core/ledger';
import { withPrefix } from '../core/lists';
import type { AgentProfile, Knowledge } from '../core/ports/knowledge';
import type { Clock } from '../core/ports/platform';
import { addMissedWork, kindOf } from '../core/queue';
import { coreSettings } from '../core/settings/core-settings';
import type { Settings } from '../core/settings/setting';
import { MINUTE } from '../core/time';
import { nameKey } from '../knowledge/drive/folders';
import { knowledgeSettings } from '../knowledge/settings';
import { clip } from '../mail/text';
import { agents as installedAgents } from './installed';

const READING = 'folder';
const PROFILE = 'folder:';
const PROBLEMS_KEPT = 10;

/** The ledger keeps what the folder's agents declare, so that an idle run asks neither Drive nor the cache. */
interface Reading {
  folderId: string;
  at: number;
  problems: { subject: string; message: string }[];
  /** The agents whose folder is there but cannot be used, and when that was first seen. */
  broken?: Record<string, { since: number; cursor: string }>;
}

function keptProfiles({ slots }: Ledger): AgentProfile[] {
  return [...withPrefix(slots, PROFILE).values()] as AgentProfile[];
}

function keepProfiles(ledger: Ledger, profiles: AgentProfile[]): void {
  for (const { id } of keptProfiles(ledger)) ledger.slots.delete(PROFILE + id);
  for (const profile of profiles) {
    ledger.slots.set(PROFILE + profile.id, { ...profile, when: profile.when && clip(profile.when, 1000) });
  }
}

const isInstalled = (id: string): boolean => installedAgents.some((agent) => agent.id === id);

const labelsOf = ({ label, labels }: AgentProfile): string[] =>
  [...(label ? [label] : []), ...labels].map(foldLabelName);

/** A broken agent stays as it last was, so that mail still gets its label and waits in its queue. */
function withBroken(ledger: Ledger, profiles: AgentProfile[], broken: string[]): AgentProfile[] {
  const taken = profiles.flatMap(labelsOf);
  const held = keptProfiles(ledger).filter(
    (profile) => broken.includes(profile.id) && !labelsOf(profile).some((label) => taken.includes(label)),
  );
  return [...profiles, ...held];
}

/** Nobody watched the label of an agent that was broken from the start, so its threads have to be found. */
function catchUpWithMended(ledger: Ledger, profiles: AgentProfile[], wasBroken: Reading['broken'] = {}): void {
  const watched = keptProfiles(ledger).map(({ label }) => label);
  for (const { id, label } of profiles) {
    const { since, cursor } = wasBroken[id] ?? {};
    if (!label || !since || !cursor || watched.includes(label)) continue;
    const kinds = [kindOf({ kind: 'labelled', label, by: 'owner' })];
    addMissedWork(ledger, { agent: id, since, dropped: { kinds, cursor } });
  }
}

/** A fault under an agent's id holds that agent. An installed one works on, as it was last tuned. */
function reportProblems({ problems, broken = {} }: Reading, journal: Journal): void {
  const toHold = new Set(Object.keys(broken).filter((id) => !isInstalled(id)));
  for (const { subject, message } of problems) {
    const id = nameKey(subject.split('/')[1] ?? '');
    const error = new MailroomError('knowledge', message.includes(subject) ? message : `${subject}: ${message}`);
    journal.fault(toHold.delete(id) ? id : subject, error);
  }
  for (const id of toHold) {
    journal.fault(id, new MailroomError('knowledge', `agents/${id} cannot be used. Run doctor to see why.`));
  }
}

/** The installed agents as the folder tunes them, then the folder's own. */
export function allAgents(ledger: Ledger): Agent[] {
  const profiles = keptProfiles(ledger);
  const tuned = installedAgents.map((agent) => {
    const { name = agent.name, model } = profiles.find(({ id }) => id === agent.id) ?? {};
    return { ...agent, name, model };
  });
  return [...tuned, ...profiles.filter(({ id }) => !isInstalled(id)).map(folderAgent)];
}

interface Services {
  ledger: Ledger;
  settings: Settings;
  knowledge: Knowledge;
  journal: Journal;
  clock: Clock;
}

/** Rereads the folder when the cache time is up. While it cannot be read, the agents stay as they were. */
export function refreshFolderAgents(
  { ledger, settings, knowledge, journal, clock }: Services,
  when: 'now' | 'if-stale',
): void {
  const now = clock.now();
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

    const { profiles, problems, broken: ids } = knowledge.profiles(true);
    const broken = ids.filter((id) => !profiles.some((profile) => profile.id === id));
    catchUpWithMended(ledger, profiles, reading?.broken);
    keepProfiles(ledger, withBroken(ledger, profiles, broken));
    const kept = problems.filter(({ level }) => level === 'problem').slice(0, PROBLEMS_KEPT);
    const justNow = { since: ledger.head.syncedAt, cursor: ledger.head.cursor };
    const firstSeen = (id: string): typeof justNow => (reading?.broken?.[id]?.cursor ? reading.broken[id] : justNow);
    slot.set({
      folderId,
      at: now,
      broken: Object.fromEntries(broken.map((id) => [id, firstSeen(id)])),
      problems: kept.map(({ subject, message }) => ({ subject: clip(subject, 80), message: clip(message, 300) })),
    });
  });

  if (!refreshed.ok) journal.fault(coreSettings.folderUrl.name, refreshed.error);
  const reading = slot.get();
  if (reading) reportProblems(reading, journal);
}
