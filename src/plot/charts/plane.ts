// A chart with two number axes and a legend.

import { type ScaleLinear, scaleLinear } from 'd3-scale';
import { type CurveFactory, curveLinear, line } from 'd3-shape';
import { type Child, element, type Markup } from '../markup.js';
import {
  type ChartOptions,
  chart,
  END,
  type Figure,
  fitted,
  GRID,
  HEIGHT,
  MIDDLE,
  MUTED,
  type Pen,
  segment,
  shortened,
  TOP,
  text,
  textWidth,
  tooltip,
  WIDTH,
} from './canvas.js';

export type Scale = ScaleLinear<number, number>;
export type Point = [number, number];

export interface PlaneAxis {
  label: string;
  domain?: [number, number];
  /** A d3-format specifier for the ticks. */
  format?: string;
}

interface LegendEntry extends Pen {
  name: string;
  value?: string;
}

interface Plane extends Figure {
  x: PlaneAxis;
  y: PlaneAxis;
  legend?: LegendEntry[];
}

const [LEFT, RIGHT, LEGEND_LINE] = [54, WIDTH - 14, 18];

export function ticksOf(scale: Scale, format?: string): [position: number, label: string][] {
  const size = Math.max(...scale.domain().map(Math.abs));
  const show = scale.tickFormat(5, format ?? (size >= 1e12 || size < 1e-3 ? '~e' : size >= 1e4 ? '~s' : '~f'));
  return scale.ticks(5).map((tick) => [scale(tick), tick === 0 && !format ? '0' : show(tick)]);
}

/** Entries flow like words. */
function layOutLegend(entries: LegendEntry[]): { marks: Child; height: number } {
  let [x, y] = [0, 0];
  const marks = entries.map(({ name, value, colour, dash }) => {
    const width = 21 + textWidth(shortened(name, 130)) + (value ? textWidth(value) + 4 : 0);
    if (x > 0 && x + width > WIDTH) [x, y] = [0, y + LEGEND_LINE];
    const left = x;
    x += width + 10;
    return [
      segment(left, y - 4, left + 15, y - 4, { stroke: colour, 'stroke-width': 3, 'stroke-dasharray': dash }),
      text(left + 21, y, [fitted(name, 130), value && element('tspan', { dx: 4, ...MUTED }, value)]),
    ];
  });
  return { marks, height: entries.length > 0 ? y + LEGEND_LINE + 4 : 0 };
}

export function plane(figure: Plane, options: ChartOptions, draw: (x: Scale, y: Scale) => Child): string {
  const legend = layOutLegend(figure.legend ?? []);
  // A short legend takes its room from the plot, so that charts side by side are equally tall.
  const height = HEIGHT + Math.max(0, legend.height - 40);
  const bottom = height - legend.height - 40;
  const x = scaleLinear(figure.x.domain ?? [0, 1], [LEFT, RIGHT]);
  const y = scaleLinear(figure.y.domain ?? [0, 1], [bottom, TOP]);
  return chart({ ...figure, height }, options, [
    ticksOf(x, figure.x.format).map(([at, label]) => [
      segment(at, TOP, at, bottom, GRID),
      text(at, bottom + 16, label, { ...MIDDLE, ...MUTED, 'font-size': 11 }),
    ]),
    ticksOf(y, figure.y.format).map(([at, label]) => [
      segment(LEFT, at, RIGHT, at, GRID),
      text(LEFT - 7, at + 4, label, { ...END, ...MUTED, 'font-size': 11 }),
    ]),
    text((LEFT + RIGHT) / 2, bottom + 34, figure.x.label, MIDDLE),
    text(-(TOP + bottom) / 2, 11, figure.y.label, { ...MIDDLE, transform: 'rotate(-90)' }),
    draw(x, y),
    element('g', { transform: `translate(0 ${bottom + 56})` }, legend.marks),
  ]);
}

const isFinitePoint = ([x, y]: Point): boolean => Number.isFinite(x) && Number.isFinite(y);

/** Points are in pixels. One at 0/0 is left out. */
export function stroke(points: Point[], { colour, dash }: Pen, curve: CurveFactory = curveLinear): Markup {
  return element('path', {
    d: line().curve(curve).digits(1)(points.filter(isFinitePoint)) ?? '',
    fill: 'none',
    stroke: colour,
    'stroke-width': 2,
    'stroke-linejoin': 'round',
    'stroke-dasharray': dash,
  });
}

/** Where the report's own decisions lie on a curve. */
export function marker(point: Point, { colour }: Pen, label: string): Child {
  const attributes = { cx: point[0], cy: point[1], r: 4.5, fill: colour, stroke: 'currentColor', 'stroke-width': 1.5 };
  return isFinitePoint(point) && element('circle', { class: 'marker', ...attributes }, tooltip(label));
}
