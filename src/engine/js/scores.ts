import { arrayLike, type FloatArray } from '../arrays.js';
import { binOf, TOP_BIN } from '../bins.js';
import { decay } from '../softmax.js';
import {
  type BinaryRows,
  CLIP,
  type Extent,
  LAST_OF_SCORE,
  type Payload,
  POSITIVE,
  type RowLosses,
  type ScoredRows,
  type SortedRows,
} from '../types.js';
import { highestColumn } from './counting.js';

const BLOCK = 1024;

const clip = (value: number, margin: number): number => Math.min(Math.max(value, margin), 1 - margin);
const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function sort<T>(rows: ScoredRows, payload: Payload, use: (sorted: SortedRows) => T): T {
  const [scores, truth] = [rows.scores.subarray(0, rows.scores.length), rows.truth.subarray(0, rows.truth.length)];
  if (rows.range) {
    const { least, ceiling } = rows.range;
    const isKept = (_: number, row: number): boolean => scores[row] >= least && !(scores[row] >= ceiling);
    const higher = truth.filter((_, row) => scores[row] >= ceiling);
    const above = { rows: higher.length, positives: higher.reduce((sum, own) => sum + own, 0) };
    const within = { scores: scores.filter(isKept), truth: truth.filter(isKept), extent: rows.extent };
    return sort(within, undefined, (sorted) => use({ ...sorted, above }));
  }
  const sorted = payload ? sortWithPayload(scores, truth, payload) : sortClassesAndMerge(scores, truth);
  for (let at = 0; at < scores.length; at++) {
    sorted.scores[at] += 0; // -0 becomes +0
    if (sorted.scores[at] !== sorted.scores[at + 1]) sorted.marks[at] |= LAST_OF_SCORE;
  }
  let positives = 0;
  for (let row = 0; row < truth.length; row++) positives += truth[row];
  return use({ ...sorted, positives });
}

export const rocAuc = (rows: ScoredRows): number => sort(rows, undefined, ({ marks }) => shareOfPairsWon(marks));

export function shareOfPairsWon(marks: Uint8Array): number {
  let [tp, tpBefore, fpBefore, doubledArea] = [0, 0, 0, 0];
  for (let at = 0; at < marks.length; at++) {
    tp += marks[at] & POSITIVE;
    if (!(marks[at] & LAST_OF_SCORE)) continue;
    doubledArea += (at + 1 - tp - fpBefore) * (tp + tpBefore);
    tpBefore = tp;
    fpBefore = at + 1 - tp;
  }
  return doubledArea / (2 * tp * fpBefore);
}

function sortWithPayload(
  scores: FloatArray,
  truth: Uint8Array,
  payload: NonNullable<Payload>,
): Omit<SortedRows, 'positives'> {
  const rows = new Uint32Array(scores.length).map((_, row) => row).sort((a, b) => scores[b] - scores[a] || 0);
  const inOrder = <T extends FloatArray | Uint8Array>(values: T): T => values.map((_, at) => values[rows[at]]) as T;
  return {
    scores: inOrder(scores),
    marks: inOrder(truth),
    ...(payload === 'rows' ? { rows } : { weights: inOrder(payload) }),
  };
}

/** The built-in sort is several times faster without a comparison function. */
function sortClassesAndMerge(scores: FloatArray, truth: Uint8Array): Omit<SortedRows, 'positives'> {
  const split = arrayLike(scores, scores.length);
  let [low, high] = [0, scores.length];
  for (let row = 0; row < scores.length; row++) split[truth[row] ? low++ : --high] = scores[row];
  const [positives, negatives] = [split.subarray(0, low).sort(), split.subarray(low).sort()];

  const sorted = { scores: arrayLike(scores, scores.length), marks: new Uint8Array(scores.length) };
  for (let at = 0, p = positives.length - 1, n = negatives.length - 1; at < scores.length; at++) {
    const positive = n < 0 || (p >= 0 && positives[p] >= negatives[n]);
    sorted.scores[at] = positive ? positives[p--] : negatives[n--];
    sorted.marks[at] = Number(positive);
  }
  return sorted;
}

function eachBlock(rows: number, use: (block: RowLosses) => void, fill: (block: RowLosses, at: number) => void): void {
  const size = Math.min(rows, BLOCK);
  const [logLosses, squaredErrors, confidences, highests, totals] = [0, 1, 2, 3, 4].map(() => new Float64Array(size));
  const ranks = new Int32Array(size);
  const block = { start: 0, count: 0, logLosses, squaredErrors, confidences, ranks, highests, totals };
  for (; block.start < rows; block.start += BLOCK) {
    block.count = Math.min(BLOCK, rows - block.start);
    for (let at = 0; at < block.count; at++) fill(block, at);
    use(block);
  }
}

export function binaryLosses(
  scores: FloatArray,
  truth: Uint8Array,
  logits: boolean,
  use: (block: RowLosses) => void,
): void {
  eachBlock(truth.length, use, (block, at) => {
    const score = scores[block.start + at];
    const probability = logits ? sigmoid(score) : clip(score, 0);
    const likelihood = truth[block.start + at] ? probability : logits ? sigmoid(-score) : 1 - probability;
    block.logLosses[at] = -Math.log(clip(likelihood, CLIP));
    block.squaredErrors[at] = (1 - likelihood) ** 2;
    block.confidences[at] = probability;
  });
}

