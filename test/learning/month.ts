import { type Email, sandbox } from '../support/account';
import { DAY, HOUR, swap } from './owner';

const MONDAY = Date.parse('2026-03-02T00:00:00Z');
const LOOKS_AT = [9 * HOUR, 17 * HOUR];
/** The chance, at each look, that the owner bothers with a wrong label of the last two days. */
const DILIGENCE = 0.7;

interface Source {
  perWeek: number;
  wanted: string;
  sinceDay?: number;
  write(number: number): Email;
}

const list = (name: string, subject: string, text: string) => (number: number) => ({
  from: `${subject} <hello@${name}.example>`,
  subject: `${subject}, no. ${number}`,
  text,
  headers: { 'List-Id': `<${name}.example>`, 'List-Unsubscribe': `<https://${name}.example/leave>` },
});
const robot = (name: string, subject: string, text: string) => (number: number) => ({
  from: `no-reply@${name}.example`,
  subject: `${subject} ${number}`,
  text,
});
const person = (from: string, subject: string, text: string) => (number: number) => ({
  from,
  subject: `${subject} ${number}`,
  text,
});

/** The mail of someone who keeps a tea shop. */
const SOURCES: Source[] = [
  {
    perWeek: 7,
    wanted: 'review',
    write: list('auctions', 'Auction prices', 'Assam closed higher. Darjeeling was flat.'),
  },
  { perWeek: 5, wanted: 'todo', write: list('tenders', 'Catering tenders', 'Three new tenders were published.') },
  { perWeek: 3, wanted: 'review', write: list('rival', 'Leaf & Cup offers', 'Twenty percent off all green teas.') },
  { perWeek: 2, wanted: 'todo', write: list('choir', 'Choir notes', 'We sang the Fauré. Next comes the Byrd.') },
  { perWeek: 1, wanted: 'review', write: list('council', 'High street news', 'Roadworks continue by the market.') },
  { perWeek: 7, wanted: 'todo', write: robot('till', 'Daily takings', 'The report for the day is ready.') },
  { perWeek: 5, wanted: 'review', write: robot('stars', 'New rating', 'A visitor gave your shop four stars.') },
  { perWeek: 4, wanted: 'todo', write: robot('parcels', 'Parcel shipped', 'Your parcel is on its way.') },
  { perWeek: 3, wanted: 'todo', write: robot('cards', 'Receipt', 'Thank you. We received your payment of $18.') },
  { perWeek: 4, wanted: 'summarize', write: robot('portal', 'Security alert', 'New sign-in to your account.') },
  { perWeek: 3, wanted: 'summarize', write: robot('domains', 'Action required', 'Please renew by Friday.') },
  { perWeek: 3, wanted: 'review', sinceDay: 10, write: list('fair', 'Spring fair', 'More stalls are confirmed.') },
  { perWeek: 0.25, wanted: 'todo', write: robot('water', 'Meter summary', 'Your usage was as usual.') },
  { perWeek: 7, wanted: 'summarize', write: list('daily', 'Morning paper', 'The headlines of the day.') },
  { perWeek: 4, wanted: 'summarize', write: list('shoes', 'Shoe sale', 'New colours are in.') },
  { perWeek: 4, wanted: 'summarize', write: robot('social', 'New follower', 'Someone follows your shop.') },
  { perWeek: 1, wanted: 'todo', write: person('Ida Roth <ida@example.net>', 'Stock', 'We are low on oolong.') },
  { perWeek: 5, wanted: 'reply_needed', write: person('Ben Ortiz <ben@example.org>', 'Order', 'Do you have sencha?') },
  { perWeek: 4, wanted: 'review', write: person('Ana Silva <ana@example.org>', 'Thanks', 'Thank you, it arrived.') },
];

function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Four weeks without a model. Gives each week's mails, wrong labels and corrections. */
export function simulateMonth(seed: number, { fromDay = 0, corrects = true } = {}) {
  const settings = { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none', TIME_ZONE: 'UTC' };
  const account = sandbox({ now: MONDAY + fromDay * DAY, settings }).setup();
  const [post, mood] = [seeded(seed), seeded(seed + 1000)];
  const weeks = Array.from({ length: 4 }, () => ({ mails: 0, wrong: 0, corrections: 0 }));
  let unnoticed: { email: Email; wanted: string; day: number }[] = [];

  for (let day = 0; day < 28; day++) {
    const week = weeks[Math.floor(day / 7)];
    for (const time of LOOKS_AT) {
      const arrived = SOURCES.filter(({ perWeek, sinceDay = 0 }) => post() < perWeek / 14 && day >= sinceDay).map(
        ({ write, wanted }) => ({ email: write(2 * day + LOOKS_AT.indexOf(time) + 1), wanted, day }),
      );
      if (day < fromDay) continue;
      account.advance(MONDAY + day * DAY + time - account.google.now());
      account.receive(...arrived.map(({ email }) => email)).run();

      const given = (email: Email) => account.labelsOf(email).map((label) => label.replace(/zed$/, 'ze'));
      const wrong = arrived.filter(({ email, wanted }) => !given(email).includes(wanted));
      const recent = [...unnoticed, ...wrong].filter((mail) => mail.day > day - 2);
      const noticed = recent.filter(() => corrects && mood() < DILIGENCE);
      for (const { email, wanted } of noticed) swap(account, email, wanted);
      unnoticed = recent.filter((mail) => !noticed.includes(mail));
      week.mails += arrived.length;
      week.wrong += wrong.length;
      week.corrections += noticed.length;
    }
  }
  return weeks;
}
