import { flag } from '../../options/check.js';
import { showAmount, showLabel, showPercent } from '../../report/format.js';
import type { Report } from '../../report/types.js';
import { type Child, element } from '../markup.js';
import { abbreviations, textWidth } from './abbreviate.js';
import {
  type ChartOptions,
  cannotDraw,
  chart,
  checkChartOptions,
  END,
  GRID,
  HEIGHT,
  labelled,
  MIDDLE,
  MUTED,
  TOP,
  text,
  tooltip,
  WIDTH,
} from './canvas.js';
import { cellData, describeMistakes, entityBars, mistakeBars, NO_ANSWER } from './count-bars.js';

export interface ConfusionChartOptions extends ChartOptions {
  /** Prints each cell's share of its true class in place of its count. */
  normalize?: boolean;
}

/** The most classes for which cells hold a number, every class is named, and a heat map is drawn at all. */
const MOST = { numbered: 12, named: 30, mapped: 100 };
/** Dark enough for white text. */
const [RIGHT, WRONG] = ['#1b6cb5', '#bf4f0c'];
const OUTCOMES = ['true negative', 'false positive', 'false negative', 'true positive'];

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The square root keeps rare mistakes visible beside a strong diagonal. */
const shade = (share: number): number => (share > 0 ? 0.05 + 0.95 * Math.sqrt(share) : 0);

const compact = (count: number): string =>
  count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 2 });

interface Grid {
  left: number;
  cellWidth: number;
  cellHeight: number;
}

function labelledCells(report: Report, matrix: number[][], grid: Grid, normalize: boolean): Child {
  const { labels, positive } = report;
  const names = [...labels.map(showLabel), NO_ANSWER];
  const { left, cellWidth, cellHeight } = grid;
  const size = labels.length;
  const gap = size <= 4 ? 3 : 1;
  const fontSize = size <= 2 ? 20 : size <= 5 ? 13 : size <= 8 ? 11 : 9.5;
  const positiveAt = size === 2 && positive !== undefined ? labels.indexOf(positive) : -1;
  const fits = (content: string): boolean => (textWidth(content) * fontSize) / 12 <= cellWidth;
  return matrix.map((counts, truth) => {
    const support = sum(counts);
    return counts.map((count, predicted) => {
      if (count === 0 && size > 4) return false;
      const share = count / support || 0;
      const [x, y] = [left + predicted * cellWidth, TOP + truth * cellHeight];
      const full = normalize ? showPercent(share) : showAmount(count);
      const short = (): string => (normalize ? `${Math.round(share * 100)}%` : compact(count));
      const ink = { ...MIDDLE, fill: shade(share) > 0.8 && '#fff' };
      const [middleX, middleY] = [x + cellWidth / 2, y + cellHeight / 2];
      const box = { x: x + gap / 2, y: y + gap / 2, width: cellWidth - gap, height: cellHeight - gap, rx: gap + 1 };
      const outcome =
        positiveAt >= 0 && predicted < size && OUTCOMES[2 * +(truth === positiveAt) + +(predicted === positiveAt)];
      const detail = [normalize ? showAmount(count) : showPercent(share), outcome].filter((part) => part !== false);
      return element(
        'g',
        cellData(report, truth, predicted),
        tooltip(`${names[truth]} → ${names[predicted]}: ${showAmount(count)} (${showPercent(share)})`),
        element('rect', { ...box, fill: truth === predicted ? RIGHT : WRONG, 'fill-opacity': shade(share) || 0.03 }),
        size <= MOST.numbered &&
          text(middleX, middleY + (size === 2 ? 0 : fontSize * 0.36), fits(full) ? full : short(), {
            ...ink,
            'font-size': fontSize,
            'font-weight': size <= 2 && 600,
          }),
        size === 2 &&
          detail.map((line, at) => text(middleX, middleY + 19 + at * 14, line, { ...ink, 'font-size': 11 })),
      );
    });
  });
}

