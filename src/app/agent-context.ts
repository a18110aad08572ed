import { type Agent, type AgentContext, promptSettingsOf } from '../core/agent';
import type { DigestItem } from '../core/cards';
import { attempt, isAboutOneItem, notAllowed } from '../core/errors';
import { readBack, unconfirmedSince } from '../core/execute';
import { copyOf, lazy } from '../core/lists';
import { openMatters, toMatter } from '../core/matters';
import { lessonsOf, memoryOf } from '../core/memory';
import type { BriefingRequest } from '../core/ports/knowledge';
import type { Mailbox, MailReader } from '../core/ports/mailbox';
import type { Model } from '../core/ports/model';
import type { Log } from '../core/ports/platform';
import { estimateTokens } from '../core/prompt';
import { queuedFor } from '../core/queue';
import { coreSettings } from '../core/settings/core-settings';
import type { Settings } from '../core/settings/setting';
import { arrivals, type Thread } from '../core/thread';
import { DAY } from '../core/time';
import type { ModelChoice } from '../models/client';
import { type App, todayIn } from './assemble';
import { effects } from './installed';

export function modelChoiceOf(agent: Agent, settings: Settings): ModelChoice | undefined {
  const setting = promptSettingsOf(agent)?.model;
  const name = setting && settings.get(setting);
  if (setting && name) return { name, setting: setting.name };
  return agent.model ? { name: agent.model, setting: `"model" in agents/${agent.id}/agent.md` } : undefined;
}

export function briefingRequestOf(agent: Agent): BriefingRequest | undefined {
  const settings = promptSettingsOf(agent);
  return settings && { id: agent.id, name: agent.name, settings };
}

/** Sizes and sources only: the log is no place for mail. */
function loggingLayers(model: Model, agentId: string, log: Log): Model {
  return {
    ...model,
    ask: (questions) => {
      for (const { prompt } of questions) {
        const all = [
          { name: 'BASE INSTRUCTIONS', sources: ['built in'], text: prompt.system },
          ...prompt.stable,
          ...prompt.varying,
        ];
        const layers = all.map(({ name, sources, text }) => ({ name, sources, tokens: estimateTokens(text) }));
        log.info(JSON.stringify({ prompt: agentId, layers }));
      }
      return model.ask(questions);
    },
  };
}

function copying<Args extends unknown[], T>(read: (...args: Args) => T): (...args: Args) => T {
  return (...args) => copyOf(read(...args));
}

/** The mailbox without its writes. All agents share one cache of messages, so each gets copies. */
function readerOf(mailbox: Mailbox): MailReader {
  return {
    owner: lazy(copying(mailbox.owner)),
    messages: copying(mailbox.messages),
    headers: copying(mailbox.headers),
    outlines: copying(mailbox.outlines),
    conversations: copying(mailbox.conversations),
    withAttachments: copying(mailbox.withAttachments),
    search: copying(mailbox.search),
    alreadyRead: copying(mailbox.alreadyRead),
    ownReplies: copying(mailbox.ownReplies),
    hasRoomFor: mailbox.hasRoomFor,
  };
}

/** An outage is thrown, so that the mail waits. An agent whose own code fails loses only its own section. */
function digestItems(app: App, since: number): DigestItem[] {
  const { agents, switchOf } = app.registry();
  return agents.filter(switchOf).flatMap((agent) => {
    const items = attempt(() => agent.digest?.(contextFor(app, agent), since) ?? []);
    if (items.ok) return items.value;
    if (!isAboutOneItem(items.error)) throw items.error;
    return [{ section: agent.name, text: 'This section could not be made.', detail: items.error.message }];
  });
}

/** Work that has yet to be found counts as one thread. A second search, which only waits for Gmail's index, does not. */
function unsortedCount({ ledger, registry }: App): number {
  const { agents, switchOf, isDry } = registry();
  const sorters = agents.filter((agent) => agent.essential && switchOf(agent) && !isDry(agent)).map(({ id }) => id);
  const unfound = ledger.head.missed.filter(({ agent, notBefore }) => sorters.includes(agent) && !notBefore);
  const queued = sorters.flatMap((id) => [...queuedFor(id, ledger).values()]);
  return unfound.length + queued.filter((entry) => arrivals(entry, 'INBOX').length > 0).length;
}

export function contextFor(app: App, agent: Agent, unfinished: Thread[] = []): AgentContext {
  const { settings, models, knowledge, ledger, log, clock, registry } = app;
  const today = lazy(() => todayIn(app));
  return {
    settings,
    now: clock.now(),
    timeZone: app.timeZone(),
    mail: readerOf(app.mailbox),
    calendar: app.calendar,
    memory: memoryOf(agent.id, ledger),
    labels: copyOf(registry().labels),
    labelName: app.mailbox.labelName,
    may: registry().permissionsOf(agent),
    lessons: (fresh = false, of = agent.id) => lessonsOf(of, knowledge, ledger, fresh),
    readBack: (kind, ...[query]) => readBack(app, effects, { agent: agent.id, kind, query }) as never,
    backlog: () => unsortedCount(app),
    unfinished: () => unfinished,
    digestItems: (since = clock.now() - DAY) => [...digestItems(app, since), ...unconfirmedSince(ledger, since)],
    matter: (threadId) => {
      const record = ledger.threads.get(threadId) ?? ledger.matters.get(threadId);
      return record && copyOf(toMatter(threadId, record, registry().labels, today()));
    },
    matters: () => {
      const moment = { now: clock.now(), today: today() };
      return copyOf(openMatters([...ledger.matters, ...ledger.threads], registry().labels, moment));
    },
    rules: () => registry().agents.flatMap((each) => each.rules?.(contextFor(app, each)) ?? []),
    model: () => {
      const choice = modelChoiceOf(agent, settings);
      const obstacle = models.pausedBy(choice);
      if (obstacle) throw obstacle;
      const model = models.forAgent(choice, agent.id);
      const debug = settings.get(coreSettings.debug) || settings.get(agent.settings.debug);
      return model && debug ? loggingLayers(model, agent.id, log) : model;
    },
    briefing: () => {
      const request = briefingRequestOf(agent);
      if (!request) throw notAllowed(`${agent.id} has no prompt settings; declare them with agentSettings().`);
      return knowledge.brief(request);
    },
  };
}
