import { MailroomError } from '../../src/core/errors';
import { gemini, openai } from './providers';
import { ANSWER, codes, NOON, question, rig } from './rig';

const MINUTE = 60_000;
const JSON_ANSWER = JSON.stringify(ANSWER);
const working = () => gemini.reply(JSON_ANSWER);
const down = () => gemini.error(503, 'Overloaded.');
const silent = () => new MailroomError('unavailable', 'Timeout.');
const questions = (count) => Array.from({ length: count }, (_, index) => question(`mail ${index}.`));
const times = (count, code) => Array(count).fill(code);
const waveSizes = (world) => world.waves.map(({ length }) => length);

describe('answers', () => {
  const read = (text) => rig(gemini.values, () => gemini.reply(text)).ask()[0];

  test.each([
    `<think>Maybe {"label":"todo","reason":"no"}</think>\n${JSON_ANSWER}`,
    `Maybe {todo}.</think>${JSON_ANSWER}`,
    `Here is {it}:\n\`\`\`json\n${JSON_ANSWER}\n\`\`\`\nDone.`,
    JSON_ANSWER.replace('reply_needed', 'Reply Needed'),
  ])('%j is understood', (text) => expect(read(text).value).toEqual(ANSWER));

  test('tags and fences inside a string stay as they are', () => {
    const answer = { label: 'todo', reason: 'TODO </think> ```{}```' };
    expect(read(JSON.stringify(answer)).value).toEqual(answer);
  });

  test('thinking that never ends is no answer', () => {
    expect(read(`<think>Perhaps ${JSON_ANSWER}`).error.code).toBe('unanswered');
  });
});

describe('many questions', () => {
  test('go out ten at a time, and two at a time to a custom base', () => {
    const hosted = rig(gemini.values, working);
    const local = rig({ MODEL_BASE_URL: 'http://127.0.0.1:8080/v1' }, () => openai.reply(JSON_ANSWER));
    expect(codes([...hosted.ask(questions(23)), ...local.ask(questions(3))])).toEqual(times(26, 'ok'));
    expect([waveSizes(hosted), waveSizes(local)]).toEqual([
      [10, 10, 3],
      [2, 1],
    ]);
  });

  test('an outage keeps what was answered, and the rest is not sent', () => {
    const world = rig(gemini.values, () => (world.waves.length === 1 ? working() : gemini.limited(120)));
    expect(codes(world.ask(questions(35)))).toEqual([...times(10, 'ok'), ...times(25, 'quota')]);
    expect(waveSizes(world)).toEqual([10, 10]);
  });

  test.each([400, 500])('one that always gets %i while others pass is unanswered, and pauses nothing', (status) => {
    const world = rig(gemini.values, ({ body }) =>
      body.includes('mail 1.') ? gemini.error(status, 'Odd.') : working(),
    );
    expect(codes(world.ask(questions(3)))).toEqual(['ok', 'unanswered', 'ok']);
    expect(world.execution().pausedBy()).toBeUndefined();
  });
});

describe('time', () => {
  test('no call starts with less time left than the last one took', () => {
    const world = Object.assign(rig(gemini.values, working), { callTime: 40_000 });
    expect(codes(world.execution(3000).forAgent().ask(questions(1)))).toEqual(['deadline']);
    expect(codes(world.execution(70_000).forAgent().ask(questions(11)))).toEqual([...times(10, 'ok'), 'deadline']);
    expect(world.requests()).toHaveLength(10);
  });

  test.each([
    ['an outage', 'is silent too', 'unavailable', silent],
    ['lack of time', 'is answered', 'deadline', working],
  ])('silence until the execution ends is %s if the trial call %s', (_, __, code, onTrial) => {
    const world = rig(gemini.values, ({ body }) => (body.includes('mail 0.') ? silent() : onTrial()));
    world.callTime = 20_000;
    expect(codes(world.execution(20_000).forAgent().ask(questions(1)))).toEqual([code]);
  });

  test('a model that is known to need longer than a card has is not said to be down', () => {
    const world = Object.assign(rig(gemini.values, working), { callTime: 40_000 });
    world.ask();
    Object.assign(world, { respond: silent, callTime: 20_000 });
    expect(codes(world.execution(20_000).forAgent().ask(questions(1)))).toEqual(['deadline']);
  });
});

