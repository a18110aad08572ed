/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly markup: string) {}
}

type Content = Html | string | number | false | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}

/** Every value stays text, unless it is itself `Html`. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.map((string, index) => string + render(values[index])).join(''));
}
