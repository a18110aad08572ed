import { resolve } from 'node:path';
import { buildProject, writeBuild } from '../../src/cli/build';
import { HOUR } from '../../src/testing';
import { fieldsOf } from '../../src/testing/sandbox/cards/add-on';
import { scratchFolder } from '../cli/scratch';
import { sandbox } from '../support/account';
import { duringARun, openGroup, ownSettings, pagesFrom, saveSettings, shown, textOf, typedIn } from './cards';

let bundle: string;

beforeAll(async () => {
  bundle = writeBuild(
    await buildProject({ kind: 'checkout', root: resolve('.'), config: resolve('test/sidebar/card-agents.ts') }),
    scratchFolder(),
  );
});

const started = (settings = {}) => sandbox({ bundle, settings }).run();

function atHome(settings = {}) {
  const account = started(settings);
  account.addOn.openHome();
  return account;
}

function onAThread(settings = {}) {
  const account = started(settings);
  const message = account.deliver({ subject: 'Tickets', text: 'Your tickets are attached.' });
  return { account, message, opened: account.run().addOn.openMessage(message.id) };
}

const tripMails = (account) => account.sent().filter(({ subject }) => subject === 'Mailroom: Your trip');

describe("an agent's sections", () => {
  test('stand where it asks, and its text stays text', () => {
    const result = atHome().addOn.press('Keep', { place: '<a href="x">Rome</a>' });
    expect(textOf(result)).toMatch(/^Next: <a href="x">Rome<\/a>\n/);
    expect(shown(result).sections[0].header).toBe('&lt;h1&gt;Trips&lt;/h1&gt;');
  });

  test.each(['throws', 'forbidden link', 'same field twice', 'no list'])(
    'that are broken (%s) spoil no others',
    (flaw) => {
      const { account, opened } = onAThread({ FLAWED_FLAW: flaw });
      for (const [result, others] of [
        [opened, /\[Echo\].*\[Draft a reply\].*\[Overview\]/s],
        [account.addOn.openHome(), /(?=.*\[Keep\]).*\[Run now\].*\[Settings\]/s],
      ] as const) {
        expect(textOf(result)).toContain('Flawed cannot show its part of this card.');
        expect(textOf(result)).toMatch(others);
      }
    },
  );

  test('are left out when they are empty', () => {
    const { sections } = shown(started({ FLAWED_FLAW: 'empty' }).addOn.openHome());
    expect(sections).toEqual(shown(started().addOn.openHome()).sections);
  });

  test('that are too long go on behind a button, and all else stays', () => {
    const account = started({ FLAWED_FLAW: 'long' });
    const pages = pagesFrom(account, account.addOn.openHome()).map(textOf);
    expect(pages[0]).toMatch(/\[Keep\].*Line 0.*\[Settings\]/s);
    expect(pages.join('\n').match(/^Line \d+/gm)).toEqual(Array.from({ length: 150 }, (_, index) => `Line ${index}`));
  });

  test("keep their own field when another agent's has the same name", () => {
    const { account } = onAThread();
    const result = account.addOn.press('Echo', { instruction: 'decline', 'trips.instruction': 'by train' });
    expect(result.notification).toBe('{"instruction":"by train"}');
    expect([typedIn(result, 'instruction'), typedIn(result, 'trips.instruction')]).toEqual(['decline', '']);
    expect(account.addOn.press('Echo').notification).toBe('{}');
  });
});

describe("an agent's own card that is too long", () => {
  test('has pages, each with its controls, and turning them repeats no work', () => {
    const account = atHome();
    const pages = pagesFrom(account, account.addOn.press('List')).map(textOf);
    const stops = pages.flatMap((page) => [...page.matchAll(/^Stop (\d+) 🚉{600}\n\[Visit \1\]$/gmu)]);
    expect(stops).toHaveLength(100);
    for (const page of pages) expect(page).toMatch(/^Stops\n.*\[Echo\]$/s);
    expect(account.addOn.press('Echo', { stop99: 'true' }).notification).toBe('{"stop99":"true"}');
    expect(tripMails(account)).toHaveLength(1);
  });

  test('says so when its further pages have expired', () => {
    const account = atHome();
    account.addOn.press('List');
    expect(account.advance(2 * HOUR).addOn.press('Show the rest').notification).toMatch(/out of date/);
  });
});

describe("an agent's settings", () => {
  test('that have no title are named from their property', () => {
    expect(shown(openGroup(started(), 'Flawed')).sections[0].widgets).toContainEqual(
      expect.objectContaining({
        title: 'Maximum age, in days',
        hint: 'Older mail is left alone. Default: 7. (FLAWED_MAX_AGE_DAYS)',
      }),
    );
  });

  test('that are too many for one card get several, and saving one leaves the others', () => {
    const account = started();
    saveSettings(account, 'Flawed', { FLAWED_DIAL_0: '1' });
    expect(fieldsOf(shown(openGroup(account, 'Flawed, part 5'))).at(-1)?.name).toBe('FLAWED_DIAL_119');
    account.addOn.press('Save', { FLAWED_DIAL_119: '2' });
    expect(ownSettings(account)).toEqual({ FLAWED_DIAL_0: '1', FLAWED_DIAL_119: '2' });
  });
});

