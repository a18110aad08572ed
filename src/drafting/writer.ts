import type { AgentContext } from '../core/agent';
import type { Batch } from '../core/batches';
import type { ModelTest, SampleMail } from '../core/cards';
import { type Effect, skip } from '../core/effects';
import { attempt, existing, orElse, type Result, unwrap } from '../core/errors';
import { zip } from '../core/lists';
import { type Answered, askWithLookUps } from '../core/look-ups';
import { withDates } from '../core/mail-time';
import type { AgentKnowledge, Briefing, Document, Topic } from '../core/ports/knowledge';
import type { Model, Question } from '../core/ports/model';
import { workingTimeSettings } from '../core/working-time';
import { lastThatFit, lessonsIn } from '../knowledge/lessons';
import { topicOf } from '../knowledge/topic';
import { findAsks } from '../mail/asks';
import { attachmentTexts, unreadNotice } from '../mail/attachments';
import type { Address, Message, Owner } from '../mail/message';
import { unlinked, withSourcedLinks } from '../mail/model-text';
import { firstNameOf } from '../mail/owner';
import { languageToAnswer, writeLetter } from '../mail/phrases';
import { clip, hasQuestionMark } from '../mail/text';
import { calendarReader, type LookUpRequest, lookUp, proposesTime, type Sources, textsNamingDays } from './evidence';
import { ANSWER_GAP, fillGaps, withoutAnswers } from './gaps';
import {
  asksPutTo,
  buildReplyDrafterPrompt,
  isTooLong,
  lastReplySchema,
  type ReplyData,
  replySchema,
  unansweredIn,
} from './prompt';
import {
  type DraftDetails,
  detailsOf,
  linkSources,
  type Material,
  type Receipt,
  shorten,
  warningAbout,
} from './receipts';
import { type Assignment, decline, instructionsFor } from './triage';
import { findVoice } from './voice';

// From a reply to its effects

const NOTE_CHARS = 300;

interface Written {
  body: string;
  note: string;
}

type Refined = Pick<DraftDetails, 'turns' | 'receipts'> & { text: string };

/** A draft with its receipts or, for an empty body, the reason why there is none. */
function effectsOf(assignment: Assignment, reply: Written, material: Material, reason: string): Effect[] {
  const { drafter, thread, message, hasDraft } = assignment;
  const body = withSourcedLinks(reply.body.trim(), linkSources(material));
  const note = clip(withDates(unlinked(reply.note.trim(), [message]), message, material.data), NOTE_CHARS);
  if (body === '') {
    const why = note || 'The model had nothing useful to write.';
    return hasDraft ? skip(thread, why) : decline(drafter, thread, why, 'A newer message has come.');
  }

  const details = { ...detailsOf(body, note, material), unread: unreadNotice(message) };
  const told = [reason + warningAbout(details.receipts), message.clipped, details.unread ?? message.unread]
    .filter(Boolean)
    .join(' ');
  return [{ kind: 'draft', threadId: thread.id, original: message, body, details, shorten, reason: told }];
}

/** The draft that the owner's instruction is about. A long one is stored only in part, and is read from Gmail. */
function draftBeingRefined({ thread, hasDraft }: Assignment, { mail, memory }: AgentContext): Refined | undefined {
  const kept = hasDraft && instructionsFor(thread).length > 0 ? memory.draft<DraftDetails>(thread.id) : undefined;
  if (!kept) return undefined;
  const { turns = [], receipts = [], chars = 0 } = kept.details ?? {};
  const [whole] = existing(mail.messages(chars > kept.text.length ? [thread.draft?.messageId ?? ''] : []));
  return { turns, receipts, text: whole?.fullText.slice(0, chars) ?? kept.text };
}

// With a model

const ANSWER_TOKENS = 800;
const ROUNDS_OF_LOOK_UPS = 2;
const SEEN_IN_PART =
  'The mail is very long, so the model saw only its start and its end, and the requests and dates between.';

type Wanted = Pick<LookUpRequest, 'lookUps' | 'query'>;
type Answer = Written & Partial<Wanted>;

/** A reply on its way through the rounds. */
interface Job extends Assignment {
  data: ReplyData;
  knowledge: AgentKnowledge;
  /** Those of the draft being refined. */
  receipts: Receipt[];
}

const MEMORY_BYTES = 4000;

function latestLessons(context: AgentContext): string[] {
  return lastThatFit(
    lessonsIn(context.lessons()).map(({ entry }) => entry),
    MEMORY_BYTES,
  );
}

