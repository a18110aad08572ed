import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { MailroomError } from '../../core/errors';
import { createFiles } from './files';
import { checkPrefix, type Names, taken } from './names';
import { sourceFiles } from './source-files';

const LIST = 'src/agents/index.ts';
/** These would give `agentSettings` and `defineAgent`, which the new files import. */
const IMPORTED = ['agent', 'define'];

function checkoutAround(directory: string): string {
  if (existsSync(join(directory, LIST))) return directory;
  if (dirname(directory) !== directory) return checkoutAround(dirname(directory));
  throw new MailroomError(
    'not-found',
    'This is not a checkout of Mailroom. Run the command in one, or give --folder DIR for an agent without code.',
  );
}

/** In the order of the folders' names, as the linter wants it. */
function withLine(list: string, { id, camel }: Names): string {
  const lineEnd = list.includes('\r\n') ? '\r\n' : '\n';
  const lines = list.trimEnd().split(lineEnd);
  const folderIn = (line: string): string => /from '\.\/([^/]+)\//.exec(line)?.[1] ?? '';
  const next = lines.findIndex((line) => folderIn(line).localeCompare(id, 'en', { numeric: true }) > 0);
  lines.splice(next < 0 ? lines.length : next, 0, `export { ${camel}Agent } from './${id}/agent';`);
  return lines.join(lineEnd) + lineEnd;
}

/** Writes a TypeScript agent and its test, and lists it. Gives the paths as seen from `directory`. */
export function scaffoldInCheckout(names: Names, directory: string): string[] {
  const { id, camel } = names;
  const root = checkoutAround(directory);
  const listPath = join(root, LIST);
  const list = readFileSync(listPath, 'utf8');

  checkPrefix(names);
  const namesake = [`src/agents/${id}`, `test/agents/${id}`].find((path) => existsSync(join(root, path)));
  if (namesake) throw taken(id, namesake);
  if (IMPORTED.includes(id) || list.includes(` ${camel}Agent `)) throw taken(id, 'a name in the code');

  const created = createFiles(root, sourceFiles(names));
  writeFileSync(listPath, withLine(list, names));
  return [...created, listPath].map((path) => relative(directory, path));
}
