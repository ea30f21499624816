// Parsing and compiling took over half of the command's start. So the build keeps V8's bytecode for each of its files,
// and this loader hands that back. Under any other Node there is none, and the files are compiled as usual.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

const CACHE = join(__dirname, 'bytecode', `${process.version}-${process.platform}-${process.arch}`);
const cacheFor = (path: string): string => join(CACHE, `${basename(path)}.v8`);

const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();

/** As `require`, for the CommonJS that the build writes. `name` is relative to `folder`, or one of Node's own modules. */
export function load(name: string, folder = __dirname): unknown {
  if (!name.startsWith('.')) return require(name);
  const path = join(folder, name);
  const known = loaded.get(path);
  if (known) return known.module.exports;
  const script = new Script(`(function (module, exports, require, __dirname) {${readFileSync(path, 'utf8')}\n})`, {
    filename: path,
    cachedData: existsSync(cacheFor(path)) ? readFileSync(cacheFor(path)) : undefined,
  });
  const module = { exports: {} };
  loaded.set(path, { script, module });
  script.runInThisContext()(module, module.exports, (other: string) => load(other, dirname(path)), dirname(path));
  return module.exports;
}

/** For the build: saves the bytecode of every function that has run so far. */
export function saveBytecode(): void {
  mkdirSync(CACHE, { recursive: true });
  for (const [path, { script }] of loaded) writeFileSync(cacheFor(path), script.createCachedData());
}
