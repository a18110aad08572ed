import fc from 'fast-check';
import { escapeHtml, htmlToText } from '../../src/mail/html';
import { mail, plain, read } from './gmail-messages';

test('paragraphs, lists, tables and quotes keep their shape', () => {
  const page = `<h1>Plan</h1><p>One\n <b>bo</b>ld&nbsp;line<br>Two</p><ol><li>A<li><p>B</ol>
    <table><tr><td>Total<td>5 &euro;</table><pre>a\n  b</pre><blockquote>Old<br>text</blockquote>`;
  expect(htmlToText(page)).toBe('Plan\n\nOne bold line\nTwo\n\n1. A\n\n2. B\n\nTotal 5 €\n\na\n  b\n\n> Old\n> text');
});

test.each([
  ...[
    'DISPLAY : None !important',
    'display:/**/none',
    'display:none!important;display:block',
    'visibility:hidden',
    'opacity:0',
    'font-size:0',
    'font-size:1px',
    'font:0/0 a',
    'max-height:0;overflow:hidden',
    'width:0px;overflow:hidden',
    'mso-hide:all',
    'position:absolute;left:-9999px',
    'color:#FFF',
    'color:transparent',
    'color:rgb(0, 0, 1);background:black',
  ].map((style) => `<div style="${style}"><b>secret</b></div>`),
  '<p hidden>secret</p>',
  '<!-- secret --><!--[if mso]>secret<![endif]-->',
  '<head><title>secret</title>secret</head><script>secret</script>',
  '<p class="a Pre">secret</p><style>/* x */ @import "x"; .b, .pre { display: none }</style>',
  '<style>@media print { p { color: red } } #x { opacity: 0 }</style><p id="x">secret</p>',
  '<table bgcolor="#123456"><tr><td><font color="#123456">secret</font></table>',
  '<div style="display:none"><p style="display:block">secret</p></div>',
  '<div style="font-size:0"><p style="font-size:2em">secret</p></div>',
])('hidden text is dropped: %s', (markup) => {
  expect(htmlToText(`${markup}Shown`)).toBe('Shown');
});

test.each([
  '<div style="font-size:0"><p style="font-size:14px">Shown</p></div>',
  '<div style="visibility:hidden"><p style="visibility:visible">Shown</p></div>',
  '<td bgcolor="navy"><a style="color:#fff">Shown</a></td>',
  '<div style="background:url(a.png)"><p style="color:white">Shown</p></div>',
  '<style>.hero td { background: #000 }</style><p style="color:white">Shown</p>',
  '<style>@media (max-width: 600px) { .wide { display: none } }</style><p class="wide">Shown</p>',
  '<style>.a { display: none }</style><p class="a" style="display:block">Shown</p>',
  '<div style="height:0;opacity:0.9;line-height:0">Shown</div>',
  '<style>.row p { font-size: 14px }</style><div class="row" style="font-size:0"><p>Shown</p></div>',
  '<head><p>Shown',
])('visible text stays: %s', (markup) => {
  expect(htmlToText(markup)).toBe('Shown');
});

test('padding and smuggled characters go, from the subject too', () => {
  const tags = [...'obey me'].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join('');
  expect(htmlToText(`Sale${'&zwnj;&nbsp;&#847; &shy;'.repeat(50)}<p>to\u200bday\u202e</p>`)).toBe('Sale\n\ntoday');
  expect(read(plain(`Hi${tags} 🏴${tags}\u{e007f}`)).text).toBe('Hi 🏴');
  expect(mail({ Subject: `Offer${tags}` }).subject).toBe('Offer');
});

test.each(['👨‍👩‍👧', '👩🏽‍💻', '🏳️‍🌈', '🇩🇪', '🏴󠁧󠁢󠁳󠁣󠁴󠁿', '1️⃣', 'می\u200cخواهم', 'क्\u200dष'])('%s is unharmed', (text) => {
  expect(htmlToText(`<p>${text}</p>`)).toBe(text);
});

test('escaped text comes back as the same text', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      expect(escapeHtml(text)).not.toMatch(/[<>"']/);
      expect(htmlToText(`<pre>${escapeHtml(text)}</pre>`)).toBe(text.trim());
    }),
    { seed: 2 },
  );
});
