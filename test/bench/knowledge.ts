// What a Mailroom folder costs: the processor time of a drafting run.

import { type Account, type AccountOptions, sandbox } from '../support/account';
import { fromPerson, lifelikeAnswers } from './mail-mix';

const DAY = 24 * 60 * 60_000;
const MANY = 500;

// The documents.

const GRAMMAR = 'the of and to a in is for that with on are be as by at from we or it this not will our if'.split(' ');
const EVERYDAY = `order customer delivery price day week product team stock invoice payment supplier time account return
  service month store staff list contract warehouse parcel office label quality request year terms market
  discount sample report form address policy driver refund batch weight packing shelf manager notice holiday review
  training safety record budget meeting schedule insurance customs freight storage harvest blend grower kitchen
  private receipt deposit warranty repair complaint forecast margin pallet carton courier licence audit season
  check send keep confirm agree offer include allow change arrive collect approve replace cancel explain measure
  new late early free small large local annual usual damaged fresh written monthly wholesale urgent spare`.split(/\s+/);
const SYLLABLES = `an ber cal con dor en fal gra hol in jun kel lam mer nor ol par quin ros sel tra um ver wil bro cas
  del fen gil har lin mon pel ret sto tan vin ard est ish`.split(/\s+/);
const ENDINGS = ['', '', '', '', 's', 's', 'ed', 'ing', 'er', 'ment', 'ly', 'ation'];
const VOCABULARY = 40_000;

type Random = () => number;

function seeded(seed: number): Random {
  let state = seed * 7919 + 104_729;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const pick = <T>(items: T[], random: Random): T => items[Math.floor(random() * items.length)] as T;

/** Real words take the first ranks. Coined ones stand for the long tail of names and terms of the trade. */
function wordAt(rank: number): string {
  let word = EVERYDAY[rank] ?? '';
  for (let rest = word ? 0 : rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length];
  }
  return word;
}

/** Frequencies follow Zipf's law, as those of natural text do. */
function word(random: Random): string {
  const rank = Math.floor(10 * (VOCABULARY / 10) ** random()) - 10;
  return wordAt(rank) + pick(ENDINGS, random);
}

const times = <T>(count: number, make: () => T): T[] => Array.from({ length: Math.ceil(count) }, make);
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const title = (random: Random): string => capitalised(times(1 + 2 * random(), () => word(random)).join(' '));
const code = (random: Random): string => `KT${Math.floor(random() * 9000) + 1000}`;
const price = (random: Random): string => `€${(random() * 90).toFixed(2)}`;

function sentence(random: Random): string {
  const words = times(6 + 16 * random(), () => (random() < 0.42 ? pick(GRAMMAR, random) : word(random)));
  return `${capitalised(words.join(' '))}${random() < 0.1 ? ` – see ${code(random)}` : ''}.`;
}

function section(random: Random): string {
  const row = (): string => `| ${code(random)} | ${title(random)} | ${price(random)} |`;
  const paragraph = (): string => times(1 + 5 * random(), () => sentence(random)).join(' ');
  const body =
    random() < 0.12
      ? ['| code | item | price |', '|---|---|---|', ...times(3 + 20 * random(), row)].join('\n')
      : times(3 * random(), paragraph).join('\n\n');
  return `## ${title(random)}\n\n${body}`;
}

/** From a note of one section to a handbook of forty. Some have front matter, and a few are private. */
export function nthDocument(n: number): { name: string; content: string } {
  const random = seeded(n);
  const sections = times(40 ** (random() ** 1.3), () => section(random));
  const heading = title(random);
  const fields = n % 50 === 49 ? 'private: yes' : n % 10 === 9 && `description: ${title(random)}`;
  const opening = fields ? [`---\n${fields}\n---`] : [];
  return { name: `${heading} ${n}.md`, content: [...opening, `# ${heading}`, ...sections].join('\n\n') };
}

const FACT = 'A cracked carafe is replaced free for 26 months.';

/** Twenty-five documents to a folder, two levels deep. The first holds the fact that the mail asks for. */
export function addDocuments(account: Account, count = MANY): { account: Account; edit(): void } {
  const { drive } = account;
  const root = drive.addFolder('Mailroom');
  const top = drive.addFolder('knowledge', root.id).id;
  const first = { name: 'Guarantee.md', content: `${nthDocument(0).content}\n\n## Glassware\n\n${FACT}` };
  const { id } = drive.addFile({ ...first, parent: top });
  let [department, parent] = [top, top];
  for (let n = 1; n < count; n++) {
    if (n % 100 === 1) department = drive.addFolder(`Department ${n}`, top).id;
    if (n % 25 === 1) parent = drive.addFolder(`Subject ${n}`, department).id;
    drive.addFile({ ...nthDocument(n), parent });
  }
  account.set({ MAILROOM_FOLDER_URL: root.url, GLOBAL_KNOWLEDGE_MAX_DOCS: String(MANY) });
  return { account, edit: () => drive.edit(id, `${first.content}\n\nChecked at ${account.google.now()}.`) };
}

// The workloads.

/** The processor time of one run that sorts a question and drafts its reply, the simulated account's share included. */
function draftingRun(account: Account): number {
  const drafts = account.drafts().length;
  const random = seeded(drafts);
  account.receive(fromPerson(drafts, `${sentence(random)} My carafe has a crack. Do you replace it?`));
  const before = process.cpuUsage();
  account.run();
  const { user, system } = process.cpuUsage(before);
  if (account.drafts().length !== drafts + 1 || !account.modelCalls.at(-1)?.user.includes(FACT)) {
    throw new Error('The run wrote no draft, or wrote it without the passage that answers the mail.');
  }
  return (user + system) / 1000;
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Milliseconds of processor time. All but `one` are with 500 documents. */
export interface DraftingTime {
  one: number;
  warm: number;
  /** The run that first sees an edited document. */
  afterEdit: number;
  /** The first run, which downloads every document. */
  cold: number;
}

/** Runs with one document and with 500 take turns, so that both meet the same state of the machine. */
export function draftingTime(options: AccountOptions = {}): DraftingTime {
  const [small, large] = [1, MANY].map((count) =>
    addDocuments(sandbox({ script: lifelikeAnswers, ...options }), count),
  );
  for (const { account } of [small, large]) account.run();
  times(3, () => draftingRun(small.account));
  const cold = draftingRun(large.account);
  const pairs = times(11, () => ({ one: draftingRun(small.account), warm: draftingRun(large.account) }));
  const afterEdit = times(3, () => {
    large.edit();
    return draftingRun(large.account.advance(DAY / 48));
  });
  return {
    one: median(pairs.map(({ one }) => one)),
    warm: median(pairs.map(({ warm }) => warm)),
    afterEdit: median(afterEdit),
    cold,
  };
}
