/** Text by path. */
export type Files = Record<string, string>;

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

// Lines that hold a name leave room for the longest, so that the formatter agrees with every result.

const agent = ({ id, title, camel }: Names, sdk: string): string => `import { defineAgent } from '${sdk}';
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

const settings = (
  { camel, prefix }: Names,
  sdk: string,
): string => `import { agentSettings, wholeNumber } from '${sdk}';

export const ${camel}Settings = {
  ...agentSettings('${prefix}'),
  textChars: wholeNumber('${prefix}_TEXT_CHARS', 4000, [100, 50_000], 'How much mail is read.'),
};
`;

/** The linter wants packages in alphabetical order, and then paths. */
const withValibot = (sdk: string, sdkImport: string): string =>
  sdk.startsWith('.') ? `import * as v from 'valibot';\n${sdkImport}` : `${sdkImport}\nimport * as v from 'valibot';`;

const promptImport = (sdk: string): string => `import {
  type AgentKnowledge,
  clip,
  emailLayer,
  type GlobalKnowledge,
  knowledgeLayers,
  MAIL_IS_DATA,
  type Message,
  type Prompt,
  retrievedLayers,
} from '${sdk}';`;

const prompt = ({ pascal, prefix }: Names, sdk: string): string => `${withValibot(sdk, promptImport(sdk))}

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

const hooks = ({ id, title, camel, pascal }: Names, sdk: string): string => `import {
  type AgentContext,
  batchOf,
  type Effect,
  inOrderOfArrival,
  isMailroomMail,
  labelledBy,
  last,
  type Message,
  skip,
  type Thread,
  topicOf,
  unlinked,
} from '${sdk}';
import { answerSchema, build${pascal}Prompt } from './prompt';
import { ${camel}Settings } from './settings';

export const LABEL = '${id}';

const SUBJECT = '${title}';
const ANSWER_TOKENS = 300;

/** Mails the owner a note on each thread that has just been given the label. */
export function handleThreads(changed: Thread[], context: AgentContext): Effect[] {
  const threads = changed.filter((thread) => labelledBy(thread, LABEL));
  if (threads.length === 0) return [];
  const model = context.model();
  if (!model) return threads.flatMap((thread) => skip(thread, 'This agent needs a model.'));
  const briefing = context.briefing();
  const owner = context.mail.owner();
  const textChars = context.settings.get(${camel}Settings.textChars);
  const reason = \`It was labelled \${context.labelName(LABEL)}.\`;

  const questionAbout = (message: Message) => {
    const knowledge = briefing.about(topicOf([message], owner));
    const prompt = build${pascal}Prompt({ message, textChars }, knowledge, briefing.global);
    return { prompt, schema: answerSchema, answerTokens: ANSWER_TOKENS };
  };

  // Each step fetches for all threads at once. A thread that fails is tried again later, and the others go on.
  const mails = batchOf(threads).stepWith(
    (all) => context.mail.conversations(all.map(({ id }) => id)),
    (thread, messages) => {
      const message = last(inOrderOfArrival(messages, thread));
      return message && !isMailroomMail(message, owner) ? message : [];
    },
  );
  const reports = mails.stepWith(
    (all) => model.ask(all.map(questionAbout)),
    ({ threadId, subject }, { report }): Effect[] => [
      { kind: 'send', subject: SUBJECT, text: \`\${subject}\\n\\n\${unlinked(report)}\`, threadId, reason },
    ],
  );
  return reports.effects;
}
`;

const tests = ({ id, camel }: Names, imports: string): string => `${imports}

const script: ModelScript = (call) =>
  call.schema.properties?.report ? { report: 'It is due on Friday.' } : defaultAnswers(call);

test('a thread that the owner labels is reported to them once', () => {
  const account = sandbox({ script }).setup();
  const mail = account.deliver({ text: 'Please have it ready by Friday.' });
  expect(account.run().sent()).toEqual([]);

  account.owner.label(mail, '${id}');
  account.run(2);
  expect(account.sent()).toMatchObject([{ to: [{ address: OWNER }], text: expect.stringContaining('due on Friday') }]);
});

test('it keeps the order of the layers, changes nothing in a dry run, and survives an interrupted run', () => {
  expect(() => checkAgent(${camel}Agent, { script })).not.toThrow();
});
`;

const FROM_TESTING = 'import { checkAgent, defaultAnswers, type ModelScript, OWNER, sandbox } from';

function agentFiles(names: Names, folder: string, sdk: string): Files {
  return {
    [`${folder}/agent.ts`]: agent(names, sdk),
    [`${folder}/settings.ts`]: settings(names, sdk),
    [`${folder}/prompt.ts`]: prompt(names, sdk),
    [`${folder}/handle-threads.ts`]: hooks(names, sdk),
  };
}

export function checkoutFiles(names: Names): Files {
  const { id, camel } = names;
  const imports = `import { ${camel}Agent } from '../../../src/agents/${id}/agent';
${FROM_TESTING} '../../../src/testing';`;
  return {
    ...agentFiles(names, `src/agents/${id}`, '../../sdk'),
    [`test/agents/${id}/agent.test.ts`]: tests(names, imports),
  };
}

export function packageFiles(names: Names): Files {
  const { id, camel } = names;
  const imports = `import { expect, test } from '@jest/globals';
${FROM_TESTING} 'mailroom/testing';
import { ${camel}Agent } from './agent';`;
  return { ...agentFiles(names, `agents/${id}`, 'mailroom'), [`agents/${id}/agent.test.ts`]: tests(names, imports) };
}

export const EMPTY_CONFIG = `import { defineConfig } from 'mailroom';

export default defineConfig({
  agents: [],
  effects: [],
});
`;

export const JEST_CONFIG = `{
  "preset": "mailroom"
}
`;

/** Tests are left out because their types would bring Node's globals, which an agent must not seem to have. */
export const TS_CONFIG = `{
  "extends": "mailroom/tsconfig",
  "include": ["mailroom.config.ts", "agents"],
  "exclude": ["**/*.test.ts"]
}
`;

export const GIT_IGNORE = 'node_modules/\ndist/\n.mailroom.json\nmailroom-backup-*/\n';

/** An agent without code. */
export const documents = ({ id, title }: Names): Files => ({
  'agent.md': `---
name: ${title}
label: ${id}
when: Mail about ${title.toLowerCase()}
may: report
schedule: Friday at 16:00
---

<!-- "when" tells the categorizer which mail gets the label. "may" takes any of label, archive, draft, report, record, file, notify, task, star and read. -->

You keep track of this mail for {{ owner.name }}. Report only on your schedule.
`,
  'heartbeat.md':
    'List what still needs attention, the most urgent first, with any date or amount as the mail gives it.\n',
});
