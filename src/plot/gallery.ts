import { type Costs, flag, OPTION_RULES } from '../columns/options.js';
import { groupMetrics } from '../report/sections.js';
import type { Report } from '../report/types.js';
import { type ChartOptions, checkChartOptions } from './canvas.js';
import { confusionChart } from './confusion-chart.js';
import { precisionRecallChart, reliabilityChart, rocChart } from './curve-charts.js';
import { classChart, groupChart } from './interval-charts.js';
import { calibrationSeries, mainSeries, rankedSeries } from './series.js';
import { costChart, scoreChart, thresholdChart } from './threshold-charts.js';

export interface GalleryOptions extends Pick<ChartOptions, 'theme'> {
  normalize?: boolean;
  beta?: number;
  /** Adds the cost chart. A report holds its total cost, but not the prices. */
  costs?: Costs;
}

/** Every chart that a result can have, by name, in reading order. */
export function chartsFor(result: Report, options: GalleryOptions = {}): Record<string, string> {
  const rules = { normalize: flag, beta: OPTION_RULES.beta, costs: OPTION_RULES.costs };
  const { theme, normalize, beta, costs } = checkChartOptions(options, { ...rules, title: undefined });
  const charts: Record<string, string> = {};
  if (result.confusions) charts.confusion = confusionChart(result, { theme, normalize });
  if (rankedSeries(result).length > 0) {
    charts.roc = rocChart(result, { theme });
    charts.precisionRecall = precisionRecallChart(result, { theme });
  }
  if (mainSeries(result)) {
    charts.scores = scoreChart(result, { theme });
    charts.threshold = thresholdChart(result, { theme, beta });
    if (costs) charts.cost = costChart(result, { theme, costs });
  }
  if (calibrationSeries(result).length > 0) charts.reliability = reliabilityChart(result, { theme });
  const isRated = result.classes.some(
    ({ support, f1, rocAuc }) => support > 0 && (Number.isFinite(f1) || Number.isFinite(rocAuc)),
  );
  if (result.task !== 'binary' && isRated) charts.classes = classChart(result, { theme });
  if (result.groups && groupMetrics(result).length > 0) charts.groups = groupChart(result, { theme });
  return charts;
}
