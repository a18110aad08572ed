import type { Card, FormInputs, OnClick, Widget } from '../sandbox';

/** Keeps a card's fields apart from the form's own. */
export const FIELD_PREFIX = 'field:';

function widgetsOf(card: Card): Widget[] {
  const footer = [card.fixedFooter?.primaryButton, card.fixedFooter?.secondaryButton];
  return [...card.sections.flatMap(({ widgets }) => widgets), ...footer.flatMap((button) => button ?? [])];
}

function clicksIn(widget: Widget): OnClick[] {
  if (widget.type === 'textButton') return widget.disabled ? [] : [widget.onClick];
  if (widget.type === 'buttonSet') return widget.buttons.flatMap(clicksIn);
  if (widget.type !== 'decoratedText') return [];
  return [...(widget.onClick ? [widget.onClick] : []), ...(widget.button ? clicksIn(widget.button) : [])];
}

/** A form names a click by its place in this list, so it can ask only for what the card offers. */
export function clicksOf(card: Card): OnClick[] {
  return widgetsOf(card).flatMap(clicksIn);
}

/** A browser leaves out a box that is not ticked, so the card says which fields there are. */
export function inputsOf(card: Card, form: URLSearchParams): FormInputs {
  const values = (name: string): string[] =>
    form.getAll(FIELD_PREFIX + name).map((value) => value.replaceAll('\r\n', '\n'));
  const entries = widgetsOf(card).flatMap((widget): [string, string | string[]][] => {
    if (widget.type === 'textInput') return [[widget.fieldName, values(widget.fieldName)[0] ?? '']];
    if (widget.type === 'selectionInput') return [[widget.fieldName, values(widget.fieldName)]];
    const name = widget.type === 'decoratedText' ? widget.switchControl?.fieldName : undefined;
    return name === undefined ? [] : [[name, values(name)]];
  });
  return Object.fromEntries(entries);
}
