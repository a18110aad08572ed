import { failed } from '../calendar';
import { ApiError } from '../errors';
import { type Call, type Route, shape } from './route';

export const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

const MOST_CALENDARS = 50;

export const calendarRoutes: Route[] = [
  {
    endpoint: 'POST /calendar/v3/freeBusy',
    scopes: ['calendar', 'calendar.readonly', 'calendar.freebusy'],
    body: ['timeMin', 'timeMax', 'items'],
    returns: shape('kind timeMin timeMax', {
      calendars: { '*': { busy: shape('start end'), errors: shape('domain reason') } },
    }),
    answer: queryFreeBusy,
  },
];

function queryFreeBusy({ user, json }: Call): object {
  const {
    timeMin = '',
    timeMax = '',
    items = [],
  } = json() as { timeMin?: string; timeMax?: string; items?: { id: string }[] };
  if (!RFC_3339.test(timeMin) || !RFC_3339.test(timeMax)) throw new ApiError(400, 'badRequest', 'Bad Request');
  const range = { start: Date.parse(timeMin), end: Date.parse(timeMax) };
  if (range.start >= range.end) throw new ApiError(400, 'timeRangeEmpty', 'The specified time range is empty.');
  if (items.length > MOST_CALENDARS) throw new ApiError(400, 'tooManyCalendarsRequested', 'Too many calendars.');
  const isOwn = (id: string): boolean => id === 'primary' || id === user.mailbox.addresses[0].address;
  const calendars = items.map(({ id }) => [id, isOwn(id) ? user.calendar.freeBusy(range) : failed('notFound')]);
  return { kind: 'calendar#freeBusy', timeMin, timeMax, calendars: Object.fromEntries(calendars) };
}
