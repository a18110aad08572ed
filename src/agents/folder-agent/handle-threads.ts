import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { attempt, type Result, unwrap } from '../../core/errors';
import { last, zip } from '../../core/lists';
import type { AgentProfile } from '../../core/ports/knowledge';
import { siftOrRetry } from '../../core/sift';
import { inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { carryOut, decisionSchema } from './decision';
import { buildFolderAgentPrompt } from './prompt';

const ANSWER_TOKENS = 900;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';

export const unitsToHandle = ({ may }: AgentProfile): number => (may.includes('report') ? 220 : 120);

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
export function handleThreads(profile: AgentProfile, woken: Thread[], context: AgentContext): Effect[] {
  const { mail, now, timeZone } = context;
  const threads = woken.filter((thread) => labelledBy(thread, profile.label ?? ''));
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
  const decided = zip(cases, model.ask(questions)).flatMap(([{ thread, message }, answer]) =>
    answer.ok ? carryOut(profile, thread, message, answer.value, context) : retry(thread, answer.error),
  );
  return [...unread, ...decided];
}
