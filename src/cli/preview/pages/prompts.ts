// Every prompt that went to the model, with its answer.

import { attempt } from '../../../core/errors';
import { estimateTokens } from '../../../core/prompt';
import { clip } from '../../../mail/text';
import { count } from '../../terminal';
import { type Html, html } from '../html';
import { backLink, emptyState, heading, paged, withQuery } from '../parts';
import { newestMessage, type Page, type Preview, type Routes, subjectOf } from '../preview';
import type { LoggedPrompt } from '../prompt-log';

function agentOf({ agentId, system }: LoggedPrompt): string {
  if (!agentId) return clip(system.split(/(?<=\.)\s/)[0] ?? '', 50);
  return agentId.replace(/[-_]/g, ' ').replace(/^./, (letter) => letter.toUpperCase());
}

function topicOf(preview: Preview, { user, threadIds }: LoggedPrompt): string {
  const question = /^=== QUESTION ===\n(.*)/m.exec(user)?.[1];
  if (question) return question;
  const [first, ...others] = threadIds.flatMap((id) => preview.thread(id) ?? []);
  if (!first) return 'About no mail';
  return others.length > 0 ? `${subjectOf(first)}, and ${others.length} more` : subjectOf(first);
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
      <span><span><b>${agentOf(prompt)}</b> · <bdi>${topicOf(preview, prompt)}</bdi></span><small>${factsOf(preview, prompt)}</small></span></a></li>`,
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
  const title = `${agentOf(prompt)} · ${topicOf(preview, prompt)}`;
  const threads = prompt.threadIds.flatMap((threadId) => preview.thread(threadId) ?? []);
  const links = threads.map(
    (thread) => html`<a class="file" href="/thread/${thread.id}"><bdi>${subjectOf(thread)}</bdi></a>`,
  );
  const part = (name: string, text: string): Html => html`<h2>${name}</h2><pre class="source">${text}</pre>`;
  const content = html`<header class="toolbar">${backLink(withQuery('/prompts', query), 'Prompts')}</header>
    <div class="sheet">${heading(title, `Prompt ${prompt.number} · ${factsOf(preview, prompt)}`)}<div class="files">${links}</div>
    ${part('System message', prompt.system)}${part('User message', prompt.user)}${part('Answer', answerOf(prompt))}</div>`;
  return { title, content, under: '/prompts' };
}

export const promptRoutes: Routes = { pages: { '/prompts': listPage, '/prompts/*': promptPage } };
