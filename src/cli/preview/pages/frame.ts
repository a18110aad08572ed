// A message's own HTML, which is shown only in a frame that can run and load nothing.

import { htmlToText } from '../../../mail/html';
import type { MessageView } from '../../../testing/sandbox';
import { type Html, html, localizeLinks } from '../html';
import { htmlReply, type Reply } from '../http';
import type { Preview } from '../preview';

const MAIL_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'; sandbox";
/** Only Mailroom's own mail may lead to another page, and only at a click. */
const FOLLOWS_LINKS = 'allow-top-navigation-by-user-activation';
const STYLE =
  '<style>html{font:14px/1.45 Roboto,system-ui,sans-serif;overflow-wrap:break-word;background:#fff}</style>';

export const isFromScript = ({ sandbox }: Preview, message: MessageView): boolean =>
  sandbox.mail.sent().some(({ id }) => id === message.id);

/** The page cannot look into the frame to measure it, so its height is guessed from the text. */
function likelyHeight(markup: string): number {
  const lines = htmlToText(markup)
    .split('\n')
    .reduce((sum, line) => sum + 1 + Math.floor(line.length / 70), 0);
  return Math.min(80 + 26 * lines, 1600);
}

export function frameView(preview: Preview, message: MessageView): Html {
  const isOwn = isFromScript(preview, message);
  return html`<iframe sandbox="${isOwn && FOLLOWS_LINKS}" src="/frame/${message.id}" title="Message" loading="lazy"
    class="${isOwn && 'own'}" height="${likelyHeight(message.html)}"></iframe>`;
}

/** A policy stops loads but not `<link rel="preconnect">`, which would tell a sender that the mail was opened. */
export function frameReply(preview: Preview, _: URLSearchParams, id: string): Reply | undefined {
  const message = preview.message(id);
  if (!message) return undefined;
  const markup = message.html.replace(/<(?=link|meta|i?frame|object|embed|base)/gi, '<x-');
  // The frame may open no window, so a link does nothing, and the mail stays in view.
  if (!isFromScript(preview, message))
    return htmlReply(`<!doctype html><base target="_blank">${STYLE}${markup}`, MAIL_POLICY);
  return htmlReply(
    `<!doctype html><base target="_top">${STYLE}${localizeLinks(markup)}`,
    `${MAIL_POLICY} ${FOLLOWS_LINKS}`,
  );
}
