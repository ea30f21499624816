// What callers may pass as a column.

import type { NumericArray } from '../../engine/arrays.js';
import type { Label } from '../../label.js';

/** Values with a shape, as ONNX Runtime, Transformers.js and readers of .npy files give them. */
export type Tensor = {
  data: NumericArray | ArrayLike<Label>;
  /** ONNX's name for the type. `'float16'` in a Uint16Array is decoded from its bits. */
  type?: string;
  /** The values are column-major. */
  fortranOrder?: boolean;
} & ({ shape: readonly number[] } | { dims: readonly number[] });

/** A dictionary-encoded column. A code that is not an index into `categories` is a missing value. */
export interface Categorical {
  codes: NumericArray;
  categories: readonly unknown[];
}

/** A vector of Apache Arrow or a column of Flechette. */
export interface ArrowVector extends Iterable<unknown> {
  readonly length: number;
  readonly nullCount: number;
  readonly type: unknown;
  readonly data: readonly unknown[];
}

export type ColumnInput = NumericArray | readonly (Label | null | undefined)[] | Categorical | ArrowVector | Tensor;
type Nested = ArrayLike<Label | Nested | null | undefined>;
export type MatrixInput = Tensor | readonly (Nested | null | undefined)[] | ArrowVector;

export interface RoleColumns {
  truth: ColumnInput | MatrixInput;
  predicted?: ColumnInput | MatrixInput;
  /** One score a row for the positive class, or a matrix with a column for each class. */
  scores?: ColumnInput | MatrixInput;
  /** Each row lists labels, best first. The first is the prediction. */
  ranked?: MatrixInput;
  /** Each row names the classes of its own `scores`. */
  scoreLabels?: MatrixInput;
  /** The probability that the model gave to its own predicted label. */
  confidence?: ColumnInput;
  weights?: ColumnInput;
  /** Rows of one cluster, such as a patient, are not independent. Intervals and tests allow for that. */
  clusters?: ColumnInput;
  /** The fold of a cross-validation that each row was held out in. */
  folds?: ColumnInput;
  /** Several names are crossed. */
  groups?: Record<string, ColumnInput>;
}

/** A model must say something of each row. */
export type ModelOutput = { predicted: object } | { scores: object } | { ranked: object };

/** The rows to evaluate: truth, and labels or scores from a model. */
export type Columns = RoleColumns & ModelOutput;

/** What a column is read for. It decides what becomes of values that no typed array holds, such as decimals and times. */
export type Use = 'label' | 'number';
