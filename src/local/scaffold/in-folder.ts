import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MailroomError } from '../../core/errors';
import { nameKey } from '../../knowledge/drive/mailroom-folder';
import { createFiles, type Files } from './files';
import { type Names, taken } from './names';

const documents = ({ id, title }: Names): Files => ({
  'agent.md': `---
name: ${title}
label: ${id}
when: Mail about ${title.toLowerCase()}
may: report
schedule: Friday at 16:00
---

<!-- "when" tells the categorizer which mail gets the label. "may" takes any of label, archive, draft and report. -->

You keep track of this mail for {{ owner.name }}. Report only on your schedule.
`,
  'heartbeat.md':
    'List what still needs attention, the most urgent first, with any date or amount as the mail gives it.\n',
});

/** As in Drive, the case of a name does not matter. */
function entryNamed(folder: string, key: string): string | undefined {
  if (!existsSync(folder)) return undefined;
  if (!statSync(folder).isDirectory())
    throw new MailroomError('rejected', `${folder} is a file, where a folder is needed; move it or choose another.`);
  return readdirSync(folder).find((name) => nameKey(name) === key);
}

/** Writes an agent without code into a Mailroom folder, which is made if need be. */
export function scaffoldInFolder(names: Names, folder: string): string[] {
  const agents = join(folder, entryNamed(folder, 'agents') ?? 'agents');
  const namesake = entryNamed(agents, names.id);
  if (namesake) throw taken(names.id, join(agents, namesake));
  return createFiles(join(agents, names.id), documents(names));
}
