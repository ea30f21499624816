import type { Report } from 'acierto';
import { chartsFor, type GalleryOptions, htmlSection } from 'acierto/plot';
import { byId, draw } from './dom.js';

const SECTIONS = ['headline', 'summary', 'notes', 'classes', 'groups', 'metrics'] as const;
const figures = new Map<string, HTMLElement>();

function figureFor(name: string): HTMLElement {
  const figure = figures.get(name) ?? Object.assign(document.createElement('figure'), { className: 'card' });
  figure.dataset.chart = name;
  figures.set(name, figure);
  return figure;
}

/** Until `isSettled`, the groups and notes are those of an earlier threshold, and are dimmed. */
export function showResults(report: Report, options: GalleryOptions, isSettled: boolean): void {
  for (const section of SECTIONS) draw(byId(section), htmlSection(report, section));
  const shown = Object.entries(chartsFor(report, options)).map(([name, svg]) => {
    draw(figureFor(name), svg);
    return figureFor(name);
  });
  const { children } = byId('charts');
  if (children.length !== shown.length || shown.some((figure, index) => figure !== children[index]))
    byId('charts').replaceChildren(...shown);
  byId('results').ariaBusy = String(!isSettled);
  byId('results').dataset.threshold = String(report.threshold);
}
