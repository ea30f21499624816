// Charts with the score along the bottom. They read the report's thinned threshold table.

import { scaleLinear } from 'd3-scale';
import { area, curveStepAfter } from 'd3-shape';
import { option, say } from '../../errors/wording.js';
import { cost, f1, fBeta, precision, type Rate, recall } from '../../metrics/rates.js';
import { OPTION_RULES } from '../../options/rules.js';
import type { Costs } from '../../options/types.js';
import { showAmount, showLabel, showMetric } from '../../report/format.js';
import type { Report } from '../../report/types.js';
import { type Child, element } from '../markup.js';
import { type ChartOptions, cannotDraw, checkChartOptions, GREY, GUIDE, type Pen, pen, segment } from './canvas.js';
import { marker, type Point, plane, type Scale, stroke } from './plane.js';
import { mainSeries, type RankedSeries, type Table } from './series.js';

export interface ThresholdChartOptions extends ChartOptions {
  /** Draws F-beta in place of F1. By default, the report's. */
  beta?: number;
}

export interface CostChartOptions extends ChartOptions {
  /** By default, the report's. */
  costs?: Costs;
}

function seriesFor(chart: string, report: Report): RankedSeries {
  const series = mainSeries(report);
  if (!series) throw cannotDraw(chart, say`a report on binary scores, or on a score matrix with ${option('positive')}`);
  return series;
}

/** A score past this is drawn at the edge, as an infinite one is. Nearer the largest float, an axis would overflow. */
const FARTHEST = 1e300;

/** 0 to 1 for what look like probabilities; otherwise round numbers about the finite scores. */
function scoreDomain({ threshold }: Table): [number, number] {
  const finite = threshold.filter((score) => Math.abs(score) < FARTHEST);
  const [least, greatest] = [finite.at(-1) ?? 0, finite[0] ?? 1];
  if (least >= 0 && greatest <= 1 && (greatest > 0.2 || least === greatest)) return [0, 1];
  const room = greatest - least < 1 / FARTHEST ? Math.max(1, Math.abs(least)) : 0;
  return scaleLinear([least - room, greatest + room], [0, 1])
    .nice()
    .domain() as [number, number];
}

/** A rate with nothing flagged, and then at each row. */
const valuesOf = ({ tp, fp, fn, tn }: Table, rate: Rate): number[] => [
  rate({ tp: 0, fp: 0, fn: tp[0] + fn[0], tn: fp[0] + tn[0] }),
  ...tp.map((_, row) => rate({ tp: tp[row], fp: fp[row], fn: fn[row], tn: tn[row] })),
];

/** A table this short was not thinned, or only across ties: nothing lies between two of its rows. */
const isWhole = ({ threshold }: Table): boolean => threshold.length < 150;

/** Below an observed score the counts hold until the next one, so each of `valuesOf` is a step. One above the axis leaves a break. */
function trace({ threshold }: Table, values: number[], x: Scale, y: Scale, style: Pen): Child {
  const edges = [Infinity, ...threshold, -Infinity].map(x.copy().clamp(true));
  const [, top] = y.domain();
  const points = values.flatMap((value, step): Point[] => {
    const [from, to] = [edges[step], edges[step + 1]].map((edge): Point => [edge, y(Math.min(value, top))]);
    return value > top ? [from, [Number.NaN, Number.NaN], to] : [from, to];
  });
  return stroke(points, style);
}

/** The report's threshold in pixels, held inside the axis. NaN if it has none. */
const cutAt = ({ threshold }: Report, x: Scale): number =>
  typeof threshold === 'number' ? x.copy().clamp(true)(threshold) : Number.NaN;

const cutLine = (at: number, y: Scale): Child =>
  !Number.isNaN(at) && segment(at, y.range()[0], at, y.range()[1], GUIDE);

const aboutCut = ({ threshold }: Report): string =>
  typeof threshold === 'number' ? ` · threshold ${Number(threshold.toPrecision(4))}` : '';

export function thresholdChart(report: Report, options: ThresholdChartOptions = {}): string {
  const { beta = report.beta ?? 1 } = checkChartOptions(options, { beta: OPTION_RULES.beta });
  const { name, table, row } = seriesFor('thresholdChart', report);
  const rates: [string, Rate][] = [
    ['Precision', precision],
    ['Recall', recall],
    [`F${beta}`, beta === 1 ? f1 : fBeta(beta)],
  ];
  const hasCut = typeof report.threshold === 'number';
  const legend = rates.map(([name, rate], at) => ({ name, value: hasCut ? showMetric(rate(row)) : '', ...pen(at) }));
  const figure = {
    title: 'Metrics by threshold',
    subtitle: `Class ${name}${aboutCut(report)}`,
    description: `${legend.map(({ name, value }) => `${name} ${value}`.trim()).join(', ')}${aboutCut(report)}.`,
    x: { label: 'Threshold', domain: scoreDomain(table) },
    y: { label: 'Value' },
    legend,
  };
  return plane(figure, options, (x, y) => [
    cutLine(cutAt(report, x), y),
    rates.map(([, rate], at) => trace(table, valuesOf(table, rate), x, y, pen(at))),
    rates.map(([name, rate], at) =>
      marker([cutAt(report, x), y(rate(row))], pen(at), `${name} ${showMetric(rate(row))}`),
    ),
  ]);
}

