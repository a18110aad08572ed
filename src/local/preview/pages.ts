import type { Mail, Sandbox, ThreadView } from '../sandbox';
import { type Html, html } from './html';
import { formatTime, newestMessage, newMessageView, threadList, threadView } from './mailbox-view';
import { promptsView } from './prompts-view';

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
