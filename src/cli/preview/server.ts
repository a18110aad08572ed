import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MailroomError, messageOf } from '../../core/errors';
import { MINUTE } from '../../core/time';
import type { AddOn, AddOnResult, Execution, Sandbox } from '../../testing/sandbox';
import { packagePath } from '../trial/package-paths';
import { settle } from '../trial/settle';
import { cardView, clicksOf, inputsOf } from './cards';
import { type Html, html, link, localizeLinks } from './html';
import { layout, pageAt } from './pages';

export interface Sidebar {
  /** As in Gmail, the add-on opens anew only when another message, or none, comes into view. */
  follow(messageId: string | undefined): AddOnResult | undefined;
  /** Makes the next `follow` open the add-on anew. */
  close(): void;
  /** Undefined when the form belongs to a card that is no longer showing. A double click counts once. */
  submit(form: URLSearchParams): AddOnResult | undefined;
  view(path: string): Html;
}

function createSidebar(addOn: AddOn): Sidebar {
  let open: { messageId: string | undefined } | undefined;
  let turn = 0;
  let latest: { form: string; turn: number; result: AddOnResult | undefined } | undefined;

  const reopen = (messageId: string | undefined): AddOnResult => {
    open = { messageId };
    turn++;
    return messageId ? addOn.openMessage(messageId) : addOn.openHome();
  };

  const submit = (form: URLSearchParams): AddOnResult | undefined => {
    if (form.get('turn') !== String(turn)) return undefined;
    turn++;
    const [menuItem, changed, card] = [form.get('menu'), form.get('change'), addOn.cards().at(-1)];
    if (form.has('refresh')) return reopen(open?.messageId);
    if (form.has('back')) return addOn.back();
    if (menuItem !== null) return addOn.choose(menuItem);
    if (!card) return undefined;
    if (changed !== null) return addOn.change(changed, inputsOf(card, form));
    const onClick = clicksOf(card)[Number(form.get('click') ?? Number.NaN)];
    return onClick && addOn.click(onClick, inputsOf(card, form));
  };

  const view = (path: string): Html => {
    const cards = addOn.cards();
    const card = cards.at(-1);
    // Enter in a field presses a form's first button, so that one is disabled.
    return html`<form id="sidebar" class="sidebar" method="post" action="/sidebar" aria-label="Mailroom sidebar">
      <button disabled hidden></button>
      <input type="hidden" name="turn" value="${turn}"><input type="hidden" name="page" value="${path}">
      <div class="bar">${cards.length > 1 && html`<button name="back" aria-label="Back">←</button>`}<b>Mailroom</b>
        <details><summary aria-label="Menu">⋮</summary><div class="menu"><button name="refresh">Refresh</button>
          ${addOn.menu().map((label) => html`<button name="menu" value="${label}">${label}</button>`)}</div></details>
      </div>
      ${card ? cardView(card) : html`<p class="empty">The add-on showed no card.</p>`}</form>`;
  };

  return {
    follow: (messageId) => (open && open.messageId === messageId ? undefined : reopen(messageId)),
    close: () => {
      open = undefined;
    },
    submit: (form) => {
      const isRepeat = latest?.form === String(form) && latest.turn === turn;
      const result = isRepeat ? latest?.result : submit(form);
      latest = { form: String(form), turn, result };
      return result;
    },
    view,
  };
}

/** What the owner does outside the sidebar. Each gives a line that says what happened. */
type Action = (sandbox: Sandbox, form: URLSearchParams) => string;

const NOT_STARTED = 'Mailroom has no trigger yet. Start it from the sidebar.';
const MAX_WAIT_MINUTES = 1440;

function rawMessage(form: URLSearchParams, now: number, number: number): string {
  const line = (name: string): string => (form.get(name) ?? '').replace(/[\r\n]+/g, ' ');
  return [
    `From: ${line('from')}`,
    `To: ${line('to')}`,
    `Subject: ${line('subject')}`,
    `Date: ${new Date(now).toUTCString()}`,
    `Message-ID: <${now}.${number}@preview.invalid>`,
    'Content-Type: text/plain; charset=utf-8',
    '',
    form.get('text') ?? '',
  ].join('\r\n');
}

