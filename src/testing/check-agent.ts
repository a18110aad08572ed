import { type Agent, promptSettingsOf } from '../core/agent';
import type { RunReport } from '../core/records';
import { settingsFrom } from '../core/settings/setting';
import { type Account, type AccountOptions, type Email, sandbox } from './account';
import { DAY } from './sandbox/limits';
import type { ModelCall } from './scripted-model';
import { failureOf, INTERRUPTIONS, MISHAPS, type Scene, trialsOf } from './sweep';

export interface AgentCheck extends AccountOptions {
  /** Mail that gives the agent work. The owner puts the first label that the agent watches on it. */
  mail?: Email;
  /** Gives the agent work in some other way, in place of `mail`. The account is set up already. */
  arrange?(account: Account): void;
  /** `quick`, the default, interrupts the run at each write. `full` tries every kind of fault at every operation. */
  sweep?: 'quick' | 'full';
}

const GLOBAL = 'Knowledge that every agent has.';
const INSTRUCTIONS = 'Instructions for the agent being checked.';
const KNOWLEDGE = 'Knowledge of the agent being checked.';
const EMAIL_DATA = '=== EMAIL DATA ===';
const MOST_FAILURES_SHOWN = 5;

function giveWork(agent: Agent, account: Account, { mail, settings = {} }: AgentCheck): void {
  const typed = Object.entries(settings).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const { watches } = agent;
  const [watched = 'INBOX'] =
    typeof watches === 'function' ? watches(settingsFrom(Object.fromEntries(typed)), []) : watches;
  if (watched === 'SENT') {
    const { to = 'ben@example.org', subject = 'Quote', text = 'Could you send me a quote?' } = mail ?? {};
    account.owner.compose({ to, subject, text });
    return;
  }
  const message = account.deliver(mail ?? { subject: 'Friday', text: 'Can you come on Friday?' });
  if (watched !== 'INBOX') account.owner.label(message, watched);
}

function accountFor(agent: Agent, check: AgentCheck, configure?: (account: Account) => void): Account {
  const account = sandbox(check);
  configure?.(account);
  account.run();
  if (check.arrange) check.arrange(account);
  else giveWork(agent, account, check);
  return account;
}

/** A weekly or monthly schedule falls due within this time too. */
const letScheduleFallDue = (account: Account): Account => account.run().advance(31 * DAY);

function work(agent: Agent, account: Account): Account {
  return (agent.schedule ? letScheduleFallDue(account) : account).run();
}

function actionsOf({ id }: Agent, { executions }: Account): RunReport['actions'] {
  return executions
    .flatMap(({ value }) => (value as Partial<RunReport> | undefined)?.actions ?? [])
    .filter(({ agent, kind }) => agent === id && kind !== 'skip');
}

function layerProblems({ user }: ModelCall): string[] {
  const positions = [GLOBAL, INSTRUCTIONS, KNOWLEDGE, EMAIL_DATA].map((marker) => user.indexOf(marker));
  if (!positions.every((position, index) => position > (positions[index - 1] ?? -1))) {
    return [
      'Its prompt must hold global knowledge, its instructions, its knowledge and the email data, in that order.',
    ];
  }
  try {
    const items: object[] = JSON.parse(user.slice(user.lastIndexOf(EMAIL_DATA) + EMAIL_DATA.length));
    const startsWithId = (item: object): boolean => JSON.stringify(item).lastIndexOf('"id":') === 1;
    return items.every(startsWithId) ? [] : ['Each item of its email data must start with "id", and nest no other.'];
  } catch {
    return ['Its prompt must end with the email data, as emailLayer() writes it.'];
  }
}

function checkLayers(agent: Agent, check: AgentCheck): string[] {
  const settings = promptSettingsOf(agent);
  if (!settings) return [];
  const account = accountFor(agent, check, (each) => {
    const folderWith = (content: string): string => {
      const folder = each.drive.addFolder('Knowledge');
      each.drive.addFile({ name: 'facts.md', content, parent: folder.id });
      return folder.url;
    };
    each.set({
      GLOBAL_KNOWLEDGE_FOLDER_URL: folderWith(GLOBAL),
      [settings.knowledgeFolderUrl.name]: folderWith(KNOWLEDGE),
      [settings.instructions.name]: INSTRUCTIONS,
      [settings.debug.name]: 'true',
    });
  });
  const { modelCalls } = work(agent, account);
  const prompts = account.logs().filter((line) => line.startsWith(`{"prompt":"${agent.id}"`));
  const own = modelCalls.filter(({ user }) => user.includes(INSTRUCTIONS));
  if (own.length < prompts.length) return ["One of its prompts lacks the owner's instructions; use knowledgeLayers()."];
  return [...new Set(own.flatMap(layerProblems))];
}

function checkDryRun(agent: Agent, check: AgentCheck): string[] {
  const account = accountFor(agent, check).set({ DRY_RUN: 'true' });
  const before = account.executions.length;
  const writes = work(agent, account)
    .executions.slice(before)
    .flatMap(({ operations }) => operations)
    .filter(({ kind, write }) => write && (kind === 'fetch' || kind === 'batch-part'));
  return writes.map(({ name }) => `In a dry run, it wrote: ${name}`);
}

function checkFaults(agent: Agent, check: AgentCheck): string[] {
  const scenes: Scene[] = [{ arrange: () => accountFor(agent, check) }];
  if (agent.schedule) scenes.push({ arrange: () => letScheduleFallDue(accountFor(agent, check)) });
  return scenes
    .flatMap((scene) =>
      trialsOf(scene, check.sweep === 'full' ? MISHAPS : INTERRUPTIONS).flatMap((trial) => failureOf(scene, trial)),
    )
    .slice(0, MOST_FAILURES_SHOWN)
    .map((failure) => `It does not survive a fault. ${failure}`);
}

/** Every other check would pass on an agent that does nothing. */
function checkItActs(agent: Agent, check: AgentCheck): string[] {
  const account = work(agent, accountFor(agent, check));
  if (actionsOf(agent, account).length > 0) return [];
  const { problems = [] } = account.lastExecution.value as Partial<RunReport>;
  return [
    'It did nothing. See that it is in the built bundle, and pass the mail, settings and script that make it act.',
    ...problems.map(({ message }) => message),
  ];
}

/**
 * Runs the built bundle, and throws unless the agent keeps the order of a prompt's layers, changes nothing in a dry
 * run, and leaves the owner with the same result wherever a run is interrupted.
 */
export function checkAgent(agent: Agent, check: AgentCheck = {}): void {
  const idle = checkItActs(agent, check);
  const problems =
    idle.length > 0 ? idle : [checkLayers, checkDryRun, checkFaults].flatMap((each) => each(agent, check));
  if (problems.length > 0) throw new Error([`${agent.id} fails its check:`, ...problems].join('\n- '));
}
