// The agents that the sidebar can add to the owner's folder, and the card that offers them.
import { aside, bold, button, type Card, paragraph, type Reply, row, section } from '../core/cards';
import { attempt, hasCode, MailroomError, unwrap } from '../core/errors';
import { BUSY } from './controls';
import { exclusively } from './execution';
import { refreshFolderAgents } from './folder-agents';

interface ReadyMade {
  name: string;
  does: string;
  /** The front matter below `name` and `label`. */
  fields: string[];
  instructions: string;
  heartbeat?: string;
}

// Columns start with a dash and are not indented, since a Google Doc may lose the spaces at the start of a line.
const READY_MADE: ReadyMade[] = [
  {
    name: 'Bills',
    does: 'Logs each invoice, files it by supplier, and lists the unpaid ones on Fridays.',
    fields: [
      'when: An unpaid invoice or bill from a supplier, with an amount due or payable.',
      'may: record, file, report',
      'columns:',
      '- Supplier: who is to be paid',
      '- Number: the invoice number',
      '- Amount: the total to pay',
      '- Due: the date by which to pay',
      '- Paid: leave empty, for the owner to fill in',
      'path: Bills/{Supplier}/{year}',
      'schedule: Friday at 16:00',
    ],
    instructions: 'Record each invoice that I have to pay. Report at once only if it announces new bank details.',
    heartbeat: 'List the invoices with nothing under Paid, each once and the overdue ones first.',
  },
  {
    name: 'Receipts',
    does: 'Logs what you have paid, and files the receipts by month.',
    fields: [
      'when: A receipt or payment confirmation for a purchase that is already paid.',
      'may: record, file',
      'columns:',
      '- Merchant: who was paid',
      '- Number: the receipt or order number',
      '- Amount: the total paid',
      '- What: what was bought, in a few words',
      'path: Receipts/{year}/{month}',
    ],
    instructions: 'Record each purchase once, with its total and not its single items.',
  },
  {
    name: 'Applications',
    does: 'Logs each applicant, files the CV, and drafts an acknowledgement.',
    fields: [
      'when: A job application for a vacancy, with a CV or resume.',
      'may: record, file, draft',
      'columns:',
      '- Applicant: their name',
      '- Email: their address',
      '- Position: the job that they apply for',
      '- Summary: their experience, in one sentence',
      'path: Applications/{Applicant}',
    ],
    instructions: 'Record each applicant. Reply with brief thanks. Promise no interview, and say nothing about pay.',
  },
  {
    name: 'Enquiries',
    does: 'Logs each sales enquiry, drafts a reply, and sends a notice if you have a webhook.',
    fields: [
      'when: An enquiry from a possible customer who asks for a quote, prices or availability.',
      'may: record, draft, notify',
      'columns:',
      '- Name: who asks',
      '- Email: their address',
      '- Phone: their number',
      '- Summary: what they want, in one sentence',
    ],
    instructions:
      'Record each enquiry, and send me a notice of who wants what. Reply with what my notes say, and ask for what a quote would need.',
  },
];

function filesOf({ name, fields, instructions, heartbeat }: ReadyMade): Record<string, string> {
  const main = ['---', `name: ${name}`, `label: ${name}`, ...fields, '---', instructions].join('\n');
  return { 'agent.md': `${main}\n`, ...(heartbeat && { 'heartbeat.md': `${heartbeat}\n` }) };
}

export function readyMadeCard(): Card {
  const rows = READY_MADE.map(({ name, does }) =>
    row([bold(name), does], { button: button('Add', 'addReadyMade', { name }) }),
  );
  const hint = aside('Each becomes a folder under "agents" in your Mailroom folder, which you can edit or delete.');
  return { title: 'Ready-made agents', sections: [section(undefined, [hint, ...rows])] };
}

/** Google lets Mailroom write only into a folder that it made itself. */
function copyByHandCard(agent: ReadyMade, id: string): Card {
  const why = `Mailroom may not write to a folder that you made. Make the folder agents/${id} in it, with these documents.`;
  const files = Object.entries(filesOf(agent)).map(([name, text]) => section(name, [paragraph(text.split('\n'))]));
  return { title: agent.name, sections: [section(undefined, [paragraph(why)]), ...files] };
}

export function addReadyMade(name: string | undefined): Reply {
  const agent = READY_MADE.find((each) => each.name === name);
  if (!agent) throw new MailroomError('not-found', 'That agent is no longer offered. Open Settings again.');
  const id = agent.name.toLowerCase();
  const reply = exclusively('card', (app): Reply => {
    const added = attempt(() => app.knowledge.addAgent(id, filesOf(agent)));
    if (!added.ok && hasCode(added.error, 'permission')) return { card: copyByHandCard(agent, id) };
    if (!unwrap(added)) return { message: `You have agents/${id} already. It was left as it is.` };
    refreshFolderAgents(app, 'now');
    app.ledger.save();
    const problem = app.journal.problems.find(({ message }) => message.includes(`agents/${id}`))?.message;
    return problem ? { problem } : { message: `Added agents/${id}. It starts with your next mail.` };
  });
  if (!reply) throw new MailroomError('busy', BUSY);
  return reply;
}
