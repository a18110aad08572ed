import type { Mail, MessageView, ModelExchange, Sandbox, ThreadView } from '../../testing/sandbox';
import { promptIn } from '../trial/model';
import { type Html, html } from './html';

const PAGE_SIZE = 100;

function formatTime(time: number): string {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
}

const isDraft = ({ labels }: MessageView): boolean => labels.includes('DRAFT');

function newestMessage({ messages }: ThreadView): MessageView | undefined {
  return messages.findLast((message) => !isDraft(message));
}

const subjectOf = ({ messages }: ThreadView): string => messages[0]?.subject || '(no subject)';

function chips(thread: ThreadView, ownLabels: string[]): Html[] {
  const shown = thread.labels.filter((label) => ownLabels.includes(label));
  return shown.map((label) => html`<span class="chip" data-label="${label}">${label}</span>`);
}

function row(thread: ThreadView, ownLabels: string[]): Html {
  const message = newestMessage(thread) ?? thread.messages[0];
  const count = thread.messages.filter((each) => !isDraft(each)).length;
  return html`<li><a href="/thread/${thread.id}">
    <span class="who"><bdi>${message?.from.name || message?.from.address}</bdi>
      ${count > 1 && html`<small>${count}</small>`}
      ${thread.messages.some(isDraft) && html`<em>Draft</em>`}</span>
    <span class="what">${chips(thread, ownLabels)}<bdi>${subjectOf(thread)}</bdi>
      <small>${message?.text.slice(0, 140)}</small></span>
    <time>${message && formatTime(message.date).split(',')[0]}</time></a></li>`;
}

/** Newest first, a page at a time. */
function threadList(threads: ThreadView[], ownLabels: string[], skip: number): Html {
  if (threads.length === 0) return html`<p class="empty">Nothing here.</p>`;
  const dateOf = (thread: ThreadView): number => newestMessage(thread)?.date ?? 0;
  const page = threads.toSorted((a, b) => dateOf(b) - dateOf(a)).slice(skip, skip + PAGE_SIZE);
  return html`<ul class="threads">${page.map((thread) => row(thread, ownLabels))}</ul>
    ${threads.length > skip + PAGE_SIZE && html`<p class="empty"><a href="?skip=${skip + PAGE_SIZE}">Older</a></p>`}`;
}

function body(message: MessageView, sentByScript: boolean): Html {
  if (!message.html || (message.text && isDraft(message))) return html`<pre dir="auto">${message.text}</pre>`;
  const permissions = sentByScript ? 'allow-top-navigation-by-user-activation' : '';
  return html`<iframe sandbox="${permissions}" src="/frame/${message.id}" title="Message"></iframe>`;
}

function messageView(message: MessageView, mail: Mail): Html {
  const draftId = isDraft(message) && mail.drafts().find(({ id }) => id === message.id)?.draftId;
  const recipients = [...message.to, ...message.cc].map(({ address }) => address).join(', ');
  return html`<article class="${draftId ? 'draft' : ''}">
    <header>${draftId && html`<em>Draft</em>`} <b>${message.from.name}</b> <small>${message.from.address}</small>
      <time>${formatTime(message.date)}</time><br><small>to ${recipients}</small></header>
    ${body(
      message,
      mail.sent().some(({ id }) => id === message.id),
    )}
    ${message.attachments.map((name) => html`<span class="chip">${name}</span>`)}
    ${
      draftId &&
      html`<form class="buttons" method="post"><input type="hidden" name="draft" value="${draftId}">
        <input type="hidden" name="page" value="/thread/${message.threadId}">
        <button class="button filled" formaction="/send-draft">Send (simulated)</button>
        <button class="button" formaction="/discard-draft">Discard</button></form>`
    }</article>`;
}

function labelForm(thread: ThreadView, ownLabels: string[]): Html {
  const boxes = ownLabels.map(
    (label) => html`<label class="chip" data-label="${label}"><input type="checkbox" name="label" value="${label}"
      ${thread.labels.includes(label) && 'checked'}>${label}</label>`,
  );
  return html`<details class="relabel"><summary>Change labels</summary><form method="post" action="/relabel">
    <input type="hidden" name="thread" value="${thread.id}"><input type="hidden" name="page" value="/thread/${thread.id}">
    ${boxes}<button class="button">Save labels</button></form></details>`;
}

function threadView(thread: ThreadView, mail: Mail): Html {
  const ownLabels = mail.labels();
  return html`<div class="sheet"><h1><bdi>${subjectOf(thread)}</bdi> ${chips(thread, ownLabels)}</h1>
    ${ownLabels.length > 0 && labelForm(thread, ownLabels)}
    ${thread.messages.map((message) => messageView(message, mail))}</div>`;
}

