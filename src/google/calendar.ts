import { failure, MailroomError, type Result, success } from '../core/errors';
import type { Calendar } from '../core/ports/platform';
import { type GoogleApi, garbled } from './api';

interface FreeBusy {
  calendars?: Record<string, { busy?: { start: string; end: string }[]; errors?: { reason?: string }[] }>;
}

export function createCalendar(api: GoogleApi): Calendar {
  return {
    busy: (from, until) => {
      const query = { timeMin: new Date(from), timeMax: new Date(until), items: [{ id: 'primary' }] };
      const url = 'https://www.googleapis.com/calendar/v3/freeBusy';
      const request = { method: 'post', url, contentType: 'application/json', body: JSON.stringify(query) } as const;
      const answer = api.readJson<FreeBusy>([request])[0] as Result<FreeBusy>;
      if (!answer.ok) return answer;

      const [calendar] = Object.values(answer.value.calendars ?? {});
      if (!calendar) return failure(garbled());
      const [error] = calendar.errors ?? [];
      if (error) return failure(new MailroomError('unavailable', `Calendar could not be read (${error.reason}).`));
      const busy = (calendar.busy ?? []).map(({ start, end }) => ({ start: Date.parse(start), end: Date.parse(end) }));
      return busy.every(({ start, end }) => start <= end) ? success(busy) : failure(garbled());
    },
  };
}
