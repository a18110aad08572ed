// One thread, and what the owner does there: label, archive, answer, and edit, send or discard a draft.

import { gapsIn } from '../../../drafting/gaps';
import { htmlToText } from '../../../mail/html';
import { replySubject } from '../../../mail/subject';
import type { Address, DraftView, MessageView, ThreadView } from '../../../testing/sandbox';
import { formatAddress } from '../../../testing/sandbox/mime';
import { count } from '../../terminal';
import { labelKeysIn } from '../../trial/account';
import { type Html, html, withOwnLinks } from '../html';
import { actionButton, backLink, chips, field, fileInput, hidden, icon, input, textarea, withQuery } from '../parts';
import {
  type Form,
  isDraft,
  newestMessage,
  type Outcome,
  type Page,
  type Preview,
  type Routes,
  refuse,
  subjectOf,
} from '../preview';
import { attachmentLinks } from './attachments';
import { frameReply, frameView, isFromScript } from './frame';
import { listsOf, snippetOf } from './lists';
import { addressesIn, deliverWritten } from './new-mail';

/** With more earlier messages than this, they fold into one line, so that the newest is in view. */
const MOST_EARLIER_LISTED = 3;

const nameOf = ({ name, address }: Address): string => name || address;
/** A name is quoted only where it has to be. */
const listOf = (addresses: Address[]): string =>
  addresses
    .map((each) => (/^[\p{L} ]+$/u.test(each.name) ? `${each.name} <${each.address}>` : formatAddress(each)))
    .join(', ');

// Messages

function recipientLine(kind: string, addresses: Address[]): Html | false {
  return (
    addresses.length > 0 && html`<small class="recipients"><span>${kind}</span> <bdi>${listOf(addresses)}</bdi></small>`
  );
}

function messageView(preview: Preview, message: MessageView, isOpen: boolean): Html {
  const { from, to, cc, bcc, date, text } = message;
  const isOwn = message.labels.includes('SENT');
  const body = message.html
    ? frameView(preview, message)
    : html`<pre dir="auto">${isFromScript(preview, message) ? withOwnLinks(text) : text}</pre>`;
  return html`<details class="message" ${isOpen && 'open'}><summary>
      <span class="avatar ${isOwn && 'own'}" aria-hidden="true">${[...nameOf(from)][0]}</span>
      <span class="sender"><b><bdi>${nameOf(from)}</bdi></b> ${from.name && html`<small>${from.address}</small>`}</span>
      <time>${preview.timeFormat()(date)}</time><small class="snippet">${snippetOf(message)}</small>
      ${recipientLine('To', to)}${recipientLine('Cc', cc)}${recipientLine('Bcc', bcc)}</summary>
    ${body}${attachmentLinks(message)}</details>`;
}

function messagesView(preview: Preview, messages: MessageView[]): Html {
  const views = messages.map((message) => messageView(preview, message, message === messages.at(-1)));
  if (views.length - 1 <= MOST_EARLIER_LISTED) return html`${views}`;
  const earlier = views.splice(0, views.length - 2);
  return html`<details class="earlier"><summary>${count(earlier.length, 'earlier message')}</summary>${earlier}</details>${views}`;
}

// Drafts

/** The quoted mail is left out of the editor, and its square brackets are no gaps. */
function splitDraft(draft: MessageView): { own: string; quoted: string } {
  const text = draft.text || htmlToText(draft.html);
  const at = text.search(/\n+On [^\n]* wrote:\n>/);
  return at < 0 ? { own: text, quoted: '' } : { own: text.slice(0, at), quoted: text.slice(at) };
}

const gapsOf = (draft: MessageView): string[] =>
  gapsIn(splitDraft(draft).own).map(({ name }) => `[${name.replace(/ #\d+$/, '')}]`);

function draftView(draft: DraftView, page: string, isAsked: boolean): Html {
  const { own, quoted } = splitDraft(draft);
  const gaps = gapsOf(draft);
  const mustConfirm = isAsked && gaps.length > 0;
  const named = `${count(gaps.length, 'gap')} to fill in: ${[...new Set(gaps)].join(', ')}`;
  return html`<form class="draft" method="post" action="/save-draft" aria-label="Draft" data-keep="draft ${draft.draftId}">
    ${hidden({ draft: draft.draftId, version: draft.id, page })}
    <header><em>Draft</em> <small>from ${draft.from.address}</small></header>
    <div class="pair">${field('To', input('to', listOf(draft.to)))}${field('Cc', input('cc', listOf(draft.cc)))}</div>
    ${field('Text of the draft', textarea('text', own, 8))}
    ${quoted && html`<details><summary>Quoted text</summary><pre dir="auto">${quoted.trim()}</pre></details>`}
    ${gaps.length > 0 && html`<p class="callout warning">${mustConfirm ? `Not sent. It still has ${named}` : named}</p>`}
    <div class="buttons"><button hidden></button>
      <button class="button filled" formaction="/send-draft">Send (simulated)</button>
      ${mustConfirm && html`<button class="button" formaction="/send-draft" name="anyway">Send anyway</button>`}
      <button class="button">Save draft</button><button class="button borderless" formaction="/discard-draft">Discard</button></div></form>`;
}

