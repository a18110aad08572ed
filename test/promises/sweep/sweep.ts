import {
  difference,
  failureOf,
  MISHAPS,
  pictureOf,
  play,
  type Scene,
  type Trial,
  trialsOf,
} from '../../../src/testing/sweep';
import { FULL_TABLES } from './full-tables';

/** `does` is what the run does when nothing goes wrong: each matches a line that it adds to the picture, or takes away. */
type CheckedScene = Scene & { does: RegExp[] };

/** `npm test` tries so many of each scene's trials, `SWEEP=3` three times as many, and `npm run sweep` all. */
const TRIALS_PER_SCENE = { faults: 2, fullTables: 1 };

/** Steps of the golden ratio spread a share evenly, and never fall in with the period of the operations. */
export function share<T>(trials: T[], usualCount: number): T[] {
  const count = usualCount * (Number(process.env.SWEEP) || 1);
  if (process.env.SWEEP === 'all' || trials.length <= count) return trials;
  const positions = Array.from({ length: count }, (_, step) => (step * 0.618034) % 1);
  const chosen = new Set(positions.map((position) => trials[Math.floor(position * trials.length)]));
  return trials.filter((trial) => chosen.has(trial));
}

function chosenOf(trials: Trial[]): Trial[] {
  const fillsATable = ({ mishap }: Trial) => FULL_TABLES.includes(mishap);
  const isCrucial = ({ mishap, operation, ownersStep }: Trial) =>
    !ownersStep &&
    /kill-after|second/.test(mishap.name) &&
    operation.write &&
    /drafts|send|upload|batchUpdate|tasks|hooks/.test(operation.name);
  const chosen = new Set([
    ...share(
      trials.filter((trial) => !fillsATable(trial)),
      TRIALS_PER_SCENE.faults,
    ),
    ...share(trials.filter(fillsATable), TRIALS_PER_SCENE.fullTables),
  ]);
  return trials.filter((trial) => chosen.has(trial) || isCrucial(trial));
}

/** Declares a test for each scene: whatever goes wrong, the owner ends up seeing what a faultless run gives. */
export function sweep(scenes: Record<string, CheckedScene>): void {
  test.each(Object.entries(scenes))('%s survives faults', (name, scene) => {
    const changes = difference(pictureOf(scene.arrange()), play(scene));
    for (const line of scene.does) expect(changes).toContainEqual(expect.stringMatching(line));

    const trials = chosenOf(trialsOf(scene, [...MISHAPS, ...FULL_TABLES]));
    if (process.env.SWEEP === 'all') process.stdout.write(`${name}: ${trials.length} trials\n`);
    expect(trials.flatMap((trial) => failureOf(scene, trial))).toEqual([]);
  });
}
