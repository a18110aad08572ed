import { type Address, escapeHtml } from '../../sdk';

export interface Line {
  subject: string;
  byline?: string;
  link?: string;
  summary?: string;
}

export interface DigestSection {
  heading: string;
  items: Line[];
  footnote?: string;
}

/** A digest before it is laid out. Every string in it is plain text. */
export interface Digest {
  title: string;
  subtitle: string;
  owed: DigestSection[];
  themes: DigestSection[];
  footer: string;
}

export function nameOf({ name, email }: Address): string {
  return name || email || 'Unknown sender';
}

/** Inline, as many mail clients drop style sheets. */
const STYLE = {
  page: "margin:0 auto;max-width:600px;padding:16px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;color:#202124;overflow-wrap:anywhere",
  title: 'margin:0;font-size:22px;line-height:1.25',
  quiet: 'margin:2px 0 0;font-size:14px;color:#5f6368',
  owed: 'margin-top:16px;padding:2px 14px 12px;background:#f3f6fc;border-radius:10px',
  owedHeading: 'margin:14px 0 0;font-size:15px',
  owedItem: 'margin-top:7px;font-size:15px;line-height:1.3',
  owedLink: 'color:#0b57d0;text-decoration:none',
  owedByline: 'font-size:13px;color:#5f6368',
  themeHeading: 'margin:28px 0 0;padding-bottom:6px;font-size:18px;border-bottom:1px solid #dadce0',
  link: 'color:#0b57d0;font-weight:600;text-decoration:none',
  footer: 'margin:32px 0 0;font-size:13px;color:#5f6368',
};

const subjectOf = ({ subject }: Line): string => subject || '(no subject)';

const element = (tag: string, style: string, text?: string): string =>
  text ? `<${tag} dir="auto" style="${style}">${escapeHtml(text)}</${tag}>` : '';

const linkHtml = (item: Line, style: string): string =>
  item.link
    ? `<a href="${escapeHtml(item.link)}" dir="auto" style="${style}">${escapeHtml(subjectOf(item))}</a>`
    : `<span dir="auto">${escapeHtml(subjectOf(item))}</span>`;

/** Set tightly, so that the summaries still begin on a phone's first screen. */
function owedItemHtml(item: Line): string {
  return `<div style="${STYLE.owedItem}">${linkHtml(item, STYLE.owedLink)}${element('div', STYLE.owedByline, item.byline)}</div>`;
}

function newsItemHtml(item: Line): string {
  const lines = [
    linkHtml(item, STYLE.link),
    element('p', STYLE.quiet, item.byline),
    element('p', 'margin:4px 0 0', item.summary),
  ];
  return `<div style="margin-top:16px">${lines.join('')}</div>`;
}

function sectionHtml(
  { heading, items, footnote }: DigestSection,
  headingStyle: string,
  itemHtml: (item: Line) => string,
): string {
  const parts = [
    element('h2', headingStyle, heading),
    ...items.map(itemHtml),
    element('p', `${STYLE.quiet};margin-top:6px`, footnote),
  ];
  return parts.join('\n');
}

export function renderHtml({ title, subtitle, owed, themes, footer }: Digest): string {
  const owedHtml = owed.map((section) => sectionHtml(section, STYLE.owedHeading, owedItemHtml)).join('\n');
  return [
    '<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"></head>',
    `<body style="margin:0"><div style="${STYLE.page}">`,
    element('h1', STYLE.title, title),
    element('p', STYLE.quiet, subtitle),
    owedHtml && `<div style="${STYLE.owed}">${owedHtml}</div>`,
    ...themes.map((section) => sectionHtml(section, STYLE.themeHeading, newsItemHtml)),
    element('p', STYLE.footer, footer),
    '</div></body></html>',
  ].join('\n');
}

export function renderText({ title, subtitle, owed, themes, footer }: Digest): string {
  const itemText = (item: Line): string =>
    [`- ${subjectOf(item)}${item.byline ? ` (${item.byline})` : ''}`, item.summary, item.link]
      .filter(Boolean)
      .join('\n  ');
  const sectionText = ({ heading, items, footnote }: DigestSection): string =>
    [`## ${heading}`, ...items.map(itemText), footnote].filter(Boolean).join('\n\n');
  return [`${title}\n${subtitle}`, ...[...owed, ...themes].map(sectionText), footer].join('\n\n');
}
