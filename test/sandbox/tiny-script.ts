import { type AccountOptions, sandbox } from '../support/account';

const SCOPES = [
  'gmail.modify',
  'drive.readonly',
  'drive.file',
  'calendar.freebusy',
  'script.external_request',
  'script.scriptapp',
];

const CODE = `
  const GMAIL = 'https://gmail.googleapis.com/gmail/v1/users/me';
  function request(method, path, body, options) {
    return {
      url: path.startsWith('/') ? GMAIL + path : path,
      method,
      headers: { Authorization: 'Bearer ' + ScriptApp.getOAuthToken() },
      muteHttpExceptions: true,
      ...(body && { contentType: 'application/json', payload: JSON.stringify(body) }),
      ...options,
    };
  }
  function api(...values) {
    const { url, ...parameters } = request(...values);
    const response = UrlFetchApp.fetch(url, parameters);
    const text = response.getContentText();
    let json;
    try { json = JSON.parse(text); } catch {}
    return { status: response.getResponseCode(), text, json };
  }
  function batch(lines) {
    const parts = lines.map((line, index) =>
      '--b\\r\\nContent-Type: application/http\\r\\nContent-ID: <' + index + '>\\r\\n\\r\\n' + line + '\\r\\n');
    const options = { contentType: 'multipart/mixed; boundary=b', payload: parts.join('') + '--b--' };
    return api('post', 'https://gmail.googleapis.com/batch/gmail/v1', undefined, options);
  }
  function evaluate(source) { return eval(source); }
`;

/** An account whose script evaluates whatever a test hands it. */
export function tinyScript({
  code = '',
  manifest = {},
  ...options
}: AccountOptions & { code?: string; manifest?: object } = {}) {
  const oauthScopes = SCOPES.map((scope) => `https://www.googleapis.com/auth/${scope}`);
  const account = sandbox({ bundle: { code: CODE + code, manifest: { oauthScopes, ...manifest } }, ...options });
  // biome-ignore lint/suspicious/noExplicitAny: the value is whatever the script returns.
  const evaluate = (source: string): any => account.call('evaluate', source);
  const api = (...values: [method: string, path: string, body?: object, options?: object]) =>
    evaluate(`api(...${JSON.stringify(values)})`);
  return {
    account,
    google: account.google,
    evaluate,
    api,
    get: (path: string) => api('get', path).json,
    attempt: (source: string, executeOptions = {}) =>
      account.execute('evaluate', { argument: source, ...executeOptions }),
  };
}

export const raw = (...lines: string[]) => Buffer.from(lines.join('\r\n')).toString('base64url');
