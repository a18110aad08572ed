// Renders the owner's instructions as Liquid templates, with variables from Mailroom and from user.md.

import type { Liquid, LiquidError, Template as Node } from 'liquidjs';
import { attempt, MailroomError, messageOf } from '../core/errors';
import { unique } from '../core/lists';
import type { Document } from '../core/ports/knowledge';
import type { Clock } from '../core/ports/platform';
import { localTime, WEEKDAYS } from '../core/time';
import type { Owner } from '../mail/message';
import type { CachedDrive } from './drive/cache';
import { type DriveItem, type FolderAccess, fileNamed, rootContents, textOf } from './drive/folders';
import { KnowledgeError, problemOf, type Report, warning } from './errors';
import {
  asTyped,
  type Fields,
  fieldKey,
  formatValue,
  type Page,
  readPage,
  squeezeBlankLines,
  straightenQuotes,
  textField,
  withoutComments,
} from './front-matter';

// esbuild evaluates a module on its first require(), so a run without a template does not pay for the library.
declare function require(name: './liquid-library'): typeof import('./liquid-library');

export interface Template {
  path: string;
  text: string;
}

export interface TemplateScope {
  variables(): object;
  /** The file that an include or a layout names. Throws when there is none. */
  find(name: string): Template;
}

const MAX_CHARS = 40_000;
const MAX_STEPS = 20_000;
const MAX_MILLISECONDS = 2000;
const MAX_ALLOCATION = 1_000_000;
const TOO_LONG = 'It comes to over 40,000 characters; move facts to a knowledge folder, which has room for them';

