// Puts a calendar file (RFC 5545) into words. It is lenient: real exports break the standard in many small ways.

import { clip } from '../../mail/text';
import { addDays, canonicalTimeZone, DAY, formatDay, HOUR, instantOf, localTime, MINUTE, WEEKDAYS } from '../time';
import type { Period } from '../working-time';

interface Property {
  value: string;
  parameters: Map<string, string>;
}

interface Component {
  name: string;
  properties: Map<string, Property[]>;
  children: Component[];
}

/** When the owner is busy around a time. Undefined if the calendar cannot be read. */
export type BusyAround = (period: Period) => Period[] | undefined;

export interface CalendarContext {
  timeZone: string;
  /** Without these two, clashes are not looked for. */
  now?: number;
  busyAround?: BusyAround;
}

const MAX_EVENTS = 50;
const MAX_CLASH_CHECKS = 3;
const MAX_PEOPLE = 10;
const MAX_DESCRIPTION_CHARS = 3000;
const MAX_HEAD_CHARS = 10_000;
const DAY_CODES = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA'];
const UNITS = new Map(
  Object.entries({ HOURLY: 'hour', DAILY: 'day', WEEKLY: 'week', MONTHLY: 'month', YEARLY: 'year' }),
);

/** Outlook's commonest names, for a file that lacks the definition that should come with them. */
const WINDOWS_ZONES = new Map(
  Object.entries({
    hawaiian: 'Pacific/Honolulu',
    alaskan: 'America/Anchorage',
    pacific: 'America/Los_Angeles',
    mountain: 'America/Denver',
    'us mountain': 'America/Phoenix',
    central: 'America/Chicago',
    eastern: 'America/New_York',
    atlantic: 'America/Halifax',
    'e. south america': 'America/Sao_Paulo',
    gmt: 'Europe/London',
    'w. europe': 'Europe/Berlin',
    romance: 'Europe/Paris',
    'central europe': 'Europe/Budapest',
    'central european': 'Europe/Warsaw',
    fle: 'Europe/Helsinki',
    gtb: 'Europe/Bucharest',
    russian: 'Europe/Moscow',
    israel: 'Asia/Jerusalem',
    'south africa': 'Africa/Johannesburg',
    arabian: 'Asia/Dubai',
    india: 'Asia/Kolkata',
    china: 'Asia/Shanghai',
    singapore: 'Asia/Singapore',
    tokyo: 'Asia/Tokyo',
    korea: 'Asia/Seoul',
    'aus eastern': 'Australia/Sydney',
    'new zealand': 'Pacific/Auckland',
  }),
);

// The file's structure

