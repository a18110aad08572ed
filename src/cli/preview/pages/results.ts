// What Mailroom makes besides labels and drafts. Each page that is still empty has a button that makes one appear.

import { groupBy } from '../../../core/lists';
import { notifyUrl } from '../../../core/outside-effects';
import type { MessageView } from '../../../testing/sandbox';
import { count } from '../../terminal';
import { KEY_COLUMN, LINK_COLUMN } from '../../trial/outside';
import { type Content, type Html, html, withOwnLinks } from '../html';
import { actionButton, emptyState, formatSize, heading, type IconName, icon, paged } from '../parts';
import { NOT_STARTED, type Outcome, type Page, type Preview, type Routes, refuse } from '../preview';
import { reporting, runUntilDone } from './clock';
import { frameView } from './frame';
import { deliverExample } from './new-mail';

/** The sandbox plays this service, so nothing is posted anywhere. */
const PRETEND_WEBHOOK = 'https://hooks.slack.com/services/preview/preview/preview';

function emptyPage(preview: Preview, name: IconName, title: string, explanation: Content, button: Html): Page {
  const next = preview.isStarted()
    ? button
    : html`<p class="callout">First press <a href="#sidebar">Start in the sidebar</a>.</p>`;
  return { title, content: emptyState(name, title, explanation, next) };
}

/** Changes something as the owner would, and lets Mailroom work on it. */
function thenRun(preview: Preview, change: () => void): Outcome {
  if (!preview.isStarted()) refuse(NOT_STARTED);
  change();
  return reporting(preview, () => runUntilDone(preview));
}

// The digest

/** Oldest first. Of all that Mailroom sends, only a digest has a title in its HTML, whatever its language. */
export const digestsIn = ({ sandbox }: Preview): MessageView[] =>
  sandbox.mail.sent().filter(({ headers, html }) => headers['auto-submitted'] && html.includes('<h1'));

function digestPage(preview: Preview): Page {
  const button = (text: string, style: string): Html => actionButton(text, '/digest', { page: '/digest' }, style);
  const digest = digestsIn(preview).at(-1);
  if (!digest) {
    const explanation =
      'Each morning one mail says what is due, who is waiting for you, and what the routine mail said.';
    return emptyPage(preview, 'digest', 'No digest yet', explanation, button('Send the digest now', 'filled'));
  }
  const content = html`<div class="digest"><header class="toolbar"><h1>Digest <small>${preview.timeFormat()(digest.date)}</small></h1>
    <div class="buttons"><a class="button small" href="/digests">Earlier ones</a>${button('Send a new one', 'small')}</div></header>
    ${frameView(preview, digest)}</div>`;
  return { title: 'Digest', content };
}

function sendDigest(preview: Preview): Outcome {
  const before = digestsIn(preview).length;
  const outcome = reporting(preview, () => {
    const sorting = runUntilDone(preview);
    // The run sends it by itself when the morning's is due.
    return digestsIn(preview).length > before ? sorting : [...sorting, ...runUntilDone(preview, 'runEmailSummarizer')];
  });
  if (digestsIn(preview).length > before || outcome.isProblem) return outcome;
  return {
    notice: html`No digest was sent: there is nothing new, this is a dry run, or the summarizer is off. ${outcome.notice}`,
  };
}

// Sheets and filed documents

const ABOUT_AGENTS = html`The sample's Bills agent does this for each invoice. With your own mail, add such an agent
  in the sidebar, under Settings.`;

const invoiceButton = (page: string, style = ''): Html =>
  actionButton('Receive an invoice, and run', '/try-invoice', { page }, style);

function beforeFirstInvoice(preview: Preview, page: string, name: IconName, title: string, about: string): Page {
  return emptyPage(preview, name, title, html`${about} ${ABOUT_AGENTS}`, invoiceButton(page, 'filled'));
}

