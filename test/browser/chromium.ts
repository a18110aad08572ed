import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
  const found = process.env.CHROMIUM || onPath;
  if (!found) throw new Error('Chromium is not on PATH. Install it, or give its path in CHROMIUM.');
  return found;
}

/** The name other.test leads to this computer, and no other name leads anywhere. */
export function launch(): Promise<Browser> {
  const rules = 'MAP other.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  return chromium.launch({ executablePath: findChromium(), args: [`--host-resolver-rules=${rules}`] });
}
