import type { Steps } from '../engine/types.js';
import { type ClassWeights, type Sweeper, sweep } from './areas.js';
import type { Ranked } from './ranked.js';

/** The counts when rows with `score >= threshold` are flagged: a row for each distinct score, highest first. */
export interface ThresholdTable<Column = Float64Array> {
  threshold: Column;
  tp: Column;
  fp: Column;
  fn: Column;
  tn: Column;
}

export function fullTable(ranked: Ranked): ThresholdTable {
  let length = 0;
  for (let at = 0; at < ranked.marks.length; at++) length += ranked.marks[at] >> 1;
  const [threshold, tp, fp, fn, tn] = [0, 1, 2, 3, 4].map(() => new Float64Array(length));
  let row = 0;
  ranked.eachSteps((steps) => {
    for (let at = 1; at <= steps.count; at++, row++) {
      threshold[row] = ranked.scores[steps.flagged[at] - 1];
      tp[row] = steps.tp[at];
      fp[row] = steps.fp[at];
      fn[row] = ranked.positives - steps.tp[at];
      tn[row] = ranked.negatives - steps.fp[at];
    }
  });
  return { threshold, tp, fp, fn, tn };
}

/** A table row as [flagged rows, tp, fp]. */
type Point = [number, number, number];

/** What a thinner has kept, as plain data. */
export interface ThinnedRows {
  kept: Point[];
  all?: Point[];
  last?: Point;
}

/**
 * Keeps at most `maxPoints` rows of the table, spaced evenly along a path: TPR + FPR + the logarithm of the share
 * flagged, each running from 0 to 1. The last term keeps the top of the ranking, where precision moves fastest.
 * The row before each kept one stays too, so that a long step keeps its corner.
 */
export class Thinner implements Sweeper {
  private readonly kept: Point[] = [];
  /** Every row, for as long as all would fit. */
  private all: Point[] | undefined = [];
  private readonly spacing: number;
  private reached = 0;
  private last: Point | undefined;

  /** `length` is the number of rows. */
  constructor(
    private readonly ranking: ClassWeights & { length: number },
    readonly maxPoints: number,
  ) {
    this.spacing = 3 / Math.floor(maxPoints / 2);
  }

  visit(steps: Steps): void {
    if (this.all && this.all.length + steps.count > this.maxPoints) this.all = undefined;
    for (let at = 1; this.all && at <= steps.count; at++) this.all.push(pointAt(steps, at));

    if (steps.flagged[0] === 0) this.keep(steps, 1);
    // A sweep over a range of the scores starts some way along the path.
    if (!this.last) this.reach(this.path(steps, 0));
    // The last mark is the end of the path, and is left to the table's last row.
    for (
      let mark = (this.reached + 1) * this.spacing;
      mark < 3 - this.spacing / 2 && this.path(steps, steps.count) >= mark;
    ) {
      let [low, high] = [1, steps.count];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (this.path(steps, middle) >= mark) high = middle;
        else low = middle + 1;
      }
      this.keep(steps, low - 1);
      this.keep(steps, low);
      this.reach(this.path(steps, low));
      mark = (this.reached + 1) * this.spacing;
    }
    this.last = pointAt(steps, steps.count);
  }

  rows(): ThinnedRows {
    return { kept: this.kept, all: this.all, last: this.last };
  }

  /** Adds what another kept of the steps that come next. */
  absorb({ kept, all, last }: ThinnedRows): void {
    this.all = this.all && all && this.all.length + all.length <= this.maxPoints ? [...this.all, ...all] : undefined;
    for (const point of kept) this.keepPoint(point);
    this.last = last ?? this.last;
  }

  /** Whether the table is short enough to need no thinning. */
  get keepsAll(): boolean {
    return !!this.all;
  }

  /** The rows that thinning keeps, needed or not. */
  spaced(): Point[] {
    const { kept, last } = this;
    return last && last[0] > (kept.at(-1)?.[0] ?? 0) ? [...kept, last] : kept;
  }

  /** `scores` are the sorted ones. */
  table(scores: Record<number, number>, points = this.all ?? this.spaced()): ThresholdTable<number[]> {
    const { positives, negatives } = this.ranking;
    return {
      threshold: points.map(([flagged]) => scores[flagged - 1]),
      tp: points.map(([, tp]) => tp),
      fp: points.map(([, , fp]) => fp),
      fn: points.map(([, tp]) => positives - tp),
      tn: points.map(([, , fp]) => negatives - fp),
    };
  }

  private keep(steps: Steps, at: number): void {
    this.keepPoint(pointAt(steps, at));
  }

  private keepPoint(point: Point): void {
    if (point[0] > (this.kept.at(-1)?.[0] ?? 0)) this.kept.push(point);
  }

  private reach(path: number): void {
    this.reached = Math.max(this.reached, Math.floor(path / this.spacing) - 1);
    while (path >= (this.reached + 1) * this.spacing) this.reached++;
  }

  private path({ tp, fp }: Steps, at: number): number {
    const { positives, negatives, length } = this.ranking;
    const share = (tp[at] + fp[at]) / (positives + negatives);
    return (tp[at] / positives || 0) + (fp[at] / negatives || 0) + Math.log1p(share * length) / Math.log1p(length);
  }
}

const pointAt = ({ flagged, tp, fp }: Steps, at: number): Point => [flagged[at], tp[at], fp[at]];

export function thinnedTable(ranked: Ranked, maxPoints: number): ThresholdTable {
  const thinner = new Thinner(ranked, maxPoints);
  sweep(ranked, thinner);
  const { threshold, tp, fp, fn, tn } = thinner.table(ranked.scores);
  const column = (values: number[]): Float64Array => Float64Array.from(values);
  return { threshold: column(threshold), tp: column(tp), fp: column(fp), fn: column(fn), tn: column(tn) };
}
