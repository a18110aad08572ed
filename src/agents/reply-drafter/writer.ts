import {
  type Address,
  type AgentContext,
  type AgentKnowledge,
  askWithLookUps,
  attempt,
  byteLength,
  clip,
  type Document,
  type Effect,
  findAsks,
  firstNameOf,
  type Language,
  languageToAnswer,
  lazy,
  type Message,
  type Model,
  type Question,
  type Result,
  siftOrRetry,
  skip,
  topicOf,
  unlinked,
  unwrap,
  withSourcedLinks,
  workingTimeSettings,
  writeLetter,
  zip,
} from '../../sdk';
import { type LookUpRequest, lookUp, readAvailability, type Sources } from './evidence';
import { relevantLessons } from './learning/lessons';
import {
  buildReplyDrafterPrompt,
  isTooLong,
  lastReplySchema,
  type ReplyData,
  replySchema,
  unansweredIn,
} from './prompt';
import { type Grounds, gapsIn, linkSources, receiptsFor } from './receipts';
import { type Assignment, type DraftDetails, instructionsFor, type Receipt, withdraw } from './triage';
import { findVoice } from './voice';

/** The executor keeps a draft's details only while they and its text fit in 6,000 bytes. */
const KEPT_BYTES = 5900;
const CHARS = { note: 300, turn: 500, fact: 200, gap: 80, factInReason: 40 };
const MOST = { turns: 10, gaps: 10, factsInReason: 3 };

interface Reply {
  body: string;
  note: string;
}

const isFlagged = ({ source }: Receipt): boolean => source === undefined;

/** When room is short, the sourced facts go first, then the older turns, and the flagged facts last. */
function fitted(text: string, details: DraftDetails): DraftDetails {
  const [receipts, turns] = [[...details.receipts], [...details.turns]];
  const kept = { ...details, receipts, turns };
  const isTooLarge = (): boolean => byteLength(JSON.stringify({ text, details: kept })) > KEPT_BYTES;
  while (!receipts.every(isFlagged) && isTooLarge()) receipts.splice(receipts.map(isFlagged).lastIndexOf(false), 1);
  while (turns.length > 1 && isTooLarge()) turns.shift();
  while (receipts.length > 0 && isTooLarge()) receipts.pop();
  return kept;
}

function warningAbout(receipts: Receipt[]): string {
  const flagged = receipts.filter(isFlagged).map(({ fact }) => `"${clip(fact, CHARS.factInReason)}"`);
  if (flagged.length === 0) return '';
  const more = flagged.length > MOST.factsInReason ? ` and ${flagged.length - MOST.factsInReason} more` : '';
  return ` Check it: no source was found for ${flagged.slice(0, MOST.factsInReason).join(', ')}${more}.`;
}

/** A draft with its receipts or, for an empty body, the reason why there is none. */
function outcomeOf(assignment: Assignment, reply: Reply, grounds: Grounds, reason: string): Effect[] {
  const { thread, message, hasDraft } = assignment;
  const body = withSourcedLinks(reply.body.trim(), linkSources(grounds));
  const note = clip(unlinked(reply.note.trim(), [message]), CHARS.note);
  if (body === '') {
    const outdated = hasDraft ? [] : withdraw(thread, 'A newer message has come.');
    return [...outdated, ...skip(thread, note || 'The model had nothing useful to write.')];
  }

  const receipts = receiptsFor(body, grounds);
  const details = fitted(body, {
    turns: (grounds.data.turns ?? []).slice(-MOST.turns).map((turn) => clip(turn, CHARS.turn)),
    note,
    receipts: receipts.map((receipt) => ({ ...receipt, fact: clip(receipt.fact, CHARS.fact) })),
    gaps: gapsIn(body)
      .slice(0, MOST.gaps)
      .map((gap) => clip(gap, CHARS.gap)),
  });
  const told = [reason + warningAbout(receipts), message.clipped, message.unread].filter(Boolean).join(' ');
  return [{ kind: 'draft', threadId: thread.id, original: message, body, details, reason: told }];
}

const ANSWER_TOKENS = 800;
const ROUNDS_OF_LOOK_UPS = 2;
const SEEN_IN_PART = 'The mail is very long, so the model saw only its start and its end.';

type Wanted = Pick<LookUpRequest, 'lookUps' | 'query'>;
type Answer = Reply & Partial<Wanted>;

/** A reply on its way through the rounds. */
interface Job extends Assignment {
  data: ReplyData;
  knowledge: AgentKnowledge;
  /** Those of the draft being refined. */
  receipts: Receipt[];
}

