// What all charts share. They use attributes and no style sheet, so they draw under any Content Security Policy.

import { AciertoError } from '../../errors/error.js';
import type { Wording } from '../../errors/wording.js';
import { say } from '../../errors/wording.js';
import type { Rules } from '../../options/check.js';
import { checkOptions, oneOf, rule } from '../../options/check.js';
import { type Attributes, type Child, element, type Markup } from '../markup.js';
import { shortened } from './abbreviate.js';

export interface ChartOptions {
  /** By default a chart is transparent and takes the page's text colour. The others paint their own background. */
  theme?: 'inherit' | 'light' | 'dark';
  title?: string;
}

export const textRule = /* @__PURE__ */ rule((value) => typeof value === 'string', 'text');

export const checkChartOptions = <O extends ChartOptions>(options: O, own: Rules = {}): O =>
  checkOptions(options, { theme: oneOf('inherit', 'light', 'dark'), title: textRule, ...own });

export const WIDTH = 400;
export const HEIGHT = 340;
/** Below the title and the subtitle. */
export const TOP = 50;

/** After Okabe and Ito, with the lightness evened out so that each shows on white and on near black. */
const PALETTE = ['#2a85d0', '#dd6b1b', '#0f9e78', '#cc79a7', '#c9a100', '#56b4e9', '#8b8f98'];
const DASHES = [undefined, '6 3', '2 3'];
export const [BLUE, ORANGE, , , , , GREY] = PALETTE;

export interface Pen {
  colour: string;
  dash?: string;
}

export const pen = (index: number): Pen => ({
  colour: PALETTE[index % PALETTE.length],
  dash: DASHES[Math.floor(index / PALETTE.length) % DASHES.length],
});

const THEMES = { light: { ink: '#1b2230', paper: '#ffffff' }, dark: { ink: '#e6e9ef', paper: '#171b22' } };

export const MUTED = { 'fill-opacity': 0.72 };
export const MIDDLE = { 'text-anchor': 'middle' };
export const END = { 'text-anchor': 'end' };
export const GRID = { stroke: 'currentColor', 'stroke-opacity': 0.1 };
export const GUIDE = { stroke: 'currentColor', 'stroke-opacity': 0.45, 'stroke-dasharray': '3 4' };

export const text = (x: number, y: number, content: Child, attributes: Attributes = {}): Markup =>
  element('text', { x, y, ...attributes }, content);

export const segment = (x1: number, y1: number, x2: number, y2: number, attributes: Attributes): Markup =>
  element('line', { x1, y1, x2, y2, ...attributes });

export const tooltip = (content: string): Markup => element('title', {}, content);

/** A name's short form, with the whole of it as a tooltip. */
export const labelled = (name: string, short: string): Child => (short === name ? name : [short, tooltip(name)]);

const fitted = (content: string, room: number): Child => labelled(content, shortened(content, room));

/** The room for a title, in the units of `textWidth`. */
export const TITLE_ROOM = 340;

export interface Figure {
  title: string;
  subtitle: string;
  /** What the chart shows, for those who cannot see it. */
  description: string;
  height?: number;
}

export function chart({ title, subtitle, description, height = HEIGHT }: Figure, options: ChartOptions, body: Child) {
  const theme = options.theme && options.theme !== 'inherit' ? THEMES[options.theme] : undefined;
  const [heading, margin] = [options.title ?? title, theme ? 16 : 0];
  const [width, fullHeight] = [WIDTH + 2 * margin, Math.ceil(height) + 2 * margin];
  return element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      viewBox: `${-margin} ${-margin} ${width} ${fullHeight}`,
      width,
      height: fullHeight,
      role: 'img',
      'aria-label': `${heading}. ${description}`,
      color: theme?.ink,
      fill: 'currentColor',
      'font-family': 'Inter, system-ui, sans-serif',
      'font-size': 12,
    },
    theme && element('rect', { x: -margin, y: -margin, width, height: fullHeight, fill: theme.paper }),
    text(0, 14, fitted(heading, TITLE_ROOM), { 'font-size': 14, 'font-weight': 600 }),
    text(0, 32, fitted(subtitle, WIDTH * 1.08), MUTED),
    body,
  ).source;
}

export const cannotDraw = (name: string, needs: Wording): AciertoError =>
  new AciertoError('incompatible', say`${name} needs ${needs}. chartsFor() gives the charts that a result can have.`);
