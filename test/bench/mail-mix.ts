import { pdfFile } from '../files/samples';
import { type Account, type Email, OWNER } from '../support/account';
import { defaultAnswers, isDigesting, isDrafting, isSorting } from '../support/default-answers';
import type { ModelScript } from '../support/scripted-model';

const DAY = 86_400_000;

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

const quoted = (text: string): string => text.replace(/(.{1,70})(?: |$)/gm, '> $1\n');

export function personalText(seed: number, ending: string): string {
  const history = quoted(prose(900, seed + 1));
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

/** Without a quotation of the owner, which would spare it the screener's model call. */
export function coldMail(n: number): Email {
  const mail = nthMail(n);
  return {
    ...mail,
    text: mail.text?.split('\n\nOn Mon')[0],
    from: mail.from?.replace('example.org', `firm${n}.example`),
  };
}

const ORDER_FORM = { filename: 'order.pdf', mimeType: 'application/pdf', content: pdfFile('Forty tins of green tea.') };

/** Every other question comes with a PDF, which makes one mail in ten. */
export const withFiles = (n: number): Email => ({ ...nthMail(n), ...(n % 10 === 1 && { attachments: [ORDER_FORM] }) });

const PAST_TOPICS = ['the price list', 'the pallets', 'the rebate', 'the samples'];

/** Gives each person among the first `count` mails four archived threads, each with their question and the owner's reply. */
export function addPast(account: Account, count: number): void {
  const people = Array.from({ length: count }, (_, n) => nthMail(n)).filter(({ headers }) => !headers);
  PAST_TOPICS.forEach((topic, round) => {
    people.forEach(({ from }, n) => {
      const date = account.google.now() - (120 - 20 * round) * DAY + n * 60_000;
      const asked = `Hi Mia,\n\n${prose(300, n + round)}\n\nIs there any news about ${topic}?`;
      const question = account.deliver({ from, subject: `Asking about ${topic}`, text: asked, date, labels: [] });
      const text = `Hi,\n\n${prose(280, n + round + 2)}\n\nBest,\nMia\n\nOn Mon, 1 Dec 2025 at 10:00, ${from} wrote:\n${quoted(asked)}`;
      account.deliver({ from: `Mia Keller <${OWNER}>`, to: from, text, date: date + 30_000, inReplyTo: question });
    });
  });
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

/** The same, but one mail in fifty is important, and so earns a notice. */
export const withImportantMail: ModelScript = (call) => {
  const answer = lifelikeAnswers(call) as { emails: object[] };
  if (!isSorting(call)) return answer;
  const isImportant = (index: number) => Number(String(call.emails[index]?.subject).replace(/\D/g, '')) % 50 === 2;
  return { emails: answer.emails.map((row, index) => (isImportant(index) ? { ...row, importance: 'high' } : row)) };
};

/** Before each draft, the model asks for earlier mail, which is the dearest look-up. */
export const withLookUps: ModelScript = (call) =>
  isDrafting(call) && !call.user.includes('EVIDENCE: EARLIER MAIL')
    ? { lookUps: ['earlier_mail'], query: 'pallets delivery', body: '', note: '' }
    : withImportantMail(call);
