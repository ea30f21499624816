export type { ChartOptions } from './charts/canvas.js';
export { type ConfusionChartOptions, confusionChart } from './charts/confusion-chart.js';
export { precisionRecallChart, rocChart } from './charts/curve-charts.js';
export { chartsFor, type GalleryOptions } from './charts/gallery.js';
export {
  type ClassChartOptions,
  classChart,
  differenceChart,
  groupChart,
  type MetricChartOptions,
  modelChart,
} from './charts/interval-charts.js';
export { reliabilityChart } from './charts/reliability-chart.js';
export {
  type CostChartOptions,
  costChart,
  scoreChart,
  type ThresholdChartOptions,
  thresholdChart,
} from './charts/threshold-charts.js';
export { type HtmlOptions, htmlReport } from './html/report.js';
export { type ComparisonSectionName, htmlSection, type SectionName } from './html/sections.js';
export { htmlStyle } from './html/style.js';
