// The pieces that several pages share: icons, fields, chips, empty states and paging.

import type { ThreadView } from '../../testing/sandbox';
import { type Content, type Html, html } from './html';
import { isArchived } from './preview';

/** Outlines on a grid of 24. */
const ICONS = {
  add: 'M12 5v14M5 12h14',
  archive: 'M3 4h18v4H3zM5 8v12h14V8M10 12h4',
  ask: 'M4 4h16v13H9l-5 4zM8 9h8M8 13h5',
  attachment: 'M17 7v9a5 5 0 0 1-10 0V6.5a3.5 3.5 0 0 1 7 0V16a2 2 0 0 1-4 0V8',
  back: 'M20 12H4M11 5l-7 7 7 7',
  digest:
    'M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5 19 19M5 19l1.5-1.5M17.5 6.5 19 5',
  circle: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18',
  close: 'M6 6l12 12M18 6 6 18',
  document: 'M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h5',
  draft: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  folder: 'M3 5h6l2 3h10v11H3z',
  inbox: 'M4 4h16v16H4zM4 14h5l1 2h4l1-2h5',
  label: 'M3 6h13l5 6-5 6H3z',
  mail: 'M3 5h18v14H3zM3 7l9 6 9-6',
  menu: 'M4 6h16M4 12h16M4 18h16',
  notice: 'M4 17h16M6 17v-7a6 6 0 0 1 12 0v7M10 20.5h4',
  prompt: 'M8 7l-5 5 5 5M16 7l5 5-5 5',
  run: 'M8 5v14l11-7z',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20',
  sent: 'M4 4l17 8-17 8 3-8zM7 12h6',
  sheet: 'M4 4h16v16H4zM4 10h16M4 15h16M10 10v10',
  task: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M8 12l3 3 5-6',
};

export type IconName = keyof typeof ICONS;

export const icon = (name: IconName): Html =>
  html`<svg class="glyph" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;

export const hidden = (values: Record<string, string>): Html =>
  html`${Object.entries(values).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}`;

export function field(label: string, control: Html, hint?: Content): Html {
  return html`<div class="field"><label><span>${label}</span>${control}</label>${hint && html`<small>${hint}</small>`}</div>`;
}

export const input = (name: string, value = '', isRequired = false): Html =>
  html`<input name="${name}" value="${value}" dir="auto" autocomplete="off" ${isRequired && 'required'}>`;

/** A browser drops the first line break in a textarea. */
export const textarea = (name: string, value: string, rows: number): Html =>
  html`<textarea name="${name}" rows="${rows}" dir="auto">\n${value}</textarea>`;

export const fileInput = (isRequired = false): Html =>
  html`<input type="file" name="files" multiple ${isRequired && 'required'}>`;

/** A form that is one button. */
export function actionButton(text: string, action: string, values: Record<string, string>, style = ''): Html {
  return html`<form method="post" action="${action}">${hidden(values)}<button class="button ${style}">${text}</button></form>`;
}

export function heading(title: Content, about?: Content, controls?: Content): Html {
  return html`<header class="heading"><div><h1>${title}</h1>${about && html`<p>${about}</p>`}</div>
    ${controls && html`<div class="buttons">${controls}</div>`}</header>`;
}

export const backLink = (path: string, text: string): Html =>
  html`<a class="back" href="${path}">${icon('back')}<bdi>${text}</bdi></a>`;

export function emptyState(name: IconName, title: string, explanation: Content, controls?: Content): Html {
  return html`<div class="empty">${icon(name)}<h2>${title}</h2><p>${explanation}</p>
    ${controls && html`<div class="buttons">${controls}</div>`}</div>`;
}

/** `labelKeys` gives the key of each of the owner's labels, which decides its colour whatever it is named. */
export function chips(thread: ThreadView, labelKeys: Map<string, string>): Html {
  const states = [thread.labels.includes('STARRED') && 'Starred', isArchived(thread) && 'Archived'];
  const own = thread.labels.filter((label) => labelKeys.has(label));
  return html`${own.map((label) => html`<span class="chip" data-label="${labelKeys.get(label)}">${label}</span>`)}${states.map(
    (state) => state && html`<span class="chip outline">${state}</span>`,
  )}`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} kB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export function withQuery(path: string, query: URLSearchParams | Record<string, string>): string {
  const given = new URLSearchParams([...new URLSearchParams(query)].filter(([, value]) => value !== ''));
  return given.size > 0 ? `${path}?${given}` : path;
}

const PAGE_SIZE = 50;

/** One page of a list that has the newest first. A list that has shrunk shows its last page. */
export function paged<T>(items: T[], path: string, query: URLSearchParams): { shown: T[]; pager: Html } {
  const asked = Math.max(0, Math.floor(Number(query.get('skip'))) || 0);
  const skip = asked < items.length ? asked : Math.max(0, Math.ceil(items.length / PAGE_SIZE) - 1) * PAGE_SIZE;
  const shown = items.slice(skip, skip + PAGE_SIZE);
  const step = (text: string, to: number, exists: boolean): Html => {
    const href = withQuery(path, { ...Object.fromEntries(query), skip: to > 0 ? String(to) : '' });
    return html`<a class="button small" ${exists ? html`href="${href}"` : html`aria-disabled="true"`}>${text}</a>`;
  };
  const pager = html`<div class="pager"><small>${skip + 1}–${skip + shown.length} of ${items.length}</small>${
    shown.length < items.length && [
      step('Newer', skip - PAGE_SIZE, skip > 0),
      step('Older', skip + PAGE_SIZE, skip + PAGE_SIZE < items.length),
    ]
  }</div>`;
  return { shown, pager: items.length > 0 ? pager : html`` };
}
