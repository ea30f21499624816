import type { FloatArray, NumericArray } from './arrays.js';

/** A column to be counted by its values. */
export interface Axis {
  readonly length: number;
  /** Rows [start, end), always in one array type. The result need only last until the next call. */
  read(start: number, end: number): NumericArray;
  /** What the caller calls a value that occurs. Asked about once a value, not once a row. */
  idOf(value: number | bigint): number;
}

/** Receives the cells of a table. One cell may arrive in several parts, to be summed. */
export interface CellSink {
  /**
   * Set by a sink that reads only Σw, and of two axes only the diagonal and the margins. The engine may then give
   * `ELSEWHERE` for one side of a cell off the diagonal, and any number for `rows` and `square`.
   */
  readonly margins?: {
    /** Whether equal values on the two axes have equal ids. */
    comparable: boolean;
    /** A value on the first axis whose rows the sink leaves out. */
    ignored: number | undefined;
  };
  /** `weight` is Σw and `square` is Σw²; without weights both equal `rows`. An absent axis has id 0. */
  add(a: number, b: number, c: number, rows: number, weight: number, square: number): void;
  /** Many cells of two axes without weights, in arrays that are only lent. */
  addCounts?(a: Int32Array, b: Int32Array, rows: Int32Array): void;
}

/** The id of some other class than the cell's known side. */
export const ELSEWHERE = 2 ** 29;

/** Both are NaN if any value is. */
export interface Extent {
  least: number;
  greatest: number;
}

/** An array, or several that read as one. */
export interface Readable<T extends NumericArray> {
  readonly length: number;
  readonly BYTES_PER_ELEMENT: number;
  subarray(start: number, end: number): T;
}

/** At least one row. */
export interface ScoredRows {
  scores: Readable<FloatArray>;
  truth: Readable<Uint8Array>;
  /** Bounds on the scores, which need not be tight. */
  extent: Extent;
  /** Sorts only these, with no payload. The others may be NaN, and need not be within the extent. */
  range?: ScoreRange;
}

/** The scores that reach `least` and not `ceiling`, which is NaN if there is none. Both are of the scores' own type. */
export interface ScoreRange {
  least: number;
  ceiling: number;
}

/** The rows that score above a range. */
export interface RowsAbove {
  rows: number;
  positives: number;
}

/** Bits of a sorted row's mark. */
export const POSITIVE = 1;
export const LAST_OF_SCORE = 2;

export const STEP_BLOCK = 2048;

/**
 * A block of the threshold table, lent for one call. Entries 1 to `count` are distinct scores, highest first, and
 * entry 0 is whatever came before them: at first, nothing flagged.
 */
export interface Steps {
  count: number;
  readonly tp: Float64Array;
  readonly fp: Float64Array;
  /** How many sorted rows are flagged. The score is that of the last one. */
  readonly flagged: Int32Array;
  /** Given the weights of the two classes. */
  sum(positives: number, negatives: number): StepSums;
}

export interface StepSums {
  /** Σ Δfp·(tp + tp before) */
  doubledArea: number;
  /** Σ Δtp·precision is the sum of these two. See `roundersFor`. */
  precisions: number;
  remainders: number;
  /** The greatest |tp·N - fp·P|. */
  widestGap: number;
}

/**
 * Adding and subtracting the first rounds a term of Σ Δtp·precision to 2^-51 of the positives' weight, and the second
 * rounds what is left 2^24 times finer. Sums of either part are exact, and so the same in any order.
 */
export function roundersFor(positives: number): [coarse: number, fine: number] {
  const coarse = 3 * 2 ** Math.ceil(Math.log2(positives));
  return [coarse, coarse * 2 ** -24];
}

/** The constants of a ranking's influences, in the order that the kernel reads them. */
export interface InfluenceScales {
  rocAuc: number;
  averagePrecision: number;
  perPositive: number;
  perNegative: number;
  halfPerPositive: number;
  halfPerNegative: number;
  /** The weight by which a negative exceeds a positive. */
  excess: number;
}

/** Lends a pair of numbers for each row, with the rows' places, up to STEP_BLOCK at a time and in any order. */
export type PairSource = (use: (pairs: Float64Array, rows: Uint32Array) => void) => void;

/** Probabilities with one score a row. */
export interface BinaryRows {
  scores: FloatArray;
  truth: Uint8Array;
}