export function sheetView(rows: Record<string, string>[]): Html {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== KEY_COLUMN);
  return html`<div class="table" tabindex="0" role="group" aria-label="Rows"><table>
    <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${columns.map((column) => html`<td dir="auto">${column === LINK_COLUMN ? withOwnLinks(cells[column] ?? '') : cells[column]}</td>`)}</tr>`)}</tbody>
    </table></div>`;
}

function sheetsPage(preview: Preview): Page {
  const sheets = [...groupBy(preview.sandbox.rows(), ({ sheet }) => sheet)];
  const about = 'An agent can keep a Google Sheet, with a row for each mail.';
  if (sheets.length === 0) return beforeFirstInvoice(preview, '/sheets', 'sheet', 'No sheet yet', about);
  const views = sheets.map(
    ([name, rows]) =>
      html`<h2><bdi>${name}</bdi> <small>${count(rows.length, 'row')}</small></h2>${sheetView(rows.map(({ cells }) => cells))}`,
  );
  return {
    title: 'Sheets',
    content: html`<div class="sheet">${heading('Sheets', about, invoiceButton('/sheets'))}${views}</div>`,
  };
}

function filedPage(preview: Preview, query: URLSearchParams): Page {
  const { shown, pager } = paged(preview.sandbox.filed().reverse(), '/filed', query);
  const about = 'An agent can save attachments in Drive.';
  if (shown.length === 0) return beforeFirstInvoice(preview, '/filed', 'document', 'No filed document yet', about);
  const items = shown.map(({ id, path, bytes }) => {
    const names = path.split('/');
    return html`<li><a href="/drive/${id}">${icon('document')}<span><bdi>${names.pop()}</bdi>
      <small><bdi>${names.join(' › ')}</bdi></small></span><small>${formatSize(bytes)}</small></a></li>`;
  });
  const title = 'Filed documents';
  return {
    title,
    content: html`<div class="sheet">${heading(title, about, invoiceButton('/filed'))}<ul class="items">${items}</ul>${pager}</div>`,
  };
}

// Tasks and notices

function tasksPage(preview: Preview): Page {
  const tasks = preview.sandbox.tasks.all();
  const about = 'Each todo, and each promise of yours, becomes a Google Task.';
  if (tasks.length === 0) {
    const button = actionButton('Switch tasks on, and run', '/try-tasks', { page: '/tasks' }, 'filled');
    return emptyPage(preview, 'task', 'No task yet', `${about} This is off until you switch it on.`, button);
  }
  const formatDay = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' }).format;
  const order = ({ done, due }: (typeof tasks)[number]): string => `${Number(done)} ${due ?? 'none'}`;
  const items = tasks
    .toSorted((a, b) => order(a).localeCompare(order(b)))
    .map(({ id, title, notes, due, done }) => {
      const link = /https:\/\/mail\.google\.com\/\S+/.exec(notes)?.[0];
      return html`<li class="${done && 'done'}"><div>${icon(done ? 'task' : 'circle')}<span><bdi>${title}</bdi>
      <small>${due && `Due ${formatDay(new Date(due))} · `}${link && withOwnLinks(link)}</small></span>
      ${done ? html`<small>Done</small>` : actionButton('Tick off', '/tick', { task: id, page: '/tasks' }, 'small')}</div></li>`;
    });
  return {
    title: 'Tasks',
    content: html`<div class="sheet">${heading('Tasks', about)}<ul class="items">${items}</ul></div>`,
  };
}

function noticesPage(preview: Preview, query: URLSearchParams): Page {
  const { shown, pager } = paged(preview.sandbox.notices().reverse(), '/notices', query);
  const about =
    'Important new mail can reach your phone through Slack, Telegram or another chat. Here, nothing is really posted.';
  const text = preview.setting(notifyUrl) ? 'Receive an urgent mail, and run' : 'Try it with an urgent mail';
  const button = (style: string): Html => actionButton(text, '/try-notices', { page: '/notices' }, style);
  if (shown.length === 0) return emptyPage(preview, 'notice', 'No notice yet', about, button('filled'));
  const formatTime = preview.timeFormat();
  const posts = shown.map(
    ({ text, url, at }) =>
      html`<li><small>${formatTime(at)} · to ${new URL(url).hostname}</small><pre dir="auto">${withOwnLinks(text)}</pre></li>`,
  );
  return {
    title: 'Notices',
    content: html`<div class="sheet">${heading('Notices', about, button(''))}<ul class="posts">${posts}</ul>${pager}</div>`,
  };
}

export const resultRoutes: Routes = {
  pages: {
    '/digest': digestPage,
    '/sheets': sheetsPage,
    '/filed': filedPage,
    '/tasks': tasksPage,
    '/notices': noticesPage,
  },
  actions: {
    '/digest': sendDigest,
    '/try-invoice': (preview) => thenRun(preview, () => deliverExample(preview, 'invoice')),
    '/try-tasks': (preview) => thenRun(preview, () => preview.sandbox.userProperties.set({ TASKS_ENABLED: 'true' })),
    '/try-archiving': (preview) =>
      thenRun(preview, () => {
        preview.sandbox.userProperties.set({ SUMMARIZER_ARCHIVE_ON_LABEL: 'true' });
        deliverExample(preview, 'newsletter');
      }),
    '/try-notices': (preview) =>
      thenRun(preview, () => {
        if (!preview.setting(notifyUrl)) preview.sandbox.userProperties.set({ [notifyUrl.name]: PRETEND_WEBHOOK });
        deliverExample(preview, 'urgent');
      }),
    '/tick': ({ sandbox }, form) => {
      sandbox.tasks.tick(form.line('task'));
      return { notice: 'Ticked. The next run closes what the thread was waiting for.' };
    },
  },
};
