import type { AddOn, AddOnResult } from '../../testing/sandbox';
import { cardView, clicksOf, inputsOf } from './cards';
import { type Html, html } from './html';

export interface Sidebar {
  /** As in Gmail, the add-on opens anew only when another message, or none, comes into view. */
  follow(messageId: string | undefined): AddOnResult | undefined;
  /** Makes the next `follow` open the add-on anew. */
  close(): void;
  /** Undefined when the form belongs to a card that is no longer showing. A double click counts once. */
  submit(form: URLSearchParams): AddOnResult | undefined;
  view(path: string): Html;
}

export function createSidebar(addOn: AddOn): Sidebar {
  let open: { messageId: string | undefined } | undefined;
  let turn = 0;
  let latest: { form: string; turn: number; result: AddOnResult | undefined } | undefined;

  const reopen = (messageId: string | undefined): AddOnResult => {
    open = { messageId };
    turn++;
    return messageId ? addOn.openMessage(messageId) : addOn.openHome();
  };

  const submit = (form: URLSearchParams): AddOnResult | undefined => {
    if (form.get('turn') !== String(turn)) return undefined;
    turn++;
    const [menuItem, changed, card] = [form.get('menu'), form.get('change'), addOn.cards().at(-1)];
    if (form.has('refresh')) return reopen(open?.messageId);
    if (form.has('back')) return addOn.back();
    if (menuItem !== null) return addOn.choose(menuItem);
    if (!card) return undefined;
    if (changed !== null) return addOn.change(changed, inputsOf(card, form));
    const onClick = clicksOf(card)[Number(form.get('click') ?? Number.NaN)];
    return onClick && addOn.click(onClick, inputsOf(card, form));
  };

  const view = (path: string): Html => {
    const cards = addOn.cards();
    const card = cards.at(-1);
    // Enter in a field presses a form's first button, so that one is disabled.
    return html`<form id="sidebar" class="sidebar" method="post" action="/sidebar" aria-label="Mailroom sidebar">
      <button disabled hidden></button>
      <input type="hidden" name="turn" value="${turn}"><input type="hidden" name="page" value="${path}">
      <div class="bar">${cards.length > 1 && html`<button name="back" aria-label="Back">←</button>`}<b>Mailroom</b>
        <details><summary aria-label="Menu">⋮</summary><div class="menu"><button name="refresh">Refresh</button>
          ${addOn.menu().map((label) => html`<button name="menu" value="${label}">${label}</button>`)}</div></details>
      </div>
      ${card ? cardView(card) : html`<p class="empty">The add-on showed no card.</p>`}</form>`;
  };

  return {
    follow: (messageId) => (open && open.messageId === messageId ? undefined : reopen(messageId)),
    close: () => {
      open = undefined;
    },
    submit: (form) => {
      const isRepeat = latest?.form === String(form) && latest.turn === turn;
      const result = isRepeat ? latest?.result : submit(form);
      latest = { form: String(form), turn, result };
      return result;
    },
    view,
  };
}