function begin(assignment: Assignment, voice: Partial<ReplyData>, { briefing }: Sources, context: AgentContext): Job {
  const { thread, message, earlier, audience, hasDraft } = assignment;
  const { mail, memory, now, timeZone } = context;
  const owner = mail.owner();
  const instructions = instructionsFor(thread);
  const refined = hasDraft && instructions.length > 0 ? memory.draft<DraftDetails>(thread.id) : undefined;
  const turns = [...(refined?.details?.turns ?? []), ...instructions];
  const lessons = relevantLessons(message, audience, context);
  const topic = topicOf([message], owner);
  return {
    ...assignment,
    data: { ...voice, message, earlier, owner, now, timeZone, lessons, turns, draft: refined?.text },
    knowledge: briefing.about({ ...topic, texts: [...topic.texts, ...instructions, ...unansweredIn(earlier, owner)] }),
    receipts: refined?.details?.receipts ?? [],
  };
}

function questionFor({ data, knowledge }: Job, isLastRound: boolean, { briefing }: Sources): Question<Answer> {
  const prompt = buildReplyDrafterPrompt({ ...data, isLastRound }, knowledge, briefing.global);
  return { prompt, schema: isLastRound ? lastReplySchema : replySchema, answerTokens: ANSWER_TOKENS };
}

function finish(job: Job, reply: Reply, { briefing }: Sources): Effect[] {
  const { data, knowledge, receipts } = job;
  const { documents: own, passages, skills, instructions, soul } = knowledge;
  const documents = [...own, ...passages, ...briefing.global.documents, ...skills, instructions, soul];
  const grounds = { data, documents: documents.filter((each): each is Document => each !== undefined), receipts };
  const note = isTooLong(job.message) ? `${SEEN_IN_PART} ${reply.note}` : reply.note;
  return outcomeOf(
    job,
    { ...reply, note },
    grounds,
    data.turns?.length ? 'Written as you asked.' : 'The mail needs a reply.',
  );
}

/** An answer with a body is final, whatever else it asks for. */
function wantedBy({ body, lookUps = [], query = '' }: Answer): Wanted | undefined {
  return body.trim() === '' && lookUps.length > 0 ? { lookUps, query } : undefined;
}

function addEvidence(asking: { item: Job; wanted: Wanted }[], sources: Sources): Result<Job>[] {
  const requests = asking.map(({ item, wanted }) => ({ ...item, ...wanted, evidence: item.data.evidence }));
  return zip(asking, lookUp(requests, sources)).map(([{ item }, evidence]) =>
    attempt(() => ({ ...item, data: { ...item.data, evidence: unwrap(evidence) } })),
  );
}

function write(jobs: Job[], model: Model, sources: Sources): Effect[] {
  const results = askWithLookUps(model, jobs, {
    rounds: ROUNDS_OF_LOOK_UPS,
    question: (job, isLastRound) => questionFor(job, isLastRound, sources),
    wanted: wantedBy,
    lookUp: (asking) => addEvidence(asking, sources),
  });
  return siftOrRetry(zip(jobs, results), (_, result) => {
    const { item, answer } = unwrap(result);
    return finish(item, answer, sources);
  }).effects;
}

function modelWriter(model: Model, context: AgentContext): (assignments: Assignment[]) => Effect[] {
  const { mail, settings } = context;
  const working = { hours: settings.get(workingTimeSettings.hours), days: settings.get(workingTimeSettings.days) };
  const sources = { briefing: context.briefing(), mail, availability: lazy(() => readAvailability(working, context)) };
  return (assignments) => {
    const { style, samples, effects } = findVoice(assignments, context);
    const begun = siftOrRetry(samples, (assignment, own) =>
      begin(assignment, { style, samples: own }, sources, context),
    );
    return [...effects, ...begun.effects, ...write(begun.rest, model, sources)];
  };
}

interface OutlineRequest {
  message: Message;
  /** Asked earlier in the thread and still unanswered. */
  earlierQuestions: string[];
  signOffName: string | undefined;
}

const GAP: Record<Language, string> = {
  en: '[Your answer]',
  de: '[Antwort einfügen]',
  fr: '[Votre réponse]',
  es: '[Tu respuesta]',
  it: '[La tua risposta]',
  pt: '[Sua resposta]',
  nl: '[Uw antwoord]',
  ja: '[回答を記入]',
  zh: '[请填写回复]',
};

const QUESTION_CHARS = 400;

/** A reply for the owner to fill in: each question quoted, with a gap under it. */
export function outlineReply({ message, earlierQuestions, signOffName }: OutlineRequest): string {
  const language = languageToAnswer(message);
  const questions = new Set([...earlierQuestions, ...findAsks(message.text).map(({ sentence }) => sentence)]);
  const gap = GAP[language];
  // Square brackets in the outline must mean a gap and nothing else.
  const quote = (question: string): string => clip(question, QUESTION_CHARS).replace(/\[/g, '(').replace(/]/g, ')');
  const paragraphs = questions.size > 0 ? [...questions].map((question) => `> ${quote(question)}\n${gap}`) : [gap];
  return writeLetter({ language, to: addressee(message), paragraphs, signOffName });
}

function addressee({ from, replyTo }: Message): Address {
  const [first] = replyTo;
  return first && !replyTo.some(({ email }) => email === from.email) ? first : from;
}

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
