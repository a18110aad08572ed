import { textToHtml } from '../mail/html';
import type { Outcome } from './views';

/** What a button asks for. Every button calls one function of the bundle, with this as a parameter. */
export type Command =
  | 'start'
  | 'reload'
  | 'openHome'
  | 'runNow'
  | 'digestNow'
  | 'undo'
  | 'pause'
  | 'resume'
  | 'goLive'
  | 'repair'
  | 'checkUp'
  | 'selfTest'
  | 'lastSelfTest'
  | 'correct'
  | 'sortNow'
  | 'draft'
  | 'cancelRequest'
  | 'refine'
  | 'summarize'
  | 'settings'
  | 'openGroup'
  | 'saveGroup'
  | 'removeKey'
  | 'createFolder'
  | 'rereadFolder'
  | 'askToRemove'
  | 'remove'
  | 'lessons'
  | 'turnLessons'
  | 'always'
  | 'forget'
  | 'rehearse';

/** Text in the few tags that cards allow. A plain string is never taken for it. */
export interface Markup {
  html: string;
}

export type Text = string | Markup;

const TONES = { good: '#188038', bad: '#c5221f', wary: '#b06000', quiet: '#5f6368' };

export type Tone = keyof typeof TONES;

export const toHtml = (text: Text): string => (typeof text === 'string' ? textToHtml(text) : text.html);

export const bold = (text: Text): Markup => ({ html: `<b>${toHtml(text)}</b>` });

export const toned = (tone: Tone, text: Text): Markup => ({
  html: `<font color="${TONES[tone]}">${toHtml(text)}</font>`,
});

export const lines = (...texts: (Text | undefined)[]): Markup => ({
  html: texts.flatMap((text) => (text ? [toHtml(text)] : [])).join('<br>'),
});

export type Card = GoogleAppsScript.Card_Service.Card;
export type Section = GoogleAppsScript.Card_Service.CardSection;
export type Widget = GoogleAppsScript.Card_Service.Widget;
export type Button = GoogleAppsScript.Card_Service.TextButton;

/** Lets a list name what is shown only sometimes, as `condition && widget`. */
export type Perhaps<T> = T | false | undefined | '';

const present = <T>(items: Perhaps<T>[]): T[] => items.filter((item): item is T => Boolean(item));

const action = (functionName: string, parameters: Record<string, string>): GoogleAppsScript.Card_Service.Action =>
  CardService.newAction().setFunctionName(functionName).setParameters(parameters);

const openLink = (url: string): GoogleAppsScript.Card_Service.OpenLink => CardService.newOpenLink().setUrl(url);

const labelled = (text: string): Button => CardService.newTextButton().setText(text);

export function button(text: string, command: Command, parameters: Record<string, string> = {}): Button {
  return labelled(text).setOnClickAction(action('onButton', { ...parameters, command }));
}

export const filled = (plain: Button): Button => plain.setTextButtonStyle(CardService.TextButtonStyle.FILLED);

export const linkButton = (text: string, url: string): Button => labelled(text).setOpenLink(openLink(url));

export function consentButton(url: string): Button {
  return labelled('Grant access').setAuthorizationAction(CardService.newAuthorizationAction().setAuthorizationUrl(url));
}

export function composeButton(text: string, draftId: string): Button {
  return labelled(text).setComposeAction(
    action('onOpenDraft', { draftId }),
    CardService.ComposedEmailType.REPLY_AS_DRAFT,
  );
}

export function buttons(...all: Perhaps<Button>[]): Perhaps<Widget> {
  const shown = present(all);
  return shown.length > 0 && shown.reduce((set, each) => set.addButton(each), CardService.newButtonSet());
}

export const paragraph = (text: Text): Widget => CardService.newTextParagraph().setText(toHtml(text));

export const aside = (text: string): Widget => paragraph(toned('quiet', text));

/** A toast is gone in seconds, so what went wrong also stays on the card. */
export function setback(outcome: Outcome | undefined): Perhaps<Section> {
  return outcome?.ok === false && section(undefined, [paragraph(toned('bad', outcome.text))]);
}

interface Row {
  /** Plain text, which Gmail does not unescape: never mail, nor a model's words. */
  above?: string;
  button?: Perhaps<Button>;
  url?: string;
}

export function row(text: Text, { above, button: beside, url }: Row = {}): GoogleAppsScript.Card_Service.DecoratedText {
  const widget = CardService.newDecoratedText().setText(toHtml(text)).setWrapText(true);
  if (above) widget.setTopLabel(above);
  if (beside) widget.setButton(beside);
  return url ? widget.setOpenLink(openLink(url)) : widget;
}

export function switchRow(name: string, text: string, isOn: boolean): Widget {
  const control = CardService.newSwitch().setFieldName(name).setValue('true').setSelected(isOn);
  return row(text, { above: name }).setSwitchControl(control);
}

interface Field {
  title: string;
  hint?: string;
  value?: string;
  multiline?: boolean;
}

export function textField(name: string, { title, hint, value, multiline }: Field): Widget {
  const input = CardService.newTextInput().setFieldName(name).setTitle(title);
  if (hint) input.setHint(hint);
  if (value) input.setValue(value);
  return multiline ? input.setMultiline(true) : input;
}

interface Choice {
  kind: 'DROPDOWN' | 'RADIO_BUTTON';
  title?: string;
  options: [value: string, text: string][];
  chosen: string;
}

export function choiceField(name: string, { kind, title, options, chosen }: Choice): Widget {
  const input = CardService.newSelectionInput().setType(CardService.SelectionInputType[kind]).setFieldName(name);
  if (title) input.setTitle(title);
  return options.reduce((field, [value, text]) => field.addItem(text, value, value === chosen), input);
}

/** Nothing, when it has no widgets. Those beyond `shownAtFirst` are folded away. */
export function section(header: string | undefined, all: Perhaps<Widget>[], shownAtFirst?: number): Perhaps<Section> {
  const widgets = present(all);
  if (widgets.length === 0) return false;
  const built = CardService.newCardSection();
  for (const widget of widgets) built.addWidget(widget);
  if (header) built.setHeader(toHtml(header));
  const folds = shownAtFirst !== undefined && widgets.length > shownAtFirst;
  return folds ? built.setCollapsible(true).setNumUncollapsibleWidgets(shownAtFirst) : built;
}

export function card(title: string | undefined, sections: Perhaps<Section>[], footer?: Button): Card {
  const builder = present(sections).reduce((each, part) => each.addSection(part), CardService.newCardBuilder());
  if (title) builder.setHeader(CardService.newCardHeader().setTitle(title));
  if (footer) builder.setFixedFooter(CardService.newFixedFooter().setPrimaryButton(filled(footer)));
  return builder.build();
}

export const NO_MODEL = 'You chose no model, so plain rules did this.';

export const spellNumber = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string): string =>
  `${spellNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

export const spellInterval = (minutes: number): string =>
  ({ 1: 'every minute', 60: 'every hour' })[minutes] ??
  (minutes > 60 ? `every ${minutes / 60} hours` : `every ${minutes} minutes`);
