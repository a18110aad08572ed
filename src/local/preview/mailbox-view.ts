import type { Mail, MessageView, ThreadView } from '../sandbox';
import { type Html, html } from './html';

const PAGE_SIZE = 100;

export function formatTime(time: number): string {
  return new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
}

const isDraft = ({ labels }: MessageView): boolean => labels.includes('DRAFT');

export function newestMessage({ messages }: ThreadView): MessageView | undefined {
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
export function threadList(threads: ThreadView[], ownLabels: string[], skip: number): Html {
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

export function threadView(thread: ThreadView, mail: Mail): Html {
  const ownLabels = mail.labels();
  return html`<div class="sheet"><h1><bdi>${subjectOf(thread)}</bdi> ${chips(thread, ownLabels)}</h1>
    ${ownLabels.length > 0 && labelForm(thread, ownLabels)}
    ${thread.messages.map((message) => messageView(message, mail))}</div>`;
}

export function newMessageView(owner: string): Html {
  return html`<form class="sheet" method="post" action="/add"><h1>Add a message to the inbox</h1>
    <div class="field"><label><span>From</span><input name="from" value="Ben Ortiz &lt;ben@example.org&gt;" required></label></div>
    <div class="field"><label><span>To</span><input name="to" value="${owner}" required></label></div>
    <div class="field"><label><span>Subject</span><input name="subject"></label></div>
    <div class="field"><label><span>Text</span><textarea name="text" rows="10"></textarea></label></div>
    <button class="button filled">Deliver</button></form>`;
}
