// Chooses a label for each new mail: by a rule if one applies, else by the model, else by its wording.

import {
  type AgentContext,
  archiveOnLabel,
  askAboutEach,
  asksOfOwner,
  asksOwner,
  attempt,
  automationOf,
  dependsOnHistory,
  isBroadcast,
  isFromPerson,
  last,
  lookUpSenders,
  type Message,
  type Model,
  namesPerson,
  type Owner,
  openRequestsIn,
  type Result,
  success,
  topicOf,
  unlinked,
  zip,
} from '../../sdk';
import { BUILT_IN_CATEGORIES, ownersCategories, REPLY_NEEDED, REVIEW, SUMMARIZE, shortName } from './labels';
import { type Correction, examplesFor, type Learnt, notesFor } from './learning';
import { endsRequest, type Owed, owesMore } from './owed';
import { buildCategorizerPrompt, verdictsSchema } from './prompt';
import { type Rule, readRuleSet, reasonOf, ruleFor } from './rules';
import { categorizerSettings } from './settings';
import { matchesDescription, sortWithoutModel } from './without-model';

const TOKENS_PER_VERDICT = 70;

export interface Verdict {
  label: string;
  reason: string;
  /** A model read the mail with what came before it. */
  isByModel?: boolean;
}

export interface MailToJudge {
  /** The newest incoming message. */
  message: Message;
  /** Those that came just before it and were neither sorted nor answered, oldest first. */
  earlier: Message[];
  /** What the owner owed this thread before the new mail came. */
  owed?: Owed;
  /** Whether the owner wrote last, and has left nobody waiting. */
  answered: boolean;
}

interface Guidance {
  corrections: Correction[];
  notes: string[];
  batchSize: number;
}

type Judge = (mails: MailToJudge[]) => Result<Verdict>[];

/** Judges again those mails for which `again` gives something to judge, and lets `choose` pick between the verdicts. */
function judgeAgain(
  judged: [MailToJudge, Result<Verdict>][],
  again: (mail: MailToJudge, verdict: Verdict) => MailToJudge | undefined,
  method: Judge,
  choose: (first: Verdict, second: Verdict) => Verdict,
): Result<Verdict>[] {
  const doubts = judged.map(([mail, verdict]) => (verdict.ok ? again(mail, verdict.value) : undefined));
  const seconds = method(doubts.flatMap((mail) => mail ?? []));
  return judged.map(([, first], at) => {
    const second = doubts[at] && seconds.shift();
    if (!second) return first;
    return first.ok && second.ok ? success(choose(first.value, second.value)) : second;
  });
}

function isFromCorrespondents({ message, earlier, owed }: MailToJudge): boolean {
  return [message, ...earlier, ...(owed?.requests ?? [])].every((each) => each.isFromCorrespondent);
}

/** A model can overlook that a mail went to everyone, and cannot know what an unreadable one holds. */
function withSafeguards({ label, reason }: Verdict, message: Message, owner: Owner): Verdict {
  const isForEveryone = (): boolean =>
    !automationOf(message) && isBroadcast(message, owner) && !namesPerson(message.text, owner);
  if (label === REPLY_NEEDED && isForEveryone()) return { label: REVIEW, reason: 'It went to many people at once.' };
  if (label === SUMMARIZE && message.unread && isFromPerson(message)) return { label: REVIEW, reason: message.unread };
  return { label, reason: unlinked(reason, [message]), isByModel: true };
}

function modelAsker(
  model: Model,
  { corrections, notes }: Guidance,
  context: AgentContext,
): (mails: MailToJudge[], batchSize: number) => Result<Verdict>[] {
  const { settings, labels, mail, now, timeZone } = context;
  const briefing = context.briefing();
  const categories = ownersCategories(labels);
  const keys = [...BUILT_IN_CATEGORIES, ...categories.map(({ label }) => label)];
  const schema = verdictsSchema(keys);
  // A key may itself be nested, so only a name that differs from it is shortened.
  const ownersName = (key: string): string =>
    context.labelName(key) === key ? key : shortName(context.labelName(key));
  const names = Object.fromEntries(keys.map((key) => [key, ownersName(key)]));
  const bodyChars = settings.get(categorizerSettings.bodyChars);
  return (mails, batchSize) =>
    mails.length === 0
      ? []
      : askAboutEach(model, mails, {
          batchSize,
          question: (batch) => {
            const owner = mail.owner();
            const emails = batch.map(({ id, item: { message, earlier, owed } }) => ({
              id,
              message,
              earlier,
              stillUnanswered: owed?.label === REPLY_NEEDED,
              openRequest: owed && last(owed.requests),
            }));
            const messages = emails.map(({ message }) => message);
            const learnt = { examples: examplesFor(messages, corrections, mail), notes: notesFor(messages, notes) };
            const prompt = buildCategorizerPrompt(
              { emails, owner, now, timeZone, categories, names, bodyChars, ...learnt },
              briefing.about(topicOf(messages, owner)),
              briefing.global,
            );
            return { prompt, schema, answerTokens: TOKENS_PER_VERDICT * batch.length };
          },
        });
}

/**
 * One mail can tell a model how to label the others in its call. So strangers share no call with the owner's
 * correspondents, and a person's mail is judged again alone before a shared answer may archive it or bury its request.
 */
