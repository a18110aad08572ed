const { spawnSync } = require('node:child_process');
const { join } = require('node:path');

/** Tests run the bundle in the working directory, so it is built anew before each run. */
module.exports = (_, { rootDir }) => {
  process.chdir(rootDir);
  const { status, stderr } = spawnSync(process.execPath, [join(__dirname, '../dist/cli.js'), 'build']);
  if (status !== 0) throw new Error(`"mailroom build" failed.\n${stderr}`);
};
