// A row for each thing compared: its value as a dot, and its interval as a line.

import { scaleLinear } from 'd3-scale';
import { showInterval, showMetric } from '../../report/format.js';
import { element } from '../markup.js';
import {
  BLUE,
  type ChartOptions,
  chart,
  END,
  fitted,
  GRID,
  GUIDE,
  HEIGHT,
  MIDDLE,
  MUTED,
  segment,
  TOP,
  text,
  textWidth,
  tooltip,
  WIDTH,
} from './canvas.js';
import { ticksOf } from './plane.js';

export interface Dot {
  name: string;
  value: number;
  interval?: [number, number];
}

interface DotPlot {
  title: string;
  subtitle: string;
  axis: string;
  dots: Dot[];
  /** Drawn as a dashed line. */
  reference?: number;
}

const spoken = ({ name, value, interval }: Dot): string =>
  `${name} ${showMetric(value)}${interval ? ` (${showInterval(interval)})` : ''}`;

export function dotPlot(
  { title, subtitle, axis, dots, reference = Number.NaN }: DotPlot,
  options: ChartOptions,
): string {
  const values = [reference, ...dots.flatMap(({ value, interval = [] }) => [value, ...interval])].filter(
    Number.isFinite,
  );
  const [least, greatest] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
  // Dots need no zero, but an axis narrower than this makes noise look like a gap.
  const margin = Math.max(0, 0.04 * (Math.max(-least, greatest) || 1) - (greatest - least)) / 2;
  const room = Math.min(190, Math.max(...dots.map(({ name }) => textWidth(name))));
  const x = scaleLinear(
    [
      least >= 0 ? Math.max(0, least - margin) : least - margin,
      greatest <= 1 ? Math.min(1, greatest + margin) : greatest + margin,
    ],
    [room + 18, WIDTH - 66],
  ).nice(5);
  const step = Math.max(20, (HEIGHT - TOP - 40) / dots.length);
  const bottom = TOP + dots.length * step;
  const ticks = ticksOf(x);
  const isCrowded = ticks.length * (Math.max(...ticks.map(([, label]) => textWidth(label))) + 4) > WIDTH - 66 - room;
  const figure = { title, subtitle, description: `${dots.map(spoken).join(', ')}.`, height: bottom + 40 };
  return chart(figure, options, [
    ticks.map(([at, label], index) => [
      segment(at, TOP, at, bottom, GRID),
      !(isCrowded && index % 2) && text(at, bottom + 16, label, { ...MIDDLE, ...MUTED, 'font-size': 11 }),
    ]),
    Number.isFinite(reference) && segment(x(reference), TOP, x(reference), bottom, GUIDE),
    dots.map((dot, index) => {
      const { name, value, interval } = dot;
      const y = TOP + (index + 0.5) * step;
      return [
        text(room + 2, y + 4, fitted(name, room), END),
        interval?.every(Number.isFinite) &&
          segment(x(interval[0]), y, x(interval[1]), y, {
            stroke: BLUE,
            'stroke-width': 3,
            'stroke-opacity': 0.5,
            'stroke-linecap': 'round',
          }),
        Number.isFinite(value) && element('circle', { cx: x(value), cy: y, r: 4.5, fill: BLUE }, tooltip(spoken(dot))),
        text(WIDTH, y + 4, showMetric(value), { ...END, ...MUTED }),
      ];
    }),
    text((x.range()[0] + x.range()[1]) / 2, bottom + 34, axis, MIDDLE),
  ]);
}
