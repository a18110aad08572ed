// "Tell it": the owner's instruction becomes a rule or a note, which is shown with its effect and saved on a click.
// Only the owner's words go into the prompt. Code alone looks at mail, to find who is meant and what would change.

import * as v from 'valibot';
import {
  type ActionInput,
  type ActionResult,
  ARCHIVE,
  aside,
  attempt,
  bold,
  button,
  buttons,
  type Card,
  type CardContext,
  categoriesIn,
  clip,
  DAY,
  essence,
  existing,
  fold,
  formatConditions,
  formatRule,
  groupBy,
  IMPORTANT,
  isWritable,
  layer,
  lessonsIn,
  type Message,
  matchesRule,
  newestOfEachThread,
  organisationOf,
  type Prompt,
  paragraph,
  primary,
  RULE_KEEPER,
  readRules,
  row,
  type Search,
  type Section,
  section,
  type TypedRule,
  toned,
  unique,
  unwrap,
} from '../../sdk';
import { termsIn } from './query';
import { readable } from './search';

const DRAFTER = 'reply-drafter';
const RECENT_DAYS = 30;
const MOST = { read: 20, listed: 8, senders: 3 };

const QUESTION =
  /[?？]|^(?:who|what|when(?! (?:i|you|mail|someone|\w+ (?:writes|asks))\b)|where|why|which|how|did|does|do (?!not\b)|is|are|was|were|has|have|can|could|should|will|find|show|search|wer|wann|wo|wie|warum|welche\w*)\b/;
