// A tally arranged for reading: classes in their final order, and the rows as a whole and by group.

import type { ScoreFacts } from '../dataset/encode-rows.js';
import { scoredColumn } from '../dataset/encode-rows.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import { eachGroup } from '../dataset/encoded-rows.js';
import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import { compareGroups, type GroupValue } from '../dataset/groups.js';
import { type Task, usesThreshold } from '../dataset/task.js';
import type { Engine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import type { Options } from '../options/types.js';
import { isGoal } from '../options/types.js';
import { type Cells, eachRun, renumbered, total } from './cells.js';
import { noRows } from './class-counts.js';
import { type Classes, findClasses, IN_PREDICTED, IN_TRUTH } from './classes.js';
import { labelsMet } from './multilabel.js';
import type { Provenance } from './provenance.js';
import type { RowStore } from './row-store.js';
import type { SummingContext, Sums } from './sums.js';
import { mergeSums } from './sums.js';
import type { Tally } from './tally.js';

/** Some of the rows: all of them, or one group. It has `rows` if ranking is exact, and otherwise any `sums`. */
export interface Part {
  /** (truth, predicted) as class indexes, each cell once and in order. */
  cells: Cells;
  samples: number;
  skipped: number;
  rows?: EncodedRows;
  /** The same rows as they came, if they are plain binary scores. Reading these saves joining them into `rows`. */
  pieces?: readonly EncodedRows[];
  sums?: Sums;
}

export interface GroupPart extends Part {
  values: GroupValue[];
}

const COSTLY_TO_JOIN = 2 ** 20;

/** The kept rows unjoined, where that pays and one sort can read them: binary scores of one type, with nothing beside. */
function piecesOf({ parts, length }: RowStore, task: Task): readonly EncodedRows[] | undefined {
  if (task.kind !== 'binary' || task.weighted || task.groups.length > 0) return undefined;
  if (parts.length < 2 || length < COSTLY_TO_JOIN) return undefined;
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

  constructor(private readonly tally: Tally) {
    const { codebook, cells, skipped } = tally;
    const { task } = codebook;
    if (!task || cells.length === 0) throw noRows(skipped.length > 0);
    ({ engine: this.engine, options: this.options } = codebook);
    this.scoreFacts = tally.scoreFacts;
    this.provenance = tally.provenance;
    this.scoreType = tally.scoreFacts.type;
    this.labelCount = codebook.labels.keys.length;
    this.task = task;
    const sums = tally.sums.length > 0 ? mergeSums(tally.sums) : undefined;
    ({ classes: this.classes, indexOfId: this.indexOfId } = findClasses(
      codebook.labels,
      labelsMetBy(tally, sums),
      task.kind === 'multilabel',
    ));
    const whole = this.indexedCells(0);
    checkScale(total(whole.weight));
    const { store, keepsRows } = tally;
    this.whole = {
      cells: whole,
      samples: total(whole.rows),
      skipped: total(skipped.unsorted().rows) + (this.provenance.badRows?.count ?? 0),
      sums,
      pieces: piecesOf(store, task),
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
      eachGroup(this.whole.rows, byId.length, (group, rows) => Object.assign(byId[group] as Part, { rows }));
    return parts.sort((a, b) => compareGroups(a.values, b.values));
  }

  /** Where to cut a ranking for a threshold. A tuned one is a score or a bin's edge already. */
  cutFor(threshold: number): number {
    return this.isTuned ? threshold : cutFor(threshold, this.scoreType);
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
