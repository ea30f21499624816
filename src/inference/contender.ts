import type { Batch } from '../columns/batch.js';
import type { Classes } from '../tallies/classes.js';
import type { Summary } from '../tallies/summary.js';
import type { Sample } from './intervals.js';

/** One model of a comparison. All have the same rows, in the same order. */
export interface Contender extends Sample {
  summary: Summary;
  batch: Batch;
  /** Those of its report, which has two where a threshold sets one class against the rest. */
  classes: Classes;
  /** The index of the class that binary scores are for, or -1. */
  scored: number;
  threshold: number | number[] | undefined;
}

/** Whether rows differ in weight without being counts of rows, which McNemar's and DeLong's tests do not allow for. */
export const hasSamplingWeights = ({ summary }: Contender): boolean =>
  summary.form.weighted && !summary.options.frequencyWeights;
