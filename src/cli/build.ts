import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import type { BuildFailure, BuildOptions, BuildResult, Message, Plugin } from 'esbuild';
import * as v from 'valibot';
import * as builtIn from '../app/installed';
import { type Manifest, manifestFor } from '../app/manifest';
import type { Agent } from '../core/agent';
import type { AnyEffectType } from '../core/effect-type';
import { MailroomError, messageOf } from '../core/errors';
import { foldLabelName, labelNameProblem } from '../core/labels';
import { leanLibraries } from './lean-libraries';
import { findProject, type Project } from './project';
import { releasedPaths } from './released-paths.mjs';
import { BUNDLE_FOLDER, packagePath } from './trial/package-paths';

// esbuild does not check types, so these catch the mistakes that would otherwise show only after a deploy.

export interface Installed {
  agents: Agent[];
  effects: AnyEffectType[];
}

const name = v.pipe(v.string(), v.nonEmpty());
const setting = v.object({ name });

const agentSchema = v.object({
  id: name,
  settings: v.object({ enabled: setting, dryRun: setting }),
  labels: v.optional(v.array(v.object({ name }))),
  watches: v.union([v.array(name), v.function()]),
  may: v.array(name),
  onLabel: v.function(),
  postLabel: v.function(),
});

const effectSchema = v.object({
  kind: name,
  delivery: v.picklist(['repeatable', 'look-before-retry', 'at-most-once']),
  describe: v.function(),
  prepare: v.function(),
  write: v.function(),
});

const configSchema = v.strictObject({
  agents: v.optional(v.array(agentSchema)),
  effects: v.optional(v.array(effectSchema)),
});

const CONFIG_FORM = 'Write it as: export default defineConfig({ agents: [myAgent], effects: [] });';

function checkConfig(config: unknown, path: string): void {
  if (typeof config !== 'object' || config === null || Array.isArray(config))
    throw new MailroomError('rejected', `${path} does not export a config. ${CONFIG_FORM}`);
  const [issue] = v.safeParse(configSchema, config).issues ?? [];
  if (!issue) return;
  const fault = issue.expected === 'never' ? 'is not known' : `is ${issue.input === undefined ? 'missing' : 'wrong'}`;
  const cure = (issue.path?.length ?? 0) > 2 ? 'Run "npx tsc" to see what it should be.' : CONFIG_FORM;
  throw new MailroomError('rejected', `In ${path}, ${v.getDotPath(issue)} ${fault}. ${cure}`);
}

/** Each claim is a name and who uses it. */
function checkUnique(what: string, claims: [string, string][], keyOf = (claimed: string): string => claimed): void {
  const users = new Map<string, string>();
  for (const [claimed, user] of claims) {
    const first = users.get(keyOf(claimed));
    if (first !== undefined)
      throw new MailroomError('rejected', `Both ${first} and ${user} have the ${what} "${claimed}"; rename one.`);
    users.set(keyOf(claimed), user);
  }
}

/** The built-in agents and effects together with the config's. */
function checkInstalled({ agents, effects }: Installed): void {
  const ids = agents.map(({ id }) => id);
  const kinds = effects.map(({ kind }) => kind);
  const repeatedIn = (names: string[]): string | undefined => names.find((each, at) => names.indexOf(each) < at);
  const id = repeatedIn(ids);
  if (id) throw new MailroomError('rejected', `Two agents have the id "${id}"; list it once, or rename one.`);

  for (const agent of agents) {
    const unknown = agent.may.find((permission) => permission !== 'report' && !kinds.includes(permission));
    if (unknown)
      throw new MailroomError(
        'rejected',
        `${agent.id} may "${unknown}", but no effect has that kind; list it under effects in the config.`,
      );
  }

  const labels = agents.flatMap(({ id, labels = [] }) => labels.map(({ name }): [string, string] => [name, id]));
  for (const [label, owner] of labels) {
    const problem = labelNameProblem(label);
    if (problem) throw new MailroomError('rejected', `${owner}: ${problem}`);
  }
  checkUnique('label', labels, foldLabelName);
  checkUnique(
    'setting',
    agents.map(({ id, settings }) => [settings.enabled.name, id]),
  );
}

/** What goes to Apps Script, and the agents and effects that are in it. */
export interface Build extends Installed {
  code: string;
  manifest: Manifest;
}

const NAMESPACE = 'Mailroom';
const MOST_ERRORS_SHOWN = 5;

const ownRequire = createRequire(packagePath('package.json'));

/** The folder that holds Mailroom's own `src`. */
const mailroomRoot = ({ kind, root }: Project): string => (kind === 'checkout' ? root : packagePath('.'));

/** Puts the owner's config in place of the empty one, and gives their agents the very SDK that is being bundled. */
function ownersCode(project: Project): Plugin {
  const source = join(mailroomRoot(project), 'src');
  return {
    name: 'owners-code',
    setup: ({ onResolve }) => {
      onResolve({ filter: /^mailroom$/ }, () => ({ path: join(source, 'sdk/index.ts') }));
      onResolve({ filter: /^\.\/config$/ }, ({ resolveDir }) =>
        resolveDir === join(source, 'app') ? { path: project.config } : undefined,
      );
    },
  };
}

