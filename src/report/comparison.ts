import type { ComparedModel } from '../inference/paired/compared-model.js';
import { testLabelSets, verdictsOf } from '../inference/paired/label-sets.js';
import { predictionsOf, testLabels } from '../inference/paired/labels.js';
import { testAreas, testLosses } from '../inference/paired/scores.js';
import { holm, type Tested } from '../inference/paired/tests.js';
import { type Settings, settingsOf } from '../inference/settings.js';
import { findMetric } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import type { Goal } from '../options/types.js';
import { analyse } from '../report/build.js';
import { notesOnComparison } from '../report/inference-notes.js';
import type { Comparison, Difference, Report } from '../report/types.js';
import type { TalliedModel } from '../tally/models.js';

type Model = ComparedModel & { name: string; report: Report };
type Pair = readonly [Model, Model];

/** Each model's report, and for every pair of models the differences in their metrics. */
export function buildComparison(tallied: readonly TalliedModel[]): Comparison {
  const { options } = tallied[0].tally.codebook;
  const settings = settingsOf(options);
  const models = tallied.map(({ name, dataset, tally }): Model => {
    const { report, context, measured } = analyse(tally, true);
    const { evidence, cells, errors } = measured;
    const { ordered, classes, positive, scored, threshold } = context;
    return { name, report, dataset, ordered, evidence, cells, errors, classes, positive, scored, threshold };
  });

  const testPair = pairTester(settings);
  const differences = models.flatMap((a, index) => models.slice(index + 1).flatMap((b) => testPair([a, b])));
  for (const metric of new Set(differences.map((row) => row.metric))) {
    const rows = differences.filter((row) => row.metric === metric);
    for (const [at, adjusted] of holm(rows.map((row) => row.pValue)).entries()) rows[at].adjustedPValue = adjusted;
  }
  const reports = Object.fromEntries(models.map(({ name, report }) => [name, report]));
  const goal = models.some(({ ordered }) => ordered.isTuned) && { goal: structuredClone(options.threshold as Goal) };
  return {
    models: reports,
    differences,
    level: settings.level,
    ...goal,
    notes: notesOnComparison(reports, differences),
  };
}

/** Those of the named metrics that have a value for both models. */
function shared(pair: Pair, names: readonly string[]): Metric[] {
  return names.map(findMetric).filter(({ of }) => pair.every(({ evidence }) => Number.isFinite(of(evidence))));
}

/** Works out what it is asked of a model once, however many pairs that model is in. */
function once<T>(find: (model: Model) => T): (model: Model) => T {
  const known = new Map<Model, T>();
  return (model) => {
    if (!known.has(model)) known.set(model, find(model));
    return known.get(model) as T;
  };
}

function pairTester(settings: Settings): (pair: Pair) => Difference[] {
  const [predictions, verdicts] = [once(predictionsOf), once(verdictsOf)];
  return (pair) => {
    const [a, b] = pair;
    const isMultilabel = a.report.task === 'multilabel';
    const hasPositive = a.positive >= 0 && b.positive >= 0;
    // One class against the rest is another task than all the classes, so only that class's metrics carry over.
    const isSameLabelling = (a.classes === a.ordered.classes) === (b.classes === b.ordered.classes);
    const isSameScoring = a.ordered.task.kind === b.ordered.task.kind;
    const f1 = hasPositive ? 'f1' : 'macroF1';
    const isOneRanking = !!(a.evidence.areas && b.evidence.areas);

    const families: [string[], (metrics: Metric[]) => Tested[]][] = [
      [
        isSameLabelling ? ['accuracy', f1, 'mcc'] : [f1],
        (metrics) =>
          isMultilabel
            ? testLabelSets(metrics, pair, pair.map(verdicts), settings)
            : testLabels(metrics, pair, pair.map(predictions), settings),
      ],
      [
        isOneRanking ? ['rocAuc', 'averagePrecision'] : ['macroRocAuc', 'macroAveragePrecision'],
        (metrics) => testAreas(metrics, pair, settings),
      ],
      [isSameScoring ? ['logLoss', 'brierScore'] : [], (metrics) => testLosses(metrics, pair, settings)],
    ];
    return families.flatMap(([names, run]) => {
      const metrics = shared(pair, names);
      return (metrics.length > 0 ? run(metrics) : []).map(({ interval, pValue, test }, index) => {
        const metric = metrics[index].name;
        const difference = a.report.metrics[metric] - b.report.metrics[metric];
        return { a: a.name, b: b.name, metric, difference, interval, pValue, adjustedPValue: pValue, test };
      });
    });
  };
}
