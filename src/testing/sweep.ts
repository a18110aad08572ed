/** The fault sweep: one run is played again and again, going wrong in another way at each of its operations. */
import { lazy } from '../core/lists';
import type { Account } from './account';
import type { Fault, FaultHook, Operation } from './sandbox';

export type Step = (account: Account) => unknown;

export interface Scene {
  /** The account just before the run that is to go wrong. */
  arrange(): Account;
  /** What the owner may do before the damage is repaired. */
  owner?: Record<string, Step>;
  /** Brings out what the run has only stored. */
  afterwards?: Step;
}

/** Something that can go wrong at one operation of an execution. */
export interface Mishap {
  name: string;
  appliesTo(operation: Operation): boolean;
  hook(index: number, account: Account): FaultHook;
  /** What happens between that execution and the next. */
  afterwards?: Step;
}

export interface Trial {
  mishap: Mishap;
  operation: Operation;
  /** The name of what the owner does between the fault and the recovery. */
  ownersStep?: string;
  /** The pictures that the trial may end with. */
  acceptable(): string[][];
}

const isRequest = ({ kind }: Operation): boolean => kind === 'fetch' || kind === 'batch-part';
const always = (): boolean => true;
const describe = (fault: Fault): string => (fault.kind === 'status' ? String(fault.status) : fault.kind);

export function once(fault: Fault, appliesTo: Mishap['appliesTo']): Mishap {
  return {
    name: describe(fault),
    appliesTo,
    hook: (index) => (operation) => (operation.index === index ? fault : undefined),
  };
}

/** From that operation on, the fault strikes every one that is like it. */
function lasting(fault: Fault, scope: string, isLike: (first: Operation, later: Operation) => boolean): Mishap {
  return {
    name: `${describe(fault)} ${scope}`,
    appliesTo: (operation) => (fault.kind === 'lose-answer' ? operation.write : isRequest(operation)),
    hook: (index) => {
      let first: Operation | undefined;
      return (operation) => {
        if (operation.index === index) first = operation;
        return first && isLike(first, operation) ? fault : undefined;
      };
    },
  };
}

export function midway(name: string, appliesTo: Mishap['appliesTo'], step: Step): Mishap {
  return {
    name,
    appliesTo,
    hook: (index, account) => (operation) => void (operation.index === index && step(account)),
  };
}

const REFUSALS: Fault[] = [403, 429, 500, 503].map((status) => ({ kind: 'status', status }));
const LASTING: Fault[] = [
  { kind: 'status', status: 429 },
  { kind: 'garble' },
  { kind: 'throw' },
  { kind: 'lose-answer' },
];

/** These leave it open whether a write happened. */
export const INTERRUPTIONS: Mishap[] = (['kill-before', 'kill-after', 'lose-answer'] as const).map((kind) =>
  once({ kind }, ({ write }) => write),
);

export const MISHAPS: Mishap[] = [
  ...INTERRUPTIONS,
  ...REFUSALS.map((fault) => once(fault, isRequest)),
  once({ kind: 'garble' }, isRequest),
  once({ kind: 'throw' }, always),
  ...LASTING.map((fault) => lasting(fault, 'through the retries', (first, later) => first.name === later.name)),
  lasting({ kind: 'status', status: 503 }, 'for every later request', (_, later) => isRequest(later)),
  midway('a second execution', always, (account) => account.execute('run')),
  midway(
    'the cache emptied',
    ({ kind, index }) => kind === 'cache' || index === 0,
    ({ google }) => google.emptyCache(),
  ),
];