const MOST_QUESTIONS_SEARCHED = 4;

/** One word in common is too little for most prompts, but may be all that a question shares with its answer. */
function knowledgeFor(topic: Topic, questions: string[], briefing: Briefing): AgentKnowledge {
  const knowledge = briefing.about(topic);
  const whole = [...briefing.global.documents, ...knowledge.documents].map(({ source }) => source);
  const passages = [...knowledge.passages];
  for (const question of questions.slice(0, MOST_QUESTIONS_SEARCHED)) {
    const [best] = briefing.search({ ...topic, texts: [question] });
    if (best && !whole.includes(best.source) && !passages.some(({ text }) => text === best.text)) passages.push(best);
  }
  return { ...knowledge, passages };
}

function begin(assignment: Assignment, voice: Partial<ReplyData>, sources: Sources, context: AgentContext): Job {
  const { drafter, thread, message, earlier, later, audience, envelope } = assignment;
  const { mail, now, timeZone } = context;
  const owner = mail.owner();
  const instructions = instructionsFor(thread);
  const refined = draftBeingRefined(assignment, context);
  const turns = [...(refined?.turns ?? []), ...instructions];
  const lessons = drafter.lessons?.(message, audience, context) ?? latestLessons(context);
  const topic = topicOf([message], owner);
  const texts = [...topic.texts, ...instructions, ...unansweredIn(earlier, owner), ...attachmentTexts(message)];
  // Looking now saves the call in which the model would ask for it.
  const evidence = proposesTime(message, timeZone)
    ? { availability: sources.availability(textsNamingDays(assignment)) }
    : undefined;
  const conversation = { message, earlier, later, envelope, owner, now, timeZone };
  return {
    ...assignment,
    data: { ...voice, ...conversation, hasOwnJob: !drafter.isGeneral, lessons, turns, evidence, draft: refined?.text },
    knowledge: knowledgeFor({ ...topic, texts }, asksPutTo(owner, message), sources.briefing),
    receipts: refined?.receipts ?? [],
  };
}

function questionFor({ data, knowledge }: Job, isLastRound: boolean, { briefing }: Sources): Question<Answer> {
  const prompt = buildReplyDrafterPrompt({ ...data, isLastRound }, knowledge, briefing.global);
  // A rewrite must have room for all of the draft.
  const answerTokens = ANSWER_TOKENS + Math.floor((data.draft?.length ?? 0) / 1000) * 400;
  return { prompt, schema: isLastRound ? lastReplySchema : replySchema, answerTokens };
}

const passagesAbout =
  (briefing: Briefing, message: Message, owner: Owner): Material['search'] =>
  (text) =>
    briefing.search({ ...topicOf([message], owner), texts: [text] });

