import type { EncodedRows } from '../dataset/encoded-rows.js';
import { joinRows } from '../dataset/encoded-rows.js';
import { AciertoError } from '../errors/error.js';
import { showCount } from '../errors/show.js';
import { option, say } from '../errors/wording.js';

/** What one sort holds in WebAssembly's 4 GiB. Weights and pairwise AUC make it carry row numbers too. */
export const MAX_RANKED = 240_000_000;
const MAX_RANKED_WITH_ROWS = 160_000_000;
const MAX_SCORES = 2 ** 31 - 1;

/** Many small batches are joined as they come, so that their number stays small. */
const SMALL_PART = 2 ** 14;
const SMALL_PARTS = 256;

/** The rows that exact ranking keeps until the report. */
export class RowStore {
  parts: EncodedRows[] = [];
  length = 0;
  private small = 0;

  /** Refuses `more` rows that would pass a limit. `sorted` is how many of a row's `width` scores go into one sort. */
  checkRoom(more: number, width: number, sorted: number, withRows: boolean): void {
    const most = Math.floor(Math.min((withRows ? MAX_RANKED_WITH_ROWS : MAX_RANKED) / sorted, MAX_SCORES / width));
    if (this.length + more <= most) return;
    throw new AciertoError(
      'limit-exceeded',
      `Exact ranking holds at most ${showCount(most)} rows of this kind.`,
      say`For more, rank in fixed memory with ${option('binned')}.`,
    );
  }

  add(rows: EncodedRows): void {
    this.parts.push(rows);
    this.length += rows.length;
    this.small = rows.length < SMALL_PART ? this.small + 1 : 0;
  }

  /** Joins a run of small parts. Call it only when nothing will be undone. */
  tidy(): void {
    if (this.small < SMALL_PARTS) return;
    const joined = joinRows(this.parts.slice(-this.small));
    this.parts.splice(-this.small, this.small, joined);
    this.small = 0;
  }

  /** Returns a function that forgets whatever was added after this call. */
  checkpoint(): () => void {
    const { length, small } = this;
    const partCount = this.parts.length;
    return () => {
      this.parts.length = partCount;
      this.length = length;
      this.small = small;
    };
  }

  all(): EncodedRows {
    if (this.parts.length > 1) this.parts = [joinRows(this.parts)];
    this.small = 0;
    return this.parts[0];
  }
}
