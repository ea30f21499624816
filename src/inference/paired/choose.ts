// Which test each metric of a pair of models takes.

import type { Metric } from '../../metrics/metric.js';
import type { Cells } from '../../tally/cells.js';
import { Clustering } from '../clusters/clustering.js';
import type { Settings } from '../settings.js';
import type { ComparedModel } from './compared-model.js';
import { testInfluences } from './influences.js';
import { testLabelSets } from './label-sets.js';
import { testLabels } from './labels.js';
import { testAreas, testLosses } from './scores.js';
import type { Tested } from './tests.js';

export type Pair = readonly [ComparedModel, ComparedModel];

/** Whether a metric has a direction, and a test. */
export const isTestable = ({ better, interval }: Metric): boolean =>
  better !== 'neither' && interval !== 'none' && interval !== 'biased';

/** One class against the rest is another task than all the classes. */
export const haveSameClasses = ([a, b]: Pair): boolean =>
  (a.classes === a.ordered.classes) === (b.classes === b.ordered.classes);

/** Whether a metric has a value for both models, and means the same for both. */
export function isShared(metric: Metric, pair: Pair): boolean {
  if (!pair.every(({ evidence }) => Number.isFinite(metric.of(evidence)))) return false;
  if (metric.interval === 'counts') return !!metric.rate || haveSameClasses(pair);
  return !metric.byRow || metric.interval === 'topK' || pair[0].ordered.task.kind === pair[1].ordered.task.kind;
}

/** Whether a pair is tested on a metric of the usual list. An average stands in only for a positive class's metric that is not there. */
export function isUsual({ average, interval }: Metric, pair: Pair): boolean {
  return !average || !pair.every(({ positive, evidence }) => (interval === 'counts' ? positive >= 0 : evidence.areas));
}

/** `joint` gives the pair's table of labels. The tests come in the order of the metrics. */
export function testPair(metrics: readonly Metric[], pair: Pair, joint: () => Cells, settings: Settings): Tested[] {
  const [{ dataset, evidence }] = pair;
  const byInfluence = (some: readonly Metric[]): Tested[] => {
    const first = new Clustering(dataset, settings.frequencyWeights);
    // With spans, each model has samples of its own in the same clusters.
    const second = evidence.options.spans ? new Clustering(pair[1].dataset, settings.frequencyWeights) : first;
    return some.map((metric) => testInfluences(metric, pair, [first, second], settings));
  };
  const tests = {
    labels: (some: Metric[]) =>
      evidence.byRow ? testLabelSets(some, pair, settings) : testLabels(some, pair, joint(), settings),
    area: (some: Metric[]) => testAreas(some, pair, settings),
    macroArea: (some: Metric[]) => testAreas(some, pair, settings),
    loss: (some: Metric[]) => testLosses(some, pair, settings),
    other: byInfluence,
  };
  const familyOf = ({ interval, byRow, needs, average }: Metric): keyof typeof tests => {
    if (dataset.task.clustered) return 'other';
    if (interval === 'counts') return 'labels';
    if (needs === 'binary scores') return 'area';
    if (byRow) return needs === 'probabilities' ? 'loss' : 'other';
    return average === 'macro' ? 'macroArea' : 'other';
  };
  const found = new Map<Metric, Tested>();
  for (const family of new Set(metrics.map(familyOf))) {
    const some = metrics.filter((metric) => familyOf(metric) === family);
    for (const [at, tested] of tests[family](some).entries()) found.set(some[at], tested);
  }
  return metrics.map((metric) => found.get(metric) as Tested);
}
