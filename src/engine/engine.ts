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
  /** Σ Δtp·precision */
  precisions: number;
  /** The greatest |tp·N - fp·P|. */
  widestGap: number;
}

export interface Stepper extends Steps {
  /** Lists the steps of up to STEP_BLOCK unweighted rows, given the positives before them. Returns the positives through them. */
  list(marks: Uint8Array, start: number, end: number, before: number): number;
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
}

/** For each column of two indicator matrices, its ones in truth, in predicted and in both. */
export interface IndicatorSums {
  inTruth: Float64Array;
  inPredicted: Float64Array;
  inBoth: Float64Array;
}

export interface RowOutcomes {
  tp: Int32Array;
  fp: Int32Array;
  fn: Int32Array;
}

/** What touches every row of labels. */
export interface Counter {
  /**
   * Counts the rows of one to three equally long axes into cells. Rows of weight 0 are left out.
   * Stops with false at a weight that is negative, infinite or NaN.
   */
  tabulate(axes: readonly Axis[], weights: FloatArray | undefined, sink: CellSink): boolean;

  /** Writes each row's id. In a Uint8Array, ids are below 128. */
  encode(axis: Axis, ids: Uint8Array | Int32Array): void;

  /** Fills `kept` with the rows of `bytes` that have the wanted mark. There is one mark a row, and at least one row. */
  keep(bytes: Uint8Array, marks: Uint8Array, wanted: number, kept: Uint8Array): void;

  /** Undefined if a byte is neither 0 nor 1. */
  sumIndicators(truth: Uint8Array, predicted: Uint8Array, width: number): IndicatorSums | undefined;

  rowOutcomes(truth: Uint8Array, predicted: Uint8Array, width: number): RowOutcomes;
}

/** Everything that touches every row. Scores hold no NaN and truth bytes are 0 or 1, except where a method checks. */
export interface Engine extends Counter {
  /** There is one, so sweeps over rankings do not nest. */
  readonly stepper: Stepper;

  extent(values: FloatArray): Extent;

  /** Lends `use` the rows in order. It may call the engine, but not to sort again. */
  sort<T>(rows: ScoredRows, payload: Payload, use: (sorted: SortedRows) => T): T;

  /** The share of (positive, negative) pairs that are ranked rightly, ties counting half. */
  rocAuc(rows: ScoredRows): number;

  /** The log loss and squared error of binary probabilities, summed. */
  sumLosses(probabilities: FloatArray, truth: Uint8Array): { logLoss: number; squaredError: number };

  /**
   * Adds to `sums` three for each calibration bin: Σw, Σw·confidence, and Σw of the rows that came true.
   * Bins are equal in width and closed on the right; the first also holds 0. Confidences are clipped to [0, 1].
   */
  calibrate(confidences: FloatArray, cameTrue: Uint8Array, weights: FloatArray | undefined, sums: Float64Array): void;

  /** Adds to `sums`, from `place` on: Σwx, Σwx², Σw²x and Σw²x². */
  addMoments(sums: Float64Array, place: number, values: FloatArray, weights: FloatArray | undefined): void;

  /**
   * Writes each row's key among the bins of bins.ts:   [ TOP_BIN - bin | score below the cutoff | truth ]
   * It is for an axis to call, on the window that `tabulate` asks for.
   */
  binKeys(scores: FloatArray, truth: Uint8Array, cutoff: number, keys: Int32Array): void;

  /** Each binary row's losses. */
  binaryLosses(scores: FloatArray, truth: Uint8Array, logits: boolean, use: (block: RowLosses) => void): void;

  /** Each matrix row's losses; `truth` holds column numbers. Returns the furthest that a row's sum is from 1. */
  matrixLosses(
    scores: FloatArray,
    width: number,
    truth: Int32Array,
    logits: boolean,
    use: (block: RowLosses) => void,
  ): number;

  /** Each row's first highest column, or undefined if there is a NaN. */
  argmax(scores: FloatArray, width: number): Int32Array | undefined;

  /**
   * Fills `codes` from Parquet's runs of codes, 1 to 24 bits wide and narrow enough to fit.
   * Returns the greatest, or -1 if the runs end early.
   */
  unpackCodes(runs: Uint8Array, bits: number, codes: Uint8Array | Int32Array): number;
}

/** Log loss clips probabilities this far from 0 and 1. */
export const CLIP = 2 ** -52;

/** Weights are summed in runs of about this many rows, which keeps rounding near 1e-12 at worst. */
export const SUMMING_RUN = 2 ** 18;

/** Rows are counted in runs of about this many, which cells of 32 bits can hold. */
export const COUNTING_RUN = 2 ** 30;

export const MAX_BINS = 10_000;
