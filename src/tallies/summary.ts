// A tally arranged for reading: classes in their final order, and the rows as a whole and by group.

import { compareGroups, type GroupValue } from '../columns/groups.js';
import { isGoal, type Options } from '../columns/options.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { AciertoError } from '../errors.js';
import { poolBins, rankedBins } from './bins.js';
import { type Cells, CellTable, eachRun, renumbered, total } from './cells.js';
import { noRows } from './class-counts.js';
import { type Classes, findClasses, IN_PREDICTED, IN_TRUTH } from './classes.js';
import { type Form, usesThreshold } from './form.js';
import { labelsMet } from './multilabel.js';
import { type Ranked, withRanked } from './ranked.js';
import type { ScoreFacts } from './read-rows.js';
import { eachGroup, type RowStore, type Rows, stitched } from './rows.js';
import { eachColumn } from './score-columns.js';
import { scoredColumn } from './score-rows.js';
import { type Context, Sums, splitThreshold } from './sums.js';
import type { Tally } from './tally.js';

/** Some of the rows: all of them, or one group. It has `rows` if ranking is exact, and otherwise any `sums`. */
export interface Part {
  /** (truth, predicted) as class indexes, each cell once and in order. */
  cells: Cells;
  samples: number;
  skipped: number;
  rows?: Rows;
  /** The same rows as they came, if they are plain binary scores. Reading these saves joining them into `rows`. */
  pieces?: readonly Rows[];
  sums?: Sums;
}

export interface GroupPart extends Part {
  values: GroupValue[];
}

const COSTLY_TO_JOIN = 2 ** 20;

/** The kept rows unjoined, where that pays and one sort can read them: binary scores of one type, with nothing beside. */
function piecesOf({ parts, length }: RowStore, form: Form): readonly Rows[] | undefined {
  if (form.kind !== 'binary' || form.weighted || form.groups.length > 0) return undefined;
  if (parts.length < 2 || length < COSTLY_TO_JOIN) return undefined;
  return new Set(parts.map(({ scores }) => scores?.BYTES_PER_ELEMENT)).size === 1 ? parts : undefined;
}

export class Summary implements Context {
  readonly engine: Engine;
  readonly options: Options;
  readonly form: Form;
  readonly scoreFacts: ScoreFacts;
  readonly classes: Classes;
  /** The index of each of the tally's label ids among `classes`. */
  readonly indexOfId: number[];
  readonly whole: Part;

  constructor(private readonly tally: Tally) {
    const { form, cells, skipped } = tally;
    if (!form || cells.length === 0) throw noRows(skipped.length > 0);
    ({ engine: this.engine, options: this.options, scoreFacts: this.scoreFacts } = tally);
    this.form = form;
    const sums = tally.sums.length > 0 ? mergeSums(tally.sums) : undefined;
    ({ classes: this.classes, indexOfId: this.indexOfId } = findClasses(
      tally.labels,
      this.labelsMet(sums),
      form.kind === 'multilabel',
    ));
    const whole = this.indexedCells(0);
    checkScale(total(whole.weight));
    const { store, keepsRows } = tally;
    this.whole = {
      cells: whole,
      samples: total(whole.rows),
      skipped: total(skipped.unsorted().rows),
      sums,
      pieces: piecesOf(store, form),
      get rows() {
        return keepsRows ? store.all() : undefined;
      },
    };
  }

  get usesThreshold(): boolean {
    return usesThreshold(this.form, this.options);
  }

  get isTuned(): boolean {
    return this.usesThreshold && isGoal(this.options.threshold);
  }

  /** The index of the class that binary scores are for. */
  scoredClass(): number {
    const positive = this.classes.positive(this.options.positive);
    if (this.form.width === 2) return scoredColumn(this.classes.keys, this.options);
    if (positive < 0) throw this.classes.positiveNeeded('A single column of scores', false);
    return positive;
  }

  /** The groups that have rows, in order. */
  groups(): GroupPart[] {
    const { tally } = this;
    const parts: GroupPart[] = [];
    const byId = new Array<GroupPart | undefined>(tally.groups.size);
    const cells = this.indexedCells(undefined);
    eachRun(cells, cells.c, (group, run) => {
      byId[group] = {
        values: tally.groups.valuesOf(group),
        cells: run,
        samples: total(run.rows),
        skipped: 0,
        rows: undefined,
        sums: tally.sums[group],
      };
      parts.push(byId[group]);
    });
    const skipped = tally.skipped.unsorted();
    for (const [at, group] of skipped.c.entries()) if (byId[group]) byId[group].skipped += skipped.rows[at];
    if (this.whole.rows)
      eachGroup(this.whole.rows, byId.length, (group, rows) => Object.assign(byId[group] as Part, { rows }));
    return parts.sort((a, b) => compareGroups(a.values, b.values));
  }

