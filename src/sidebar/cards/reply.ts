import { clip } from '../../mail/text';
import type { Form, Request } from '../request';
import type { DraftView, ThreadView } from '../views';
import {
  aside,
  bold,
  button,
  buttons,
  composeButton,
  filled,
  lines,
  type Perhaps,
  paragraph,
  row,
  type Section,
  section,
  textField,
  toned,
  type Widget,
} from '../widgets';

const MOST_RECEIPTS = 30;
const MOST_GAPS = 8;
const MOST_TURNS = 10;
const GAP_CHARS = 60;

/** What was typed, with the answer to each gap that the card asked about. */
export function instructionIn({ form, parameters }: Request): string {
  const gaps: string[] = JSON.parse(parameters.gaps ?? '[]');
  const answers = gaps.flatMap((gap, index) => {
    const answer = form[`gap${index}`]?.trim();
    return answer ? [`For [${gap}]: ${answer}`] : [];
  });
  return [...answers, form.instruction ?? ''].join('\n').trim();
}

function receiptsSection({ receipts }: DraftView): Perhaps<Section> {
  const unsupported = receipts.filter(({ source }) => !source);
  const rows = [...unsupported, ...receipts.filter(({ source }) => source)].map(({ fact, source, url }) => {
    const origin = source ? toned('quiet', source) : toned('bad', 'No source found. Check this before you send.');
    return row(lines(bold(fact), origin), { url });
  });
  return section('Where its facts come from', rows.slice(0, MOST_RECEIPTS), Math.max(unsupported.length, 3));
}

function refiningWidgets(threadId: string, draft: DraftView, form: Form): Perhaps<Widget>[] {
  const gaps = draft.gaps.slice(0, MOST_GAPS).map((gap) => clip(gap, GAP_CHARS));
  return [
    ...draft.turns.slice(-MOST_TURNS).map((turn) => row(turn, { above: 'You asked' })),
    ...gaps.flatMap((gap, index) => [
      paragraph(toned('wary', `Missing: ${gap}`)),
      textField(`gap${index}`, { title: 'Your answer', value: form[`gap${index}`] }),
    ]),
    textField('instruction', { title: 'What should change?', hint: 'Such as "shorter"', value: form.instruction }),
    buttons(button('Refine', 'refine', { threadId, gaps: JSON.stringify(gaps) })),
  ];
}

export function waitingSection({ id: threadId, waitingRequest }: ThreadView): Perhaps<Section> {
  if (!waitingRequest) return undefined;
  const text = lines('Your request is waiting for a later run.', toned('quiet', waitingRequest.instruction));
  return section(undefined, [row(text), buttons(button('Cancel the request', 'cancelRequest', { threadId }))]);
}

export function replySections({ id: threadId, drafting, usesModel }: ThreadView, form: Form): Perhaps<Section>[] {
  if (drafting.state === 'impossible') return [section('Reply', [aside(drafting.why)])];
  if (drafting.state === 'possible') {
    const field = { title: 'Instruction (optional)', hint: 'Such as "decline politely"', value: form.instruction };
    return [
      section('Reply', [
        drafting.lastRefusal && aside(`No draft was made. ${drafting.lastRefusal}`),
        usesModel && textField('instruction', field),
        buttons(filled(button('Draft a reply', 'draft', { threadId }))),
      ]),
    ];
  }
  const { draft, cannotRefine } = drafting;
  return [
    section('Draft', [
      draft.text === undefined ? aside('A draft is waiting in this thread.') : paragraph(draft.text),
      draft.note && row(toned('quiet', draft.note), { above: 'A note for you, not part of the draft' }),
      buttons(filled(composeButton('Open in Gmail', draft.id))),
    ]),
    receiptsSection(draft),
    usesModel && section('Refine', cannotRefine ? [aside(cannotRefine)] : refiningWidgets(threadId, draft, form)),
  ];
}
