// Follows a page of the manual as a reader would. An `sh` block is run, and a `text` block holds lines that it must have
// printed. Any other block is a file, whose name ends the paragraph before it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { marked } from 'marked';

/** Gives what the command printed. */
type Runner = (command: string, folder: string) => string | Promise<string>;

/** Neither a developer's own model key nor the settings of the npm script that started this may reach a command. */
export const CLEAN_ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/_API_KEY$|^npm_config_local/.test(name))),
  FORCE_COLOR: '0',
  // Keeps npx from fetching a program that the install should have brought.
  npm_config_yes: 'false',
};

/** Gives both of its outputs, and throws unless it succeeds. */
export function run(command: string, folder: string): string {
  const { status, stdout, stderr, error } = spawnSync(command, {
    cwd: folder,
    env: CLEAN_ENV,
    shell: true,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`"${command}" ended with ${error ?? status}:\n${stdout}\n${stderr}`);
  return stdout + stderr;
}

/** The part of a page under one `##` heading. */
export function sectionOf(page: string, heading: string): string {
  const section = page.split(/^## /m).find((part) => part.startsWith(`${heading}\n`));
  if (section === undefined) throw new Error(`The page has no section "${heading}".`);
  return section;
}

/** A terminal wraps and aligns its lines, so only the words are compared. */
const wordsOf = (text: string): string => text.trim().replace(/\s+/g, ' ');

function save(text: string, introduction: string, folder: string): void {
  const name = /`([^`]+)`:$/.exec(introduction)?.[1];
  if (!name) throw new Error(`No file is named at the end of "${introduction}".`);
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), `${text}\n`);
}

/** Gives the folder in which the reader ends up. */
export async function follow(markdown: string, start: string, runner: Runner = run): Promise<string> {
  let folder = start;
  let paragraph = '';
  let printed: string | undefined;
  for (const token of marked.lexer(markdown)) {
    if (token.type === 'paragraph') paragraph = token.text;
    if (token.type !== 'code') continue;
    const lines: string[] = token.text.split('\n');
    if (token.lang === 'sh') {
      printed = '';
      for (const command of lines.map((line) => line.replace(/\s+#.*/, ''))) {
        if (command.startsWith('cd ')) folder = resolve(folder, command.slice('cd '.length));
        else printed += await runner(command, folder);
      }
    } else if (token.lang === 'text') {
      const missing = lines.find((line) => !wordsOf(printed ?? '').includes(wordsOf(line)));
      if (missing) throw new Error(`The page promises "${missing}", but this was printed:\n${printed}`);
    } else save(token.text, paragraph, folder);
  }
  if (printed === undefined) throw new Error('The page has no commands to run.');
  return folder;
}
