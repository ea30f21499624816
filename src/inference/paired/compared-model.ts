import type { Influences } from '../by-row/influences.js';
import type { RowSample } from '../by-row/sample.js';

/** One model of a comparison. All have the same rows, in the same order. */
export interface ComparedModel extends RowSample {
  influences: Influences;
}

/** Whether rows differ in weight without being counts of rows, which McNemar's and DeLong's tests do not allow for. */
export const hasSamplingWeights = ({ ordered }: ComparedModel): boolean =>
  ordered.task.weighted && !ordered.options.frequencyWeights;
