import type { AgentContext } from '../../core/agent';
import type { Effect } from '../../core/effects';
import { firstNameOf } from '../../mail/owner';
import { unansweredIn } from './conversation';
import { modelWriter } from './model-writer';
import { outcomeOf } from './outcome';
import { outlineReply } from './outline';
import { type Assignment, instructionsFor } from './triage';

const NEEDS_A_MODEL = 'Following an instruction takes a model. Mailroom is set to use none, so this is the outline.';

function outlined(assignment: Assignment, { mail, now, timeZone }: AgentContext): Effect[] {
  const { thread, message, earlier } = assignment;
  const owner = mail.owner();
  const earlierQuestions = unansweredIn(earlier, owner);
  const body = outlineReply({ message, earlierQuestions, signOffName: firstNameOf(owner) });
  const note = instructionsFor(thread).length > 0 ? NEEDS_A_MODEL : '';
  const grounds = { data: { message, earlier, owner, now, timeZone }, documents: [], receipts: [] };
  return outcomeOf(assignment, { body, note }, grounds, 'An outline to fill in, made without a model.');
}

/** Throws when the model, the knowledge or a setting cannot be used, before any mail has been read. */
export function replyWriter(context: AgentContext): (assignments: Assignment[]) => Effect[] {
  const model = context.model();
  if (model) return modelWriter(model, context);
  return (assignments) => assignments.flatMap((assignment) => outlined(assignment, context));
}