function describeError({ text, location, notes }: Message): string {
  if (/mailroom\.config\.\w+" for import "default"/.test(text))
    return `The config has no default export. ${CONFIG_FORM}`;
  const place = location ? `${location.file}:${location.line}:${location.column + 1}: ` : '';
  const needsNode = notes.some((note) => note.text.includes('built into node'));
  return `${place}${text}.${needsNode ? " Agents run on Apps Script, which has none of Node's modules." : ''}`;
}

async function bundle(project: Project, options: BuildOptions): Promise<BuildResult<{ write: false }>> {
  // Loaded late, as most commands have nothing to build.
  const { build }: typeof import('esbuild') = ownRequire('esbuild');
  const root = mailroomRoot(project);
  return build({
    absWorkingDir: project.root,
    bundle: true,
    format: 'iife',
    globalName: NAMESPACE,
    platform: 'browser',
    target: 'es2019',
    // Escapes would take six bytes for each letter of the cues in other scripts.
    charset: 'utf8',
    inject: [join(root, 'src/google/text-codecs.ts')],
    // The package's default for browsers is compiled to ES5, and half as large again.
    alias: { liquidjs: ownRequire.resolve('liquidjs/dist/liquid.browser.mjs') },
    // Lets an agent import valibot however the package manager has laid out node_modules.
    nodePaths: ownRequire.resolve.paths('valibot') ?? [],
    // esbuild would take this from tsconfig.json, but ignores those inside node_modules.
    banner: { js: '"use strict";' },
    plugins: [ownersCode(project), releasedPaths(root), leanLibraries],
    logLevel: 'silent',
    ...options,
    write: false,
  }).catch((error: Partial<BuildFailure>) => {
    const causes = error.errors?.slice(0, MOST_ERRORS_SHOWN).map(describeError) ?? [messageOf(error)];
    throw new MailroomError('rejected', `The build failed. ${causes.join(' ')}`);
  });
}

const textOf = ({ outputFiles }: BuildResult<{ write: false }>): string => outputFiles[0]?.text ?? '';

/** Loads the declarations with no globals but `console`, so that what would fail on Apps Script fails here first. */
async function loadInstalled(project: Project): Promise<Installed> {
  const contents = `export const config = () => require('./config').default;
    export const installed = () => require('./installed');`;
  const code = textOf(
    await bundle(project, { stdin: { contents, resolveDir: join(mailroomRoot(project), 'src/app') } }),
  );
  const load = <T>(name: string): T => {
    try {
      // Standard output may be reserved for JSON.
      return runInNewContext(`${code}${NAMESPACE}.${name}()`, { console: new console.Console(process.stderr) });
    } catch (error) {
      const cure = "Apps Script has no Node or browser globals, and Google's services belong in an effect.";
      const cause = (error as Error | undefined)?.message ?? error;
      const isMissingGlobal = (error as Error | undefined)?.name === 'ReferenceError';
      throw new MailroomError('rejected', `The agents cannot be loaded: ${cause}. ${isMissingGlobal ? cure : ''}`);
    }
  };
  if (project.config) checkConfig(load('config'), project.config);
  const installed = load<Installed>('installed');
  checkInstalled(installed);
  return installed;
}

/** swc inlines functions and constants across modules, which esbuild does not. That saves another 3%. */
function minifyFurther(code: string): string {
  const { minifySync }: typeof import('@swc/core') = ownRequire('@swc/core');
  // The comments that it keeps are the libraries' licences.
  return minifySync(code, { ecma: 2019, module: false, format: { comments: 'some' } }).code;
}

async function bundleCode(project: Project): Promise<string> {
  const entryPoints = [join(mailroomRoot(project), 'src/main.ts')];
  const [whole, entry] = await Promise.all([
    bundle(project, {
      entryPoints,
      // Every execution parses the whole file, and parsing is most of the time that loading takes.
      minify: true,
      // V8 looks up each \p{…} of a literal as it parses the file. Written as `new RegExp`, that waits until it is used.
      supported: { 'regexp-unicode-property-escapes': false },
    }),
    bundle(project, { entryPoints, bundle: false, alias: {}, inject: [], format: 'esm', metafile: true }),
  ]);
  // Apps Script finds only functions that are declared at the top level.
  const names = Object.values(entry.metafile?.outputs ?? {}).flatMap((output) => output.exports);
  const entryFunctions = names.map((name) => `function ${name}(e) { return ${NAMESPACE}.${name}(e); }\n`);
  return `${minifyFurther(textOf(whole))}\n${entryFunctions.join('')}`;
}

export async function buildProject(project: Project): Promise<Build> {
  const { agents, effects } = await loadInstalled(project);
  return { agents, effects, code: await bundleCode(project), manifest: manifestFor(agents, effects) };
}

/** Mailroom as it was built with this command. */
export function shippedBuild(): Build {
  const read = (name: string): string => readFileSync(join(BUNDLE_FOLDER, name), 'utf8');
  const { agents, effects } = builtIn;
  return { agents, effects, code: read('Code.js'), manifest: JSON.parse(read('appsscript.json')) };
}

/** What a command should run: a fresh build where there is a config, which is announced, and else the shipped one. */
export async function currentBuild(say: (line: string) => void): Promise<Build> {
  const project = findProject();
  if (!project?.config) return shippedBuild();
  const build = await buildProject(project);
  say(`Including the agents and effects of ${project.config}.`);
  return build;
}

/** Writes `dist/apps-script`, and gives its path. A reader never sees half a file, even while another build runs. */
export function writeBuild({ code, manifest }: Build, root: string): string {
  const folder = join(root, 'dist/apps-script');
  const unfinished = join(root, `dist/.${process.pid}.tmp`);
  const files = { 'Code.js': code, 'appsscript.json': `${JSON.stringify(manifest, null, 2)}\n` };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(unfinished, text);
    renameSync(unfinished, join(folder, name));
  }
  return folder;
}
