import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { attempt, type Result, unwrap } from '../../core/errors';
import { last, zip } from '../../core/lists';
import { holdsDraftBy } from '../../core/own-draft';
import type { AgentProfile } from '../../core/ports/knowledge';
import { promptText } from '../../core/prompt';
import { siftOrRetry } from '../../core/sift';
import { inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import type { Message } from '../../mail/message';
import { unlinked, withSourcedLinks } from '../../mail/model-text';
import { isMailroomMail } from '../../mail/own-mail';
import { carryOut, decisionSchema } from './decision';
import { withdrawSpentDrafts } from './drafts';
import { buildFolderAgentPrompt } from './prompt';

const ANSWER_TOKENS = 900;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';

const UNITS = { handling: 120, reporting: 220, tidying: 100 };

const isToHandle = ({ label = '' }: AgentProfile, thread: Thread): boolean => labelledBy(thread, label) !== undefined;

export function unitsToHandle(profile: AgentProfile, thread: Thread): number {
  const tidying = holdsDraftBy(profile.id, thread) ? UNITS.tidying : 0;
  if (!isToHandle(profile, thread)) return tidying;
  return tidying + (profile.may.includes('report') ? UNITS.reporting : UNITS.handling);
}

function newestMessages(threads: Thread[], { mail }: AgentContext): Result<Message | undefined>[] {
  const newest = zip(threads, mail.outlines(threads.map(({ id }) => id))).map(([thread, outline]) =>
    attempt(() => last(inOrderOfArrival(unwrap(outline), thread))?.id),
  );
  const ids = newest.flatMap((id) => (id.ok && id.value ? [id.value] : []));
  const read = new Map(zip(ids, mail.messages(ids)));
  return newest.map((id) =>
    attempt(() => {
      const message = read.get(unwrap(id) ?? '');
      return message && unwrap(message);
    }),
  );
}

/** One call for each thread, so that nothing of one correspondent's mail can reach another's draft. */
function decideAbout(profile: AgentProfile, threads: Thread[], context: AgentContext): Effect[] {
  const { mail, now, timeZone } = context;
  if (threads.length === 0 || context.may.length === 0) return [];
  const model = context.model();
  if (!model) return threads.flatMap((thread) => skip(thread, NEEDS_A_MODEL));
  const briefing = context.briefing();
  const memory = context.lessons();
  const owner = mail.owner();

  const newest = zip(
    threads.map((thread) => ({ thread })),
    newestMessages(threads, context),
  );
  const { effects: unread, rest: cases } = siftOrRetry(newest, ({ thread }, result) => {
    const message = unwrap(result);
    return message && !isMailroomMail(message, owner) ? { thread, message } : [];
  });
  const questions = cases.map(({ thread, message }) => {
    const data = { emails: [{ id: 'm1', message, labels: thread.labels }], owner, now, timeZone, memory };
    const prompt = buildFolderAgentPrompt(data, briefing.about(topicOf([message], owner)), briefing.global);
    return { prompt, schema: decisionSchema(profile, context), answerTokens: ANSWER_TOKENS };
  });
  const decided = zip(zip(cases, questions), model.ask(questions)).flatMap(([[{ thread, message }, asked], answer]) => {
    if (!answer.ok) return retry(thread, answer.error);
    const body = withSourcedLinks(answer.value.body ?? '', [promptText(asked.prompt)]);
    const reason = unlinked(answer.value.reason, [message]);
    return carryOut(profile, thread, message, { ...answer.value, body, reason }, context);
  });
  return [...unread, ...decided];
}

export function handleThreads(profile: AgentProfile, woken: Thread[], context: AgentContext): Effect[] {
  const labelled = woken.filter((thread) => isToHandle(profile, thread));
  const decided = decideAbout(profile, labelled, context);
  const redrafted = decided.flatMap((effect) => (effect.kind === 'draft' ? [effect.threadId] : []));
  const others = woken.filter(({ id }) => !redrafted.includes(id));
  return [...withdrawSpentDrafts(profile, others, context), ...decided];
}
