// A value along a trend: a line that breaks where there are no rows, in the band of its intervals.

import { area } from 'd3-shape';
import { metricTitle } from '../../metrics/catalogue.js';
import { formatOf, showAmount, showGroup, showLabel, showPercent } from '../../report/format.js';
import { definedValue } from '../../report/gaps.js';
import type { GroupReport } from '../../report/types.js';
import { isSmallGroup } from '../../report/weakness.js';
import { type Child, element } from '../markup.js';
import { textWidth } from './abbreviate.js';
import { type ChartOptions, GUIDE, type Pen, pen, segment, tooltip } from './canvas.js';
import { type Dot, domainOf, spoken } from './dot-plot.js';
import { LEFT, type Point, plane, RIGHT, type Scale, stroke } from './plane.js';
import type { Result } from './series.js';
import type { Trend } from './trend.js';

/** On a longer axis dots would touch, and only a stop with no neighbour gets one. */
const MAX_DOTTED_STEPS = 100;

interface Stop extends Dot {
  step: number;
  isSmall: boolean;
}

type Format = (value: number) => string;

interface Measure {
  title: string;
  subtitle: string;
  of(group: GroupReport): Pick<Dot, 'value' | 'interval'>;
  format: Format;
  /** Drawn as a dashed line. */
  reference: number;
}

/** Stretches of stops at consecutive steps. */
function runsOf(stops: readonly Stop[]): Stop[][] {
  const runs: Stop[][] = [];
  for (const [at, stop] of stops.entries()) {
    if (at === 0 || stop.step > stops[at - 1].step + 1) runs.push([]);
    runs[runs.length - 1].push(stop);
  }
  return runs;
}

/** As many steps as have room for their names, evenly spaced and clear of the edges. */
function ticksAlong({ last, nameAt, lines }: Trend): [number, string][] {
  const widest = lines
    .flatMap(({ stops }) => stops)
    .reduce((most, { step }) => Math.max(most, textWidth(nameAt(step))), 0);
  const every = Math.ceil((last + 1) / Math.max(1, Math.floor((RIGHT - LEFT) / (widest + 2))));
  const count = Math.max(1, Math.floor((last + 1) / every));
  const first = Math.round((last - (count - 1) * every) / 2);
  return Array.from({ length: count }, (_, at) => [first + at * every, nameAt(first + at * every)]);
}

function band(stops: readonly Stop[], x: Scale, y: Scale, { colour }: Pen): Child {
  const end = ({ interval }: Stop, side: number): number => y(interval?.[side] ?? Number.NaN);
  const outline = area<Stop>(
    ({ step }) => x(step),
    (stop) => end(stop, 0),
    (stop) => end(stop, 1),
  ).digits(1);
  return runsOf(stops.filter(({ interval }) => interval?.every(Number.isFinite))).map((run) => {
    if (run.length > 1) return element('path', { d: outline(run) ?? '', fill: colour, 'fill-opacity': 0.18 });
    const [at, paint] = [x(run[0].step), { stroke: colour, 'stroke-width': 3, 'stroke-opacity': 0.3 }];
    return segment(at, end(run[0], 0), at, end(run[0], 1), paint);
  });
}

function describe(stops: readonly Stop[], format: Format): string {
  if (stops.length === 0) return 'No group has a value.';
  const lowest = stops.reduce((best, stop) => (stop.value < best.value ? stop : best));
  const highest = stops.reduce((best, stop) => (stop.value > best.value ? stop : best));
  const last = stops.reduce((best, stop) => (stop.step > best.step ? stop : best));
  return `Lowest: ${spoken(lowest, format)}. Highest: ${spoken(highest, format)}. Last: ${spoken(last, format)}.`;
}

function trendPlot(trend: Trend, { title, subtitle, of, format, reference }: Measure, options: ChartOptions): string {
  const lines = trend.lines.map(({ stops }) =>
    stops
      .map(({ step, index, group }): Stop => {
        const data = { 'data-group': index };
        return { step, name: showGroup(group.group), ...of(group), isSmall: isSmallGroup(group), data };
      })
      .filter(({ value }) => Number.isFinite(value)),
  );
  const stops = lines.flat();
  const isDotted = trend.last < MAX_DOTTED_STEPS;
  const hollow = isDotted && stops.some(({ isSmall }) => isSmall) && 'hollow is few rows';
  const figure = {
    title: `${title} by ${showLabel(trend.column)}`,
    subtitle: [subtitle, hollow]
      .filter(Boolean)
      .join(' · ')
      .replace(/^./, (first) => first.toUpperCase()),
    description: describe(stops, format),
    x: { label: showLabel(trend.column), domain: [-0.5, trend.last + 0.5], ticks: ticksAlong(trend) },
    y: { label: title, domain: domainOf(stops, reference) },
    legend: lines.length > 1 ? trend.lines.map(({ name }, at) => ({ name, ...pen(at) })) : [],
  };
  return plane(figure, options, (x, y) => {
    const dot = (stop: Stop, { colour }: Pen): Child => {
      const paint = { fill: colour, 'fill-opacity': stop.isSmall && 0, stroke: colour };
      const place = { cx: x(stop.step), cy: y(stop.value), r: trend.last < 40 ? 3 : 1.75 };
      return element('circle', { ...place, ...paint, ...stop.data }, tooltip(spoken(stop, format)));
    };
    return [
      lines.map((own, at) => band(own, x, y, pen(at))),
      Number.isFinite(reference) && segment(LEFT, y(reference), RIGHT, y(reference), GUIDE),
      lines.map((own, at) =>
        runsOf(own).map((run) => [
          run.length > 1 &&
            stroke(
              run.map(({ step, value }): Point => [x(step), y(value)]),
              pen(at),
            ),
          (isDotted || run.length === 1) && run.map((stop) => dot(stop, pen(at))),
        ]),
      ),
    ];
  });
}

export function metricTrend(result: Result, trend: Trend, metric: string, options: ChartOptions): string {
  const format = formatOf(metric);
  // The total of all rows is no yardstick for a group's total.
  const reference = 'models' in result || format === showAmount ? Number.NaN : definedValue(result, metric);
  const hasIntervals = trend.lines.some(({ stops }) => stops.some(({ group }) => group.intervals?.[metric]));
  const subtitle = [
    hasIntervals && `${showPercent(result.level ?? 0.95)} intervals`,
    Number.isFinite(reference) && 'dashed is all rows',
  ];
  const of = (group: GroupReport) => ({ value: definedValue(group, metric), interval: group.intervals?.[metric] });
  const measure = { title: metricTitle(metric), subtitle: subtitle.filter(Boolean).join(' · '), of, format, reference };
  return trendPlot(trend, measure, options);
}

/** A fall in a metric often comes with a change in the number of rows. */
export function rowTrend(trend: Trend, options: ChartOptions): string {
  const of = ({ samples }: GroupReport) => ({ value: samples });
  return trendPlot(
    trend,
    { title: 'Rows', subtitle: 'The line breaks where there are none', of, format: showAmount, reference: 0 },
    options,
  );
}