export interface Stepper extends Steps {
  /** Pairs of influences on (AUC, AP): two for each step, a negative row's and then a positive's; and one for each row. */
  readonly ofSteps: Float64Array;
  readonly ofRows: Float64Array;
  /** Adds the steps' pulls: Σ Δtp·fp/(tp + fp)² and Σ Δtp·tp/(tp + fp)². */
  addPulls(excess: number, sums: Float64Array): void;
  /** Fills `ofSteps`, and takes the steps' pulls off `later`. */
  findInfluences(scales: InfluenceScales, later: Float64Array): void;
  /** Fills `ofRows` for up to STEP_BLOCK rows, given the first one's step from 0. Returns the next row's step. */
  spread(marks: Uint8Array, step: number): number;
  /** Lists the steps of up to STEP_BLOCK unweighted rows, given the rows and positives before them. Returns the positives through them. */
  list(marks: Uint8Array, start: number, before: number): number;
  /** The same for weighted rows, given both classes' weights before them. */
  weigh(marks: Uint8Array, weights: FloatArray, start: number, end: number, before: ArrayLike<number>): void;
  /** The weights of the positives and negatives among up to STEP_BLOCK rows, as `weigh` sums them. It leaves the steps alone. */
  sumClasses(marks: Uint8Array, weights: FloatArray, start: number, end: number): [number, number];
}

/** What moves with the rows as they are sorted: their numbers, or these weights. */
export type Payload = 'rows' | FloatArray | undefined;

/** Rows from the highest score to the lowest. */
export interface SortedRows {
  scores: FloatArray;
  marks: Uint8Array;
  positives: number;
  /** Whichever was carried: where each row stood in the input, or its weight. */
  rows?: Uint32Array;
  weights?: FloatArray;
  /** If a range was sorted. */
  above?: RowsAbove;
}

/** A block of rows' losses, lent for one call. */
export interface RowLosses {
  start: number;
  count: number;
  logLosses: Float64Array;
  squaredErrors: Float64Array;
  /** The positive class's probability for one score column, and the top label's for several. */
  confidences: Float64Array;
  /** For several columns: how many outrank the true one. Ties go to the earlier column. */
  ranks: Int32Array;
  /** For several columns of logits: the highest, and Σ e^(logit - highest). */
  highests: Float64Array;
  totals: Float64Array;
}

/** Takes the coverage errors, ranking losses and average precisions of some multilabel rows from `start`, lent for one call. */
export type UseLabelRanks = (start: number, blocks: Float64Array[]) => void;

/** Some columns of a row-major matrix. */
export interface ColumnRange {
  scores: Readable<FloatArray>;
  width: number;
  from: number;
  to: number;
  /** For logits: each row's highest, then ln Σ e^(logit - highest). Columns are given less both, as their log-softmax. */
  normalisers?: Float64Array;
  /** Multilabel truth, if it masks cells. Their scores are given as NaN. */
  masks?: Readable<Uint8Array>;
}

/** A column whose negatives are to be looked up among its positives. */
export interface Lookup {
  scores: Readable<FloatArray>;
  weights?: Readable<FloatArray>;
  /** The positives' rows in rising order; and sorted by score, those rows or the positives of a longer column, at least one. */
  positives: Uint32Array;
  sorted: SortedRows;
  /** How many rows are masked: by a score of NaN, or else by multilabel truth in `masks`. */
  masked?: number;
  masks?: Readable<Uint8Array>;
  /** Asks for `Corners.pairsLost`. */
  classes?: { ofRow: Int32Array; count: number };
  /** Asks for `Corners.rowsIn`. */
  keepsSlots?: boolean;
}

/**
 * The threshold table with each run of negatives between two positive scores as one step. Entries 1 to `count` are steps,
 * and entry 0 is nothing flagged. Slot 2k + 1 holds the rows that score `pivots[k]`, and slot 2k the run above them.
 */
export interface Corners {
  count: number;
  tp: Float64Array;
  fp: Float64Array;
  slots: Int32Array;
  pivots: FloatArray;
  /** For each class, twice the weight of the pairs in which one of its rows outranks a positive, ties counting half. */
  pairsLost: number[];
  /** The negatives in some slots. Call it once. */
  rowsIn(slots: readonly number[]): Uint32Array;
}

/** A multilabel truth byte above 1 masks its cell, whose prediction and score may then be anything. */
export const isMasked = (truth: number): boolean => truth > 1;

/** For each column of two indicator matrices: its known cells, and their ones in truth, in predicted and in both. */
export interface IndicatorSums {
  inTruth: Float64Array;
  inPredicted: Float64Array;
  inBoth: Float64Array;
  known: Float64Array;
  /** Whether only the given byte masks, each row has a known cell, and each known cell's prediction is 0 or 1. */
  isSound: boolean;
}

export interface RowOutcomes {
  tp: Int32Array;
  fp: Int32Array;
  fn: Int32Array;
}

/** Log loss clips probabilities this far from 0 and 1. */
export const CLIP = 2 ** -52;

/** Weights are summed in runs of about this many rows, which keeps rounding near 1e-12 at worst. */
export const SUMMING_RUN = 2 ** 18;

/** Rows are counted in runs of about this many, which cells of 32 bits can hold. */
export const COUNTING_RUN = 2 ** 30;
