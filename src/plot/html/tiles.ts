// The few numbers that lead a page.

import { findMetric, metricTitle, prominentIn } from '../../metrics/catalogue.js';
import { formatOf } from '../../report/format.js';
import { definedValue } from '../../report/gaps.js';
import type { Report } from '../../report/types.js';
import { type Child, element } from '../markup.js';

const MAX_TILES = 6;

/** The metrics that tagging and segmentation are judged by, under the names that they have there. */
export function ownMetrics(report: Report): Record<string, string> {
  if (report.spans)
    return {
      microF1: 'Entity F1',
      microPrecision: 'Entity precision',
      microRecall: 'Entity recall',
      accuracy: 'Token accuracy',
    };
  if (!report.elementwise) return {};
  return 'jaccard' in report.metrics
    ? { jaccard: 'IoU', f1: 'Dice (F1)' }
    : { macroJaccard: 'Mean IoU', macroF1: 'Mean Dice (F1)' };
}

export function tiles(report: Report): Child {
  const { metrics, intervals, beta } = report;
  const isRedundant = (name: string): boolean =>
    (name === 'f1' && 'fBeta' in metrics) || (name === 'microF1' && report.task !== 'multilabel');
  const own = ownMetrics(report);
  const titles: Record<string, string> = {
    fBeta: `F-beta (beta ${beta})`,
    macroFBeta: `Macro F-beta (beta ${beta})`,
    ...own,
  };
  const usual = prominentIn('tiles')
    .map(({ name }) => (name === 'macroF1' && 'macroFBeta' in metrics ? 'macroFBeta' : name))
    .filter((name) => !isRedundant(name));
  const shown = [...new Set([...Object.keys(own), ...usual])].filter((name) => name in metrics).slice(0, MAX_TILES);
  return element(
    'dl',
    { class: 'tiles' },
    shown.map((name) =>
      element(
        'div',
        { class: 'card', 'data-metric': name, title: findMetric(name).meaning },
        element('dt', {}, titles[name] ?? metricTitle(name)),
        element('dd', {}, formatOf(name)(definedValue(report, name))),
        intervals?.[name] && element('dd', { class: 'interval' }, intervals[name].map(formatOf(name)).join(' to ')),
      ),
    ),
  );
}