function byModel(model: Model, guidance: Guidance, context: AgentContext): Judge {
  const ask = modelAsker(model, guidance, context);
  const archives = context.settings.get(archiveOnLabel);
  return (mails) => {
    const owner = context.mail.owner();
    const isAtRisk = ({ message, earlier }: MailToJudge): boolean =>
      [message, ...earlier].some((each) =>
        archives ? isFromPerson(each) : asksOwner(each, owner) && !isBroadcast(each, owner),
      );
    const groups = [mails.filter(isFromCorrespondents), mails.filter((mail) => !isFromCorrespondents(mail))];
    const verdicts = new Map(
      groups.flatMap((group) => {
        const isShared = group.length > 1 && guidance.batchSize > 1;
        const checked = judgeAgain(
          zip(group, ask(group, guidance.batchSize)),
          (mail, { label }) => (isShared && label === SUMMARIZE && isAtRisk(mail) ? mail : undefined),
          (doubted) => ask(doubted, 1),
          (_, alone) => alone,
        );
        return zip(group, checked);
      }),
    );
    return mails.map((mail) => {
      const verdict = verdicts.get(mail) as Result<Verdict>;
      return verdict.ok ? success(withSafeguards(verdict.value, mail.message, owner)) : verdict;
    });
  };
}

function byWording({ labels, mail }: AgentContext): Judge {
  return (mails) =>
    mails.map(({ message }) =>
      attempt(() => {
        const category = ownersCategories(labels).find((each) => matchesDescription(message, each));
        if (category) return { label: category.label, reason: 'Its words match this category.' };
        return sortWithoutModel({
          message,
          owner: mail.owner(),
          knownCorrespondent: message.isFromCorrespondent === true,
        });
      }),
    );
}

function withRules(method: Judge, rules: Rule[], context: AgentContext): Judge {
  return (mails) => {
    const ruled = mails.map((mail) => ({ mail, rule: ruleFor(mail.message, rules) }));
    const judged = method(ruled.flatMap(({ mail, rule }) => (rule ? [] : [mail])));
    return ruled.flatMap(({ rule }) =>
      rule ? [success({ label: rule.label, reason: reasonOf(rule, context) })] : judged.splice(0, 1),
    );
  };
}

/** A request is not hidden by a remark that came after it in the same run: it is then judged by itself. */
function withEarlierRequests(method: Judge, { mail }: AgentContext): Judge {
  const hiddenRequest = (
    { message, earlier }: MailToJudge,
    { label, isByModel = false }: Verdict,
  ): MailToJudge | undefined => {
    if (label === REPLY_NEEDED || earlier.length === 0) return undefined;
    const owner = mail.owner();
    const open = openRequestsIn(earlier, owner).filter(
      (request) => !endsRequest([message], request, { owner, isByModel }),
    );
    const request = last(open.filter((each) => wantsAnswer(each, owner))) ?? last(open);
    return request && { message: request, earlier: [], answered: false };
  };
  return (mails) =>
    judgeAgain(zip(mails, method(mails)), hiddenRequest, method, (newest, request) =>
      owesMore(request.label, newest.label) ? request : newest,
    );
}

function wantsAnswer(message: Message, owner: Owner): boolean {
  return asksOfOwner(message, owner).some(({ wants }) => wants === 'answer');
}

/** Marks the mail of people whom the owner has written to. `matters` says of which messages that is worth a search. */
function withHistory(
  method: Judge,
  matters: (message: Message, count: number) => boolean,
  { mail }: AgentContext,
): Judge {
  return (mails) => {
    const all = mails.flatMap(({ message, earlier, owed }) => [message, ...earlier, ...(owed?.requests ?? [])]);
    const mark = lookUpSenders(
      all.filter((message) => matters(message, mails.length)),
      mail,
    );
    const marked = mails.map(({ message, earlier, owed, answered }) =>
      attempt(() => ({
        message: mark(message),
        earlier: earlier.map(mark),
        owed: owed && { ...owed, requests: owed.requests.map(mark) },
        answered,
      })),
    );
    const judged = method(marked.flatMap((each) => (each.ok ? [each.value] : [])));
    return marked.flatMap((each) => (each.ok ? judged.splice(0, 1) : [each]));
  };
}

/** Rules decide before the model is asked. Throws when the model or the knowledge cannot be used, before any mail is read. */
export function judge(
  context: AgentContext,
  { corrections, ruleSet }: Learnt,
  batchSize = context.settings.get(categorizerSettings.batchSize),
): Judge {
  const model = context.model();
  const { rules, notes } = ruleSet ?? readRuleSet(context, false);
  const method = model ? byModel(model, { corrections, notes, batchSize }, context) : byWording(context);
  // A model needs the history to keep strangers apart, and the plain rules to tell a pitch from a question.
  const needsHistory = (message: Message, count: number): boolean =>
    dependsOnHistory(message) || (model ? count > 1 && batchSize > 1 : !automationOf(message));
  const decide = withEarlierRequests(withRules(withHistory(method, needsHistory, context), rules, context), context);
  return (mails) =>
    zip(mails, decide(mails)).map(([{ answered }, verdict]) =>
      answered && verdict.ok && verdict.value.label === REPLY_NEEDED
        ? success({ label: REVIEW, reason: 'You have already answered.' })
        : verdict,
    );
}
