// Ask: one field, on both cards, for a question about the mailbox or an instruction to Mailroom.

import {
  type ActionInput,
  type ActionResult,
  agentSettings,
  aside,
  attempt,
  bold,
  button,
  buttons,
  byteLength,
  type Card,
  type CardContext,
  clip,
  defineAgent,
  escapeHtml,
  field,
  hasCode,
  type Optional,
  paragraph,
  readOnly,
  row,
  type Section,
  section,
  threadLink,
  toned,
  unlinked,
  unwrap,
} from '../../sdk';
import { type Answer, answerQuestion, type Citation, type Inquiry, statementOf, textOfAnswer } from './answer';
import { isInstruction, isQuestion, proposalCard, saveProposal } from './tell';

const LONGEST_QUESTION = 400;
/** What a follow-up carries along in its button. */
const EARLIER = { questionChars: 250, answerChars: 400, cited: 3 };
/** Work that waits for a run holds 2,000 bytes, its wrapping included. */
const BYTES_FOR_LATER = 1500;

type Context = Omit<Inquiry, 'question'>;

function questionField(title: string, context: Context, hint?: string): Section {
  return section(undefined, [
    field('question', { title, hint }),
    buttons(button('Ask', 'ask', { context: JSON.stringify(context) })),
  ]);
}

/** The quotation under a claim. Without a claim, it has already been shown in its place. */
const evidenceOf = ({ claim, quote }: Citation): string => (claim ? `“${quote}”` : '');

const originOf = ({ subject, origin }: Citation): string => `${subject || '(no subject)'} · ${origin}`;

function answerCard({ question, earlier, threadId }: Inquiry, answer: Answer): Card {
  const { lead, citations, warnings } = answer;
  const followUp: Context = {
    threadId,
    cited: citations.flatMap(({ messageId }) => messageId ?? []).slice(0, EARLIER.cited),
    earlier: {
      question: clip([question, earlier?.question].filter(Boolean).join(' Before that: '), EARLIER.questionChars),
      answer: clip(citations.map(statementOf).join(' '), EARLIER.answerChars),
    },
  };
  return {
    title: 'Ask',
    sections: [
      section(undefined, [
        aside(question),
        paragraph(lead),
        ...citations.map((each) =>
          row(
            [
              each.claim && !each.isOutdated ? bold(statementOf(each)) : statementOf(each),
              toned('quiet', [evidenceOf(each), originOf(each)]),
            ],
            {
              threadId: each.threadId,
            },
          ),
        ),
        ...warnings.map((warning) => paragraph(toned('warning', warning))),
        !isQuestion(question) && buttons(button('Take this as an instruction', 'tell', { question })),
      ]),
      questionField('Ask a follow-up', followUp),
    ],
  };
}

function readInquiry({ form, parameters }: ActionInput): Inquiry {
  const question = (parameters.question ?? form.question ?? '').replace(/\s+/g, ' ').trim();
  return { ...(JSON.parse(parameters.context ?? '{}') as Context), question };
}

function problemWith({ question }: Inquiry, { mode }: CardContext): Optional<string> {
  if (mode === 'off') return 'Ask is switched off in Settings.';
  if (question === '') return 'Type a question first.';
  return question.length > LONGEST_QUESTION && `That is over ${LONGEST_QUESTION} characters. Shorten it.`;
}

function leaveForRun({ question, ...context }: Inquiry): ActionResult {
  const fits = byteLength(question + JSON.stringify(JSON.stringify(context))) <= BYTES_FOR_LATER;
  const parameters = { question, context: JSON.stringify(fits ? context : { ...context, earlier: undefined }) };
  return {
    later: { action: 'mailAnswer', parameters },
    message: 'This cannot be finished on a card just now. The next run goes on, and mails you the answer.',
  };
}

/** `output` is what `mailroom ask` prints. */
function search(inquiry: Inquiry, context: CardContext): ActionResult & { output?: object } {
  const result = attempt(() => answerQuestion(inquiry, context));
  // A dry run sends no mail, so there the owner gets the cause.
  const canWait = !result.ok && hasCode(result.error, 'deadline', 'quota', 'unavailable') && context.mode === 'live';
  if (canWait) return leaveForRun(inquiry);
  const answer = unwrap(result);
  return { card: answerCard(inquiry, answer), output: { ...answer, text: textOfAnswer(answer) } };
}

const tell = ({ question }: Inquiry, context: CardContext): ActionResult => ({ card: proposalCard(question, context) });

const onTyped = (handle: typeof tell): ReturnType<typeof readOnly> =>
  readOnly((input, context) => {
    const inquiry = readInquiry(input);
    const problem = problemWith(inquiry, context);
    return problem ? { problem } : handle(inquiry, context);
  });

/** The only links in it are to the cited threads, and code makes those. */
function mailAnswer(input: ActionInput, context: CardContext): ActionResult {
  const inquiry = readInquiry(input);
  const { lead, citations, warnings } = answerQuestion(inquiry, context, true);
  const question = unlinked(inquiry.question);
  const blocks = [
    ...[question, lead].map((line) => ({ lines: [line], link: '' })),
    ...citations.map((each) => ({
      lines: [statementOf(each), evidenceOf(each), originOf(each)],
      link: each.threadId ? threadLink(context.mail.owner().email, each.threadId) : '',
    })),
    { lines: warnings, link: '' },
  ].flatMap(({ lines, link }) => (lines.some(Boolean) ? [{ lines: lines.filter(Boolean), link }] : []));
  const text = blocks.map(({ lines, link }) => [...lines, link].join('\n').trim()).join('\n\n');
  const html = blocks
    .map(
      ({ lines, link }) =>
        `<p>${lines.map(escapeHtml).join('<br>')}${link && ` <a href="${escapeHtml(link)}">Open</a>`}</p>`,
    )
    .join('');
  return {
    effects: [{ kind: 'send', subject: `Answer to "${clip(question, 80)}"`, text, html, reason: 'You asked.' }],
  };
}

export const ask = defineAgent({
  id: 'ask',
  name: 'Ask',
  settings: agentSettings('ASK'),
  watches: [],
  may: ['report'],
  onLabel: () => [],
  postLabel: () => [],
  cards: {
    home: ({ mode }) => [
      mode !== 'off' &&
        questionField(
          'Ask your mailbox, or tell it',
          {},
          '"What did we agree with Acme?" or "Mail from Acme is important"',
        ),
    ],
    thread: ({ id }, { mode }) => [
      mode !== 'off' && { ...questionField('Ask about this, or any mail', { threadId: id }), place: 'bottom' },
    ],
  },
  actions: {
    ask: onTyped((inquiry, context) => (isInstruction(inquiry.question) ? tell : search)(inquiry, context)),
    search: onTyped(search),
    tell: onTyped(tell),
    save: saveProposal,
    mailAnswer,
  },
});
