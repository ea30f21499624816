// Draws many samples from a known population, and counts how often intervals hold its values and tests raise a false alarm.

import { type Columns, compare, evaluate, type ModelColumns, type Options } from '../../src/index.js';
import { Random } from '../../src/inference/random.js';

/** Rows with two models that are equally good, and whose mistakes are correlated. */
interface Drawn extends Pick<Columns, 'truth' | 'weights' | 'clusters'> {
  models: Record<'a' | 'b', ModelColumns>;
}

export interface Scenario {
  name: string;
  rows: number;
  draw(random: Random, rows: number): Drawn;
  options?: Options;
  /** How many rows stand in for the population, where the usual number would be too many. */
  population?: number;
}

const twoModels = (make: () => ModelColumns): Drawn['models'] => ({ a: make(), b: make() });
const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));
const normals = (random: Random, length: number): Float64Array => new Float64Array(length).map(() => random.normal());
/** A standard normal, of which half the variance is shared by the models. */
const noise = (random: Random, shared: number): number => (shared + random.normal()) * Math.SQRT1_2;

/** The classes' scores are normal, `distance` apart. */
function binary(
  prevalence: number,
  distance: number,
  weigh?: (truth: number, random: Random) => number,
): Scenario['draw'] {
  return (random, rows) => {
    const truth = new Uint8Array(rows).map(() => +(random.uniform() < prevalence));
    const shared = normals(random, rows);
    const offset = Math.log(prevalence / (1 - prevalence)) / 2;
    const score = (common: number, row: number): number =>
      sigmoid(distance * (noise(random, common) + distance * (truth[row] - 0.5)) + offset);
    const weights = weigh && Float64Array.from(truth, (label) => weigh(label, random));
    return { truth, weights, models: twoModels(() => ({ scores: shared.map(score) })) };
  };
}

function drawClasses(random: Random, rows: number, shares: readonly number[]): Int32Array {
  const sum = shares.reduce((total, share) => total + share);
  return new Int32Array(rows).map(() => {
    let index = 0;
    for (let left = random.uniform() * sum; left > shares[index]; index++) left -= shares[index];
    return index;
  });
}

function labels(shares: readonly number[], weigh?: (truth: number) => number): Scenario['draw'] {
  return (random, rows) => {
    const truth = drawClasses(random, rows, shares);
    const shared = normals(random, rows);
    const predict = (): ModelColumns => ({
      predicted: drawClasses(random, rows, shares).map((guess, row) =>
        noise(random, shared[row]) < 0.6 ? truth[row] : guess,
      ),
    });
    return { truth, weights: weigh && Float64Array.from(truth, weigh), models: twoModels(predict) };
  };
}

function logits(shares: readonly number[]): Scenario['draw'] {
  const width = shares.length;
  return (random, rows) => {
    const truth = drawClasses(random, rows, shares);
    const shared = normals(random, rows * width);
    const logit = (common: number, at: number): number =>
      1.5 * noise(random, common) + 2 * +(truth[Math.floor(at / width)] === at % width);
    return { truth, models: twoModels(() => ({ scores: { data: shared.map(logit), shape: [rows, width] } })) };
  };
}

/** A row's labels tend to come together, and so do its mistakes. */
function labelSets(width: number): Scenario['draw'] {
  return (random, rows) => {
    const [richness, bias] = [normals(random, rows), normals(random, rows)];
    const rowOf = (at: number): number => Math.floor(at / width);
    const truth = new Uint8Array(rows * width).map(
      (_, at) => +(noise(random, richness[rowOf(at)]) > 0.2 * (at % width)),
    );
    const score = (label: number, at: number): number => sigmoid(2 * noise(random, bias[rowOf(at)]) + 4 * label - 2.5);
    const shape = [rows, width];
    return {
      truth: { data: truth, shape },
      models: twoModels(() => ({ scores: { data: Float64Array.from(truth, score), shape } })),
    };
  };
}

/** Subjects with up to `most` rows each. `alike` is the share of a model's noise that a subject's rows have in common. */
function subjects(
  most: number,
  alike: number,
  prevalence: number,
  { classes = 2, sharesTruth = true } = {},
): Scenario['draw'] {
  return (random, count) => {
    const sizes = Array.from({ length: count }, () => 1 + Math.floor(most * random.uniform() ** 2));
    const clusters = Int32Array.from(sizes.flatMap((size, subject) => new Array(size).fill(subject)));
    const drawTruth = (): number =>
      random.uniform() < prevalence ? 1 + Math.floor(random.uniform() * (classes - 1)) : 0;
    const own = sizes.map(drawTruth);
    const truth = Uint8Array.from(clusters, (subject) => (sharesTruth ? own[subject] : drawTruth()));
    const model = (): ModelColumns => {
      const quirks = normals(random, count);
      const noises = Float64Array.from(
        clusters,
        (subject) => Math.sqrt(alike) * quirks[subject] + Math.sqrt(1 - alike) * random.normal(),
      );
      if (classes > 2)
        return {
          predicted: truth.map((label, row) => (noises[row] < 0.7 ? label : (label + 1 + (row % 2)) % classes)),
        };
      return { scores: noises.map((noise, row) => sigmoid(1.5 * noise + 2.25 * truth[row] - 1.4)) };
    };
    return { truth, clusters, models: twoModels(model) };
  };
}

const equal = (count: number): number[] => new Array<number>(count).fill(1);
const byClass = (truth: number): number => (truth ? 1 : 20);
const exponential = (_: number, random: Random): number => -Math.log(random.uniform());
const MANY = 2_000_000;

