// Gives a verdict on each new mail: by a rule if one applies, else by the model, else by its wording.

import {
  type AgentContext,
  archiveOnLabel,
  askAboutEach,
  asksOfOwner,
  asksOwner,
  attempt,
  automationOf,
  dependsOnAttachments,
  dependsOnHistory,
  hasDeadline,
  haveSameAuthor,
  isBroadcast,
  isFromPerson,
  isRealMail,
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
  unique,
  unlinked,
  unwrap,
  WHOLE_MAIL_CHARS,
  withDates,
  zip,
} from '../../sdk';
import { dueAfter, dueOf, importanceOf, isAskedDirectly, movedDay } from './importance';
import type { Verdict } from './labels';
import { BUILT_IN_CATEGORIES, isOwed, ownersCategories, REPLY_NEEDED, REVIEW, SUMMARIZE, shortName } from './labels';
import { type Correction, examplesFor, type Learnt, notesFor } from './learning';
import { endsRequest, type Owed, owesMore } from './owed';
import { buildCategorizerPrompt, verdictsSchema } from './prompt';
import { type Rule, readRuleSet, reasonOf, rulingOn } from './rules';
import { describePreference, knownCorrespondents, preferenceFor, preferencesIn, withPreference } from './senders';
import { categorizerSettings } from './settings';
import { matchesDescription, sortWithoutModel } from './without-model';

const TOKENS_PER_VERDICT = 100;
/** A reply of up to this many characters says little without what it answers. */
const SHORT_REPLY = 160;
const CHARS_PER_CALL = 46_000;
const WEIGHT_OF_A_RULE = 8;

