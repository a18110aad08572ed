// The page's script. Links and forms work without it. It fetches them in place, so that nothing typed is lost and
// slow work can be shown and stopped, and it adds dropping files and the keys.

import { all, hasUnsentText, noteTyping, one, replacePage, sending } from './place';

/** Work that is over sooner shows no busy bar. */
const QUIET_MS = 300;
const POLL_MS = 300;
const GONE = 'The preview does not answer. If it was stopped, start it again; what you typed is still here.';

const here = (): string => location.pathname + location.search;
const turnIn = (page: ParentNode): string => one<HTMLInputElement>('#sidebar [name=turn]', page).value;
const depthIn = (page: ParentNode): number => Number(one('#sidebar', page).dataset.depth);
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

let shownPath = here();
/** Differs from `shownPath` while a page is on its way. */
let wantedPath = shownPath;
/** Counts the pages asked for, so that a late answer does not replace a newer page. */
let visits = 0;
let requests = 0;
let loadingSince = 0;
let isSubmitting = false;
let isWatching = false;

// Notices and the busy bar

function showProblem(text: string): void {
  const notice = one<HTMLDialogElement>('.notice');
  one('p', notice).textContent = text;
  notice.classList.add('problem');
  notice.open = true;
}

const showNoticeOf = (page: Document): void => one('#notices').replaceChildren(one('.notice', page));

const fetchStatus = (): Promise<string> =>
  fetch('/status').then(
    (response) => response.text(),
    () => '',
  );

/** Whether the page is from the middle of some work, which another tab may have started. */
const isUnfinished = (): boolean => one('#app').hasAttribute('data-working');

async function showStatus(): Promise<void> {
  const [bar, text] = [one('#busy'), one('#busy p')];
  if (bar.hidden) text.textContent = 'Working…';
  bar.hidden = false;
  const status = await fetchStatus();
  if (status) text.textContent = status;
  else if (requests === 0 && isUnfinished()) {
    one('#app').removeAttribute('data-working');
    await visit(wantedPath, 'refresh');
  }
}

async function watchWork(): Promise<void> {
  if (isWatching) return;
  isWatching = true;
  while (requests > 0 || isUnfinished()) {
    if (isUnfinished() || Date.now() - loadingSince >= QUIET_MS) await showStatus();
    await pause(POLL_MS);
  }
  isWatching = false;
}

/** Runs a request from its start to the showing of its answer. */
async function whileLoading(work: () => Promise<void>): Promise<void> {
  if (requests++ === 0) loadingSince = Date.now();
  document.body.toggleAttribute('data-loading', true);
  void watchWork();
  try {
    await work();
  } catch (error) {
    showProblem(error instanceof TypeError ? GONE : (error as Error).message);
  }
  if (--requests > 0) return;
  document.body.toggleAttribute('data-loading', false);
  one('#busy').hidden = !isUnfinished();
}

// Pages and forms

interface Answer {
  page: Document;
  path: string;
  isRefused: boolean;
}

async function load(url: string, turn: string, body?: BodyInit): Promise<Answer> {
  const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers: { 'x-sidebar': turn } });
  const [text, path] = [await response.text(), response.headers.get('content-location')];
  if (path === null) throw new Error(text);
  return { page: new DOMParser().parseFromString(text, 'text/html'), path, isRefused: response.status === 422 };
}

function show({ page, path }: Answer): void {
  if (path !== here()) history.pushState(null, '', path);
  document.title = page.title;
  replacePage(one('#app', page), shownPath, path);
  shownPath = path;
  wantedPath = path;
}

/** A refresh leaves the notice that is showing. */
function visit(path: string, kind: 'visit' | 'refresh' = 'visit', turn = turnIn(document)): Promise<void> {
  const number = ++visits;
  wantedPath = path;
  return whileLoading(async () => {
    const answer = await load(path, turn);
    if (number !== visits) return;
    if (kind === 'visit') showNoticeOf(answer.page);
    show(answer);
  });
}

function bodyOf(form: HTMLFormElement, button: HTMLElement | null): FormData | URLSearchParams {
  const data = new FormData(form, button);
  if (!data.has('page')) data.set('page', here());
  return form.enctype === 'multipart/form-data'
    ? data
    : new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
}

async function post(form: HTMLFormElement, url: string, button: HTMLElement | null): Promise<void> {
  const [number, forgetTyping, { keep }] = [visits, sending(form), form.dataset];
  const answer = await load(url, turnIn(document), bodyOf(form, button));
  const turn = turnIn(answer.page);
  const hasForm = all('form', answer.page).some(({ dataset }) => dataset.keep === keep);
  showNoticeOf(answer.page);
  // Back leads to a card that another has covered, so that one keeps what was typed into it.
  const isCovered = form.id === 'sidebar' && depthIn(answer.page) > Number(form.dataset.depth);
  if (!answer.isRefused && !isCovered) forgetTyping();
  // A form whose draft or document has gone stays on the screen, so that its text can be copied.
  if (answer.isRefused && !hasForm) return;
  if (number === visits) show(answer);
  else await visit(wantedPath, 'refresh', turn);
}

