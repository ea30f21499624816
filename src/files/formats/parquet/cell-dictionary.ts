// Numbering a column's distinct values by their bytes. assembly/decode/cells.ts describes the table.

import { type DecodingMemory, Region } from '../../../engine/decode.js';
import type { ReadValue } from './kinds.js';

const SLOT_BYTES = 16;
const FIRST_SLOTS = 2 ** 10;

/** One dictionary serves every page and row group, so that what reads the column learns each value once. */
export class CellDictionary {
  entries: unknown[] = [];
  private missingCode = -1;
  private slotCount = 0;
  private keptBytes = 0;
  private readonly slots: Region;
  private readonly kept: Region;

  constructor(
    private readonly memory: DecodingMemory,
    private readonly spell: ReadValue<unknown>,
  ) {
    this.slots = new Region(memory);
    this.kept = new Region(memory);
    this.clear();
  }

  /** Starts a new array of entries. */
  clear(): void {
    [this.entries, this.missingCode, this.keptBytes] = [[], -1, 0];
    this.emptySlots(FIRST_SLOTS);
  }

  /** Null gets a code only when it is met, so that two classes keep to 0 and 1. */
  codeOfMissing(): number {
    if (this.missingCode < 0) this.missingCode = this.entries.push(null) - 1;
    return this.missingCode;
  }

  /** Writes a 32-bit code for each cell. Cell i starts `gap` bytes after the address bounds[i], and ends at bounds[i + 1]. */
  encode(bounds: number, gap: number, count: number, codes: number): void {
    const { memory, slots, kept } = this;
    for (let cell = 0; cell < count; cell++) {
      const [from, to] = [bounds + 4 * cell, codes + 4 * cell];
      cell += memory.decoders.lookUpCells(from, gap, count - cell, slots.address, this.slotCount, kept.address, to);
      if (cell === count) return;
      const start = memory.view.getUint32(bounds + 4 * cell, true) + gap;
      const length = memory.view.getUint32(bounds + 4 * cell + 4, true) - start;
      const code = this.add(memory.view.getInt32(codes + 4 * cell, true), start, length);
      memory.view.setInt32(codes + 4 * cell, code, true);
    }
  }

  private add(hash: number, start: number, length: number): number {
    if (2 * this.entries.length >= this.slotCount) this.grow();
    const kept = this.kept.reserve(this.keptBytes + length, this.keptBytes);
    this.memory.bytes.copyWithin(kept + this.keptBytes, start, start + length);
    const code = this.entries.push(this.spell(this.memory.view, start, length)) - 1;
    this.insert(hash, length + 1, this.keptBytes, code);
    this.keptBytes += length;
    return code;
  }

  private insert(hash: number, stored: number, offset: number, code: number): void {
    const { view } = this.memory;
    for (let probe = hash; ; probe++) {
      const slot = this.slots.address + SLOT_BYTES * (probe & (this.slotCount - 1));
      if (view.getInt32(slot + 4, true) !== 0) continue;
      view.setInt32(slot, hash, true);
      view.setInt32(slot + 4, stored, true);
      view.setInt32(slot + 8, offset, true);
      view.setInt32(slot + 12, code, true);
      return;
    }
  }

  private grow(): void {
    const old = new Int32Array(this.memory.bytes.buffer, this.slots.address, 4 * this.slotCount).slice();
    this.emptySlots(4 * this.slotCount);
    for (let at = 0; at < old.length; at += 4)
      if (old[at + 1]) this.insert(old[at], old[at + 1], old[at + 2], old[at + 3]);
  }

  private emptySlots(count: number): void {
    const start = this.slots.reserve(count * SLOT_BYTES);
    this.memory.bytes.fill(0, start, start + count * SLOT_BYTES);
    this.slotCount = count;
  }
}
