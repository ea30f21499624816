// Holds the sorted scores. It is a worker of its own so that the slider never waits behind a whole report.

import { type Columns, type MetricOptions, type Options, type Ranking, type Report, ranking } from 'acierto';
import { expose } from 'comlink';
import { select } from './columns.js';

/** What a matrix can say of the metrics in the tiles and on the curves. */
const METRICS = ['accuracy', 'balancedAccuracy', 'mcc', 'precision', 'recall', 'specificity', 'fpr', 'f1'] as const;

let held: { columns: Columns; options: Options };
let ranked: Ranking;

const api = {
  hold(columns: Columns, options: Options): void {
    held = { columns, options };
  },

  rank(mask: Uint8Array | undefined): void {
    const { truth, scores = [], weights } = select(held.columns, mask);
    ranked = ranking(truth, scores, { ...held.options, weights });
  },

  cut(
    { classes, metrics: { fBeta: _fBeta, ...metrics } }: Pick<Report, 'classes' | 'metrics'>,
    threshold: number,
    prices: MetricOptions & Pick<Report, 'beta' | 'costs'>,
  ): Partial<Report> {
    const matrix = ranked.at(threshold);
    const { beta, costs } = prices;
    return {
      threshold,
      beta,
      costs,
      matrix: matrix.toArray(),
      classes: classes.map((row) => ({ ...row, ...matrix.outcomes(row.label) })),
      metrics: {
        ...metrics,
        ...Object.fromEntries(METRICS.map((name) => [name, matrix[name]()])),
        ...(beta !== undefined && { fBeta: matrix.fBeta({ beta }) }),
        ...(costs && { cost: matrix.cost({ costs }) }),
      },
    };
  },
};

export type CutsWorker = typeof api;
expose(api);
