/** Where the last varint ended. */
export let afterVarint: usize;

/** Seven bits a byte, lowest first. One that is cut short ends past `end`. */
// @ts-ignore: decorator
@inline
export function readVarint(at: usize, end: usize): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0; ; shift += 7) {
    const byte = at < end ? load<u8>(at) : 0;
    at++;
    value |= u64(byte & 127) << shift;
    if (byte < 128) break;
  }
  afterVarint = at;
  return value;
}