/** All that the owner can see, without the ids and times that differ from one attempt to the next. */
export function pictureOf(account: Account): string[] {
  const threads = account.google.mail
    .threads()
    .filter(({ messages }) => !messages.every(({ headers }) => 'x-mailroom' in headers));
  const names = new Map(threads.map(({ id, messages }) => [id, messages[0]?.subject]));
  const oneLine = (text = ''): string => text.replace(/\s+/g, ' ').trim();
  const named = (text: string): string =>
    oneLine([...names].reduce((result, [id, name]) => result.replaceAll(id, `<${name}>`), text));
  const { google } = account;

  return [
    ...google
      .rows()
      .map(
        ({ sheet, cells }) =>
          `row in ${sheet}: ${named(Object.values(cells).join(' | ')).replace(/\b[\da-f]{16}\b/g, '<id>')}`,
      ),
    ...google.filed().map(({ path, bytes }) => `filed ${path}: ${bytes} bytes`),
    ...google.tasks.all().map(({ title, due, done }) => `task ${title}: due ${due}, ${done ? 'done' : 'open'}`),
    ...google.notices().flatMap(({ text }) => text.split('\n\n').map((each) => `notice ${named(each)}`)),
    ...threads.map(({ id, labels }) => `${names.get(id)}: ${labels.toSorted().join(' ')}`),
    ...account.drafts().map(({ threadId, to, text }) => {
      const [ownWords] = text.split(/^On .* wrote:$/m);
      return `${names.get(threadId)}: draft to ${to.map(({ address }) => address)}, "${oneLine(ownWords)}"`;
    }),
    ...account.sent().map(({ subject, to, text, attachments }) => {
      const linked = [...names].flatMap(([id, name]) => (text.includes(id) ? [name] : []));
      return `sent to ${to.map(({ address }) => address)}: ${subject} [${[...linked.sort(), ...attachments]}]`;
    }),
    ...account.drive.files().map(({ name, text }) => `file ${name}: ${oneLine(text)}`),
  ].sort();
}

/** The lines that only one of two pictures has, or has more often. */
export function difference(expected: string[], actual: string[]): string[] {
  const missing = [...expected];
  const extra = actual.filter((line) => !missing.includes(line) || !missing.splice(missing.indexOf(line), 1));
  return [...missing.map((line) => `- ${line}`), ...extra.map((line) => `+ ${line}`)];
}

interface Disturbance {
  before?: Step;
  faults?: (account: Account) => FaultHook;
  after?: Step;
}

const IN_DOUBT = 'a write is reported as unconfirmed';

export function play(scene: Scene, { before, faults, after }: Disturbance = {}): string[] {
  const account = scene.arrange();
  before?.(account);
  account.attempt(faults?.(account));
  after?.(account);
  // A second run shows that nothing is done twice, unless the first already found nothing to do.
  if (account.run().lastExecution.requests.length > 1) account.run();
  scene.afterwards?.(account);
  const isInDoubt = account.executions.some(({ logs }) => logs.some(({ text }) => text.includes(': unconfirmed: ')));
  return [...pictureOf(account), ...(isInDoubt ? [IN_DOUBT] : [])];
}

/** A notice is posted at most once, so it may be missing, but only if the owner is told of the doubt. */
function unexplained(lines: string[]): string[] {
  if (!lines.includes(`+ ${IN_DOUBT}`)) return lines;
  return lines.filter((line) => line !== `+ ${IN_DOUBT}` && !line.startsWith('- notice '));
}

/** After these a run looks at Gmail again before it writes. Between that look and the write, nobody can. */
const precedesALook = ({ name }: Operation): boolean => /generateContent/.test(name);

export function trialsOf(scene: Scene, mishaps: Mishap[]): Trial[] {
  const { operations } = scene.arrange().attempt();
  const at = (mishap: Mishap): Omit<Trial, 'acceptable'>[] =>
    operations.filter(mishap.appliesTo).map((operation) => ({ mishap, operation }));
  const undisturbed = lazy(() => [play(scene)]);
  return [
    ...mishaps.flatMap(at).map((trial) => ({ ...trial, acceptable: undisturbed })),
    ...Object.entries(scene.owner ?? {}).flatMap(([name, step]) => {
      // It must end as if the owner had acted just before a faultless run, or just after it.
      const acceptable = lazy(() => [play(scene, { after: step }), play(scene, { before: step })]);
      return [
        ...INTERRUPTIONS.flatMap(at).map((trial) => ({ ...trial, ownersStep: name, acceptable })),
        ...at(midway(name, precedesALook, step)).map((trial) => ({ ...trial, acceptable })),
      ];
    }),
  ];
}

/** Nothing if the trial ends as it should, else one line on how it ended differently. */
export function failureOf(scene: Scene, { mishap, operation, ownersStep, acceptable }: Trial): string[] {
  const after = ownersStep ? scene.owner?.[ownersStep] : mishap.afterwards;
  const picture = play(scene, { faults: (account) => mishap.hook(operation.index, account), after });
  const differences = acceptable().map((expected) => unexplained(difference(expected, picture)));
  if (differences.some((lines) => lines.length === 0)) return [];
  const where = operation.name.replace(/https:\S*?\/(me|v3|models)\/|\?.*/g, '');
  const then = ownersStep ? `, then ${ownersStep}` : '';
  return [`${mishap.name} at ${operation.index} (${where})${then}: ${differences[0]?.join('; ')}`];
}
