// The lists of threads: the inbox, the other folders and the labels, with search and paging.

import { htmlToText } from '../../../mail/html';
import { fold } from '../../../mail/text';
import type { MessageView, ThreadView } from '../../../testing/sandbox';
import { labelKeysIn } from '../../trial/account';
import { type Html, html } from '../html';
import { actionButton, chips, emptyState, type IconName, icon, paged, withQuery } from '../parts';
import { isArchived, isDraft, newestMessage, type Page, type Preview, type Routes, subjectOf } from '../preview';
import { digestsIn } from './results';

export interface List {
  path: string;
  name: string;
  icon: IconName;
  threads: ThreadView[];
  /** What would put a thread into it. */
  whenEmpty: string;
  labelKey?: string;
}

export function listsOf(preview: Preview): List[] {
  const threads = preview.threads();
  const labelled = (label: string): ThreadView[] => threads.filter(({ labels }) => labels.includes(label));
  const fromScript = new Set(preview.sandbox.mail.sent().map(({ threadId }) => threadId));
  const list = (path: string, name: string, icon: IconName, held: ThreadView[], whenEmpty: string): List => ({
    path,
    name,
    icon,
    threads: held,
    whenEmpty,
  });
  const reports = threads.filter(({ id }) => fromScript.has(id));
  return [
    list('/', 'Inbox', 'inbox', labelled('INBOX'), 'Add a message, or drop an .eml file on this page.'),
    list('/drafts', 'Drafts', 'draft', labelled('DRAFT'), 'A run drafts a reply to each mail that needs one.'),
    list(
      '/archived',
      'Archived',
      'archive',
      threads.filter(isArchived),
      'Mailroom archives mail only when a rule or a setting asks for it, such as the one for routine mail.',
    ),
    list(
      '/digests',
      'Digests and reports',
      'sent',
      reports,
      'What Mailroom mails to you comes here. Wait a day for the first.',
    ),
    list('/all', 'All mail', 'mail', threads, 'Add a message, or drop an .eml file on this page.'),
    ...[...labelKeysIn(preview.sandbox)].map(([name, labelKey]) => ({
      ...list(`/label/${encodeURIComponent(name)}`, name, 'label', labelled(name), 'No thread has this label now.'),
      labelKey,
    })),
  ];
}

// Search

/** By the message's bytes, which outlive its views. */
const texts = new WeakMap<Buffer, { plain: string; folded: string }>();

function textsOf(message: MessageView): { plain: string; folded: string } {
  const known = texts.get(message.raw);
  if (known) return known;
  const plain = message.text || htmlToText(message.html);
  texts.set(message.raw, { plain, folded: fold(plain) });
  return textsOf(message);
}

export const snippetOf = (message: MessageView): string =>
  [...textsOf(message).plain.slice(0, 400).replace(/\s+/g, ' ')].slice(0, 160).join('');

const peopleIn = (addresses: MessageView['to']): string =>
  addresses.map(({ name, address }) => `${name} ${address}`).join(' ');

const OPERATORS = new Map<string, (message: MessageView) => string>([
  ['from', ({ from }) => peopleIn([from])],
  ['to', ({ to, cc }) => peopleIn([...to, ...cc])],
  ['subject', ({ subject }) => subject],
  ['label', ({ labels }) => labels.join(' ')],
  ['in', ({ labels }) => labels.join(' ')],
  ['has', ({ attachments }) => (attachments.length > 0 ? 'attachment' : '')],
]);

function messageHas(message: MessageView, term: string): boolean {
  const [, name = '', value = ''] = /^(\w+):(.+)/.exec(term) ?? [];
  const operator = OPERATORS.get(name);
  if (operator) return fold(operator(message)).includes(value);
  const { from, to, cc, subject, attachments } = message;
  const head = [peopleIn([from, ...to, ...cc]), subject, ...attachments].join(' ');
  return fold(head).includes(term) || textsOf(message).folded.includes(term);
}

