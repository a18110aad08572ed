// Google refuses a card with over 100 widgets. What does not fit goes on a further page, behind a button.
import { button, buttons, type Card, type Optional, type Section, section, type Widget } from '../core/cards';
import { MailroomError } from '../core/errors';
import { fingerprint } from '../core/fingerprint';
import { last, sumOf, without } from '../core/lists';
import type { Cache } from '../core/ports/platform';
import { present, widgetsIn } from './draw';

/** Each button of a set counts as one, since Google does not say how it counts them. */
export const PAGE_SIZE = 80;

const sizeOf = (widget: Widget): number => (widget.kind === 'buttons' ? present(widget.buttons).length : 1);

const totalSize = (widgets: Widget[]): number => sumOf(widgets, sizeOf);

export const countWidgets = (sections: Optional<Section>[]): number => totalSize(present(sections).flatMap(widgetsIn));

/** A set of buttons that is longer than this may be split. A shorter one stays with the widget above it. */
const FEW_BUTTONS = 5;

function splitWidgets(widgets: Widget[], room: number): [Widget[], Widget[]] {
  let [count, left] = [0, room];
  for (const widget of widgets) {
    if (sizeOf(widget) > left) break;
    [count, left] = [count + 1, left - sizeOf(widget)];
  }
  const next = widgets[count];
  if (next?.kind === 'buttons' && sizeOf(next) > FEW_BUTTONS) {
    const all = present(next.buttons);
    return [
      [...widgets.slice(0, count), buttons(...all.slice(0, left))],
      [buttons(...all.slice(left)), ...widgets.slice(count + 1)],
    ];
  }
  const end = next?.kind === 'buttons' && count > 0 ? count - 1 : count;
  return [widgets.slice(0, end), widgets.slice(end)];
}

/** Keeps the first widgets, and ends with a button that opens the rest as `page` describes. */
export function cutToFit(sections: Section[], room: number, page: Card): Section[] {
  if (countWidgets(sections) <= room) return sections;
  const [kept, rest]: [Section[], Section[]] = [[], []];
  for (const each of sections) {
    const [fitting, others] = splitWidgets(widgetsIn(each), rest.length > 0 ? 0 : room - 1 - countWidgets(kept));
    if (totalSize(fitting) > 0) kept.push({ ...each, widgets: fitting });
    if (others.length > 0) rest.push(section(each.title, others));
  }
  const next: Card = { ...page, sections: [...rest, ...page.sections] };
  const more = button('Show the rest', 'more', { card: JSON.stringify(next) });
  const end = last(kept);
  // When only the end of one section is missing, the button belongs in it, and is folded away with it.
  if (end && rest.length === 1 && rest[0]?.title === end.title)
    return [...kept.slice(0, -1), { ...end, widgets: [...end.widgets, buttons(more)] }];
  return [...kept, { place: end?.place, widgets: [buttons(more)] }];
}

/** The title, the footer and a short section of `controls` stand on every page. */
export function firstPage(card: Card): Card {
  const sections = present(card.sections);
  if (countWidgets(sections) <= PAGE_SIZE) return card;
  const controls = sections.filter(({ place }) => place === 'controls');
  const repeated = countWidgets(controls) <= FEW_BUTTONS ? controls : [];
  const cut = cutToFit(without(sections, repeated), PAGE_SIZE - countWidgets(repeated), {
    ...card,
    sections: repeated,
  });
  return { ...card, sections: [...cut, ...repeated] };
}

// The rest waits in the cache. Building it again could repeat an action's work, and a button is no place for so much.

const KEPT_SECONDS = 3600;
/** A value in the cache holds 100 KB, and a character takes up to four bytes. */
const PIECES = /[\s\S]{1,20000}/gu;

/** Moves the further pages from the card's buttons to the cache. A card that has none makes no request. */
export function storeFurtherPages(card: Card, cache: Cache): Card {
  const store = (json: string): Record<string, string> => {
    const prefix = `page.${fingerprint(json)}`;
    const entries = (json.match(PIECES) ?? []).map((piece, index) => [`${prefix}.${index}`, piece]);
    cache.putAll(Object.fromEntries(entries), KEPT_SECONDS);
    return { prefix, pieces: String(entries.length) };
  };
  const withKeys = (widget: Widget): Widget =>
    widget.kind === 'buttons'
      ? buttons(
          ...present(widget.buttons).map((each) =>
            'action' in each && each.action === 'more'
              ? { ...each, parameters: store(each.parameters?.card ?? '') }
              : each,
          ),
        )
      : widget;
  return {
    ...card,
    sections: present(card.sections).map((each) => ({ ...each, widgets: present(each.widgets).map(withKeys) })),
  };
}

export function furtherPage({ prefix, pieces }: Record<string, string | undefined>, cache: Cache): Card {
  const keys = Array.from({ length: Number(pieces) }, (_, index) => `${prefix}.${index}`);
  const stored = cache.getAll(keys);
  if (keys.some((key) => stored[key] === undefined))
    throw new MailroomError('not-found', 'This list is out of date. Open it again.');
  return JSON.parse(keys.map((key) => stored[key]).join(''));
}
