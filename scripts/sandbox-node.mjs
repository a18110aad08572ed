import { execFileSync, spawnSync } from 'node:child_process';

// Runs Node with the given arguments, tuned for the sandbox. V8 expects one program that runs for long, whereas the
// sandbox starts the bundle again and again in a new context, for some milliseconds each time.
// These are given at the start, because setting all of them in a running process has crashed it.
const FLAGS = [
  // Optimised code belongs to one context, and is thrown away with it.
  '--no-turbofan',
  '--no-allocation-site-pretenuring',
  // Contexts share bytecode and compiled regular expressions, until a few full collections pass without their use.
  '--no-flush-bytecode',
  '--initial-old-space-size=400',
  // A regular expression would be compiled twice: for an interpreter, and at its second use for the processor.
  '--no-regexp-tier-up',
  '--min-semi-space-size=64',
  // Jest already keeps every core busy.
  '--single-threaded-gc',
];

// Node refuses to start with a flag that its V8 no longer has.
const known = execFileSync(process.execPath, ['--v8-options'], { encoding: 'utf8' });
const flags = FLAGS.filter((flag) => known.includes(`--${flag.replace(/^--(no-)?|=.*/g, '')} `));

const { status } = spawnSync(process.execPath, [...flags, ...process.argv.slice(2)], { stdio: 'inherit' });
process.exitCode = status ?? 1;
