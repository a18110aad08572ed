import type { Liquid, LiquidError, Template as Node } from 'liquidjs';
import { MailroomError, messageOf } from '../core/errors';
import { unique } from '../core/lists';
import { KnowledgeFault } from './faults';
import { liquidjs } from './libraries';
import { asTyped, squeezeBlankLines, straightenQuotes } from './text/tidy';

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
  if (text.length > MAX_CHARS) throw new KnowledgeFault(path, `${TOO_LONG}.`);
  return text.replace(TAG, (tag) => straightenQuotes(asTyped(tag)));
}

function createEngine(scope: TemplateScope, loaded: Map<string, string>): Liquid {
  const load = (name: string): string => {
    const template = scope.find(name);
    loaded.set(template.path, repairTags(template));
    return template.path;
  };
  const readFileSync = (path: string): string => loaded.get(path) ?? '';
  const engine = new (liquidjs().Liquid)({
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
    throw new KnowledgeFault(path, detail, index + 1);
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
  return new KnowledgeFault(file ?? path, `${detail}.`, token?.getPosition()[0]);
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