function draftIn({ sandbox }: Preview, form: Form): DraftView {
  const draft = sandbox.mail.drafts().find(({ draftId }) => draftId === form.line('draft'));
  return (
    draft ?? refuse('That draft has been sent or discarded since this page was loaded. Copy your text, and reload.')
  );
}

/** A draft that was not changed is not saved again, so it stays Mailroom's. */
function saveEdits(preview: Preview, form: Form): { draft: DraftView; isChanged: boolean } {
  const draft = draftIn(preview, form);
  if (!form.fields.has('text')) return { draft, isChanged: false };
  const { own, quoted } = splitDraft(draft);
  const [text, to, cc] = [form.text('text'), form.line('to'), form.line('cc')];
  if (text === own && to === listOf(draft.to) && cc === listOf(draft.cc)) return { draft, isChanged: false };
  if (form.line('version') !== draft.id)
    refuse(
      'This draft has changed since the page was loaded. Check it, and press the button again to use what stands here.',
    );
  const changes = { text: text + quoted, to: addressesIn(form, 'to', 'To'), cc: addressesIn(form, 'cc', 'Cc') };
  return { draft: preview.sandbox.owner.editDraft(draft.draftId, changes), isChanged: true };
}

function sendDraft(preview: Preview, form: Form): Outcome {
  const { draft } = saveEdits(preview, form);
  if (draft.to.length + draft.cc.length === 0) refuse('The draft has no recipient. Put an address under To.');
  const gaps = gapsOf(draft);
  if (gaps.length > 0 && !form.fields.has('anyway')) {
    const query = {
      ...Object.fromEntries(new URLSearchParams(form.line('page').split('?')[1])),
      confirm: draft.draftId,
    };
    const notice = `Not sent: the draft still has ${count(gaps.length, 'gap')}. Fill in what is in square brackets, or press Send anyway.`;
    return { notice, isProblem: true, goTo: withQuery(`/thread/${draft.threadId}`, query) };
  }
  preview.sandbox.advance(1000);
  preview.sandbox.owner.sendDraft(draft.draftId);
  return { notice: 'Sent, inside the simulation.' };
}

// Answers

/** The owner, at the address that this thread knows them by, and the latest other person in it. */
function partiesIn(preview: Preview, { messages }: ThreadView): { owner: Address; other: Address | undefined } {
  const isOwners = ({ labels }: MessageView): boolean => labels.includes('SENT') || labels.includes('DRAFT');
  const written = messages.findLast(isOwners);
  const named = messages.flatMap(({ to, cc }) => [...to, ...cc]).find(({ address }) => address === preview.owner);
  const owner = written?.from ?? named ?? { name: '', address: preview.owner };
  const others = [messages.findLast((message) => !isOwners(message))?.from, ...(written?.to ?? [])];
  return {
    owner,
    other: others.find((each) => each?.address && ![owner.address, preview.owner].includes(each.address)),
  };
}

function answerView(preview: Preview, thread: ThreadView, page: string): Html {
  const { other } = partiesIn(preview, thread);
  return html`<details class="answer"><summary class="button">${icon('draft')}Write an answer</summary>
    <form method="post" action="/answer" enctype="multipart/form-data" data-keep="answer ${thread.id}">
      ${hidden({ thread: thread.id, page })}${field('Text of the answer', textarea('text', '', 5))}
      ${field('Attachments', fileInput())}
      <div class="buttons"><button class="button filled" name="as" value="owner">Send as the owner</button>
        ${other && html`<button class="button" name="as" value="sender">Receive from <bdi>${nameOf(other)}</bdi></button>`}</div>
    </form></details>`;
}

const threadIn = (preview: Preview, form: Form): ThreadView =>
  preview.thread(form.line('thread')) ?? refuse('That thread is gone.');

