import type { Attributes, Style } from './stylesheet';

/** What an element inherits that decides whether its text shows. A colour is undefined when we cannot tell. */
export interface Appearance {
  /** Final: nothing inside can show again. The rest can be undone, and layouts do undo `font-size: 0`. */
  removed: boolean;
  invisible: boolean;
  tiny: boolean;
  colour: Colour | undefined;
  background: Colour | undefined;
}

type Colour = number[] | 'transparent';

export const PAGE: Appearance = {
  removed: false,
  invisible: false,
  tiny: false,
  colour: undefined,
  background: [255, 255, 255],
};

const UNSHOWN_TAGS = new Set(['style', 'script', 'title', 'template', 'xml', 'iframe', 'noembed', 'datalist']);
const NAMED_COLOURS = new Map([
  ['white', '#ffffff'],
  ['black', '#000000'],
  ['red', '#ff0000'],
  ['blue', '#0000ff'],
  ['yellow', '#ffff00'],
  ['gray', '#808080'],
  ['grey', '#808080'],
]);
const PIXELS_PER_UNIT: Record<string, number> = { '': 1, px: 1, pt: 1.33, em: 16, rem: 16, '%': 0.16 };
const SMALLEST_READABLE_PIXELS = 3;
const FAINTEST_OPACITY = 0.05;
const SMALLEST_CONTRAST = 8;
const OFF_SCREEN_PIXELS = -900;

export function appearanceOf(tag: string, attributes: Attributes, style: Style, parent: Appearance): Appearance {
  const colour = style.color ?? (tag === 'font' ? attributes.color : tag === 'body' ? attributes.text : undefined);
  const inheritsColour = colour === 'inherit' || (colour === undefined && tag !== 'a');
  return {
    removed: parent.removed || UNSHOWN_TAGS.has(tag) || attributes.hidden !== undefined || isRemoved(style),
    invisible: style.visibility ? /^(?:hidden|collapse)$/.test(style.visibility) : parent.invisible,
    tiny: isTiny(style['font-size'] ?? fontSizeIn(style.font), parent.tiny && attributes.size === undefined),
    colour: inheritsColour ? parent.colour : parseColour(colour ?? ''),
    background: backgroundOf(attributes, style, parent),
  };
}

export function shows({ removed, invisible, tiny, colour, background }: Appearance): boolean {
  if (removed || invisible || tiny || colour === 'transparent') return false;
  if (!colour || !Array.isArray(background)) return true;
  return colour.some((channel, at) => Math.abs(channel - (background[at] ?? 0)) >= SMALLEST_CONTRAST);
}

function isRemoved(style: Style): boolean {
  const clips = [style.overflow, style['overflow-x'], style['overflow-y']].includes('hidden');
  const sizes = [style.height, style['max-height'], style.width, style['max-width']];
  const offsets = [style['text-indent'], ...(style.position ? [style.left, style.top] : [])];
  return (
    style.display === 'none' ||
    style['mso-hide'] === 'all' ||
    (style.opacity !== undefined && Number.parseFloat(style.opacity) <= FAINTEST_OPACITY) ||
    (clips && sizes.some((size) => pixels(size) <= 1)) ||
    pixels(style['max-height']) === 0 ||
    offsets.some((offset) => pixels(offset) < OFF_SCREEN_PIXELS) ||
    /^rect\((?:[01](?:px)?[ ,)]+){4}$/.test(style.clip ?? '') ||
    style.transform === 'scale(0)'
  );
}

function isTiny(size: string | undefined, parentIsTiny: boolean): boolean {
  if (size === undefined || size === 'inherit') return parentIsTiny;
  return pixels(size) < SMALLEST_READABLE_PIXELS || (parentIsTiny && /\d(?:em|%)$/.test(size));
}

function fontSizeIn(font: string | undefined): string | undefined {
  return font && /(?:^| )(0|[\d.]+(?:px|pt|r?em|%))(?:$|[ /])/.exec(font)?.[1];
}

/** NaN, which fails every comparison, when there is no length that we understand. */
function pixels(length: string | undefined): number {
  if (length === undefined) return NaN;
  const [, amount, unit = ''] = /^([-+]?[\d.]+)([a-z%]*)$/.exec(length) ?? [];
  return Number(amount) === 0 ? 0 : Number(amount) * (PIXELS_PER_UNIT[unit] ?? NaN);
}

function backgroundOf(attributes: Attributes, style: Style, parent: Appearance): Colour | undefined {
  const layers = `${style['background-image']} ${style.background}`;
  if (attributes.background || /url|gradient/.test(layers)) return undefined;
  const declared = style['background-color'] ?? style.background ?? attributes.bgcolor;
  if (!declared || /^(?:none|inherit|initial|unset)$/.test(declared)) return parent.background;
  const colour = parseColour(declared);
  return colour === 'transparent' ? parent.background : colour;
}

function parseColour(value: string): Colour | undefined {
  const name = value.trim().toLowerCase();
  if (name === 'transparent') return name;
  const hex = /^#?([\da-f]{3}|[\da-f]{6})$/.exec(NAMED_COLOURS.get(name) ?? name)?.[1];
  if (hex) return (hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).match(/../g)?.map((it) => Number(`0x${it}`));
  const channels = /^rgba?\([\d., /]+\)$/.test(name) ? (name.match(/[\d.]+/g) ?? []).map(Number) : [];
  const alpha = channels[3] ?? 1;
  if (alpha <= FAINTEST_OPACITY) return 'transparent';
  return channels.length >= 3 && alpha === 1 ? channels.slice(0, 3) : undefined;
}
