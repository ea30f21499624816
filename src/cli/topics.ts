// What `acierto help TOPIC` prints.

import type { Option } from 'commander';
import { USUAL_NAMES } from '../files/schema/names.js';
import { listMetrics } from '../metrics/catalogue.js';
import { heading, paragraph } from '../render/blocks.js';
import { toText } from '../render/text.js';
import { type CommandSpec, listFlags, parserFor } from './command.js';

export function metricsHelp(): string {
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

function gatesHelp(): string {
  const items = [
    "'f1>=0.9' bounds a metric, with >=, <=, >, < or =. Repeat the flag for each gate.",
    "'recall.low>=0.6' and 'fpr.high<=0.1' bound an end of its interval.",
    "'change.rocAuc>=0' and 'change.rocAuc.low>=-0.01' bound a model less the --baseline of acierto compare.",
    'A gate fails where its metric is 0/0, or has no interval. The exit status is then 1.',
  ];
  return toText([heading('Writing a gate'), { kind: 'list', items }]);
}

/** What a topic says after its flags. */
const MORE: Record<string, (() => string) | undefined> = {
  columns: columnsHelp,
  metrics: metricsHelp,
  gates: gatesHelp,
};

/** Each heading that flags stand under is a topic, named by its first word. `flags` has them all. */
export function topicsOf(commands: readonly CommandSpec[]): Map<string, () => string> {
  const headings = new Map<string, Option[]>();
  for (const option of commands.flatMap((spec) => parserFor(spec, () => {}).options)) {
    const { helpGroupHeading: title, hidden, flags } = option;
    if (title === undefined || hidden) continue;
    const listed = headings.get(title) ?? [];
    if (!listed.some((other) => other.flags === flags)) headings.set(title, [...listed, option]);
  }
  const lists = Array.from(headings, ([title, options]) => ({
    name: title.toLowerCase().split(/\W/)[0],
    text: `${listFlags(title, options)}\n`,
  }));
  const topics = new Map(lists.map(({ name, text }) => [name, () => [text, MORE[name]?.() ?? []].flat().join('\n')]));
  return topics.set('flags', () => lists.map(({ text }) => text).join('\n'));
}

export const moreHelp = (topics: Iterable<string>): string =>
  toText([paragraph(`More help: acierto help TOPIC, one of ${[...topics].join(', ')}.`)]);
