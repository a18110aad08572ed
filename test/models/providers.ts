import { KEY, TOKEN } from './rig';

const googleError = (code, status, message, details = []) => ({
  status: code,
  body: { error: { code, status, message, details } },
});
const geminiReply = (text, finishReason = 'STOP') => ({
  body: {
    candidates: [{ content: { parts: [{ text: '{"musing":1}', thought: true }, { text }] }, finishReason }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 15, thoughtsTokenCount: 5 },
  },
});
const google = {
  defaultModel: 'gemini-3.5-flash-lite',
  schemaIn: (body) => body.generationConfig.responseJsonSchema,
  userTextIn: (body) => body.contents[0].parts[0].text,
  limitIn: (body) => body.generationConfig.maxOutputTokens,
  reply: geminiReply,
  cutShort: (text) => geminiReply(text, 'MAX_TOKENS'),
  refusals: [
    { body: { promptFeedback: { blockReason: 'OTHER' } } },
    { body: { candidates: [{ finishReason: 'SPII' }] } },
  ],
  error: (status, message) => googleError(status, 'INVALID_ARGUMENT', message),
  overflow: (limit) =>
    googleError(
      400,
      'INVALID_ARGUMENT',
      `The input token count (9000000) exceeds the maximum number of tokens allowed (${limit}).`,
    ),
  limited: (seconds) =>
    googleError(429, 'RESOURCE_EXHAUSTED', 'Check your plan and billing.', [{ retryDelay: `${seconds}s` }]),
  spent: [
    googleError(429, 'RESOURCE_EXHAUSTED', 'Quota exceeded.', [
      { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] },
      { retryDelay: '3s' },
    ]),
  ],
};

export const gemini = {
  ...google,
  name: 'gemini',
  values: { GEMINI_API_KEY: KEY },
  base: 'https://generativelanguage.googleapis.com/v1beta',
  path: '/models/gemini-3.5-flash-lite:generateContent',
  headers: { 'x-goog-api-key': KEY },
  secret: KEY,
  denied: googleError(400, 'INVALID_ARGUMENT', 'API key not valid.', [{ reason: 'API_KEY_INVALID' }]),
  deniedAs: ['setting', 'GEMINI_API_KEY'],
};

export const vertex = {
  ...google,
  name: 'vertex',
  values: { MODEL_PROVIDER: 'vertex', GOOGLE_CLOUD_PROJECT: 'bakery' },
  base: 'https://aiplatform.googleapis.com/v1beta1',
  path: '/projects/bakery/locations/global/publishers/google/models/gemini-3.5-flash-lite:generateContent',
  headers: { Authorization: `Bearer ${TOKEN}` },
  secret: TOKEN,
  denied: googleError(403, 'PERMISSION_DENIED', 'Request had insufficient authentication scopes.'),
  deniedAs: ['permission', 'cloud-platform'],
};

const openaiError = (status, message, code = null) => ({ status, body: { error: { message, code } } });
const openaiReply = (content, finish_reason = 'stop', refusal = null) => ({
  body: {
    choices: [{ message: { content, refusal }, finish_reason }],
    usage: { prompt_tokens: 100, completion_tokens: 20 },
  },
});

export const openai = {
  name: 'openai',
  values: { OPENAI_API_KEY: KEY },
  defaultModel: 'gpt-6-luna',
  base: 'https://api.openai.com/v1',
  path: '/chat/completions',
  headers: { Authorization: `Bearer ${KEY}` },
  secret: KEY,
  schemaIn: (body) => body.response_format.json_schema.schema,
  userTextIn: (body) => body.messages[1].content,
  limitIn: (body) => body.max_completion_tokens,
  reply: openaiReply,
  cutShort: (text) => openaiReply(text, 'length'),
  refusals: [
    openaiReply(null, 'stop', 'I cannot help with that.'),
    openaiReply('', 'content_filter'),
    openaiError(403, 'This model requires moderation. Your input was flagged.', 403),
  ],
  error: openaiError,
  overflow: (limit) => openaiError(400, `This model's maximum context length is ${limit} tokens.`),
  limited: (seconds) => ({ ...openaiError(429, 'Rate limit reached.'), headers: { 'retry-after': `${seconds}` } }),
  spent: [
    openaiError(429, 'You exceeded your current quota.', 'insufficient_quota'),
    openaiError(200, 'No credit.', 402),
  ],
  denied: openaiError(401, 'Incorrect API key provided: k3y-01***cret.', 'invalid_api_key'),
  deniedAs: ['setting', 'OPENAI_API_KEY'],
};

const anthropicError = (status, message, details = undefined) => ({
  status,
  body: { type: 'error', error: { type: 'invalid_request_error', message, details } },
});
const anthropicReply = (text, stop_reason = 'end_turn') => ({
  body: {
    content: [
      { type: 'thinking', thinking: '{"musing":1}' },
      { type: 'text', text },
    ],
    stop_reason,
    usage: { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 20 },
  },
});

export const anthropic = {
  name: 'anthropic',
  values: { ANTHROPIC_API_KEY: KEY },
  defaultModel: 'claude-haiku-5-5',
  base: 'https://api.anthropic.com/v1',
  path: '/messages',
  headers: { 'anthropic-version': '2023-06-01', 'x-api-key': KEY },
  secret: KEY,
  schemaIn: (body) => body.output_config.format.schema,
  userTextIn: (body) => body.messages[0].content.map(({ text }) => text).join(''),
  limitIn: (body) => body.max_tokens,
  reply: anthropicReply,
  cutShort: (text) => anthropicReply(text, 'max_tokens'),
  refusals: [
    anthropicReply('', 'refusal'),
    anthropicReply('{"label":"todo","reason":""}', 'schema_enforcement_failed'),
  ],
  error: anthropicError,
  overflow: (limit) => anthropicError(400, `prompt is too long: 9000000 tokens > ${limit} maximum`),
  limited: (seconds) => ({ ...anthropicError(429, 'Rate limit reached.'), headers: { 'retry-after': `${seconds}` } }),
  spent: [
    anthropicError(429, 'Stopped.', { error_code: 'enforced_spend_limit_reached' }),
    anthropicError(400, 'Your credit balance is too low to access the API.'),
  ],
  denied: anthropicError(401, 'invalid x-api-key'),
  deniedAs: ['setting', 'ANTHROPIC_API_KEY'],
};
