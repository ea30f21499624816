import { checkOptions, flag, OPTION_RULES } from '../columns/options.js';
import type { Report } from '../report/types.js';
import { textRule } from './canvas.js';
import { chartsFor, type GalleryOptions } from './gallery.js';
import { SECTIONS } from './html-sections.js';
import { htmlStyle } from './html-style.js';
import { type Child, element, Markup, render } from './markup.js';

export interface HtmlOptions extends Omit<GalleryOptions, 'theme'> {
  title?: string;
  /** A line under the title, such as the file and the columns used. */
  subtitle?: string;
}

/** The policy makes the browser hold the page to loading and running nothing. */
const HEAD = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body { margin: 0; }${htmlStyle}</style>`;

function gallery(result: Report, options: GalleryOptions): Child {
  const figures = Object.values(chartsFor(result, options)).map((svg) =>
    element('figure', { class: 'card' }, new Markup(svg)),
  );
  return element('div', { class: 'charts' }, figures);
}

/** One self-contained page, with the notes first. */
export function htmlReport(result: Report, options: HtmlOptions = {}): string {
  const { beta, costs } = OPTION_RULES;
  checkOptions(options, { title: textRule, subtitle: textRule, normalize: flag, beta, costs });
  const { title = 'Classifier report', subtitle, ...chartOptions } = options;
  const { headline, notes, summary, metrics, classes, matrix, groups } = SECTIONS;
  const page = element(
    'main',
    { class: 'page stack' },
    element(
      'header',
      {},
      element('h1', {}, title),
      subtitle && element('p', { class: 'headline' }, subtitle),
      headline(result),
    ),
    [
      notes(result),
      summary(result),
      gallery(result, chartOptions),
      metrics(result),
      classes(result),
      matrix(result),
      groups(result),
    ],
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
