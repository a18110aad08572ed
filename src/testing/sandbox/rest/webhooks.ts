/** The chat services that take notices. Each checks a post as its documentation says, and none is ever contacted. */
import type { Clock } from '../limits';
import type { HttpRequest, HttpResponse, NoticeView } from '../types';
import { JSON_HEADERS } from './error-response';

/** The fields that any of the services reads. */
interface Post {
  text?: unknown;
  content?: unknown;
  message?: unknown;
  topic?: unknown;
  chat_id?: unknown;
  type?: unknown;
  allowed_mentions?: { parse?: string[] };
  attachments?: { contentType?: string; content?: { body?: { text?: string }[]; msteams?: object } }[];
}

interface Service {
  host: RegExp;
  /** The path and query of a webhook that exists. */
  path: RegExp;
  /** Anything but a string means that the post is malformed. */
  textOf(post: Post): unknown;
  fits(text: string): boolean;
  pings?(text: string, post: Post): boolean;
  /** So many posts in so many seconds. */
  rate: [posts: number, seconds: number];
  accepted: HttpResponse;
}

const json = (status: number, body: object): HttpResponse => ({
  status,
  headers: JSON_HEADERS,
  body: JSON.stringify(body),
});

const SERVICES: Service[] = [
  {
    host: /^chat\.googleapis\.com$/,
    path: /^\/v1\/spaces\/[\w-]+\/messages\?(?=.*\bkey=)(?=.*\btoken=)/,
    textOf: ({ text }) => text,
    fits: (text) => Buffer.byteLength(text) <= 32_000,
    pings: (text) => /<users\//.test(text),
    rate: [1, 1],
    accepted: json(200, { name: 'spaces/space/messages/message' }),
  },
  {
    host: /^hooks\.slack\.com$/,
    path: /^\/services\/\w+\/\w+\/\w+$/,
    textOf: ({ text }) => text,
    fits: (text) => text.length <= 40_000,
    pings: (text) => /<[!@]/.test(text),
    rate: [1, 1],
    accepted: { status: 200, body: 'ok' },
  },
  {
    host: /^discord\.com$/,
    path: /^\/api\/webhooks\/\d+\/[\w-]+(\?|$)/,
    textOf: ({ content }) => content,
    fits: (text) => text.length <= 2000,
    pings: (text, { allowed_mentions }) => /@everyone|@here|<@/.test(text) && allowed_mentions?.parse?.length !== 0,
    rate: [30, 60],
    accepted: json(200, { id: '1' }),
  },
  {
    host: /^api\.telegram\.org$/,
    path: /^\/bot\d+:[\w-]+\/sendMessage(\?|$)/i,
    textOf: ({ chat_id, text }) => (/^(-?\d+|@\w+)$/.test(String(chat_id)) ? text : undefined),
    fits: (text) => text.length <= 4096,
    pings: (text) => /(^|\W)@\w{5}/.test(text),
    rate: [1, 1],
    accepted: json(200, { ok: true, result: { message_id: 1 } }),
  },
  {
    host: /^ntfy\.sh$/,
    path: /^\/(\?|$)/,
    textOf: ({ topic = '', message }) => (/^[\w-]{1,64}$/.test(String(topic)) ? message : undefined),
    fits: (text) => Buffer.byteLength(text) <= 4096,
    rate: [250, 86_400],
    accepted: json(200, { event: 'message' }),
  },
  {
    host: /\.environment\.api\.powerplatform\.com$/,
    path: /[?&]sig=/,
    textOf: ({ type, attachments: [card] = [] }) =>
      type === 'message' && card?.contentType === 'application/vnd.microsoft.card.adaptive'
        ? card.content?.body?.map(({ text }) => text).join('\n\n')
        : undefined,
    fits: (text) => Buffer.byteLength(text) <= 28_000,
    pings: (_text, { attachments: [card] = [] }) => card?.content?.msteams !== undefined,
    rate: [4, 1],
    accepted: { status: 202, body: '' },
  },
];

/** The owner's own server takes any JSON. */
const OWN_SERVER: Omit<Service, 'host'> = {
  path: /^/,
  textOf: (post) => post.text ?? JSON.stringify(post),
  fits: () => true,
  rate: [Infinity, 1],
  accepted: { status: 204, body: '' },
};

function postIn({ headers, body }: HttpRequest): Post | undefined {
  try {
    return headers['content-type']?.startsWith('application/json') ? { ...JSON.parse(body) } : undefined;
  } catch {
    return undefined;
  }
}

export class Webhooks {
  readonly notices: NoticeView[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly ownHosts: string[],
  ) {}

  serves(request: HttpRequest): boolean {
    return this.serviceFor(request) !== undefined;
  }

  /** Undefined for a request that is for no webhook. */
  answer(request: HttpRequest): HttpResponse | undefined {
    const { url, method } = request;
    const { pathname, search } = new URL(url);
    const service = this.serviceFor(request);
    if (!service) return undefined;
    if (method !== 'POST' || !service.path.test(pathname + search)) return json(404, { error: 'No such webhook.' });

    const post = postIn(request);
    const text = post && service.textOf(post);
    if (!post || typeof text !== 'string' || text.trim() === '' || !service.fits(text))
      return json(400, { error: 'The message is missing, malformed or too long.' });

    const [posts, seconds] = service.rate;
    const at = this.clock.now;
    if (this.notices.filter((each) => each.url === url && each.at > at - seconds * 1000).length >= posts)
      return { ...json(429, { error: 'Too many requests.' }), headers: { 'Retry-After': String(seconds) } };
    this.notices.push({ text, url, at, body: post, pings: service.pings?.(text, post) ?? false });
    return service.accepted;
  }

  private serviceFor({ url }: HttpRequest): Omit<Service, 'host'> | undefined {
    const { hostname } = new URL(url);
    const ownServer = this.ownHosts.includes(hostname) ? OWN_SERVER : undefined;
    return SERVICES.find(({ host }) => host.test(hostname)) ?? ownServer;
  }
}
