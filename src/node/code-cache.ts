// Parsing and compiling took over half of the command's start. So the build keeps V8's bytecode for each of its files,
// and this loader hands that back. Under any other Node there is none, and the files are compiled as usual.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CACHE = join(__dirname, 'bytecode', `${process.version}-${process.platform}-${process.arch}`);
const cacheFor = (path: string): string => join(CACHE, `${basename(path)}.v8`);

/** V8 checks only the source's length, so a cache starts with this, in 4 bytes. */
const checksum = (source: Buffer, bytecode: Buffer): number => crc32(bytecode, crc32(source));

function bytecodeOf(path: string, source: Buffer): Buffer | undefined {
  const cache = existsSync(cacheFor(path)) ? readFileSync(cacheFor(path)) : undefined;
  const bytecode = cache?.subarray(4);
  return bytecode?.length && cache?.readUInt32LE() === checksum(source, bytecode) ? bytecode : undefined;
}

const loaded = new Map<string, { source: Buffer; script: Script; module: { exports: unknown } }>();

/** As `require`, for the CommonJS that the build writes. `name` is relative to `folder`, or one of Node's own modules. */
export function load(name: string, folder = __dirname): unknown {
  if (!name.startsWith('.')) return require(name);
  const path = join(folder, name);
  const known = loaded.get(path);
  if (known) return known.module.exports;
  const [source, module] = [readFileSync(path), { exports: {} }];
  const script = new Script(`(function (module, exports, require, __dirname) {${source}\n})`, {
    filename: path,
    cachedData: bytecodeOf(path, source),
  });
  loaded.set(path, { source, script, module });
  script.runInThisContext()(module, module.exports, (other: string) => load(other, dirname(path)), dirname(path));
  return module.exports;
}

/** For the build: saves the bytecode of every function that has run so far. Before 20.15, Node has no checksum for it. */
export function saveBytecode(): void {
  if (!crc32) return;
  mkdirSync(CACHE, { recursive: true });
  for (const [path, { source, script }] of loaded) {
    const cache = Buffer.concat([Buffer.alloc(4), script.createCachedData()]);
    cache.writeUInt32LE(checksum(source, cache.subarray(4)));
    writeFileSync(cacheFor(path), cache);
  }
}
