import { bodyOf, cardLines, drafting, lastPrompt, openCard, withDocument } from '../agents/reply-drafter/scripts';
import { sandbox } from '../support/account';

test('a source is shown with its sentence, and a commitment and a misused price are flagged', () => {
  const script = drafting('I accept. Sencha is £9 and delivery is £12. 17 April is fine.');
  const account = withDocument(sandbox({ script }), 'prices.md', 'Sencha costs £9 a tin.\nAssam costs £12 a tin.');
  const email = { text: 'Hello Mia. Could you bring the tea on April 17?' };
  const card = cardLines(account.receive(email).run(), email).join('\n');
  expect(card).toContain('£9 prices.md\n"Sencha costs £9 a tin."');
  expect(card).toContain('"Could you bring the tea on April 17?"');
  expect(card).toMatch(/I accept\. No source found.*You have not made this commitment/);
  expect(card).toMatch(/£12 No source found.*something else: "Assam costs £12 a tin."/);
});

test('a very long draft keeps its warnings and gaps, is capped, and is refined whole', () => {
  const long = `It is £77 on [day]. ${'There is more to say. '.repeat(400)}The end.`;
  const account = sandbox({ script: drafting(long, long.repeat(3)) });
  const email = { text: 'What does it cost?' };
  expect(cardLines(account.receive(email).run(), email)).toEqual(
    expect.arrayContaining([expect.stringContaining('£77 No source found'), 'Missing: day']),
  );
  account.addOn.press('Refine', { instruction: 'longer' });
  // So long an answer takes more time than a card has.
  expect(lastPrompt(account.advance(60 * 60_000).run())).toContain(JSON.stringify(long));
  expect(bodyOf(account.onlyDraft()).length).toBeLessThanOrEqual(20_000);
  expect(bodyOf(account.onlyDraft())).toMatch(/cut here, as it was too long\]$/);
});

test('with no model each gap of an outline can be filled, beside the passage that fits it', () => {
  const account = withDocument(
    sandbox({ settings: { MODEL_PROVIDER: 'none' } }),
    'visits.md',
    'Parking is behind the shop.',
  );
  const email = { text: 'Is the hall free? Is there parking?' };
  expect(cardLines(account.receive(email).run(), email)).toContain(
    'Is there parking? visits.md: "Parking is behind the shop."',
  );
  account.addOn.press('Fill in', { gap1: 'Yes, at the back.' });
  expect(bodyOf(account.onlyDraft())).toContain('free?\n[Your answer]\n\n> Is there parking?\nYes, at the back.');
  account.addOn.press('Fill in', { gap0: 'It is.' });
  expect(bodyOf(account.onlyDraft())).toContain('free?\nIt is.\n\n> Is there parking?\nYes, at the back.');
});

test('a choice is made with a button', () => {
  const account = sandbox({ script: drafting('The answer is [yes / no].', 'The answer is no.') });
  const email = { text: 'Can we borrow the urn?' };
  expect(JSON.stringify(openCard(account.receive(email).run(), email).card)).not.toContain('Your answer');
  account.addOn.press('no');
  expect(lastPrompt(account)).toContain('- For [yes / no]: no\n');
  expect(bodyOf(account.onlyDraft())).toBe('The answer is no.');
});

test('an attachment reaches the prompt, and is named as the source of its price', () => {
  const account = sandbox({ script: drafting('Thank you for the quote of £642.') });
  const attachments = [{ filename: 'quote.txt', mimeType: 'text/plain', content: 'Mailing boxes: £642' }];
  const email = { text: 'Is the attached all right?', attachments };
  expect(cardLines(account.receive(email).run(), email)).toContainEqual(expect.stringMatching(/^£642 quote\.txt, in /));
  expect(lastPrompt(account)).toContain('"attachments":[{"name":"quote.txt","text":"Mailing boxes: £642"}]');
});
