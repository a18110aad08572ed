import {
  defineEffect,
  type ErrorCode,
  failure,
  type HttpRequest,
  type HttpResponse,
  MailroomError,
  type Result,
  secret,
  success,
} from 'mailroom';

/** Starts tracking a parcel, or with `stop` ends it. */
export interface TrackEffect {
  kind: 'track';
  threadId?: string;
  number: string;
  stop?: boolean;
  reason: string;
}

declare module 'mailroom' {
  interface EffectKinds {
    track: TrackEffect;
  }
}

type Saved = Pick<TrackEffect, 'number' | 'stop'>;

const HOST = 'parcels.example.com';
const token = secret('PARCELS_TOKEN', 'Your key for the tracking service.');

function requestFor({ number, stop }: Saved, key: string): HttpRequest {
  const url = `https://${HOST}/parcels/${encodeURIComponent(number)}`;
  return { method: stop ? 'delete' : 'put', url, headers: { Authorization: `Bearer ${key}` } };
}

/** The code tells the engine whether to wait for the owner, try later, or give up on this parcel alone. */
function toResult({ status }: HttpResponse): Result<number> {
  const fail = (code: ErrorCode, message: string): Result<number> => failure(new MailroomError(code, message));
  if (status < 300) return success(status);
  if (status === 401) return fail('setting', `${HOST} refuses PARCELS_TOKEN; paste a new key.`);
  return fail(status === 429 || status >= 500 ? 'unavailable' : 'rejected', `${HOST} answered ${status}.`);
}

export const trackEffect = defineEffect<TrackEffect, Saved, number>({
  kind: 'track',
  needs: { hosts: [HOST] },
  settings: [token],
  // A second PUT or DELETE of the same number changes nothing.
  delivery: 'repeatable',
  describe: ({ number, stop }, isDryRun) => {
    if (stop) return `stopped tracking ${number}`;
    return `${isDryRun ? 'would track' : 'tracked'} ${number}`;
  },
  // What this returns is stored, so the key is read only when writing.
  prepare: ({ number, stop }) => ({ number, stop }),
  write: (intents, { http, destination }) => {
    const key = destination(token);
    if (!key) throw new MailroomError('setting', 'PARCELS_TOKEN is not set; paste your key on the settings card.');
    return http
      .send(intents.map((each) => requestFor(each, key)))
      .map((sent) => (sent.ok ? toResult(sent.value) : sent));
  },
  undo: (_, { number }) => [{ kind: 'track', number, stop: true, reason: 'You undid the run.' }],
});
