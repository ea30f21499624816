// Takes the compiled reference decoder out of zstddec. Its own loader needs Node's Buffer or a fetch of a data: URL,
// which a Content Security Policy forbids, and it reports no errors.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const [, base64] = /^const wasm = "(.+)";$/m.exec(readFileSync('node_modules/zstddec/dist/zstddec.mjs', 'utf8')) ?? [];
mkdirSync('src/engine/wasm/zstd', { recursive: true });
writeFileSync(
  'src/engine/wasm/zstd/generated.ts',
  `// Written by scripts/embed-zstd.ts.\nexport const BINARY: string = '${Buffer.from(base64, 'base64').toString('hex')}';\n`,
);
