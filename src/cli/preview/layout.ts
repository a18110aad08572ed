// What surrounds every page: the search and the clock, the menu, the sidebar, the notice and the busy bar.

import { type Html, html } from './html';
import { type List, listsOf } from './pages/lists';
import { hidden, type IconName, icon } from './parts';
import type { Outcome, Page, Preview } from './preview';
import { STOP_PATH } from './work';

interface Contents {
  page: Page;
  /** With its query. */
  path: string;
  sidebar: Html;
  outcome: Outcome;
}

const WAITS: [text: string, minutes: number][] = [
  ['5 minutes', 5],
  ['an hour', 60],
  ['a day', 1440],
];

function clockOf(preview: Preview): string {
  const day = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' } as const;
  return preview.timeFormat({ ...day, hour: '2-digit', minute: '2-digit', timeZoneName: 'short' })(
    preview.sandbox.now(),
  );
}

/** Empty when no work is under way. */
export function statusOf(preview: Preview): string {
  const { label, isStopped } = preview.work;
  return label ? `${isStopped ? 'Stopping' : label}… ${clockOf(preview)}` : '';
}

function topBar(preview: Preview, lists: List[], path: string): Html {
  const [pathname, search] = path.split('?');
  const list = lists.find((each) => each.path === pathname);
  const words = (list && new URLSearchParams(search).get('q')) ?? '';
  const waits = WAITS.map(
    ([text, minutes]) =>
      html`<button formaction="/wait" name="minutes" value="${minutes}" aria-label="Wait ${text}">${text}</button>`,
  );
  return html`<header class="top">
    <button class="round narrow-only" popovertarget="menu" aria-label="Menu">${icon('menu')}</button>
    <div class="brand"><b>Mailroom preview</b><small title="The simulated account's clock">${clockOf(preview)}</small></div>
    <a class="button small narrow-only" href="#sidebar">Sidebar ↓</a>
    <form class="search" role="search" action="/all" data-keep="search">${icon('search')}
      <input type="search" name="q" value="${words}" placeholder="Search mail" aria-label="Search mail" autocomplete="off"></form>
    <form class="clock" method="post">${hidden({ page: path })}
      <button class="button tonal" formaction="/run">${icon('run')}Run the trigger</button>
      <div class="segments"><span aria-hidden="true">Wait</span>${waits}</div></form></header>`;
}

function menu({ sandbox }: Preview, lists: List[], current: string): Html {
  const item = (path: string, name: string, iconName: IconName, count = 0, labelKey?: string): Html =>
    html`<a href="${path}" data-label="${labelKey}" ${path === current && html`aria-current="page"`}>${icon(iconName)}<bdi>${name}</bdi>
      ${count > 0 && html`<small>${count}</small>`}</a>`;
  const listItem = (list: List): Html => item(list.path, list.name, list.icon, list.threads.length, list.labelKey);
  const labels = lists.filter(({ labelKey }) => labelKey);
  return html`<nav id="menu" popover aria-label="Pages"><a class="add" href="/new">${icon('add')}Add a message</a>
    ${item('/digest', 'Digest', 'digest')}${item('/ask', 'Ask', 'ask')}
    ${lists.filter(({ labelKey }) => !labelKey).map(listItem)}
    <h2>Beyond the mailbox</h2>
    ${item('/folder', 'Mailroom folder', 'folder')}
    ${item('/sheets', 'Sheets', 'sheet', sandbox.rows().length)}
    ${item('/filed', 'Filed documents', 'document', sandbox.filed().length)}
    ${item('/tasks', 'Tasks', 'task', sandbox.tasks.all().filter(({ done }) => !done).length)}
    ${item('/notices', 'Notices', 'notice', sandbox.notices().length)}
    ${item('/prompts', 'Prompts', 'prompt', sandbox.modelExchanges.length)}
    ${labels.length > 0 && html`<h2>Labels</h2>${labels.map(listItem)}`}</nav>`;
}

/** A dialog's own form closes it, with or without a script. */
function noticeView({ notice, isProblem }: Outcome): Html {
  return html`<dialog class="notice ${isProblem && 'problem'}" ${Boolean(notice) && 'open'}><p>${notice}</p>
    <form method="dialog"><button class="round" aria-label="Close the notice">${icon('close')}</button></form></dialog>`;
}

export function layout(preview: Preview, { page, path, sidebar, outcome }: Contents): Html {
  const lists = listsOf(preview);
  const status = statusOf(preview);
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
    <title>${page.title} · Mailroom preview</title><link rel="stylesheet" href="/preview.css">
    <script src="/preview.js" defer></script></head><body>
    <div class="skip"><a href="#main">Skip to the page</a><a href="#sidebar">Skip to the sidebar</a></div>
    <div id="app" ${status && 'data-working'}>${topBar(preview, lists, path)}${menu(preview, lists, page.under ?? path.replace(/\?.*/, ''))}
      <main id="main" tabindex="-1" data-message="${page.messageId}">${page.content}</main>${sidebar}</div>
    <div class="floating"><div id="notices" role="status">${noticeView(outcome)}</div>
      <form id="busy" method="post" action="${STOP_PATH}" ${!status && 'hidden'}>${hidden({ page: path })}
        <progress aria-label="Working"></progress><p>${status}</p><button>Stop</button></form></div>
    <form id="drop" method="post" action="/import" enctype="multipart/form-data" hidden>
      <input type="file" name="files" multiple hidden><p>Drop .eml files to add them to the inbox</p></form>
    </body></html>`;
}
