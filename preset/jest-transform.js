const { transformSync } = require('esbuild');

module.exports = {
  process(source, sourcefile) {
    const loader = /\.m?ts$/.test(sourcefile) ? 'ts' : 'js';
    return transformSync(source, { loader, sourcefile, format: 'cjs', target: 'node20', sourcemap: 'inline' });
  },
};