/** One path for each shade, in units of a cell, which keeps 10,000 cells small. */
function plainCells(matrix: number[][], { left, cellWidth, cellHeight }: Grid): Child {
  const paths = new Map<string, string>();
  matrix.forEach((counts, truth) => {
    const support = sum(counts);
    counts.forEach((count, predicted) => {
      if (count === 0) return;
      const key = `${truth === predicted ? RIGHT : WRONG} ${Math.ceil(shade(count / support) * 10) / 10}`;
      paths.set(key, `${paths.get(key) ?? ''}M${predicted} ${truth}h1`);
    });
  });
  const strokes = Array.from(paths, ([key, d]) => {
    const [stroke, opacity] = key.split(' ');
    return element('path', { d, stroke, 'stroke-opacity': opacity });
  });
  return element(
    'g',
    { transform: `translate(${left} ${TOP + cellHeight / 2}) scale(${cellWidth} ${cellHeight})` },
    strokes,
  );
}

function heatMap(report: Report, matrix: number[][], options: ConfusionChartOptions): string {
  const size = matrix.length;
  const every = size <= MOST.named ? 1 : Math.ceil(size / 20);
  const columns = matrix[0].length;
  const shown = [...Array(columns).keys()].filter((index) =>
    index < size ? index % every === 0 && (columns === size || index + every <= size) : true,
  );
  const names = shown.map((index) => (index < size ? showLabel(report.labels[index]) : NO_ANSWER));
  const fontSize = size <= MOST.numbered ? 12 : 9;
  const shorts = abbreviations(names, size <= MOST.numbered ? 96 : 124);
  const room = Math.max(...shorts.map(textWidth));
  const extent = (room * fontSize) / 12;
  const left = 28 + extent;
  const cellWidth = (WIDTH - left - 1) / columns;
  const isTurned = extent > cellWidth * every - 2;
  const below = isTurned ? extent * 0.75 + 34 : 40;
  const bottom = Math.max(HEIGHT - below, TOP + Math.min(size * 22, 310));
  const grid = { left, cellWidth, cellHeight: (bottom - TOP) / size };
  const figure = {
    title: 'Confusion matrix',
    subtitle:
      options.normalize || size > MOST.numbered
        ? 'Shaded by share of the true class'
        : 'Counts, shaded by share of the true class',
    description: describeMistakes(report),
    height: bottom + below,
  };
  return chart(figure, options, [
    size > 4 &&
      element('rect', { x: left, y: TOP, width: cellWidth * columns, height: bottom - TOP, fill: 'none', ...GRID }),
    size <= MOST.named ? labelledCells(report, matrix, grid, !!options.normalize) : plainCells(matrix, grid),
    element(
      'g',
      { ...MUTED, 'font-size': fontSize },
      shown.map((index, at) => {
        const [x, label] = [left + (index + 0.5) * cellWidth, labelled(names[at], shorts[at])];
        return [
          index < size && text(left - 6, TOP + (index + 0.5) * grid.cellHeight + fontSize * 0.36, label, END),
          isTurned
            ? text(0, 0, label, {
                ...END,
                transform: `translate(${(x + 3).toFixed(1)} ${Math.round(bottom) + 11}) rotate(-45)`,
              })
            : text(x, bottom + 16, label, MIDDLE),
        ];
      }),
    ),
    text((left + WIDTH) / 2, bottom + below - 6, 'Predicted', MIDDLE),
    text(-(TOP + bottom) / 2, 11, 'Truth', { ...MIDDLE, transform: 'rotate(-90)' }),
  ]);
}

/** A heat map with truth down the side. Past 100 classes, bars of the commonest mistakes; for spans, of whole entities. */
export function confusionChart(report: Report, options: ConfusionChartOptions = {}): string {
  checkChartOptions(options, { normalize: flag });
  if (!report.confusions) throw cannotDraw('confusionChart', 'a report with one predicted label a row');
  if (report.spans) return entityBars(report, options);
  const { matrix, classes } = report;
  if (!matrix || matrix.length > MOST.mapped) return mistakeBars(report, !!options.normalize, options);
  const withUnanswered = matrix.map((counts, truth) => counts.concat(classes[truth].unanswered ?? []));
  return heatMap(report, withUnanswered, options);
}