describe('DAILY_MODEL_CALLS', () => {
  test("stops at the limit until the owner's midnight", () => {
    const world = rig({ ...gemini.values, DAILY_MODEL_CALLS: '3' }, working);
    expect(codes(world.ask(questions(4)))).toEqual(['ok', 'ok', 'ok', 'quota']);
    const { retryAt, message } = world.execution().pausedBy();
    expect([retryAt, message]).toEqual([
      Date.parse('2026-06-10T22:00:00Z'),
      expect.stringContaining('DAILY_MODEL_CALLS'),
    ]);
    world.now = retryAt;
    expect(codes(world.ask())).toEqual(['ok']);
    expect(world.execution().usageToday().calls).toBe(1);
  });

  test('counts retries, and can be raised at once', () => {
    const world = rig({ ...gemini.values, DAILY_MODEL_CALLS: '2' }, down);
    world.ask();
    expect(world.requests()).toHaveLength(2);
    world.values.DAILY_MODEL_CALLS = '9';
    expect(world.execution().pausedBy()).toBeUndefined();
  });

  test('counts the calls of an execution that dies making them', () => {
    const world = rig(gemini.values, () => {
      throw new Error('killed');
    });
    expect(() => world.ask(questions(4))).toThrow('killed');
    const next = world.execution();
    expect([next.usageToday().calls, next.usageThisExecution().calls]).toEqual([4, 0]);
  });
});

describe('pauses', () => {
  function minutesPaused(world) {
    world.ask();
    const { retryAt } = world.execution().pausedBy();
    const minutes = (retryAt - world.now) / MINUTE;
    world.now = retryAt;
    return minutes;
  }

  test('grow across runs to half an hour, and start afresh after a success', () => {
    const world = rig(gemini.values, down);
    expect(times(7, world).map(minutesPaused)).toEqual([1, 2, 4, 8, 16, 30, 30]);
    Object.assign(world, { respond: working }).ask();
    expect(minutesPaused(Object.assign(world, { respond: down }))).toBe(1);
  });

  test('let no request out', () => {
    const world = rig(gemini.values, () => gemini.denied);
    expect(codes([...world.ask(), ...world.ask()])).toEqual(['setting', 'setting']);
    expect(world.requests()).toHaveLength(1);
  });

  test.each([
    { GEMINI_API_KEY: 'another' },
    { MODEL: 'gemini-4-neon' },
    { MODEL_BASE_URL: 'https://gateway.example/v1' },
    { MODEL_PROVIDER: 'openai', ...openai.values },
  ])('are lifted by %j', (change) => {
    const world = rig(gemini.values, () => gemini.spent[0]);
    world.ask();
    world.values = { ...gemini.values, ...change };
    expect(world.execution().pausedBy()).toBeUndefined();
  });

  test("one agent's retired model pauses that agent alone", () => {
    const choice = { name: 'gemini-2.0-flash', setting: 'SUMMARIZER_MODEL' };
    const world = rig(gemini.values, ({ url }) => (url.includes('2.0') ? gemini.error(404, 'Gone.') : working()));
    world.ask(questions(1), choice);
    expect(codes(world.ask())).toEqual(['ok']);
    expect(world.execution().pausedBy(choice).message).toContain('Set SUMMARIZER_MODEL');
  });

  test('fit their slot however many models fail', () => {
    const world = rig(gemini.values, () => gemini.error(404, '退'.repeat(5000)));
    for (let n = 0; n < 30; n++) world.ask(questions(1), { name: `model-${n}`, setting: 'LABEL_MODEL' });
    expect(Buffer.byteLength(world.stored)).toBeLessThan(8000);
  });
});

describe('check', () => {
  test('calls during a pause, and lifts it', () => {
    const world = rig(gemini.values, () => gemini.spent[0]);
    world.ask();
    world.respond = () => gemini.reply('{"ok":true}');
    expect(world.execution().check()).toMatchObject({ level: 'ok', subject: 'MODEL' });
    expect(world.execution().pausedBy()).toBeUndefined();
  });

  test.each([
    [gemini.values, 'problem', 'GEMINI_API_KEY', 1],
    [{}, 'problem', 'No model is set up', 0],
    [{ MODEL_PROVIDER: 'bard' }, 'problem', 'MODEL_PROVIDER is "bard"', 0],
    [{ MODEL_PROVIDER: 'none' }, 'ok', 'none', 0],
    [{ ...gemini.values, DAILY_MODEL_CALLS: '0' }, 'warning', 'DAILY_MODEL_CALLS', 0],
  ])('with %j is %s', (values, level, words, calls) => {
    const world = rig(values, () => gemini.denied);
    expect(world.execution().check()).toMatchObject({ level, message: expect.stringContaining(words) });
    expect([world.requests().length, world.now]).toEqual([calls, NOON]);
  });
});
