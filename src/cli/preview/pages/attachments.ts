// A message's attachments, and the text that Mailroom's readers find in each.

import { whyNotRead } from '../../../core/files/attachments';
import { coreSettings } from '../../../core/settings/core-settings';
import type { MessageView } from '../../../testing/sandbox';
import { type AttachedFile, filesIn, type Reading, readingOf } from '../../trial/attachments';
import { type Html, html } from '../html';
import { downloadReply, type Reply } from '../http';
import { backLink, formatSize, heading, icon } from '../parts';
import { newestMessage, type Page, type Preview, type Routes } from '../preview';

const DECORATION = 'It looks like a logo or a signature, and those are skipped.';
const PICTURE_OR_PDF = /\.(?:pdf|png|jpe?g|gif|webp|bmp)$/i;
const OTHER_CONVERTED = /\.(?:doc|xls|ppt|od[tsp]|rtf)$/i;

const nameOf = ({ attachment }: AttachedFile): string => attachment.filename || '(no name)';

export function attachmentLinks(message: MessageView): Html | false {
  const links = filesIn(message).map(
    (file, index) => html`<a class="file" href="/attachment/${message.id}/${index}">${icon('attachment')}
      <bdi>${nameOf(file)}</bdi><small>${formatSize(file.bytes.length)}</small></a>`,
  );
  return links.length > 0 && html`<div class="files">${links}</div>`;
}

/** Where the simulated Drive can do less than the real one. */
function simulationLimit(name: string, cause: string): string | undefined {
  if (PICTURE_OR_PDF.test(name) && cause.startsWith('No text'))
    return 'In a real account, Drive reads the text in pictures and scans. The preview cannot.';
  if (OTHER_CONVERTED.test(name) && cause.startsWith('Drive'))
    return 'In a real account, Drive converts this kind of file. The preview cannot.';
  return undefined;
}

export function readingView(name: string, reading: Reading): Html {
  if ('unread' in reading)
    return html`<p class="callout warning"><b>Not read.</b> ${reading.unread} ${simulationLimit(name, reading.unread)}</p>`;
  return html`<h2>The text that Mailroom reads</h2>${reading.clipped && html`<p class="callout warning">${reading.clipped}</p>`}
    <pre class="source" dir="auto">${reading.text}</pre>`;
}

function read(preview: Preview, file: AttachedFile, files: AttachedFile[]): Reading {
  const position = files.filter(({ attachment }) => !attachment.isDecoration).indexOf(file);
  const unread =
    position < 0 ? DECORATION : whyNotRead(file.attachment, position, preview.setting(coreSettings.readAttachments));
  return unread ? { unread } : readingOf(file, preview.timeZone());
}

function attachmentPage(preview: Preview, query: URLSearchParams, id: string): Page | Reply | undefined {
  const [messageId = '', index] = id.split('/');
  const message = preview.message(messageId);
  const files = message ? filesIn(message) : [];
  const file = files[Number(index)];
  const thread = message && preview.thread(message.threadId);
  if (!file || !thread) return undefined;
  const name = nameOf(file);
  if (query.has('download')) return downloadReply(name, file.bytes);
  const content = html`<header class="toolbar">${backLink(`/thread/${thread.id}`, message.subject || '(no subject)')}</header>
    <div class="sheet">${heading(html`<bdi>${name}</bdi>`, formatSize(file.bytes.length), html`<a class="button" href="?download" download>Download</a>`)}
    ${readingView(name, read(preview, file, files))}</div>`;
  return { title: name, content, messageId: newestMessage(thread)?.id };
}

export const attachmentRoutes: Routes = { pages: { '/attachment/*': attachmentPage } };
