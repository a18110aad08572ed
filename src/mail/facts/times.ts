import type { Meaning, Reader } from './reading';

const HALF = '(?<half>[ap])(?:m\\b|\\.m\\b\\.?)';
const START = '(?<![\\d:.,])(?<hour>\\d{1,2})';
const UNTIL = ' ?(?:-|–|to|and|or|bis|und) ?';

const TIMES = [
  // The start of "2-3pm" or "9 bis 17 Uhr" borrows its meaning from the end.
  `${START}(?=${UNTIL}\\d{1,2}(?:[:.]\\d\\d)? ?(?:[ap]\\.?m|uhr)\\b)`,
  `${START}(?:[:.](?<minute>\\d\\d)(?::\\d\\d)?)? ?${HALF}(?! \\d{1,2}\\.)`,
  `${START}(?:[:.](?<minute>\\d\\d))? ?(?<exact>uhr|uur)\\b`,
  '(?<half>午前|午後|上午|下午|晚上)?(?<!\\d)(?<hour>\\d{1,2})[時点](?!間)(?:(?<minute>\\d{1,2})分|(?<halfPast>半))?',
  '(?<half>午前|午後|上午|下午|晚上)?(?<![\\d:]|:\\d\\d\\+)(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::\\d\\d)?(?!\\d)',
  `${START} ?(?<exact>h) ?(?<minute>\\d\\d)\\b`,
  '(?<=\\b(?:a|de|vers|des|avant|apres|et|ou|as) )(?<hour>\\d{1,2}) ?(?<exact>h|heures)\\b',
  '(?<=\\b(?:at|a las?|alle) )(?<hour>\\d{1,2})(?:\\.(?<minute>\\d\\d))?(?=[.,?!]?(?:\\s*$|\\s(?:on|in the|tomorrow|today|or|de la|horas)\\b)|[.?!] )',
  `${START} o'clock`,
];

function readTime({ groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { hour: written = '', half, exact, halfPast } = groups;
  const hour = Number(written);
  const minute = halfPast ? 30 : Number(groups.minute ?? 0);
  if (hour > 24 || minute > 59) return undefined;
  const at = (...hours: number[]): Meaning => ({ values: hours.map((each) => `time ${each % 24}:${minute}`) });
  if (half && hour <= 12) return at((hour % 12) + (/p|後|下|晚/i.test(half) ? 12 : 0));
  // "2:30" and "at 10" may be either half of the day; "02:30" and "10:00" are as written.
  return exact || hour > 12 || (written.length > 1 && groups.minute) ? at(hour) : at(hour, hour + 12);
}

export function timeReaders(): Reader[] {
  return [
    ...TIMES.map((source): Reader => ({ kind: 'time', pattern: new RegExp(source, 'gim'), read: readTime })),
    { kind: 'time', pattern: /\b(?:12 )?(?:noon|midday|mediodia)\b|正午/gi, read: () => ({ values: ['time 12:0'] }) },
  ];
}