function answer(preview: Preview, form: Form): Outcome {
  const thread = threadIn(preview, form);
  const parent = newestMessage(thread) ?? refuse('This thread has no message to answer.');
  if (form.text('text').trim() === '' && form.files.length === 0)
    refuse('The answer is empty. Write something, or attach a file.');
  const { owner, other = owner } = partiesIn(preview, thread);
  const asOwner = form.line('as') === 'owner';
  const [from, to] = asOwner ? [owner, other] : [other, owner];
  const { 'message-id': parentId, references = '' } = parent.headers;
  const headers = {
    From: formatAddress(from),
    To: formatAddress(to),
    Subject: replySubject(parent.subject),
    'In-Reply-To': parentId,
    References: `${references} ${parentId}`.trim(),
  };
  deliverWritten(preview, { headers, text: form.text('text'), files: form.files }, thread.id);
  return { notice: `${asOwner ? 'Sent, inside the simulation' : 'Delivered'}. The next run sees it.` };
}

// The page

function labelForm(thread: ThreadView, labelKeys: Map<string, string>, page: string): Html {
  const boxes = [...labelKeys].map(
    ([label, key]) => html`<label><input type="checkbox" name="label" value="${label}"
      ${thread.labels.includes(label) && 'checked'}><span class="chip" data-label="${key}">${label}</span></label>`,
  );
  return html`<details class="dropdown"><summary class="button small">Change labels</summary>
    <form method="post" action="/relabel">${hidden({ thread: thread.id, page })}
    ${boxes}<button class="button small filled">Save labels</button></form></details>`;
}

function toolbar(preview: Preview, thread: ThreadView, page: string, listPath: string): Html {
  const labelKeys = labelKeysIn(preview.sandbox);
  const [pathname, search] = listPath.split('?');
  const list = listsOf(preview).find(({ path }) => path === pathname);
  const back = list
    ? backLink(listPath, new URLSearchParams(search).get('q') ? 'Search' : list.name)
    : backLink('/', 'Inbox');
  const prompts = preview.prompts.about(thread.id).length;
  const [text, action] = thread.labels.includes('INBOX') ? ['Archive', '/archive'] : ['Move to inbox', '/unarchive'];
  return html`<header class="toolbar">${back}<div class="buttons">
    ${prompts > 0 && html`<a class="button small" href="/prompts?thread=${thread.id}">${count(prompts, 'prompt')}</a>`}
    ${actionButton(text, action, { thread: thread.id, page }, 'small')}
    ${labelKeys.size > 0 && labelForm(thread, labelKeys, page)}</div></header>`;
}

function threadPage(preview: Preview, query: URLSearchParams, id: string): Page | undefined {
  const thread = preview.thread(id);
  if (!thread) return undefined;
  const list = query.get('list') ?? '';
  const page = withQuery(`/thread/${id}`, { list });
  const drafts = preview.sandbox.mail.drafts().filter(({ threadId }) => threadId === id);
  const messages = thread.messages.filter((message) => !isDraft(message));
  const content = html`${toolbar(preview, thread, page, list || '/')}<div class="sheet">
    <h1 class="subject"><bdi>${subjectOf(thread)}</bdi> ${chips(thread, labelKeysIn(preview.sandbox))}</h1>
    ${messagesView(preview, messages)}
    ${drafts.map((draft) => draftView(draft, page, query.get('confirm') === draft.draftId))}
    ${messages.length > 0 && answerView(preview, thread, page)}</div>`;
  return { title: subjectOf(thread), content, under: list.split('?')[0] || '/', messageId: newestMessage(thread)?.id };
}

export const threadRoutes: Routes = {
  pages: { '/thread/*': threadPage, '/frame/*': frameReply },
  actions: {
    '/answer': answer,
    '/send-draft': sendDraft,
    '/save-draft': (preview, form) => ({
      notice: saveEdits(preview, form).isChanged
        ? 'Draft saved. It is now yours, and Mailroom leaves it alone.'
        : 'Nothing was changed.',
    }),
    '/discard-draft': (preview, form) => {
      preview.sandbox.owner.discardDraft(draftIn(preview, form).draftId);
      return { notice: 'Draft discarded.' };
    },
    '/relabel': (preview, form) => {
      const { mail, owner } = preview.sandbox;
      const thread = threadIn(preview, form);
      for (const label of mail.labels()) {
        const wanted = form.fields.getAll('label').includes(label);
        if (wanted !== thread.labels.includes(label)) owner[wanted ? 'label' : 'unlabel'](thread.id, label);
      }
      return { notice: 'Labels saved. The next run sees the change.' };
    },
    '/archive': (preview, form) => {
      preview.sandbox.owner.archive(threadIn(preview, form).id);
      return { notice: 'Archived.' };
    },
    '/unarchive': (preview, form) => {
      preview.sandbox.owner.moveToInbox(threadIn(preview, form).id);
      return { notice: 'Moved to the inbox.' };
    },
  },
};
