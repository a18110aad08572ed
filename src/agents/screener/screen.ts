// Decides which mail is a cold pitch. Code first rules out all that must never be screened, whatever a model says.

import {
  type AgentContext,
  addressedAs,
  askAboutEach,
  attempt,
  automationOf,
  batchOf,
  type Cues,
  categoriesIn,
  type Effect,
  fold,
  hasCue,
  isForwardSubject,
  isInDomain,
  isOwnAddress,
  isOwnersLabelling,
  isRealMail,
  labelledBy,
  last,
  lazy,
  lessonsIn,
  type Message,
  matchesRule,
  type Owner,
  organisationOf,
  type Result,
  readConversations,
  readsLikePitch,
  type Search,
  soleMessageOf,
  success,
  type Thread,
  topicOf,
  unique,
  unlinked,
  unwrap,
  without,
  zip,
} from '../../sdk';
import { buildScreenerPrompt, verdictSchema } from './prompt';

export const SCREENED = 'screened';
/** What the sorter may give a pitch. */
export const SORTED_AS = ['summarize', 'review', 'reply_needed', 'todo'];

/** The sender wants to buy, or has bought. */
const ENQUIRY: Cues = [
  /\b(?:we|i)(?:'d| would|'re| are| am|'m)? (?:like|love|want|wish|need|looking|hoping|planning) to (?:buy|order|purchase|stock|hire you|book (?:you|a table)|place an order)|\b(?:my|our) (?:order|booking|invoice|refund)\b/,
  /\b(?:send|give|get) (?:us|me) (?:a |an |your )?(?:\w+ )?(?:quot(?:e|ation)|estimate|price ?list|prices|pricing|rates|samples?)\b|\bdo you (?:offer|sell|ship|deliver|supply|stock)\b|\b(?:what|how much) (?:do|would) you charge|\brequest for (?:a )?(?:quot|proposal)/,
  /\b(?:mochten?|wurden?) .{0,60}\b(?:bestellen|kaufen|beziehen)\b|\buns .{0,30}\b(?:angebot|preisliste)\b|\b(?:souhait|voudr|aimer)\w+ (?:\w+ )?(?:commander|acheter)|\b(?:vos tarifs|nous envoyer un devis)\b|\b(?:quisiera|queremos|gustaria) (?:comprar|pedir|encargar)|\b(?:sus precios|enviarnos un presupuesto)\b|見積.{0,8}(?:お願い|いただ)|(?:購入|注文|仕入れ)(?:を検討|したい)/,
];

/** Someone sent the sender here, or they have met the owner. */
const INTRODUCTION: Cues = [
  /\b(?:sent|pointed|directed|steered) (?:me|us) (?:your way|(?:over )?to(?:wards?)? you|in your direction)|\b(?:intro(?:duction)?|referral) (?:via|from|through|by)\b|\bmutual (?:friend|contact|colleague|acquaintance)|\bon (?:\S+ ){1,2}(?:recommendation|suggestion)\b/,
  /\b(?:suggested|recommended|said|told me) (?:that )?(?:i|we|to) (?:should )?(?:reach out|get in touch|contact|write|e-?mail|talk)|\b(?:referred (?:me|us)|referred (?:to you )?by|gave me your|got your (?:\w+ ){1,2}from|put (?:us|me|you) in touch|introduc(?:e you|ing you|ed us))\b|\b(?:we|you and i) (?:met|spoke|talked)\b|\b(?:meeting|met) you (?:at|last|on)\b/,
  /\b(?:auf empfehlung|empfohlen|kennengelernt|de la part de|m'a (?:conseille|recommande|donne vos)|sommes rencontre\w*|de parte de|me (?:recomendo|dio (?:tu|su))|nos conocimos)\b|ご紹介(?:で|いただ|を受け)|名刺交換/,
];

/** Customers describe their firms in a seller's words. With no model to tell them apart, any of these is doubt enough. */
const DOUBT: Cues = [
  /\b(?:buy(?:ing)?|purchas\w+|order(?:ing)?|sourc(?:e|ing)) (?:\w+ ){0,3}(?:from you|your)\b|\b(?:an?|first|trial|bulk) order\b|\b(?:hir(?:e|ing)|book(?:ing)?|commission|engage|invite|pay) you\b|\b(?:stock|resell|carry|licen[sc]e) your\b|\b(?:bestellen|commander|acheter|comprar)\b|購入|注文/,
  /\b(?:can|could|would|will|do) you (?!be\b|like\b|want\b|mind\b|point\b|spare\b|have (?:\w+ ){0,2}(?:time|\d+|min))|\bhave you (?:a|any|got)\b|\b(?:what|how much) (?:is|are|does) your?\b/,
  /\b(?:we|i|us)(?:'re|'m| are| am| still| would)* (?:need|want|buy|looking for|searching|interested in|thinking of|love an?)\b|\byour (?:\w+ )?(?:prices?|terms|range|catalog(?:ue)?|quote)\b|\bwholesale\b/,
  /\byou (?:asked|said|mentioned|requested|stopped|visited|signed up|called|wrote|were looking)\b|\bas (?:discussed|promised|requested|agreed)\b|\b(?:thought|thinks|says|said|suggested|suggests|recommended|mentioned|told me|passed on)\b/,
  /\b(?:apply|applying|application|my (?:cv|resume)|job advert|vacancy|internship|interview|journalist|reporter|writing (?:about|a piece|a story))\b/,
  /\b(?:konn(?:t)?en|liefern|bieten) sie\b|\b(?:suchen?|sucht|brauchen|benotigen|hat mir|meinte|bewerbung)\b|\b(?:pouvez|pourriez|livrez|proposez)-vous|\b(?:(?:re)?cherch(?:e|ons)|m'a|candidature)\b|\b(?:podri(?:a|an|as|ais)|pueden|buscamos|necesitamos|me (?:dijo|hablo|paso))\b|(?:御社|貴社)の(?:商品|製品)|教えて|卸|応募/,
];

const INTRO_SUBJECT = /\b(?:intro(?:duction)?|referr\w+|via|[ei]nquiry|anfrage|vorstellung|presentacion)\b|<>|紹介/;
/** A name, known by its capital, that stands between the sender and the owner. */
const GO_BETWEEN =
  /\b(?!We\b|They\b|It\b|Th(?:is|at)\b)\p{Lu}\p{Ll}+ (?:\w+ed|sent|gave|put|spoke|speaks) (?:me|us|your?|highly)\b|\b(?:[Vv]ia|[Tt]hrough|(?:friend|colleague|client) of|(?:heard|learned|learnt) (?:\w+ ){0,3}from|(?:spoke|speaking|talked|talking) (?:to|with)|[Yy]our (?:friend|colleague)) \p{Lu}/u;
/** Two of a seller's phrases also turn up in wanted mail. */
const CUES_TO_ARCHIVE = 3;

function isPlainlyPitch(message: Message): boolean {
  const words = `${message.subject}. ${message.text}`;
  const isInDoubt = hasCue(fold(words), DOUBT) || INTRO_SUBJECT.test(fold(message.subject)) || GO_BETWEEN.test(words);
  return readsLikePitch(message, CUES_TO_ARCHIVE) && !isInDoubt;
}

/** A stranger's plain letter to the owner alone. Mail from a form speaks for someone else, and a forward for another. */
function isLetterToOwner(message: Message, owner: Owner): boolean {
  const { from, to, cc, replyTo, subject, labels, unread } = message;
  const automation = automationOf(message);
  const isPassedOn = replyTo.some(
    ({ email }) => email !== from.email && !isInDomain(email, organisationOf(from.email) ?? ''),
  );
  const outsiders = [...to, ...cc].filter(
    ({ email }) => !isOwnAddress(email, owner) && !isInDomain(email, from.email.split('@')[1] ?? ''),
  );
  return (
    labels.includes('INBOX') &&
    !labels.includes('STARRED') &&
    from.email !== '' &&
    !unread &&
    // A tool that sends pitches adds a newsletter's headers, so there the wording must agree.
    (automation === undefined || (automation === 'newsletter' && readsLikePitch(message))) &&
    !isPassedOn &&
    !isForwardSubject(subject) &&
    (outsiders.length === 0 || (addressedAs(message, owner) === 'to-alone' && cc.length === 0))
  );
}

function isFromColleague({ from }: Message, owner: Owner): boolean {
  const domains = [owner, ...owner.identities].flatMap(({ email }) => organisationOf(email) ?? []);
  return isOwnAddress(from.email, owner) || domains.some((domain) => isInDomain(from.email, domain));
}

/** The newest message, if one stranger wrote the whole thread and nothing in it speaks against screening. */
function candidateIn(conversation: Message[], owner: Owner): Message | undefined {
  const messages = conversation.filter(isRealMail);
  const message = last(messages);
  if (!message || messages.some(({ from }) => from.email !== message.from.email)) return undefined;
  const words = fold(messages.map(({ subject, text }) => `${subject} ${text}`).join(' '));
  const isWanted = hasCue(words, ENQUIRY) || hasCue(words, INTRODUCTION);
  // A changed subject moves a reply to a thread of its own, but it still quotes the owner.
  const quotesOwner = [owner, ...owner.identities].some(({ email }) =>
    message.fullText.slice(message.text.length).toLowerCase().includes(`${email}> wrote`),
  );
  return isLetterToOwner(message, owner) && !isFromColleague(message, owner) && !isWanted && !quotesOwner
    ? message
    : undefined;
}

const ADDRESS_OR_DOMAIN = /[^\s<>():;,"'`*[\]]*@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;

/** Every address and `@domain` in the screener's memory.md, however the line is worded. */
function sendersLetThrough(context: AgentContext): string[] {
  return lessonsIn(context.lessons()).flatMap(({ text }) => text.toLowerCase().match(ADDRESS_OR_DOMAIN) ?? []);
}

/** Whether the owner has written to each sender, or to anyone in the sender's organisation. */
function areKnown(messages: Message[], { mail }: AgentContext): Result<boolean>[] {
  const circleOf = ({ from }: Message): string => organisationOf(from.email) ?? from.email;
  const circles = unique(messages.map(circleOf));
  const searches = circles.map((to): Search => ({ label: 'SENT', to }));
  const found = new Map(zip(circles, mail.search(searches, 1)));
  return messages.map((message) => attempt(() => unwrap(found.get(circleOf(message)) ?? success([])).length > 0));
}

const TOKENS_PER_VERDICT = 80;

/** Why each is a cold pitch, or undefined. Each has a call of its own, so that no mail can have another archived. */
function judge(messages: Message[], context: AgentContext): Result<string | undefined>[] {
  const model = context.model();
  if (!model) return messages.map((each) => success(isPlainlyPitch(each) ? 'It reads like a cold pitch.' : undefined));
  const [briefing, owner] = [context.briefing(), context.mail.owner()];
  const verdicts = askAboutEach(model, messages, {
    batchSize: 1,
    question: (batch) => {
      const emails = batch.map(({ id, item }) => ({ id, message: item }));
      const knowledge = briefing.about(
        topicOf(
          batch.map(({ item }) => item),
          owner,
        ),
      );
      const prompt = buildScreenerPrompt({ emails, owner }, knowledge, briefing.global);
      return { prompt, schema: verdictSchema, answerTokens: TOKENS_PER_VERDICT };
    },
  });
  return zip(messages, verdicts).map(([message, verdict]) => {
    // A mail that the model will not judge is in doubt, and stays.
    if (!verdict.ok) return verdict.error.code === 'unanswered' ? success(undefined) : verdict;
    const { kind, sure, reason } = verdict.value;
    return success(kind === 'cold_pitch' && sure ? `A cold pitch. ${unlinked(reason, [message])}`.trim() : undefined);
  });
}

/** A screened thread's note. */
export interface Screening {
  at: number;
  /** The label that the sorter gave, which comes back if the owner lets the mail through. */
  was: string;
}

/** The label that the sorter has just given, unless the owner has had a hand in the thread. */
export function sortedAs(thread: Thread): string | undefined {
  if (thread.changes.some(isOwnersLabelling)) return undefined;
  return SORTED_AS.find((label) => labelledBy(thread, label) === 'agent');
}

/** `justLetThrough` are senders whom memory.md does not name yet. */
export function screen(threads: Thread[], justLetThrough: string[], context: AgentContext): Effect[] {
  const { mail, now } = context;
  const topics = without(categoriesIn(context.labels), SORTED_AS);
  const wanted = lazy(() => [
    ...[...justLetThrough, ...sendersLetThrough(context)].map((source) => ({ source })),
    ...context.rules(),
  ]);
  const toRead = (thread: Thread): { threadId: string; messageIds?: string[] } => ({
    threadId: thread.id,
    messageIds: soleMessageOf(thread),
  });
  return batchOf(threads)
    .step((thread) => {
      const label = sortedAs(thread);
      const inHand = last(mail.alreadyRead?.(thread.id) ?? []);
      const { isByRule, importance } = context.matter(thread.id) ?? {};
      const hasTopic = thread.labels.some((each) => topics.includes(each));
      const isRuledOut =
        isByRule || hasTopic || importance === 'high' || (inHand && !candidateIn([inHand], mail.owner()));
      return label && !isRuledOut ? { thread, label } : [];
    })
    .stepWith(
      (jobs) =>
        readConversations(
          jobs.map(({ thread }) => toRead(thread)),
          mail,
        ),
      (job, conversation) => {
        const message = candidateIn(conversation, mail.owner());
        return message && !wanted().some((rule) => matchesRule(message, rule)) ? { ...job, message } : [];
      },
    )
    .stepWith(
      (jobs) =>
        areKnown(
          jobs.map(({ message }) => message),
          context,
        ),
      (job, isKnown) => (isKnown ? [] : job),
    )
    .stepWith(
      (jobs) =>
        judge(
          jobs.map(({ message }) => message),
          context,
        ),
      ({ thread, label }, reason): Effect[] => {
        if (reason === undefined) return [];
        const target = toRead(thread);
        return [
          { kind: 'label', ...target, add: [SCREENED], remove: [label], reason },
          { kind: 'archive', ...target, reason },
          { kind: 'note', threadId: thread.id, value: { at: now, was: label } satisfies Screening },
        ];
      },
    ).effects;
}
