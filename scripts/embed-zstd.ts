// Takes the compiled reference decoder out of zstddec. Its own loader needs Node's Buffer or a fetch of a data: URL,
// which a Content Security Policy forbids, and it reports no errors.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const TARGET = 'src/engine/wasm/zstd/generated.ts';

/** Larger functions than this many expressions are still called. */
const INLINE_SIZE = 200;

async function prepare(binary: Uint8Array): Promise<Uint8Array> {
  const { default: binaryen } = await import('binaryen');
  const module = binaryen.readBinary(binary);
  const { BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals, NontrappingFPToInt } = binaryen.Features;
  module.setFeatures(BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals | NontrappingFPToInt);
  // A memory of its own would grow, and once a buffer has been detached V8 slows every typed array of the host program.
  module.addMemoryImport('0', 'env', 'memory');
  // It was compiled for size, with a call for each symbol that it decodes.
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(INLINE_SIZE);
  binaryen.setAllowInliningFunctionsWithLoops(true);
  module.optimize();
  return module.emitBinary();
}

const [, base64] = /^const wasm = "(.+)";$/m.exec(readFileSync('node_modules/zstddec/dist/zstddec.mjs', 'utf8')) ?? [];
const digest = createHash('sha256').update(base64).update(readFileSync('scripts/embed-zstd.ts')).digest('hex');
const heading = `// Written by scripts/embed-zstd.ts from ${digest}.\n`;
if (!existsSync(TARGET) || !readFileSync(TARGET, 'utf8').startsWith(heading)) {
  const hex = Buffer.from(await prepare(Buffer.from(base64, 'base64'))).toString('hex');
  mkdirSync('src/engine/wasm/zstd', { recursive: true });
  writeFileSync(TARGET, `${heading}export const BINARY: string = '${hex}';\n`);
}
