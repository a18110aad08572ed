// The prompts that went to the model, each with its agent and the threads that it was about.

import { attempt } from '../../core/errors';
import { groupBy, unique } from '../../core/lists';
import { coreSettings } from '../../core/settings/core-settings';
import { settingsFrom } from '../../core/settings/setting';
import type { Execution, MessageView, ModelExchange, Sandbox } from '../../testing/sandbox';
import { promptIn, type SentPrompt } from '../trial/model';
import { fits, loggedPrompts } from '../trial/prompts';

export interface LoggedPrompt extends SentPrompt {
  /** Counts from 1. */
  number: number;
  response: ModelExchange['response'];
  threadIds: string[];
  /** Unknown while its execution goes on, and when DEBUG is switched off. */
  agentId?: string;
  /** When its execution began. */
  at?: number;
}

interface EmailItem {
  subject?: unknown;
  from?: unknown;
  text?: unknown;
}

const EMAIL_DATA = '=== EMAIL DATA ===\n';
const COMPARED_CHARS = 50;

/** Prompts tidy and shorten what they quote, so only its first letters and digits are compared. */
const lettersOf = (text: string): string => text.normalize('NFKC').replace(/[^\p{L}\p{N}]/gu, '');
const startOf = (text: string): string => lettersOf(text).slice(0, COMPARED_CHARS);

function emailsIn(user: string): EmailItem[] {
  const parsed = attempt((): unknown => JSON.parse(user.slice(user.lastIndexOf(EMAIL_DATA) + EMAIL_DATA.length)));
  return parsed.ok && Array.isArray(parsed.value) ? parsed.value.map(Object) : [];
}

/** A prompt holds no Gmail id, so its mail is known by the subject, and among namesakes by the sender and the text. */
function threadsOf({ subject, from, text }: EmailItem, bySubject: Map<string, MessageView[]>): string[] {
  const clues = [
    (message: MessageView): boolean => String(from).toLowerCase().includes(message.from.address.toLowerCase()),
    (message: MessageView): boolean => lettersOf(message.text || message.html).includes(startOf(String(text))),
  ];
  let messages = (typeof subject === 'string' && bySubject.get(startOf(subject))) || [];
  for (const clue of clues) {
    const narrowed = messages.length > 1 ? messages.filter(clue) : [];
    if (narrowed.length > 0) messages = narrowed;
  }
  return messages.map(({ threadId }) => threadId);
}

export class PromptLog {
  private readonly prompts: LoggedPrompt[] = [];

  constructor(private readonly sandbox: Sandbox) {
    // Only DEBUG's log says which agent sent a prompt.
    if (settingsFrom(sandbox.scriptProperties.all()).typed(coreSettings.debug) === undefined)
      sandbox.scriptProperties.set({ [coreSettings.debug.name]: 'true' });
  }

  /** Oldest first. */
  all(): LoggedPrompt[] {
    const { modelExchanges, mail } = this.sandbox;
    const added = modelExchanges.slice(this.prompts.length);
    if (added.length === 0) return this.prompts;
    const messages = mail.threads().flatMap((thread) => thread.messages);
    const bySubject = groupBy(messages, ({ subject }) => startOf(subject));
    for (const { request, response } of added) {
      const sent = promptIn(request);
      const threadIds = unique(emailsIn(sent.user).flatMap((email) => threadsOf(email, bySubject)));
      this.prompts.push({ ...sent, number: this.prompts.length + 1, response, threadIds });
    }
    return this.prompts;
  }

  about(threadId: string): LoggedPrompt[] {
    return this.all().filter(({ threadIds }) => threadIds.includes(threadId));
  }

  /** To be called with each execution, once it has ended. */
  nameAgents(execution: Execution): void {
    const logged = loggedPrompts(execution);
    if (logged.length === 0) return;
    for (const prompt of this.all().filter(({ agentId }) => agentId === undefined)) {
      const agentId = logged.find(({ layers }) => fits(prompt, layers))?.prompt;
      if (agentId) Object.assign(prompt, { agentId, at: execution.startedAt });
    }
  }
}
