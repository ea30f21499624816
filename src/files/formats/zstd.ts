import { decompress } from 'fzstd';

/** More than this could exhaust the memory of the WebAssembly build. */
const MAX_FAST_BYTES = 2 ** 29;

/** The result owns its bytes: in a view of the input, typed arrays would be out of line. */
export const plainZstd = (bytes: Uint8Array): Uint8Array => decompress(bytes).slice();

/**
 * The reference decoder in WebAssembly is several times as fast. In a page it would fetch itself from a data: URL,
 * which a Content Security Policy forbids, so it serves only where Node's `Buffer` can load it.
 */
export async function loadZstd(mayCompile: boolean): Promise<(bytes: Uint8Array, length: number) => Uint8Array> {
  if (!globalThis.Buffer || !mayCompile) return plainZstd;
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (bytes, length) =>
    length + bytes.length <= MAX_FAST_BYTES ? decoder.decode(bytes, length) : plainZstd(bytes);
}
