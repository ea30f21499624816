// Types only. Inside the library, metrics are looked up by any name. Callers get the same reports typed by the catalogue,
// with the metrics that a call is sure to give worked out from the types of its columns and options.

import type { NumericArray } from '../engine/arrays.js';
import type { Label } from '../label.js';
import type { answerMetrics } from '../metrics/answer-metrics.js';
import type { MetricName, NamesIn } from '../metrics/catalogue.js';
import type { positiveClassMetrics } from '../metrics/label-metrics.js';
import type * as built from '../report/types.js';

/** A metric that does not apply is absent. `Sure` names those that the inputs are known to give. */
export type Metrics<Sure extends MetricName = never> = { [Name in MetricName]?: number } & { [Name in Sure]: number };

/** Plain data: it survives `structuredClone`. */
export interface Report<Sure extends MetricName = never> extends Omit<built.Report, 'metrics' | 'groups'> {
  metrics: Metrics<Sure>;
  /** Sorted, each with the labels, positive class and threshold of the whole. */
  groups?: GroupReport<Sure>[];
}

export type GroupReport<Sure extends MetricName = never> = Report<Sure> & { group: built.Group };

export interface Comparison<Sure extends MetricName = never> extends Omit<built.Comparison, 'models'> {
  models: Record<string, Report<Sure>>;
}

type When<Given, Shape, Names extends MetricName> = [Given] extends [Shape] ? Names : never;
type Averages<Rate extends string> = `${'macro' | 'micro' | 'weighted'}${Rate}`;

type OfPositiveClass<Options> =
  | Exclude<NamesIn<typeof positiveClassMetrics>, 'fBeta' | 'cost' | 'netBenefit'>
  | When<Options, { beta: number }, 'fBeta'>
  | When<Options, { costs: object }, 'cost'>;

type OfLabels<Options> =
  | 'accuracy'
  | Averages<'Precision' | 'Recall' | 'F1' | 'Jaccard'>
  | When<Options, { beta: number }, Averages<'FBeta'>>
  | When<Options, { multilabel: true } | { labelLists: true }, 'hammingLoss'>
  | When<Options, { abstain: true }, NamesIn<typeof answerMetrics>>
  | When<Options, { positive: Label } | { costs: object }, OfPositiveClass<Options>>;

type OneScoreARow = { scores: NumericArray | readonly (number | null | undefined)[] };

/** Scores that are not probabilities give no labels, unless they are logits or there is a threshold. */
type GivesLabels = { threshold: number | object } | { logits: true };

export type ReportOn<Columns, Options> = Report<SureMetrics<Columns, Options>>;

export type SureMetrics<Columns, Options> =
  | When<Columns, { predicted: object } | { ranked: object }, OfLabels<Options>>
  | When<Options, GivesLabels, OfLabels<Options> | When<Columns, OneScoreARow, OfPositiveClass<Options>>>
  | When<Columns, OneScoreARow, 'rocAuc' | 'averagePrecision'>;

/** The type of an argument as it was written, in which a key that `Shape` lacks does not compile. */
export type AsWritten<Given, Shape> = Given & NoInfer<Shape & Record<Exclude<keyof Given, keyof Shape>, never>>;