function finish(job: Job, reply: Written, { briefing }: Sources): Effect[] {
  const { data, knowledge, receipts } = job;
  const { documents: own, passages, skills, instructions, soul } = knowledge;
  const documents = [...own, ...passages, ...briefing.global.documents, ...skills, instructions, soul];
  const search = passagesAbout(briefing, job.message, data.owner);
  const material = {
    data,
    documents: documents.filter((each): each is Document => each !== undefined),
    instructions,
    receipts,
    search,
  };
  const note = isTooLong(job.message) ? `${SEEN_IN_PART} ${reply.note}` : reply.note;
  return effectsOf(
    job,
    { ...reply, note },
    material,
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

function askModel(jobs: Job[], model: Model, sources: Sources): Result<Answered<Job, Answer>>[] {
  return askWithLookUps(model, jobs, {
    rounds: ROUNDS_OF_LOOK_UPS,
    question: (job, isLastRound) => questionFor(job, isLastRound, sources),
    wanted: wantedBy,
    lookUp: (asking) => addEvidence(asking, sources),
  });
}

type Writer = (assignments: Batch<Assignment>) => Effect[];

function modelWriter(model: Model, context: AgentContext): Writer {
  const { mail, settings } = context;
  const working = { hours: settings.get(workingTimeSettings.hours), days: settings.get(workingTimeSettings.days) };
  const sources = { briefing: context.briefing(), mail, availability: calendarReader(working, context) };
  return (assignments) => {
    const voice = findVoice(assignments.items, context);
    const written = assignments
      .stepWith(
        () => voice.samples,
        (assignment, samples) => begin(assignment, { style: voice.style, samples }, sources, context),
      )
      .stepWith(
        (jobs) => askModel(jobs, model, sources),
        (_, { item, answer }) => finish(item, answer, sources),
      );
    return [...voice.effects, ...written.effects];
  };
}

/** The self-test's check that the owner's model can write a reply at all. */
export function draftSample({ ask, ...sample }: SampleMail): ReturnType<ModelTest['run']> {
  const data = { ...sample, earlier: [], isLastRound: true };
  const prompt = buildReplyDrafterPrompt(data, { documents: [], passages: [], skills: [] }, { documents: [] });
  const { body } = ask({ prompt, schema: lastReplySchema, answerTokens: ANSWER_TOKENS });
  return body.trim() === ''
    ? { passed: false, detail: 'The model wrote no reply to a sample question. Try a stronger model.' }
    : { passed: true, detail: 'The model answered a sample question.' };
}

// Without a model

interface TemplateRequest {
  message: Message;
  /** What it asks of the owner. By default, all that it asks. */
  questions?: string[];
  /** Asked earlier in the thread and still unanswered. */
  earlierQuestions: string[];
  signOffName: string | undefined;
}

const QUESTION_CHARS = 400;
const MOST_FROM_FILES = 8;

/** A reply for the owner to fill in: each question quoted, with a gap under it. */
export function templateReply(request: TemplateRequest): string {
  const { message, earlierQuestions, signOffName } = request;
  const asked = request.questions ?? findAsks(message.text).map(({ sentence }) => sentence);
  const language = languageToAnswer(message);
  const questions = new Set([...earlierQuestions, ...asked]);
  const gap = ANSWER_GAP[language];
  // Square brackets in the outline must mean a gap and nothing else.
  const quote = (question: string): string => clip(question, QUESTION_CHARS).replace(/\[/g, '(').replace(/]/g, ')');
  const paragraphs = questions.size > 0 ? [...questions].map((question) => `> ${quote(question)}\n${gap}`) : [gap];
  return writeLetter({ language, to: addressee(message), paragraphs, signOffName });
}

function addressee({ from, replyTo }: Message): Address {
  const [first] = replyTo;
  return first && !replyTo.some(({ email }) => email === from.email) ? first : from;
}

const NO_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';
const NEEDS_A_MODEL = 'Following an instruction takes a model. Mailroom is set to use none, so it can only fill gaps.';

function outlineFor({ message, earlier }: Assignment, owner: Owner): string {
  const inFiles = attachmentTexts(message)
    .flatMap(findAsks)
    .map(({ sentence }) => sentence)
    .filter(hasQuestionMark);
  const questions = [...asksPutTo(owner, message), ...inFiles.slice(0, MOST_FROM_FILES)];
  return templateReply({
    message,
    questions,
    earlierQuestions: unansweredIn(earlier, owner),
    signOffName: firstNameOf(owner),
  });
}

/** Writes an outline, or puts the owner's answers into the draft's gaps. */
function draftWithoutModel(assignment: Assignment, context: AgentContext): Effect[] {
  const { drafter, thread, message, earlier } = assignment;
  const { mail, now, timeZone } = context;
  const owner = mail.owner();
  const instruction = instructionsFor(thread).join('\n');
  const wish = withoutAnswers(instruction);
  const refined = wish === instruction ? undefined : draftBeingRefined(assignment, context);
  if (!refined && !drafter.isGeneral) return skip(thread, NO_MODEL);

  const turns = refined ? [...refined.turns, instruction] : [];
  const body = refined ? fillGaps(refined.text, instruction) : outlineFor(assignment, owner);
  // An outline needs no knowledge, so a source that cannot be read costs only the hints.
  const briefing = orElse(undefined, () => context.briefing());
  const search = briefing ? passagesAbout(briefing, message, owner) : () => [];
  const data = { message, earlier, owner, now, timeZone, turns };
  const material = { data, documents: [], receipts: refined?.receipts ?? [], search };
  const reason = refined ? 'Filled in with your answers.' : 'An outline to fill in, made without a model.';
  return effectsOf(assignment, { body, note: wish ? NEEDS_A_MODEL : '' }, material, reason);
}

/** Throws when the model, the knowledge or a setting cannot be used, before any mail has been read. */
export function replyWriter(context: AgentContext): Writer {
  const model = context.model();
  if (model) return modelWriter(model, context);
  return (assignments) => assignments.step((assignment) => draftWithoutModel(assignment, context)).effects;
}
