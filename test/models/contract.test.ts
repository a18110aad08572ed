import { MailroomError } from '../../src/core/errors';
import { userMessage } from '../../src/core/prompt';
import { anthropic, gemini, openai, vertex } from './providers';
import { ANSWER, codes, MAIL, NOON, question, rig } from './rig';

const JSON_ANSWER = JSON.stringify(ANSWER);

describe.each([gemini, vertex, openai, anthropic])('$name', (provider) => {
  const answering = (response, values = {}) => rig({ ...provider.values, ...values }, () => response);
  const outcome = (response) => answering(response).ask()[0];

  test('sends the portable request, with the credential in a header alone', () => {
    const world = answering(provider.reply(JSON_ANSWER));
    world.ask();
    const [{ url, headers, body }] = world.requests();
    expect([url, headers]).toEqual([provider.base + provider.path, provider.headers]);
    expect(body).toContain('Sort the mail.');
    expect(body).not.toMatch(new RegExp(`temperature|top_?p|${provider.secret}`, 'i'));
    expect(provider.userTextIn(JSON.parse(body))).toBe(userMessage(question().prompt));
    expect(provider.limitIn(JSON.parse(body))).toBeGreaterThan(2000);
    expect(provider.schemaIn(JSON.parse(body))).toEqual({
      type: 'object',
      properties: { label: { type: 'string', enum: ['reply_needed', 'todo'] }, reason: { type: 'string' } },
      required: ['label', 'reason'],
      additionalProperties: false,
    });
  });

  test('reads the answer and counts its tokens, thinking and cached ones included', () => {
    const world = answering(provider.reply(JSON_ANSWER));
    expect(world.ask()).toEqual([{ ok: true, value: ANSWER }]);
    expect(world.execution().usageToday()).toEqual({ calls: 1, inputTokens: 100, outputTokens: 20 });
  });

  test('MODEL_BASE_URL replaces the base', () => {
    const world = answering(provider.reply(JSON_ANSWER), { MODEL_BASE_URL: 'https://gateway.example/v9/' });
    world.ask();
    expect(world.requests()[0].url).toBe(`https://gateway.example/v9${provider.path}`);
  });

  test('a refused, cut, overlong or malformed answer is unanswered, and pauses nothing', () => {
    const malformed = ['', JSON_ANSWER.slice(0, -2), '{"label":"spam","reason":""}'].map((text) =>
      provider.reply(text),
    );
    for (const response of [
      ...provider.refusals,
      provider.cutShort(JSON_ANSWER),
      provider.overflow(8192),
      ...malformed,
    ]) {
      const world = answering(response);
      expect(codes(world.ask())).toEqual(['unanswered']);
      expect(world.requests()).toHaveLength(1);
      expect(world.execution().pausedBy()).toBeUndefined();
    }
  });

  test('knowledge that overflows the context by itself is not blamed on the mail', () => {
    const [{ error }] = answering(provider.overflow(4096)).ask([question(MAIL, 'Bread. '.repeat(4000))]);
    expect(error).toMatchObject({ code: 'knowledge', message: expect.stringContaining('holds 4096 tokens') });
  });

  test('a 400 that is not about the prompt is a wrong setting', () => {
    const { error } = outcome(provider.error(400, 'User location is not supported.'));
    expect(error).toMatchObject({ code: 'setting', message: expect.stringContaining('location is not supported') });
  });

  test('a wrong credential names its cure, and is not retried', () => {
    const world = answering(provider.denied);
    const [{ error }] = world.ask();
    const [code, cure] = provider.deniedAs;
    expect(error).toMatchObject({ code, message: expect.stringContaining(cure) });
    expect(error.message).not.toContain('k3y');
    expect(world.requests()).toHaveLength(1);
  });

  test('a retired model names the setting and the current default', () => {
    const [{ error }] = answering(provider.error(404, 'Not found.'), { MODEL: 'old-1' }).ask();
    expect(error.code).toBe('setting');
    expect(error.message).toContain(`Set MODEL to a current model; the default is ${provider.defaultModel}.`);
  });

  test('an outage or a garbled envelope is unavailable after three tries and a trial call', () => {
    const garbled = ['<html>Sign in</html>', '', '{}', 'null', '{"candidates":[{}],"choices":[],"content":7}'];
    for (const response of [
      provider.error(503, 'Overloaded.'),
      provider.error(200, 'Upstream failed.'),
      new MailroomError('unavailable', 'Timeout.'),
      ...garbled.map((body) => ({ body })),
    ]) {
      const world = answering(response);
      expect(codes(world.ask())).toEqual(['unavailable']);
      expect(world.requests()).toHaveLength(4);
    }
  });

  test('a short rate limit is waited out, and a long one left to a later run', () => {
    const world = rig(provider.values, () =>
      world.now < NOON + 7000 ? provider.limited(7) : provider.reply(JSON_ANSWER),
    );
    expect(codes(world.ask())).toEqual(['ok']);
    expect(outcome(provider.limited(90)).error).toMatchObject({ code: 'quota', retryAt: NOON + 90_000 });
  });

  test('a spent budget pauses the model without a retry', () => {
    for (const response of provider.spent) {
      const world = answering(response);
      expect(codes(world.ask())).toEqual(['quota']);
      expect(world.requests()).toHaveLength(1);
      expect(world.execution().pausedBy().retryAt).toBeGreaterThanOrEqual(NOON + 30 * 60_000);
    }
  });

  test('neither the credential nor the mail is repeated or stored', () => {
    for (const response of [
      provider.error(400, `Bad header ${provider.secret}`),
      provider.error(500, `Cannot parse: ${MAIL}`),
      new MailroomError('unavailable', `Failed with ${provider.secret}`),
    ]) {
      const world = answering(response);
      expect(world.ask()[0].error.message + world.stored).not.toMatch(new RegExp(`${provider.secret}|merger`));
    }
  });
});

