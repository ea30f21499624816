// A tally arranged for reading: classes in their final order, and the rows as a whole and by group.

import type { ScoreFacts } from '../dataset/encode-rows.js';
import { scoredColumn } from '../dataset/encode-rows.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import { eachGroup } from '../dataset/encoded-rows.js';
import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import { compareGroups, type GroupValue } from '../dataset/groups.js';
import { type Task, usesThreshold } from '../dataset/task.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { forJobs } from '../engine/jobs.js';
import type { SortedRows } from '../engine/types.js';
import { AciertoError } from '../errors/error.js';
import type { Options } from '../options/types.js';
import { isGoal } from '../options/types.js';
import { type Cells, eachRun, renumbered, total } from './cells.js';
import { noRows } from './class-counts.js';
import { type Classes, findClasses, IN_PREDICTED, IN_TRUTH } from './classes.js';
import { labelsMet } from './multilabel.js';
import type { Provenance } from './provenance.js';
import type { RowStore } from './row-store.js';
import { type ScoreMatrix, scoreMatrixOf } from './score-columns.js';
import { type RowSums, sumRows } from './sum-rows.js';
import type { SummingContext, Sums } from './sums.js';
import { mergeSums, usesSoftmax } from './sums.js';
import type { Tally } from './tally.js';

/** Some of the rows: all of them, or one group. It has `rows` if ranking is exact, and otherwise any `sums`. */
export interface Part {
  /** (truth, predicted) as class indexes, each cell once and in order. */
  cells: Cells;
  samples: number;
  skipped: number;
  rows?: EncodedRows;
  /** The same rows as they came, if they have no weights or groups. Reading these saves joining them into `rows`. */
  pieces?: readonly EncodedRows[];
  /** Binary scores that are in order already. `keepRows` asks for each one's place in `rows`. */
  sorted?: (keepRows: boolean) => SortedRows;
  sums?: Sums;
}

export interface GroupPart extends Part {
  values: GroupValue[];
}

/** What the tally of a selection takes from all the rows. */
export interface Superset extends Pick<OrderedTally, 'classes' | 'indexOfId' | 'scoreFacts'>, Pick<Part, 'sorted'> {}

/** A part's kept rows, in as many pieces as it has them. */
export const piecesOf = (part: Part): readonly EncodedRows[] | undefined => part.pieces ?? (part.rows && [part.rows]);

const COSTLY_TO_JOIN = 2 ** 20;

/** The kept rows unjoined, where that pays and they read as one: scores of one type, with nothing beside. */
function unjoined({ parts, length }: RowStore, task: Task): readonly EncodedRows[] | undefined {
  if (task.weighted || task.groups.length > 0) return undefined;
  if (parts.length < 2 || length * task.width < COSTLY_TO_JOIN) return undefined;
  return new Set(parts.map(({ scores }) => scores?.BYTES_PER_ELEMENT)).size === 1 ? parts : undefined;
}

export class OrderedTally implements SummingContext {
  readonly engine: Engine;
  readonly options: Options;
  readonly task: Task;
  readonly scoreFacts: ScoreFacts;
  readonly scoreType: FloatType;
  readonly labelCount: number;
  readonly provenance: Provenance;
  readonly classes: Classes;
  /** The index of each of the tally's label ids among `classes`. */
  readonly indexOfId: number[];
  readonly whole: Part;
  /** What ranking and summing a part both need, or need more than once. */
  private readonly sharedPieces = new WeakMap<Part, readonly EncodedRows[] | undefined>();
  private readonly softmaxSums = new WeakMap<Part, RowSums>();
  private lastMatrix: { part: Part; matrix: ScoreMatrix } | undefined;

  constructor(private readonly tally: Tally & { superset?: Superset }) {
    const { codebook, cells, skipped } = tally;
    const { task } = codebook;
    if (!task || cells.length === 0) throw noRows(skipped.length > 0);
    ({ engine: this.engine, options: this.options } = codebook);
    this.scoreFacts = (tally.superset ?? tally).scoreFacts;
    this.provenance = tally.provenance;
    this.scoreType = this.scoreFacts.type;
    this.labelCount = codebook.labels.keys.length;
    this.task = task;
    const sums = tally.sums.length > 0 ? mergeSums(tally.sums) : undefined;
    ({ classes: this.classes, indexOfId: this.indexOfId } =
      tally.superset ?? findClasses(codebook.labels, labelsMetBy(tally, sums), task.kind === 'multilabel'));
    const whole = this.indexedCells(0);
    checkScale(total(whole.weight));
    const { store, keepsRows } = tally;
    this.whole = {
      cells: whole,
      samples: total(whole.rows),
      skipped: total(skipped.unsorted().rows) + (this.provenance.badRows?.count ?? 0),
      sums,
      pieces: unjoined(store, task),
      sorted: tally.superset?.sorted,
      get rows() {
        return keepsRows ? store.all() : undefined;
      },
    };
  }

