// Intervals of the metrics that are read from counts. Each is taken from the smallest table that decides it.

import { allMetrics } from '../../metrics/catalogue.js';
import type { Evidence, Metric } from '../../metrics/metric.js';
import { type Cells, total } from '../../tally/cells.js';
import { type ClassCounts, classCounts } from '../../tally/class-counts.js';
import { multilabelCounts } from '../../tally/multilabel.js';
import { coveredRows, hasRareClasses, isClassAverage, shortfallOf } from '../averages.js';
import { meanOf, middleRange, resample, varianceOf } from '../bootstrap.js';
import type { Interval, Omission, Settings } from '../settings.js';
import {
  type ClassSize,
  classSizes,
  confusionTable,
  labelSetTable,
  outcomeTable,
  sizeOf,
  type Table,
  withVariances,
} from '../tables.js';
import { proportionsOf } from './proportions.js';

type Found = Map<Metric, Interval | Omission>;

/** `cells` are those behind `evidence.counts`, and `positive` is a class index or -1. */
export function labelIntervals(
  metrics: readonly Metric[],
  evidence: Evidence,
  given: Cells,
  positive: number,
  settings: Settings,
): Found {
  const { classes } = evidence.counts as ClassCounts;
  const cells = withVariances(given, settings);
  const byRow = evidence.byRow && withVariances(evidence.byRow, settings);
  const { classes: squares } = byRow
    ? multilabelCounts(cells, classes.length, cells.square, total(byRow.square))
    : classCounts(cells, classes.length, cells.square);
  const sizes: ClassSize[] = byRow
    ? classes.map(({ tp, fn }, index) => sizeOf(tp + fn, squares[index].tp + squares[index].fn))
    : classSizes(cells, classes.length);
  const reader = new TableReader(evidence, coveredRows(evidence, sizes), settings);

  const ofPositive = byRow || classes.length > 2 ? metrics.filter(({ rate }) => rate) : [];
  if (ofPositive.length > 0) reader.read(ofPositive, outcomeTable(evidence, [classes[positive]], [squares[positive]]));
  const others = metrics.filter((metric) => !ofPositive.includes(metric));
  if (!byRow) return reader.read(others, confusionTable(evidence, positive, cells, sizes));

  const rowTable = labelSetTable(evidence, byRow, classes.length);
  const needsLabels = (metric: Metric): boolean => isClassAverage(metric) || !!(metric.average && evidence.covered);
  reader.read(
    others.filter((metric) => !needsLabels(metric)),
    rowTable,
  );
  const labelTable = outcomeTable(evidence, classes, squares, evidence.covered);
  return reader.read(others.filter(needsLabels), labelTable, clustering(rowTable, labelTable, settings));
}

/**
 * Tallies do not say which labels share a row, so labels are resampled apart, and mistakes that come together would
 * make that too narrow. Micro F1 can be resampled both ways, and the ratio of its two spreads is the correction.
 */
function clustering(byRow: Table, byLabel: Table, settings: Settings): number {
  const microF1 = allMetrics().get('microF1') as Metric;
  const [together, apart] = [byRow, byLabel].map(({ cells, evidenceOf }) => {
    const [values] = resample(cells, settings, evidenceOf, [(drawn) => microF1.of({ ...drawn, covered: undefined })]);
    return varianceOf(values);
  });
  return Math.sqrt(together / apart);
}

class TableReader {
  private readonly found: Found = new Map();

  constructor(
    private readonly evidence: Evidence,
    private readonly classRows: readonly number[],
    private readonly settings: Settings,
  ) {}

  /** `widening` multiplies the spread of the resamples. Returns all that has been found so far. */
  read(metrics: readonly Metric[], table: Table, widening = 1): Found {
    const { evidence, classRows, settings, found } = this;
    const proportion = proportionsOf(table, settings.z);
    const resampled: Metric[] = [];
    for (const metric of metrics) {
      if (metric.trials?.(evidence) !== undefined) found.set(metric, proportion(metric, evidence));
      else if (hasRareClasses(metric, classRows)) found.set(metric, 'rare-classes');
      else resampled.push(metric);
    }
    if (resampled.length === 0) return found;

    const statistics = resampled.map(({ of }) => of);
    const draws = resample(table.cells, settings, table.evidenceOf, statistics);
    const expected = table.evidenceOf(table.cells.weight);
    for (const [index, metric] of resampled.entries()) {
      const mean = meanOf(draws[index]);
      const isOverMany = isClassAverage(metric) && classRows.length > 2;
      // Each class's bias adds up while its noise averages out. Resamples are as far from the estimate as that is
      // from the truth, so they hold the bias twice.
      const centre = isOverMany ? mean - 2 * (mean - (metric.of(expected) as number)) : mean;
      const stretch = widening * (isOverMany ? shortfallOf(metric, classRows) : 1);
      const ends = middleRange(draws[index], settings);
      found.set(
        metric,
        isOverMany || stretch !== 1 ? (ends.map((end) => centre + stretch * (end - mean)) as Interval) : ends,
      );
    }
    return found;
  }
}
