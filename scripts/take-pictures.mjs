// Takes the pictures in docs/images from the preview of the sample mailbox, sorted without a model.
// The sample has Japanese mail, so the computer needs a font for that.

import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

const HEIGHT = 700;
const PREVIEW = 'docs/images/preview.png';
const DIGEST = 'docs/images/digest.png';

const outfile = resolve('node_modules/.cache/visitor.js');
buildSync({ entryPoints: ['test/browser/visitor.ts'], bundle: true, platform: 'node', packages: 'external', outfile });
const { launch, startCommand, Visitor } = createRequire(import.meta.url)(outfile);

const [browser, preview] = await Promise.all([launch(), startCommand()]);
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: HEIGHT } });
  const visitor = new Visitor(page);
  await page.goto(preview.url);
  await visitor.start();
  await visitor.goTo('Inbox');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: PREVIEW });

  await visitor.goTo('Digest');
  await visitor.press('Send the digest now');
  const frame = await page.locator('iframe').getAttribute('src');
  await page.setViewportSize({ width: 480, height: HEIGHT });
  await page.goto(new URL(frame, preview.url).href);
  await page.screenshot({ path: DIGEST });
} finally {
  preview.stop();
  await browser.close();
}

const shrunk = spawnSync('pngquant', ['--force', '--nofs', '--strip', '--ext', '.png', PREVIEW, DIGEST], {
  stdio: 'inherit',
});
if (shrunk.status !== 0)
  console.warn('pngquant did not run, so the pictures are about three times as large as they need be.');