/** Every word or "quoted phrase" must be somewhere in the thread. Letter case and accents do not matter. */
function search(threads: ThreadView[], words: string): ThreadView[] {
  const terms = (fold(words).match(/(?:[^\s"“”]|["“][^"“”]*["”])+/g) ?? []).map((term) => term.replace(/["“”]/g, ''));
  return threads.filter(({ messages }) => terms.every((term) => messages.some((message) => messageHas(message, term))));
}

// The page

function rows(preview: Preview, threads: ThreadView[], listPath: string): Html[] {
  const labelKeys = labelKeysIn(preview.sandbox);
  const dayOf = preview.timeFormat({ dateStyle: 'medium' });
  const hourOf = preview.timeFormat({ timeStyle: 'short' });
  const today = dayOf(preview.sandbox.now());
  const when = (time: number): string =>
    dayOf(time) === today ? hourOf(time) : dayOf(time).replace(today.slice(-5), '');
  return threads.map((thread) => {
    const message = newestMessage(thread) ?? thread.messages[0];
    const count = thread.messages.filter((each) => !isDraft(each)).length;
    const hasFiles = thread.messages.some(({ attachments }) => attachments.length > 0);
    return html`<li><a href="${withQuery(`/thread/${thread.id}`, { list: listPath === '/' ? '' : listPath })}">
      <span class="who"><bdi>${message?.from.name || message?.from.address}</bdi>
        ${count > 1 && html`<small>${count}</small>`}${thread.messages.some(isDraft) && html`<em>Draft</em>`}</span>
      <span class="what">${chips(thread, labelKeys)}<bdi>${subjectOf(thread)}</bdi>
        <small>${message && snippetOf(message)}</small></span>
      <time>${hasFiles && icon('attachment')}${message && when(message.date)}</time></a></li>`;
  });
}

/** Leads a newcomer from the first page to the first digest. */
function nextStep(preview: Preview, page: string): Html | undefined {
  const step = (text: string, control?: Html): Html => html`<div class="banner"><p>${text}</p>${control}</div>`;
  if (!preview.isStarted()) {
    const simulated = 'This account is simulated, so nothing here touches real mail.';
    // A model is started only from the welcome card, which first says where mail will go.
    return preview.usesPlainRules()
      ? step(
          `${simulated} To use a model, start from the sidebar.`,
          actionButton('Start without a model', '/start', { page }, 'small filled'),
        )
      : step(`${simulated} To begin, press Start at the end of the sidebar.`);
  }
  if (digestsIn(preview).length > 0) return undefined;
  const own = preview.sandbox.mail.labels();
  if (preview.threads().some(({ labels }) => labels.some((label) => own.includes(label))))
    return step(
      'Each morning, one mail tells you what matters.',
      html`<a class="button small" href="/digest">See the digest</a>`,
    );
  return step(
    'Mailroom is started. In Gmail, a timer would now sort this mail.',
    actionButton('Sort it now', '/run', { page }, 'small filled'),
  );
}

function listPage(preview: Preview, path: string, query: URLSearchParams): Page | undefined {
  const list = listsOf(preview).find((each) => each.path === path);
  if (!list) return undefined;
  const words = query.get('q')?.trim() ?? '';
  const { shown, pager } = paged(words ? search(list.threads, words) : list.threads, path, query);
  const here = withQuery(path, query);
  const title = words ? `Search for “${words}”` : list.name;
  const nothing = words
    ? emptyState(
        'search',
        'No thread matches',
        html`Try fewer words, or <code>from:</code>, <code>to:</code>, <code>subject:</code>, <code>label:</code> and <code>has:attachment</code>.`,
        actionButton('Ask it as a question', '/ask', { question: words }),
      )
    : emptyState(
        list.icon,
        'Nothing here',
        list.whenEmpty,
        path === '/archived' &&
          preview.isStarted() &&
          actionButton('Switch that on, and receive a newsletter', '/try-archiving', { page: path }, 'filled'),
      );
  const content = html`<header class="toolbar"><h1><bdi>${title}</bdi></h1>${pager}</header>
    ${path === '/' && !words && nextStep(preview, here)}
    ${shown.length > 0 ? html`<ul class="threads">${rows(preview, shown, here)}</ul>` : nothing}`;
  return { title, content };
}

const FOLDERS = ['/', '/drafts', '/archived', '/digests', '/all'];

/** Gmail's own links write a space in a label's name as "+". */
function labelPage(preview: Preview, query: URLSearchParams, id: string): Page | undefined {
  const name = new URLSearchParams(`name=${id}`).get('name') ?? '';
  return listPage(preview, `/label/${encodeURIComponent(name)}`, query);
}

export const listRoutes: Routes = {
  pages: {
    ...Object.fromEntries(
      FOLDERS.map((path) => [path, (preview: Preview, query: URLSearchParams) => listPage(preview, path, query)]),
    ),
    '/label/*': labelPage,
  },
};
