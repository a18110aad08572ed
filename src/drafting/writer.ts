import type { AgentContext } from '../core/agent';
import type { Batch } from '../core/batches';
import type { ModelTest, SampleMail } from '../core/cards';
import { type Effect, skip, withdrawDraftBy } from '../core/effects';
import { attempt, type Result, unwrap } from '../core/errors';
import { zip } from '../core/lists';
import { type Answered, askWithLookUps } from '../core/look-ups';
import { withDates } from '../core/mail-time';
import type { AgentKnowledge, Document } from '../core/ports/knowledge';
import type { Model, Question } from '../core/ports/model';
import { workingTimeSettings } from '../core/working-time';
import { lastThatFit, lessonsIn } from '../knowledge/lessons';
import { topicOf } from '../knowledge/topic';
import { findAsks } from '../mail/asks';
import { attachmentTexts, unreadNotice } from '../mail/attachments';
import type { Language } from '../mail/language';
import type { Address, Message } from '../mail/message';
import { unlinked, withSourcedLinks } from '../mail/model-text';
import { firstNameOf } from '../mail/owner';
import { languageToAnswer, writeLetter } from '../mail/phrases';
import { clip, hasQuestionMark } from '../mail/text';
import { calendarReader, type LookUpRequest, lookUp, proposesTime, type Sources, textsNamingDays } from './evidence';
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
import { type Assignment, type Drafter, instructionsFor } from './triage';
import { findVoice } from './voice';

// From a reply to its effects

const NOTE_CHARS = 300;

interface Written {
  body: string;
  note: string;
}

/** A draft with its receipts or, for an empty body, the reason why there is none. */
function effectsOf(assignment: Assignment, reply: Written, material: Material, reason: string): Effect[] {
  const { drafter, thread, message, hasDraft } = assignment;
  const body = withSourcedLinks(reply.body.trim(), linkSources(material));
  const note = clip(withDates(unlinked(reply.note.trim(), [message]), message, material.data), NOTE_CHARS);
  if (body === '') {
    const outdated = hasDraft ? [] : withdrawDraftBy(drafter.agent, thread, 'A newer message has come.');
    return [...outdated, ...skip(thread, note || 'The model had nothing useful to write.')];
  }

  const details = detailsOf(body, note, material);
  const told = [reason + warningAbout(details.receipts), message.clipped, unreadNotice(message) ?? message.unread]
    .filter(Boolean)
    .join(' ');
  return [{ kind: 'draft', threadId: thread.id, original: message, body, details, shorten, reason: told }];
}

// With a model

const ANSWER_TOKENS = 800;
const ROUNDS_OF_LOOK_UPS = 2;
const SEEN_IN_PART = 'The mail is very long, so the model saw only its start, its requests and its dates.';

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

function begin(assignment: Assignment, voice: Partial<ReplyData>, sources: Sources, context: AgentContext): Job {
  const { drafter, thread, message, earlier, later, audience, envelope, hasDraft } = assignment;
  const { mail, memory, now, timeZone } = context;
  const owner = mail.owner();
  const instructions = instructionsFor(thread);
  const refined = hasDraft && instructions.length > 0 ? memory.draft<DraftDetails>(thread.id) : undefined;
  const turns = [...(refined?.details?.turns ?? []), ...instructions];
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
    knowledge: sources.briefing.about({ ...topic, texts }),
    receipts: refined?.details?.receipts ?? [],
  };
}

function questionFor({ data, knowledge }: Job, isLastRound: boolean, { briefing }: Sources): Question<Answer> {
  const prompt = buildReplyDrafterPrompt({ ...data, isLastRound }, knowledge, briefing.global);
  return { prompt, schema: isLastRound ? lastReplySchema : replySchema, answerTokens: ANSWER_TOKENS };
}

function finish(job: Job, reply: Written, { briefing }: Sources): Effect[] {
  const { data, knowledge, receipts } = job;
  const { documents: own, passages, skills, instructions, soul } = knowledge;
  const documents = [...own, ...passages, ...briefing.global.documents, ...skills, instructions, soul];
  const material = { data, documents: documents.filter((each): each is Document => each !== undefined), receipts };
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
const MOST_FROM_FILES = 8;

/** A reply for the owner to fill in: each question quoted, with a gap under it. */
export function templateReply(request: TemplateRequest): string {
  const { message, earlierQuestions, signOffName } = request;
  const asked = request.questions ?? findAsks(message.text).map(({ sentence }) => sentence);
  const language = languageToAnswer(message);
  const questions = new Set([...earlierQuestions, ...asked]);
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

const NO_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';
const NEEDS_A_MODEL = 'Following an instruction takes a model. Mailroom is set to use none, so this is the outline.';

function draftFromTemplate(assignment: Assignment, { mail, now, timeZone }: AgentContext): Effect[] {
  const { thread, message, earlier } = assignment;
  const owner = mail.owner();
  const earlierQuestions = unansweredIn(earlier, owner);
  const inFiles = attachmentTexts(message)
    .flatMap(findAsks)
    .filter(({ sentence }) => hasQuestionMark(sentence));
  const questions = [
    ...asksPutTo(owner, message),
    ...inFiles.slice(0, MOST_FROM_FILES).map(({ sentence }) => sentence),
  ];
  const body = templateReply({ message, questions, earlierQuestions, signOffName: firstNameOf(owner) });
  const note = instructionsFor(thread).length > 0 ? NEEDS_A_MODEL : '';
  const material = { data: { message, earlier, owner, now, timeZone }, documents: [], receipts: [] };
  return effectsOf(assignment, { body, note }, material, 'An outline to fill in, made without a model.');
}

/** Throws when the model, the knowledge or a setting cannot be used, before any mail has been read. */
export function replyWriter({ isGeneral }: Drafter, context: AgentContext): Writer {
  const model = context.model();
  if (model) return modelWriter(model, context);
  const write = (assignment: Assignment): Effect[] =>
    isGeneral ? draftFromTemplate(assignment, context) : skip(assignment.thread, NO_MODEL);
  return (assignments) => assignments.step(write).effects;
}
