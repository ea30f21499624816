// Where each value of a page of bytes lies, in each of the encodings that such values have.

import { type DecodingMemory, Region } from '../../../engine/decode.js';
import { type Extent, endsEarly } from './pages.js';

/** Each method leaves `count + 1` addresses at `bounds`: where each value starts, and where the last ends. */
export class ByteArrays {
  readonly bounds: Region;
  private readonly prefixes: Region;
  private readonly joined: Region;

  constructor(private readonly memory: DecodingMemory) {
    this.bounds = new Region(memory);
    this.prefixes = new Region(memory);
    this.joined = new Region(memory);
  }

  ofOneSize(start: number, size: number, count: number): void {
    const bounds = this.words(this.bounds, count + 1);
    for (let value = 0; value <= count; value++) bounds[value] = start + value * size;
  }

  /** PLAIN: each value follows its length. Those 4 bytes count as the start of the value. */
  afterOwnLengths({ start, end }: Extent, count: number): void {
    if (4 * count > end - start) throw endsEarly();
    const bounds = this.words(this.bounds, count + 1);
    const { view } = this.memory;
    bounds[0] = start;
    for (let value = 1, at = start; value <= count; value++) {
      const length = view.getInt32(at, true);
      if (length < 0 || length > end - at - 4) throw endsEarly();
      at += 4 + length;
      bounds[value] = at;
    }
  }

  /** DELTA_LENGTH_BYTE_ARRAY: all the lengths, and then all the bytes. */
  afterAllLengths({ start, end }: Extent, count: number): void {
    const bounds = this.words(this.bounds, count + 1);
    bounds[0] = sumDeltas(this.memory, { start, end }, 4, count, bounds.byteOffset + 4);
    for (let value = 1; value <= count; value++) {
      if (bounds[value] < 0 || bounds[value] > end - bounds[value - 1]) throw endsEarly();
      bounds[value] += bounds[value - 1];
    }
  }

  /** DELTA_BYTE_ARRAY: how much of the value before each one repeats, and then the rest of each. Returns the whole values. */
  afterPrefixes({ start, end }: Extent, count: number): Extent {
    const rest = sumDeltas(this.memory, { start, end }, 4, count, this.prefixes.reserve(4 * count));
    this.afterAllLengths({ start: rest, end }, count);
    const [prefixes, ofSuffixes] = [this.words(this.prefixes, count), this.words(this.bounds, count + 1)];
    const suffixes = ofSuffixes[0];
    let total = 0;
    for (let value = 0, previous = 0; value < count; value++) {
      if (prefixes[value] < 0 || prefixes[value] > previous) throw new Error('a prefix is longer than its value');
      previous = prefixes[value] + ofSuffixes[value + 1] - ofSuffixes[value];
      ofSuffixes[value] = total;
      total += previous;
    }
    ofSuffixes[count] = total;
    const joined = this.joined.reserve(total);
    const bounds = this.words(this.bounds, count + 1);
    for (let value = 0; value <= count; value++) bounds[value] += joined;
    this.memory.decoders.joinPrefixes(this.prefixes.address, suffixes, this.bounds.address, count);
    return { start: joined, end: joined + total };
  }

  private words(region: Region, count: number): Int32Array {
    const address = region.reserve(4 * count);
    return new Int32Array(this.memory.bytes.buffer, address, count);
  }
}

/** DELTA_BINARY_PACKED. Returns where the integers' encoding ends. */
export function sumDeltas(
  memory: DecodingMemory,
  { start, end }: Extent,
  size: number,
  count: number,
  to: number,
): number {
  const stop = memory.decoders.sumDeltas(start, end, size, count, to);
  if (!stop) throw new Error("a page's differences are unsound");
  return stop;
}
