// Compiles the kernels, embeds them in the source, and writes the package to dist/.
// Arguments go to the AssemblyScript compiler: `npm run build -- --debug` names the kernels for a profiler.
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative } from 'node:path';
import { promisify } from 'node:util';
import { build, type Metafile, transform } from 'esbuild';

const KERNEL_SOURCES = [
  'asconfig.json',
  ...readdirSync('assembly', { recursive: true }).map((path) => `assembly/${path}`),
];

/** Each folder of assembly/ is one module. */
const MODULES = readdirSync('assembly').filter((name) => existsSync(`assembly/${name}/index.ts`));

/** Modules share a memory, in which each has this much room for its constants. `RESULT` in heap.ts lies past them all. */
const CONSTANT_BYTES = 4096;

/** Compiles modules into build/NAME.wasm, unless that was made from the same sources and flags. */
async function compile(modules: readonly string[], name: string): Promise<void> {
  const entries = modules.map((module) => `assembly/${module}/index.ts`);
  const base = String(64 + CONSTANT_BYTES * MODULES.indexOf(modules[0]));
  const words = [
    ...entries,
    '--outFile',
    `build/${name}.wasm`,
    '--bindings',
    'raw',
    '--memoryBase',
    base,
    ...process.argv.slice(2),
  ];
  const hash = createHash('sha256').update(words.join(' '));
  for (const path of KERNEL_SOURCES) if (statSync(path).isFile()) hash.update(readFileSync(path));
  const [stamp, digest] = [`build/${name}.sha256`, hash.digest('hex')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  const { error, stderr } = await (await import('assemblyscript/asc')).main(words);
  if (error) throw new Error(stderr.toString());
  writeFileSync(stamp, digest);
}

/** Writes a module's bytes and the types of its exports as TypeScript. Hexadecimal gzips smaller than base64. */
async function embed(name: string): Promise<void> {
  await compile([name], name);
  const declared = readFileSync(`build/${name}.d.ts`, 'utf8');
  const functions = declared.match(/(?<=^ {2}export function ).*/gm) ?? [];
  const globals = (declared.match(/(?<=^ {2}export const )\w+(?=: \{)/gm) ?? []).map(
    (global) => `${global}: { value: number };`,
  );
  writeFileSync(
    `src/engine/wasm/${name}/generated.ts`,
    `// Written by scripts/build.ts from assembly/${name}.
export interface Kernels {\n  ${[...functions, ...globals].join('\n  ')}\n}
export const BINARY: string = '${readFileSync(`build/${name}.wasm`, 'hex')}';\n`,
  );
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Libraries are bundled, so that the package has no dependencies and a page needs no import map. */
const BUNDLING = {
  bundle: true,
  splitting: true,
  write: false,
  metafile: true,
  format: 'esm',
  target: 'es2022',
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  // Nothing here uses the network. Without `fetch`, zstddec decodes its embedded module directly.
  define: { fetch: 'undefined' },
} as const;

/** Words for the command. Standard input holds JSON Lines. */
const WARMING_RUNS = [
  'examples/digits.csv',
  'examples/fraud.csv --scores new --by region --json',
  'examples/tumours.csv --require f1>0',
  'test/fixtures/formats/polars.parquet --truth truth --predicted truth',
  'test/fixtures/formats/snappy.parquet --truth truth --predicted truth',
  '-',
];

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}

async function bundleLibrary(): Promise<Metafile> {
  const entryPoints = {
    index: 'src/index.ts',
    files: 'src/files/index.ts',
    node: 'src/node/index.ts',
    plot: 'src/plot/index.ts',
    // Not an export. As an entry it parts what f1() needs from the rest, which a user's bundler can then leave out.
    'chunks/labels': 'src/api/label-functions.ts',
  };
  const { outputFiles, metafile } = await build({ ...BUNDLING, entryPoints, external: ['node:*'] });
  // No chunk has side effects, so an import that names nothing only draws a warning from other bundlers.
  for (const { path, text } of outputFiles) write(path, text.replace(/^import "[^"]+";\n/gm, ''));
  return metafile;
}

/** The command and each worker pay for start-up, and Node starts CommonJS sooner. esbuild splits only modules, so they are converted. */
async function bundlePrograms(): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...BUNDLING,
    entryPoints: {
      'chunks/cli': 'src/cli/main.ts',
      'chunks/worker': 'src/node/worker.ts',
      loader: 'src/node/code-cache.ts',
    },
    platform: 'node',
    conditions: ['browser'],
    outExtension: { '.js': '.cjs' },
    define: { ...BUNDLING.define, VERSION: JSON.stringify(version) },
  });
  for (const { path, text } of outputFiles) {
    const distUrl = `require("node:url").pathToFileURL(__dirname + "/${relative(dirname(path), 'dist')}/")`;
    const settings = {
      format: 'cjs',
      target: 'es2022',
      supported: { 'dynamic-import': false },
      minify: !process.argv.includes('--debug'),
    } as const;
    write(path, (await transform(text.replaceAll('import.meta.url', distUrl), settings)).code);
  }
  const starter = (program: string): string => `require('./loader.cjs').load('./chunks/${program}.cjs');\n`;
  write('dist/cli.cjs', `#!/usr/bin/env node\n${starter('cli')}`);
  write('dist/worker.cjs', starter('worker'));
  return metafile;
}

/** Runs the command's usual paths, so that the bytecode of each is kept. See src/node/code-cache.ts. */
function cacheBytecode(): void {
  const program = "process.on('exit', require('./dist/loader.cjs').saveBytecode); require('./dist/cli.cjs')";
  const input = '{"truth": 1, "predicted": 1}\n';
  for (const words of WARMING_RUNS)
    execFileSync(process.execPath, ['-e', program, 'acierto', ...words.split(' ')], { input });
}

function creditLibraries(metafiles: Metafile[]): void {
  const inputs = metafiles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim()),
    ].join('\n\n');
  });
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

function declareTypes(): Promise<unknown> {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--stripInternal', '--outDir', 'dist/types'];
  return promisify(execFile)(process.execPath, [tsc, ...flags]);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
for (const name of MODULES) await embed(name);
const [library, programs] = await Promise.all([
  bundleLibrary(),
  bundlePrograms(),
  declareTypes(),
  compile(MODULES, 'engine'),
]);
copyFileSync('build/engine.wasm', 'dist/engine.wasm');
creditLibraries([library, programs]);
cacheBytecode();
