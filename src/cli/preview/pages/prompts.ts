// Every prompt that went to the model, with its answer.

import { attempt } from '../../../core/errors';
import { estimateTokens } from '../../../core/prompt';
import { clip } from '../../../mail/text';
import { count } from '../../terminal';
import { type Html, html } from '../html';
import { backLink, emptyState, heading, paged, withQuery } from '../parts';
import { newestMessage, type Page, type Preview, type Routes, subjectOf } from '../preview';
import type { LoggedPrompt } from '../prompt-log';

const MOST_THREADS_LISTED = 3;

/** The last line of one of the prompt's layers. */
const lineOf = (user: string, layer: string): string | undefined =>
  user.split(`=== ${layer} ===\n`)[1]?.split('\n\n')[0]?.split('\n').at(-1)?.replace(/^- /, '');

/** A retry with part of a batch is not logged, but has the system message of the prompt that was. */
function agentOf({ prompts }: Preview, prompt: LoggedPrompt): string {
  const id =
    prompt.agentId ?? prompts.all().find(({ agentId, system }) => agentId && system === prompt.system)?.agentId;
  if (id) return id.replace(/[-_]/g, ' ').replace(/^./, (letter) => letter.toUpperCase());
  return lineOf(prompt.user, 'CHECK') ? 'Check of the model' : clip(prompt.system.split(/(?<=\.)\s/)[0] ?? '', 50);
}

/** What tells it from the agent's other prompts: its threads, and what the owner typed. Empty if it has neither. */
function topicOf(preview: Preview, { user, threadIds }: LoggedPrompt): string {
  const [first, ...others] = threadIds.flatMap((id) => preview.thread(id) ?? []);
  const threads = first && `${subjectOf(first)}${others.length > 0 ? `, and ${others.length} more` : ''}`;
  const parts = [
    lineOf(user, 'QUESTION') ?? threads,
    lineOf(user, "THE OWNER'S INSTRUCTIONS FOR THIS REPLY") ?? lineOf(user, 'INSTRUCTION'),
  ];
  return parts.flatMap((part) => (part ? ` · ${clip(part, 120)}` : [])).join('');
}

function factsOf(preview: Preview, { system, user, response, at }: LoggedPrompt): string {
  const failure = 'failure' in response ? 'no answer' : response.status !== 200 && `error ${response.status}`;
  const facts = [at && preview.timeFormat()(at), `about ${count(estimateTokens(system + user), 'token')}`, failure];
  return facts.filter(Boolean).join(' · ');
}

function listPage(preview: Preview, query: URLSearchParams): Page {
  const thread = preview.thread(query.get('thread') ?? '');
  const prompts = thread ? preview.prompts.about(thread.id) : preview.prompts.all();
  const { shown, pager } = paged(prompts.toReversed(), '/prompts', query);
  const title = thread ? `Prompts about “${subjectOf(thread)}”` : 'Prompts sent to the model';
  const items = shown.map(
    (
      prompt,
    ) => html`<li><a href="${withQuery(`/prompts/${prompt.number}`, query)}"><small class="number">${prompt.number}</small>
      <span><span><b>${agentOf(preview, prompt)}</b>${topicOf(preview, prompt)}</span><small>${factsOf(preview, prompt)}</small></span></a></li>`,
  );
  const none = html`Without a model, the agents use plain rules and send nothing. Choose a model in the sidebar's settings,
    or read a prompt without sending it: <code>mailroom prompt categorizer</code>.`;
  const content = html`<header class="toolbar">${thread ? backLink(`/thread/${thread.id}`, 'Thread') : html`<h1>${title}</h1>`}${pager}</header>
    ${shown.length === 0 && emptyState('prompt', 'No prompt has been sent', none)}
    <div class="sheet">${thread && heading(title)}<ul class="items">${items}</ul></div>`;
  return { title, content, messageId: thread && newestMessage(thread)?.id };
}

const parsed = (text: string): unknown => {
  const result = attempt((): unknown => JSON.parse(text));
  return result.ok ? result.value : text;
};

/** Each provider wraps the model's JSON as a string in its own, so both are unpacked and indented. */
function answerOf({ response }: LoggedPrompt): string {
  if ('failure' in response) return response.failure;
  const body = parsed(String(response.body));
  const unpack = (_: string, value: unknown): unknown =>
    typeof value === 'string' && value.startsWith('{') ? parsed(value) : value;
  return typeof body === 'string' ? body : JSON.stringify(body, unpack, 2);
}

function promptPage(preview: Preview, query: URLSearchParams, id: string): Page | undefined {
  const prompt = preview.prompts.all()[Number(id) - 1];
  if (!prompt) return undefined;
  const title = agentOf(preview, prompt) + topicOf(preview, prompt);
  const threads = prompt.threadIds.flatMap((threadId) => preview.thread(threadId) ?? []);
  const links = threads.map(
    (thread) => html`<a class="file" href="/thread/${thread.id}"><bdi>${subjectOf(thread)}</bdi></a>`,
  );
  const part = (name: string, text: string): Html => html`<h2>${name}</h2><pre class="source">${text}</pre>`;
  const content = html`<header class="toolbar">${backLink(withQuery('/prompts', query), 'Prompts')}</header>
    <div class="sheet">${heading(title, `Prompt ${prompt.number} · ${factsOf(preview, prompt)}`)}
    <details ${threads.length <= MOST_THREADS_LISTED && 'open'} ${threads.length === 0 && 'hidden'}><summary>About ${count(threads.length, 'thread')}</summary>
      <div class="files">${links}</div></details>
    ${part('System message', prompt.system)}${part('User message', prompt.user)}${part('Answer', answerOf(prompt))}</div>`;
  return { title, content, under: '/prompts' };
}

export const promptRoutes: Routes = { pages: { '/prompts': listPage, '/prompts/*': promptPage } };
