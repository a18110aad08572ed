import { attempt } from '../../src/core/errors';
import { planNames } from '../../src/core/labels';
import { coreSettings } from '../../src/core/settings/core-settings';
import { parseSetting } from '../../src/core/settings/setting';

const KEYS = ['reply_needed', 'todo', 'summarize', 'summarized'];

function plan(names, parent = '') {
  const typed = {
    names: attempt(() => parseSetting(coreSettings.labelNames, names)),
    parent: attempt(() => parseSetting(coreSettings.labelParent, parent)),
  };
  const { nameOf, problems } = planNames(KEYS, typed, () => ({}));
  return { names: KEYS.map((key) => nameOf(key)), problems };
}

test.each([
  'reply_needed: To answer; todo: Tasks',
  'reply_needed:To answer;todo:Tasks;',
  'reply_needed: To answer, todo: Tasks',
  '\uFEFFreply_needed: To answer\r\n\r\ntodo: Tasks\r\n',
  '"reply_needed: To answer; todo: Tasks"',
  'Reply needed = To answer; TO-DO = Tasks',
  'reply_needed -> To answer; todo → Tasks',
  'reply_needed - To answer; todo => Tasks',
  'reply_needed\tTo answer\ntodo\tTasks',
  '# My names\n- reply_needed: “To answer”\n- `todo`: Tasks',
  '{\n  "reply_needed": "To answer",\n  "todo": "Tasks"\n}',
  '{"reply_needed": "To answer", "todo": "Tasks"}',
  'reply_needed：To\u00a0 answer；todo：Tasks',
  'todo: Tasks; reply_needed: To answer; todo: Tasks',
])('LABEL_NAMES is understood as %j', (typed) => {
  expect(plan(typed)).toEqual({ names: ['To answer', 'Tasks', 'summarize', 'summarized'], problems: [] });
});

test.each(['1: Now', 'Bills, taxes', 'À faire ✅', 'Work - now', "Mia's", 'Work/Tasks'])('%s is one name', (name) => {
  expect(plan(`todo: ${name}`).names[1]).toBe(name);
});

test.each(['Work/AI', ' /Work/AI/ ', '"Work / AI"'])('LABEL_PARENT is understood as %j', (parent) => {
  expect(plan('todo: Work/AI/Tasks', parent).names.slice(0, 2)).toEqual(['Work/AI/reply_needed', 'Work/AI/Tasks']);
});

test('a reserved name is free under a parent', () => {
  expect(plan('todo: Important', 'AI')).toMatchObject({
    problems: [],
    names: expect.arrayContaining(['AI/Important']),
  });
});

test.each([
  ['reply_needed: To answer todo: Tasks', 'put a semicolon before todo'],
  ['todo: Tasks; todo: Jobs', 'todo is given two names'],
  ['todo: A b; summarize: a-B', 'todo and summarize would have the same name'],
  ['todo: Work//Tasks', 'has an empty part'],
  ['todo:', 'use pairs such as'],
])('%j is refused with its cause', (typed, cause) => {
  expect(plan(typed).problems).toEqual([expect.stringContaining(cause)]);
});
