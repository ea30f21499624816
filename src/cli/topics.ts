// What `acierto help TOPIC` prints.

import { USUAL_NAMES } from '../files/schema/names.js';
import { listMetrics } from '../metrics/catalogue.js';
import { heading } from '../render/blocks.js';
import { toText } from '../render/text.js';

function metricsHelp(): string {
  const metrics = listMetrics();
  return toText(
    [...new Set(metrics.map(({ needs }) => needs))].flatMap((needs) => [
      heading(`With ${needs}`),
      {
        kind: 'list',
        items: metrics
          .filter((metric) => metric.needs === needs)
          .map(({ name, meaning, better }) => `${name}: ${meaning}${better === 'lower' ? ' (lower is better)' : ''}`),
      },
    ]),
  );
}

function columnsHelp(): string {
  const ways = [
    'By name, in any letter case: --truth diagnosis',
    "By number, from 1: --scores '#3'",
    "By a path into nested values: --predicted 'output[0].label'",
    "Several, with commas or a pattern: --scores cat,dog,eel or --scores 'prob_*'",
    'With no data file, as FILE or FILE:COLUMN: --truth key.csv:y --predicted entry.csv:y',
  ];
  return toText([
    heading('Naming columns'),
    { kind: 'list', items: ways },
    heading('Names that need no flag'),
    { kind: 'list', items: Object.entries(USUAL_NAMES).map(([role, names]) => `--${role}: ${names.join(', ')}`) },
  ]);
}

export const TOPICS: ReadonlyMap<string, () => string> = new Map([
  ['columns', columnsHelp],
  ['metrics', metricsHelp],
]);