/** `NAME;KEY=value;KEY="a:b":text` */
function parseLine(line: string): [name: string, property: Property] | undefined {
  const head = /^(?:[^":]|"[^"]*")*:/.exec(line.slice(0, MAX_HEAD_CHARS))?.[0];
  const [name, ...pairs] = head?.slice(0, -1).match(/(?:[^";]|"[^"]*")+/g) ?? [];
  if (!head || !name) return undefined;
  const parameters = new Map<string, string>();
  for (const [key = '', ...value] of pairs.map((pair) => pair.split('='))) {
    parameters.set(key.trim().toUpperCase(), value.join('=').replace(/"/g, '').trim());
  }
  return [name.trim().toUpperCase(), { value: line.slice(head.length).trim(), parameters }];
}

/** Every component in the file, in order, however they are nested. */
function parseComponents(source: string): Component[] {
  const all: Component[] = [];
  const open: Component[] = [];
  for (const line of source.replace(/(?:\r{0,2}\n|\r)[ \t]/g, '').split(/[\r\n]+/)) {
    const [name, property] = parseLine(line) ?? [];
    const current = open[open.length - 1];
    if (!name || !property) continue;
    if (name === 'END') open.pop();
    else if (name === 'BEGIN') {
      const component: Component = { name: property.value.toUpperCase(), properties: new Map(), children: [] };
      for (const list of [all, open, current?.children]) list?.push(component);
    } else if (current?.properties.has(name)) current.properties.get(name)?.push(property);
    else current?.properties.set(name, [property]);
  }
  return all;
}

const propertiesOf = (component: Component | undefined, name: string): Property[] =>
  component?.properties.get(name) ?? [];

function textOf(component: Component | undefined, name: string): string {
  const value = propertiesOf(component, name)[0]?.value ?? '';
  return value.replace(/\\([nN,;:"\\])/g, (_, escaped: string) => (/n/i.test(escaped) ? '\n' : escaped));
}

function ruleOf(component: Component): Record<string, string | undefined> {
  const parts = textOf(component, 'RRULE').toUpperCase().replace(/\s/g, '').split(';');
  return Object.fromEntries(parts.map((part) => part.split('=')));
}

// Times

/** The date and time as written, as if it were UTC. NaN if it is neither. */
function wallClockOf(written: string): number {
  const [, year, month, day, hour = '00', minute = '00'] =
    /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d))?/i.exec(written) ?? [];
  return year ? Date.parse(`${year}-${month}-${day}T${hour}:${minute}:00Z`) : NaN;
}

function offsetOf(written: string): number {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?):?(\d\d)?/.exec(written) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** The times at which a zone's summer or winter time began, as far as they can be the last before `wall`. */
function onsetsOf(observance: Component, wall: number): number[] {
  const first = wallClockOf(textOf(observance, 'DTSTART'));
  const listed = propertiesOf(observance, 'RDATE').flatMap(({ value }) => value.split(',').map(wallClockOf));
  const { BYMONTH, BYDAY = '', BYMONTHDAY = '', UNTIL = '' } = ruleOf(observance);
  const [, nth, code = ''] = /^([+-]?\d)?(\w\w)$/.exec(BYDAY) ?? [];
  const end = wallClockOf(UNTIL) + DAY || Infinity;
  const year = new Date(Math.min(wall, end)).getUTCFullYear();
  const yearly = [year - 1, year].map((each) => {
    const week = Number(nth);
    const [month, day] = week < 0 ? [0, 7 * week + 1] : [-1, week ? 7 * week - 6 : Number.parseInt(BYMONTHDAY, 10)];
    const earliest = Date.UTC(each, Number(BYMONTH) + month, day);
    const daysOn = code ? (DAY_CODES.indexOf(code) - new Date(earliest).getUTCDay() + 7) % 7 : 0;
    return earliest + daysOn * DAY + (((first % DAY) + DAY) % DAY);
  });
  return [first, ...listed, ...yearly.filter((onset) => onset >= first && onset <= end)];
}

/** A zone's offset from UTC by the file's own definition of it. NaN without one. */
function definedOffset(zone: Component | undefined, wall: number): number {
  let latest = { onset: -Infinity, offset: offsetOf(textOf(zone?.children[0], 'TZOFFSETFROM')) };
  for (const observance of zone?.children ?? []) {
    for (const onset of onsetsOf(observance, wall)) {
      if (onset <= wall && onset > latest.onset) latest = { onset, offset: offsetOf(textOf(observance, 'TZOFFSETTO')) };
    }
  }
  return latest.offset;
}

interface Moment {
  instant: number;
  isDate: boolean;
  /** A zone that nobody defines. The time is then given as written. */
  unknownZone?: string;
}

type ReadMoment = (property: Property | undefined) => Moment | undefined;

function momentReader(components: Component[], timeZone: string): ReadMoment {
  const zones = components.filter(({ name }) => name === 'VTIMEZONE');
  const definitions = new Map(zones.map((zone) => [textOf(zone, 'TZID').replace(/"/g, ''), zone]));
  return (property) => {
    const wall = wallClockOf(property?.value ?? '');
    if (!property || !(wall > Date.UTC(1000, 0) && wall < Date.UTC(9999, 0))) return undefined;
    const date = new Date(wall).toISOString().slice(0, 10);
    const inZone = (zone: string): number => instantOf(date, (wall - Date.parse(date)) / MINUTE, zone);
    if (!/T\d/i.test(property.value)) return { instant: inZone(timeZone), isDate: true };
    if (/Z$/i.test(property.value)) return { instant: wall, isDate: false };

    const id = property.parameters.get('TZID') || textOf(components[0], 'X-WR-TIMEZONE') || timeZone;
    // Some programs put a path of their own before the name. An abbreviation such as BST means several zones.
    const ending = (parts: number): string => id.split('/').slice(-parts).join('/');
    const named = id.includes('/') && (canonicalTimeZone(ending(3)) ?? canonicalTimeZone(ending(2)));
    if (named) return { instant: inZone(named), isDate: false };
    const offset = definedOffset(definitions.get(id), wall);
    if (!Number.isNaN(offset)) return { instant: wall - offset, isDate: false };
    const known = WINDOWS_ZONES.get(id.toLowerCase().replace(/ (?:standard |daylight )?time$/, ''));
    const zone = known ?? (id === timeZone || /^(?:UTC|GMT|[CEW]ET)$/i.test(id) ? id : undefined);
    if (zone) return { instant: inZone(zone), isDate: false };
    if (/^(?:UTC|GMT)[+-][\d:]+$/i.test(id)) return { instant: wall - offsetOf(id), isDate: false };
    return { instant: inZone(timeZone), isDate: false, unknownZone: clip(id, 80) };
  };
}

function durationOf(written: string): number {
  const lengths: Record<string, number> = { W: 7 * DAY, D: DAY, H: HOUR, M: MINUTE };
  const parts = [...written.slice(0, 30).matchAll(/(\d{1,4})([WDHM])/g)];
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (lengths[unit] ?? 0), 0);
}

// Words

function describeTime({ instant, isDate, unknownZone }: Moment, end: number, timeZone: string): string {
  const day = (at: number): string => formatDay(at, timeZone);
  if (isDate) {
    // The end of an all-day event is the day after its last.
    const lastDay = instantOf(addDays(localTime(end + 2 * HOUR, timeZone).date, -1), 0, timeZone);
    return `${day(instant)}${lastDay > instant ? ` to ${day(lastDay)}` : ''}, all day`;
  }
  const until = `${day(end) === day(instant) ? '' : `${day(end)} `}${localTime(end, timeZone).time}`;
  const zone = unknownZone ? `in the unknown time zone "${unknownZone}"` : timeZone;
  return `${day(instant)} ${localTime(instant, timeZone).time}${end > instant ? ` to ${until}` : ''} (${zone})`;
}

/** `dayShift` is how far the owner's date is from the organiser's, in whose zone the rule names its weekdays. */
function describeRule(event: Component, dayShift: number, dayOf: (written: string) => string): string {
  const { FREQ = '', INTERVAL = '1', BYDAY, BYMONTHDAY, BYMONTH, BYSETPOS, COUNT, UNTIL } = ruleOf(event);
  const unit = UNITS.get(FREQ);
  if (!unit) return textOf(event, 'RRULE');
  const ordinal = (nth: string): string =>
    `the ${nth === '-1' ? 'last' : (['first', 'second', 'third', 'fourth', 'fifth'][Number(nth) - 1] ?? nth)} `;
  const isWeekly = unit === 'week' || unit === 'day';
  const days = BYDAY?.split(',').map((day) => {
    const weekday = DAY_CODES.indexOf(day.slice(-2));
    const name = weekday < 0 ? day : WEEKDAYS[(weekday + (isWeekly ? dayShift : 0) + 7) % 7];
    return `${day.length > 2 ? ordinal(day.slice(0, -2)) : ''}${name}`;
  });
  return [
    INTERVAL === '1' ? `every ${unit}` : `every ${INTERVAL} ${unit}s`,
    days && ` on ${BYSETPOS ? ordinal(BYSETPOS) : ''}${days.join(', ')}`,
    BYMONTHDAY && (BYMONTHDAY === '-1' ? ' on the last day' : ` on day ${BYMONTHDAY}`),
    BYMONTH && ` of month ${BYMONTH}`,
    dayShift !== 0 && !isWeekly && (days || BYMONTHDAY) ? " by the organiser's date" : '',
    COUNT && `, ${COUNT} times`,
    UNTIL && `, until ${dayOf(UNTIL)}`,
  ].join('');
}

function describePerson({ value, parameters }: Property): string {
  const address = value.replace(/^mailto:/i, '');
  const name = parameters.get('CN');
  const answer = /^(?:ACCEPTED|DECLINED|TENTATIVE)$/i.exec(parameters.get('PARTSTAT') ?? '')?.[0].toLowerCase();
  return `${name && name !== address ? `${name} <${address}>` : address}${answer ? ` (${answer})` : ''}`;
}

function describeKind(event: Component, method: string): string {
  if (method === 'CANCEL' || /^cancel/i.test(textOf(event, 'STATUS'))) return 'Cancelled event';
  if (method === 'REPLY') return 'Answer to an invitation';
  if (method === 'COUNTER') return 'Proposal of a new time';
  if (event.name === 'VTODO') return 'Task';
  const isChanged = Number(textOf(event, 'SEQUENCE')) > 0 || event.properties.has('RECURRENCE-ID');
  if (method === 'REQUEST') return isChanged ? 'Changed invitation' : 'New invitation';
  return isChanged ? 'Changed event' : 'Event';
}

/** Google puts an invitation into the calendar as it arrives, and free/busy does not say what fills a time. */
function describeClash({ start, end }: Period, busy: Period[] | undefined): string {
  if (!busy) return 'not known, as the calendar could not be read';
  const overlapping = busy.filter((each) => each.start < end && each.end > start);
  if (overlapping.length === 0) return 'no, the owner is free then';
  if (!overlapping.some((each) => each.start <= start && each.end >= end))
    return 'yes, the owner is busy for part of it';
  return overlapping.some((each) => each.start < start || each.end > end)
    ? 'yes, the owner is busy then (unless that is this event itself, next to another)'
    : 'the owner is busy at exactly this time, which is a clash unless it is this event itself';
}

function describeEvent(event: Component, method: string, momentOf: ReadMoment, context: CalendarContext): string {
  const { timeZone, now = 0, busyAround } = context;
  // Outlook writes an all-day event as midnight to midnight in the organiser's zone.
  const isAllDay = textOf(event, 'X-MICROSOFT-CDO-ALLDAYEVENT') === 'TRUE';
  const moment = (name: string): Moment | undefined => {
    const [property] = propertiesOf(event, name);
    return momentOf(property && isAllDay ? { ...property, value: property.value.replace(/T000000$/, '') } : property);
  };
  const dayOf = (value: string, parameters = new Map<string, string>()): string => {
    const read = momentOf({ value, parameters });
    return read ? formatDay(read.instant, timeZone) : value;
  };
  const daysIn = (name: string): string =>
    propertiesOf(event, name)
      .flatMap(({ value, parameters }) => value.split(',').map((each) => ({ each, parameters })))
      .slice(0, MAX_PEOPLE)
      .map(({ each, parameters }) => dayOf(each, parameters))
      .join(', ');

  const kind = describeKind(event, method);
  const start = moment('DTSTART') ?? moment('DUE');
  const length = durationOf(textOf(event, 'DURATION')) || (start?.isDate ? DAY : 0);
  const end = moment('DTEND')?.instant ?? (start?.instant ?? 0) + length;
  const writtenDay = Math.floor(wallClockOf(textOf(event, 'DTSTART')) / DAY);
  const dayShift = (start && Date.parse(localTime(start.instant, timeZone).date) / DAY - writtenDay) || 0;
  const repeats = describeRule(event, dayShift, dayOf);
  const isAhead = start && !start.unknownZone && end > now && !/^(?:Cancelled|Answer|Task)/.test(kind);
  const period = isAhead && { start: start.instant, end: Math.max(end, start.instant + MINUTE) };
  const attendees = propertiesOf(event, 'ATTENDEE');
  const others = attendees.length > MAX_PEOPLE ? [`${attendees.length - MAX_PEOPLE} more`] : [];

  const lines = {
    [kind]: textOf(event, 'SUMMARY') || '(no title)',
    When: start ? describeTime(start, end, timeZone) : textOf(event, 'DTSTART') && 'not readable',
    Repeats: repeats,
    'Also on': daysIn('RDATE'),
    'Not on': daysIn('EXDATE'),
    'Only the occurrence of': daysIn('RECURRENCE-ID'),
    Where: textOf(event, 'LOCATION'),
    Organiser: propertiesOf(event, 'ORGANIZER').slice(0, 1).map(describePerson)[0],
    [repeats ? 'Clash on the first date' : 'Clash']: period && busyAround && describeClash(period, busyAround(period)),
    Attendees: [...attendees.slice(0, MAX_PEOPLE).map(describePerson), ...others].join(', '),
    Comment: textOf(event, 'COMMENT'),
    Description: textOf(event, 'DESCRIPTION'),
  };
  // One line each, so that a sender's description cannot pass for a line of ours.
  return Object.entries(lines)
    .flatMap(([name, text]) => (text ? `${name}: ${clip(text, MAX_DESCRIPTION_CHARS).replace(/\s+/g, ' ')}` : []))
    .join('\n');
}

/** Empty if the file has no event. */
export function describeCalendar(source: string, context: CalendarContext): string {
  const components = parseComponents(source);
  const events = components.filter(({ name }) => name === 'VEVENT' || name === 'VTODO');
  const method = textOf(components[0], 'METHOD').toUpperCase();
  const momentOf = momentReader(components, context.timeZone);
  const described = events
    .slice(0, MAX_EVENTS)
    .map((event, at) =>
      describeEvent(event, method, momentOf, at < MAX_CLASH_CHECKS ? context : { timeZone: context.timeZone }),
    );
  if (events.length > MAX_EVENTS) described.push(`${events.length - MAX_EVENTS} more events were not read.`);
  return described.join('\n\n');
}
