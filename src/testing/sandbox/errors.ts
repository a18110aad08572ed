/** The script used something of Google's that the sandbox cannot vouch for. It ends the execution, caught or not. */
export class NotModelled extends Error {
  constructor(what: string) {
    super(`The sandbox does not model ${what}.`);
    this.name = 'NotModelled';
  }
}

/** What an Apps Script service throws; the script may catch it. */
export class ServiceException extends Error {}

/** Becomes an error response of a Google REST API. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

export const notFound = (): ApiError => new ApiError(404, 'notFound', 'Requested entity was not found.');

export const invalidArgument = (message: string): ApiError => new ApiError(400, 'invalidArgument', message);
