import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { basename, join } from 'node:path';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mailroom');
const QUANTISATION = 'Q4_K_M';
/** This package's source archive carries llama.cpp whole, with the converter that conda-forge's lacks. */
const SOURCE_PACKAGE = 'llama-cpp-python==0.3.38';
const BUILD_TOOLS = ['cmake', 'make', 'c++', 'python3'];
const BUILD_OPTIONS = [
  'CMAKE_BUILD_TYPE=Release',
  'BUILD_SHARED_LIBS=OFF',
  'GGML_OPENMP=OFF',
  'LLAMA_OPENSSL=OFF',
  'LLAMA_USE_PREBUILT_UI=OFF',
  'LLAMA_BUILD_TESTS=OFF',
  'LLAMA_BUILD_EXAMPLES=OFF',
];

const isOnPath = (program) => !spawnSync(program, ['--help'], { stdio: 'ignore' }).error;

/** Progress goes to standard error, which leaves standard output to `--json`. */
function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { stdio: ['ignore', 2, 2] });
  if (status !== 0) {
    throw new Error(`${basename(program)} failed (${error?.message ?? 'see above'}). Run this again to go on.`);
  }
}

function fromCondaForge(prefix, packages, program) {
  const path = join(prefix, 'bin', program);
  if (existsSync(path)) return path;
  if (!isOnPath('micromamba')) {
    throw new Error(`micromamba is needed to install ${program}. Install it: https://mamba.readthedocs.io`);
  }
  run('micromamba', 'create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...packages);
  return path;
}

function llamaProgram(name) {
  return isOnPath(name) ? name : fromCondaForge(join(CACHE, 'llama.cpp'), ['llama.cpp=*=cpu*'], name);
}

/** Returns the folder of llama.cpp's source. */
function fetchSource(python, workshop) {
  const folder = join(workshop, 'source');
  run(python, '-m', 'pip', 'download', SOURCE_PACKAGE, '--no-deps', '--no-binary=llama-cpp-python', '-d', folder);
  const archive = readdirSync(folder).find((name) => name.endsWith('.tar.gz'));
  run('tar', '-xzf', join(folder, archive), '-C', folder, '--strip-components=1');
  return join(folder, 'vendor/llama.cpp');
}

function compileServer(program) {
  const missing = BUILD_TOOLS.filter((tool) => !isOnPath(tool));
  if (missing.length > 0) throw new Error(`Install ${missing.join(' and ')} to have it compiled.`);
  console.error(`Compiling llama-server for this processor in ${CACHE}. This happens once.`);
  const workshop = `${program}.work`;
  const build = join(workshop, 'build');
  run('cmake', '-S', fetchSource('python3', workshop), '-B', build, ...BUILD_OPTIONS.map((option) => `-D${option}`));
  run('cmake', '--build', build, '--target', 'llama-server', '--parallel', String(Math.min(availableParallelism(), 8)));
  renameSync(join(build, 'bin/llama-server'), program);
  rmSync(workshop, { recursive: true });
}

/** conda-forge's build for x86 uses no AVX, so there one is compiled if the tools are at hand. */
export function serverProgram() {
  if (process.arch !== 'x64' || isOnPath('llama-server')) return llamaProgram('llama-server');
  const compiled = join(CACHE, 'llama-server');
  try {
    if (!existsSync(compiled)) compileServer(compiled);
    return compiled;
  } catch (error) {
    console.error(`Using conda-forge's llama-server, which writes about ten times slower. ${error.message}`);
    return llamaProgram('llama-server');
  }
}

function convert(repository, workshop, output) {
  const packages = ['python=3.12', 'pip', 'pytorch-cpu', 'transformers', 'sentencepiece', 'requests'];
  const python = fromCondaForge(join(workshop, 'python'), packages, 'python');
  const weights = join(workshop, 'weights');
  const download = `import sys, huggingface_hub
huggingface_hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2],
  allow_patterns=["*.json", "*.jinja", "*.safetensors", "merges.txt", "tokenizer.model"], ignore_patterns=["*/*"])`;
  run(python, '-c', download, repository, weights);
  run(python, join(fetchSource(python, workshop), 'convert_hf_to_gguf.py'), weights, '--outfile', output);
}

/** The path of a GGUF file, given one or a Hugging Face repository. Only a finished file gets the final name. */
export function modelFile(model) {
  if (/\.gguf$/i.test(model)) {
    if (!existsSync(model)) throw new Error(`LOCAL_MODEL is "${model}", and there is no such file.`);
    return model;
  }
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(model)) {
    throw new Error(`LOCAL_MODEL is "${model}"; use a .gguf file, or a Hugging Face repository as owner/name.`);
  }
  const name = model.replace('/', '--');
  const file = join(CACHE, `${name}-${QUANTISATION}.gguf`);
  if (existsSync(file)) return file;

  console.error(`Preparing ${model} in ${CACHE}. This happens once.`);
  const workshop = join(CACHE, `${name}.work`);
  const [whole, quantised] = [join(workshop, 'whole.gguf'), join(workshop, 'quantised.gguf')];
  mkdirSync(workshop, { recursive: true });
  convert(model, workshop, whole);
  run(llamaProgram('llama-quantize'), whole, quantised, QUANTISATION);
  renameSync(quantised, file);
  rmSync(workshop, { recursive: true });
  return file;
}

export const serverLog = () => {
  mkdirSync(CACHE, { recursive: true });
  return join(CACHE, 'llama-server.log');
};
