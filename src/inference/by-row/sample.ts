// Some rows, what a report found in them, and what the model said of each.

import { axisOf, axisOfIds } from '../../dataset/axis.js';
import type { Dataset } from '../../dataset/dataset.js';
import { encodeRows } from '../../dataset/encode-rows.js';
import type { LabelLists } from '../../dataset/label-sets.js';
import { areLists, eachLabel } from '../../dataset/label-sets.js';
import type { FloatArray } from '../../engine/arrays.js';
import { type Axis, isMasked } from '../../engine/types.js';
import type { Classes } from '../../tally/classes.js';
import type { OrderedTally } from '../../tally/ordered-tally.js';
import { flagScores } from '../../tally/score-columns.js';
import type { Sample } from '../intervals/intervals.js';

export interface RowSample extends Sample {
  dataset: Dataset;
  ordered: OrderedTally;
  /** Those of the report, which has two where a threshold sets one class against the rest. */
  classes: Classes;
  /** The index of the class that binary scores are for, or -1. */
  scored: number;
  threshold: number | number[] | undefined;
}

/** Rows, and the threshold that turns their scores into labels. */
export interface Decided {
  dataset: Dataset;
  threshold: number | readonly number[] | undefined;
}

export function flagsOf({ dataset, threshold }: Decided): Uint8Array {
  const { rows, facts } = encodeRows(dataset);
  const scores = rows.scores as FloatArray;
  return flagScores(dataset.codebook.engine, scores, scores.length / dataset.rows, threshold as number, facts.type);
}

/** Each row's predicted class, as an index into the sample's classes. */
export function predictionsOf(sample: RowSample): Axis {
  const { dataset, classes, scored } = sample;
  if (dataset.predicted) return axisOf(dataset.predicted, (label) => classes.findPrediction(label));
  return { ...axisOfIds(flagsOf(sample)), idOf: (flagged) => (flagged ? scored : 1 - scored) };
}

/** For multilabel rows: visits each label that a row has in truth or in its prediction. Masked cells go to `visitMasked`. */
export function eachPredictedLabel(
  sample: Decided,
  visit: Parameters<typeof eachLabel>[3],
  visitMasked?: (row: number, id: number) => void,
): void {
  const { truth, predicted = flagsOf(sample) } = sample.dataset.labelSets;
  const width = sample.dataset.codebook.labels.keys.length;
  if (areLists(truth)) {
    eachLabel(truth, predicted as LabelLists, width, visit);
    return;
  }
  const flags = predicted as Uint8Array;
  for (let row = 0, at = 0; at < truth.length; row++)
    for (let id = 0; id < width; id++, at++) {
      if (isMasked(truth[at])) visitMasked?.(row, id);
      else if (truth[at] || flags[at]) visit(row, id, !!truth[at], !!flags[at]);
    }
}
