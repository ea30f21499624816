// LZ4 blocks and Zstandard. The LZ4 libraries for JavaScript copy a byte at a time, and check no bounds.

import { twin } from './engine.js';
import * as js from './js/decompress.js';
import * as wasm from './wasm/decompress/blocks.js';

/** Writes a block at `start`. Matches may reach into the output before that. Returns how many bytes, or -1 if it is damaged. */
export const decodeLz4 = /* @__PURE__ */ twin(wasm.decodeLz4, js.decodeLz4);

export { decodeZstd } from './wasm/decompress/blocks.js';
