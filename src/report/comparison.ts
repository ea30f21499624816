import { changesBetween } from '../diagnosis/changes.js';
import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { say } from '../errors/wording.js';
import { influencesOf } from '../inference/by-row/influences.js';
import { predictionsOf } from '../inference/by-row/sample.js';
import { isShared, isTestable, isUsual, testPair } from '../inference/paired/choose.js';
import type { ComparedModel } from '../inference/paired/compared-model.js';
import { jointCells } from '../inference/paired/labels.js';
import { holm } from '../inference/paired/tests.js';
import type { Settings } from '../inference/settings.js';
import { settingsOf } from '../inference/settings.js';
import { findMetric, prominentIn } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import type { Cells } from '../tally/cells.js';
import type { TalliedModel } from '../tally/models.js';
import { analyse } from './build.js';
import { sampleOf } from './evidence.js';
import { notesOnComparison } from './notes/inference.js';
import type { Comparison, Report } from './types.js';
import { metricOfGoal, usualMetric, verdictOn } from './verdict.js';

type Model = ComparedModel & { name: string; report: Report };

/** What a comparison is asked beside its usual tests. */
export interface Questions {
  /** The metric that decides. */
  metric?: string;
  /** More metrics to test, such as those of gates. */
  also?: readonly string[];
}

/** Each model's report, and for every pair of models the differences in their metrics. */
export function buildComparison(tallied: readonly TalliedModel[], { metric, also = [] }: Questions = {}): Comparison {
  const named = [...(metric === undefined ? [] : [metric]), ...also].map(testableMetric);
  const settings = settingsOf(tallied[0].tally.codebook.options);
  const needsEveryArea = named.some(({ interval, prominence }) => interval !== 'counts' && !prominence?.tests);
  const models = tallied.map((model) => analyseModel(model, needsEveryArea));
  const reports = Object.fromEntries(models.map(({ name, report }) => [name, report]));
  for (const one of named) checkAllHave(one, reports);
  const deciding = metric === undefined ? metricOfGoal(Object.values(reports)) : named[0];
  const asked = deciding ? [deciding, ...named] : named;

  const pairs = models.flatMap((a, index) => models.slice(index + 1).map((b) => comparePair([a, b], asked, settings)));
  const differences = pairs.flatMap((pair) => pair.differences);
  for (const name of new Set(differences.map((row) => row.metric))) {
    const rows = differences.filter((row) => row.metric === name);
    for (const [at, adjusted] of holm(rows.map((row) => row.pValue)).entries()) rows[at].adjustedPValue = adjusted;
  }
  const compared = { models: reports, differences, level: settings.level };
  const goal = models.find(({ report }) => report.goal)?.report.goal;
  return {
    ...compared,
    verdict: verdictOn(compared, deciding?.name ?? usualMetric(differences) ?? null),
    changes: pairs.flatMap((pair) => pair.changes),
    ...(goal && { goal }),
    notes: notesOnComparison(reports, differences),
  };
}

function testableMetric(name: string): Metric {
  const metric = findMetric(name);
  if (isTestable(metric)) return metric;
  const why = metric.better === 'neither' ? 'neither more nor less of it is better' : 'it has no paired test';
  throw new AciertoError(
    'invalid-option',
    `Models cannot be compared on ${name}: ${why}.`,
    'Choose a metric such as f1, rocAuc or logLoss.',
  );
}

function checkAllHave({ name, needs, requires }: Metric, reports: Record<string, Report>): void {
  const lacking = Object.keys(reports).find((model) => !(name in reports[model].metrics));
  if (lacking === undefined) return;
  throw new AciertoError(
    'invalid-option',
    `The model ${show(lacking)} has no ${name} to be compared on.`,
    requires ? say`It is a metric of ${needs}, and needs ${requires}.` : `It is a metric of ${needs}.`,
  );
}

function analyseModel({ name, dataset, tally }: TalliedModel, keepsInfluences: boolean): Model {
  const { report, context, measured } = analyse(tally, { isPaired: true, keepsInfluences });
  const sample = sampleOf(context, measured, measured.dataset ?? dataset);
  return { ...sample, name, report, influences: influencesOf(sample) };
}

function comparePair(
  pair: readonly [Model, Model],
  asked: readonly Metric[],
  settings: Settings,
): Pick<Comparison, 'differences' | 'changes'> {
  const [a, b] = pair;
  const usual = prominentIn('tests').filter((metric) => isUsual(metric, pair));
  const metrics = [...new Set([...usual, ...asked])].filter((metric) => isShared(metric, pair));
  let cells: Cells | undefined;
  const joint = (): Cells => {
    cells ??= jointCells(pair, pair.map(predictionsOf));
    return cells;
  };
  const differences = testPair(metrics, pair, joint, settings).map(({ interval, pValue, test }, index) => {
    const metric = metrics[index].name;
    const difference = a.report.metrics[metric] - b.report.metrics[metric];
    return { a: a.name, b: b.name, metric, difference, interval, pValue, adjustedPValue: pValue, test };
  });
  return { differences, changes: changesBetween(pair, joint) };
}
