import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import { liesInUnitRange } from '../dataset/numbers.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { show } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import type { Label } from '../label.js';
import { coverageOf } from '../metrics/averages.js';
import * as curves from '../metrics/curves.js';
import { tune, withGoal } from '../metrics/tuning.js';
import { checkOptions, rule, wholeNumber } from '../options/check.js';
import { fixOptions } from '../options/kept.js';
import { checkGoal } from '../options/rules.js';
import type { Goal, Options } from '../options/types.js';
import { type Areas, areasOf, partialRocAuc } from '../ranking/areas.js';
import { eachRanking } from '../ranking/rank-columns.js';
import type { Ranked } from '../ranking/ranked.js';
import { fullTable, type ThresholdTable, thinnedTable } from '../ranking/threshold-table.js';
import { againstRest, cellsAt } from '../ranking/two-classes.js';
import type { Classes } from '../tally/classes.js';
import { usesSoftmax } from '../tally/sums.js';
import type { Input, WeightedOptions } from './bare-columns.js';
import { ConfusionMatrix } from './confusion-matrix.js';
import { tallyScores } from './score-functions.js';

export interface CurveOptions {
  /** Thin to at most this many thresholds, keeping the curve's shape. All of them by default. */
  maxPoints?: number;
}

export interface BestThreshold {
  threshold: number;
  /** The goal's metric there, or the total cost. */
  value: number;
  matrix: ConfusionMatrix;
}

/** One class's scores, sorted once and asked many times. It keeps its own copy of them. */
export class Ranking {
  /** The class that the scores are for. */
  readonly positive: Label;
  readonly #ranked: Ranked;
  readonly #classes: Classes;
  readonly #scored: number;
  readonly #options: Options;
  readonly #scoreType: FloatType;
  #areas: Areas | undefined;

