import { flag } from '../../options/check.js';
import { OPTION_RULES } from '../../options/rules.js';
import type { Costs } from '../../options/types.js';
import type { Comparison, Report } from '../../report/types.js';
import { groupMetrics } from '../../report/weakness.js';
import { type ChartOptions, checkChartOptions } from './canvas.js';
import { confusionChart } from './confusion-chart.js';
import { precisionRecallChart, rocChart } from './curve-charts.js';
import { classChart, differenceChart, groupChart, modelChart, pairsOfBest } from './interval-charts.js';
import { reliabilityChart } from './reliability-chart.js';
import { calibrationSeries, mainSeries, type Result, rankedSeries } from './series.js';
import { costChart, scoreChart, thresholdChart } from './threshold-charts.js';
import { trendOf } from './trend.js';
import { metricTrend, rowTrend } from './trend-chart.js';

export interface GalleryOptions extends Pick<ChartOptions, 'theme'> {
  normalize?: boolean;
  /** These two are the report's own by default. Costs add the cost chart. */
  beta?: number;
  costs?: Costs;
}

type Charts = Record<string, string>;

function curves(result: Result, theme: ChartOptions['theme']): Charts {
  if (rankedSeries(result).length === 0) return {};
  return { roc: rocChart(result, { theme }), precisionRecall: precisionRecallChart(result, { theme }) };
}

const calibration = (result: Result, theme: ChartOptions['theme']): Charts =>
  calibrationSeries(result).length > 0 ? { reliability: reliabilityChart(result, { theme }) } : {};

const MAX_TREND_METRICS = 5;

/** Groups in order lead the page, with a chart for each of their main metrics. */
function trendCharts(report: Report, theme: ChartOptions['theme']): Charts | undefined {
  const [trend, metrics] = [trendOf(report), groupMetrics(report)];
  if (!trend || metrics.length === 0) return undefined;
  const charts = metrics
    .filter((metric) => metric !== 'fpr')
    .slice(0, MAX_TREND_METRICS)
    .map((metric, at) => [at === 0 ? 'groups' : `${metric}Trend`, metricTrend(report, trend, metric, { theme })]);
  return { ...Object.fromEntries(charts), rowsTrend: rowTrend(trend, { theme }) };
}

function reportCharts(report: Report, { theme, normalize, beta, costs = report.costs }: GalleryOptions): Charts {
  const isRated = report.classes.some(({ support, f1, rocAuc }) => support > 0 && [f1, rocAuc].some(Number.isFinite));
  const trends = trendCharts(report, theme);
  const hasIou = report.elementwise && isRated && 'macroJaccard' in report.metrics;
  return {
    ...trends,
    ...(hasIou && { iou: classChart(report, { theme, metric: 'jaccard' }) }),
    ...(report.confusions && { confusion: confusionChart(report, { theme, normalize }) }),
    ...curves(report, theme),
    ...(mainSeries(report) && {
      scores: scoreChart(report, { theme }),
      threshold: thresholdChart(report, { theme, beta }),
      ...(costs && { cost: costChart(report, { theme, costs }) }),
    }),
    ...calibration(report, theme),
    ...(report.task !== 'binary' && isRated && !hasIou && { classes: classChart(report, { theme }) }),
    ...(!trends && report.groups && groupMetrics(report).length > 0 && { groups: groupChart(report, { theme }) }),
  };
}

function comparisonCharts(comparison: Comparison, { theme }: GalleryOptions): Charts {
  const deciding = comparison.verdict.metric;
  return {
    ...(deciding && { models: modelChart(comparison, { theme }) }),
    ...(pairsOfBest(comparison, deciding).length > 0 && { differences: differenceChart(comparison, { theme }) }),
    ...(deciding && trendOf(comparison) && { groups: groupChart(comparison, { theme }) }),
    ...curves(comparison, theme),
    ...calibration(comparison, theme),
  };
}

/** Every chart that a result can have, by name, in reading order. */
export function chartsFor(result: Result, options: GalleryOptions = {}): Record<string, string> {
  checkChartOptions(options, { normalize: flag, beta: OPTION_RULES.beta, costs: OPTION_RULES.costs, title: undefined });
  return 'models' in result ? comparisonCharts(result, options) : reportCharts(result, options);
}
