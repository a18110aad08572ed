import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agents } from '../../app/installed';
import { settingGroups } from '../../app/setting-groups';
import { MailroomError } from '../../core/errors';
import { foldLabelName, labelNameProblem } from '../../core/labels';
import { agentSettings } from '../../core/settings/agent-settings';
import { nameKey } from '../../knowledge/drive/folders';
import { AGENT_LIST, CONFIG_FILE, type Project, packageJsonIn } from '../project';
import {
  checkoutFiles,
  documents,
  EMPTY_CONFIG,
  type Files,
  GIT_IGNORE,
  JEST_CONFIG,
  type Names,
  packageFiles,
  TS_CONFIG,
} from './templates';

export interface Scaffolded {
  written: string[];
  /** What the developer has to do by hand, in files of theirs that were left alone. */
  leftToDo: string[];
}

const LONGEST = 30;
/** These would give `agentSettings`, `defineAgent` and `checkAgent`, which the new files import. */
const IMPORTED = ['agent', 'define', 'check'];

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function taken(id: string, by: string): MailroomError {
  return new MailroomError('rejected', `The name "${id}" is taken by ${by}; choose another. Nothing was written.`);
}

function wordsIn(typed: string): string[] {
  const words = typed
    .normalize('NFKC')
    .trim()
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s_\u2010-\u2014-]+/);
  const id = words.join('-');
  if (/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(id) && id.length <= LONGEST) return words;
  throw new MailroomError(
    'rejected',
    `"${typed}" cannot name an agent; use up to ${LONGEST} of a-z, 0-9 and hyphens, starting with a letter, as in travel-plans.`,
  );
}

/** Throws for a name that is malformed, or that Gmail or a built-in agent has. */
export function namesFrom(typed: string): Names {
  const words = wordsIn(typed);
  const id = words.join('-');
  const problem = labelNameProblem(id);
  if (problem) throw new MailroomError('rejected', `The agent's label takes its name. ${problem}`);
  if (agents.some((agent) => agent.id === id)) throw taken(id, 'a built-in agent');
  if (agents.some(({ labels = [] }) => labels.some(({ name }) => foldLabelName(name) === foldLabelName(id))))
    throw taken(id, "one of Mailroom's labels");

  const pascal = words.map(capitalized).join('');
  const camel = pascal.charAt(0).toLowerCase() + pascal.slice(1);
  return { id, title: capitalized(words.join(' ')), camel, pascal, prefix: words.join('_').toUpperCase() };
}

/** Never overwrites. Gives the paths that it wrote. */
function createFiles(root: string, files: Files): string[] {
  return Object.entries(files).map(([name, text]) => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  });
}

/** Throws if the agent's settings, folders or variable would meet another's. `list` is the code that will import it. */
function checkIsFree({ id, camel, prefix }: Names, root: string, files: Files, list: string): void {
  const declared = settingGroups(agents).flatMap(({ settings }) => settings.map(({ name }) => name));
  const clash = Object.values(agentSettings(prefix)).find(({ name }) => declared.includes(name));
  if (clash) throw taken(id, `the setting ${clash.name}`);
  const namesake = Object.keys(files).find((path) => existsSync(join(root, dirname(path))));
  if (namesake) throw taken(id, dirname(namesake));
  if (IMPORTED.includes(id) || new RegExp(`\\b${camel}Agent\\b`).test(list)) throw taken(id, 'a name in the code');
}

const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** In the order of the folders' names, as the linter wants it. */
function listWith(list: string, { id, camel }: Names): string {
  const lineEnd = lineEndOf(list);
  const lines = list.trimEnd().split(lineEnd);
  const folderIn = (line: string): string => /from '\.\/([^/]+)\//.exec(line)?.[1] ?? '';
  const next = lines.findIndex((line) => folderIn(line).localeCompare(id, 'en', { numeric: true }) > 0);
  lines.splice(next < 0 ? lines.length : next, 0, `export { ${camel}Agent } from './${id}/agent';`);
  return lines.join(lineEnd) + lineEnd;
}

function scaffoldInCheckout(names: Names, root: string): Scaffolded {
  const listPath = join(root, AGENT_LIST);
  const list = readFileSync(listPath, 'utf8');
  const files = checkoutFiles(names);
  checkIsFree(names, root, files, list);
  const created = createFiles(root, files);
  writeFileSync(listPath, listWith(list, names));
  return { written: [...created, listPath], leftToDo: [] };
}

