import { htmlToText } from '../../src/mail/html';
import type { AddOnResult, Card, FormInputs } from '../../src/testing/sandbox';
import { fieldsOf } from '../../src/testing/sandbox/cards/add-on';
import { widgetsOf } from '../../src/testing/sandbox/cards/card-service';
import type { Account } from '../support/account';

/** Throws if the callback did, which would otherwise leave the earlier card showing. */
export function shown({ card, execution }: AddOnResult): Card {
  if (execution?.error || !card) throw new Error(execution?.error?.stack ?? 'No card is showing.');
  return card;
}

/** All that a person reads on the card, a widget to a line. */
export function textOf(result: AddOnResult): string {
  const card = shown(result);
  const lines = widgetsOf(card).flatMap((widget) => {
    if (widget.type === 'textParagraph') return htmlToText(widget.text);
    if (widget.type === 'decoratedText') return [widget.topLabel ?? '', htmlToText(widget.text)];
    return widget.type === 'buttonSet' ? widget.buttons.map(({ text }) => `[${text}]`) : [];
  });
  return [card.header?.title, ...lines].filter(Boolean).join('\n');
}

/** The card and each further page of it. It fails if one nears Google's 100 widgets, even counting every button. */
export function pagesFrom({ addOn }: Pick<Account, 'addOn'>, first: AddOnResult): AddOnResult[] {
  const sizes = widgetsOf(shown(first)).map((widget) => (widget.type === 'buttonSet' ? widget.buttons.length : 1));
  const size = sizes.reduce((sum, each) => sum + each, 0);
  if (size > 80) throw new Error(`A card has ${size} widgets.`);
  return textOf(first).includes('[Show the rest]')
    ? [first, ...pagesFrom({ addOn }, addOn.press('Show the rest'))]
    : [first];
}

export const typedIn = (result: AddOnResult, name: string) =>
  fieldsOf(shown(result)).find((field) => field.name === name)?.values[0];

/** Presses the button beside the row that starts with this text. */
export function pressBeside({ addOn }: Pick<Account, 'addOn'>, text: string): AddOnResult {
  const rows = widgetsOf(addOn.cards().at(-1) as Card).filter((widget) => widget.type === 'decoratedText');
  const button = rows.find((row) => htmlToText(row.text).startsWith(text))?.button;
  if (!button) throw new Error(`No row starts with "${text}".`);
  return addOn.click(button.onClick);
}

export function openGroup(account: Pick<Account, 'addOn'>, title: string): AddOnResult {
  account.addOn.openHome();
  account.addOn.choose('Settings');
  return pressBeside(account, title);
}

export function saveSettings(account: Pick<Account, 'addOn'>, title: string, inputs: FormInputs): AddOnResult {
  openGroup(account, title);
  return account.addOn.press('Save', inputs);
}

export function ownSettings({ google }: Account): Record<string, string> {
  return Object.fromEntries(Object.entries(google.userProperties.all()).filter(([name]) => /^[A-Z]/.test(name)));
}

/** Does something while a run holds the lock. */
export function duringARun<T>(account: Account, work: () => T): T {
  const results: T[] = [];
  account.attempt(({ kind }) => {
    if (kind === 'fetch' && results.length === 0) results.push(work());
    return undefined;
  });
  return results[0] as T;
}
