// Ways to put mail into the inbox: write it, bring saved mail, or take an example.

import { randomUUID } from 'node:crypto';
import { addressParser } from 'postal-mime';
import { messageOf } from '../../../core/errors';
import { MAX_FILE_BYTES } from '../../../core/files/limits';
import { DAY } from '../../../core/time';
import type { MessageView } from '../../../testing/sandbox';
import { composeMime, formatAddress } from '../../../testing/sandbox/mime';
import { readMail, type SavedMessage } from '../../mail-files/open-mail';
import { conversationsOf } from '../../mail-files/threads';
import { count } from '../../terminal';
import { isLeftAlone } from '../../trial/account';
import { html } from '../html';
import type { Upload } from '../http';
import { actionButton, field, fileInput, formatSize, heading, hidden, input, textarea } from '../parts';
import { type Form, type Outcome, type Page, type Preview, type Routes, refuse } from '../preview';

const MOST_PROBLEMS_SHOWN = 3;

interface Written {
  headers: Record<string, string | undefined>;
  text: string;
  files: Upload[];
}

/** The field as a header, with each address checked. */
export function addressesIn(form: Form, name: string, label: string): string {
  const addresses = addressParser(form.line(name)).flatMap((entry) => entry.group ?? [entry]);
  const wrong = addresses.find(({ address = '' }) => !/^[^\s@]+@[^\s@]+$/.test(address));
  if (wrong) refuse(`${label} has "${wrong.address || wrong.name}", which is no address. Write it as ben@example.org.`);
  return addresses.map(formatAddress).join(', ');
}

export function deliverWritten(
  { sandbox }: Preview,
  { headers, text, files }: Written,
  threadId?: string,
): MessageView {
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (size > MAX_FILE_BYTES)
    refuse(
      `The attachments come to ${formatSize(size)}, and Gmail takes ${formatSize(MAX_FILE_BYTES)}. Choose smaller ones.`,
    );
  const attachments = files.map(({ name, type, bytes }) => ({
    filename: name,
    mimeType: type || undefined,
    content: Buffer.from(bytes),
  }));
  sandbox.advance(1000);
  const stamp = { Date: new Date(sandbox.now()).toUTCString(), 'Message-ID': `<${randomUUID()}@preview.invalid>` };
  return sandbox.mail.deliver(composeMime({ headers: { ...headers, ...stamp }, text, attachments }), { threadId });
}

const delivered = ({ threadId }: MessageView): Outcome => ({
  notice: 'Delivered. The next run sorts it.',
  goTo: `/thread/${threadId}`,
});

function add(preview: Preview, form: Form): Outcome {
  const headers = {
    From: addressesIn(form, 'from', 'From') || refuse('From is empty. Give the address of a sender.'),
    To: addressesIn(form, 'to', 'To'),
    Cc: addressesIn(form, 'cc', 'Cc'),
    Subject: form.line('subject'),
  };
  return delivered(deliverWritten(preview, { headers, text: form.text('text'), files: form.files }));
}

// Saved mail

function openUploads(files: Upload[]): { messages: SavedMessage[]; problems: string[] } {
  const opened = { messages: [] as SavedMessage[], problems: [] as string[] };
  for (const { name, bytes } of files) {
    try {
      const { messages, problems } = readMail(Buffer.from(bytes), name);
      opened.messages.push(...messages);
      opened.problems.push(...problems.map(({ source, message }) => `${source}: ${message}`));
    } catch (error) {
      opened.problems.push(messageOf(error).replace(/, an \.eml file or a folder of them/, ' or an .eml file'));
    }
  }
  return opened;
}

/** Each message arrives now, whatever its date, as one that was delayed would. A bad file does not hold up the rest. */
function importMail(preview: Preview, { files }: Form): Outcome {
  if (files.length === 0) refuse('No file was chosen. Choose an .eml file.');
  const { sandbox } = preview;
  const { messages, problems } = openUploads(files);
  const held = preview.threads().flatMap((thread) => thread.messages);
  const known = new Set(held.map(({ headers, subject }) => `${headers['message-id']} ${subject}`));
  const added: MessageView[] = [];
  for (const conversation of conversationsOf(messages, sandbox.now())) {
    let threadId: string | undefined;
    for (const message of conversation) {
      const { source, messageId, subject } = message;
      if (isLeftAlone(message) || message.place === 'draft')
        problems.push(`${source} was left out: Gmail had filed it under ${message.place}.`);
      else if (messageId && known.has(`${messageId} ${subject}`)) problems.push(`${source} is in the mailbox already.`);
      else {
        sandbox.advance(1000);
        const view = sandbox.mail.deliver(message.read(), { source, threadId });
        threadId = view.threadId;
        known.add(`${messageId} ${subject}`);
        added.push(view);
      }
    }
  }
  const more = problems.length > MOST_PROBLEMS_SHOWN ? [`And ${problems.length - MOST_PROBLEMS_SHOWN} more.`] : [];
  const told = [...problems.slice(0, MOST_PROBLEMS_SHOWN), ...more].join(' ');
  const [first = refuse(`Nothing was added. ${told}`)] = added;
  const notice = `Added ${count(added.length, 'message')} for the next run to sort. ${told}`;
  return { notice, isProblem: problems.length > 0, goTo: added.length === 1 ? `/thread/${first.threadId}` : '/' };
}

