import { type DecodingMemory, Region } from '../../../engine/decode.js';

/** Values of one size in the decoding memory. Pages add to the end, and chunks take from the front. */
export class Queue {
  count = 0;
  private first = 0;
  private readonly region: Region;

  constructor(
    private readonly memory: DecodingMemory,
    public size: number,
  ) {
    this.region = new Region(memory);
  }

  get front(): number {
    return this.region.address + this.first * this.size;
  }

  /** Where `more` values may be written. The caller then adds them to `count`. */
  room(more: number): number {
    const held = this.count * this.size;
    if (this.first > 0) this.memory.bytes.copyWithin(this.region.address, this.front, this.front + held);
    this.first = 0;
    return this.region.reserve(held + more * this.size, held) + held;
  }

  /** The address of the first `count` values, which stay there until more are added. */
  take(count: number): number {
    const { front } = this;
    this.first += count;
    this.count -= count;
    return front;
  }

  /** Turns bytes into integers of `size` bytes. */
  widen(size: number): void {
    const narrow = this.memory.bytes.slice(this.front, this.front + this.count);
    [this.size, this.first] = [size, 0];
    const start = this.region.reserve(this.count * size);
    const wide = this.memory.bytes.subarray(start, start + this.count * size).fill(0);
    for (let value = 0; value < narrow.length; value++) wide[value * size] = narrow[value];
  }
}