const TAG = /\\?\{\\?[{%][\s\S]{0,2000}?[}%]\\?\}/g;
const BLOCK = /\{%-?\s*block\s+(\w+)/g;
/** These need a TextEncoder or crypto, which Apps Script lacks. */
const MISSING_FILTERS = ['base64_encode', 'base64_decode', 'sha256', 'hmac_sha256'];

function repairTags({ path, text }: Template): string {
  if (text.length > MAX_CHARS) throw new KnowledgeError(path, `${TOO_LONG}.`);
  return text.replace(TAG, (tag) => straightenQuotes(asTyped(tag)));
}

function createEngine(scope: TemplateScope, loaded: Map<string, string>): Liquid {
  const load = (name: string): string => {
    const template = scope.find(name);
    loaded.set(template.path, repairTags(template));
    return template.path;
  };
  const readFileSync = (path: string): string => loaded.get(path) ?? '';
  const engine = new (require('./liquid-library').Liquid)({
    globals: scope.variables(),
    strictVariables: true,
    strictFilters: true,
    relativeReference: false,
    // `date` is already the owner's day, and must not be shifted again.
    timezoneOffset: 0,
    locale: 'en-US',
    renderLimit: MAX_MILLISECONDS,
    memoryLimit: MAX_ALLOCATION,
    fs: {
      resolve: (_directory, name) => load(name),
      existsSync: (path) => loaded.has(path),
      exists: (path) => Promise.resolve(loaded.has(path)),
      readFileSync,
      readFile: (path) => Promise.resolve(readFileSync(path)),
    },
  });
  for (const name of MISSING_FILTERS) delete engine.filters[name];
  return engine;
}

/** Every file, loop turn and branch passes through `renderTemplates`, which makes it the place to count and measure. */
function enforceLimits({ renderer }: Liquid): void {
  const render = renderer.renderTemplates.bind(renderer);
  const active: Node['token'][] = [];
  let steps = 0;
  renderer.renderTemplates = function* (nodes, context, emitter): IterableIterator<unknown> {
    steps += 1 + nodes.length;
    if (steps > MAX_STEPS) throw new Error('It takes too many steps; shorten its loops');
    const first = nodes[0]?.token;
    if (!first) return yield render(nodes, context, emitter);
    const since = active.findIndex(({ file, begin }) => file === first.file && begin === first.begin);
    if (since >= 0) {
      const files = [...new Set(active.slice(since).map(({ file }) => file)), first.file];
      throw new Error(`These files include each other in a loop: ${files.join(' → ')}; remove one include`);
    }
    active.push(first);
    const output: unknown = yield render(nodes, context, emitter);
    active.pop();
    if (String(output).length > MAX_CHARS) throw new Error(TOO_LONG);
    return output;
  };
}

/** Liquid drops a block that the layout does not have, and with it the owner's words, in silence. */
function checkBlocks(path: string, source: string, layouts: string[]): void {
  if (!/\{%-?\s*layout\s+["']/.test(source)) return;
  const blocksOf = (text: string): string[] => text.match(BLOCK)?.map((tag) => tag.replace(BLOCK, '$1')) ?? [];
  const offered = unique(layouts.flatMap(blocksOf));
  source.split('\n').forEach((line, index) => {
    const unknown = blocksOf(line).find((name) => !offered.includes(name));
    if (!unknown) return;
    const detail = `The layout has no block "${unknown}"; it has: ${offered.join(', ') || 'none'}.`;
    throw new KnowledgeError(path, detail, index + 1);
  });
}

function explain(error: unknown, path: string, loaded: Map<string, string>): MailroomError {
  const { token, originalError } = error as Partial<LiquidError>;
  const cause = [error, originalError].find((each) => each instanceof MailroomError);
  if (cause) return cause;
  const detail = messageOf(error)
    .replace(/(, file:.*)?, line:\d+, col:\d+$/, '')
    .replace(
      /^undefined variable: (.*)/,
      'Unknown variable "$1"; correct it, or define it in the front matter of user.md',
    )
    .replace(
      /^(memory alloc|template render) limit exceeded/,
      'It is over the limit of time or size; shorten its loops',
    );
  // The token of a variable knows the text that it stands in, but not the file.
  const file = token?.file ?? [...loaded].find(([, text]) => text === token?.input)?.[0];
  return new KnowledgeError(file ?? path, `${detail}.`, token?.getPosition()[0]);
}

export function renderTemplate(template: Template, scope: TemplateScope): string {
  const source = repairTags(template);
  if (!/\{[{%]/.test(source)) return squeezeBlankLines(source);
  const loaded = new Map<string, string>();
  const engine = createEngine(scope, loaded);
  enforceLimits(engine);
  try {
    const text: string = engine.renderSync(engine.parse(source, template.path));
    checkBlocks(template.path, source, [...loaded.values()]);
    return squeezeBlankLines(text);
  } catch (error) {
    throw explain(error, template.path, loaded);
  }
}

export interface TemplateServices {
  clock: Clock;
  owner: () => Owner;
  timeZone: () => string;
  labels: () => string[];
}

function isBuiltInVariable(key: string): boolean {
  return ['owner', 'agent', 'labels', 'date', 'weekday', 'time_zone'].includes(fieldKey(key));
}

/** "no" must be false in a condition and "12" a number in a comparison, but "007" and "+4930" stay as written. */
function typedValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(typedValue);
  if (typeof value === 'object' && value !== null) return asVariables(Object.entries(value));
  if (typeof value !== 'string' || value === '') return null;
  if (/^(true|yes|false|no)$/i.test(value)) return /^[ty]/i.test(value);
  return String(Number(value)) === value ? Number(value) : value;
}

function asVariables(entries: [string, unknown][]): object {
  return Object.fromEntries(entries.flatMap(([key, value]) => [key, fieldKey(key)].map((k) => [k, typedValue(value)])));
}

/** `{{ owner }}` alone gives the name. */
function named<T extends { name: string }>(value: T): T {
  return { ...value, toString: (): string => value.name };
}

/** Liquid calls a function when a template names it, so what costs a request is fetched only then. */
export function templateVariables(
  services: TemplateServices,
  agent: { id: string; name: string },
  facts: Fields,
): object {
  const { date, weekday } = localTime(services.clock.now(), services.timeZone());
  return {
    ...asVariables([...facts]),
    owner: (): object => {
      const { email, name, identities } = services.owner();
      const aliases = identities.map((identity) => identity.email).filter((address) => address !== email);
      return named({ email, name: textField(facts, 'name') ?? name, aliases });
    },
    agent: named({ id: agent.id, name: agent.name }),
    labels: (): string[] => services.labels(),
    date,
    weekday: WEEKDAYS[weekday],
    time_zone: services.timeZone(),
  };
}

const NAME_LINE = /^(?:[-*] )?name: *(.{1,100})$/im;

/** Broken front matter loses only the variables: the model still gets the text. */
function pageOf(text: string, path: string, report: Report): Page {
  try {
    return readPage(text, path);
  } catch (error) {
    if (!(error instanceof KnowledgeError)) throw error;
    report(problemOf(error, path));
    return { fields: new Map(), body: withoutComments(text) };
  }
}

/** `user.md` is global knowledge, and its front matter also gives templates their variables. */
export function readUserFile(
  drive: CachedDrive,
  item: DriveItem | undefined,
  report: Report,
): { facts: Fields; documents: Document[] } {
  if (!item) return { facts: new Map(), documents: [] };
  const { path } = item;
  const raw = textOf(drive, item);
  if (raw.trim() === '') report(warning(path, 'It is empty.'));
  const { fields, body } = pageOf(raw, path, report);
  for (const key of [...fields.keys()].filter(isBuiltInVariable)) {
    report(warning(path, `Templates already have a variable "${key}"; rename yours to use it in one.`));
  }
  const facts = [...fields]
    .filter(([, value]) => formatValue(value))
    .map(([key, value]) => `${key}: ${formatValue(value)}`);
  const text = squeezeBlankLines(`${facts.join('\n')}\n\n${body}`);
  return { facts: fields, documents: text ? [{ name: path, source: path, text }] : [] };
}

/** The `name` in the front matter of `user.md`, or a line "Name: …" in its text. */
export function nameInUserFile(access: FolderAccess): string | undefined {
  const read = attempt(() => readUserFile(access.drive, fileNamed(rootContents(access), 'user'), () => {}));
  // The agents that need the folder report what is wrong with it.
  if (!read.ok) return undefined;
  const { facts, documents } = read.value;
  return textField(facts, 'name') ?? NAME_LINE.exec(documents[0]?.text.replace(/\*\*/g, '') ?? '')?.[1]?.trim();
}
