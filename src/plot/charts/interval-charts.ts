// One metric across groups, classes or models.

import { option, say } from '../../errors/wording.js';
import { findMetric, metricTitle } from '../../metrics/catalogue.js';
import { oneOf } from '../../options/check.js';
import { formatOf, plural, showGroup, showGroupColumns, showLabel, showPercent } from '../../report/format.js';
import { definedValue } from '../../report/gaps.js';
import type { Comparison, Difference, Report } from '../../report/types.js';
import { differencesFrom, directionOf, rankedModels } from '../../report/verdict.js';
import { groupMetrics, weakestGroups } from '../../report/weakness.js';
import { abbreviations } from './abbreviate.js';
import { type ChartOptions, cannotDraw, checkChartOptions, textRule } from './canvas.js';
import { type Dot, dotPlot } from './dot-plot.js';
import type { Result } from './series.js';
import { trendOf } from './trend.js';
import { metricTrend } from './trend-chart.js';

export interface MetricChartOptions extends ChartOptions {
  /** A name from the report's `metrics`. */
  metric?: string;
}

const MAX_DOTS = 12;

function chosenMetric(options: MetricChartOptions, usual: string): string {
  const { metric = usual } = checkChartOptions(options, { metric: textRule });
  return findMetric(metric).name;
}

const dotOf = (name: string, report: Report, metric: string): Dot => ({
  name,
  value: definedValue(report, metric),
  interval: report.intervals?.[metric],
});

const weakestOf = (count: number, noun: string, nouns?: string): string =>
  count > MAX_DOTS ? `The ${MAX_DOTS} weakest of ${plural(count, noun, nouns)}` : 'Weakest first';

const aboutLines = (dots: readonly Dot[], level = 0.95): string =>
  dots.some(({ interval }) => interval) ? ` · ${showPercent(level)} intervals` : '';

/** Groups in time or in ranges are a line, and for a comparison a line for each model. Others are dots, weakest first. */
export function groupChart(result: Result, options: MetricChartOptions = {}): string {
  const report = 'models' in result ? result.models[rankedModels(result)[0]] : result;
  const usual = ('models' in result && result.verdict.metric) || groupMetrics(report)[0];
  const metric = chosenMetric(options, usual);
  if (!report.groups || !(metric in report.metrics))
    throw cannotDraw('groupChart', say`a report with ${option('groups')} and ${metric}`);
  const trend = trendOf(result);
  if (trend) return metricTrend(result, trend, metric, options);
  if ('models' in result)
    throw cannotDraw('groupChart', 'one report, or a comparison with groups in time or in ranges');
  const dots = weakestGroups(report)
    .slice(0, MAX_DOTS)
    .map((group) => ({
      ...dotOf(showGroup(group.group), group, metric),
      data: { 'data-group': report.groups?.indexOf(group) },
    }));
  const title = `${metricTitle(metric)} by ${showGroupColumns(report.groups[0].group)}`;
  const subtitle = `${weakestOf(report.groups.length, 'group')}${metric === usual ? '' : ` by ${usual}`} · dashed is all rows${aboutLines(dots, report.level)}`;
  return dotPlot(
    {
      title,
      subtitle,
      axis: metricTitle(metric),
      dots,
      reference: definedValue(report, metric),
      format: formatOf(metric),
    },
    options,
  );
}

/** What each class has, with its title and the metric that is its mean. */
const CLASS_METRICS = {
  f1: ['F1', 'macroF1'],
  jaccard: ['IoU', 'macroJaccard'],
  precision: ['Precision', 'macroPrecision'],
  recall: ['Recall', 'macroRecall'],
  rocAuc: ['ROC AUC', 'macroRocAuc'],
  averagePrecision: ['Average precision', 'macroAveragePrecision'],
};

export interface ClassChartOptions extends ChartOptions {
  /** By default F1, or AUC where scores gave no labels. */
  metric?: keyof typeof CLASS_METRICS;
}

export function classChart({ classes, metrics }: Report, options: ClassChartOptions = {}): string {
  const { metric = 'macroF1' in metrics ? 'f1' : 'rocAuc' } = checkChartOptions(options, {
    metric: oneOf(...Object.keys(CLASS_METRICS)),
  });
  const [title, average] = CLASS_METRICS[metric];
  const all = classes
    .filter((row) => row.support > 0 && Number.isFinite(row[metric]))
    .map((row) => ({ name: showLabel(row.label), value: row[metric] as number, support: row.support }));
  if (all.length === 0) throw cannotDraw('classChart', `a class that occurs in truth and has a value for ${metric}`);
  const dots = all.toSorted((a, b) => a.value - b.value || b.support - a.support).slice(0, MAX_DOTS);
  const subtitle = `${weakestOf(all.length, 'class', 'classes')} · dashed line is the mean`;
  return dotPlot({ title: `${title} by class`, subtitle, axis: title, dots, reference: metrics[average] }, options);
}

export function modelChart(comparison: Comparison, options: MetricChartOptions = {}): string {
  const usual = comparison.verdict.metric ?? 'accuracy';
  const metric = chosenMetric(options, usual);
  const dots = rankedModels(comparison)
    .filter((name) => metric in comparison.models[name].metrics)
    .map((name) => dotOf(showLabel(name), comparison.models[name], metric));
  if (dots.length === 0) throw cannotDraw('modelChart', `a model with ${metric}`);
  const subtitle = `Best ${metric === usual ? '' : `${usual} `}first${aboutLines(dots, comparison.level)}`;
  return dotPlot(
    { title: `${metricTitle(metric)} by model`, subtitle, axis: metricTitle(metric), dots, format: formatOf(metric) },
    options,
  );
}

/** The best model less each other one. Two models' own intervals may overlap while their difference stays clear of 0. */
export function pairsOfBest(comparison: Comparison, metric: string | null): Difference[] {
  const [best, ...others] = rankedModels(comparison);
  const rows = differencesFrom(comparison, best).filter((row) => row.metric === metric);
  return others.flatMap((name) => rows.filter(({ b }) => b === name));
}

/** A lead is positive, as in the verdict. So where lower is better, the best model is the one subtracted. */
export function differenceChart(comparison: Comparison, options: MetricChartOptions = {}): string {
  const metric = chosenMetric(options, comparison.verdict.metric ?? 'accuracy');
  const pairs = pairsOfBest(comparison, metric);
  if (pairs.length === 0) throw cannotDraw('differenceChart', `models that were tested on ${metric}`);
  const names = [pairs[0].a, ...pairs.map(({ b }) => b)].map(showLabel);
  const shorts = abbreviations(names, 96);
  const sign = directionOf(metric);
  const dots = pairs.map(({ difference, interval: [low, high] }, index): Dot => {
    const [name, short] = [names, shorts].map((all) =>
      (sign > 0 ? [all[0], all[index + 1]] : [all[index + 1], all[0]]).join(' − '),
    );
    const interval: Dot['interval'] = sign > 0 ? [low, high] : [0 - high, 0 - low];
    return { name, short, value: sign * difference + 0, interval: Number.isNaN(low) ? undefined : interval };
  });
  const title = `Differences in ${metricTitle(metric)}`;
  const subtitle = `Paired ${showPercent(comparison.level)} intervals · dashed line is no difference`;
  return dotPlot(
    { title, subtitle, axis: `Lead of ${shorts[0]}`, dots, reference: 0, format: formatOf(metric) },
    options,
  );
}
