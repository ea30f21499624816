// LZ4 blocks. The libraries for JavaScript copy a byte at a time, and check no bounds.

import { xxHash32 } from 'js-xxhash';
import { twin } from './engine.js';
import * as js from './js/decompress.js';
import * as wasm from './wasm/decompress/blocks.js';

/** Writes a block at `start`. Matches may reach into the output before that. Returns how many bytes, or -1 if it is damaged. */
export const decodeLz4 = /* @__PURE__ */ twin(wasm.decodeLz4, js.decodeLz4);

/** The checksum of LZ4 frames. */
export const checksumOf = /* @__PURE__ */ twin(wasm.xxHash32, (bytes) => xxHash32(bytes));
