export { type Allocated, allocate } from './api/allocate.js';
export { type ArgmaxOptions, argmax } from './api/argmax.js';
export type { WeightedOptions } from './api/bare-columns.js';
export type { ComparedColumns, CompareOptions, ModelColumns } from './api/compare.js';
export { compare } from './api/compare.js';
export { ConfusionMatrix, confusionMatrix, type MetricOptions } from './api/confusion-matrix.js';
export { dataset, type QueryableDataset, type Question, type SlicesQuestion } from './api/dataset.js';
export { Evaluator, evaluate } from './api/evaluator.js';
export { accuracy, f1, fBeta, precision, recall } from './api/label-functions.js';
export { type BestThreshold, type CurveOptions, Ranking, ranking } from './api/ranking.js';
export { averagePrecision, brierScore, logLoss, rocAuc } from './api/score-functions.js';
export type { Comparison, GroupReport, Metrics, Report } from './api/typed-report.js';
export type { ArrowVector, Categorical, ColumnInput, Columns, MatrixInput, Tensor } from './dataset/inputs/types.js';
export type { Change, ClassChange } from './diagnosis/changes.js';
export type { Mistake, MistakeQuery } from './diagnosis/mistakes.js';
export type { Condition } from './diagnosis/slices/features.js';
export type { SliceMetric } from './diagnosis/slices/losses.js';
export type { Slice, SliceQuery } from './diagnosis/slices/search.js';
export { defaultEngine } from './engine/engine.js';
export { AciertoError, type ErrorCode, type FileLocation, type Place } from './errors/error.js';
export { type OptionMention, spoken, type Voice, type Wording } from './errors/wording.js';
export type { Label } from './label.js';
export type { ReliabilityBin } from './metrics/calibration.js';
export { listMetrics, type MetricName } from './metrics/catalogue.js';
export type { Curve } from './metrics/curves.js';
export type { MetricInfo } from './metrics/metric.js';
export type { Average, Costs, EngineChoice, Goal, IntervalOptions, Options } from './options/types.js';
export type { Bounds } from './ranking/areas.js';
export type { ThresholdTable } from './ranking/threshold-table.js';
export { toJson } from './render/json.js';
export type {
  ClassRow,
  Confusion,
  Curves,
  Difference,
  Folds,
  Gap,
  Group,
  Note,
  Verdict,
} from './report/types.js';
export type { Outcomes } from './tally/class-counts.js';
