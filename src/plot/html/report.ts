import { checkOptions, flag } from '../../options/check.js';
import { OPTION_RULES } from '../../options/rules.js';
import { showLabel } from '../../report/format.js';
import type { Comparison, Report } from '../../report/types.js';
import { rankedModels } from '../../report/verdict.js';
import { textRule } from '../charts/canvas.js';
import { confusionChart } from '../charts/confusion-chart.js';
import { chartsFor, type GalleryOptions } from '../charts/gallery.js';
import { type Child, element, Markup } from '../markup.js';
import { type PageHeader, page } from './page.js';
import { COMPARISON_SECTIONS, REPORT_SECTIONS } from './sections.js';

export interface HtmlOptions extends Omit<GalleryOptions, 'theme'>, Partial<PageHeader> {}

const figures = (charts: string[]): Child =>
  charts.length > 0 &&
  element(
    'div',
    { class: 'charts' },
    charts.map((svg) => element('figure', { class: 'card' }, new Markup(svg))),
  );

function reportPage(report: Report, header: PageHeader, options: GalleryOptions): string {
  const { headline, notes, summary, metrics, folds, classes, matrix, groups } = REPORT_SECTIONS;
  const charts = () => figures(Object.values(chartsFor(report, options)));
  const parts = [notes, summary, charts, metrics, folds, classes, matrix, groups].map((part) => part(report));
  return page(header, parts, headline(report));
}

function comparisonPage(comparison: Comparison, header: PageHeader, options: GalleryOptions): string {
  const { headline, notes, verdict, models, thresholds, differences, changes, folds, groups } = COMPARISON_SECTIONS;
  const matrices = rankedModels(comparison)
    .filter((name) => comparison.models[name].confusions)
    .map((name) => confusionChart(comparison.models[name], { title: showLabel(name), normalize: options.normalize }));
  const charts = () => figures([...Object.values(chartsFor(comparison, options)), ...matrices]);
  const parts = [verdict, notes, models, charts, thresholds, differences, changes, folds, groups];
  return page(
    header,
    parts.map((part) => part(comparison)),
    headline(comparison),
  );
}

/** One self-contained page. */
export function htmlReport(result: Report | Comparison, options: HtmlOptions = {}): string {
  const { beta, costs } = OPTION_RULES;
  checkOptions(options, { title: textRule, subtitle: textRule, normalize: flag, beta, costs });
  const { title, subtitle, ...chartOptions } = options;
  return 'models' in result
    ? comparisonPage(result, { title: title ?? 'Model comparison', subtitle }, chartOptions)
    : reportPage(result, { title: title ?? 'Classifier report', subtitle }, chartOptions);
}