const INSTRUCTION =
  /\b(?:always|never|from now on|in future|immer|nie|niemals|ab sofort|toujours|jamais|siempre|nunca)\b|^(?:please )?(?:stop|don't|do not|no more|treat|label|mark|archive|mute|ignore|put|sort|keep|sign|when(?:ever)?)\b|\b(?:is|are) (?:not |very )?(?:important|urgent)\b|\b(?:should|must) (?:be|go)\b/;

export const isQuestion = (typed: string): boolean => QUESTION.test(fold(typed));

export function isInstruction(typed: string): boolean {
  return !isQuestion(typed) && (INSTRUCTION.test(fold(typed)) || readRules(typed).length > 0);
}

// What the words mean.

const readingSchema = v.object({
  about: v.picklist(['sorting', 'drafting']),
  from: v.string(),
  to: v.string(),
  subject: v.string(),
  outcome: v.string(),
  keywords: v.string(),
});

type Reading = v.InferOutput<typeof readingSchema>;

const ROLE = `The owner of a mailbox gives their mail assistant a standing instruction. Say what it means, in JSON:
- "about": "drafting" if it is about whether or how replies are written, else "sorting".
- "from": the one person, company, address or domain whose mail it is about, in the owner's own spelling. "" for a kind of sender, such as recruiters.
- "to": the address that the mail is sent to, if one is named. "subject": words that the subject must have, if named.
- "outcome": one of the OUTCOMES, if the instruction says no more than that all such mail gets it. "" if it has an exception, a negation or any other condition.
- "keywords": up to five words that such mail would contain.`;

function buildTellPrompt(instruction: string, outcomes: string[]): Prompt {
  const varying = [...layer('OUTCOMES', outcomes.join(', ')), ...layer('INSTRUCTION', instruction)];
  return { system: ROLE, stable: [], varying };
}

const DRAFTING = /\b(?:draft\w*|repl(?:y|ies|ying)(?![ _]needed)|answer\w*|sign|tone|entw[uo]rf\w*|antwort\w*)\b/;
/** A rule cannot say these, and would do more than the owner meant, or the opposite. */
const QUALIFIED =
  /\b(?:not|never|no|stop|unless|except|only|if|when|but|about|until|nicht|nie|ausser|wenn|jamais|nunca)\b|n't\b/;
const END_OF_NAME = String.raw`(?= (?:is|are|as|to|with|should|must|go|goes|always|never|in|into|under|ist|sind|immer)\b|[,;:!]|\.?$)`;
/** "Mail from Acme is…", or failing that "Acme is…" and "archive Acme". */
const SENDER = [
  String.raw`\b(?:from|for|von) (.+?)`,
  "^(?:(?:always |please )*(?:archive|mark|treat|label) )?(.+?)(?:'s)?(?: e?-?mails?)?",
].map((start) => new RegExp(start + END_OF_NAME));
/** All that may stand beside a rule's outcome. Any other word could narrow or reverse it, as "less" and "invoices" do. */
const FILLER =
  '(?:always|please|all|any|every|the|that|my|an?|as|is|are|be|to|with|should|must|go|goes|in|future|under|very|(?:e?mail|message)s?|from|for|(?:label|mark|treat|sort)(?:l?ed)?|put|von|ist|sind|sehr|immer|alle|absofort)*';
const MUTING = /\b(?:mute|unsubscribe)\b(?![@.-]\w)/;
const BULK =
  /(?:^| )(?:newsletters?|promotions?|promotional|marketing|ads|bulk|werbung)\b(?![@.-]\w| in (?:the|its) subject|["”])/;
const COMMAND_WORDS = /\b(?:always|never|stop|draft\w*|repl\w+|important|archive|label|mark|treat|from now on)\b/g;

function readByWording(instruction: string, outcomes: string[], { labelName }: CardContext): Reading {
  const text = fold(instruction).replace(/\bfrom now on,? ?/, '');
  const [ofSubject = '', subject = ''] = /(?:with|has|have) ["“]?(.+?)["”]? in (?:the|its) subject/.exec(text) ?? [];
  const [ofRecipient = '', to = ''] = /\bto (\S*@[\w.-]*\w)/.exec(text) ?? [];
  const rest = text.replace(ofSubject, '').replace(ofRecipient, '');
  const [afterFrom, atStart = ''] = SENDER.map((pattern) => pattern.exec(rest)?.[1]);
  const from = afterFrom ?? (subject || to ? '' : atStart);
  const verdict = rest
    .replace(from, '')
    .replace(/urgent|wichtig/, IMPORTANT)
    .replace(/archiv\w*/, ARCHIVE)
    .replace(/'s\b/, '')
    .replace(/digest|summari[sz]ed?/, 'summarize');
  const isNamed = (name: string): boolean => essence(name) !== '' && essence(verdict).includes(essence(fold(name)));
  const said = outcomes.filter((key) => isNamed(key) || isNamed(labelName(key)));
  const isAllSaid = (name: string): boolean =>
    new RegExp(`^${FILLER}${essence(fold(name))}${FILLER}$`).test(essence(verdict));
  const [outcome = ''] = QUALIFIED.test(rest) ? [] : said.filter((key) => isAllSaid(key) || isAllSaid(labelName(key)));
  return {
    about: DRAFTING.test(verdict) && said.length === 0 ? 'drafting' : 'sorting',
    from,
    to,
    subject,
    outcome,
    keywords: text.replace(COMMAND_WORDS, ''),
  };
}

/** A model may only point at the owner's words: a name or an address that they did not type spoils its reading. */
function readInstruction(instruction: string, context: CardContext): Reading {
  const outcomes = outcomesIn(context);
  const prompt = buildTellPrompt(instruction, outcomes);
  const asked = attempt(
    () =>
      context
        .model()
        ?.ask([{ prompt, schema: readingSchema, answerTokens: 150 }])
        .map(unwrap)[0],
  );
  const reading = asked.ok ? asked.value : undefined;
  const names = reading ? [reading.from, reading.to, reading.subject] : [];
  const isUsable =
    reading &&
    [...names, reading.keywords].some(Boolean) &&
    names.every((name) => fold(instruction).includes(fold(name)));
  if (!isUsable) return readByWording(instruction, outcomes, context);
  return { ...reading, outcome: outcomes.includes(reading.outcome) ? reading.outcome : '' };
}

const outcomesIn = ({ labels }: CardContext): string[] => [...categoriesIn(labels), IMPORTANT, ARCHIVE];

// Who is meant, and what would change.

/** The newest matching message of each thread, without its text. */
function headersFor(search: Search, { mail }: CardContext): Message[] {
  const found = newestOfEachThread(mail.search([search], 100).flatMap(unwrap)).slice(0, MOST.read);
  return readable(existing(mail.headers(found.map(({ id }) => id))), mail);
}

/** Domains that are the name, or else addresses that go by it, the busiest first. Anyone can type a display name. */
function sendersNamed(name: string, context: CardContext): string[] {
  const [typed] = readRules(`${name}: ${IMPORTANT}`);
  if (typed || name === '') return [typed?.source ?? ''];
  const senders = headersFor({ terms: [{ anyOf: unique([name, essence(name)]), field: 'from' }] }, context).map(
    ({ from }) => from.email,
  );
  const spellings = [essence(fold(name)), fold(name).split(' ')[0]];
  const domains = senders.flatMap((email) => {
    const [domain, main = ''] = /([^.]+)\.(?:(?:com?|org|ac)\.)?[^.]+$/.exec(organisationOf(email) ?? '') ?? [];
    return domain && spellings.includes(essence(main)) ? [`@${domain}`] : [];
  });
  const groups = [...groupBy(domains.length > 0 ? domains : senders, String)];
  return groups
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([source]) => source)
    .slice(0, MOST.senders);
}

function searchFor({ source, to, subject }: Omit<TypedRule, 'label'>, { now }: CardContext): Search {
  const bare = (address = ''): string | undefined => address.replace(/^@|^list .*/, '') || undefined;
  const terms = termsIn(subject ?? '').map(({ word }) => ({ anyOf: [word], field: 'subject' as const }));
  return { after: now - RECENT_DAYS * DAY, from: bare(source), to: bare(to), terms };
}

function wouldChange({ labels, threadId }: Message, { label }: TypedRule, { matter }: CardContext): boolean {
  if (label === IMPORTANT) return matter(threadId)?.importance !== 'high';
  return label === ARCHIVE ? labels.includes('INBOX') : !labels.includes(label);
}

/** A line for an agent's memory.md. */
interface Proposal {
  agentId: string;
  line: string;
  isRule: boolean;
  threads: Message[];
}

const isReceived = ({ labels }: Message): boolean => !labels.includes('SENT') || labels.includes('INBOX');

function proposeRule(rule: TypedRule, context: CardContext): Proposal {
  const threads = headersFor(searchFor(rule, context), context).filter(
    (message) => matchesRule(message, rule) && wouldChange(message, rule, context),
  );
  return { agentId: RULE_KEEPER, line: formatRule(rule), isRule: true, threads };
}

/** The note is the owner's own sentence. Only a model can tell where it applies, so the threads are a guess. */
function proposeNote(
  instruction: string,
  { about, keywords }: Reading,
  source: string,
  context: CardContext,
): Proposal {
  const isDrafting = about === 'drafting';
  const anyOf = termsIn(keywords)
    .slice(0, 6)
    .flatMap(({ forms }) => forms);
  const search = {
    ...searchFor({ source }, context),
    ...(source === '' && anyOf.length > 0 && { terms: [{ anyOf }] }),
    label: isDrafting ? context.labels.find(({ owed }) => owed === 'reply')?.name : undefined,
  };
  return {
    agentId: isDrafting ? DRAFTER : RULE_KEEPER,
    line: isDrafting && source ? `To ${source}: ${instruction}` : instruction,
    isRule: false,
    threads: headersFor(search, context),
  };
}

function proposalsFor(instruction: string, context: CardContext): Proposal[] {
  const typed = readRules(instruction).filter((rule) => outcomesIn(context).includes(rule.label) && isWritable(rule));
  if (typed.length > 0) return typed.slice(0, MOST.senders).map((rule) => proposeRule(rule, context));

  const reading = readInstruction(instruction, context);
  const { about, from, to, subject, outcome: label } = reading;
  const sources = sendersNamed(from.trim(), context);
  const rules = sources
    .map((source) => ({ source, to: to.toLowerCase() || undefined, subject: subject || undefined, label }))
    .filter((rule) => about === 'sorting' && label !== '' && isWritable(rule));
  if (rules.length > 0) return rules.map((rule) => proposeRule(rule, context));
  // "Recruiters" may be in someone's address too, so a note is narrowed only to an address that the owner typed.
  const [typedSource = ''] = /[@.]/.test(from) ? sources : [];
  return [proposeNote(instruction, reading, typedSource, context)];
}

/** A thread has one category, so an older rule that gives the same mail another has to go. */
function replacedBy(line: string, context: CardContext): string[] {
  const isCategory = ({ label }: TypedRule): boolean => categoriesIn(context.labels).includes(label);
  const [rule] = readRules(line).filter(isCategory);
  const isRival = (other: TypedRule): boolean =>
    rule !== undefined &&
    isCategory(other) &&
    other.label !== rule.label &&
    formatConditions(other) === formatConditions(rule);
  const lessons = rule ? lessonsIn(context.lessons(true, RULE_KEEPER)) : [];
  return lessons.flatMap(({ text, line: stored }) =>
    readRules(text).length === 1 && readRules(text).some(isRival) ? [stored] : [],
  );
}

/** "Mail from anyone at acme.com is important." */
function inWords({ source, to, subject, label }: TypedRule, { labelName }: CardContext): string {
  const sender = source.replace(/^@/, 'anyone at ').replace(/^list /, 'the list ');
  const conditions = [sender && `from ${sender}`, to && `to ${to}`, subject && `with "${subject}" in its subject`];
  const outcome = { [IMPORTANT]: 'important', [ARCHIVE]: 'archived' }[label] ?? `labelled ${labelName(label)}`;
  return `Mail ${conditions.filter(Boolean).join(' ')} is ${outcome}.`;
}

function proposalSection({ agentId, line, isRule, threads }: Proposal, context: CardContext): Section {
  const received = threads.filter(isReceived);
  const effect = isRule ? 'would have changed' : 'may have changed, going by their words';
  const more = received.length - MOST.listed;
  return section(isRule ? 'A rule' : `A note on ${agentId === DRAFTER ? 'drafting' : 'sorting'}`, [
    paragraph([bold(line), ...(isRule ? readRules(line) : []).map((rule) => inWords(rule, context))]),
    ...replacedBy(line, context).map((old) => aside(`It replaces: ${old.replace(/^- /, '')}`)),
    !isRule &&
      !context.usesModel &&
      paragraph(
        toned(
          'warning',
          'Only a model can follow a note, and you chose none. A rule needs a sender, such as "mail from acme.com is important".',
        ),
      ),
    buttons(primary(button(isRule ? 'Save this rule' : 'Save this note', 'save', { agentId, line }))),
    aside(
      received.length > 0
        ? `Threads of the last ${RECENT_DAYS} days that it ${effect}:`
        : `No thread of the last ${RECENT_DAYS} days was found that it would have changed.`,
    ),
    ...received
      .slice(0, MOST.listed)
      .map(({ subject, from, threadId }) =>
        row([clip(subject, 120) || '(no subject)', toned('quiet', from.email)], { threadId }),
      ),
    more > 0 && aside(`And at least ${more} more.`),
  ]);
}

/** An archive rule would also hide the sender's bills and personal mail, which Subscriptions lets through. */
function isForSubscriptions(instruction: string): boolean {
  const text = fold(instruction);
  return !QUALIFIED.test(text) && (MUTING.test(text) || (/\barchiv/.test(text) && BULK.test(text)));
}

const TO_SUBSCRIPTIONS =
  "Open Subscriptions on the home card, and choose Mute or Digest only for the sender. That archives their bulk mail, and a person's mail or a bill still gets through.";

export function proposalCard(instruction: string, context: CardContext): Card {
  const proposals = isForSubscriptions(instruction) ? [] : proposalsFor(instruction, context);
  return {
    title: 'Tell it',
    sections: [
      ...proposals.map((proposal) => proposalSection(proposal, context)),
      section(undefined, [
        proposals.length > 0
          ? aside('Nothing is saved until you press Save. It applies to mail that comes from then on.')
          : paragraph(TO_SUBSCRIPTIONS),
        buttons(button('Search for this instead', 'search', { question: instruction })),
      ]),
    ],
  };
}

export function saveProposal(
  { parameters: { agentId = '', line = '' } }: ActionInput,
  context: CardContext,
): ActionResult {
  const to = `- ${line}`;
  const revisions = [...replacedBy(line, context).map((from) => ({ from })), { to }].map((each) => ({
    ...each,
    of: agentId,
  }));
  return {
    effects: [{ kind: 'revise', revisions, reason: 'You told it to.' }],
    report: ({ obstacle }, after) => {
      if (after.lessons(true, agentId).includes(to)) return { message: 'Saved. It is under Lessons, with Forget.' };
      return { problem: obstacle ?? `It could not be saved. Add the line to agents/${agentId}/memory.md yourself.` };
    },
  };
}
