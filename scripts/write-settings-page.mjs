import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: ['scripts/settings-page.ts'],
  bundle: true,
  format: 'esm',
  write: false,
});
const { settingsPage } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
writeFileSync('docs/settings.md', settingsPage());
