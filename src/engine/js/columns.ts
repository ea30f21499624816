import { arrayLike, type FloatArray, type NumericArray } from '../arrays.js';
import { type ColumnRange, isMasked, type Readable, type UseLabelRanks } from '../types.js';
import { countAbove, maskedScores } from './lookup.js';

/** Columns are gathered this many at a time, so that each cache line of the matrix is read once. */
const STRIP = 16;
const BLOCK = 1024;

export function eachColumn(range: ColumnRange, visit: (column: number, scores: FloatArray) => void): void {
  const { scores, width, from, to, normalisers, masks } = range;
  const rows = scores.length / width;
  const Floats = normalisers || scores.BYTES_PER_ELEMENT === 8 ? Float64Array : Float32Array;
  const strip = new Floats(rows * Math.min(STRIP, to - from));
  for (let first = from; first < to; first += STRIP) {
    const count = Math.min(STRIP, to - first);
    for (let start = 0; start < rows; start += BLOCK) {
      const block = maskedScores(scores, masks, start * width, Math.min(rows, start + BLOCK) * width);
      for (let row = start, at = first; at < block.length; row++, at += width)
        for (let column = 0; column < count; column++) strip[column * rows + row] = block[at + column];
    }
    for (let index = 0; index < count; index++) {
      const column = strip.subarray(index * rows, (index + 1) * rows);
      for (let row = 0; normalisers && row < rows; row++)
        column[row] = (column[row] - normalisers[2 * row] || 0) - normalisers[2 * row + 1];
      visit(first + index, column);
    }
  }
}

export function flagAtCutoffs(scores: FloatArray, cutoffs: readonly number[]): Uint8Array {
  const flags = new Uint8Array(scores.length);
  for (let at = 0; at < flags.length; )
    for (let column = 0; column < cutoffs.length; column++, at++) flags[at] = +(scores[at] >= cutoffs[column]);
  return flags;
}

export function listOnes(given: Readable<Uint8Array>): Uint32Array {
  const bytes = given.subarray(0, given.length);
  const places = new Uint32Array(bytes.reduce((sum, byte) => sum + +(byte === 1), 0));
  for (let at = 0, next = 0; at < bytes.length; at++) if (bytes[at] === 1) places[next++] = at;
  return places;
}

export function startsOfGroups(groups: Int32Array, groupCount: number): Uint32Array {
  const starts = new Uint32Array(groupCount + 1);
  for (let row = 0; row < groups.length; row++) starts[groups[row] + 1]++;
  for (let group = 1; group <= groupCount; group++) starts[group] += starts[group - 1];
  return starts;
}

export function dealToGroups(
  groups: Int32Array,
  starts: Uint32Array,
  columns: readonly NumericArray[],
): NumericArray[] {
  return columns.map((column) => {
    const [dealt, next] = [arrayLike(column, column.length), starts.slice()];
    for (let row = 0; row < groups.length; row++) dealt[next[groups[row]]++] = column[row];
    return dealt;
  });
}

export function labelRanks(truth: Uint8Array, scores: FloatArray, rows: number, use: UseLabelRanks): void {
  const width = scores.length / rows;
  const trueScores = new Float64Array(width);
  // For each true label, highest first, how many scores it is the first to be at or below.
  const reaching = new Int32Array(width + 1);
  for (let start = 0; start < rows; start += BLOCK) {
    const blocks = [0, 1, 2].map(() => new Float64Array(Math.min(BLOCK, rows - start)));
    for (let row = 0; row < blocks[0].length; row++) {
      const first = (start + row) * width;
      let count = 0;
      for (let at = first; at < first + width; at++) if (truth[at] === 1) trueScores[count++] = scores[at];
      const sorted = trueScores.subarray(0, count).sort().reverse();
      reaching.fill(0, 0, count + 1);
      let known = 0;
      for (let at = first; at < first + width; at++) {
        if (isMasked(truth[at])) continue;
        reaching[countAbove(sorted, scores[at])]++;
        known++;
      }
      let [rank, inversions, precision, through] = [0, 0, 0, 0];
      for (let place = 0; place < count; place++) {
        rank += reaching[place];
        while (through < count && sorted[through] >= sorted[place]) through++;
        inversions += rank - through;
        precision += through / rank;
      }
      blocks[0][row] = rank;
      blocks[1][row] = inversions && inversions / (count * (known - count));
      blocks[2][row] = count ? precision / count : 1;
    }
    use(start, blocks);
  }
}
