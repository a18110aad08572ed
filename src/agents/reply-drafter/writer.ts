import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { zip } from '../../core/lists';
import { topicOf } from '../../knowledge/topic';
import { outlineReply } from './outline';
import { buildReplyDrafterPrompt, replySchema } from './prompt';
import { type Assignment, instructionFor, withdraw } from './triage';

const ANSWER_TOKENS = 800;

function drafted({ thread, message }: Assignment, body: string, reason: string): Effect[] {
  return [{ kind: 'draft', threadId: thread.id, original: message, body, reason }];
}

/** Throws when the model or the knowledge cannot be used, before any mail has been read. */
export function replyWriter(context: AgentContext): (assignments: Assignment[]) => Effect[] {
  const { mail, now, timeZone } = context;
  const model = context.model();
  if (!model) {
    return (assignments) =>
      assignments.flatMap((assignment) => {
        const signOffName = mail.owner().name.split(' ')[0];
        const body = outlineReply({ message: assignment.message, earlierQuestions: [], signOffName });
        return drafted(assignment, body, 'An outline to fill in, made without a model.');
      });
  }

  const briefing = context.briefing();
  return (assignments) => {
    const owner = mail.owner();
    const questions = assignments.map(({ thread, message, earlier }) => {
      const data = { message, earlier, owner, now, timeZone, instruction: instructionFor(thread) };
      const prompt = buildReplyDrafterPrompt(data, briefing.about(topicOf([message], owner)), briefing.global);
      return { prompt, schema: replySchema, answerTokens: ANSWER_TOKENS };
    });
    return zip(assignments, model.ask(questions)).flatMap(([assignment, answer]) => {
      const { thread } = assignment;
      if (!answer.ok) return retry(thread, answer.error);
      const { body, note } = answer.value;
      if (body.trim() !== '') return drafted(assignment, body.trim(), 'The mail needs a reply.');
      return [
        ...withdraw(thread, 'A newer message has come.'),
        ...skip(thread, note || 'The model had nothing useful to write.'),
      ];
    });
  };
}
