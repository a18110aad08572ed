import { parseDocument } from 'htmlparser2';
import { htmlToText } from '../../mail/html';
import type {
  Card,
  DecoratedText,
  FormInputs,
  Icon,
  OnClick,
  Section,
  SelectionInput,
  Switch,
  TextButton,
  TextInput,
  Widget,
} from '../../testing/sandbox';
import { Html, html, link } from './html';

/** Keeps a card's fields apart from the form's own. */
const FIELD_PREFIX = 'field:';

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

type Node = ReturnType<typeof parseDocument>['children'][number];

const PLAIN_TAGS = ['b', 'i', 'u', 's', 'time'];

function render(node: Node): Html {
  if (node.type === 'text') return html`${node.data}`;
  if (!('attribs' in node)) return html``;
  const inner = html`${node.children.map(render)}`;
  if (PLAIN_TAGS.includes(node.name)) return new Html(`<${node.name}>${inner.markup}</${node.name}>`);
  if (node.name === 'br') return html`<br>`;
  if (node.name === 'font') return html`<font color="${node.attribs.color}">${inner}</font>`;
  return node.name === 'a' ? link(node.attribs.href ?? '', inner) : inner;
}

/** Keeps the few tags that Google allows in a card, and only the text of any other. */
function cardText(text = ''): Html {
  return html`${parseDocument(text).children.map(render)}`;
}

/** The page loads no icon font, so a character stands in for each family of icons. */
const GLYPHS: [RegExp, string][] = [
  [/check|done|task|confirm/, '✓'],
  [/error|warning|report/, '⚠'],
  [/mail|inbox|send/, '✉'],
  [/edit|draft/, '✎'],
  [/clock|schedule|history|hourglass|time/, '◷'],
  [/settings|tune|build/, '⚙'],
  [/undo|reply/, '↩'],
  [/pause/, '‖'],
  [/star/, '★'],
];

function icon(value: Icon | undefined): Html | undefined {
  if (!value) return undefined;
  const name = (value.materialIcon?.name ?? value.icon ?? '').toLowerCase();
  return html`<span class="icon" aria-hidden="true">${GLYPHS.find(([family]) => family.test(name))?.[1] ?? '•'}</span>`;
}

function clickable(onClick: OnClick, content: Html, className: string, clicks: OnClick[]): Html {
  if (onClick.kind === 'link') return link(onClick.link.url, content, className);
  return html`<button class="${className}" name="click" value="${clicks.indexOf(onClick)}">${content}</button>`;
}

function button(value: TextButton, clicks: OnClick[]): Html {
  const className = `button ${value.style?.toLowerCase() ?? ''}`;
  if (value.disabled) return html`<button class="${className}" disabled>${cardText(value.text)}</button>`;
  return clickable(value.onClick, cardText(value.text), className, clicks);
}

/** Gmail reacts to a change at once. The page's script presses this button, which shows only without a script. */
function apply({ fieldName, onChange }: Switch | TextInput | SelectionInput): Html | undefined {
  return onChange && html`<button class="button apply" name="change" value="${fieldName}">Apply</button>`;
}

function switchControl(control: Switch, label: string): Html {
  const kind = control.controlType === 'CHECK_BOX' ? '' : 'switch';
  return html`<input type="checkbox" class="${kind}" name="${FIELD_PREFIX + control.fieldName}" aria-label="${label}"
    value="${control.value ?? 'true'}" ${control.selected && 'checked'}>${apply(control)}`;
}

function decoratedText(widget: DecoratedText, clicks: OnClick[]): Html {
  const lines = html`${widget.topLabel && html`<small>${cardText(widget.topLabel)}</small>`}<span
    class="${widget.wrapText ? 'wrap' : 'clip'}">${cardText(widget.text)}</span>${
      widget.bottomLabel && html`<small>${cardText(widget.bottomLabel)}</small>`
    }`;
  return html`<div class="decorated">${icon(widget.startIcon)}
    ${widget.onClick ? clickable(widget.onClick, lines, 'lines', clicks) : html`<div class="lines">${lines}</div>`}
    ${widget.button && button(widget.button, clicks)}
    ${widget.switchControl && switchControl(widget.switchControl, htmlToText(widget.text))}
    ${icon(widget.endIcon)}</div>`;
}

