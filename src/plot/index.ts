export type { ChartOptions } from './canvas.js';
export { type ConfusionChartOptions, confusionChart } from './confusion-chart.js';
export { precisionRecallChart, reliabilityChart, rocChart } from './curve-charts.js';
export { chartsFor, type GalleryOptions } from './gallery.js';
export { type HtmlOptions, htmlReport } from './html-report.js';
export { htmlSection, type SectionName } from './html-sections.js';
export { htmlStyle } from './html-style.js';
export { classChart, differenceChart, groupChart, type MetricChartOptions, modelChart } from './interval-charts.js';
export {
  type CostChartOptions,
  costChart,
  scoreChart,
  type ThresholdChartOptions,
  thresholdChart,
} from './threshold-charts.js';
