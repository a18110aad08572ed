import type { Files } from './files';
import type { Names } from './names';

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
