// Answers a question: by a model whose every claim is checked against its source, or else with the best passages.

import {
  type AgentContext,
  type AgentKnowledge,
  attempt,
  clip,
  findFacts,
  fold,
  hasCode,
  localTime,
  supportIn,
  unlinked,
  unwrap,
} from '../../sdk';
import { findQuotation, type Part, QUOTE_CHARS, type Source, tokensOf } from './passages';
import { type AskData, answerSchema, buildAskPrompt, type Claim, lastAnswerSchema } from './prompt';
import { type Query, readQuestion } from './query';
import { type Focus, type Research, startResearch } from './research';

export interface Inquiry extends Focus {
  question: string;
  earlier?: AskData['earlier'];
}

/** All of its texts are free of links. */
export interface Citation {
  /** What the model concluded from it. Without one, the quotation speaks for itself. */
  claim?: string;
  /** Newer mail says otherwise. */
  isOutdated?: boolean;
  quote: string;
  /** The message's, or the document's name. */
  subject: string;
  /** Who wrote it and when, and the attachment if it stands in one. */
  origin: string;
  messageId?: string;
  threadId?: string;
}

export interface Answer {
  /** Code's own words, before the citations. Empty when claims say it all. */
  lead: string;
  /** Best first. */
  citations: Citation[];
  /** What could not be read or used. */
  warnings: string[];
}

const MOST_CITATIONS = 5;
const MOST_NEW_TERMS = 6;
const UNFOUNDED = "model's answer could not be found in your mail, so it is left out.";
/** For each round, the share of the remaining Gmail units that it may read with. */
const ROUNDS = [0.55, 0.5, 1];
const SHOWN = { sources: 10, chars: 1400, parts: 3 };
/** Below this share of the question's weight, a match is called weak. */
const FAIR_COVERAGE = 0.4;

function cite({ title, message }: Source, { text, file, isHistory }: Part, { timeZone }: AgentContext): Citation {
  const plain = (words: string, chars: number): string => clip(unlinked(words, message ? [message] : []), chars);
  const origin = message && [
    message.from.name || message.from.email,
    localTime(message.date, timeZone).date,
    file && `in ${file}`,
    isHistory && 'quoting older mail',
  ];
  return {
    quote: plain(text, 2 * QUOTE_CHARS),
    subject: message ? plain(title, 200) : title,
    origin: origin ? plain(origin.filter(Boolean).join(', '), 200) : 'Your knowledge',
    messageId: message?.id,
    threadId: message?.threadId,
  };
}

type Found = Omit<Answer, 'warnings'>;

function describeSearch({ searched, unmatched }: Research): string {
  const listed = (words: Set<string>): string => unlinked([...words].map((word) => `"${word}"`).join(', '));
  const missing = unmatched.size > 0 ? ` No mail has ${listed(unmatched)}.` : '';
  return searched.size > 0 ? ` Searched for ${listed(searched)}.${missing}` : '';
}

const nothingFound = (research: Research): Found => ({
  lead: `Nothing was found that answers this.${describeSearch(research) || ' Name a person, a subject or a time.'}`,
  citations: [],
});

function bestPassages(research: Research, context: AgentContext): Found {
  const [ranked, ranker] = [research.ranked(), research.ranker()];
  const citations: Citation[] = [];
  for (const source of ranked) {
    if (citations.length === MOST_CITATIONS) break;
    const citation = cite(source, ranker.passages(source, QUOTE_CHARS)[0] ?? { text: source.title }, context);
    // A forward, or a reply that quotes it, would show the same words again.
    if (!citations.some(({ quote }) => quote === citation.quote)) citations.push(citation);
  }
  if (citations.length === 0) return nothingFound(research);
  const isFair = ranked.slice(0, MOST_CITATIONS).some(({ coverage }) => coverage >= FAIR_COVERAGE);
  const lead = isFair ? 'These passages match best.' : 'Nothing matches well. These passages come nearest.';
  return { lead: lead + describeSearch(research), citations };
}

// Checking what a model says.