document.addEventListener('submit', async (event) => {
  const form = event.target as HTMLFormElement;
  if (form.method === 'dialog') return;
  event.preventDefault();
  const url = event.submitter?.getAttribute('formaction') ?? form.getAttribute('action') ?? '';
  if (form.id === 'busy') return void fetch(url, { method: 'POST', headers: { 'x-sidebar': '' } });
  if (form.method === 'get') {
    sending(form)();
    return visit(
      `${url}?${new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]))}`,
    );
  }
  if (isSubmitting) return;
  isSubmitting = true;
  document.body.toggleAttribute('data-submitting', true);
  await whileLoading(() =>
    post(form, url, event.submitter).finally(() => {
      isSubmitting = false;
      document.body.toggleAttribute('data-submitting', false);
    }),
  );
});

document.addEventListener('click', (event) => {
  const target = event.target as Element;
  for (const menu of all<HTMLDetailsElement>('.bar details, .dropdown')) if (!menu.contains(target)) menu.open = false;
  // The second half of a double click lands on whatever the first put there, such as "Move to inbox" for "Archive".
  if (event.detail > 1 && target.closest('#app button:not(.segments *)')) return event.preventDefault();
  const link = target.closest('a');
  const href = link?.getAttribute('href');
  if (!href || link?.hasAttribute('download') || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
    return;
  if (href.startsWith('#')) {
    event.preventDefault();
    one(href).scrollIntoView();
    one(href).focus();
  } else if (href.startsWith('/')) {
    event.preventDefault();
    void visit(href);
  }
});

addEventListener('popstate', () => {
  if (here() !== shownPath) void visit(here());
});

addEventListener('beforeunload', (event) => {
  if (hasUnsentText()) event.preventDefault();
});

// Fields and keys

document.addEventListener('input', ({ target }) => noteTyping(target as HTMLInputElement));

document.addEventListener('change', ({ target }) => {
  const { name } = target as HTMLInputElement;
  all<HTMLButtonElement>('#sidebar .apply')
    .find(({ value }) => name === `field:${value}`)
    ?.click();
});

function closeTopmost(): void {
  const menu = document.querySelector<HTMLDetailsElement>('.bar details[open], .dropdown[open]');
  (menu ?? one('.notice')).removeAttribute('open');
  menu?.querySelector('summary')?.focus();
}

document.addEventListener('keydown', (event) => {
  const target = event.target as HTMLElement;
  // Enter also ends the composing of a Japanese or Chinese word.
  if (event.isComposing) return;
  if (event.key === 'Escape') closeTopmost();
  if (event.key === 'Enter' && target.dataset.enter) {
    event.preventDefault();
    document.querySelector<HTMLElement>(`#sidebar button[name=click][value="${target.dataset.enter}"]`)?.click();
  }
  if (event.key === '/' && !target.matches('input, textarea, select')) {
    event.preventDefault();
    one('.top [type=search]').focus();
  }
});

// Dropping files

/** Files that are dropped on a form with a file field go into that field. Anywhere else they are taken for mail. */
function fieldUnder({ target }: DragEvent): HTMLInputElement | undefined {
  return (target as Element).closest?.('#main form')?.querySelector<HTMLInputElement>('[type=file]') ?? undefined;
}

document.addEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  one('#drop').hidden = fieldUnder(event) !== undefined;
});

document.addEventListener('dragleave', ({ relatedTarget }) => {
  if (!relatedTarget) one('#drop').hidden = true;
});

document.addEventListener('drop', (event) => {
  const dropped = [...(event.dataTransfer?.files ?? [])];
  one('#drop').hidden = true;
  if (dropped.length === 0) return;
  event.preventDefault();
  const isMail = dropped.every(({ name }) => /\.(?:eml|mbox)$/i.test(name));
  const field = isMail ? undefined : fieldUnder(event);
  const chosen = new DataTransfer();
  for (const file of [...(field?.files ?? []), ...dropped]) chosen.items.add(file);
  (field ?? one<HTMLInputElement>('#drop input')).files = chosen.files;
  if (field) noteTyping(field);
  else if (isSubmitting) showProblem('Mailroom is still working. Drop the file again when it is done.');
  else one<HTMLFormElement>('#drop').requestSubmit();
});

history.scrollRestoration = 'manual';
void watchWork();