function describe(executions: Execution[]): string {
  const failure = executions.find(({ error }) => error)?.error;
  return failure ? `A run failed: ${failure.message}` : `The trigger ran ${executions.length} times.`;
}

const ACTIONS: Record<string, Action> = {
  '/add': (sandbox, form) => {
    sandbox.advance(1000);
    sandbox.mail.deliver(rawMessage(form, sandbox.now(), sandbox.mail.threads().length));
    return 'Delivered. The next run sorts it.';
  },
  '/relabel': ({ mail, owner }, form) => {
    const thread = mail.thread(form.get('thread') ?? '');
    for (const label of mail.labels()) {
      const wanted = form.getAll('label').includes(label);
      if (wanted !== thread.labels.includes(label)) owner[wanted ? 'label' : 'unlabel'](thread.id, label);
    }
    return 'Labels saved. The next run sees the change.';
  },
  '/send-draft': ({ owner }, form) => {
    owner.sendDraft(form.get('draft') ?? '');
    return 'Sent, inside the simulation.';
  },
  '/discard-draft': ({ owner }, form) => {
    owner.discardDraft(form.get('draft') ?? '');
    return 'Draft discarded.';
  },
  '/run': (sandbox) => {
    if (sandbox.triggers().length === 0) return NOT_STARTED;
    sandbox.advance(60_000);
    const { actions, problems } = settle(sandbox, 'run');
    const done = actions.filter(({ kind }) => kind !== 'skip').length;
    return problems[0]?.message ?? (done > 0 ? `The run took ${done} action${done > 1 ? 's' : ''}.` : 'Nothing to do.');
  },
  '/wait': (sandbox, form) => {
    const minutes = Math.min(Math.max(Number(form.get('minutes')) || 0, 0), MAX_WAIT_MINUTES);
    const executions = sandbox.runTriggers(minutes * 60_000);
    return sandbox.triggers().length === 0 ? NOT_STARTED : describe(executions);
  },
};

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface Site {
  get(url: URL): Reply;
  post(path: string, form: URLSearchParams): Reply;
}

const HEAVY_WORK_UNITS = 1000;

const PAGE_POLICY =
  "default-src 'none'; style-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const MAIL_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'; sandbox";

function plainReply(status: number, body: string): Reply {
  return { status, headers: { 'content-type': 'text/plain; charset=utf-8' }, body };
}

function htmlReply(body: string, policy: string, status = 200): Reply {
  return { status, headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy }, body };
}

/** A policy stops loads but not `<link rel="preconnect">`, which would tell a sender that the mail was opened. */
function mailFrame({ mail }: Sandbox, messageId: string): Reply {
  const markup = mail.message(messageId).html.replace(/<(?=link|meta|i?frame|object|embed|base)/gi, '<x-');
  const font = '<style>html{font:14px/1.45 system-ui,sans-serif;overflow-wrap:break-word}</style>';
  if (!mail.sent().some(({ id }) => id === messageId)) return htmlReply(`<!doctype html>${font}${markup}`, MAIL_POLICY);
  const page = `<!doctype html><base target="_top">${font}${localizeLinks(markup)}`;
  return htmlReply(page, `${MAIL_POLICY} allow-top-navigation-by-user-activation`);
}

function noticeOf(result: AddOnResult | undefined): Html | undefined {
  const error = result?.execution?.error;
  if (error) return html`The add-on failed: ${error.message}`;
  if (result?.openedUrl)
    return html`${result.notification} Gmail would open ${link(result.openedUrl, html`this link`)}.`;
  if (result?.openedDraftId) return html`Gmail would open the draft in its composer.`;
  return result?.notification ? html`${result.notification}` : undefined;
}

function orItsError(work: () => Html | undefined): Html | undefined {
  try {
    return work();
  } catch (error) {
    return html`${messageOf(error)}`;
  }
}

