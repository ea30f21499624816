import type { Dataset } from '../../dataset/dataset.js';
import type { Classes } from '../../tally/classes.js';
import type { OrderedTally } from '../../tally/ordered-tally.js';
import type { Sample } from '../intervals/intervals.js';

/** One model of a comparison. All have the same rows, in the same order. */
export interface ComparedModel extends Sample {
  ordered: OrderedTally;
  dataset: Dataset;
  /** Those of its report, which has two where a threshold sets one class against the rest. */
  classes: Classes;
  /** The index of the class that binary scores are for, or -1. */
  scored: number;
  threshold: number | number[] | undefined;
}

/** Whether rows differ in weight without being counts of rows, which McNemar's and DeLong's tests do not allow for. */
export const hasSamplingWeights = ({ ordered }: ComparedModel): boolean =>
  ordered.task.weighted && !ordered.options.frequencyWeights;