export interface MailToJudge {
  /** The newest incoming message. */
  message: Message;
  /** Those that came just before it and were neither sorted nor answered, oldest first. */
  earlier: Message[];
  /** What the owner owed this thread before the new mail came. */
  owed?: Owed;
  /** Whether the owner wrote last, and has left nobody waiting. */
  answered: boolean;
  /** What a short reply answers. */
  inReplyTo?: Message[] | string;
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

/** The newest message first. */
function messagesIn({ message, earlier, owed }: MailToJudge): [Message, ...Message[]] {
  return [message, ...earlier, ...(owed ? owed.requests : [])];
}

function groupOf(mail: MailToJudge): 'correspondents' | 'strangers' {
  const isKnown = messagesIn(mail).every((each) => each.isFromCorrespondent);
  return isKnown ? 'correspondents' : 'strangers';
}

/** A model can overlook that a mail went to everyone, and cannot know what an unreadable one holds. */
function withSafeguards(answer: Verdict, message: Message, context: AgentContext): Verdict {
  const { label, reason, due, importance, topics } = answer;
  const owner = context.mail.owner();
  const facts = { due, importance, topics: unique(topics ?? []) };
  const isForEveryone = (): boolean =>
    !automationOf(message) && isBroadcast(message, owner) && !namesPerson(message.text, owner);
  if (label === REPLY_NEEDED && isForEveryone())
    return { ...facts, label: REVIEW, reason: 'It went to many people at once.' };
  if (label === SUMMARIZE && message.unread && isFromPerson(message))
    return { ...facts, label: REVIEW, reason: message.unread };
  return { ...facts, label, reason: withDates(unlinked(reason, [message]), message, context), isByModel: true };
}

/** A person's mail goes in whole, so long ones share a call with fewer others. */
function sizeThatFits(mails: MailToJudge[], batchSize: number, mostChars: number): number {
  const lengths = mails.map(({ message }) => (isFromPerson(message) ? Math.min(message.text.length, mostChars) : 0));
  let room = CHARS_PER_CALL;
  // Whichever mails end up together, they are no longer than the longest ones.
  const tooMany = lengths
    .sort((a, b) => b - a)
    .findIndex((length) => {
      room -= length;
      return room < 0;
    });
  return tooMany < 0 ? batchSize : Math.min(batchSize, Math.max(1, tooMany));
}

function modelAsker(
  model: Model,
  { corrections, notes }: Guidance,
  context: AgentContext,
): (mails: MailToJudge[], batchSize: number) => Result<Verdict>[] {
  const { settings, labels, mail, now, timeZone } = context;
  const briefing = context.briefing().withPrivate();
  const categories = ownersCategories(labels);
  const keys = [...BUILT_IN_CATEGORIES, ...categories.map(({ label }) => label)];
  const schema = verdictsSchema(categories.map(({ label }) => label));
  // A key may itself be nested, so only a name that differs from it is shortened.
  const ownersName = (key: string): string =>
    context.labelName(key) === key ? key : shortName(context.labelName(key));
  const bodyChars = settings.get(categorizerSettings.bodyChars);
  const personChars = settings.typed(categorizerSettings.bodyChars) ? bodyChars : undefined;
  const preferences = preferencesIn(context.memory);
  const changesFor = (messages: Message[]): string[] =>
    unique(messages.flatMap((message) => preferenceFor(message, preferences) ?? [])).map(
      (preference) =>
        `The owner corrected mail from ${JSON.stringify(preference.source)}: ${describePreference(preference)}.`,
    );
  return (mails, batchSize) =>
    mails.length === 0
      ? []
      : askAboutEach(model, mails, {
          batchSize: sizeThatFits(mails, batchSize, personChars ?? WHOLE_MAIL_CHARS),
          groupOf,
          question: (batch) => {
            const owner = mail.owner();
            const names = Object.fromEntries(keys.map((key) => [key, ownersName(key)]));
            const emails = batch.map(({ id, item: { message, earlier, owed, inReplyTo } }) => ({
              id,
              inReplyTo,
              message,
              earlier,
              stillUnanswered: owed?.label === REPLY_NEEDED,
              openRequest: owed && last(owed.requests),
            }));
            const messages = emails.map(({ message }) => message);
            const learnt = {
              examples: examplesFor(messages, corrections, mail),
              notes: [...notesFor(messages, notes), ...changesFor(messages)],
            };
            const prompt = buildCategorizerPrompt(
              { emails, owner, now, timeZone, categories, names, bodyChars, personChars, ...learnt },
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
    const isShared = (mail: MailToJudge): boolean =>
      guidance.batchSize > 1 && mails.some((other) => other !== mail && groupOf(other) === groupOf(mail));
    const verdicts = judgeAgain(
      zip(mails, ask(mails, guidance.batchSize)),
      (mail, { label }) => (label === SUMMARIZE && isShared(mail) && isAtRisk(mail) ? mail : undefined),
      (doubted) => ask(doubted, 1),
      (_, alone) => alone,
    );
    return zip(mails, verdicts).map(([{ message }, verdict]) =>
      verdict.ok ? success(withSafeguards(verdict.value, message, context)) : verdict,
    );
  };
}

function topicsByWording(message: Message, { labels }: AgentContext): string[] {
  return ownersCategories(labels).flatMap((each) => (matchesDescription(message, each) ? [each.label] : []));
}

function verdictByWording(message: Message, context: AgentContext): Verdict {
  const verdict = sortWithoutModel({
    message,
    owner: context.mail.owner(),
    knownCorrespondent: message.isFromCorrespondent === true,
  });
  const topics = topicsByWording(message, context);
  return topics.length === 0 || isOwed(verdict.label)
    ? { ...verdict, topics }
    : { ...verdict, topics, reason: 'Its words match this category.' };
}

/**
 * A rule that names only a topic leaves open what is owed, and one that names only what is owed leaves the topics open.
 * The wording says, since a rule costs no model call.
 */
function withRules(method: Judge, rules: Rule[], context: AgentContext): Judge {
  return (mails) => {
    const ruled = mails.map((mail) => ({ mail, ...rulingOn(mail.message, rules) }));
    const judged = method(ruled.flatMap(({ mail, deciding }) => (deciding ? [] : [mail])));
    return ruled.flatMap(({ mail: { message }, deciding, label, topics, archives }) => {
      if (!deciding) return judged.splice(0, 1);
      return attempt(() => ({
        label: label ?? (archives ? SUMMARIZE : verdictByWording(message, context).label),
        reason: reasonOf(deciding, context),
        topics: topics.length === 0 && isOwed(label ?? '') ? topicsByWording(message, context) : topics,
        archives,
        isByRule: true,
      }));
    });
  };
}

/** Gives a short reply what it answers: from its own quotation if it has one, which costs no request. */
function withWhatIsAnswered(method: Judge, { mail }: AgentContext): Judge {
  const quotationIn = ({ text, fullText }: Message): string => fullText.replace(text, '').trim();
  const lacksContext = ({ message, earlier }: MailToJudge): boolean =>
    earlier.length === 0 &&
    'in-reply-to' in message.headers &&
    message.text.length <= SHORT_REPLY &&
    isFromPerson(message);
  return (mails) => {
    const bare = mails.filter(lacksContext);
    const unquoted = bare.filter(
      ({ message }) => !/^>|\n\n/m.test(quotationIn(message)) && message.id !== message.threadId,
    );
    const threads = new Map(zip(unquoted, mail.conversations(unquoted.map(({ message }) => message.threadId))));
    return method(
      mails.map((each) => {
        if (!bare.includes(each)) return each;
        const thread = threads.get(each);
        const all = thread?.ok ? thread.value.filter(isRealMail) : [];
        const before = all
          .slice(
            0,
            Math.max(
              0,
              all.findIndex(({ id }) => id === each.message.id),
            ),
          )
          .slice(-2);
        return { ...each, inReplyTo: before.length > 0 ? before : quotationIn(each.message) || undefined };
      }),
    );
  };
}

/** Reads the attachments of mail that cannot be sorted without them. */
function withAttachments(method: Judge, { mail }: AgentContext): Judge {
  return (mails) => {
    const needy = mails
      .map(({ message }) => message)
      .filter((message) => dependsOnAttachments(message, isFromPerson(message)));
    const read = new Map(zip(needy, needy.length > 0 ? mail.withAttachments(needy) : []));
    return method(mails.map((each) => ({ ...each, message: read.get(each.message) ?? each.message })));
  };
}

/** Settles each verdict's due date and importance, whoever gave the label. */
function withFacts(method: Judge, rules: Rule[], context: AgentContext): Judge {
  const { mail, timeZone, memory } = context;
  const preferences = preferencesIn(memory);
  const withDue = (judged: MailToJudge, verdict: Verdict): Verdict & { about: Message } => {
    const [message, ...before] = messagesIn(judged);
    const mayMove = !verdict.isByModel && before.some((each) => haveSameAuthor(message, each, mail.owner()));
    const due =
      (mayMove && movedDay(message, timeZone)) || dueOf([message, ...before], verdict, mail.owner(), timeZone);
    return { ...verdict, due, about: verdict.about || message };
  };
  return (mails) => {
    const dated = zip(mails, method(mails)).map(([each, verdict]) => attempt(() => withDue(each, unwrap(verdict))));
    // Only here can the owner's history with a sender make a mail important, so only here is it worth a search.
    const undecided = dated.flatMap((result) => {
      if (!result.ok) return [];
      const { about, label, due, importance, isLookedUp } = result.value;
      return !isLookedUp && due && importance !== 'high' && isOwed(label) && isAskedDirectly(about, mail.owner())
        ? [about]
        : [];
    });
    const mark = lookUpSenders(undecided, mail, knownCorrespondents(context));
    return dated.map((result) =>
      attempt(() => {
        const verdict = unwrap(result);
        const about = mark(verdict.about);
        const weighed = { ...verdict, about, ...importanceOf(about, verdict, mail.owner()) };
        const preferred = withPreference(weighed, preferenceFor(about, preferences));
        const { isImportant } = rulingOn(about, rules);
        return isImportant
          ? { ...preferred, importance: 'high', weight: weighed.weight + WEIGHT_OF_A_RULE, isByRule: true }
          : preferred;
      }),
    );
  };
}

/** A model saw both mails at once. The wording of each says only its own part, so their facts are joined. */
function joinVerdicts(newest: Verdict, request: Verdict): Verdict {
  const chosen = owesMore(request.label, newest.label) ? request : newest;
  if (newest.isByModel || !isOwed(request.label)) return chosen;
  const { importance, weight } = request.importance === 'high' ? request : chosen;
  return { ...chosen, importance, weight, due: dueAfter(request.due, newest) };
}

/** A request is not hidden by a remark or an "Any news?" that came after it in the same run: it is then judged by itself. */
function withEarlierRequests(method: Judge, { mail }: AgentContext): Judge {
  const hiddenRequest = (
    { message, earlier }: MailToJudge,
    { label, isByModel = false }: Verdict,
  ): MailToJudge | undefined => {
    const isAsking = label === REPLY_NEEDED;
    if ((isAsking && isByModel) || earlier.length === 0) return undefined;
    const owner = mail.owner();
    const open = openRequestsIn(earlier, owner).filter(
      (request) => !endsRequest([message], request, { owner, isByModel }),
    );
    const request =
      last(open.filter((each) => (isAsking ? hasDeadline(each.text) : wantsAnswer(each, owner)))) ?? last(open);
    return request && { message: request, earlier: [], answered: false };
  };
  return (mails) => judgeAgain(zip(mails, method(mails)), hiddenRequest, method, joinVerdicts);
}

function wantsAnswer(message: Message, owner: Owner): boolean {
  return asksOfOwner(message, owner).some(({ wants }) => wants === 'answer');
}

/** Marks the mail of people whom the owner has written to. `matters` says of which messages that is worth a search. */
function withHistory(
  method: Judge,
  matters: (message: Message, count: number) => boolean,
  context: AgentContext,
): Judge {
  const isKnown = knownCorrespondents(context);
  return (mails) => {
    const all = mails.flatMap(messagesIn);
    const mark = lookUpSenders(
      all.filter((message) => matters(message, mails.length)),
      context.mail,
      isKnown,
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
    return marked.map((each) =>
      attempt(() => {
        const { message } = unwrap(each);
        const verdict = unwrap(judged.shift() as Result<Verdict>);
        return { ...verdict, about: message, isLookedUp: matters(message, mails.length) };
      }),
    );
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
  const method: Judge = model
    ? withWhatIsAnswered(byModel(model, { corrections, notes, batchSize }, context), context)
    : (mails) => mails.map(({ message }) => attempt(() => verdictByWording(message, context)));
  // A model needs the history to keep strangers apart, and the plain rules to tell a pitch from a question.
  const needsHistory = (message: Message, count: number): boolean =>
    dependsOnHistory(message) || (model ? count > 1 && batchSize > 1 : !automationOf(message));
  const label = withRules(withHistory(method, needsHistory, context), rules, context);
  const decide = withEarlierRequests(withAttachments(withFacts(label, rules, context), context), context);
  return (mails) =>
    zip(mails, decide(mails)).map(([{ answered }, verdict]) =>
      answered && verdict.ok && verdict.value.label === REPLY_NEEDED
        ? success({
            ...verdict.value,
            label: REVIEW,
            reason: 'You have already answered.',
            due: undefined,
            importance: 'normal',
            // The model did not find that nothing is owed, so an earlier task stands.
            isByModel: false,
          })
        : verdict,
    );
}
