// Seeded synthetic rows: balanced classes that are copied 85% of the time, and smooth scores.

export type Column = Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array;

/** A matrix is row-major, with `length / rows` values a row. */
export interface Rows {
  truth: Column;
  /** Predicted labels, or scores. */
  model: Column;
  weights?: Float64Array;
  groups?: Uint8Array;
}

/** Uniform on (0, 1), from a 32-bit xorshift. */
export function generator(seed = 0x2545f491): () => number {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function labels(
  rows: number,
  classes: number,
): { truth: Uint8Array | Int32Array; model: Uint8Array | Int32Array } {
  const next = generator();
  const [truth, model] = [0, 1].map(() => (classes > 256 ? new Int32Array(rows) : new Uint8Array(rows)));
  for (let row = 0; row < rows; row++) {
    truth[row] = next() * classes;
    model[row] = next() < 0.85 ? truth[row] : next() * classes;
  }
  return { truth, model };
}

export function longLabels(rows: number, classes: number): Rows {
  const { truth, model } = labels(rows, classes);
  const widen = (values: ArrayLike<number>): Column => new BigInt64Array(rows).map((_, row) => BigInt(values[row]));
  return { truth: widen(truth), model: widen(model) };
}

export function weightedLabels(rows: number, classes: number): Rows {
  const next = generator();
  return { ...labels(rows, classes), weights: new Float64Array(rows).map(() => next() + 0.1) };
}

export function groupedLabels(rows: number, classes: number, groups: number): Rows {
  const next = generator(0x1b873593);
  return { ...labels(rows, classes), groups: new Uint8Array(rows).map(() => next() * groups) };
}

/** 30% positive, with logits that are normal in each class. */
export function scores(rows: number, Type: Float32ArrayConstructor | Float64ArrayConstructor): Rows {
  const next = generator();
  const [truth, model] = [new Uint8Array(rows), new Type(rows)];
  for (let row = 0; row < rows; row++) {
    truth[row] = +(next() < 0.3);
    const normal = Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next());
    model[row] = 1 / (1 + Math.exp(1.8 - 1.5 * normal - 2.5 * truth[row]));
  }
  return { truth, model };
}

export function scoreMatrix(rows: number, width: number): Rows {
  const next = generator();
  const { truth, model: predicted } = labels(rows, width);
  const model = new Float32Array(rows * width).map(next);
  for (let row = 0; row < rows; row++) model[row * width + predicted[row]] += 1;
  return { truth, model };
}