describe("an agent's button", () => {
  test('that fails leaves the cause and what was typed on the card', () => {
    const result = atHome().addOn.press('Keep', { place: 'Atlantis' });
    expect(textOf(result)).toContain('There is no such place.');
    expect(typedIn(result, 'place')).toBe('Atlantis');
  });

  test("cannot reach the sidebar's own buttons by naming one", () => {
    const result = atHome().addOn.press('Leave');
    expect(result.notification).toMatch(/no longer works/);
    expect(textOf(result)).toContain('All is well');
  });

  test('works during a run only if it is read-only', () => {
    const account = atHome().receive({});
    const [found, kept] = duringARun(account, () => [
      account.addOn.press('Look up', { place: 'Rome' }),
      account.addOn.press('Keep'),
    ]);
    expect(textOf(found)).toContain('Found\nRome');
    expect(kept.notification).toMatch(/middle of a run/);
    expect(textOf(kept)).toContain('Found\nRome');
  });

  test('has its effects carried out', () => {
    const account = atHome();
    expect(account.addOn.press('Mail now').notification).toBe('Sent.');
    expect(tripMails(account.run())).toHaveLength(1);
  });

  test.each([
    [{ DRY_RUN: 'true' }, /dry run/],
    [{ TRIPS_DRY_RUN: 'true' }, /dry run/],
    [{ TRIPS_ENABLED: 'false' }, /switched off/],
  ])('sends nothing under %j, and says so', (settings, reason) => {
    const account = atHome(settings);
    expect(account.addOn.press('Mail now').notification).toMatch(reason);
    expect(tripMails(account.run())).toEqual([]);
  });

  test('does not claim to have worked while Mailroom is paused', () => {
    const account = atHome();
    account.addOn.press('Pause');
    expect(account.addOn.press('Mail now').notification).toMatch(/paused/);
    expect(tripMails(account)).toEqual([]);
  });

  test('changes only labels of its own', () => {
    const { account, message } = onAThread();
    expect(account.addOn.press('It is a task').notification).toMatch(/^trips may not change the label todo\./);
    expect(textOf(account.addOn.press('It is a trip'))).toContain('Also: trip');
    expect(account.labelsOf(message)).toContain('trip');
    expect(account.labelsOf(message)).not.toContain('todo');
  });
});

describe('an action that is left for later', () => {
  test('is done by the next run, once, however often it was pressed', () => {
    const account = atHome();
    account.addOn.press('Mail later');
    expect(account.addOn.press('Mail later').notification).toBe('The next run mails it.');
    expect(tripMails(account)).toEqual([]);
    expect(tripMails(account.run().run()).map(({ text }) => text.trim())).toEqual([expect.stringContaining('Lima')]);
  });

  test('is done once wherever that run dies', () => {
    for (let step = 0, wasKilled = true; wasKilled; step++) {
      const account = atHome();
      account.addOn.press('Mail later');
      let operations = 0;
      account.attempt(() => (operations++ === step ? { kind: 'kill-after' } : undefined));
      wasKilled = operations > step;
      expect([step, tripMails(account.run().run()).length]).toEqual([step, 1]);
    }
  });

  test('outlasts an outage of any length', () => {
    const account = atHome();
    account.addOn.press('Mail later');
    for (let run = 0; run < 5; run++) {
      account
        .advance(HOUR)
        .attempt((operation) =>
          JSON.stringify(operation).includes('send') ? { kind: 'status', status: 503 } : undefined,
        );
    }
    expect(tripMails(account)).toEqual([]);
    expect(tripMails(account.advance(HOUR).run().run())).toHaveLength(1);
  });

  test('is given up after three failures, and the home card says why', () => {
    const account = atHome();
    account.addOn.press('Fail later');
    expect(textOf(account.run().run().addOn.openHome())).not.toContain('Gave up');
    expect(textOf(account.run().addOn.openHome())).toMatch(/Gave up a request of yours\n.*No timetable\./);
  });
});

describe("an agent's check", () => {
  test('is shown on the home card, and refuses a new value that it objects to', () => {
    expect(textOf(started({ FLAWED_FLAW: 'long' }).addOn.openHome())).toContain('Too long. It is cut.');
    expect(saveSettings(started(), 'Flawed', { FLAWED_FLAW: 'long' }).notification).toBe(
      'Nothing was saved. Too long.',
    );
  });

  test("that throws hides no other agent's", () => {
    const text = textOf(started().set({ FLAWED_FLAW: 'throws', LABEL_RULES: 'nonsense' }).addOn.openHome());
    expect(text).toContain('Flawed could not be checked. Unexpected error: Out of paper.');
    expect(text).toContain('Your other rules still apply.');
  });
});

test("a package's effect has its settings on a card, and is counted on the home card", () => {
  const account = started();
  expect(saveSettings(account, 'Ring', { BELL_ROOM: 'Hall' }).notification).toBe('Saved.');
  expect(textOf(account.addOn.press('Ring'))).toContain('Also done\n1 ring');
});