export function createSite(sandbox: Sandbox, owner: string): Site {
  const sidebar = createSidebar(sandbox.addOn);
  /** Shown once, on the next page. */
  let notice: Html | undefined;

  const get = (url: URL): Reply => {
    const { pathname } = url;
    if (pathname === '/preview.css')
      return {
        status: 200,
        headers: { 'content-type': 'text/css' },
        body: readFileSync(packagePath('dist/preview.css'), 'utf8'),
      };
    if (pathname.startsWith('/frame/')) return mailFrame(sandbox, pathname.slice('/frame/'.length));
    const page = pageAt(url, sandbox, owner);
    if (!page) return htmlReply('<p>There is no such page. <a href="/">Go to the inbox.</a></p>', PAGE_POLICY, 404);
    const shown = orItsError(() => noticeOf(sidebar.follow(page.messageId))) ?? notice;
    notice = undefined;
    return htmlReply(layout(sandbox, pathname, page.content, sidebar.view(pathname), shown).markup, PAGE_POLICY);
  };

  const act = (path: string, form: URLSearchParams): Html | undefined => {
    if (path === '/sidebar') {
      const result = sidebar.submit(form);
      return result ? noticeOf(result) : html`The sidebar had changed since that page was loaded. Try again.`;
    }
    sidebar.close();
    return html`${ACTIONS[path]?.(sandbox, form)}`;
  };

  const post = (path: string, form: URLSearchParams): Reply => {
    if (path !== '/sidebar' && !ACTIONS[path]) return plainReply(404, 'There is no such action.');
    const unitsBefore = sandbox.totals().gmailUnits;
    notice = orItsError(() => act(path, form));
    // The clock stands still between clicks, so after heavy work Gmail's quota for the minute would never lift.
    if (sandbox.totals().gmailUnits - unitsBefore > HEAVY_WORK_UNITS) sandbox.advance(MINUTE);
    const page = form.get('page') ?? '';
    const back = /^\/\w[!-~]*$/.test(page) ? page : '/';
    return { status: 303, headers: { location: path === '/sidebar' ? `${back}#sidebar` : back }, body: '' };
  };

  return { get, post };
}

const LOOPBACK = '127.0.0.1';
const MAX_FORM_BYTES = 2 * 1024 * 1024;

const EVERY_REPLY = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
};

/** The Host check stops a name that was pointed at this computer; the others stop requests made by other sites. */
function isOwn({ headers, method, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  if (headers.host !== `${LOOPBACK}${port}` && headers.host !== `localhost${port}`) return false;
  if (method !== 'GET' || headers.origin) return headers.origin === `http://${headers.host}`;
  return !headers['sec-fetch-site']?.includes('-site') || headers['sec-fetch-dest'] === 'document';
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_FORM_BYTES) chunks.push(chunk);
  }
  return size > MAX_FORM_BYTES ? undefined : new URLSearchParams(Buffer.concat(chunks).toString());
}

async function answer(site: Site, request: IncomingMessage): Promise<Reply> {
  if (!isOwn(request))
    return plainReply(403, 'The preview answers only its own pages, at the address that it printed.');
  const url = new URL(request.url ?? '/', `http://${LOOPBACK}`);
  if (request.method === 'GET') return site.get(url);
  if (request.method !== 'POST') return plainReply(405, 'The preview takes only GET and POST.');
  const form = await readForm(request);
  return form ? site.post(url.pathname, form) : plainReply(413, 'That form is over 2 MB; give large mail as a file.');
}

/** Port 0 takes any free one. */
export function serve(site: Site, port: number): Promise<{ url: string; server: Server }> {
  const server = createServer(async (request, response) => {
    const { status, headers, body } = await answer(site, request).catch((error) => plainReply(500, messageOf(error)));
    response.writeHead(status, { ...EVERY_REPLY, ...headers }).end(body);
  });
  return new Promise((resolve, reject) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${error.code})`;
      reject(new MailroomError('unavailable', `Port ${port} ${cause}; choose another with --port.`));
    });
    server.listen(port, LOOPBACK, () =>
      resolve({ url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, server }),
    );
  });
}