export const SCENARIOS: Scenario[] = [
  { name: 'balanced', rows: 500, draw: binary(0.5, 1.5) },
  { name: 'small sample', rows: 50, draw: binary(0.4, 1.5) },
  { name: 'rare positives (2%)', rows: 1000, draw: binary(0.02, 2), population: MANY },
  { name: 'strong model (AUC 0.98)', rows: 300, draw: binary(0.3, 3) },
  { name: 'weights by class (1 and 20)', rows: 600, draw: binary(0.5, 2.5, byClass), options: { threshold: 0.7 } },
  { name: 'weights by class (1 and 5)', rows: 300, draw: binary(0.5, 3, (truth) => (truth ? 1 : 5)) },
  { name: 'exponential weights', rows: 500, draw: binary(0.3, 1.5, exponential) },
  { name: 'binned', rows: 500, draw: binary(0.3, 1.5), options: { binned: true } },
  { name: '3 classes, small sample', rows: 60, draw: labels(equal(3)), options: { ordinal: true } },
  { name: '10 classes, one rare', rows: 1000, draw: labels([...equal(9), 0.1]), population: MANY },
  { name: '5 classes, weights by class', rows: 500, draw: labels(equal(5), (truth) => 1 + 2 * truth * truth) },
  { name: '100 classes of 15 rows', rows: 1500, draw: labels(equal(100)), population: MANY },
  { name: '100 classes of 3 rows', rows: 300, draw: labels(equal(100)) },
  { name: 'score matrix, 4 classes', rows: 300, draw: logits([4, 3, 2, 1]), options: { logits: true, topK: 2 } },
  {
    name: 'score matrix, 30 classes',
    rows: 750,
    draw: logits(equal(30)),
    options: { logits: true },
    population: 300_000,
  },
  { name: 'multilabel, 6 labels', rows: 300, draw: labelSets(6), options: { multilabel: true }, population: 200_000 },
];

/** Here `rows` counts the subjects. */
export const CLUSTERED: Scenario[] = [
  { name: '200 subjects', rows: 200, draw: subjects(12, 0.8, 0.35), population: 100_000 },
  { name: '30 subjects', rows: 30, draw: subjects(20, 0.6, 0.4, { sharesTruth: false }), population: 100_000 },
  { name: '150 subjects, 4 classes', rows: 150, draw: subjects(8, 0.7, 0.7, { classes: 4 }), population: 100_000 },
];

/** No correction was chosen by looking at these. */
export const HELD_OUT: Scenario[] = [
  { name: 'weak model, 15% positives', rows: 700, draw: binary(0.15, 0.8) },
  { name: 'weights by class (3 and 1)', rows: 400, draw: binary(0.25, 2, (truth) => (truth ? 3 : 1)) },
  { name: '7 classes, falling shares', rows: 450, draw: labels([7, 6, 5, 4, 3, 2, 1]) },
  { name: 'score matrix, 6 classes', rows: 360, draw: logits([3, 3, 2, 2, 1, 1]), options: { logits: true } },
  { name: 'multilabel, 4 labels', rows: 220, draw: labelSets(4), options: { multilabel: true }, population: 200_000 },
  { name: '600 subjects, 10% positives', rows: 600, draw: subjects(18, 0.9, 0.1), population: 200_000 },
  { name: '15 sites', rows: 15, draw: subjects(150, 0.15, 0.3, { sharesTruth: false }), population: 20_000 },
  {
    name: '80 subjects, 3 classes',
    rows: 80,
    draw: subjects(25, 0.5, 0.6, { classes: 3, sharesTruth: false }),
    population: 60_000,
  },
];

/** For each metric: in how many trials it had an interval or a test, and in what share of those the event came about. */
export type Rates = Record<string, { trials: number; rate: number }>;

function ratesOf(trials: number, run: (trial: number) => [metric: string, happened: boolean][]): Rates {
  const rates: Rates = {};
  for (let trial = 0; trial < trials; trial++) {
    for (const [metric, happened] of run(trial)) {
      rates[metric] ??= { trials: 0, rate: 0 };
      rates[metric].rate += (+happened - rates[metric].rate) / ++rates[metric].trials;
    }
  }
  return rates;
}

/** How often 95% intervals hold the population's value. */
export function coverage(
  { rows, draw, options, population = 500_000 }: Scenario,
  trials: number,
  resamples?: number,
): Rates {
  const random = new Random(1);
  const sample = (size: number): Columns => {
    const { models, ...shared } = draw(random, size);
    return { ...shared, ...models.a };
  };
  const { metrics } = evaluate(sample(population), { ...options, binned: false });
  return ratesOf(trials, (seed) => {
    const { intervals = {} } = evaluate(sample(rows), { ...options, intervals: { seed, resamples } });
    return Object.entries(intervals).map(([name, [low, high]]) => [
      name,
      low <= metrics[name] && metrics[name] <= high,
    ]);
  });
}

/** How often two equally good models are told apart at p < 0.05. */
export function falseAlarms({ rows, draw, options }: Scenario, trials: number, resamples?: number): Rates {
  const random = new Random(2);
  return ratesOf(trials, (seed) =>
    compare(draw(random, rows), { ...options, intervals: { seed, resamples } })
      .differences.filter(({ pValue }) => !Number.isNaN(pValue))
      .map(({ metric, pValue }) => [metric, pValue < 0.05]),
  );
}
