/** assembly/decode/unpack.ts describes the runs. */
export function unpackCodes(runs: Uint8Array, bits: number, codes: Uint8Array | Int32Array): number {
  const codeAt = (at: number, shift: number): number =>
    ((runs[at] | (runs[at + 1] << 8) | (runs[at + 2] << 16) | (runs[at + 3] << 24)) >>> shift) & ((1 << bits) - 1);
  for (let row = 0, at = 0; row < codes.length; ) {
    let header = 0;
    for (let shift = 0; at < runs.length; shift += 7) {
      header |= (runs[at] & 127) << shift;
      if (runs[at++] < 128) break;
    }
    const isPacked = header & 1;
    const rows = Math.min(codes.length - row, (header >>> 1) * (isPacked ? 8 : 1));
    const length = Math.ceil(((isPacked ? rows : 1) * bits) / 8);
    if (at >= runs.length || at + length > runs.length) return -1;
    if (!isPacked) codes.fill(codeAt(at, 0), row, row + rows);
    else
      for (let code = 0; code < rows; code++) codes[row + code] = codeAt(at + ((code * bits) >>> 3), (code * bits) & 7);
    at += length;
    row += rows;
  }
  let greatest = 0;
  for (let row = 0; row < codes.length; row++) greatest = Math.max(greatest, codes[row]);
  return greatest;
}
