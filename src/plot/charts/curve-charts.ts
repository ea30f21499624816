import { curveStepBefore } from 'd3-shape';
import { precisionRecallCurve, rocCurve } from '../../metrics/curves.js';
import { fpr, precision, prevalence, recall } from '../../metrics/rates.js';
import { showMetric, showPercent } from '../../report/format.js';
import { type ChartOptions, cannotDraw, checkChartOptions, GUIDE, pen, segment } from './canvas.js';
import { marker, type Point, plane, stroke } from './plane.js';
import { type Result, rankedSeries } from './series.js';

const NEEDS_SCORES = 'a report on the scores of at most 20 classes, or a comparison of scores with a positive class';

/** A single curve gives its value in the subtitle, and several give theirs in a legend. */
export function captions(measure: string, values: [name: string, value: number][], context: string) {
  const isSingle = values.length === 1;
  const listed = values.map(([name, value]) => `${showMetric(value)} for ${name}`).join(', ');
  return {
    subtitle: `${measure}${isSingle ? ` ${showMetric(values[0][1])}` : ' in the legend'}${context && ` · ${context}`}`,
    description: `${measure} is ${listed}.`,
    legend: isSingle ? [] : values.map(([name, value], at) => ({ name, value: showMetric(value), ...pen(at) })),
  };
}

export function rocChart(result: Result, options: ChartOptions = {}): string {
  const series = rankedSeries(result);
  if (series.length === 0) throw cannotDraw('rocChart', NEEDS_SCORES);
  const figure = {
    title: 'ROC curve',
    ...captions(
      'AUC',
      series.map(({ name, row }) => [name, row.rocAuc as number]),
      'dashed line is chance',
    ),
    x: { label: 'False positive rate' },
    y: { label: 'True positive rate' },
  };
  return plane(figure, checkChartOptions(options), (x, y) => [
    segment(x(0), y(0), x(1), y(1), GUIDE),
    series.map(({ table }, index) => {
      const curve = rocCurve(table);
      return stroke(
        Array.from(curve.fpr, (rate, at): Point => [x(rate), y(curve.tpr[at])]),
        pen(index),
      );
    }),
    series.map(({ name, row }, index) =>
      marker(
        [x(fpr(row)), y(recall(row))],
        pen(index),
        `${name}: FPR ${showMetric(fpr(row))}, TPR ${showMetric(recall(row))}`,
      ),
    ),
  ]);
}

export function precisionRecallChart(result: Result, options: ChartOptions = {}): string {
  const series = rankedSeries(result);
  if (series.length === 0) throw cannotDraw('precisionRecallChart', NEEDS_SCORES);
  const { tp, fp, fn, tn } = series[0].table;
  const sharesChance = series.length === 1 || 'models' in result;
  const chance = prevalence({ tp: tp[0], fp: fp[0], fn: fn[0], tn: tn[0] });
  const figure = {
    title: 'Precision and recall',
    ...captions(
      'Average precision',
      series.map(({ name, row }) => [name, row.averagePrecision as number]),
      sharesChance ? `chance is ${showPercent(chance)}` : '',
    ),
    x: { label: 'Recall' },
    y: { label: 'Precision' },
  };
  return plane(figure, checkChartOptions(options), (x, y) => [
    sharesChance && segment(x(0), y(chance), x(1), y(chance), GUIDE),
    series.map(({ table }, index) => {
      // Steps, whose area is the average precision. A straight line between two points cannot be reached.
      const curve = precisionRecallCurve(table);
      const points = Array.from(curve.recall, (rate, at): Point => [x(rate), y(curve.precision[at])]);
      return stroke([[x(0), points[0][1]], ...points], pen(index), curveStepBefore);
    }),
    series.map(({ name, row }, index) =>
      marker(
        [x(recall(row)), y(precision(row))],
        pen(index),
        `${name}: recall ${showMetric(recall(row))}, precision ${showMetric(precision(row))}`,
      ),
    ),
  ]);
}
