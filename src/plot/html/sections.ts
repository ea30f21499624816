// The parts of the HTML report, which a page of one's own can also use.

import { spoken, type Wording } from '../../errors/wording.js';
import { allMetrics } from '../../metrics/catalogue.js';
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
import { classSection, headline, matrixSection, metricSection } from '../../render/sections.js';
import { verdictInWords } from '../../render/verdict.js';
import { showPercent } from '../../report/format.js';
import type { Comparison, Report } from '../../report/types.js';
import { listedGroups } from '../../report/weakness.js';
import { type Child, element, render } from '../markup.js';
import { card, cards, list } from './blocks.js';
import { ownMetrics, tiles } from './tiles.js';

const MAX_TABLE_ROWS = 100;

const headlineOf = (text: string, { intervals, level = 0.95 }: Report): Child =>
  element('p', { class: 'headline' }, text, intervals && `, with ${showPercent(level)} intervals`);

/** The options that a note mentions become code. */
function prose(wording: Wording): Child {
  if (typeof wording === 'string') return wording;
  return 'option' in wording ? element('code', {}, spoken(wording).slice(1, -1)) : wording.map(prose);
}

const notesOf = ({ notes }: Report | Comparison): Child =>
  notes.length > 0 &&
  card('notes', element('h2', {}, 'Notes'), list(notes.map(({ message, wording = message }) => prose(wording))));

function groupsOf(report: Report): Child {
  const { groups } = listedGroups(report, MAX_TABLE_ROWS);
  const rowData = groups.map((group) => ({ 'data-group': report.groups?.indexOf(group) }));
  return cards(groupSection(report, MAX_TABLE_ROWS), '', rowData);
}

function metricsOf(report: Report): Child {
  const also = [...Object.keys(ownMetrics(report)), 'maxCalibrationError', 'netBenefit'];
  return cards(metricSection(report, also).map(withMeanings), 'metrics');
}

/** A page has the room to say what each metric is. */
function withMeanings(block: Block): Block {
  if (block.kind !== 'table') return block;
  const rows = block.rows.map((row) => [...row, allMetrics().get(row[0])?.meaning ?? '']);
  return { ...block, header: [...block.header, 'meaning'], rows, textColumns: [block.header.length] };
}

export const REPORT_SECTIONS = {
  headline: (report) => headlineOf(headline(report), report),
  notes: notesOf,
  summary: tiles,
  metrics: metricsOf,
  classes: (report) => cards(classSection(report, MAX_TABLE_ROWS)),
  matrix: (report) => cards(matrixSection(report)),
  folds: (report) => cards(foldSection(report)),
  groups: groupsOf,
} satisfies Record<string, (report: Report) => Child>;

export const COMPARISON_SECTIONS = {
  headline(comparison) {
    const [opening] = comparisonBlocks(comparison);
    return opening.kind === 'paragraph' && headlineOf(opening.text, Object.values(comparison.models)[0]);
  },
  verdict: (comparison) => cards([heading('Verdict'), paragraph(verdictInWords(comparison))], 'verdict'),
  notes: notesOf,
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
