// Finds the page or the action for a request. Every form works alone, by a redirect; the page's script gets the next
// page at once, so that each tab sees only its own notices.

import { messageOf } from '../../core/errors';
import { MINUTE } from '../../core/time';
import type { Sandbox } from '../../testing/sandbox';
import { html } from './html';
import { htmlReply, plainReply, type Reply, type Request } from './http';
import { layout, statusOf } from './layout';
import { askRoutes } from './pages/ask';
import { attachmentRoutes } from './pages/attachments';
import { clockRoutes, runTrigger } from './pages/clock';
import { driveRoutes } from './pages/drive';
import { listRoutes } from './pages/lists';
import { newMailRoutes } from './pages/new-mail';
import { promptRoutes } from './pages/prompts';
import { resultRoutes } from './pages/results';
import { threadRoutes } from './pages/thread';
import { emptyState } from './parts';
import { Form, type Outcome, type Page, Preview, type Routes } from './preview';
import { Sidebar, type SidebarChange } from './sidebar';
import { STOP_PATH, Work } from './work';

const HEAVY_WORK_UNITS = 1000;

const PAGE_POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; frame-src 'self'; " +
  "form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const NOT_FOUND: Page = {
  title: 'No such page',
  content: emptyState('search', 'There is no such page', html`It may have gone. <a href="/">Go to the inbox.</a>`),
};

const urlOf = (path: string): URL => new URL(`http://preview.invalid${path}`);

export function createSite(sandbox: Sandbox, owner: string, work = new Work()): { answer(request: Request): Reply } {
  const preview = new Preview(sandbox, owner, work);
  const sidebar = new Sidebar(preview);
  const routes: Routes[] = [
    listRoutes,
    threadRoutes,
    attachmentRoutes,
    newMailRoutes,
    clockRoutes,
    driveRoutes,
    resultRoutes,
    promptRoutes,
    askRoutes(),
  ];
  const pages = new Map(routes.flatMap((each) => Object.entries(each.pages ?? {})));
  const actions = new Map(routes.flatMap((each) => Object.entries(each.actions ?? {})));
  /** For a browser without scripts: shown once, after the redirect. */
  let unshown: Outcome = {};
  // The hook is called before each of the script's requests, and causes no fault.
  sandbox.injectFaults(() => void work.step());

  function pageAt({ pathname, searchParams }: URL): Page | Reply | undefined {
    const [, first, ...rest] = pathname.split('/');
    return (pages.get(pathname) ?? pages.get(`/${first}/*`))?.(preview, searchParams, rest.join('/'));
  }

  function orItsError(change: () => SidebarChange): SidebarChange {
    try {
      return change();
    } catch (error) {
      return { state: undefined, outcome: { notice: messageOf(error), isProblem: true, keepsForm: true } };
    }
  }

  function show(url: URL, turn: string | undefined, takeOutcome: () => Outcome): Reply {
    const page = pageAt(url) ?? NOT_FOUND;
    if ('status' in page) return page;
    const path = url.pathname + url.search;
    const opened = orItsError(() => sidebar.follow(turn, page.messageId));
    const outcome = takeOutcome();
    const told = outcome.notice ? outcome : opened.outcome;
    const markup = layout(preview, { page, path, sidebar: sidebar.view(opened.state, path), outcome: told }).markup;
    const reply = htmlReply(markup, PAGE_POLICY, page === NOT_FOUND ? 404 : 200);
    return { ...reply, headers: { ...reply.headers, 'content-location': path } };
  }

  function takeUnshown(): Outcome {
    const outcome = unshown;
    unshown = {};
    return outcome;
  }

  /** Plain rules cost nothing, so Start sorts the mail at once. A model's calls wait until the visitor asks. */
  function pressInSidebar(form: Form): SidebarChange {
    const wasStarted = preview.isStarted();
    const change = sidebar.submit(form.fields);
    if (wasStarted || !preview.isStarted() || !preview.usesPlainRules()) return change;
    sidebar.accountChanged();
    return { ...change, outcome: runTrigger(preview) };
  }

  function act(path: string, form: Form): SidebarChange {
    if (path === '/sidebar') return pressInSidebar(form);
    sidebar.accountChanged();
    return { state: undefined, outcome: actions.get(path)?.(preview, form) ?? {} };
  }

  function perform(path: string, form: Form): SidebarChange {
    const unitsBefore = sandbox.totals().gmailUnits;
    const change = work.perform(() => orItsError(() => act(path, form)));
    // The clock stands still between clicks, so after heavy work Gmail's quota for the minute would never lift.
    if (sandbox.totals().gmailUnits - unitsBefore > HEAVY_WORK_UNITS) sandbox.advance(MINUTE);
    return change;
  }

  const redirect = (location: string): Reply => ({ status: 303, headers: { location }, body: '' });

  function post({ path, fields, files, sidebar: turn }: Request): Reply {
    const form = new Form(new URLSearchParams(fields), files);
    const from = /^\/(?![/\\])[!-~]*$/.test(form.text('page')) ? form.text('page') : '/';
    if (path === STOP_PATH) {
      work.isStopped = work.label !== undefined;
      return turn === undefined ? redirect(from) : plainReply(200, 'Stopping.');
    }
    if (path !== '/sidebar' && !actions.has(path)) return plainReply(404, 'There is no such action.');
    const { state, outcome } = perform(path, form);
    const next = outcome.goTo ?? from;
    if (turn === undefined) {
      unshown = outcome;
      return redirect(path === '/sidebar' ? `${next}#sidebar` : next);
    }
    const reply = show(urlOf(next), state?.turn ?? turn, () => outcome);
    return outcome.keepsForm ? { ...reply, status: 422 } : reply;
  }

  return {
    answer(request) {
      if (request.method === 'POST') return post(request);
      if (request.path === '/status') return plainReply(200, statusOf(preview));
      return show(urlOf(request.path), request.sidebar, request.sidebar === undefined ? takeUnshown : () => ({}));
    },
  };
}
