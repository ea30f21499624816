export { type Allocated, allocate } from './columns/allocate.js';
export type { Columns } from './columns/batch.js';
export type { ArrowVector, Categorical, ColumnInput, MatrixInput, Tensor } from './columns/inputs.js';
export type { Label } from './columns/label.js';
export type { Average, Costs, Goal, IntervalOptions, Options } from './columns/options.js';
export type { EngineChoice } from './engine/choice.js';
export { defaultEngine } from './engine/select.js';
export { AciertoError, type ErrorCode, type Place } from './errors.js';
export type { Bounds } from './metrics/areas.js';
export type { ReliabilityBin } from './metrics/calibration.js';
export { listMetrics } from './metrics/catalogue.js';
export type { Curve } from './metrics/curves.js';
export type { MetricInfo } from './metrics/metric.js';
export type { ThresholdTable } from './metrics/threshold-table.js';
export type { WeightedOptions } from './report/bare-columns.js';
export { compare } from './report/compare.js';
export { ConfusionMatrix, confusionMatrix, type MetricOptions } from './report/confusion-matrix.js';
export type { ComparedColumns, ModelColumns } from './report/contenders.js';
export { Evaluator, evaluate } from './report/evaluator.js';
export { toJson } from './report/json.js';
export { accuracy, f1, fBeta, precision, recall } from './report/label-functions.js';
export { type BestThreshold, type CurveOptions, Ranking, ranking } from './report/ranking.js';
export { argmax, averagePrecision, brierScore, logLoss, rocAuc } from './report/score-functions.js';
export type {
  ClassRow,
  Comparison,
  Confusion,
  Curves,
  Difference,
  Gap,
  Group,
  GroupReport,
  Note,
  Report,
} from './report/types.js';
export type { Outcomes } from './tallies/class-counts.js';