/** An apostrophe inside a word neither opens nor closes a quotation. */
const QUOTED = /["“„«「『]([^"“”«»「」]+)["”“»」』]|(?:^|[^\p{sc=Latin}\d])['‘‚‹`](.+?)['’‘›`](?![\p{sc=Latin}\d])/gu;
const SPEAKER =
  /\p{Lu}\p{Ll}+(?= (?:wr[io]tes?|sa(?:ys|id)|(?:confirm|agree|state|promise)(?:s|e?d)|schrieb|sagte?)\b)/gu;
const MID_SENTENCE = /(?<=[^.!?:\s] \(?)\p{Lu}\p{Ll}+/gu;
/** German gives every noun a capital, so there a name needs another sign. */
const GERMAN = /\b(?:der|das|den|ist|sind|und|wird|nicht|eine?|[Ll]aut|[Ss]ie|[Dd]ie|hat|für)\b/;
const GERMAN_NAME = /(?<=\b(?:[Ll]aut|Herrn?|Frau|Mail) | \p{Lu}\p{Ll}+ )\p{Lu}\p{Ll}+/gu;
const NO_NAME =
  /^(?:you|he|she|it|they|we|both|this|that|er|sie|es|du|mrs?|ms|dr|\w+day|(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?)$/;

/** Whether the source has each person, company and title that the text names. */
function hasNames(text: string, { title, parts, message }: Source): boolean {
  const people = message
    ? [message.from, ...message.to, ...message.cc].flatMap(({ name, email }) => [name, email])
    : [];
  const known = new Set(tokensOf([title, ...people, ...parts.flatMap((part) => [part.file, part.text])].join(' ')));
  const names = [SPEAKER, GERMAN.test(text) ? GERMAN_NAME : MID_SENTENCE].flatMap((sign) => text.match(sign) ?? []);
  return names.map(fold).every((name) => known.has(name) || NO_NAME.test(name));
}

/** A true quotation could still stand beside an invented amount or name, or a second quotation that is not true. */
function isFaithful(text: string, source: Source, timeZone: string): boolean {
  const { title, parts, message } = source;
  const sent = message && `${localTime(message.date, timeZone).date} ${message.from.email}`;
  const texts = parts.map((part) => part.text);
  const isSupported = supportIn([title, sent, ...texts].join('\n'));
  const all = fold([title, ...texts].join(' '));
  const quoted = [...text.matchAll(QUOTED)].map(([, double, single = '']) => double ?? single);
  return (
    hasNames(text, source) &&
    findFacts(text).every((fact) => fact.kind === 'link' || isSupported(fact)) &&
    quoted.every((words) => all.includes(fold(words).replace(/[.,]$/, '')) || findQuotation(words, source))
  );
}

/** Drops each claim whose source or quotation does not exist. Dates, not the model, say which of two claims holds. */
function checked(claims: Claim[], sources: Source[], context: AgentContext): Citation[] {
  const found = claims.flatMap((claim) => {
    const source = sources.find((_, index) => String(index + 1) === claim.id.trim());
    const quotation = source && findQuotation(claim.quote, source);
    return source && quotation ? [{ ...claim, source, quotation, date: source.message?.date }] : [];
  });
  const citations = found.map(
    ({ id, text, contradicts, source, quotation, date = Number.POSITIVE_INFINITY }): Citation => {
      const rivals = found.filter((other) => other.id === contradicts || other.contradicts === id);
      const words = unlinked(text.replace(/\s*\[[\d, ]+\]/g, ''), source.message ? [source.message] : []);
      return {
        ...cite(source, quotation, context),
        claim: isFaithful(text, source, context.timeZone) ? clip(words.replace(/\s+/g, ' ').trim(), 400) : undefined,
        isOutdated: rivals.some((rival) => rival.date !== undefined && rival.date > date),
      };
    },
  );
  return citations.sort((a, b) => Number(a.isOutdated) - Number(b.isOutdated));
}

/** The best sources, and the newest message of the best threads, which may take back what an earlier one says. */
function sourcesToShow(research: Research): Source[] {
  const ranked = research.ranked();
  const best = ranked.slice(0, SHOWN.sources);
  const newest = best.slice(0, 3).flatMap(({ message }) => research.newestIn(message?.threadId));
  return [...best, ...newest].filter(
    (source, index, all) => !source.message || all.findIndex(({ message }) => message === source.message) === index,
  );
}

function excerptsOf(source: Source, research: Research): Source {
  const passages = research.ranker().passages(source, SHOWN.chars);
  return { ...source, parts: passages.filter(({ isHistory, score }) => !isHistory || score > 0).slice(0, SHOWN.parts) };
}

const NO_KNOWLEDGE: AgentKnowledge = { documents: [], passages: [], skills: [] };

interface ModelReply {
  claims: Claim[];
  search?: string;
}

/** Undefined when the model fails. */
type Consult = (round: Pick<AskData, 'sources' | 'searched' | 'maySearch'>) => ModelReply | undefined;

/** Searches and asks the model in turns, until it answers or has no new words to try. */
function answerInRounds(query: Query, research: Research, consult: Consult, context: AgentContext): Found {
  let wanted = query;
  for (const [round, share] of ROUNDS.entries()) {
    research.lookFor(wanted, share);
    const maySearch = round < ROUNDS.length - 1 && research.hasUnitsLeft();
    const sources = sourcesToShow(research);
    if (sources.length === 0 && !maySearch) break;
    const excerpts = sources.map((source) => excerptsOf(source, research));
    const reply = consult({ sources: excerpts, searched: [...research.searched], maySearch });
    if (!reply) return bestPassages(research, context);

    const claims = reply.claims.slice(0, MOST_CITATIONS);
    const citations = checked(claims, sources, context);
    if (citations.length > 0)
      return { lead: citations.length < claims.length ? `Part of the ${UNFOUNDED}` : '', citations };
    if (claims.length > 0) {
      const plain = bestPassages(research, context);
      return { ...plain, lead: `The ${UNFOUNDED} ${plain.lead}` };
    }
    const terms = readQuestion(reply.search ?? '', context).terms.slice(0, MOST_NEW_TERMS);
    if (!maySearch || terms.every(({ word }) => research.searched.has(word))) break;
    wanted = { ...query, terms };
  }
  return nothingFound(research);
}

/**
 * Without its model or knowledge, it answers as well as it can and says so. It throws when Gmail fails or time runs
 * out, and if it is `patient`, also during the model's outage.
 */
export function answerQuestion(inquiry: Inquiry, context: AgentContext, patient = false): Answer {
  const query = readQuestion(inquiry.question, context, inquiry.earlier?.question);
  const warnings: string[] = [];
  const orWarn = <T>(what: string, work: () => T): T | undefined => {
    const result = attempt(work);
    if (result.ok) return result.value;
    if (hasCode(result.error, 'deadline') || (patient && hasCode(result.error, 'unavailable', 'quota')))
      throw result.error;
    warnings.push(`${what} ${result.error.message}`);
    return undefined;
  };

  const model = orWarn('The model was not used.', () => context.model());
  const briefing = orWarn('Your knowledge was not searched.', () => context.briefing().withPrivate());
  const research = startResearch(query, inquiry, context, briefing);
  const consult: Consult = (round) => {
    const { question, earlier, threadId: openThreadId } = inquiry;
    const { now, timeZone, mail } = context;
    const data = { ...round, question, earlier, openThreadId, now, timeZone, owner: mail.owner() };
    const own = briefing?.about({ texts: [], aliases: [] }) ?? NO_KNOWLEDGE;
    const prompt = buildAskPrompt(data, own, briefing?.global ?? NO_KNOWLEDGE);
    const request = { prompt, schema: round.maySearch ? answerSchema : lastAnswerSchema, answerTokens: 700 };
    return orWarn('The model gave no answer.', () => model?.ask<ModelReply>([request]).map(unwrap)[0]);
  };
  if (!model) research.lookFor(query, 1);
  const found = model ? answerInRounds(query, research, consult, context) : bestPassages(research, context);
  return { ...found, warnings: [...warnings, ...research.unread().map((notice) => unlinked(notice))] };
}

/** A claim, or its quotation where there is none to be trusted. */
export function statementOf({ claim, quote, isOutdated }: Citation): string {
  return `${isOutdated ? 'Older mail disagrees, and the newest holds. Earlier: ' : ''}${claim || `“${quote}”`}`;
}

/** The answer as a paragraph, in which [1] is the first citation. */
export function textOfAnswer({ lead, citations }: Answer): string {
  return [lead, ...citations.map((citation, index) => `${statementOf(citation)} [${index + 1}]`)]
    .filter(Boolean)
    .join('\n');
}
