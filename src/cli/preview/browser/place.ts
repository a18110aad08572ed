// Keeps the visitor's place when one page takes the place of another: what they typed, the scrolling and the focus.
// It is all held in memory, since a field may hold a key.

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const FIELDS = 'input:not([type=hidden]), textarea, select';

/** Each field that the visitor has changed and not yet sent. It may belong to a page that has gone. */
const typed = new Map<string, Field>();
const scrolled = new Map<string, { main: number; window: number }>();
const cardPlaces = new Map<string, { top: number; opened: boolean[] }>();

export const all = <T extends Element = HTMLElement>(selector: string, root: ParentNode = document): T[] => [
  ...root.querySelectorAll<T>(selector),
];

export function one<T extends Element = HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** Forms that are the same from one page to the next have the same `data-keep`. */
function keyOf({ form, name, type, value }: Field): string | undefined {
  const keep = form?.dataset.keep;
  return keep && JSON.stringify([keep, name, type === 'checkbox' ? value : '']);
}

export function noteTyping(field: Field): void {
  const key = keyOf(field);
  if (key) typed.set(key, field);
}

export const hasUnsentText = (): boolean =>
  [...typed.values()].some((field) => field instanceof HTMLTextAreaElement && field.value !== field.defaultValue);

/** Gives a function that forgets what the form holds now, but not what is typed into it afterwards. */
export function sending(form: HTMLFormElement): () => void {
  const sent = all<Field>(FIELDS, form).map((field) => ({
    key: keyOf(field) ?? '',
    value: field.value,
    type: field.type,
  }));
  return () => {
    for (const { key, value, type } of sent) if (type === 'radio' || typed.get(key)?.value === value) typed.delete(key);
  };
}

function restoreTyping(): void {
  for (const field of all<Field>(FIELDS)) {
    const former = typed.get(keyOf(field) ?? '');
    if (!former) continue;
    if (field instanceof HTMLInputElement && former instanceof HTMLInputElement) {
      if (field.type === 'file') field.files = former.files;
      else if (field.type === 'checkbox') field.checked = former.checked;
      else if (field.type === 'radio') field.checked = field.value === former.value;
      else field.value = former.value;
    } else field.value = former.value;
    field.closest('details')?.setAttribute('open', '');
  }
}

const regionOf = (element: Element): string => element.closest('#main, #sidebar, #menu')?.id ?? '';

function signatureOf(element: Element): string {
  const name = element.matches(FIELDS) ? keyOf(element as Field) : element.textContent?.trim();
  return JSON.stringify([regionOf(element), element.tagName, name]);
}

const controlsWith = (signature: string): HTMLElement[] =>
  all(`${FIELDS}, button, a, summary`).filter((each) => signatureOf(each) === signature);

/**
 * Gives a function that puts the focus on what stands for `former` in the new page, or else at the start of its part of
 * the page. The buttons of a list look alike, so there its position counts.
 */
function focusPlace(former: HTMLElement): () => void {
  const [signature, region] = [signatureOf(former), regionOf(former)];
  const position = controlsWith(signature).indexOf(former);
  return () => {
    const alike = controlsWith(signature);
    const same = alike[position] ?? alike.at(-1);
    same?.focus({ preventScroll: true });
    if (same !== document.activeElement)
      one(region === 'sidebar' ? '#sidebar' : '#main').focus({ preventScroll: true });
    else if (same.matches('textarea, input:not([type])')) {
      const { selectionStart, selectionEnd } = former as HTMLInputElement;
      (same as HTMLInputElement).setSelectionRange(selectionStart, selectionEnd);
    }
  };
}

const cardKey = (): string => one('#sidebar').dataset.keep ?? '';

function noteCardPlace(): void {
  const top = document.querySelector('.card')?.scrollTop ?? 0;
  cardPlaces.set(cardKey(), { top, opened: all<HTMLDetailsElement>('.card details').map(({ open }) => open) });
}

function restoreCardPlace(): void {
  const { top = 0, opened = [] } = cardPlaces.get(cardKey()) ?? {};
  const sections = all<HTMLDetailsElement>('.card details');
  if (sections.length === opened.length)
    for (const [index, section] of sections.entries()) section.open ||= opened[index] ?? false;
  document.querySelector('.card')?.scrollTo(0, top);
}

/** Asking before a send adds to a thread's query, and leaves it the same page. */
const pageOf = (path: string): string => path.replace(/[?&]confirm=[^&]*/, '');

/** A page is scrolled as it was left, unless it is a thread that has a newer message. */
const scrollKey = (path: string): string => `${pageOf(path)} ${one('#main').dataset.message}`;

/** Puts `next` in place of the page at `from`. */
export function replacePage(next: Element, from: string, to: string): void {
  const focused = (document.activeElement ?? document.body) as HTMLElement;
  const [restoreFocus, wasInSidebar, formerCard] = [focusPlace(focused), regionOf(focused) === 'sidebar', cardKey()];
  noteCardPlace();
  const menuTop = one('#menu').scrollTop;
  scrolled.set(scrollKey(from), { main: one('#main').scrollTop, window: scrollY });

  one('#app').replaceWith(next);
  restoreTyping();
  const isSameCard = cardKey() === formerCard;
  if (isSameCard || focused.matches('[name=back]')) restoreCardPlace();
  const place = scrolled.get(scrollKey(to));
  one('#menu').scrollTo(0, menuTop);
  one('#main').scrollTo(0, place?.main ?? 0);
  scrollTo(0, place?.window ?? 0);
  if (pageOf(from) !== pageOf(to) && !focused.closest('.search, .pager')) one('#main').focus({ preventScroll: true });
  else if (focused !== document.body) restoreFocus();
  // The notice that names this button would cover it.
  if (from !== to) document.querySelector('[name=anyway]')?.scrollIntoView({ block: 'center' });
  // On a phone the sidebar is below the page, and another card starts at its top.
  if (wasInSidebar && from === to && !isSameCard) one('#sidebar').scrollIntoView();
}