  /** Ranks each score column of a part in turn. `keepRows` asks for each sorted row's place in `part.rows`. */
  eachRanking(part: Part, keepRows: boolean, visit: (column: number, ranked: Ranked) => void): void {
    if (part.pieces) {
      const scores = stitched(part.pieces.map(({ scores }) => scores as FloatArray));
      const truth = stitched(part.pieces.map(({ truth }) => truth as Uint8Array));
      withRanked(this.engine, { scores, truth, extent: this.scoreFacts }, undefined, keepRows, (ranked) =>
        visit(0, ranked),
      );
      return;
    }
    const { rows, sums } = part;
    if (rows) {
      const softmax = this.form.kind === 'matrix' && !!this.options.logits;
      eachColumn(rows, softmax, (column, scores, truth) => {
        const extent =
          scores === rows.scores && rows === this.whole.rows ? this.scoreFacts : this.engine.extent(scores);
        withRanked(this.engine, { scores, truth, extent }, rows.weights, keepRows, (ranked) => visit(column, ranked));
      });
    } else if (sums) {
      const bins = sums.table('bins').sorted();
      eachRun(bins, bins.a, (column, run) =>
        visit(column, rankedBins(this.engine, run, this.cutFor(splitThreshold(this.options, column)))),
      );
    }
  }

  /** Ranks all of a part's scores together, each (row, class) pair as a row. */
  withPooledRanking<T>({ rows, sums }: Part, use: (ranked: Ranked) => T, keepRows = false): T {
    if (!rows) return use(rankedBins(this.engine, poolBins((sums as Sums).table('bins').sorted(), new CellTable()), 0));
    const { width, kind } = this.form;
    const softmax = kind === 'matrix' && !!this.options.logits;
    let [scores, truth] = [rows.scores as FloatArray, rows.truth as Uint8Array];
    if (kind === 'matrix') {
      [scores, truth] = [new Float64Array(scores.length), new Uint8Array(scores.length)];
      eachColumn(rows, softmax, (column, columnScores, columnTruth) => {
        for (let row = 0; row < rows.length; row++)
          [scores[row * width + column], truth[row * width + column]] = [columnScores[row], columnTruth[row]];
      });
    }
    const { weights } = rows;
    const repeated =
      weights && Float64Array.from({ length: scores.length }, (_, at) => weights[Math.floor(at / width)]);
    return withRanked(this.engine, { scores, truth, extent: this.engine.extent(scores) }, repeated, keepRows, use);
  }

  /** Where to cut a ranking for a threshold. Bins do not know that their scores were Float32, so that is done here. */
  cutFor(threshold: number): number {
    return this.options.binned && this.scoreFacts.isFloat32 && !this.isTuned
      ? Math.min(threshold, Math.fround(threshold))
      : threshold;
  }

  private labelsMet(sums: Sums | undefined): number[] {
    const { labels, cells } = this.tally;
    if (sums && this.form.kind === 'multilabel') return labelsMet(sums.table('byLabel').unsorted(), labels.keys.length);
    const met = new Array<number>(labels.keys.length).fill(0);
    const { a: truth, b: predicted } = cells.unsorted();
    for (let at = 0; at < truth.length; at++) {
      met[truth[at]] |= IN_TRUTH;
      met[predicted[at]] |= IN_PREDICTED;
    }
    return met;
  }

  /** `group` puts all cells into one. */
  private indexedCells(group: number | undefined): Cells {
    const indexes = this.form.kind === 'multilabel' ? undefined : this.indexOfId;
    return renumbered(this.tally.cells.unsorted(), { a: indexes, b: indexes, c: group });
  }
}

/** AUC, kappa, MCC and variances square the total weight. */
function checkScale(weight: number): void {
  if (weight >= 1e-150 && weight <= 1e150) return;
  throw new AciertoError(
    'invalid-weight',
    `The weights sum to ${weight}, whose square a float64 cannot hold. Scale them to sum to between 1e-150 and 1e150.`,
  );
}

export function mergeSums(parts: readonly (Sums | undefined)[]): Sums {
  if (parts.length === 1 && parts[0]) return parts[0];
  return parts.reduce((whole: Sums, part) => (part ? whole.absorb(part.state()) : whole), new Sums());
}
