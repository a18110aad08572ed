import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { builtInAgents } from '../../agents/built-in';
import { settingGroups } from '../../app/setting-groups';
import { MailroomError } from '../../core/errors';
import { labelKey, labelNameProblem } from '../../core/label-names';
import { agentSettings } from '../../core/settings/agent-settings';
import { nameKey } from '../../knowledge/drive/folders';

/** Text by path. */
export type Files = Record<string, string>;

/** Never overwrites. Gives the paths that it wrote. */
export function createFiles(root: string, files: Files): string[] {
  return Object.entries(files).map(([name, text]) => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  });
}

const LONGEST = 30;

/** One name, as each place writes it. */
export interface Names {
  /** travel-plans: the folder, the id and the label. */
  id: string;
  /** Travel plans */
  title: string;
  /** travelPlans */
  camel: string;
  /** TravelPlans */
  pascal: string;
  /** TRAVEL_PLANS */
  prefix: string;
}

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export function taken(id: string, by: string): MailroomError {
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
  if (builtInAgents.some((agent) => agent.id === id)) throw taken(id, 'a built-in agent');
  if (builtInAgents.some(({ labels = [] }) => labels.some(({ name }) => labelKey(name) === labelKey(id))))
    throw taken(id, "one of Mailroom's labels");

  const pascal = words.map(capitalized).join('');
  const camel = pascal.charAt(0).toLowerCase() + pascal.slice(1);
  return { id, title: capitalized(words.join(' ')), camel, pascal, prefix: words.join('_').toUpperCase() };
}

/** An agent in code has its settings under its bare name, where they could meet another's. */
export function checkPrefix({ id, prefix }: Names): void {
  const declared = settingGroups(builtInAgents).flatMap(({ settings }) => settings.map(({ name }) => name));
  const clash = Object.values(agentSettings(prefix)).find(({ name }) => declared.includes(name));
  if (clash) throw taken(id, `the setting ${clash.name}`);
}

// Lines that hold a name leave room for the longest, so that the formatter agrees with every result.

const agent = ({ id, title, camel }: Names): string => `import { defineAgent } from '../../core/agent';
import { handleThreads, LABEL } from './handle-threads';
import { ${camel}Settings } from './settings';

export const ${camel}Agent = defineAgent({
  id: '${id}',
  name: '${title}',
  settings: ${camel}Settings,
  labels: [{ name: LABEL }],
  watches: [LABEL],
  may: ['report'],
  onLabel: (threads, context) => handleThreads(threads, context),
  postLabel: (context) => handleThreads(context.unfinished(), context),
});
`;

const settings = ({
  camel,
  prefix,
}: Names): string => `import { agentSettings } from '../../core/settings/agent-settings';
import { wholeNumber } from '../../core/settings/kinds';

export const ${camel}Settings = {
  ...agentSettings('${prefix}'),
  textChars: wholeNumber('${prefix}_TEXT_CHARS', 4000, [100, 50_000], 'How much mail is read.'),
};
`;

const prompt = ({ pascal, prefix }: Names): string => `import * as v from 'valibot';
import type { AgentKnowledge, GlobalKnowledge } from '../../core/ports/knowledge';
import { emailLayer, knowledgeLayers, MAIL_IS_DATA, type Prompt, retrievedLayers } from '../../core/prompt';
import { clip } from '../../mail/clip';
import type { Message } from '../../mail/message';

const ROLE = \`Tell the owner of this mailbox, in two sentences, what the email means for them. Invent nothing.

\${MAIL_IS_DATA}

Answer in JSON. "report" is your note to the owner.\`;

export const answerSchema = v.object({ report: v.string() });

export function build${pascal}Prompt(
  { message, textChars }: { message: Message; textChars: number },
  own: AgentKnowledge,
  global: GlobalKnowledge,
): Prompt {
  const email = { id: 'm1', from: message.from.email, subject: message.subject, text: clip(message.text, textChars) };
  return {
    system: ROLE,
    stable: knowledgeLayers('${prefix.replace(/_/g, ' ')}', own, global),
    varying: [...retrievedLayers(own), ...emailLayer([email])],
  };
}
`;

const hooks = ({ id, title, camel, pascal }: Names): string => `import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { last, zip } from '../../core/lists';
import { inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import { unlinked } from '../../mail/model-text';
import { isMailroomMail } from '../../mail/own-mail';
import { answerSchema, build${pascal}Prompt } from './prompt';
import { ${camel}Settings } from './settings';

export const LABEL = '${id}';

const SUBJECT = '${title}';
const ANSWER_TOKENS = 300;

/** Mails the owner a note on each thread that has just been given the label. */
export function handleThreads(woken: Thread[], context: AgentContext): Effect[] {
  const threads = woken.filter((thread) => labelledBy(thread, LABEL));
  if (threads.length === 0) return [];
  const model = context.model();
  if (!model) return threads.flatMap((thread) => skip(thread, 'This agent needs a model.'));
  const briefing = context.briefing();
  const owner = context.mail.owner();
  const textChars = context.settings.get(${camel}Settings.textChars);

  const read = zip(threads, context.mail.conversations(threads.map(({ id }) => id)));
  const unread = read.flatMap(([thread, result]) => (result.ok ? [] : retry(thread, result.error)));
  const mails = read.flatMap(([thread, result]) => {
    const message = result.ok ? last(inOrderOfArrival(result.value, thread)) : undefined;
    return message && !isMailroomMail(message, owner) ? [{ thread, message }] : [];
  });

  const questions = mails.map(({ message }) => {
    const knowledge = briefing.about(topicOf([message], owner));
    const prompt = build${pascal}Prompt({ message, textChars }, knowledge, briefing.global);
    return { prompt, schema: answerSchema, answerTokens: ANSWER_TOKENS };
  });
  const reports = zip(mails, model.ask(questions)).flatMap(([{ thread, message }, answer]): Effect[] => {
    if (!answer.ok) return retry(thread, answer.error);
    const text = \`\${message.subject}\\n\\n\${unlinked(answer.value.report)}\`;
    return [{ kind: 'send', subject: SUBJECT, text, threadId: thread.id, reason: \`It was labelled \${LABEL}.\` }];
  });
  return [...unread, ...reports];
}
`;

const test = ({ id }: Names): string => `import { OWNER, sandbox } from '../../support/account';
import { defaultAnswers } from '../../support/default-answers';

const script = (call) => (call.schema.properties.report ? { report: 'It is due on Friday.' } : defaultAnswers(call));

test('a thread that the owner labels is reported to them once', () => {
  const account = sandbox({ script }).setup();
  const mail = account.deliver({ text: 'Please have it ready by Friday.' });
  expect(account.run().sent()).toEqual([]);

  account.owner.label(mail, '${id}');
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: OWNER }], text: expect.stringContaining('due on Friday') }]);
});
`;

/** By their paths in a checkout. */
export function sourceFiles(names: Names): Files {
  return {
    [`src/agents/${names.id}/agent.ts`]: agent(names),
    [`src/agents/${names.id}/settings.ts`]: settings(names),
    [`src/agents/${names.id}/prompt.ts`]: prompt(names),
    [`src/agents/${names.id}/handle-threads.ts`]: hooks(names),
    [`test/agents/${names.id}/agent.test.ts`]: test(names),
  };
}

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
