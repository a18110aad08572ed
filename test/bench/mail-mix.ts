import type { Email } from '../support/account';
import { defaultAnswers, isDigesting, isDrafting, isSorting } from '../support/default-answers';
import type { ModelScript } from '../support/scripted-model';

const SENTENCES = [
  'The warehouse moved most of the spring stock on Monday.',
  'Our driver found the loading bay closed and came back later.',
  'The new labels look better than the old ones in daylight.',
  'Sales in the north were a little ahead of the forecast.',
  'The board met for two hours and agreed on the outline.',
  'Prices for paper and glass have been steady since autumn.',
  'A colleague from the other office joins the team soon.',
];

function prose(characters: number, seed: number): string {
  let text = '';
  for (let n = seed; text.length < characters - 25; n += 3) text += `${SENTENCES[n % SENTENCES.length]} `;
  return text.trim();
}

export function personalText(seed: number, ending: string): string {
  const history = prose(900, seed + 1).replace(/(.{1,70})(?: |$)/g, '> $1\n');
  return `Hi Mia,\n\n${prose(340, seed)}\n\n${ending}\n\nOn Mon, 9 Mar 2026 at 10:00, Mia Keller <mia@example.com> wrote:\n${history}`;
}

export const QUESTION = 'Which day suits you for the delivery?';

export function newsletter(n: number): Email {
  return {
    from: `Trade News ${n % 25} <news@letter${n % 25}.example>`,
    subject: `This week in the trade, issue ${n}`,
    text: prose(2100, n),
    headers: { 'List-Id': `<weekly.letter${n % 25}.example>`, 'List-Unsubscribe': '<https://letter.example/leave>' },
  };
}

export function fromPerson(n: number, ending: string): Email {
  return {
    from: `Person ${n} <person${n}@example.org>`,
    subject: `About the order ${n}`,
    text: personalText(n, ending),
  };
}

/** Of every five mails two are newsletters, and one of the three from people needs a reply. */
export function nthMail(n: number): Email {
  if (n % 5 === 0 || n % 5 === 3) return newsletter(n);
  if (n % 5 === 1) return fromPerson(n, QUESTION);
  return fromPerson(n, n % 5 === 2 ? 'Please sign the form in the portal.' : 'That is all the news from here.');
}

/** Scripted answers of the length that a real model gives, since output tokens are what take time. */
export const lifelikeAnswers: ModelScript = (call) => {
  const answer = defaultAnswers(call) as { emails: object[] };
  const withRows = (fill: (text: string) => object) => ({
    emails: answer.emails.map((row, index) => ({ ...row, ...fill(String(call.emails[index]?.text)) })),
  });
  if (isSorting(call)) {
    const reason = 'A customer writes about the delivery of an order.';
    return withRows((text) => ({ reason, ...(text.includes('Please sign') && { label: 'todo' }) }));
  }
  if (isDigesting(call)) return withRows(() => ({ summary: prose(140, 2) }));
  return isDrafting(call) ? { ...answer, body: `Hi,\n\n${prose(280, 4)}\n\nBest,\nMia` } : answer;
};