/**
 * What Enter in a field presses: the card's footer button, or else the main button of the next row in its section.
 * A row right below a paragraph answers that paragraph, so it counts only if it is the last.
 */
function defaultButton(card: Card, field: TextInput): TextButton | undefined {
  if (card.fixedFooter) return card.fixedFooter.primaryButton;
  const widgets = card.sections.find((section) => section.widgets.includes(field))?.widgets ?? [];
  const rows = widgets
    .slice(widgets.indexOf(field))
    .filter((widget) => widget.type === 'buttonSet' || widget.type === 'textButton');
  const row = rows.find((each) => widgets[widgets.indexOf(each) - 1]?.type !== 'textParagraph') ?? rows.at(-1);
  return row?.type === 'buttonSet' ? (row.buttons.find(({ style }) => style === 'FILLED') ?? row.buttons[0]) : row;
}

function textInput(widget: TextInput, card: Card, clicks: OnClick[]): Html {
  const onEnter = defaultButton(card, widget)?.onClick;
  const name = FIELD_PREFIX + widget.fieldName;
  // A browser drops the first line break in a textarea.
  const input = widget.multiline
    ? html`<textarea name="${name}" rows="3">\n${widget.value}</textarea>`
    : html`<input name="${name}" value="${widget.value}" autocomplete="off" data-enter="${onEnter && clicks.indexOf(onEnter)}">`;
  return html`<div class="field"><label><span>${widget.title}</span>${input}</label>
    ${widget.hint && html`<small>${widget.hint}</small>`}${apply(widget)}</div>`;
}

function selectionInput(widget: SelectionInput): Html {
  const name = FIELD_PREFIX + widget.fieldName;
  if (widget.selectionType === 'DROPDOWN') {
    const options = widget.items.map(
      ({ text, value, selected }) => html`<option value="${value}" ${selected && 'selected'}>${text}</option>`,
    );
    return html`<div class="field"><label><span>${widget.title}</span><select name="${name}">${options}</select></label>
      ${apply(widget)}</div>`;
  }
  const type = widget.selectionType === 'RADIO_BUTTON' ? 'radio' : 'checkbox';
  const className = widget.selectionType === 'SWITCH' ? 'switch' : '';
  const items = widget.items.map(
    ({ text, value, selected }) => html`<label><input type="${type}" class="${className}" name="${name}"
      value="${value}" ${selected && 'checked'}>${text}</label>`,
  );
  return html`<fieldset>${widget.title && html`<legend>${widget.title}</legend>`}${items}${apply(widget)}</fieldset>`;
}

function widgetView(widget: Widget, card: Card, clicks: OnClick[]): Html {
  switch (widget.type) {
    case 'textParagraph':
      return html`<p class="wrap">${cardText(widget.text)}</p>`;
    case 'divider':
      return html`<hr>`;
    case 'textButton':
      return html`<div class="buttons">${button(widget, clicks)}</div>`;
    case 'buttonSet':
      return html`<div class="buttons">${widget.buttons.map((each) => button(each, clicks))}</div>`;
    case 'decoratedText':
      return decoratedText(widget, clicks);
    case 'textInput':
      return textInput(widget, card, clicks);
    case 'selectionInput':
      return selectionInput(widget);
  }
}

function sectionView(section: Section, card: Card, clicks: OnClick[]): Html {
  const widgets = section.widgets.map((widget) => widgetView(widget, card, clicks));
  const folded = section.collapsible ? widgets.splice(section.numUncollapsibleWidgets ?? 0) : [];
  return html`<section>${section.header && html`<h3>${cardText(section.header)}</h3>`}${widgets}
    ${folded.length > 0 && html`<details><summary><span>Show more</span><span>Show less</span></summary>${folded}</details>`}</section>`;
}

/** The inside of a form. */
export function cardView(card: Card): Html {
  const clicks = clicksOf(card);
  const { header, fixedFooter: footer } = card;
  return html`<div class="card">
    ${header && html`<header><h2>${cardText(header.title)}</h2><small>${cardText(header.subtitle)}</small></header>`}
    ${card.sections.map((section) => sectionView(section, card, clicks))}</div>
    ${
      footer &&
      html`<footer class="buttons">${footer.secondaryButton && button(footer.secondaryButton, clicks)}
        ${button({ style: 'FILLED', ...footer.primaryButton }, clicks)}</footer>`
    }`;
}
