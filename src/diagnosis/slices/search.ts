// Weak slices: the rows that meet one or two conditions, on which a model does worse than chance explains.

import type { NamedColumn } from '../../dataset/column.js';
import { cellsIn, TERMS } from '../../engine/js/diagnosis-types.js';
import { AciertoError } from '../../errors/error.js';
import { showCount } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { normalReach, normalTails, studentFromNormal } from '../../inference/distributions.js';
import { type Interval, settingsOf } from '../../inference/settings.js';
import { oneOf, type Rules, wholeNumber } from '../../options/check.js';
import type { Model } from '../decisions.js';
import { contrastByCluster, spreadByCluster } from './clusters.js';
import { contrast, intervalOfMean, meanOf, varianceOfMean, without } from './contrast.js';
import { type Choice, type Condition, type Feature, featureOf } from './features.js';
import { lossesAt, lossesOf, metricFrom, ROWS, SLICE_METRICS, type SliceMetric, type Sums, W, WX } from './losses.js';
import { type Cross, EVERY_CODE, sumOver, tabulateLosses } from './tables.js';
import { type Space, Uncovered } from './uncovered.js';

export const MAX_FEATURES = 50;
/** Over all pairs of features, the combinations of their values. */
const MAX_COMBINATIONS = 1_000_000;
/** How often chance alone may make a slice, in a whole search. */
const FALSE_ALARMS = 0.05;
/** A table's share of the tests by cluster that fail: this many, or as many as read this many rows. */
const CLUSTER_PASSES = 8;
const CLUSTER_ROWS = 2 ** 22;

export interface SliceQuery {
  /** `'accuracy'` by default. */
  metric?: SliceMetric;
  /** The most conditions that a slice has: 1, or 2 by default. */
  depth?: 1 | 2;
  /** The fewest rows that a slice has, 30 by default. */
  minRows?: number;
  /** How many to list at most, 10 by default. */
  top?: number;
}

export const SLICE_RULES: Rules = {
  metric: (value) => oneOf(...SLICE_METRICS)(value),
  depth: /* @__PURE__ */ oneOf(1, 2),
  minRows: /* @__PURE__ */ wholeNumber(1, Number.MAX_SAFE_INTEGER),
  top: /* @__PURE__ */ wholeNumber(1, Number.MAX_SAFE_INTEGER),
};

export interface Slice {
  /** Its rows meet all of these. */
  conditions: Condition[];
  samples: number;
  /** The metric on its rows, and on all the others. */
  value: number;
  rest: number;
  /** Of `value`. It does not allow for the search. */
  interval: Interval;
  /** One-sided, and multiplied by the number of slices that were searched. */
  adjustedPValue: number;
}

interface Candidate {
  /** An index into the crosses. */
  table: number;
  choices: readonly Choice[];
  /** Its loss beyond what the overall rate would give. */
  excess: number;
  /** In standard errors, on all rows. */
  contrast: number;
}

export function checkFeatureCount(count: number): void {
  if (count === 0) throw new AciertoError('invalid-option', say`${option('features')} names no column to search.`);
  if (count <= MAX_FEATURES) return;
  const reason = `There are ${showCount(count)} features, and the limit is ${MAX_FEATURES}.`;
  throw new AciertoError('limit-exceeded', reason, say`Name fewer in ${option('features')}.`);
}

/** Each column has a value for every row of the model's dataset, all of which have been counted. */
export function findSlices(model: Model, columns: ReadonlyMap<string, NamedColumn>, query: SliceQuery): Slice[] {
  const { metric = 'accuracy', depth = 2, minRows = 30, top = 10 } = query;
  const { dataset } = model;
  const { engine, options } = dataset.codebook;
  checkFeatureCount(columns.size);
  if (dataset.rows === 0) return [];
  const features = Array.from(columns, ([name, column]) => featureOf(engine, name, column));
  const crosses = crossesOf(features, depth);
  const space = { dataset, features, crosses, losses: lossesOf(model, metric) };
  return new Search(space, minRows).list(top, metric, settingsOf(options).z);
}

/** Each feature alone, and then each pair. */
function crossesOf(features: readonly Feature[], depth: number): Cross[] {
  const indexes = [...features.keys()];
  const pairs = depth < 2 ? [] : indexes.flatMap((a) => indexes.slice(a + 1).map((b) => [a, b]));
  const combinations = pairs.reduce((sum, [a, b]) => sum + cellsIn([features[a], features[b]]), 0);
  if (combinations <= MAX_COMBINATIONS) return [...indexes.map((index) => [index]), ...pairs];
  throw new AciertoError(
    'limit-exceeded',
    `The pairs of these features have ${showCount(combinations)} combinations of values, and the limit is ${showCount(MAX_COMBINATIONS)}.`,
    say`Leave out the features with the most values, or search each alone with ${option('depth', 1)}.`,
  );
}

/** The contrast that chance gives to any of so many tests only as often as FALSE_ALARMS, by Bonferroni's bound. */
const barFor = (tests: number): number => normalReach(1 - (2 * FALSE_ALARMS) / Math.max(1, tests));

class Search {
  private readonly tables: Float64Array[];
  private readonly whole: Sums;
  private readonly uncovered: Uncovered;
  private readonly candidates: Candidate[];
  private searched = 0;
  private readonly bar: number;
  /** For a pair against each of its conditions, which any one of the other conditions might have narrowed. */
  private readonly pairBar: number;
  /** For each table, the slices that failed by cluster, and the greatest share of its contrast that any of them kept. */
  private readonly failures: { count: number; kept: number }[];

