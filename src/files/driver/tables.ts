import { withFilter } from '../filter/filtered.js';
import { closeAll, type Source } from '../io/source.js';
import { type OpenHints, openTable } from '../open.js';
import { withPartition } from '../partitions.js';
import type { Table } from '../table.js';
import type { Input } from './inputs.js';

export interface OpenTable {
  table: Table;
  sources: readonly Source[];
}

/** Opens files by their number, and keeps the last one open, since its spans come one after another. */
export class Tables {
  private current: (OpenTable & { index: number }) | undefined;

  /** `first` is the first input, already open. */
  constructor(
    readonly inputs: readonly Input[],
    readonly hints: OpenHints,
    first?: OpenTable,
  ) {
    this.current = first && { ...first, index: 0 };
  }

  async open(index: number): Promise<OpenTable> {
    if (this.current?.index === index) return this.current;
    await this.close();
    const input = this.inputs[index];
    const source = input.open();
    try {
      const table = withFilter(withPartition(await openTable(source, this.hints), input.partition ?? {}), this.hints);
      this.current = { index, table, sources: [source] };
      return this.current;
    } catch (error) {
      await source.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    current?.table.close?.();
    await closeAll(current?.sources ?? []);
  }
}
