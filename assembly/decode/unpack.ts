// Parquet's dictionary codes: runs of one code alternate with runs of bit-packed ones. Each run starts with a varint,
//   [ count | 0 ] then the code in whole bytes,   or   [ groups of 8 | 1 ] then the codes, lowest bit first.

/** Eight packed codes of up to 8 bits, one to a byte: halves, then quarters, then eighths move apart. */
// @ts-ignore: decorator
@inline
function spread(packed: u64, bits: u64): u64 {
  const fours = ((<u64>1) << (4 * bits)) - 1,
    twos = (((<u64>1) << (2 * bits)) - 1) * 0x100000001,
    ones = (((<u64>1) << bits) - 1) * 0x1000100010001;
  packed = (packed & fours) | (((packed >> (4 * bits)) & fours) << 32);
  packed = (packed & twos) | (((packed >> (2 * bits)) & twos) << 16);
  return (packed & ones) | (((packed >> bits) & ones) << 8);
}

function unpackRun<Code>(at: usize, bits: usize, codes: usize, stop: usize): void {
  if (sizeof<Code>() == 1) {
    do {
      store<u64>(codes, spread(load<u64>(at), bits));
      at += bits;
    } while ((codes += 8) < stop);
    return;
  }
  const mask = ((<u32>1) << (<u32>bits)) - 1;
  for (let bit: u64 = 0; codes < stop; codes += 4, bit += bits)
    store<u32>(codes, (load<u32>(at + <usize>(bit >> 3)) >> (<u32>(bit & 7))) & mask);
}

function greatestOf<Code>(codes: usize, end: usize): i32 {
  let lanes = i32x4.splat(0),
    greatest = 0;
  v128.store(end, lanes);
  for (; codes < end; codes += 16) lanes = v128.max<Code>(lanes, v128.load(codes));
  v128.store(end, lanes);
  for (let at = end; at < end + 16; at += sizeof<Code>()) greatest = max(greatest, <i32>load<Code>(at));
  return greatest;
}

function unpackCodesOf<Code>(at: usize, end: usize, bits: usize, codes: usize, count: usize): i32 {
  const first = codes;
  while (count) {
    let header: usize = 0;
    for (let shift: usize = 0; at < end; shift += 7) {
      header |= (<usize>(load<u8>(at) & 127)) << shift;
      if (load<u8>(at++) < 128) break;
    }
    const rows = <usize>min<u64>(count, header & 1 ? <u64>(header >> 1) * 8 : header >> 1);
    const stop = codes + rows * sizeof<Code>();
    const length = header & 1 ? <usize>((<u64>rows * bits + 7) >> 3) : (bits + 7) >> 3;
    if (at >= end || length > end - at) return -1;
    if (header & 1) unpackRun<Code>(at, bits, codes, stop);
    else
      for (const copies = v128.splat<Code>(<Code>(load<u32>(at) & ((1 << (<u32>bits)) - 1))); codes < stop; codes += 16)
        v128.store(codes, copies);
    at += length;
    codes = stop;
    count -= rows;
  }
  return greatestOf<Code>(first, codes);
}

/** Writes `count` codes of 1 to 24 bits, each in `size` bytes. Returns the greatest, or -1 if the runs end early. */
export function unpackCodes(runs: usize, length: usize, bits: usize, size: i32, codes: usize, count: usize): i32 {
  return size == 1
    ? unpackCodesOf<u8>(runs, runs + length, bits, codes, count)
    : unpackCodesOf<u32>(runs, runs + length, bits, codes, count);
}
