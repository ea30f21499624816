import { checkOptions, flag } from '../../options/check.js';
import { OPTION_RULES } from '../../options/rules.js';
import { heading, paragraph } from '../../render/blocks.js';
import {
  changesSection,
  comparisonBlocks,
  differenceSection,
  modelsByFoldSection,
  modelsByGroupSection,
  rankingSection,
  thresholdSection,
} from '../../render/comparison-sections.js';
import { noteSection } from '../../render/sections.js';
import { verdictInWords } from '../../render/verdict.js';
import { showLabel } from '../../report/format.js';
import type { Comparison, Report } from '../../report/types.js';
import { rankedModels } from '../../report/verdict.js';
import { textRule } from '../charts/canvas.js';
import { confusionChart } from '../charts/confusion-chart.js';
import { chartsFor, type GalleryOptions } from '../charts/gallery.js';
import { type Child, element, Markup, render } from '../markup.js';
import { cards } from './blocks.js';
import { SECTIONS } from './sections.js';
import { htmlStyle } from './style.js';

export interface HtmlOptions extends Omit<GalleryOptions, 'theme'> {
  title?: string;
  /** A line under the title, such as the file and the columns used. */
  subtitle?: string;
}

/** The policy makes the browser hold the page to loading and running nothing. */
const HEAD = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body { margin: 0; } @page { margin: 14mm; }${htmlStyle}</style>`;

const figures = (charts: string[]): Child =>
  charts.length > 0 &&
  element(
    'div',
    { class: 'charts' },
    charts.map((svg) => element('figure', { class: 'card' }, new Markup(svg))),
  );

interface Body {
  lead: Child;
  parts: Child;
}

function reportBody(report: Report, options: GalleryOptions): Body {
  const { headline, notes, summary, metrics, folds, classes, matrix, groups } = SECTIONS;
  const charts = () => figures(Object.values(chartsFor(report, options)));
  return {
    lead: headline(report),
    parts: [notes, summary, charts, metrics, folds, classes, matrix, groups].map((part) => part(report)),
  };
}

function comparisonBody(comparison: Comparison, options: GalleryOptions): Body {
  const matrices = rankedModels(comparison)
    .filter((name) => comparison.models[name].confusions)
    .map((name) => confusionChart(comparison.models[name], { title: showLabel(name), normalize: options.normalize }));
  const [opening] = comparisonBlocks(comparison);
  return {
    lead: opening.kind === 'paragraph' && element('p', { class: 'headline' }, opening.text),
    parts: [
      cards(noteSection(comparison), 'notes'),
      cards([heading('Verdict'), paragraph(verdictInWords(comparison)), ...rankingSection(comparison)]),
      figures([...Object.values(chartsFor(comparison, options)), ...matrices]),
      cards([
        ...thresholdSection(comparison),
        ...differenceSection(comparison),
        ...changesSection(comparison),
        ...modelsByFoldSection(comparison),
        ...modelsByGroupSection(comparison),
      ]),
    ],
  };
}

/** One self-contained page, with the notes first. */
export function htmlReport(result: Report | Comparison, options: HtmlOptions = {}): string {
  const { beta, costs } = OPTION_RULES;
  checkOptions(options, { title: textRule, subtitle: textRule, normalize: flag, beta, costs });
  const { title = 'models' in result ? 'Model comparison' : 'Classifier report', subtitle, ...chartOptions } = options;
  const { lead, parts } = 'models' in result ? comparisonBody(result, chartOptions) : reportBody(result, chartOptions);
  const page = element(
    'main',
    { class: 'page stack' },
    element('header', {}, element('h1', {}, title), subtitle && element('p', { class: 'headline' }, subtitle), lead),
    parts,
    element('footer', {}, 'Made with acierto.'),
  );
  return `<!doctype html>
<html lang="en" class="acierto">
<head>
${HEAD}
${render(element('title', {}, title))}
</head>
<body>${render(page)}</body>
</html>
`;
}
