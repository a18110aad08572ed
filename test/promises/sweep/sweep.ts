import type { FaultHook, Operation } from '../../../src/local/sandbox';
import type { Account } from '../../support/account';
import { FULL_TABLES, INTERRUPTIONS, MISHAPS, type Mishap, midway } from './mishaps';
import { difference, pictureOf } from './picture';

type Act = (account: Account) => unknown;

export interface Scene {
  /** The account just before the run that is to go wrong. */
  arrange(): Account;
  /** What that run does when nothing goes wrong: each matches a line that it adds to the picture, or takes away. */
  does: RegExp[];
  /** What the owner may do before the damage is repaired. */
  owner?: Record<string, Act>;
  /** Brings out what the run has only stored. */
  sequel?: Act;
}

interface Trial {
  mishap: Mishap;
  operation: Operation;
  /** The name of the owner's act between the fault and the recovery. */
  ownersAct?: string;
  acceptable(): string[][];
}

/** `npm run sweep` tries everything; `npm test` tries so many of each scene's trials. */
const TRIALS_PER_SCENE = { faults: 6, fullTables: 2 };

/** After these a run looks at Gmail again before it writes. Between that look and the write, nobody can. */
const precedesALook = ({ name }: Operation) => /generateContent/.test(name);

function play(scene: Scene, steps: { before?: Act; faults?: (account: Account) => FaultHook; after?: Act }): string[] {
  const account = scene.arrange();
  steps.before?.(account);
  account.attempt(steps.faults?.(account));
  steps.after?.(account);
  // A second run shows that nothing is done twice, unless the first already found nothing to do.
  if (account.run().lastExecution.requests.length > 1) account.run();
  scene.sequel?.(account);
  return pictureOf(account);
}

function remembered<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

function trialsOf(scene: Scene): Trial[] {
  const { operations } = scene.arrange().attempt();
  const at = (mishap: Mishap) => operations.filter(mishap.appliesTo).map((operation) => ({ mishap, operation }));
  const undisturbed = remembered(() => [play(scene, {})]);
  return [
    ...[...MISHAPS, ...FULL_TABLES].flatMap(at).map((trial) => ({ ...trial, acceptable: undisturbed })),
    ...Object.entries(scene.owner ?? {}).flatMap(([name, act]) => {
      // It must end as if the owner had acted just before a faultless run, or just after it.
      const acceptable = remembered(() => [play(scene, { after: act }), play(scene, { before: act })]);
      return [
        ...INTERRUPTIONS.flatMap(at).map((trial) => ({ ...trial, ownersAct: name, acceptable })),
        ...at(midway(name, precedesALook, act)).map((trial) => ({ ...trial, acceptable })),
      ];
    }),
  ];
}

/** Steps of the golden ratio spread a share evenly, and never fall in with the period of the operations. */
export function share<T>(trials: T[], count: number): T[] {
  if (process.env.SWEEP === 'all' || trials.length <= count) return trials;
  const positions = Array.from({ length: count }, (_, step) => (step * 0.618034) % 1);
  const chosen = new Set(positions.map((position) => trials[Math.floor(position * trials.length)]));
  return trials.filter((trial) => chosen.has(trial));
}

function chosenOf(trials: Trial[]): Trial[] {
  const fillsATable = ({ mishap }: Trial) => FULL_TABLES.includes(mishap);
  const isCrucial = ({ mishap, operation, ownersAct }: Trial) =>
    !ownersAct && /kill-after|second/.test(mishap.name) && operation.write && /drafts|send|upload/.test(operation.name);
  const chosen = new Set([
    ...share(
      trials.filter((trial) => !fillsATable(trial)),
      TRIALS_PER_SCENE.faults,
    ),
    ...share(trials.filter(fillsATable), TRIALS_PER_SCENE.fullTables),
  ]);
  return trials.filter((trial) => chosen.has(trial) || isCrucial(trial));
}

function failureOf(scene: Scene, { mishap, operation, ownersAct, acceptable }: Trial): string[] {
  const faults = (account: Account) => mishap.hook(operation.index, account);
  const picture = play(scene, { faults, after: ownersAct ? scene.owner[ownersAct] : mishap.afterwards });
  const differences = acceptable().map((expected) => difference(expected, picture));
  if (differences.some((lines) => lines.length === 0)) return [];
  const where = operation.name.replace(/https:\S*?\/(me|v3|models)\/|\?.*/g, '');
  return [
    `${mishap.name} at ${operation.index} (${where})${ownersAct ? `, then ${ownersAct}` : ''}: ${differences[0].join('; ')}`,
  ];
}

/** Declares a test for each scene: whatever goes wrong, the owner ends up seeing what a faultless run gives. */
export function sweep(scenes: Record<string, Scene>): void {
  test.each(Object.entries(scenes))('%s survives faults', (name, scene) => {
    const changes = difference(pictureOf(scene.arrange()), play(scene, {}));
    for (const deed of scene.does) expect(changes).toContainEqual(expect.stringMatching(deed));

    const trials = chosenOf(trialsOf(scene));
    if (process.env.SWEEP === 'all') process.stdout.write(`${name}: ${trials.length} trials\n`);
    expect(trials.flatMap((trial) => failureOf(scene, trial))).toEqual([]);
  });
}