function newMessageView(owner: string): Html {
  return html`<form class="sheet" method="post" action="/add"><h1>Add a message to the inbox</h1>
    <div class="field"><label><span>From</span><input name="from" value="Ben Ortiz &lt;ben@example.org&gt;" required></label></div>
    <div class="field"><label><span>To</span><input name="to" value="${owner}" required></label></div>
    <div class="field"><label><span>Subject</span><input name="subject"></label></div>
    <div class="field"><label><span>Text</span><textarea name="text" rows="10"></textarea></label></div>
    <button class="button filled">Deliver</button></form>`;
}

const SHOWN = 50;

function exchangeView({ request, response }: ModelExchange, number: number): Html {
  const { system, user } = promptIn(request);
  const failed = 'failure' in response;
  return html`<details><summary>${number}. ${system.slice(0, 90)}… <small>${failed ? 'no answer' : response.status}</small></summary>
    <h3>System</h3><pre>${system}</pre><h3>User</h3><pre>${user}</pre>
    <h3>Answer</h3><pre>${failed ? response.failure : String(response.body)}</pre></details>`;
}

function promptsView(exchanges: ModelExchange[]): Html {
  const first = Math.max(0, exchanges.length - SHOWN);
  const views = exchanges.slice(first).map((exchange, index) => exchangeView(exchange, first + index + 1));
  const none = html`<p>No prompt has been sent. Without a model, the agents use plain rules and send nothing.</p>
    <p>To read a prompt without sending it, run <code>mailroom prompt categorizer</code>.</p>`;
  return html`<div class="sheet prompts"><h1>Prompts sent to the model</h1>${views.length > 0 ? views.reverse() : none}</div>`;
}

export interface Page {
  content: Html;
  /** The message that the sidebar is about. */
  messageId?: string;
}

interface Folder {
  path: string;
  name: string;
  threads: ThreadView[];
}

function foldersOf(mail: Mail): Folder[] {
  const threads = mail.threads();
  const labelled = (label: string): ThreadView[] => threads.filter(({ labels }) => labels.includes(label));
  const fromScript = new Set(mail.sent().map(({ threadId }) => threadId));
  return [
    { path: '/', name: 'Inbox', threads: labelled('INBOX') },
    { path: '/drafts', name: 'Drafts', threads: labelled('DRAFT') },
    { path: '/digests', name: 'Digests and reports', threads: threads.filter(({ id }) => fromScript.has(id)) },
    { path: '/all', name: 'All mail', threads },
    ...mail.labels().map((name) => ({ path: `/label/${encodeURIComponent(name)}`, name, threads: labelled(name) })),
  ];
}

/** Undefined when there is no such page. */
export function pageAt({ pathname, searchParams }: URL, sandbox: Sandbox, owner: string): Page | undefined {
  const { mail } = sandbox;
  if (pathname === '/new') return { content: newMessageView(owner) };
  if (pathname === '/prompts') return { content: promptsView(sandbox.modelExchanges) };
  if (pathname.startsWith('/thread/')) {
    const thread = mail.threads().find(({ id }) => pathname === `/thread/${id}`);
    return thread && { content: threadView(thread, mail), messageId: newestMessage(thread)?.id };
  }
  const folder = foldersOf(mail).find(({ path }) => path === pathname);
  return folder && { content: threadList(folder.threads, mail.labels(), Number(searchParams.get('skip')) || 0) };
}

export function layout(sandbox: Sandbox, path: string, content: Html, sidebar: Html, notice: Html | undefined): Html {
  const item = (to: string, name: string, count?: number): Html =>
    html`<a href="${to}" ${to === path && html`aria-current="page"`}>${name}<small>${count || ''}</small></a>`;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Mailroom preview</title><link rel="stylesheet" href="/preview.css"></head><body>
    <form class="top" method="post"><input type="hidden" name="page" value="${path}">
      <div><b>Mailroom preview</b><small>A simulated account · ${formatTime(sandbox.now())} UTC</small></div>
      <button class="button" formaction="/run">Run the trigger</button>
      <button class="button" formaction="/wait" name="minutes" value="60">Wait an hour</button>
      <button class="button" formaction="/wait" name="minutes" value="1440">Wait a day</button>
      <a class="button narrow-only" href="#sidebar">Sidebar ↓</a></form>
    <nav><a class="add" href="/new">Add a message</a>
      ${foldersOf(sandbox.mail).map((folder) => item(folder.path, folder.name, folder.threads.length))}
      ${item('/prompts', 'Prompts', sandbox.modelExchanges.length)}</nav>
    <main>${content}</main>${sidebar}
    ${notice && html`<p class="notice" role="status">${notice}</p>`}</body></html>`;
}
