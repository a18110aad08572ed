// Turns plain data into Google's cards. All text is escaped here, and nowhere else.
import type { Button, Card, Optional, Section, Text, Tone, Widget } from '../core/cards';
import { textToHtml } from '../mail/html';

export type DrawnCard = GoogleAppsScript.Card_Service.Card;

/** Gives the address of a thread in the owner's Gmail. */
export type ThreadLink = (threadId: string) => string;

const COLOURS: Record<Tone, string> = { good: '#188038', bad: '#c5221f', warning: '#b06000', quiet: '#5f6368' };

export const present = <T>(items: Optional<T>[]): T[] => items.filter((item): item is T => Boolean(item));

function toHtml(text: Text): string {
  if (typeof text === 'string') return textToHtml(text);
  if (Array.isArray(text)) return present(present(text).map(toHtml)).join('<br>');
  const inner = toHtml(text.text);
  const colour = text.tone && COLOURS[text.tone];
  const coloured = inner && colour ? `<font color="${colour}">${inner}</font>` : inner;
  return inner && text.bold ? `<b>${coloured}</b>` : coloured;
}

/**
 * Google does not say whether a button, a heading or a toast takes HTML. An entity might show as it is written, so
 * there a tag gets look-alike brackets, which are text either way.
 */
export const withoutTags = (text: string): string =>
  text.replace(/<([a-z/!][^<>]*)(>?)/gi, (_, inner, end) => `‹${inner}${end && '›'}`);

/** Google refuses an empty widget, and with it the whole card. */
function hasContent(widget: Widget): boolean {
  if (widget.kind === 'buttons') return present(widget.buttons).length > 0;
  if (widget.kind === 'choice') return widget.options.length > 0;
  return widget.kind === 'field' || toHtml(widget.text) !== '';
}

export const widgetsIn = (section: Section): Widget[] => present(section.widgets).filter(hasContent);

const call = (functionName: string, parameters: Record<string, string>): GoogleAppsScript.Card_Service.Action =>
  CardService.newAction().setFunctionName(functionName).setParameters(parameters);

/** The manifest allows any host, for senders' unsubscribe pages, so the kind of address is checked here. */
function openLink(url: string): GoogleAppsScript.Card_Service.OpenLink {
  if (!/^https?:\/\//i.test(url)) throw new Error('A card may link only to a web page.');
  return CardService.newOpenLink().setUrl(url);
}

function drawButton(button: Button): GoogleAppsScript.Card_Service.TextButton {
  const drawn = CardService.newTextButton().setText(withoutTags(button.text));
  if (button.primary) drawn.setTextButtonStyle(CardService.TextButtonStyle.FILLED);
  if ('url' in button) return drawn.setOpenLink(openLink(button.url));
  if ('consentUrl' in button)
    return drawn.setAuthorizationAction(CardService.newAuthorizationAction().setAuthorizationUrl(button.consentUrl));
  if ('draftId' in button) {
    const open = call('onOpenDraft', { draftId: button.draftId });
    return drawn.setComposeAction(open, CardService.ComposedEmailType.REPLY_AS_DRAFT);
  }
  return drawn.setOnClickAction(call('onButton', { ...button.parameters, command: button.action }));
}

function decoratedText(text: Text, above: string | undefined): GoogleAppsScript.Card_Service.DecoratedText {
  const drawn = CardService.newDecoratedText().setText(toHtml(text)).setWrapText(true);
  return above ? drawn.setTopLabel(withoutTags(above)) : drawn;
}

function drawWidget(widget: Widget, linkTo: ThreadLink): GoogleAppsScript.Card_Service.Widget {
  switch (widget.kind) {
    case 'paragraph':
      return CardService.newTextParagraph().setText(toHtml(widget.text));
    case 'row': {
      const drawn = decoratedText(widget.text, widget.above);
      if (widget.button) drawn.setButton(drawButton(widget.button));
      return widget.threadId ? drawn.setOpenLink(openLink(linkTo(widget.threadId))) : drawn;
    }
    case 'buttons':
      return present(widget.buttons).reduce((set, each) => set.addButton(drawButton(each)), CardService.newButtonSet());
    case 'switch': {
      const control = CardService.newSwitch().setFieldName(widget.name).setValue('true').setSelected(widget.isOn);
      const drawn = decoratedText(widget.text, widget.above).setSwitchControl(control);
      return widget.below ? drawn.setBottomLabel(withoutTags(widget.below)) : drawn;
    }
    case 'field': {
      const input = CardService.newTextInput().setFieldName(widget.name).setTitle(widget.title);
      if (widget.hint) input.setHint(widget.hint);
      if (widget.value) input.setValue(widget.value);
      return widget.multiline ? input.setMultiline(true) : input;
    }
    case 'choice': {
      const type = CardService.SelectionInputType[widget.style === 'radio' ? 'RADIO_BUTTON' : 'DROPDOWN'];
      const input = CardService.newSelectionInput().setType(type).setFieldName(widget.name);
      if (widget.title) input.setTitle(widget.title);
      return widget.options.reduce((each, [value, text]) => each.addItem(text, value, value === widget.chosen), input);
    }
  }
}

function drawSection(section: Section, linkTo: ThreadLink): GoogleAppsScript.Card_Service.CardSection {
  const { title, shownAtFirst } = section;
  const widgets = widgetsIn(section);
  const drawn = CardService.newCardSection();
  for (const widget of widgets) drawn.addWidget(drawWidget(widget, linkTo));
  if (title) drawn.setHeader(toHtml(title));
  const folds = shownAtFirst !== undefined && widgets.length > shownAtFirst;
  return folds ? drawn.setCollapsible(true).setNumUncollapsibleWidgets(shownAtFirst) : drawn;
}

export function draw({ title, sections, footer }: Card, linkTo: ThreadLink): DrawnCard {
  const builder = CardService.newCardBuilder();
  for (const section of present(sections)) {
    if (widgetsIn(section).length > 0) builder.addSection(drawSection(section, linkTo));
  }
  if (title) builder.setHeader(CardService.newCardHeader().setTitle(withoutTags(title)));
  if (footer)
    builder.setFixedFooter(CardService.newFixedFooter().setPrimaryButton(drawButton({ ...footer, primary: true })));
  return builder.build();
}
