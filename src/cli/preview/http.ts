// Requests and replies as plain data, so that they can pass between the server's thread and the account's.

export interface Upload {
  name: string;
  type: string;
  bytes: Uint8Array;
}

export interface Request {
  method: 'GET' | 'POST';
  /** With its query. */
  path: string;
  fields: [name: string, value: string][];
  files: Upload[];
  /** Which sidebar the tab is showing. Only the page's script sends it. */
  sidebar: string | undefined;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Uint8Array;
}

export interface Site {
  answer(request: Request): Reply | Promise<Reply>;
}

export function plainReply(status: number, body: string): Reply {
  return { status, headers: { 'content-type': 'text/plain; charset=utf-8' }, body };
}

export function htmlReply(body: string, policy: string, status = 200): Reply {
  return { status, headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy }, body };
}

/** Whatever the file claims to be, the browser saves it and never shows it. */
export function downloadReply(name: string, body: Uint8Array): Reply {
  const encoded = Buffer.from(name).toString('hex').replace(/../g, '%$&');
  const disposition = `attachment; filename*=UTF-8''${encoded}`;
  return {
    status: 200,
    headers: { 'content-type': 'application/octet-stream', 'content-disposition': disposition },
    body,
  };
}