export function sumLosses(probabilities: FloatArray, truth: Uint8Array): { logLoss: number; squaredError: number } {
  const sums = { logLoss: 0, squaredError: 0 };
  binaryLosses(probabilities, truth, false, ({ count, logLosses, squaredErrors }) => {
    let [logLoss, squaredError] = [0, 0];
    for (let at = 0; at < count; at++) {
      logLoss += logLosses[at];
      squaredError += squaredErrors[at];
    }
    sums.logLoss += logLoss;
    sums.squaredError += squaredError;
  });
  return sums;
}

export function calibrate(
  confidences: FloatArray,
  cameTrue: Uint8Array,
  weights: FloatArray | undefined,
  sums: Float64Array,
): void {
  const bins = sums.length / 3;
  // Summing each block apart keeps rounding small.
  const part = new Float64Array(sums.length);
  const step = Math.max(BLOCK, sums.length);
  for (let start = 0; start < confidences.length; start += step) {
    for (let row = start; row < Math.min(confidences.length, start + step); row++) {
      const confidence = clip(confidences[row], 0);
      const edge = (confidence * bins + 0.5) | 0;
      const place = 3 * Math.max(0, edge - +(confidence <= edge / bins));
      const weight = weights ? weights[row] : 1;
      part[place] += weight;
      part[place + 1] += weight * confidence;
      part[place + 2] += weight * cameTrue[row];
    }
    for (let at = 0; at < sums.length; at++) sums[at] += part[at];
    part.fill(0);
  }
}

export function addMoments(
  sums: Float64Array,
  place: number,
  values: FloatArray,
  weights: FloatArray | undefined,
): void {
  for (let start = 0; start < values.length; start += BLOCK) {
    let [wx, wxx, wwx, wwxx] = [0, 0, 0, 0];
    for (let at = start; at < Math.min(values.length, start + BLOCK); at++) {
      const weight = weights ? weights[at] : 1;
      const weighted = weight * values[at];
      wx += weighted;
      wxx += weighted * values[at];
      wwx += weighted * weight;
      wwxx += weighted * weighted;
    }
    for (const [index, sum] of [wx, wxx, wwx, wwxx].entries()) sums[place + index] += sum;
  }
}

export function binKeys(scores: FloatArray, truth: Uint8Array, cutoff: number, keys: Int32Array): void {
  for (let row = 0; row < keys.length; row++)
    keys[row] = ((TOP_BIN - binOf(scores[row])) << 2) | (+!(scores[row] >= cutoff) << 1) | truth[row];
}

export function matrixLosses(
  scores: FloatArray,
  width: number,
  truth: Int32Array,
  logits: boolean,
  use: (block: RowLosses) => void,
): number {
  const masses = new Float64Array(width);
  let furthest = 0;
  eachBlock(truth.length, use, (block, at) => {
    const first = (block.start + at) * width;
    const right = truth[block.start + at];
    const top = highestColumn(scores, first, width);
    // Even and odd columns are summed apart, as the kernel's two lanes do it.
    let [rank, even, odd, error] = [0, 0, 0, 0];
    for (let column = 0; column < width; column++) {
      const score = scores[first + column];
      if (column < right ? score >= scores[first + right] : score > scores[first + right]) rank++;
      masses[column] = logits ? decay(score - scores[first + top] || 0) : score;
      if (column & 1) odd += masses[column];
      else even += masses[column];
    }
    const sum = even + odd;
    const scale = logits ? sum : 1;
    for (let column = 0; column < width; column++)
      error += (clip(masses[column] / scale, 0) - Number(column === right)) ** 2;
    furthest = Math.max(furthest, Math.abs(sum / scale - 1));
    block.logLosses[at] = -Math.log(clip(masses[right] / scale, CLIP));
    block.squaredErrors[at] = error;
    block.confidences[at] = clip(masses[top] / scale, 0);
    block.ranks[at] = rank;
    block.highests[at] = scores[first + top];
    block.totals[at] = sum;
  });
  return furthest;
}

export function extentOfPresent(scores: FloatArray): Extent {
  const whole = { least: Infinity, greatest: -Infinity };
  for (const score of scores) {
    if (score < whole.least) whole.least = score;
    if (score > whole.greatest) whole.greatest = score;
  }
  return whole;
}

export function addLossGaps(sums: Float64Array, pair: readonly BinaryRows[], weights: FloatArray | undefined): void {
  const likelihood = ({ scores, truth }: BinaryRows, row: number): number =>
    Math.abs(1 - truth[row] - clip(scores[row], 0));
  const { length } = pair[0].truth;
  for (let start = 0; start < length; start += BLOCK) {
    const gaps = [0, 1].map(() => new Float64Array(Math.min(BLOCK, length - start)));
    for (let at = 0; at < gaps[0].length; at++) {
      const [ours, theirs] = [likelihood(pair[0], start + at), likelihood(pair[1], start + at)];
      gaps[0][at] = Math.log(clip(theirs, CLIP) / clip(ours, CLIP));
      gaps[1][at] = (theirs - ours) * (1 - ours + (1 - theirs));
    }
    for (const [loss, own] of gaps.entries()) addMoments(sums, 4 * loss, own, weights?.subarray(start, start + BLOCK));
  }
}