export function costChart(report: Report, options: CostChartOptions = {}): string {
  const { costs = report.costs } = checkChartOptions(options, { costs: OPTION_RULES.costs });
  if (!costs) throw cannotDraw('costChart', say`${option('costs')}, as in { costs: { fp: 1, fn: 20 } }`);
  const { table, row } = seriesFor('costChart', report);
  const [values, now] = [valuesOf(table, cost(costs)), cost(costs)(row)];
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  // Where one class is rare, flagging all rows or none costs a thousand times more than any sensible threshold.
  // So the axis stops at twice the cheaper of those two, or at the report's own cost if that is not much further.
  const usual = 2 * Math.min(values[0], values[values.length - 1]) || highest;
  const ceiling = Math.min(highest, now < 2 * usual ? Math.max(usual, now) : usual);
  const domain = scaleLinear([0, ceiling || 1], [0, 1])
    .nice(5)
    .domain();
  const prices = `A false positive costs ${showAmount(costs.fp)} and a false negative ${showAmount(costs.fn)}`;
  const figure = {
    title: 'Cost by threshold',
    subtitle: prices,
    description: `${prices}. The lowest total cost drawn is ${showAmount(lowest)}.`,
    x: { label: 'Threshold', domain: scoreDomain(table) },
    y: { label: highest > domain[1] ? `Total cost (rises to ${showAmount(highest)})` : 'Total cost', domain },
    legend: [
      { name: 'Lowest', value: showAmount(lowest), ...pen(0) },
      ...(typeof report.threshold === 'number'
        ? [{ name: 'At the threshold', value: showAmount(now), colour: GREY, dash: '3 2' }]
        : []),
    ],
  };
  return plane(figure, options, (x, y) => [
    cutLine(cutAt(report, x), y),
    trace(table, values, x, y, pen(0)),
    now <= domain[1] && marker([cutAt(report, x), y(now)], pen(0), `Cost ${showAmount(now)}`),
  ]);
}

/** A thinned table's rows are about 1% of a class apart. A larger step is a tie at one score. */
const TIE_SHARE = 0.04;

/** Each bin's share of a class, from the counts at or above each threshold. Rows that thinning hid are spread evenly. */
export function histogram(
  table: Table,
  flagged: number[],
  [least, greatest]: [number, number],
  bins: number,
): number[] {
  const shares = new Array<number>(bins).fill(0);
  const position = (score: number): number =>
    Math.max(0, Math.min(bins - 1e-9, ((score - least) / (greatest - least)) * bins + 1e-9));
  flagged.forEach((count, row) => {
    const share = (count - (flagged[row - 1] ?? 0)) / (flagged[flagged.length - 1] || 1);
    const from = position(table.threshold[row]);
    const to = row === 0 || isWhole(table) || share > TIE_SHARE ? from : position(table.threshold[row - 1]);
    if (to === from) shares[Math.floor(from)] += share;
    else
      for (let bin = Math.floor(from); bin < to; bin++)
        shares[bin] += (share * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
  });
  return shares;
}

export function scoreChart(report: Report, options: ChartOptions = {}): string {
  const { name, table, row } = seriesFor('scoreChart', report);
  const others = report.labels.filter((label) => label !== row.label);
  const otherName = others.length === 1 ? showLabel(others[0]) : 'the rest';
  const [domain, bins] = [scoreDomain(table), report.samples < 2000 ? 20 : 40];
  const sides = [
    { name: `Truth: ${otherName}`, shares: histogram(table, table.fp, domain, bins), ...pen(0) },
    { name: `Truth: ${name}`, shares: histogram(table, table.tp, domain, bins), ...pen(1) },
  ];
  const median = (flagged: number[]): string =>
    showMetric(
      table.threshold[flagged.findIndex((count) => count > 0 && count >= flagged[flagged.length - 1] / 2)] ??
        Number.NaN,
    );
  const highest = Math.max(...sides.flatMap(({ shares }) => shares));
  const figure = {
    title: 'Scores by class',
    subtitle: `Each class sums to 100%${aboutCut(report)}`,
    description: `The median score is about ${median(table.tp)} for ${name} and ${median(table.fp)} for ${otherName}.`,
    x: { label: 'Score', domain },
    y: { label: 'Share of the class', domain: [0, Math.min(1, highest * 1.08)], format: '~%' },
    legend: sides,
  };
  return plane(figure, checkChartOptions(options), (x, y) => [
    sides.map(({ shares, colour }) => {
      const edge = scaleLinear([0, bins], x.range());
      const points = [...shares, shares[bins - 1]].map((share, bin): Point => [edge(bin), y(share)]);
      const d = area().y0(y(0)).curve(curveStepAfter).digits(1)(points) ?? '';
      return [element('path', { d, fill: colour, 'fill-opacity': 0.22 }), stroke(points, { colour }, curveStepAfter)];
    }),
    cutLine(cutAt(report, x), y),
  ]);
}