describe('what is particular to a provider', () => {
  function sent(provider, values, asked = question()) {
    const world = rig({ ...provider.values, ...values }, () => provider.reply(JSON_ANSWER));
    world.ask([asked]);
    const [request] = world.requests();
    return { ...request, body: JSON.parse(request.body) };
  }

  test("Gemini's daily quota lifts at midnight in California", () => {
    const [{ error }] = rig(gemini.values, () => gemini.spent[0]).ask();
    expect(error.retryAt).toBe(Date.parse('2026-06-11T07:00:00Z'));
  });

  test.each([
    ['gemini-3.5-flash-lite', undefined],
    ['gemini-2.5-flash', undefined],
    ['models/gemini-4-hydrogen', { thinkingLevel: 'low' }],
  ])('%s is asked to think less only if it can', (MODEL, thinking) => {
    expect(sent(gemini, { MODEL }).body.generationConfig.thinkingConfig).toEqual(thinking);
  });

  test.each([
    ['eu', 'https://aiplatform.eu.rep.googleapis.com/'],
    ['Europe-West4', 'https://europe-west4-aiplatform.googleapis.com/'],
  ])('Vertex in %s has its own host', (GOOGLE_CLOUD_LOCATION, origin) => {
    const { url, headers } = sent(vertex, { GOOGLE_CLOUD_LOCATION });
    expect([url.slice(0, origin.length), headers]).toEqual([origin, vertex.headers]);
  });

  test.each(['https://gateway.example/v1', 'https://aiplatform.googleapis.com.example/v1'])(
    "the owner's token does not go to %s",
    (MODEL_BASE_URL) => expect(sent(vertex, { MODEL_BASE_URL }).headers).toEqual({}),
  );

  test("a compatible server needs no key, gets no other provider's, and gets the limit it knows", () => {
    const values = { MODEL_PROVIDER: 'openai', MODEL_BASE_URL: 'localhost:8080/v1', MODEL: 'acme/models/small' };
    const { headers, body } = sent({ ...openai, values: gemini.values }, values);
    expect(headers).toEqual({});
    expect(body).toMatchObject({ model: 'acme/models/small', max_tokens: 4100 });
    expect(body).not.toHaveProperty('reasoning_effort');
  });

  test('Anthropic is told where the repeating prefix ends', () => {
    const marks = ({ body }) => [...body.system, ...body.messages[0].content].map((block) => 'cache_control' in block);
    expect(marks(sent(anthropic, {}))).toEqual([false, true, false]);
    expect(marks(sent(anthropic, {}, question(MAIL, '')))).toEqual([true, false]);
  });

  test('half an emoji is not sent, and a whole one is', () => {
    expect(anthropic.userTextIn(sent(anthropic, {}, question(MAIL, '🥐 \uD83E')).body)).toContain('🥐 \uFFFD');
  });
});