// Examples

function urgentRequest(preview: Preview): Written {
  const tomorrow = preview.timeFormat({ day: 'numeric', month: 'long' })(preview.sandbox.now() + DAY);
  return {
    headers: {
      From: 'Dana Reyes <dana@harbour-insurance.example>',
      To: preview.owner,
      Subject: 'Urgent: your cover ends tomorrow',
    },
    text: `Hello,\n\nYour insurance runs out tomorrow. Please sign the renewal form by ${tomorrow}, or the cover will lapse.\n\nDana`,
    files: [],
  };
}

function invoice(preview: Preview): Written {
  const number = `NP-${4000 + preview.threads().length}`;
  const due = preview.timeFormat({ dateStyle: 'long' })(preview.sandbox.now() + 14 * DAY);
  const lines = [
    'Northgate Print',
    `Invoice number: ${number}`,
    '500 leaflets, A5',
    'Total due: £184.00',
    `Due date: ${due}`,
  ];
  return {
    headers: {
      From: 'Northgate Print <accounts@northgate-print.example>',
      To: preview.owner,
      Subject: `Invoice ${number}`,
    },
    text: 'Hello,\n\nOur invoice is attached. The amount due is payable within 14 days.\n\nNorthgate Print',
    files: [{ name: `${number}.txt`, type: 'text/plain', bytes: Buffer.from(lines.join('\n')) }],
  };
}

function newsletter({ owner }: Preview): Written {
  const list = { 'List-Id': '<weekly.shopkeeper.example>', 'List-Unsubscribe': '<https://shopkeeper.example/leave>' };
  return {
    headers: {
      From: 'Shopkeeper Weekly <news@shopkeeper.example>',
      To: owner,
      Subject: 'Window displays that work',
      ...list,
    },
    text: 'This week: five shops that doubled their footfall with one window, and what postage will cost next year.',
    files: [],
  };
}

const EXAMPLES = { urgent: urgentRequest, invoice, newsletter };

export const deliverExample = (preview: Preview, name: keyof typeof EXAMPLES): MessageView =>
  deliverWritten(preview, EXAMPLES[name](preview));

function newMessagePage({ owner }: Preview): Page {
  const content = html`<div class="sheet">${heading('Add a message', 'It arrives in the simulated inbox, and the next run sorts it.')}
    <form method="post" action="/add" enctype="multipart/form-data" data-keep="new">${hidden({ page: '/new' })}
      <div class="pair">${field('From', input('from', 'Ben Ortiz <ben@example.org>', true))}${field('To', input('to', owner, true))}</div>
      <div class="pair">${field('Subject', input('subject'))}${field('Cc', input('cc'))}</div>
      ${field('Text', textarea('text', '', 5))}
      ${field('Attachments', fileInput(), 'PDF, Word, Excel, PowerPoint, text and calendar files are read, up to 25 MB.')}
      <button class="button filled">Deliver</button></form>
    <div class="pair panels"><form class="panel" method="post" action="/import" enctype="multipart/form-data" data-keep="import">
        ${hidden({ page: '/new' })}<h2>Or bring your own</h2>
        ${field('Saved mail', fileInput(true), 'An .eml or mbox file; in Gmail, ⋮ → Download message. You can drop one on any page.')}
        <button class="button">Add to the inbox</button></form>
      <section class="panel"><h2>Or take an example</h2><div class="buttons">
        ${actionButton('An urgent request', '/example', { example: 'urgent' })}
        ${actionButton('An invoice, with a file', '/example', { example: 'invoice' })}</div></section></div></div>`;
  return { title: 'Add a message', content };
}

export const newMailRoutes: Routes = {
  pages: { '/new': newMessagePage },
  actions: {
    '/add': add,
    '/import': importMail,
    '/example': (preview, form) =>
      delivered(deliverExample(preview, form.line('example') === 'invoice' ? 'invoice' : 'urgent')),
  },
};