const importOf = ({ id, camel }: Names): string => `import { ${camel}Agent } from './agents/${id}/agent';`;

/** Undefined unless the config has exactly one plain list of agents. */
function configWith(config: string, names: Names): string | undefined {
  const code = config.replace(/\/\*.*?\*\/|\/\/[^\r\n]*/gs, (comment) => ' '.repeat(comment.length));
  const [list, another] = code.matchAll(/\bagents["']?\s*:\s*\[([^[\]]*)\]/g);
  const lastImport = [...code.matchAll(/^\s*import\b[^'"]*(['"]).*?\1;?/gm)].at(-1);
  const importAt = lastImport ? lastImport.index + lastImport[0].length : Number(config.startsWith('\uFEFF'));
  if (!list || another || importAt > list.index) return undefined;

  const lineEnd = lineEndOf(config);
  const entries = list[1]?.trimEnd() ?? '';
  const entryAt = list.index + list[0].indexOf('[') + 1 + entries.length;
  const gap = /\r?\n[ \t]*(?=\S[^\n]*$)/.exec(entries)?.[0] ?? ' ';
  const name = `${names.camel}Agent`;
  const entry = entries === '' ? name : entries.endsWith(',') ? `${gap}${name},` : `,${gap}${name}`;
  const importLine = lastImport ? lineEnd + importOf(names) : importOf(names) + lineEnd;
  return config.slice(0, importAt) + importLine + config.slice(importAt, entryAt) + entry + config.slice(entryAt);
}

/** Writes what Jest, the compiler and git need. A file that the developer has already is theirs to change. */
function setUpTools(root: string): Scaffolded {
  const present = readdirSync(root);
  const textOf = (name: string): string => readFileSync(join(root, name), 'utf8');
  const jestFile = present.find((name) => name.startsWith('jest.config.'));
  const jest = jestFile ? textOf(jestFile) : JSON.stringify(packageJsonIn(root).jest);
  const compiler = present.includes('tsconfig.json') ? textOf('tsconfig.json') : undefined;
  const files: Files = {};
  const leftToDo: string[] = [];

  if (jest === undefined) files['jest.config.json'] = JEST_CONFIG;
  else if (!jest.includes('mailroom')) leftToDo.push('Add "preset": "mailroom" to your Jest configuration.');
  if (compiler === undefined) files['tsconfig.json'] = TS_CONFIG;
  else if (!compiler.includes('mailroom/tsconfig'))
    leftToDo.push(
      'Add "extends": "mailroom/tsconfig" to tsconfig.json, so that agents have no Node or browser globals.',
    );
  if (!present.includes('.gitignore')) files['.gitignore'] = GIT_IGNORE;
  return { written: createFiles(root, files), leftToDo };
}

function scaffoldInPackage(names: Names, { root, config: existing }: Project): Scaffolded {
  const configPath = existing ?? join(root, CONFIG_FILE);
  const config = existing ? readFileSync(existing, 'utf8') : EMPTY_CONFIG;
  const files = packageFiles(names);
  checkIsFree(names, root, files, config);
  const created = createFiles(root, files);
  const tools = setUpTools(root);
  const listed = configWith(config, names);
  if (listed === undefined) {
    const byHand = `Add it to the agents in ${configPath}: ${importOf(names)}`;
    return { written: [...created, ...tools.written], leftToDo: [byHand, ...tools.leftToDo] };
  }
  writeFileSync(configPath, listed);
  return { written: [...created, configPath, ...tools.written], leftToDo: tools.leftToDo };
}

/** Writes a TypeScript agent and its test, and lists it. */
export function scaffoldInProject(names: Names, project: Project): Scaffolded {
  return project.kind === 'checkout' ? scaffoldInCheckout(names, project.root) : scaffoldInPackage(names, project);
}

/** As in Drive, the case of a name does not matter. */
function entryNamed(folder: string, key: string): string | undefined {
  if (!existsSync(folder)) return undefined;
  if (!statSync(folder).isDirectory())
    throw new MailroomError('rejected', `${folder} is a file, where a folder is needed; move it or choose another.`);
  return readdirSync(folder).find((name) => nameKey(name) === key);
}

/** Writes an agent without code into a Mailroom folder, which is made if need be. */
export function scaffoldInFolder(names: Names, folder: string): string[] {
  const parent = join(folder, entryNamed(folder, 'agents') ?? 'agents');
  const namesake = entryNamed(parent, names.id);
  if (namesake) throw taken(names.id, join(parent, namesake));
  return createFiles(join(parent, names.id), documents(names));
}
