import { readMessage } from '../../src/mail/read';

const part = (mimeType, text) => ({ mimeType, body: { data: Buffer.from(text).toString('base64url') } });

function read(html, plain?, subject = 'Parcel') {
  const parts = [...(plain ? [part('text/plain', plain)] : []), part('text/html', html)];
  const payload = { mimeType: 'multipart/alternative', headers: [{ name: 'Subject', value: subject }], parts };
  return readMessage({ id: '1', threadId: '1', payload }, []);
}

test('the visible web links are kept, also when the plain version gives the text', () => {
  const html = `<a href="https://a.example/t?x=1&amp;y=2"><b>Track</b> it</a> <a href="javascript:x()">Go</a>
    <a href="https://b.example" style="display:none">Hidden</a> <a href="https://c.example"><img alt="Shop"></a>`;
  expect(read(html, `${'Your parcel is on its way. '.repeat(30)}(See https://d.example/help.)`).links).toEqual([
    { url: 'https://a.example/t?x=1&y=2', text: 'Track it' },
    { url: 'https://c.example', text: 'Shop' },
    { url: 'https://d.example/help', text: '' },
  ]);
});

test('the links of quoted history go with it', () => {
  const html = `<p>See <a href="https://new.example">my plan</a>.</p><p>On Monday, 2 March 2026, Mia &lt;mia@example.com&gt; wrote:</p>
    <blockquote><a href="https://old.example">the old offer</a></blockquote>`;
  expect(read(html, undefined, 'Re: Plan').links).toEqual([{ url: 'https://new.example', text: 'my plan' }]);
});

test.each([
  `<script type="application/ld+json">[{"@context": "http://schema.org", "@type": "ParcelDelivery", "trackingNumber": "Z9",
    "carrier": {"@type": "Organization", "name": "Swift\npost"}, "status": "http://schema.org/InTransit",}]</script>`,
  `<div itemscope itemtype="https://schema.org/ParcelDelivery"><meta itemprop="trackingNumber" content="Z9">
    <p itemprop="carrier" itemscope itemtype="http://schema.org/Organization"><span itemprop="name">Swift <b>post</b></span></p>
    <link itemprop="status" href="http://schema.org/InTransit"></div>`,
])('JSON-LD and microdata give the same item (%#)', (html) => {
  const carrier = { '@type': 'Organization', name: 'Swift post' };
  expect(read(html, 'On its way.').structuredData).toEqual([
    { '@type': 'ParcelDelivery', trackingNumber: 'Z9', carrier, status: 'InTransit' },
  ]);
});
