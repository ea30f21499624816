// Compiles the kernels, embeds them in the source, and writes the package to dist/.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import asc from 'assemblyscript/asc';
import { type BuildOptions, build } from 'esbuild';

async function compileKernels(): Promise<void> {
  const { error, stderr } = await asc.main([
    'assembly/index.ts',
    '--outFile',
    'build/engine.wasm',
    '--bindings',
    'raw',
    ...process.argv.slice(2),
  ]);
  if (error) throw new Error(stderr.toString());
  const signatures = readFileSync('build/engine.d.ts', 'utf8').match(/(?<=^ {2}export function ).*/gm) ?? [];
  writeFileSync(
    'src/engine/wasm/generated.ts',
    `// Written by scripts/build.ts from assembly/.
export interface Kernels {\n  ${signatures.join('\n  ')}\n}
export const BINARY: string = '${readFileSync('build/engine.wasm', 'base64')}';\n`,
  );
  copyFileSync('build/engine.wasm', 'dist/engine.wasm');
}

async function bundle(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const shared: BuildOptions = {
    bundle: true,
    format: 'esm',
    target: 'es2022',
    outdir: 'dist',
    external: [...Object.keys(dependencies), 'node:*'],
  };
  await build({
    ...shared,
    entryPoints: {
      index: 'src/index.ts',
      files: 'src/files/index.ts',
      node: 'src/node/index.ts',
      plot: 'src/plot/index.ts',
    },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  });
}

function declareTypes(): void {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const flags = ['--declaration', '--emitDeclarationOnly', '--noCheck', '--stripInternal', '--outDir', 'dist/types'];
  execFileSync(process.execPath, [tsc, ...flags], { stdio: 'inherit' });
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await compileKernels();
await bundle();
declareTypes();
