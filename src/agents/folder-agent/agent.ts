import { type Agent, type AgentLabel, defineAgent } from '../../core/agent';
import type { AgentProfile } from '../../core/ports/knowledge';
import { agentSettings } from '../../core/settings/agent-settings';
import { handleThreads, unitsToHandle } from './handle-threads';
import { beat } from './heartbeat';

/** The agent that an `agents/<id>/agent.md` defines, on the same contract as the built-in ones. */
export function folderAgent(profile: AgentProfile): Agent {
  const { id, label, when, schedule } = profile;
  const own: AgentLabel[] = label ? [{ name: label, when, color: '#4a86e8' }] : [];
  return defineAgent({
    id,
    name: profile.name ?? id,
    settings: agentSettings(`AGENT_${id.toUpperCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`),
    labels: [...own, ...profile.labels.map((name) => ({ name }))],
    watches: label ? [label] : [],
    followsThreads: true,
    may: profile.may,
    model: profile.model,
    unitsFor: (thread) => unitsToHandle(profile, thread),
    onLabel: (threads, context) => handleThreads(profile, threads, context),
    postLabel: (context) => handleThreads(profile, context.unfinished(), context),
    schedule: schedule && { at: () => schedule, run: (context, occasion) => beat(profile, context, occasion) },
  });
}
