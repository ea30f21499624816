// Compiles the kernels, embeds them in the source, and writes the package to dist/.
// Arguments go to the AssemblyScript compiler: `npm run build -- --debug` names the kernels for a profiler.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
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
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { type BuildOptions, build, type RolldownOutput } from 'rolldown';
import './embed-zstd.js';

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
const LIBRARY: BuildOptions = {
  input: {
    index: 'src/index.ts',
    files: 'src/files/index.ts',
    node: 'src/node/index.ts',
    plot: 'src/plot/index.ts',
    // Not an export. As an entry it parts what f1() needs from the rest, which a user's bundler can then leave out.
    'chunks/labels': 'src/api/label-functions.ts',
  },
  platform: 'browser',
  external: /^node:/,
  transform: { target: 'es2022' },
  output: { dir: 'dist', format: 'esm', chunkFileNames: 'chunks/[name]-[hash].js' },
};

/** The command and each worker pay for start-up, and Node starts CommonJS sooner. Built apart, each loads only its own. */
const program = (name: string, input: string): BuildOptions => ({
  input: { [name]: input },
  platform: 'node',
  resolve: { conditionNames: ['browser', 'import', 'default'] },
  transform: { target: 'es2022', define: { VERSION: JSON.stringify(version) } },
  preserveEntrySignatures: false,
  output: {
    dir: 'dist',
    format: 'cjs',
    dynamicImportInCjs: false,
    entryFileNames: '[name].cjs',
    // Beside worker.cjs, where the pool looks for it.
    chunkFileNames: `${name}-[name]-[hash].cjs`,
    // One other character would have V8 hold and scan the whole file as UTF-16.
    charset: 'ascii',
    minify: !process.argv.includes('--debug'),
  },
});

function creditLibraries(bundles: RolldownOutput[]): void {
  const chunks = bundles.flatMap(({ output }) => output.filter((file) => file.type === 'chunk'));
  // Of zstddec only the WebAssembly is taken, by embed-zstd.ts.
  const inputs = [resolve('node_modules/zstddec'), ...chunks.flatMap(({ moduleIds }) => moduleIds)];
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
const [bundles] = await Promise.all([
  build([LIBRARY, program('cli', 'src/cli/main.ts'), program('worker', 'src/node/worker.ts')]),
  declareTypes(),
  compile(MODULES, 'engine'),
]);
chmodSync('dist/cli.cjs', 0o755);
copyFileSync('build/engine.wasm', 'dist/engine.wasm');
creditLibraries(bundles);
