import { checkOptions, flag, rule } from '../../options/check.js';
import { OPTION_RULES } from '../../options/rules.js';
import { heading } from '../../render/blocks.js';
import { showLabel } from '../../report/format.js';
import type { Comparison, Report } from '../../report/types.js';
import { rankedModels } from '../../report/verdict.js';
import { abbreviations } from '../charts/abbreviate.js';
import { TITLE_ROOM, textRule } from '../charts/canvas.js';
import { confusionChart } from '../charts/confusion-chart.js';
import { chartsFor, type GalleryOptions } from '../charts/gallery.js';
import { type Child, element, Markup } from '../markup.js';
import { cards } from './blocks.js';
import { type PageHeader, page } from './page.js';
import { COMPARISON_SECTIONS, REPORT_SECTIONS } from './sections.js';

export interface HtmlOptions extends Omit<GalleryOptions, 'theme'>, Partial<PageHeader> {
  /** Sentences that say which requirements hold and which fail. They come first. */
  gates?: readonly string[];
}

const figures = (charts: string[]): Child =>
  charts.length > 0 &&
  element(
    'div',
    { class: 'charts' },
    charts.map((svg) => element('figure', { class: 'card' }, new Markup(svg))),
  );

function reportParts(report: Report, options: GalleryOptions): Child {
  const { notes, summary, metrics, folds, classes, matrix, groups } = REPORT_SECTIONS;
  const charts = () => figures(Object.values(chartsFor(report, options)));
  return [notes, summary, charts, metrics, folds, classes, matrix, groups].map((part) => part(report));
}

function comparisonParts(comparison: Comparison, options: GalleryOptions): Child {
  const { notes, verdict, models, thresholds, differences, changes, folds, groups } = COMPARISON_SECTIONS;
  const names = rankedModels(comparison).filter((name) => comparison.models[name].confusions);
  const matrices = abbreviations(names.map(showLabel), TITLE_ROOM).map((title, index) =>
    confusionChart(comparison.models[names[index]], { title, normalize: options.normalize }),
  );
  const charts = () => figures([...Object.values(chartsFor(comparison, options)), ...matrices]);
  return [verdict, notes, models, charts, thresholds, differences, changes, folds, groups].map((part) =>
    part(comparison),
  );
}

const areSentences = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** One self-contained page. */
export function htmlReport(result: Report | Comparison, options: HtmlOptions = {}): string {
  const { beta, costs } = OPTION_RULES;
  const gatesRule = rule(areSentences, 'an array of sentences');
  checkOptions(options, { title: textRule, subtitle: textRule, gates: gatesRule, normalize: flag, beta, costs });
  const {
    title = 'models' in result ? 'Model comparison' : 'Classifier report',
    subtitle,
    gates = [],
    ...chartOptions
  } = options;
  const [headline, parts] =
    'models' in result
      ? [COMPARISON_SECTIONS.headline(result), comparisonParts(result, chartOptions)]
      : [REPORT_SECTIONS.headline(result), reportParts(result, chartOptions)];
  const gateCard = gates.length > 0 && cards([heading('Gates'), { kind: 'list', items: [...gates] }], 'gates');
  return page({ title, subtitle }, [gateCard, parts], headline);
}
