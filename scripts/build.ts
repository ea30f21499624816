// Compiles the kernels, embeds them in the source, and writes the package to dist/.
// Arguments go to the AssemblyScript compiler: `npm run build -- --debug` names the kernels for a profiler.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import asc from 'assemblyscript/asc';
import { type BuildOptions, build, type Metafile } from 'esbuild';

async function compile(entry: string, ...flags: string[]): Promise<void> {
  const { error, stderr } = await asc.main([entry, ...flags, ...process.argv.slice(2)]);
  if (error) throw new Error(stderr.toString());
}

/** Writes a module's bytes and the types of its exports as TypeScript. */
async function embed(entry: string, name: string): Promise<void> {
  await compile(entry, '--outFile', `build/${name}.wasm`, '--bindings', 'raw');
  const declared = readFileSync(`build/${name}.d.ts`, 'utf8');
  const functions = declared.match(/(?<=^ {2}export function ).*/gm) ?? [];
  const globals = (declared.match(/(?<=^ {2}export const )\w+(?=: \{)/gm) ?? []).map(
    (global) => `${global}: { value: number };`,
  );
  writeFileSync(
    `src/engine/wasm/${name}.ts`,
    `// Written by scripts/build.ts from ${entry}.
export interface Kernels {\n  ${[...functions, ...globals].join('\n  ')}\n}
export const BINARY: string = '${readFileSync(`build/${name}.wasm`, 'base64')}';\n`,
  );
}

/** Libraries are bundled, so that the package has no dependencies and a page needs no import map. */
async function bundle(): Promise<Metafile[]> {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const shared = {
    bundle: true,
    metafile: true,
    target: 'es2022',
    outdir: 'dist',
    define: { VERSION: JSON.stringify(version) },
  } satisfies BuildOptions;
  const library = build({
    ...shared,
    entryPoints: {
      index: 'src/index.ts',
      files: 'src/files/index.ts',
      node: 'src/node/index.ts',
      plot: 'src/plot/index.ts',
    },
    format: 'esm',
    external: ['node:*'],
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });
  // Node starts one CommonJS file sooner than a graph of modules, and the command and each worker pay for that.
  const programs = build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts', worker: 'src/node/worker.ts' },
    format: 'cjs',
    platform: 'node',
    conditions: ['browser'],
    outExtension: { '.js': '.cjs' },
    minifyWhitespace: true,
    minifySyntax: true,
    define: { ...shared.define, 'import.meta.url': 'moduleUrl' },
    banner: { js: `'use strict';const moduleUrl = require('node:url').pathToFileURL(__filename);` },
  });
  return (await Promise.all([library, programs])).map(({ metafile }) => metafile);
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
await embed('assembly/index.ts', 'generated');
await embed('assembly/csv/index.ts', 'scanner-generated');
const [metafiles] = await Promise.all([
  bundle(),
  declareTypes(),
  compile('assembly/all.ts', '--outFile', 'dist/engine.wasm'),
]);
creditLibraries(metafiles);
