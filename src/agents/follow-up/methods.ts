import type * as v from 'valibot';
import type { AgentContext } from '../../core/agent';
import { attempt, type Result, success, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import type { Briefing } from '../../core/ports/knowledge';
import type { Model } from '../../core/ports/model';
import { type Prompt, promptText } from '../../core/prompt';
import { topicOf } from '../../knowledge/topic';
import { findAsks } from '../../mail/asks';
import { unlinked, withSourcedLinks } from '../../mail/model-text';
import { firstNameOf } from '../../mail/owner';
import { askAboutEach } from '../../models/each';
import type { Matter } from './decide';
import { plainNudge } from './plain-nudge';
import { buildFollowUpPrompt, type FollowUpData, nudgeSchema, verdictsSchema } from './prompt';

const BATCH_SIZE = 20;
const TOKENS = { verdict: 25, nudge: 400 };

export type Nudge = v.InferOutput<typeof nudgeSchema>;

export interface Methods {
  awaitAnswers(matters: Matter[]): Result<boolean>[];
  writeNudges(matters: Matter[]): Result<Nudge>[];
}

function plainly({ mail }: AgentContext): Methods {
  return {
    awaitAnswers: (matters) =>
      matters.map(({ message, earlier }) =>
        success([...earlier, message].some(({ text }) => findAsks(text).length > 0)),
      ),
    writeNudges: (matters) =>
      matters.map(({ message }) =>
        success({ body: plainNudge({ sent: message, signOffName: firstNameOf(mail.owner()) }), note: '' }),
      ),
  };
}

function byModel(model: Model, briefing: Briefing, { mail, now, timeZone }: AgentContext): Methods {
  const promptFor = (task: FollowUpData['task'], emails: FollowUpData['emails']): Prompt => {
    const owner = mail.owner();
    const messages = emails.map(({ message }) => message);
    const knowledge = briefing.about(topicOf(messages, owner));
    return buildFollowUpPrompt({ task, emails, owner, now, timeZone }, knowledge, briefing.global);
  };
  return {
    awaitAnswers: (matters) =>
      askAboutEach(model, matters, {
        batchSize: BATCH_SIZE,
        question: (batch) => {
          const emails = batch.map(({ id, item }) => ({ id, ...item }));
          const answerTokens = TOKENS.verdict * batch.length;
          return { prompt: promptFor('judge', emails), schema: verdictsSchema, answerTokens };
        },
      }).map((verdict) => attempt(() => unwrap(verdict).awaitsAnswer)),
    // One call each, so that nothing of one correspondent's mail can reach another's nudge.
    writeNudges: (matters) => {
      const prompts = matters.map((matter) => promptFor('nudge', [{ id: 'm1', ...matter }]));
      const answers = model.ask(prompts.map((prompt) => ({ prompt, schema: nudgeSchema, answerTokens: TOKENS.nudge })));
      return zip(prompts, answers).map(([prompt, answer]) =>
        attempt(() => {
          const { body, note } = unwrap(answer);
          return { body: withSourcedLinks(body, [promptText(prompt)]), note: unlinked(note) };
        }),
      );
    },
  };
}

/** Throws when the model or the knowledge cannot be used. */
export function methodsFor(context: AgentContext): Methods {
  const model = context.model();
  return model ? byModel(model, context.briefing(), context) : plainly(context);
}
