import { outlookOf, prepareBriefing } from '../../../src/agents/summarizer/briefing';
import { renderHtml, renderText } from '../../../src/agents/summarizer/layout';
import { wordingIn } from '../../../src/agents/summarizer/wording';
import { type AgentContext, type DigestItem, success } from '../../../src/sdk';

function digestOf(items: DigestItem[], language: 'en' | 'de' = 'en') {
  const context = {
    now: 0,
    timeZone: 'UTC',
    labels: [],
    mail: {
      owner: () => ({ email: 'mia@example.com' }),
      search: () => [success([])],
      headers: () => [],
      messages: () => [],
    },
    memory: { recall: () => undefined, installedAt: () => 0 },
    model: () => undefined,
    matters: () => [],
    digestItems: () => items,
  } as unknown as AgentContext;
  const agenda = prepareBriefing(outlookOf(context), wordingIn(language), context).sections(0);
  return { language, title: 'Digest', opening: '', agenda, reading: [], footer: '' };
}

test("other agents' lines stand together under their headings, with a link where they name a thread", () => {
  const digest = digestOf([
    { section: 'Parcels', text: 'Kettle', detail: 'due today', threadId: 'abc' },
    { section: 'Trips', text: 'Lisbon' },
    { section: 'Parcels', text: 'Teapot' },
  ]);
  expect(renderText(digest)).toMatch(
    /## Parcels\n\n- Kettle \(due today\)\n {2}https:\S+abc\n\n- Teapot\n\n## Trips\n\n- Lisbon$/,
  );
  expect(renderHtml(digest).match(/<a /g)).toHaveLength(1);
});

test("they are in the owner's language where the agent has it", () => {
  const digest = digestOf([{ section: { en: 'Parcels', de: 'Pakete' }, text: { en: 'Kettle' } }], 'de');
  expect(renderText(digest)).toContain('## Pakete\n\n- Kettle');
});

test("markup in another agent's line stays text", () => {
  const html = renderHtml(digestOf([{ section: '<i>A', text: '<i>B', detail: '<i>C' }]));
  expect(html).not.toContain('<i>');
  expect(html.match(/&lt;i&gt;/g)).toHaveLength(3);
});
