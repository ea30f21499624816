// Prints, as Markdown, how often 95% intervals hold the truth and how often a true null is rejected:
// coverage.ts [TRIALS [PART OF A SCENARIO'S NAME]]

import {
  CLUSTERED,
  coverage,
  falseAlarms,
  HELD_OUT,
  type Rates,
  SCENARIOS as TUNED,
} from '../test/support/simulation.js';
import { printHeader, printRow } from './print.js';

const trials = Number(process.argv[2] ?? 2000);
const marked = HELD_OUT.map((scenario) => ({ ...scenario, name: `${scenario.name} (held out)` }));
const SCENARIOS = [...TUNED, ...CLUSTERED, ...marked].filter(({ name }) => name.includes(process.argv[3] ?? ''));
/** Few, for speed, and such that 2.5% of one more is a whole number. */
const RESAMPLES = 239;

const percent = (rate: number | undefined): string => (rate === undefined ? '' : (100 * rate).toFixed(1));

/** A metric's rate, or else that of its macro average. */
function rateOf(rates: Rates, name: string): string {
  return percent((rates[name] ?? rates[`macro${name[0].toUpperCase()}${name.slice(1)}`])?.rate);
}

const SHOWN = ['accuracy', 'f1', 'mcc', 'rocAuc', 'averagePrecision', 'logLoss'];

printHeader('Coverage, %', 'rows', ...SHOWN, 'lowest of all', 'highest of all');
for (const scenario of SCENARIOS) {
  const rates = coverage(scenario, trials, RESAMPLES);
  const sorted = Object.entries(rates).sort(([, a], [, b]) => a.rate - b.rate);
  const extremes = [sorted[0], sorted[sorted.length - 1]].map(([name, { rate }]) => `${percent(rate)} ${name}`);
  printRow(scenario.name, String(scenario.rows), ...SHOWN.map((name) => rateOf(rates, name)), ...extremes);
}

printHeader('False alarms, %', ...SHOWN, 'brierScore');
for (const scenario of SCENARIOS.filter(({ options }) => !options?.binned)) {
  const rates = falseAlarms(scenario, trials, RESAMPLES);
  printRow(scenario.name, ...[...SHOWN, 'brierScore'].map((name) => rateOf(rates, name)));
}
