// The parts of the HTML report, which a page of one's own can also use.

import { checkOptions, oneOf } from '../columns/options.js';
import { allMetrics } from '../metrics/catalogue.js';
import type { Block } from '../report/blocks.js';
import { showAmount, showMetric } from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import {
  classSection,
  groupSection,
  headline,
  matrixSection,
  metricSection,
  noteSection,
  showInterval,
} from '../report/sections.js';
import type { Report } from '../report/types.js';
import { cards } from './html-blocks.js';
import { type Child, element, render } from './markup.js';

const MAX_TABLE_ROWS = 100;
const MAX_TILES = 6;

/** The first few of these that a report has lead the page. */
const TILES = {
  precision: 'Precision',
  recall: 'Recall',
  fBeta: 'F-beta',
  f1: 'F1',
  cost: 'Total cost',
  rocAuc: 'ROC AUC',
  averagePrecision: 'Average precision',
  accuracy: 'Accuracy',
  macroF1: 'Macro F1',
  balancedAccuracy: 'Balanced accuracy',
  mcc: 'MCC',
  macroRocAuc: 'Macro ROC AUC',
  macroAveragePrecision: 'Macro AP',
  microF1: 'Micro F1',
  hammingLoss: 'Hamming loss',
  ece: 'Calibration error',
};

function tiles(report: Report): Child {
  const { metrics, intervals } = report;
  const shown = Object.entries(TILES).filter(([name]) => name in metrics && !(name === 'f1' && 'fBeta' in metrics));
  return element(
    'dl',
    { class: 'tiles' },
    shown
      .slice(0, MAX_TILES)
      .map(([name, title]) =>
        element(
          'div',
          { class: 'card', 'data-metric': name, title: allMetrics().get(name)?.meaning },
          element('dt', {}, title),
          element('dd', {}, (name === 'cost' ? showAmount : showMetric)(definedValue(report, name))),
          intervals?.[name] && element('dd', { class: 'interval' }, showInterval(intervals[name])),
        ),
      ),
  );
}

/** A page has the room to say what each metric is. */
function withMeanings(block: Block): Block {
  if (block.kind !== 'table') return block;
  const rows = block.rows.map((row) => [...row, allMetrics().get(row[0])?.meaning ?? '']);
  return { ...block, header: [...block.header, 'meaning'], rows, textColumns: [block.header.length] };
}

export const SECTIONS = {
  headline: (report) => element('p', { class: 'headline' }, headline(report)),
  notes: (report) => cards(noteSection(report), 'notes'),
  summary: tiles,
  metrics: (report) => cards(metricSection(report).map(withMeanings), 'metrics'),
  classes: (report) => cards(classSection(report, MAX_TABLE_ROWS)),
  matrix: (report) => cards(matrixSection(report)),
  groups: (report) => cards(groupSection(report, MAX_TABLE_ROWS)),
} satisfies Record<string, (report: Report) => Child>;

export type SectionName = keyof typeof SECTIONS;

/** One part of the HTML report, for a page that holds `htmlStyle`. Empty if the report has nothing for it. */
export function htmlSection(report: Report, section: SectionName): string {
  checkOptions({ section: String(section) }, { section: oneOf(...Object.keys(SECTIONS)) });
  return render(SECTIONS[section](report));
}
