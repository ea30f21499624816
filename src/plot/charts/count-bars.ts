// What stands in for a confusion matrix where there is none to draw.

import { plural, showAmount, showLabel, showMetric, showPercent } from '../../report/format.js';
import type { Report } from '../../report/types.js';
import { element } from '../markup.js';
import { abbreviations, textWidth } from './abbreviate.js';
import {
  BLUE,
  type ChartOptions,
  chart,
  END,
  GREY,
  HEIGHT,
  labelled,
  MIDDLE,
  MUTED,
  ORANGE,
  TOP,
  text,
  tooltip,
  WIDTH,
} from './canvas.js';
import { layOutLegend } from './plane.js';

const MAX_BARS = 12;
export const NO_ANSWER = 'no answer';

/** The commonest mistakes, with classes as indexes into `labels`. No answer is one more class. */
function mistakesOf({ labels, classes, confusions = [] }: Report) {
  return [
    ...confusions.map(({ truth, predicted, count }) => ({
      truth: labels.indexOf(truth),
      predicted: labels.indexOf(predicted),
      count,
    })),
    ...classes.map(({ unanswered = 0 }, truth) => ({ truth, predicted: labels.length, count: unanswered })),
  ]
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_BARS);
}

const nameAt = ({ labels }: Report, index: number): string =>
  index < labels.length ? showLabel(labels[index]) : NO_ANSWER;

export function describeMistakes(report: Report): string {
  const mistakes = mistakesOf(report)
    .slice(0, 3)
    .map(({ truth, predicted, count }) => {
      const outcome = predicted < report.labels.length ? `taken for ${nameAt(report, predicted)}` : 'left unanswered';
      return `${nameAt(report, truth)} ${outcome} (${showAmount(count)})`;
    });
  return `${showPercent(report.metrics.accuracy)} right.${mistakes.length > 0 ? ` Commonest mistakes: ${mistakes.join(', ')}.` : ''}`;
}

/** By which a page tells what was clicked. No answer has no `data-predicted`. */
export const cellData = ({ labels }: Report, truth: number, predicted: number) => ({
  'data-truth': truth,
  'data-predicted': predicted < labels.length && predicted,
});

/** Among hundreds of classes a cell is under a pixel, and what a reader looks for is the worst pairs. */
export function mistakeBars(report: Report, normalize: boolean, options: ChartOptions): string {
  const mistakes = mistakesOf(report);
  const names = mistakes.flatMap(({ truth, predicted }) => [nameAt(report, truth), nameAt(report, predicted)]);
  const shorts = abbreviations(names, 100);
  const bars = mistakes.map(({ truth, predicted, count }, index) => {
    const [name, short] = [names, shorts].map((all) => `${all[2 * index]} → ${all[2 * index + 1]}`);
    return { truth, predicted, name, short, value: normalize ? count / report.classes[truth].support : count };
  });
  const left = 14 + Math.max(0, ...bars.map(({ short }) => textWidth(short)));
  const unit = (WIDTH - left - 64) / Math.max(...bars.map(({ value }) => value));
  const figure = {
    title: 'Commonest mistakes',
    subtitle: `Truth → predicted, among ${plural(report.labels.length, 'class', 'classes')}`,
    description: describeMistakes(report),
  };
  return chart(figure, options, [
    bars.length === 0 && text(WIDTH / 2, HEIGHT / 2, 'No mistakes', MIDDLE),
    bars.map(({ truth, predicted, name, short, value }, index) => {
      const y = TOP + index * 24;
      return element(
        'g',
        cellData(report, truth, predicted),
        text(left - 8, y + 13, labelled(name, short), END),
        element('rect', { x: left, y: y + 1, width: value * unit, height: 16, rx: 2, fill: ORANGE }),
        text(left + value * unit + 6, y + 13, (normalize ? showPercent : showAmount)(value), MUTED),
      );
    }),
  ]);
}

const ENTITY_OUTCOMES = [
  { key: 'tp', name: 'Found', colour: BLUE },
  { key: 'fn', name: 'Missed', colour: ORANGE },
  { key: 'fp', name: 'Spurious', colour: GREY },
] as const;

/** Most wrong entities have the wrong extent, and so are in no cell of a matrix of types. */
export function entityBars({ classes, metrics }: Report, options: ChartOptions): string {
  const rows = classes.toSorted((a, b) => b.fn + b.fp - (a.fn + a.fp)).slice(0, MAX_BARS);
  const names = rows.map(({ label }) => showLabel(label));
  const shorts = abbreviations(names, 110);
  const left = 10 + Math.max(0, ...shorts.map(textWidth));
  const unit = (WIDTH - left) / (Math.max(0, ...rows.map(({ tp, fn, fp }) => tp + fn + fp)) || 1);
  const step = (HEIGHT - TOP - 26) / Math.max(rows.length, 4);
  const totals = ENTITY_OUTCOMES.map(({ key, ...entry }) => ({
    ...entry,
    value: showAmount(classes.reduce((sum, row) => sum + row[key], 0)),
  }));
  const figure = {
    title: 'Whole entities',
    subtitle: `F1 ${showMetric(metrics.microF1)} · types with most mistakes first`,
    description: `${totals.map(({ name, value }) => `${name} ${value}`).join(', ')}.`,
  };
  return chart(figure, options, [
    rows.map((row, index) => {
      const [y, height] = [TOP + (index + 0.5) * step, Math.min(24, step - 6)];
      let x = left;
      const parts = ENTITY_OUTCOMES.map(({ key, name, colour }) => {
        const box = { x, y: y - height / 2, width: row[key] * unit, height, fill: colour };
        x += box.width;
        return element('rect', box, tooltip(`${names[index]}: ${showAmount(row[key])} ${name.toLowerCase()}`));
      });
      return [text(left - 8, y + 4, labelled(names[index], shorts[index]), END), parts];
    }),
    element('g', { transform: `translate(0 ${HEIGHT - 6})` }, layOutLegend(totals).marks),
  ]);
}
