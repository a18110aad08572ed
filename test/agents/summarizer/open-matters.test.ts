import { renderHtml, renderText } from '../../../src/agents/summarizer/layout';
import { openMatters } from '../../../src/agents/summarizer/open-matters';
import type { AgentContext, DigestItem } from '../../../src/sdk';

function digestOf(items: DigestItem[]) {
  const mail = { owner: () => ({ email: 'mia@example.com' }), search: () => [], headers: () => [] };
  const owed = openMatters({ mail, digestItems: () => items } as unknown as AgentContext);
  return { title: 'Digest', subtitle: '', owed, themes: [], footer: '' };
}

test("other agents' lines stand together under their headings, with a link where they name a thread", () => {
  const digest = digestOf([
    { section: 'Parcels', text: 'Kettle', detail: 'due today', threadId: 'abc' },
    { section: 'Trips', text: 'Lisbon' },
    { section: 'Parcels', text: 'Teapot' },
  ]);
  expect(renderText(digest)).toMatch(
    /## Parcels\n\n- Kettle \(due today\)\n {2}https:\S+abc\n\n- Teapot\n\n## Trips\n\n- Lisbon\n/,
  );
  expect(renderHtml(digest).match(/<a /g)).toHaveLength(1);
});

test("markup in another agent's line stays text", () => {
  const html = renderHtml(digestOf([{ section: '<i>A', text: '<i>B', detail: '<i>C' }]));
  expect(html).not.toContain('<i>');
  expect(html.match(/&lt;i&gt;/g)).toHaveLength(3);
});
