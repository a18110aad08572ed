import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { leanLibraries } from '../../../src/cli/lean-libraries';

const READERS = `
  import { Liquid } from './knowledge/liquid-library';
  import { FAILSAFE_SCHEMA, load } from './knowledge/yaml-library';
  import { renderHtml } from './mail/html';
  const engine = new Liquid({ templates: { part: '{{ owner.name }}' } });
  export const liquid = (text) => engine.parseAndRenderSync(text, { owner: { name: 'Mia' }, list: [1, 2] });
  export const yaml = (text) => load(text, { schema: FAILSAFE_SCHEMA });
  export const html = renderHtml;`;

const SAMPLES = {
  liquid:
    '{% for i in (1..3) limit:2 %}{{ i | plus: list[0] }}{% endfor %}{% if owner.name contains "M" %}{{ list.last }}' +
    '{% endif %}{% raw %}{{ x }}{% endraw %}{% liquid\necho list.size\n%}{% include "part" %}',
  yaml: 'a: &x [1, {b: "c\\n"}]\nd: *x\ne: |\n  t\n? k\n: !!str w\ng:\n- position: 1\n',
  html: '<!DOCTYPE html><style>b{display:none}</style><!-- c --><p class=a>&eacute;&#33;<a href="https://x.example">y</a><b>z',
};

async function readersWith(plugins) {
  const { outputFiles } = await build({
    stdin: { contents: READERS, resolveDir: 'src' },
    alias: { liquidjs: require.resolve('liquidjs/dist/liquid.browser.mjs') },
    bundle: true,
    format: 'iife',
    globalName: 'readers',
    write: false,
    plugins,
  });
  return runInNewContext(`${outputFiles[0].text};readers`, { TextDecoder, TextEncoder });
}

function outcome(read, text) {
  try {
    return JSON.stringify(read(text));
  } catch (error) {
    return error.message;
  }
}

test('the shrunk libraries give the same results and the same errors as the published ones', async () => {
  const [published, lean] = await Promise.all([readersWith([]), readersWith([leanLibraries])]);
  for (const [name, sample] of Object.entries(SAMPLES)) {
    expect(published[name](sample)).toBeTruthy();
    const damaged = [...sample].map((_, at) => sample.slice(0, at) + sample.slice(at + 1));
    const outcomes = (readers) => [sample, ...damaged].map((text) => outcome(readers[name], text));
    expect(outcomes(lean)).toEqual(outcomes(published));
  }
});
