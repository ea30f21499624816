import { listMetrics } from '../metrics/catalogue.js';
import { heading } from '../render/blocks.js';
import { toText } from '../render/text.js';

export const EVALUATE_HELP = `
Files are CSV, TSV, JSON Lines, JSON, Parquet, Arrow, Feather or .npy, gzipped or not. Several
files or a folder are one data set, and - is standard input. Columns with usual names (truth,
y_true, label; predicted, y_pred; score, probability) need no flags.

Examples:
  acierto predictions.csv
  acierto run.csv --truth diagnosis --predicted guess --positive sick
  acierto part-*.parquet --truth y --scores p --by region --intervals
  acierto run.csv --truth y --scores p --costs fp=1,fn=20 --tune cost --html report.html
  acierto run.csv --truth y --scores 'prob_*' --top-k 5
  acierto run.jsonl --truth gold --predicted output.label --require 'macroF1>=0.9'
  acierto --truth y.npy --scores p.npy
  acierto --truth key.csv:y --predicted entry.csv:y --id id

Other commands, each with its own --help:
  acierto compare run.csv --truth y --scores old --scores new
  acierto merge a.state b.state
  acierto metrics

Exit status: 0; 1 if a --require gate fails or its metric is undefined; 2 for bad input or usage.`;

export const COMPARE_HELP = `
Give --scores or --predicted once for each model. Models are named after their columns, and a
--require gate applies to each.

Examples:
  acierto compare run.csv --truth y --scores old --scores new
  acierto compare run.csv --truth y --scores 'a_*' --scores 'b_*'
  acierto compare --truth y.npy --predicted old.npy --predicted new.npy`;

export const MERGE_HELP = `
Example:
  acierto monday.csv --save-state monday.state
  acierto tuesday.csv --save-state tuesday.state
  acierto merge monday.state tuesday.state --intervals`;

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
