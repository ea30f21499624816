// Times intervals, comparisons and groups in the built package, and prints Markdown tables: inference.ts [ROWS].
// If PYTHON names an interpreter that has SciPy 1.15 or later, scipy.stats.bootstrap is timed on the same rows.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compare, evaluate, rocAuc } from 'acierto';
import { showCount } from '../src/errors.js';
import { Random } from '../src/inference/random.js';
import { medianMs } from './clock.js';
import { printHeader, printRow, showRatio, showTime } from './print.js';

const ROWS = Number(process.argv[2] ?? 1e7);
const FEW_ROWS = Math.min(10_000, ROWS);
/** SciPy's time grows with the rows, and is minutes past this. */
const MAX_SCIPY_ROWS = 1e6;
const random = new Random(1);

const printRatio = (work: string, ms: number, base: string, baseMs: number): void =>
  printRow(work, showTime(ms), base, showTime(baseMs), showRatio(ms / baseMs));
const below = (count: number): number => Math.floor(count * random.uniform());

function labels(rows: number, classes: number): { truth: Uint8Array; predicted: Uint8Array } {
  const truth = new Uint8Array(rows).map(() => below(classes));
  return { truth, predicted: truth.map((label) => (random.uniform() < 0.8 ? label : below(classes))) };
}

function timeLabelIntervals(): void {
  for (const rows of [FEW_ROWS, ROWS]) {
    const columns = labels(rows, 10);
    const [withIntervals, without] = [true, false].map((intervals) => medianMs(() => evaluate(columns, { intervals })));
    printRatio(`10 classes with intervals, ${showCount(rows)} rows`, withIntervals, 'without', without);
  }
}

function timeScores(): void {
  const truth = new Uint8Array(ROWS).map(() => +(random.uniform() < 0.3));
  const shared = new Float32Array(ROWS).map((_, row) => 2 * truth[row] - 1.5 + random.normal());
  const [scores, others] = [0, 1].map(() => shared.map((logit) => 1 / (1 + Math.exp(-logit - random.normal() / 2))));

  const report = medianMs(() => evaluate({ truth, scores }));
  const withIntervals = medianMs(() => evaluate({ truth, scores }, { intervals: true }));
  printRatio('Binary score report with intervals', withIntervals, 'without', report);

  const auc = medianMs(() => rocAuc(truth, scores));
  const comparison = medianMs(() => compare({ truth, models: { a: { scores }, b: { scores: others } } }));
  printRatio('`compare`: two reports and seven tests', comparison, 'one AUC', auc);
  printRatio('The seven tests alone, DeLong among them', comparison - 2 * report, 'one AUC', auc);

  const [one, many] = [1, 10_000].map((count) => {
    const group = new Uint16Array(ROWS).map(() => below(count));
    return medianMs(() => evaluate({ truth, scores, groups: { group } }));
  });
  printRatio('Scores in 10,000 groups', many, 'one group', one);
  printRatio('Scores in 10,000 groups', many, 'no groups', report);
}

function scipyBootstrap(python: string, columns: Uint8Array[]): { ms: number; interval: number[] } {
  const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
  try {
    const paths = columns.map((_, index) => join(folder, String(index)));
    for (const [index, path] of paths.entries()) writeFileSync(path, columns[index]);
    const script = fileURLToPath(new URL('scipy_bootstrap.py', import.meta.url));
    return JSON.parse(execFileSync(python, [script, ...paths], { encoding: 'utf8' }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function timeBesideScipy(python: string): void {
  const showInterval = (ends: number[] = []): string => ends.map((end) => end.toFixed(4)).join(' to ');
  printHeader('1,000 resamples, rows', 'acierto, all label metrics', 'SciPy, F1', 'Ratio', 'F1, acierto', 'F1, SciPy');
  for (let rows = FEW_ROWS; rows <= Math.min(ROWS, MAX_SCIPY_ROWS); rows *= 10) {
    const columns = labels(rows, 2);
    const run = () => evaluate(columns, { intervals: true }).intervals?.f1;
    const [ours, theirs] = [medianMs(run), scipyBootstrap(python, [columns.truth, columns.predicted])];
    const times = [showTime(ours), showTime(theirs.ms), showRatio(theirs.ms / ours)];
    printRow(showCount(rows), ...times, showInterval(run()), showInterval(theirs.interval));
  }
}

console.log(`${showCount(ROWS)} rows unless stated; ${cpus()[0].model}; Node ${process.versions.node}`);
printHeader('Work', 'Time', 'Beside', 'Time', 'Ratio');
timeLabelIntervals();
timeScores();
if (process.env.PYTHON) timeBesideScipy(process.env.PYTHON);