  constructor(
    private readonly space: Space,
    minRows: number,
  ) {
    const { dataset, features, crosses, losses } = space;
    this.tables = tabulateLosses(dataset.codebook.engine, features, crosses, losses);
    this.whole = sumOver(this.tables[0], 1, EVERY_CODE, EVERY_CODE);
    this.uncovered = new Uncovered(space, this.tables);
    this.failures = crosses.map(() => ({ count: 0, kept: 0 }));
    const isSlice = ({ [ROWS]: rows }: Sums): boolean => rows >= minRows && rows < this.whole[ROWS];
    const choices = features.map((feature, table) =>
      feature.choices.filter((choice) => isSlice(this.sumsOf(this.tables, table, [choice]))),
    );
    this.pairBar = barFor(choices.flat().length);
    const candidates = crosses.flatMap((cross, table) => this.scan(table, cross, choices, isSlice));
    this.bar = barFor(this.searched);
    this.candidates = candidates.filter((own) => own.contrast >= this.bar).sort((a, b) => b.excess - a.excess);
  }

  list(top: number, metric: SliceMetric, z: number): Slice[] {
    const slices: Slice[] = [];
    for (const candidate of this.candidates) {
      const least = this.contrastLeft(candidate);
      if (least < this.bar) continue;
      if (slices.push(this.describe(candidate, least, metric, z)) === top) break;
      const { table, choices } = candidate;
      this.uncovered.cover(choices, this.sumsOf(this.uncovered.tables, table, choices)[ROWS]);
    }
    return slices;
  }

  /** Counts a table's slices as searched, and returns those that may be weak. */
  private scan(table: number, [a, b]: Cross, choices: Choice[][], isSlice: (sums: Sums) => boolean): Candidate[] {
    const [found, sums, rate] = [[] as Candidate[], new Float64Array(TERMS), meanOf(this.whole)];
    const visit = (...own: Choice[]): void => {
      if (!isSlice(this.sumsOf(this.tables, table, own, sums))) return;
      this.searched++;
      const standardErrors = contrast(sums, this.whole, this.space.losses);
      // No search has a lower bar than that of its single conditions.
      if (standardErrors >= this.pairBar && this.beatsEachAlone(this.tables, table, own, sums))
        found.push({ table, choices: own, excess: sums[WX] - rate * sums[W], contrast: standardErrors });
    };
    for (const first of choices[a]) {
      if (b === undefined) visit(first);
      else for (const second of choices[b]) visit(first, second);
    }
    return found;
  }

  private sumsOf(tables: readonly Float64Array[], table: number, [a, b]: readonly Choice[], sums?: Sums): Sums {
    const { features, crosses } = this.space;
    return sumOver(tables[table], b ? features[crosses[table][1]].size : 1, a, b ?? EVERY_CODE, sums);
  }

  private beatsEachAlone(tables: readonly Float64Array[], table: number, own: readonly Choice[], sums: Sums): boolean {
    const { crosses, losses } = this.space;
    const beats = (feature: number, side: number): boolean =>
      contrast(sums, this.sumsOf(tables, feature, [own[side]]), losses) >= this.pairBar;
    return own.length === 1 || crosses[table].every(beats);
  }

  /** The least of a candidate's contrasts: on all rows, on those not yet covered, and there by cluster. */
  private contrastLeft({ table, choices, contrast: overall }: Candidate): number {
    const { uncovered, space } = this;
    const sums = this.sumsOf(uncovered.tables, table, choices);
    const left = contrast(sums, sumOver(uncovered.tables[0], 1, EVERY_CODE, EVERY_CODE), space.losses);
    if (left < this.bar || !this.beatsEachAlone(uncovered.tables, table, choices, sums)) return 0;
    if (!space.dataset.clusters) return Math.min(overall, left);

    // This takes a pass over the rows. Once a table has had its share of those, its failures rule out weaker slices.
    const failures = this.failures[table];
    const isSpent = failures.count >= Math.max(CLUSTER_PASSES, CLUSTER_ROWS / space.dataset.rows);
    if (isSpent && left * failures.kept < this.bar) return 0;
    const own = uncovered.sumByCluster(choices);
    const clustered = contrastByCluster(own, uncovered.wholeByCluster);
    if (clustered < this.bar) {
      failures.count++;
      failures.kept = Math.max(failures.kept, clustered / left);
      return 0;
    }
    const beats = (choice: Choice): boolean => contrastByCluster(own, uncovered.sumByCluster([choice])) >= this.pairBar;
    return choices.length === 1 || choices.every(beats) ? Math.min(overall, left, clustered) : 0;
  }

  private describe({ table, choices }: Candidate, standardErrors: number, metric: SliceMetric, z: number): Slice {
    const sums = this.sumsOf(this.tables, table, choices);
    const rest = without(this.whole, sums);
    const { dataset, losses } = this.space;
    const rows = dataset.clusters && this.uncovered.rowsOf(choices, sums[ROWS]);
    const { variance, freedom } = rows
      ? spreadByCluster(dataset.take(rows), lossesAt(losses, rows), meanOf(sums), sums[W])
      : { variance: varianceOfMean(sums), freedom: Infinity };
    const ends = intervalOfMean(sums, variance, losses, studentFromNormal(z, freedom));
    return {
      conditions: choices.map(({ condition }) => ({ ...condition })),
      samples: sums[ROWS],
      value: metricFrom(metric, meanOf(sums), sums[W]),
      rest: metricFrom(metric, Math.max(0, meanOf(rest)), rest[W]),
      interval: ends.map((end) => metricFrom(metric, end, sums[W])).sort((a, b) => a - b) as Interval,
      adjustedPValue: Math.min(1, (this.searched * normalTails(standardErrors)) / 2),
    };
  }
}
