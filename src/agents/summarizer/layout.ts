// A digest as plain data, how it is shortened until it fits, and its HTML and text.

import { type Address, type AfterSuccess, clip, escapeHtml, type SendEffect, threadLink } from '../../sdk';
import { summarizerSettings } from './settings';

export interface Line {
  subject: string;
  byline?: string;
  link?: string;
  summary?: string;
}

export interface DigestSection {
  heading: string;
  items: Line[];
  /** Slight items, which stand together in one line below the others. */
  shared?: Line[];
  footnotes?: Line[];
  /** Its heading is set in red. */
  isUrgent?: boolean;
}

/** A digest before it is laid out. Every string in it is plain text. */
export interface Digest {
  language: string;
  title: string;
  opening: string;
  agenda: DigestSection[];
  reading: DigestSection[];
  footer: string;
}

export function nameOf({ name, email }: Address): string {
  return clip(name || email, 80) || 'Unknown sender';
}

export const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

/** A link to one of Gmail's lists, such as `search` with a query. */
export function listLink(ownerEmail: string, list: 'search' | 'label', value: string): string {
  return threadLink(ownerEmail, value).replace('#all/', `#${list}/`);
}

/** The fullest version that fits, or else the shortest. `version` takes the number of cuts, from none to `most`. */
export function withFewestCuts(
  version: (cuts: number) => Digest,
  most: number,
  fits: (digest: Digest) => boolean,
): Digest {
  let [tooFew, enough] = [-1, most];
  for (let cuts = 0; enough - tooFew > 1; cuts = Math.floor((tooFew + enough) / 2)) {
    if (fits(version(cuts))) enough = cuts;
    else tooFew = cuts;
  }
  return version(enough);
}

/** Inline, as many mail clients drop style sheets. */
const STYLE = {
  page: "margin:0 auto;max-width:600px;padding:16px;font:16px/1.45 -apple-system,'Segoe UI',Roboto,Arial,sans-serif;color:#202124;overflow-wrap:anywhere",
  title: 'margin:0;font-size:14px;font-weight:400;color:#5f6368',
  opening: 'margin:4px 0 0;font-size:20px;line-height:1.3;font-weight:600',
  agenda: 'margin-top:16px;padding:1px 14px 14px;background:#f3f6fc;border-radius:10px;font-size:15px;line-height:1.3',
  agendaHeading: 'margin:16px 0 0;font-size:13px;letter-spacing:.04em;text-transform:uppercase',
  readingHeading: 'margin:28px 0 0;padding-bottom:6px;font-size:18px;border-bottom:1px solid #dadce0',
  link: 'color:#0b57d0;text-decoration:none',
  quiet: 'margin:2px 0;font-size:13px;color:#5f6368',
  footer: 'margin:32px 0 0;font-size:13px;color:#5f6368',
};

const element = (tag: string, style: string, text?: string): string =>
  text ? `<${tag} dir="auto" style="${style}">${escapeHtml(text)}</${tag}>` : '';

const linkHtml = ({ link, subject }: Line, style: string): string =>
  link
    ? `<a href="${escapeHtml(link)}" dir="auto" style="${style}">${escapeHtml(subject)}</a>`
    : `<span dir="auto">${escapeHtml(subject)}</span>`;

const bylineText = ({ byline }: Line): string => (byline ? ` (${byline})` : '');

function itemHtml(item: Line): string {
  const details = element('p', STYLE.quiet, item.byline) + element('p', 'margin:0', item.summary);
  return `<div style="margin-top:12px">${linkHtml(item, `${STYLE.link};font-weight:600`)}${details}</div>`;
}

function sharedHtml(lines: Line[]): string {
  const links = lines.map((line) => linkHtml(line, STYLE.link) + escapeHtml(bylineText(line)));
  return links.length > 0 ? `<div style="margin-top:10px;font-size:14px;color:#5f6368">${links.join(' · ')}</div>` : '';
}

function sectionHtml({ heading, items, shared = [], footnotes = [], isUrgent }: DigestSection, style: string): string {
  const headingHtml = element('h2', isUrgent ? `${style};color:#c5221f` : style, heading);
  return [headingHtml, ...items.map(itemHtml), sharedHtml(shared), sharedHtml(footnotes)].filter(Boolean).join('\n');
}

export function renderHtml({ language, title, opening, agenda, reading, footer }: Digest): string {
  const agendaHtml = agenda.map((section) => sectionHtml(section, STYLE.agendaHeading)).join('\n');
  return [
    `<!doctype html><html lang="${language}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"></head>`,
    `<body style="margin:0"><div style="${STYLE.page}">`,
    element('h1', STYLE.title, title),
    element('p', STYLE.opening, opening),
    agendaHtml && `<div style="${STYLE.agenda}">${agendaHtml}</div>`,
    ...reading.map((section) => sectionHtml(section, STYLE.readingHeading)),
    element('p', STYLE.footer, footer),
    '</div></body></html>',
  ].join('\n');
}

function sharedText(lines: Line[], bullet = ''): string {
  const text = lines.map((line) => line.subject + bylineText(line)).join(' · ');
  return text && [bullet + text, ...lines.flatMap(({ summary, link }) => [summary, link])].filter(Boolean).join('\n  ');
}

function sectionText({ heading, items, shared = [], footnotes = [] }: DigestSection): string {
  const bullets = [...items.map((item) => [item]), shared].map((lines) => sharedText(lines, '- '));
  return [`## ${heading}`, ...bullets, sharedText(footnotes)].filter(Boolean).join('\n\n');
}

export function renderText({ title, opening, agenda, reading, footer }: Digest): string {
  return [`${title}\n${opening}`, ...[...agenda, ...reading].map(sectionText), footer].filter(Boolean).join('\n\n');
}

export function toMail(digest: Digest, reason: string, afterwards: AfterSuccess[]): SendEffect {
  const [text, html] = [renderText(digest), renderHtml(digest)];
  return { kind: 'send', to: summarizerSettings.destination, subject: digest.title, text, html, reason, afterwards };
}
