/** The services that take notices: how each wants its post, how text is kept from acting there, and what its answer means. */
import type { ReadingServices } from '../../core/effect-type';
import { MailroomError, unwrap } from '../../core/errors';
import { byteLength } from '../../core/ledger';
import { notifyUrl } from '../../core/outside-effects';
import type { HttpResponse } from '../../core/ports/platform';
import { MINUTE } from '../../core/time';

export interface Notice {
  text: string;
  /** Mailroom's own link, the only one that a post holds. */
  link?: string;
}

interface Service {
  /** Its entry in the fetch allowlist. */
  prefix: string;
  matches: RegExp;
  /** For the text of one post, safely under the service's limit. */
  mostBytes?: number;
  /** Keeps the service from reading markup in the text. */
  escape?(text: string): string;
  post(url: string, text: string): { url?: string; json: object };
}

const SECOND = 1000;
const USUAL_BYTES = 3800;

function wrongAddress(cure: string): never {
  throw new MailroomError('setting', `NOTIFY_URL is incomplete; ${cure}.`);
}

const withoutAngleBrackets = (text: string): string => text.replace(/</g, '‹').replace(/>/g, '›');

const SERVICES: Service[] = [
  {
    prefix: 'chat.googleapis.com/v1/spaces/',
    matches: /^https:\/\/chat\.googleapis\.com\//,
    // Chat has no escape for its angle brackets, which make mentions and links.
    escape: withoutAngleBrackets,
    post: (_url, text) => ({ json: { text } }),
  },
  {
    prefix: 'hooks.slack.com/services/',
    matches: /^https:\/\/hooks\.slack\.com\//,
    escape: (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;'),
    post: (_url, text) => ({ json: { text, unfurl_links: false, unfurl_media: false } }),
  },
  {
    prefix: 'discord.com/api/webhooks/',
    matches: /^https:\/\/(\w+\.)?discord(app)?\.com\//,
    mostBytes: 1900,
    escape: (text) => text.replace(/[\\*_~`|<>[\]]|^[#-]/g, '\\$&'),
    post: (url, content) => ({
      // Without `wait`, Discord says yes before it has saved the message.
      url: `${url.replace(/\/\/[^/]+\/api(\/v\d+)?/, '//discord.com/api')}${url.includes('?') ? '&' : '?'}wait=true`,
      // The flag turns link previews off.
      json: { content, allowed_mentions: { parse: [] }, flags: 4 },
    }),
  },
  {
    prefix: 'api.telegram.org/',
    matches: /^https:\/\/api\.telegram\.org\//,
    post: (url, text) => {
      const [, bot, chat] =
        /^(.*\/bot[^/?]+)[^?]*\?(?:.*&)?chat_id=([^&#]+)/.exec(url) ??
        wrongAddress('use https://api.telegram.org/botTOKEN/sendMessage?chat_id=NUMBER');
      const json = { chat_id: chat?.replace('%40', '@'), text, link_preview_options: { is_disabled: true } };
      return { url: `${bot}/sendMessage`, json };
    },
  },
  {
    prefix: 'ntfy.sh/',
    matches: /^https:\/\/ntfy\.sh\//,
    post: (url, message) => {
      const [, topic, query = ''] =
        /\.sh\/([\w-]{1,64})\/?(\?.*)?$/.exec(url) ?? wrongAddress('use https://ntfy.sh/YOUR-TOPIC');
      return { url: `https://ntfy.sh/${query}`, json: { topic, title: 'Mailroom', message } };
    },
  },
  {
    prefix: '*.environment.api.powerplatform.com/',
    matches: /^https:\/\/[^/]+\.environment\.api\.powerplatform\.com\//,
    escape: (text) => text.replace(/[*_`~<>[\]]|\{\{/g, ' '),
    post: (_url, text) => {
      const content = { type: 'AdaptiveCard', version: '1.4', body: [{ type: 'TextBlock', text, wrap: true }] };
      return {
        json: { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] },
      };
    },
  },
];

export const WEBHOOK_HOSTS: string[] = SERVICES.map(({ prefix }) => prefix);

/** The owner's own server, which may well pass the text on to a page or a chat. */
const PLAIN_JSON: Omit<Service, 'prefix' | 'matches'> = {
  escape: withoutAngleBrackets,
  post: (_url, text) => ({ json: { text } }),
};

const serviceAt = (url: string): typeof PLAIN_JSON => SERVICES.find(({ matches }) => matches.test(url)) ?? PLAIN_JSON;

/** Throws if the address lacks a part that its service needs. */
export function checkAddress(url: string): void {
  serviceAt(url).post(url, '');
}

/** A wide @ looks the same, and mentions nobody. */
const withoutMentions = (text: string): string => text.replace(/@/g, '＠');

/** As many notices as fit, and a count of the rest. */
function textOf(notices: Notice[], unshown: number, service: typeof PLAIN_JSON): string {
  const { escape: escaped = String, mostBytes = USUAL_BYTES } = service;
  const parts = notices.map(({ text, link }) => [escaped(withoutMentions(text)), link].filter(Boolean).join('\n'));
  while (parts.length > 1 && byteLength(parts.join('\n\n')) > mostBytes) parts.pop();
  const more = unshown + notices.length - parts.length;
  return [...parts, ...(more > 0 ? [`And ${more} more. See your inbox.`] : [])].join('\n\n');
}

/** The address is a secret, and an answer may quote it, so neither is ever shown. */
function refusalOf({ status, headers }: HttpResponse, host: string, now: number): MailroomError {
  const said = `${host} answered ${status} to a notice.`;
  if (status === 429) {
    const wait = Number(headers['retry-after']) * SECOND || MINUTE;
    return new MailroomError('quota', `${said} Notices wait until it takes more.`, now + wait);
  }
  if (status === 408 || status >= 500) return new MailroomError('unavailable', `${said} It may not have arrived.`);
  return new MailroomError('setting', `${said} Copy the webhook's address again, and save it as NOTIFY_URL.`);
}

/** Sends one post, once. `unshown` counts further notices whose text was not kept. */
export function postNotices(notices: Notice[], unshown: number, { destination, http, now }: ReadingServices): void {
  const address = destination(notifyUrl);
  if (!address) throw new MailroomError('rejected', 'NOTIFY_URL is not set; paste the address of a webhook there.');
  const host = address.split('/')[2] ?? '';
  const service = serviceAt(address);
  const { url = address, json } = service.post(address, textOf(notices, unshown, service));
  const request = { url, contentType: 'application/json', body: JSON.stringify(json), timeout: 15 * SECOND };
  for (const result of http.send([{ method: 'post', ...request }])) {
    if (!result.ok && result.error.code === 'setting') {
      const cure = `Check the address, or run "mailroom deploy --notify-host ${host}".`;
      throw new MailroomError('setting', `NOTIFY_URL is not on the fetch allowlist. ${cure}`);
    }
    if (unwrap(result).status >= 300) throw refusalOf(unwrap(result), host, now);
  }
}
