import { DRAFTER, mail, SORTER, thrownBy, world } from './fake-drive';

const AGENT = 'agents/reply-drafter/agent.md';
const instructionsOf = (drive, agent = DRAFTER) => drive.open().brief(agent).about(mail('')).instructions;
const render = (text, files = {}) => instructionsOf(world({ [AGENT]: text, ...files })).text;

test('instructions come from the first source that is set, and the soul is added to any', () => {
  const drive = world(
    { [AGENT]: 'From the folder', '/linked': 'From the link', 'agents/reply-drafter/soul.md': 'Warm' },
    { PRESET: 'founder', REPLY_DRAFTER_INSTRUCTIONS: 'Inline for {{ owner.name }}' },
  );
  drive.settings.REPLY_DRAFTER_INSTRUCTIONS_DOC_URL = drive.at('/linked').id;
  expect(drive.open().brief(DRAFTER).about(mail(''))).toMatchObject({
    instructions: { text: 'Inline for Mia Roth' },
    soul: { text: 'Warm' },
  });
  drive.settings.REPLY_DRAFTER_INSTRUCTIONS = '';
  expect(instructionsOf(drive).text).toBe('From the link');
  drive.settings.REPLY_DRAFTER_INSTRUCTIONS_DOC_URL = '';
  expect(instructionsOf(drive).text).toBe('From the folder');
  drive.put(AGENT, '---\nname: Scribe\n---\n');
  drive.wait(30);
  expect(instructionsOf(drive).source).toBe('PRESET founder');
});

test("templates see the owner, the owner's day, the labels and the facts of user.md", () => {
  const user = '---\nCompany Name: Roth\nphone: +4930123\naway: No\nseats: 12\nteam:\n  - Ana\n  - Ben\n---';
  const text = `{{ owner.aliases | join }} {{ agent.name }} {{ weekday }} {{ date | date: "%-d %B" }} {{ time_zone }}
{{ labels | join: "," }} {{ company_name }} {{ phone }}{% if away %} away{% endif %}{% if seats > 9 %} big{% endif %}
{% for name in team %}{{ name | upcase }}{% endfor %}`;
  expect(render(text, { 'user.md': user })).toBe(
    'sales@example.com Reply drafter Saturday 7 March Europe/Berlin\nreply_needed,todo Roth +4930123 big\nANABEN',
  );
});

test("includes are found beside the agent's files, then in the Mailroom folder", () => {
  const files = {
    'agents/reply-drafter/Tone': 'own',
    'includes/tone.md': 'shared',
    'includes/end.md': '{{ agent.id }}',
  };
  const text = '{% include "tone.md" %} {% include "includes/tone" %} {% render "END" %} {% include "end" %}';
  expect(render(text, files)).toBe('own shared reply-drafter reply-drafter');
  expect(
    world({ [AGENT]: text, ...files })
      .open()
      .profiles().problems,
  ).toEqual([]);
});

test('a file can extend a preset', () => {
  const text = render(`{% layout "presets/support" %}
{% block about %}We sell kites.{% endblock %}
{% block rules %}{{ block.super }}
- Mention the wind.{% endblock %}
Sign as Mia.`);
  expect(text).toMatch(/^We sell kites.\n\n- Open with the answer.*\n- Mention the wind.\n\nSign as Mia.$/s);
});

test.each([
  ['curly quotes', '{% if shop == “Mia’s” %}{{ ‘it’s’ | append: " “ok”" }}{% endif %}', 'it’s “ok”'],
  ['escapes', '\\{\\{ time\\_zone \\}\\} {%\\- if 2 \\> 1 \\-%} yes{% endif %}', 'Europe/Berlinyes'],
  ['an automatic link and fixed spaces', '{{\u00A0[owner.name](http://owner.name)\u00A0}}', 'Mia Roth'],
  ['a comment', 'A<!-- {{ nope }} -->B', 'AB'],
])('tags work with %s', (_, text, expected) => {
  expect(render(text, { 'user.md': '---\nshop: Mia’s\n---' })).toBe(expected);
});

test.each([
  ['---\nname: A\n---\n\n{{ ownr.name }}', /agent.md, line 5: Unknown variable "ownr"/],
  ['\n{{ owner.nme }}', /agent.md, line 2: Unknown variable "owner.nme"/],
  ['\n{% if date %}open', /agent.md, line 2: .*not closed/],
  ['{{ date | sha256 }}', /agent.md, line 1: undefined filter/],
  ['{% include "bad" %}', /^includes\/bad.md, line 2: Unknown variable/],
  ['\n{% include "gone" %}', /agent.md, line 2: There is no file "gone"/],
  ['{% include "knowledge/facts" %}', /line 1: .*never templates/],
  ['{% include "a" %}', /^includes\/b.md, line 2: .*loop: includes\/a.md → includes\/b.md → includes\/a.md/],
  ['{% layout "agent" %}', /line 1: .*loop/],
  ['{% layout "presets/funder" %}', /line 1: There is no preset "funder"/],
  [
    '{% layout "presets/founder" %}\n{% block rule %}x{% endblock %}',
    /line 2: .*no block "rule"; it has: about, rules/,
  ],
  ['{% for a in (1..500) %}{% for b in (1..500) %}{% endfor %}{% endfor %}', /line 1: It takes too many steps/],
  ['{% for a in (1..999999999) %}{% endfor %}', /line 1: It is over the limit/],
  ['{% assign a = "x" %}{% for n in (1..40) %}{% capture a %}{{a}}{{a}}{% endcapture %}{% endfor %}', /over 40,000/],
  ['x'.repeat(40_001), /agent.md: It comes to over 40,000/],
])('a faulty template (%#) is reported with its place, and the other agents go on', (text, message) => {
  const drive = world({
    [AGENT]: text,
    'includes/a.md': '{% include "b" %}',
    'includes/b.md': '\n{% render "a" %}',
    'includes/bad.md': '\n{{ nope }}',
    'knowledge/facts.md': 'Facts',
    'agents/categorizer/agent.md': 'Sort.',
  });
  expect(thrownBy(() => instructionsOf(drive))).toEqual({ code: 'knowledge', message: expect.stringMatching(message) });
  expect(instructionsOf(drive, SORTER).text).toBe('Sort.');
});
