import { parseDocument } from 'htmlparser2';
import { Html, html } from './html';
import { link } from './links';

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
export function cardText(text = ''): Html {
  return html`${parseDocument(text).children.map(render)}`;
}