  get usesThreshold(): boolean {
    return usesThreshold(this.task, this.options);
  }

  get isTuned(): boolean {
    return this.usesThreshold && isGoal(this.options.threshold);
  }

  /** The index of the class that binary scores are for. */
  scoredClass(): number {
    const positive = this.classes.positive(this.options.positive);
    if (this.task.width === 2) return scoredColumn(this.classes.keys, this.options);
    if (positive < 0) throw this.classes.positiveNeeded('A single column of scores', false);
    return positive;
  }

  /** The groups that have rows, in order. */
  groups(): GroupPart[] {
    const { tally } = this;
    const parts: GroupPart[] = [];
    const byId = new Array<GroupPart | undefined>(tally.codebook.groups.size);
    const cells = this.indexedCells(undefined);
    eachRun(cells, cells.c, (group, run) => {
      byId[group] = {
        values: tally.codebook.groups.valuesOf(group),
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
      eachGroup(this.engine, this.whole.rows, byId.length, (group, rows) =>
        Object.assign(byId[group] as Part, { rows }),
      );
    return parts.sort((a, b) => compareGroups(a.values, b.values));
  }

  /** Kept rows are summed only now, when the thresholds are known. */
  sumsOf(part: Part, thresholds?: number | readonly number[]): Sums | undefined {
    const pieces = this.piecesForJobs(part);
    if (!pieces) return part.sums;
    const found = this.softmaxSums.get(part) ?? sumRows(this, pieces, thresholds);
    if (found.normalisers) this.softmaxSums.set(part, found);
    return found.sums;
  }

  /** Undefined unless the part has kept rows with a score for each class. */
  matrixOf(part: Part): ScoreMatrix | undefined {
    const pieces = this.task.kind === 'binary' ? undefined : this.piecesForJobs(part);
    if (pieces && this.lastMatrix?.part !== part) {
      if (usesSoftmax(this)) this.sumsOf(part);
      this.lastMatrix = { part, matrix: scoreMatrixOf(this.engine, pieces, this.softmaxSums.get(part)?.normalisers) };
    }
    return pieces && this.lastMatrix?.matrix;
  }

  /** Where to cut a ranking for a threshold. A tuned one is a score or a bin's edge already. */
  cutFor(threshold: number): number {
    return this.isTuned ? threshold : cutFor(threshold, this.scoreType);
  }

  /** Several jobs read a part's scores, so other threads get them once. */
  piecesForJobs(part: Part): readonly EncodedRows[] | undefined {
    if (part !== this.whole) return piecesOf(part);
    const pieces =
      this.sharedPieces.get(part) ??
      piecesOf(part)?.map((rows) => ({ ...rows, scores: forJobs(rows.scores as FloatArray) }));
    this.sharedPieces.set(part, pieces);
    return pieces;
  }

  /** `group` puts all cells into one. */
  private indexedCells(group: number | undefined): Cells {
    const indexes = this.task.kind === 'multilabel' ? undefined : this.indexOfId;
    return renumbered(this.tally.cells.unsorted(), { a: indexes, b: indexes, c: group });
  }
}

/** For each label id, where it was met. `sums` are those of all the groups together. */
export function labelsMetBy({ codebook, cells, sums: byGroup }: Tally, sums?: Sums): number[] {
  const { length } = codebook.labels.keys;
  if (codebook.task?.kind === 'multilabel')
    return labelsMet((sums ?? mergeSums(byGroup)).table('byLabel').unsorted(), length);
  const met = new Array<number>(length).fill(0);
  const { a: truth, b: predicted } = cells.unsorted();
  for (let at = 0; at < truth.length; at++) {
    met[truth[at]] |= IN_TRUTH;
    met[predicted[at]] |= IN_PREDICTED;
  }
  return met;
}

/** AUC, kappa, MCC and variances square the total weight. */
function checkScale(weight: number): void {
  if (weight >= 1e-150 && weight <= 1e150) return;
  throw new AciertoError(
    'invalid-weight',
    `The weights sum to ${weight}, whose square a float64 cannot hold.`,
    'Scale them to sum to between 1e-150 and 1e150.',
  );
}
