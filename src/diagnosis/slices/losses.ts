// Each metric that slices can be searched by is a weighted mean of a loss, over some of the rows.

import { encodeRows } from '../../dataset/encode-rows.js';
import { take } from '../../dataset/take.js';
import type { FloatArray } from '../../engine/arrays.js';
import { TERMS } from '../../engine/js/diagnosis-types.js';
import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import type { Outcomes } from '../../tally/class-counts.js';
import { eachLosses } from '../../tally/probabilities.js';
import { type Model, sidesOf, wrongRows } from '../decisions.js';

export const SLICE_METRICS = ['accuracy', 'recall', 'precision', 'fpr', 'logLoss', 'cost'] as const;
export type SliceMetric = (typeof SLICE_METRICS)[number];

/**
 * Places in the sums over some rows, of weight w and loss x. A row that the metric does not count has w = 0. In a
 * variance a row counts v = w², or v = w where weights are numbers of rows.
 */
export const ROWS = 0;
export const W = 1;
export const WX = 2;
export const V = 3;
export const VX = 4;
export const VXX = 5;

export type Sums = Float64Array;

export interface Losses {
  /** Each row is in one of a few states, which give its loss unless there are `values`. */
  states: Uint8Array;
  /** Undefined for a state that the metric does not count. */
  byState: readonly (number | undefined)[];
  values?: Float64Array;
  weights?: FloatArray;
  frequencyWeights: boolean;
  /** The greatest that a loss can be. */
  greatest: number;
}

export function lossesOf(model: Model, metric: SliceMetric): Losses {
  const { columns, codebook } = model.dataset;
  const common = { weights: columns.weights?.values, frequencyWeights: !!codebook.options.frequencyWeights };
  if (metric === 'accuracy') return { ...common, states: wrongRows(model), byState: [0, 1], greatest: 1 };
  if (metric === 'logLoss') {
    const values = logLossesOf(model);
    return { ...common, states: new Uint8Array(values.length), byState: [0], values, greatest: Infinity };
  }
  if (model.positive < 0) throw model.classes.positiveNeeded(`Slicing by ${metric}`, false);
  const { tn, fp, fn, tp } = lossByOutcome(model, metric);
  const { truth, predicted } = sidesOf(model, model.classes.keys[model.positive]);
  const states = new Uint8Array(truth.length);
  for (let row = 0; row < states.length; row++) states[row] = 2 * truth[row] + predicted[row];
  return { ...common, states, byState: [tn, fp, fn, tp], greatest: Math.max(fp ?? 0, fn ?? 0) };
}

function lossByOutcome({ dataset }: Model, metric: SliceMetric): Partial<Outcomes> {
  const { costs } = dataset.codebook.options;
  if (metric === 'recall') return { tp: 0, fn: 1 };
  if (metric === 'precision') return { tp: 0, fp: 1 };
  if (metric === 'fpr') return { tn: 0, fp: 1 };
  if (costs) return { tp: 0, tn: 0, ...costs };
  throw new AciertoError('invalid-option', say`Slicing by cost needs ${option('costs')}.`);
}

function logLossesOf({ dataset }: Model): Float64Array {
  const { engine, options } = dataset.codebook;
  const losses = new Float64Array(dataset.rows);
  eachLosses(engine, encodeRows(dataset).rows, !!options.logits, ({ start, count, logLosses }) =>
    losses.set(logLosses.subarray(0, count), start),
  );
  return losses;
}

/** The metric of some rows, from their mean loss and their weight. A cost is a total, as in a report. */
export function metricFrom(metric: SliceMetric, mean: number, weight: number): number {
  if (metric === 'cost') return mean * weight;
  return metric === 'fpr' || metric === 'logLoss' ? mean : 1 - mean;
}

export const lossesAt = (losses: Losses, rows: Uint32Array): Losses => ({
  ...losses,
  states: take(losses.states, rows),
  values: losses.values && take(losses.values, rows),
  weights: losses.weights && take(losses.weights, rows),
});

/** Writes what each row from `start` on adds to the sums. */
export function writeTerms(losses: Losses, start: number, terms: Float64Array): void {
  const { states, values, weights, frequencyWeights } = losses;
  const counts = Float64Array.from(losses.byState, (loss) => +(loss !== undefined));
  const byState = Float64Array.from(losses.byState, (loss) => loss ?? 0);
  for (let at = 0, row = start; at < terms.length; at += TERMS, row++) {
    const weight = counts[states[row]] * (weights ? weights[row] : 1);
    const loss = values ? values[row] : byState[states[row]];
    const square = frequencyWeights ? weight : weight * weight;
    terms[at + ROWS] = 1;
    terms[at + W] = weight;
    terms[at + WX] = weight * loss;
    terms[at + V] = square;
    terms[at + VX] = square * loss;
    terms[at + VXX] = square * loss * loss;
  }
}
