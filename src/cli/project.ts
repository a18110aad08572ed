import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../core/errors';

/** A folder that has, or can be given, agents in code. */
export interface Project {
  /** A checkout has Mailroom's own source. A package has Mailroom installed. */
  kind: 'checkout' | 'package';
  root: string;
  /** The path of its `mailroom.config.ts`. */
  config: string | undefined;
}

export const AGENT_LIST = 'src/agents/index.ts';
export const CONFIG_FILE = 'mailroom.config.ts';

const CONFIG_FILES = [CONFIG_FILE, 'mailroom.config.mts', 'mailroom.config.js', 'mailroom.config.mjs'];

/** The folder's package.json, or nothing if it has none that can be read. */
export function packageJsonIn(folder: string): Record<string, Record<string, unknown> | undefined> {
  const read = attempt(() => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').replace(/^\uFEFF/, '')));
  return (read.ok && read.value) || {};
}

/** In a workspace the package is installed further up, so being listed is enough. */
function hasMailroom(folder: string): boolean {
  const { dependencies, devDependencies } = packageJsonIn(folder);
  return 'mailroom' in { ...dependencies, ...devDependencies } || existsSync(join(folder, 'node_modules/mailroom'));
}

/** Looks upwards, but not past a package.json: the config is code, and another project's must not be run. */
export function findProject(folder = process.cwd()): Project | undefined {
  const config = CONFIG_FILES.map((name) => join(folder, name)).find(existsSync);
  if (hasMailroom(folder)) return { kind: 'package', root: folder, config };
  if (existsSync(join(folder, AGENT_LIST))) return { kind: 'checkout', root: folder, config };
  if (config) return { kind: 'package', root: folder, config };
  const isTop = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return isTop ? undefined : findProject(dirname(folder));
}
