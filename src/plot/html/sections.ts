// The parts of the HTML report, which a page of one's own can also use.

import { allMetrics, metricTitle, prominentIn } from '../../metrics/catalogue.js';
import { checkOptions, oneOf } from '../../options/check.js';
import { type Block, heading, paragraph } from '../../render/blocks.js';
import {
  changesSection,
  comparisonBlocks,
  differenceSection,
  modelsByFoldSection,
  modelsByGroupSection,
  rankingSection,
  thresholdSection,
} from '../../render/comparison-sections.js';
import { foldSection, groupSection } from '../../render/group-sections.js';
import { classSection, headline, matrixSection, metricSection, noteSection } from '../../render/sections.js';
import { verdictInWords } from '../../render/verdict.js';
import { formatOf } from '../../report/format.js';
import { definedValue } from '../../report/gaps.js';
import type { Comparison, Report } from '../../report/types.js';
import { type Child, element, render } from '../markup.js';
import { cards } from './blocks.js';

const MAX_TABLE_ROWS = 100;
const MAX_TILES = 6;

function tiles(report: Report): Child {
  const { metrics, intervals } = report;
  const isRedundant = (name: string): boolean =>
    (name === 'f1' && 'fBeta' in metrics) || (name === 'microF1' && report.task !== 'multilabel');
  const shown = prominentIn('tiles').filter(({ name }) => name in metrics && !isRedundant(name));
  return element(
    'dl',
    { class: 'tiles' },
    shown
      .slice(0, MAX_TILES)
      .map(({ name, meaning }) =>
        element(
          'div',
          { class: 'card', 'data-metric': name, title: meaning },
          element('dt', {}, metricTitle(name) + (name === 'fBeta' ? ` (beta ${report.beta})` : '')),
          element('dd', {}, formatOf(name)(definedValue(report, name))),
          intervals?.[name] && element('dd', { class: 'interval' }, intervals[name].map(formatOf(name)).join(' to ')),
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

export const REPORT_SECTIONS = {
  headline: (report) => element('p', { class: 'headline' }, headline(report)),
  notes: (report) => cards(noteSection(report), 'notes'),
  summary: tiles,
  metrics: (report) => cards(metricSection(report).map(withMeanings), 'metrics'),
  classes: (report) => cards(classSection(report, MAX_TABLE_ROWS)),
  matrix: (report) => cards(matrixSection(report)),
  folds: (report) => cards(foldSection(report)),
  groups: (report) => cards(groupSection(report, MAX_TABLE_ROWS)),
} satisfies Record<string, (report: Report) => Child>;

export const COMPARISON_SECTIONS = {
  headline(comparison) {
    const [opening] = comparisonBlocks(comparison);
    return opening.kind === 'paragraph' && element('p', { class: 'headline' }, opening.text);
  },
  verdict: (comparison) => cards([heading('Verdict'), paragraph(verdictInWords(comparison))], 'verdict'),
  notes: (comparison) => cards(noteSection(comparison), 'notes'),
  models: (comparison) => cards(rankingSection(comparison)),
  thresholds: (comparison) => cards(thresholdSection(comparison)),
  differences: (comparison) => cards(differenceSection(comparison)),
  changes: (comparison) => cards(changesSection(comparison)),
  folds: (comparison) => cards(modelsByFoldSection(comparison)),
  groups: (comparison) => cards(modelsByGroupSection(comparison)),
} satisfies Record<string, (comparison: Comparison) => Child>;

export type SectionName = keyof typeof REPORT_SECTIONS;
export type ComparisonSectionName = keyof typeof COMPARISON_SECTIONS;

function part<Result>(sections: Record<string, (result: Result) => Child>, section: string, result: Result): string {
  checkOptions({ section: String(section) }, { section: oneOf(...Object.keys(sections)) });
  return render(sections[section](result));
}

/** One part of the HTML report, for a page that holds `htmlStyle`. Empty if the result has nothing for it. */
export function htmlSection(report: Report, section: SectionName): string;
export function htmlSection(comparison: Comparison, section: ComparisonSectionName): string;
export function htmlSection(result: Report | Comparison, section: string): string {
  return 'models' in result ? part(COMPARISON_SECTIONS, section, result) : part(REPORT_SECTIONS, section, result);
}
