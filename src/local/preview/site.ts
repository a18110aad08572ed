import { readFileSync } from 'node:fs';
import { messageOf } from '../../core/errors';
import { MINUTE } from '../../core/local-time';
import type { AddOnResult, Sandbox } from '../sandbox';
import { packagePath } from '../trial/package-paths';
import { ACTIONS } from './actions';
import { type Html, html } from './html';
import { link, localizeLinks } from './links';
import { layout, pageAt } from './pages';
import { createSidebar } from './sidebar';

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

export function plainReply(status: number, body: string): Reply {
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
