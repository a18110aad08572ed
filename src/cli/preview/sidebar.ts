// The add-on's sidebar. Each page names the state that it shows, so every browser tab has a sidebar of its own.

import type { AddOnResult, Card } from '../../testing/sandbox';
import { cardView, clicksOf, inputsOf } from './cards';
import { type Html, html, link } from './html';
import type { Outcome, Preview } from './preview';

export interface SidebarState {
  /** Names this state in a form. */
  turn: string;
  messageId: string | undefined;
  /** The last is showing. */
  cards: Card[];
  /** The account's version when these were drawn. */
  version: number;
}

export interface SidebarChange {
  state: SidebarState | undefined;
  outcome: Outcome;
}

const STATES_KEPT = 500;
const OUTDATED = 'The sidebar had changed since that page was loaded. Try again.';

function outcomeOf({ execution, notification, openedUrl, openedDraftId }: AddOnResult): Outcome {
  if (execution?.error) return { notice: `The add-on failed: ${execution.error.message}`, isProblem: true };
  if (openedUrl) return { notice: html`${notification} Gmail would open ${link(openedUrl, html`this link`)}.` };
  if (openedDraftId) return { notice: 'Gmail would open the draft in its composer. Here, edit it in its thread.' };
  return { notice: notification };
}

export class Sidebar {
  private readonly states = new Map<string, SidebarState>();
  private turn = 0;
  private version = 0;
  private latest: { form: string; change: SidebarChange } | undefined;

  constructor(private readonly preview: Preview) {}

  /** Makes every front card out of date. */
  accountChanged(): void {
    this.version++;
    this.latest = undefined;
  }

  /**
   * What a tab shows after `turn`, or without one after the newest state. As in Gmail, the add-on opens anew when
   * another message, or none, comes into view. A card that the visitor has moved on to stays through a run.
   */
  follow(turn: string | undefined, messageId: string | undefined): SidebarChange {
    const state = this.states.get(turn || String(this.turn));
    const kept = state?.messageId === messageId ? state : undefined;
    const isCurrent = kept && (kept.version === this.version || kept.cards.length > 1);
    // Nothing else may run in the middle of an execution.
    if (isCurrent || this.preview.work.label) return { state: kept, outcome: {} };
    return this.keep(this.open(messageId), messageId);
  }

  /** A double click counts once. */
  submit(form: URLSearchParams): SidebarChange {
    if (this.latest?.form === String(form)) return this.latest.change;
    const before = this.states.get(form.get('turn') ?? '');
    const result = before && this.press(before, form);
    if (!result) return { state: before, outcome: { notice: OUTDATED, isProblem: true, keepsForm: true } };
    this.accountChanged();
    const change = this.keep(result, before.messageId);
    change.outcome.keepsForm = result.card === before.cards.at(-1);
    this.latest = { form: String(form), change };
    return change;
  }

  view(state: SidebarState | undefined, path: string): Html {
    const { cards = [], turn = '', messageId } = state ?? {};
    const card = cards.at(-1);
    const menu = this.preview.sandbox.addOn.menu();
    const nothing = state ? 'The add-on showed no card.' : 'The sidebar opens when the work under way is done.';
    // Enter in a field would press a form's first button, so that one is disabled; the script finds the right one.
    return html`<form id="sidebar" class="sidebar" method="post" action="/sidebar" aria-label="Mailroom sidebar"
      tabindex="-1" data-depth="${cards.length}" data-keep="sidebar ${messageId} ${cards.length} ${card?.header?.title}"><button disabled hidden></button>
      <input type="hidden" name="turn" value="${turn}"><input type="hidden" name="page" value="${path}">
      <div class="bar">${cards.length > 1 && html`<button name="back" aria-label="Back">←</button>`}<b>Mailroom</b>
        <details><summary aria-label="Sidebar menu">⋮</summary><div class="menu"><button name="refresh">Refresh</button>
          ${menu.map((label) => html`<button name="menu" value="${label}">${label}</button>`)}</div></details>
      </div>
      ${card ? cardView(card) : html`<p class="empty">${nothing}</p>`}</form>`;
  }

  private open(messageId: string | undefined): AddOnResult {
    const { addOn } = this.preview.sandbox;
    return messageId ? addOn.openMessage(messageId) : addOn.openHome();
  }

  private press({ cards, messageId }: SidebarState, form: URLSearchParams): AddOnResult | undefined {
    const { addOn } = this.preview.sandbox;
    const [menuItem, changed, card] = [form.get('menu'), form.get('change'), cards.at(-1)];
    addOn.switchTab(cards, messageId);
    if (form.has('refresh')) return this.open(messageId);
    if (form.has('back')) return addOn.back();
    if (menuItem !== null) return addOn.choose(menuItem);
    if (!card) return undefined;
    if (changed !== null) return addOn.change(changed, inputsOf(card, form));
    const onClick = clicksOf(card)[Number(form.get('click') ?? Number.NaN)];
    return onClick && addOn.click(onClick, inputsOf(card, form));
  }

  private keep(result: AddOnResult, messageId: string | undefined): SidebarChange {
    const { sandbox, prompts } = this.preview;
    if (result.execution) prompts.nameAgents(result.execution);
    const state = { turn: String(++this.turn), messageId, cards: sandbox.addOn.cards(), version: this.version };
    this.states.set(state.turn, state).delete(String(this.turn - STATES_KEPT));
    return { state, outcome: outcomeOf(result) };
  }
}
