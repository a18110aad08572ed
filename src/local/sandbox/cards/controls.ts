import type { FormInputs } from '../types';
import { widgetsOf } from './specs';
import type { Action, Card, OnClick, TextButton } from './types';

interface Field {
  name: string;
  values: string[];
  /** Undefined for free text. */
  choices: string[] | undefined;
  onChange: Action | undefined;
}

/** Everything on the card that can be pressed. */
export function clickablesOf(card: Card): { text: string; onClick: OnClick }[] {
  const enabled = (...buttons: (TextButton | undefined)[]): TextButton[] =>
    buttons.flatMap((button) => (button && !button.disabled ? [button] : []));
  const inSections = widgetsOf(card).flatMap((widget) => {
    if (widget.type === 'textButton') return enabled(widget);
    if (widget.type === 'buttonSet') return enabled(...widget.buttons);
    if (widget.type !== 'decoratedText') return [];
    return [...enabled(widget.button), ...(widget.onClick ? [{ text: widget.text, onClick: widget.onClick }] : [])];
  });
  return [...inSections, ...enabled(card.fixedFooter?.primaryButton, card.fixedFooter?.secondaryButton)];
}

export function fieldsOf(card: Card): Field[] {
  return widgetsOf(card).flatMap((widget): Field[] => {
    if (widget.type === 'textInput') {
      return [{ name: widget.fieldName, values: [widget.value ?? ''], choices: undefined, onChange: widget.onChange }];
    }
    if (widget.type === 'selectionInput') {
      const choices = widget.items.map(({ value }) => value);
      const selected = widget.items.flatMap(({ value, selected }) => (selected ? [value] : []));
      const values = selected.length === 0 && widget.selectionType === 'DROPDOWN' ? choices.slice(0, 1) : selected;
      return [{ name: widget.fieldName, values, choices, onChange: widget.onChange }];
    }
    if (widget.type !== 'decoratedText' || !widget.switchControl) return [];
    const { fieldName, value = 'true', selected, onChange } = widget.switchControl;
    return [{ name: fieldName, values: selected ? [value] : [], choices: [value], onChange }];
  });
}

/** The form as Gmail submits it: empty fields are missing altogether. */
export function submit(card: Card | undefined, inputs: FormInputs): [name: string, values: string[]][] {
  const fields = card ? fieldsOf(card) : [];
  const unknown = Object.keys(inputs).find((name) => !fields.some((field) => field.name === name));
  if (unknown) throw new Error(`The card has no field "${unknown}".`);
  return fields.flatMap(({ name, values: shown, choices }) => {
    const values = [inputs[name] ?? shown].flat().filter((value) => value !== '');
    const impossible = values.find((value) => choices && !choices.includes(value));
    if (impossible) throw new Error(`The field "${name}" does not offer "${impossible}".`);
    return values.length > 0 ? [[name, values]] : [];
  });
}
