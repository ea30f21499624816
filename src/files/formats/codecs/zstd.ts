import { decodeZstd } from '../../../engine/decompress.js';
import type { Engine } from '../../../engine/engine.js';
import type { Decoder } from './index.js';

/** The window of 128 MiB past which the reference decoder refuses a stream, as a frame's sixth byte spells it. */
const WIDEST_WINDOW = 17 << 3;
const SINGLE_SEGMENT = 32;

/** The kernel's plain twin is fzstd, which only the JS engine loads. */
export async function loadZstd({ workspace }: Engine): Promise<Decoder> {
  if (workspace) return (input, output) => decodeZstd(workspace, input, output);
  const { decompress } = await import('fzstd');
  return (input, output) => {
    // fzstd moves the whole window after each block.
    if (!(input[4] & SINGLE_SEGMENT) && input[5] > WIDEST_WINDOW) return false;
    const bytes = decompress(input);
    if (bytes.length !== output.length) return false;
    output.set(bytes);
    return true;
  };
}
