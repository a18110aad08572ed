// The simulated Drive: the Mailroom folder, whose documents can be read, edited and added, and any other file.

import { createHash } from 'node:crypto';
import { decodeText } from '../../../core/files/text';
import { coreSettings } from '../../../core/settings/core-settings';
import { nameKey } from '../../../knowledge/drive/folders';
import type { FileView } from '../../../testing/sandbox';
import { TYPES } from '../../../testing/sandbox/drive/drive';
import { readingOf } from '../../trial/attachments';
import { type Html, html } from '../html';
import { downloadReply, type Reply } from '../http';
import {
  actionButton,
  backLink,
  emptyState,
  field,
  fileInput,
  formatSize,
  heading,
  hidden,
  icon,
  input,
  textarea,
} from '../parts';
import { type Form, type Outcome, type Page, type Preview, type Routes, refuse } from '../preview';
import { readingView } from './attachments';
import { sheetView } from './results';

/** A longer text would not fit into the form that saves it. */
const MAX_EDITED_BYTES = 200_000;

/** What a document does, by its path in the Mailroom folder. The first that matches counts. */
const PURPOSES: [path: RegExp, purpose: string][] = [
  [/(^|\/)knowledge\//i, 'Facts for drafts and answers. To see a change, ask a question about it.'],
  [/^user\b/i, 'Who you are. Every agent reads it, so a change shows in the next prompt.'],
  [
    /^agents\/categorizer\/memory\b/i,
    'Rules for sorting, one a line, such as "ben@example.org: todo". To see one work, add a message.',
  ],
  [/\/memory\b[^/]*$/i, 'What this agent has learnt.'],
  [/\/agent\b[^/]*$/i, 'What this agent does. To see a change, add a message for it and run the trigger.'],
  [/\/soul\b[^/]*$/i, "This agent's voice and manner, for a model to follow."],
  [/\/heartbeat\b[^/]*$/i, 'What this agent does on its schedule. Let time pass to see it.'],
  [/\/skills\//i, 'A procedure that a model follows when a mail calls for it.'],
];

const isFolder = ({ mimeType }: FileView): boolean => mimeType === TYPES.folder;
const driveFiles = ({ sandbox }: Preview): FileView[] => sandbox.drive.files().filter(({ trashed }) => !trashed);
const versionOf = ({ bytes }: FileView): string => createHash('sha256').update(bytes).digest('base64url');

function mailroomFolder(preview: Preview): FileView | undefined {
  const link = preview.settings().typed(coreSettings.folderUrl);
  return driveFiles(preview).find((file) => isFolder(file) && link?.includes(file.id));
}

interface Entry {
  file: FileView;
  path: string;
}

/** Every file below a folder, with each folder's own files before its subfolders. */
function entriesIn(files: FileView[], folderId: string, prefix = ''): Entry[] {
  return files
    .filter(({ parent }) => parent === folderId)
    .sort((a, b) => Number(isFolder(a)) - Number(isFolder(b)) || a.name.localeCompare(b.name))
    .flatMap((file) =>
      isFolder(file) ? entriesIn(files, file.id, `${prefix}${file.name}/`) : [{ file, path: prefix + file.name }],
    );
}

// Pages

function listView(entries: Entry[]): Html {
  const items = entries.map(({ file, path }) => {
    const folders = path.slice(0, -file.name.length);
    return html`<li><a href="/drive/${file.id}">${icon('document')}<span><bdi><span class="soft">${folders}</span>${file.name}</bdi></span>
      <small>${formatSize(file.bytes.length)}</small></a></li>`;
  });
  return html`<ul class="items">${items}</ul>`;
}

function folderPage(preview: Preview): Page {
  const title = 'Mailroom folder';
  const about = 'Documents in Drive tell Mailroom who you are, what you know and how you want things done.';
  const folder = mailroomFolder(preview);
  if (!folder) {
    const button = actionButton('Create a starter folder', '/create-folder', { page: '/folder' }, 'filled');
    return { title, content: emptyState('folder', 'No Mailroom folder yet', about, button) };
  }
  const add = html`<a class="button filled" href="/folder/new">Add a document</a>`;
  const content = html`<div class="sheet">${heading(title, `${about} These are copies: no edit reaches your disk.`, add)}
    ${listView(entriesIn(driveFiles(preview), folder.id))}</div>`;
  return { title, content, under: '/folder' };
}

function newDocumentPage(): Page {
  const page = '/folder/new';
  const places = html`Such as <code>knowledge/prices.md</code> for facts, <code>agents/categorizer/memory.md</code> for rules,
    or <code>agents/orders/agent.md</code> for an agent of your own.`;
  const content = html`<header class="toolbar">${backLink('/folder', 'Mailroom folder')}</header>
    <div class="sheet">${heading('Add a document')}
    <form class="editor" method="post" action="/add-document" data-keep="new document">${hidden({ page })}
      ${field('Path', input('path', 'knowledge/', true), places)}${field('Text', textarea('text', '', 8))}
      <button class="button filled">Add</button></form>
    <form class="panel" method="post" action="/upload-documents" enctype="multipart/form-data" data-keep="upload">
      ${hidden({ page })}<h2>Or upload files</h2>
      <div class="pair">${field('Files', fileInput(true))}${field('Into the folder', input('path', 'knowledge'))}</div>
      <button class="button">Upload</button></form></div>`;
  return { title: 'Add a document', content, under: '/folder' };
}

function editableText({ mimeType, bytes }: FileView): string | undefined {
  const isText = mimeType === TYPES.doc || /^text\/|json|yaml/.test(mimeType);
  return isText && bytes.length <= MAX_EDITED_BYTES ? decodeText(bytes) : undefined;
}

function contentView(preview: Preview, file: FileView, isEditable: boolean): Html {
  const { id, name, mimeType, bytes } = file;
  if (isFolder(file)) return listView(entriesIn(driveFiles(preview), id));
  if (mimeType === TYPES.sheet && bytes.length === 0)
    return sheetView(preview.sandbox.rows().flatMap(({ sheet, cells }) => (sheet === name ? [cells] : [])));
  const text = isEditable ? editableText(file) : undefined;
  const attachment = { filename: name, mimeType, size: bytes.length };
  if (text === undefined) return readingView(name, readingOf({ attachment, charset: '', bytes }, preview.timeZone()));
  return html`<form class="editor" method="post" action="/save-document" data-keep="document ${id}">
    ${hidden({ file: id, version: versionOf(file), page: `/drive/${id}` })}${field('Text', textarea('text', text, 18))}
    <button class="button filled">Save</button></form>`;
}

function filePage(preview: Preview, query: URLSearchParams, id: string): Page | Reply | undefined {
  const files = driveFiles(preview);
  const file = files.find((each) => each.id === id);
  const folder = mailroomFolder(preview);
  if (!file) return undefined;
  if (id === folder?.id) return folderPage(preview);
  if (query.has('download')) return downloadReply(file.name, file.bytes);
  const path = folder && entriesIn(files, folder.id).find((entry) => entry.file === file)?.path;
  const [under, listName] = path
    ? ['/folder', 'Mailroom folder']
    : file.mimeType === TYPES.sheet
      ? ['/sheets', 'Sheets']
      : ['/filed', 'Filed documents'];
  const controls = [
    file.bytes.length > 0 && html`<a class="button small" href="?download" download>Download</a>`,
    path && actionButton('Delete', '/delete-document', { file: id, page: `/drive/${id}` }, 'small'),
  ];
  const purpose = path && PURPOSES.find(([pattern]) => pattern.test(path))?.[1];
  const content = html`<header class="toolbar">${backLink(under, listName)}<div class="buttons">${controls}</div></header>
    <div class="sheet">${heading(html`<bdi>${path ?? file.name}</bdi>`, purpose)}${contentView(preview, file, path !== undefined)}</div>`;
  return { title: file.name, content, under };
}

// Changes

/** In Gmail an edit takes up to half an hour to apply, unless the owner presses "Reread it now". */
function applied(preview: Preview, done: string, goTo?: string): Outcome {
  preview.sandbox.advance(1000);
  return { notice: `${done} ${preview.press('rereadFolder') ?? ''}`, goTo };
}

const fileIn = (preview: Preview, form: Form): FileView =>
  driveFiles(preview).find(({ id }) => id === form.line('file')) ??
  refuse('That document has been deleted since this page was loaded. Copy your text, and add it anew.');

function saveDocument(preview: Preview, form: Form): Outcome {
  const file = fileIn(preview, form);
  if (form.line('version') !== versionOf(file))
    refuse('This document has changed since the page was loaded. Press Save again to replace it with your text.');
  preview.sandbox.drive.edit(file.id, form.text('text'));
  return applied(preview, 'Saved.');
}

/** Checks every path before it adds anything. */
function addFiles(preview: Preview, added: { path: string; content: string | Buffer }[]): FileView[] {
  const { drive } = preview.sandbox;
  const root = mailroomFolder(preview) ?? refuse('There is no Mailroom folder yet. Create one first.');
  const namesOf = (path: string): string[] => path.split(/[/\\]/).flatMap((name) => name.trim() || []);
  const keyOf = (path: string): string => namesOf(path).map(nameKey).join('/');
  const taken = new Set(entriesIn(driveFiles(preview), root.id).map(({ path }) => keyOf(path)));
  for (const { path } of added) {
    if (/(^|[/\\])\s*$/.test(path) || namesOf(path).some((name) => /^\.+$/.test(name)))
      refuse(`"${path}" is not the path of a document. Write it as knowledge/prices.md.`);
    if (taken.has(keyOf(path))) refuse(`The folder has ${path} already. Edit that, or choose another name.`);
    taken.add(keyOf(path));
  }
  const subfolder = (parent: FileView, name: string): FileView =>
    driveFiles(preview).find(
      (file) => isFolder(file) && file.parent === parent.id && nameKey(file.name) === nameKey(name),
    ) ?? drive.addFolder(name, parent.id);
  return added.map(({ path, content }) => {
    const names = namesOf(path);
    const name = names.pop() ?? '';
    // Typed text is text whatever its name ends in. An upload's name tells its type.
    const type = typeof content === 'string' && !/\.(?:md|txt|csv)$/i.test(name) ? 'doc' : undefined;
    return drive.addFile({ name, parent: names.reduce(subfolder, root).id, type, content });
  });
}

function uploadDocuments(preview: Preview, form: Form): Outcome {
  if (form.files.length === 0) refuse('No file was chosen. Choose one.');
  const empty = form.files.find(({ bytes }) => bytes.length === 0);
  if (empty) refuse(`${empty.name} is empty, so nothing was added. Choose another file.`);
  const [first, ...others] = addFiles(
    preview,
    form.files.map(({ name, bytes }) => ({ path: `${form.line('path')}/${name}`, content: Buffer.from(bytes) })),
  );
  return applied(preview, 'Added.', others.length > 0 ? '/folder' : `/drive/${first?.id}`);
}

export const driveRoutes: Routes = {
  pages: { '/folder': folderPage, '/folder/new': newDocumentPage, '/drive/*': filePage },
  actions: {
    '/create-folder': (preview) => ({ notice: preview.press('createFolder') }),
    '/save-document': saveDocument,
    '/upload-documents': uploadDocuments,
    '/add-document': (preview, form) => {
      const [file] = addFiles(preview, [{ path: form.line('path'), content: form.text('text') }]);
      return applied(preview, 'Added.', `/drive/${file?.id}`);
    },
    '/delete-document': (preview, form) => {
      preview.sandbox.drive.trash(fileIn(preview, form).id);
      return applied(preview, 'Deleted.', '/folder');
    },
  },
};
