// A row for each thing compared: its value as a dot, and its interval as a line.

import { scaleLinear } from 'd3-scale';
import { showMetric } from '../../report/format.js';
import { type Attributes, element } from '../markup.js';
import { abbreviations, textWidth } from './abbreviate.js';
import {
  BLUE,
  type ChartOptions,
  chart,
  END,
  GRID,
  GUIDE,
  HEIGHT,
  labelled,
  MIDDLE,
  MUTED,
  segment,
  TOP,
  text,
  tooltip,
  WIDTH,
} from './canvas.js';
import { ticksOf } from './plane.js';

export interface Dot {
  name: string;
  value: number;
  interval?: [number, number];
  /** The name as it is to be drawn, if not by the usual abbreviation. */
  short?: string;
  /** For its row, by which a page tells what was clicked. */
  data?: Attributes;
}

interface DotPlot {
  title: string;
  subtitle: string;
  axis: string;
  dots: Dot[];
  /** Drawn as a dashed line. */
  reference?: number;
  format?: (value: number) => string;
}

export const spoken = ({ name, value, interval }: Dot, format: (value: number) => string): string =>
  `${name} ${format(value)}${interval ? ` (${interval.map(format).join(' to ')})` : ''}`;

/** Round numbers about the finite values. Dots and lines need no zero, but too narrow an axis makes noise look like a gap. */
export function domainOf(dots: readonly Dot[], reference: number): number[] {
  const values = [reference, ...dots.flatMap(({ value, interval = [] }) => [value, ...interval])].filter(
    Number.isFinite,
  );
  if (values.length === 0) return [0, 1];
  const [least, greatest] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const margin = Math.max(0, 0.04 * (Math.max(-least, greatest) || 1) - (greatest - least)) / 2;
  const low = least >= 0 ? Math.max(0, least - margin) : least - margin;
  const high = greatest <= 1 ? Math.min(1, greatest + margin) : greatest + margin;
  return scaleLinear([low, high], [0, 1]).nice(5).domain();
}

export function dotPlot(
  { title, subtitle, axis, dots, reference = Number.NaN, format = showMetric }: DotPlot,
  options: ChartOptions,
): string {
  const shorts = abbreviations(
    dots.map(({ name }) => name),
    170,
  ).map((short, index) => dots[index].short ?? short);
  const room = Math.max(...shorts.map(textWidth));
  const x = scaleLinear(domainOf(dots, reference), [room + 18, WIDTH - 66]);
  const step = Math.max(20, (HEIGHT - TOP - 40) / dots.length);
  const bottom = TOP + dots.length * step;
  const ticks = ticksOf(x);
  const isCrowded = ticks.length * (Math.max(...ticks.map(([, label]) => textWidth(label))) + 4) > WIDTH - 66 - room;
  const figure = {
    title,
    subtitle,
    description: `${dots.map((dot) => spoken(dot, format)).join(', ')}.`,
    height: bottom + 40,
  };
  return chart(figure, options, [
    ticks.map(([at, label], index) => [
      segment(at, TOP, at, bottom, GRID),
      !(isCrowded && index % 2) && text(at, bottom + 16, label, { ...MIDDLE, ...MUTED, 'font-size': 11 }),
    ]),
    Number.isFinite(reference) && segment(x(reference), TOP, x(reference), bottom, GUIDE),
    dots.map((dot, index) => {
      const { name, value, interval, data = {} } = dot;
      const y = TOP + (index + 0.5) * step;
      return element(
        'g',
        data,
        text(room + 2, y + 4, labelled(name, shorts[index]), END),
        interval?.every(Number.isFinite) &&
          segment(x(interval[0]), y, x(interval[1]), y, {
            stroke: BLUE,
            'stroke-width': 3,
            'stroke-opacity': 0.5,
            'stroke-linecap': 'round',
          }),
        Number.isFinite(value) &&
          element('circle', { cx: x(value), cy: y, r: 4.5, fill: BLUE }, tooltip(spoken(dot, format))),
        text(WIDTH, y + 4, format(value), { ...END, ...MUTED }),
      );
    }),
    text((x.range()[0] + x.range()[1]) / 2, bottom + 34, axis, MIDDLE),
  ]);
}
