// Some rows, what a report found in them, and what the model said of each.

import { axisOf, axisOfIds } from '../../dataset/axis.js';
import type { Dataset } from '../../dataset/dataset.js';
import { encodeRows } from '../../dataset/encode-rows.js';
import type { LabelLists } from '../../dataset/label-sets.js';
import { areLists, eachLabel } from '../../dataset/label-sets.js';
import type { FloatArray } from '../../engine/arrays.js';
import type { Axis } from '../../engine/types.js';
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

function flagsOf({ dataset, ordered, threshold }: RowSample): Uint8Array {
  const { scores } = encodeRows(dataset).rows;
  const width = (scores as FloatArray).length / dataset.rows;
  return flagScores(ordered.engine, scores as FloatArray, width, threshold as number, ordered.scoreType);
}

/** Each row's predicted class, as an index into the sample's classes. */
export function predictionsOf(sample: RowSample): Axis {
  const { dataset, classes, scored } = sample;
  if (dataset.predicted) return axisOf(dataset.predicted, (label) => classes.find(label));
  return { ...axisOfIds(flagsOf(sample)), idOf: (flagged) => (flagged ? scored : 1 - scored) };
}

/** For multilabel rows: visits each label that a row has in truth or in its prediction. */
export function eachPredictedLabel(sample: RowSample, visit: Parameters<typeof eachLabel>[3]): void {
  const { truth, predicted = flagsOf(sample) } = sample.dataset.labelSets;
  const width = sample.dataset.codebook.labels.keys.length;
  if (areLists(truth)) {
    eachLabel(truth, predicted as LabelLists, width, visit);
    return;
  }
  const flags = predicted as Uint8Array;
  for (let row = 0, at = 0; at < truth.length; row++)
    for (let id = 0; id < width; id++, at++) if (truth[at] || flags[at]) visit(row, id, !!truth[at], !!flags[at]);
}