  /** @internal Use `ranking`. */
  constructor(ranked: Ranked, classes: Classes, scored: number, options: Options, scoreType: FloatType) {
    this.#scoreType = scoreType;
    this.#ranked = ranked;
    this.#classes = classes.keys.length === 2 ? classes : againstRest(classes, scored);
    this.#scored = classes.keys.length === 2 ? scored : 1;
    this.positive = classes.labels[scored];
    this.#options = {
      ...options,
      positive: this.positive,
      labels: classes.keys.length === 2 ? options.labels : undefined,
    };
  }

  /** With `maxFpr`, the area up to that false positive rate, standardised so that chance is 0.5. */
  rocAuc(options: { maxFpr?: number } = {}): number {
    const isRate = (value: unknown): boolean => typeof value === 'number' && value > 0 && value <= 1;
    const { maxFpr = 1 } = checkOptions(options, { maxFpr: rule(isRate, 'above 0 and at most 1') });
    return maxFpr < 1 ? guarded(() => partialRocAuc(this.#ranked, maxFpr)) : this.#swept().rocAuc;
  }

  averagePrecision(): number {
    return this.#swept().averagePrecision;
  }

  ks(): number {
    return this.#swept().ks;
  }

  equalErrorRate(): number {
    return this.#swept().equalErrorRate;
  }

  /** A row for each distinct score, highest first. In full it takes 40 bytes a row. */
  table(options: CurveOptions = {}): ThresholdTable {
    const { maxPoints } = checkOptions(options, { maxPoints: wholeNumber(2, 2 ** 31) });
    return guarded(() => (maxPoints === undefined ? fullTable(this.#ranked) : thinnedTable(this.#ranked, maxPoints)));
  }

  /** Starts at (0, 0), with the threshold Infinity. */
  roc(options?: CurveOptions): curves.Curve<'fpr' | 'tpr'> {
    return guarded(() => curves.rocCurve(this.#leavingRoom(options)));
  }

  precisionRecall(options?: CurveOptions): curves.Curve<'precision' | 'recall'> {
    return guarded(() => curves.precisionRecallCurve(this.table(options)));
  }

  det(options?: CurveOptions): curves.Curve<'fpr' | 'fnr'> {
    return guarded(() => curves.detCurve(this.#leavingRoom(options)));
  }

  gain(options?: CurveOptions): curves.Curve<'selectionRate' | 'recall'> {
    return guarded(() => curves.gainCurve(this.#leavingRoom(options)));
  }

  lift(options?: CurveOptions): curves.Curve<'selectionRate' | 'lift'> {
    return guarded(() => curves.liftCurve(this.table(options)));
  }

  /** Reads each threshold as a probability, so the scores must be probabilities or declared logits. */
  netBenefit(options?: CurveOptions): curves.Curve<'netBenefit' | 'flagAll'> {
    const { scores } = this.#ranked;
    if (!this.#options.logits && !liesInUnitRange({ least: scores[scores.length - 1], greatest: scores[0] })) {
      throw new AciertoError(
        'not-probabilities',
        'Net benefit needs probabilities, and these scores lie outside 0 to 1.',
        say`If they are logits, set ${option('logits')}.`,
      );
    }
    return guarded(() => curves.netBenefitCurve(this.table(options), !!this.#options.logits));
  }

  /** The confusion matrix when rows with `score >= threshold` are flagged. */
  at(threshold: number): ConfusionMatrix {
    if (typeof threshold !== 'number' || Number.isNaN(threshold)) {
      throw new AciertoError(
        'invalid-option',
        `The threshold is ${show(threshold)}, but must be a number in the scores' own units.`,
      );
    }
    return this.#matrixAt(cutFor(threshold, this.#scoreType), this.#options);
  }

  /** The observed score, or Infinity, that best serves a goal. Among equally good ones, the highest. */
  bestThreshold(goal: Goal): BestThreshold {
    const covered = coverageOf(this.#classes, this.#options);
    const sides: [boolean, boolean] | undefined = covered && [covered[1 - this.#scored], covered[this.#scored]];
    const best = guarded(() => tune(this.#ranked, checkGoal(goal), this.#options, sides));
    return { ...best, matrix: this.#matrixAt(best.threshold, withGoal(this.#options, goal)) };
  }

  #matrixAt(threshold: number, options: Options): ConfusionMatrix {
    return new ConfusionMatrix(this.#classes, cellsAt(this.#ranked, threshold, this.#scored, false), options);
  }

  #swept(): Areas {
    this.#areas ??= guarded(() => areasOf(this.#ranked));
    return this.#areas;
  }

  /** For a curve that adds a point of its own. */
  #leavingRoom(options: CurveOptions = {}): ThresholdTable {
    const { maxPoints } = checkOptions(options, { maxPoints: wholeNumber(3, 2 ** 31) });
    return this.table({ maxPoints: maxPoints && maxPoints - 1 });
  }
}

/** Sorts one class's scores: a single column, two columns, or with `positive` one column of a wider matrix. */
export function ranking(truth: Input, scores: Input, options: WeightedOptions = {}): Ranking {
  return guarded(() => {
    const ordered = tallyScores(truth, scores, options);
    const { task, whole } = ordered;
    if (task.kind !== 'binary' && options.positive === undefined)
      throw ordered.classes.positiveNeeded('Ranking a matrix', false);
    const scored = task.kind === 'binary' ? ordered.scoredClass() : ordered.classes.positive(options.positive);
    const { weights: _weights, multilabel: _multilabel, labelLists: _labelLists, ...kept } = options;
    let own: Ranked | undefined;
    eachRanking(ordered, whole, false, (column, ranked) => {
      if (task.kind === 'binary' || column === scored) own = ranked.copy();
    });
    const classes = task.kind === 'multilabel' ? againstRest(ordered.classes, scored) : ordered.classes;
    const scoreType = usesSoftmax(ordered) || options.binned ? 'float64' : ordered.scoreType;
    return new Ranking(own as Ranked, classes, task.kind === 'multilabel' ? 1 : scored, fixOptions(kept), scoreType);
  });
}
