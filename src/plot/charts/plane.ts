// A chart with two number axes and a legend.

import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from 'd3-scale';
import { type CurveFactory, curveLinear, line } from 'd3-shape';
import { type Child, element, type Markup } from '../markup.js';
import { abbreviations, textWidth } from './abbreviate.js';
import {
  type ChartOptions,
  chart,
  END,
  type Figure,
  GRID,
  HEIGHT,
  labelled,
  MIDDLE,
  MUTED,
  type Pen,
  segment,
  TOP,
  text,
  tooltip,
  WIDTH,
} from './canvas.js';

export type Scale = ScaleContinuousNumeric<number, number>;
export type Point = [number, number];

export interface PlaneAxis {
  label: string;
  /** From 0 to 1 by default. */
  domain?: number[];
  /** Its domain's ends are powers of ten, and a value past one is drawn at it. */
  isLogarithmic?: boolean;
  /** In place of round numbers. */
  ticks?: [value: number, label: string][];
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

export const [LEFT, RIGHT] = [54, WIDTH - 14];
const LEGEND_LINE = 18;

export function ticksOf(scale: Scale, format?: string): [position: number, label: string][] {
  const size = Math.max(...scale.domain().map(Math.abs));
  const show = scale.tickFormat(5, format ?? (size >= 1e12 || size < 1e-3 ? '~e' : size >= 1e4 ? '~s' : '~f'));
  return scale.ticks(5).map((tick) => [scale(tick), tick === 0 && !format ? '0' : show(tick)]);
}

function layOutAxis({ domain = [0, 1], isLogarithmic, ticks, format }: PlaneAxis, range: number[]) {
  const scale: Scale = isLogarithmic ? scaleLog(domain, range).clamp(true) : scaleLinear(domain, range);
  const chosen = isLogarithmic ? powersOfTen(domain) : ticks;
  return { scale, ticks: chosen?.map(([value, label]) => [scale(value), label] as const) ?? ticksOf(scale, format) };
}

function powersOfTen(domain: number[]): [value: number, label: string][] {
  const [low, high] = domain.map((end) => Math.round(Math.log10(end)));
  return Array.from({ length: high - low + 1 }, (_, step) => {
    const written = `1e${low + step}`;
    return [Number(written), low + step < -3 ? written : String(Number(written))];
  });
}

/** Entries flow like words. */
export function layOutLegend(entries: LegendEntry[]): { marks: Child; height: number } {
  let [x, y] = [0, 0];
  const shorts = abbreviations(
    entries.map(({ name }) => name),
    130,
  );
  const marks = entries.map(({ name, value, colour, dash }, index) => {
    const width = 21 + textWidth(shorts[index]) + (value ? textWidth(value) + 4 : 0);
    if (x > 0 && x + width > WIDTH) [x, y] = [0, y + LEGEND_LINE];
    const left = x;
    x += width + 10;
    return [
      segment(left, y - 4, left + 15, y - 4, { stroke: colour, 'stroke-width': 3, 'stroke-dasharray': dash }),
      text(left + 21, y, [labelled(name, shorts[index]), value && element('tspan', { dx: 4, ...MUTED }, value)]),
    ];
  });
  return { marks, height: entries.length > 0 ? y + LEGEND_LINE + 4 : 0 };
}

export function plane(figure: Plane, options: ChartOptions, draw: (x: Scale, y: Scale) => Child): string {
  const legend = layOutLegend(figure.legend ?? []);
  // A short legend takes its room from the plot, so that charts side by side are equally tall.
  const height = HEIGHT + Math.max(0, legend.height - 40);
  const bottom = height - legend.height - 40;
  const [x, y] = [layOutAxis(figure.x, [LEFT, RIGHT]), layOutAxis(figure.y, [bottom, TOP])];
  return chart({ ...figure, height }, options, [
    x.ticks.map(([at, label]) => [
      segment(at, TOP, at, bottom, GRID),
      text(at, bottom + 16, label, { ...MIDDLE, ...MUTED, 'font-size': 11 }),
    ]),
    y.ticks.map(([at, label]) => [
      segment(LEFT, at, RIGHT, at, GRID),
      text(LEFT - 7, at + 4, label, { ...END, ...MUTED, 'font-size': 11 }),
    ]),
    text((LEFT + RIGHT) / 2, bottom + 34, figure.x.label, MIDDLE),
    text(-(TOP + bottom) / 2, 11, figure.y.label, { ...MIDDLE, transform: 'rotate(-90)' }),
    draw(x.scale, y.scale),
    element('g', { transform: `translate(0 ${bottom + 56})` }, legend.marks),
  ]);
}

export const isFinitePoint = ([x, y]: Point): boolean => Number.isFinite(x) && Number.isFinite(y);

/** Points are in pixels. The line breaks at one that is not finite. */
export function stroke(points: Point[], { colour, dash }: Pen, curve: CurveFactory = curveLinear): Markup {
  return element('path', {
    d: line().defined(isFinitePoint).curve(curve).digits(1)(points) ?? '',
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
