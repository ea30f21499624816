// A quick version of bench/coverage.ts. With 400 trials a rate has a standard error of 1.1 points, so each metric
// gets some room around 93% to 97%. The mean over a scenario's metrics, which move together, gets a little.

import { describe, expect, test } from 'vitest';
import { CLUSTERED, coverage, falseAlarms, type Rates, SCENARIOS } from '../support/simulation.js';

const TRIALS = 400;
const RESAMPLES = 239;

function expectRates(rates: Rates, each: [number, number], mean: [number, number]): void {
  const measured = Object.entries(rates).filter(([, { trials }]) => trials >= TRIALS / 2);
  expect(measured.length).toBeGreaterThan(1);
  expect(measured.filter(([, { rate }]) => rate < each[0] || rate > each[1])).toEqual([]);
  const average = measured.reduce((sum, [, { rate }]) => sum + rate, 0) / measured.length;
  expect(average).toBeGreaterThanOrEqual(mean[0]);
  expect(average).toBeLessThanOrEqual(mean[1]);
}

describe.each([...SCENARIOS, ...CLUSTERED.map((scenario) => ({ ...scenario, population: 30_000 }))])(
  '$name',
  (scenario) => {
    test('95% intervals hold the true value', () => {
      expectRates(coverage(scenario, TRIALS, RESAMPLES), [0.905, 0.985], [0.92, 0.97]);
    });

    // McNemar's test is exact, and so on few rows rejects less often than 5%.
    test.skipIf(scenario.options?.binned)('equally good models are told apart about 5% of the time', () => {
      expectRates(falseAlarms(scenario, TRIALS, 100), [0.01, 0.09], [0.03, 0.07]);
    });
  },
);
