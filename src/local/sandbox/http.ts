export interface HttpRequest {
  /** Upper case. */
  method: string;
  url: string;
  /** Names are lower case; `content-type` is among them when there is a body. */
  headers: Record<string, string>;
  body: string;
  followRedirects: boolean;
  timeoutSeconds: number;
}

export interface HttpResponse {
  status: number;
  headers?: Record<string, string>;
  body: string | Buffer;
  /** The simulated time it takes, in place of the cost model's. */
  ms?: number;
}

/** No answer came at all, so UrlFetchApp throws this message. One that starts with `Timeout` takes that long. */
export interface TransportFailure {
  failure: string;
}

/** Gets every non-Google request of one `fetch` or `fetchAll`, and answers them in order. */
export type ModelEndpoint = (requests: HttpRequest[]) => (HttpResponse | TransportFailure)[];

export interface ModelExchange {
  request: HttpRequest;
  response: HttpResponse | TransportFailure;
}
