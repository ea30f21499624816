import { axisOfIds } from '../dataset/axis.js';
import type { Codebook } from '../dataset/codebook.js';
import type { Column } from '../dataset/column.js';
import { countRows } from '../dataset/count.js';
import { Dataset } from '../dataset/dataset.js';
import type { ScoreFacts } from '../dataset/encode-rows.js';
import { encodeRows, mergeFacts, NO_SCORES } from '../dataset/encode-rows.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import { copyRows, eachGroup, totalLength } from '../dataset/encoded-rows.js';
import type { GroupValue } from '../dataset/groups.js';
import { absorbLabels, checkOrdered, isOrdered } from '../dataset/labels.js';
import { copyRoles, joinRoles } from '../dataset/role-rows.js';
import type { Roles } from '../dataset/roles.js';
import type { GivenRoles } from '../dataset/samples/samples.js';
import type { Task } from '../dataset/task.js';
import { needsRows } from '../dataset/task.js';
import { tabulate } from '../engine/count.js';
import type { LabelKey } from '../label.js';
import type { Options } from '../options/types.js';
import type { Cells } from './cells.js';
import { CellTable, makeCells } from './cells.js';
import { emptyProbabilitySums, IN_TOP_K, WEIGHT } from './probabilities.js';
import type { Provenance } from './provenance.js';
import { mergeProvenance } from './provenance.js';
import { RowStore } from './row-store.js';
import type { SumsState } from './sums.js';
import { Sums } from './sums.js';
import { TableSink } from './table-sink.js';

/** A tally as plain data, for merging, saving, and posting between threads. Ids in it are its own. */
export interface TallyState {
  task?: Task;
  labels: LabelKey[];
  isBoolean: boolean;
  isDeclared: boolean;
  groups: GroupValue[][];
  cells: Cells;
  skipped: Cells;
  scoreFacts: ScoreFacts;
  sums: (SumsState | null)[];
  rows: EncodedRows[];
  held: Roles[];
  provenance: Provenance;
}

/** Everything that is kept of the datasets added so far. Tallies merge. */
export class Tally {
  /** Of (truth, predicted, group), as `countRows` gives them. */
  readonly cells = new CellTable();
  /** Of (0, 0, group). */
  readonly skipped = new CellTable();
  scoreFacts = NO_SCORES;
  provenance: Provenance = {};
  /** Rows with scores are either kept whole, for exact ranking, or summed by group as they come. */
  readonly store = new RowStore();
  readonly sums: (Sums | undefined)[] = [];
  /** The columns of the rows that counted, where the report needs more than counts and scores. */
  private held: Roles[] = [];
  /** How to take back the change that is under way, if it can be taken back. */
  private undos: (() => void)[] = [];

  constructor(readonly codebook: Codebook) {}

  get keepsRows(): boolean {
    const { task, options } = this.codebook;
    return !!task?.width && !options.binned;
  }

  /** Adds a batch, whose arrays may be reused afterwards. One that fails leaves no trace. */
  addBatch(roles: GivenRoles): void {
    this.atomically(roles.truth.rows > 0, () => this.include(Dataset.of(roles, this.codebook), true));
  }

  /**
   * Adds a dataset of this tally's codebook, whose arrays it may keep without a copy. `status` leaves out rows for a reason
   * that the dataset does not show. Returns the rows that counted, as `countRows` does.
   */
  add(dataset: Dataset, status?: Uint8Array): Dataset {
    return this.include(dataset, false, status);
  }

  /** The rows that counted, in the order that they came. Undefined unless the task or the options need them. */
  heldRows(): Dataset | undefined {
    if (this.held.length > 1) this.held = [joinRoles(this.held)];
    return this.held[0] && Dataset.ofSamples(this.held[0], this.codebook);
  }

  /** A tally of other columns for the held rows, which still knows what was left out of this one. */
  recounted(roles: Roles, options: Options): Tally {
    const tally = tallyOf(Dataset.ofSamples(roles, this.codebook.fork(options)));
    tally.absorb({ ...this.state(), cells: makeCells(0) });
    return tally;
  }

  state(): TallyState {
    const { task, labels, groups } = this.codebook;
    return {
      task,
      labels: labels.keys,
      isBoolean: labels.isBoolean,
      isDeclared: labels.isDeclared,
      groups: Array.from({ length: groups.size }, (_, group) => groups.valuesOf(group)),
      cells: this.cells.sorted(),
      skipped: this.skipped.sorted(),
      scoreFacts: this.scoreFacts,
      sums: Array.from(this.sums, (sums) => sums?.state() ?? null),
      rows: [...this.store.parts],
      held: [...this.held],
      provenance: this.provenance,
    };
  }

  /** Adds the rows of another tally, made with the same options. Its kept rows are shared, and never changed. */
  absorb(state: TallyState): void {
    if (state.task) this.absorbRows(state, state.task);
    this.provenance = mergeProvenance(this.provenance, state.provenance);
  }

  private absorbRows(state: TallyState, other: Task): void {
    this.atomically(true, () => {
      const { codebook } = this;
      // Rows that were all left out say nothing of the task or the labels.
      const known = state.cells.a.length === 0 ? this.cells.length > 0 && codebook.task : undefined;
      const task = codebook.adopt(known ? { ...known, groups: other.groups } : other);
      const groupIds = state.groups.map((values) =>
        codebook.groups.idOf(task.groups.map((name) => values[other.groups.indexOf(name)])),
      );
      this.skipped.absorb(state.skipped, { c: groupIds });
      if (known) return;

      this.checkRoom(task, totalLength(state.rows));
      const labelIds = absorbLabels(codebook.labels, state.labels, state.isDeclared);
      const ids = task.kind === 'multilabel' ? undefined : labelIds;
      codebook.labels.isBoolean ||= state.isBoolean;
      this.cells.absorb(state.cells, { a: ids, b: ids, c: groupIds });
      for (const [group, sums] of state.sums.entries()) if (sums) this.sumsOf(groupIds[group]).absorb(sums, labelIds);
      for (const rows of state.rows) this.store.add({ ...rows, groups: rows.groups?.map((group) => groupIds[group]) });
      this.held.push(...state.held);
      this.scoreFacts = mergeFacts(this.scoreFacts, state.scoreFacts);
    });
  }

  private include(dataset: Dataset, copies: boolean, status?: Uint8Array): Dataset {
    const { task } = dataset;
    this.checkRoom(task, dataset.rows);
    const sink = new TableSink(this.cells, this.skipped);
    const kept = countRows(dataset, sink, status);
    if (task.ranked && kept.rows > 0) this.addTopK(kept);
    if (this.codebook.options.ordinal && task.kind !== 'multilabel') this.checkOrder();
    if (kept.rows > 0 && needsRows(task, this.codebook.options))
      this.held.push(copies ? copyRoles(kept.columns) : kept.columns);
    if (sink.lacksAnswers) this.provenance = { ...this.provenance, lacksAnswers: true };
    if (task.kind === 'labels' || kept.rows === 0) return kept;
    const { rows, facts } = encodeRows(kept);
    const { engine, options, groups, labels } = this.codebook;
    const context = { engine, task, options, scoreType: facts.type, labelCount: labels.keys.length };
    if (this.keepsRows) this.store.add(copies ? copyRows(rows) : rows);
    else eachGroup(engine, rows, groups.size, (group, part) => this.sumsOf(group).add(context, part));
    this.scoreFacts = mergeFacts(this.scoreFacts, facts);
    return kept;
  }

  /** Tables and dictionaries only append, so undoing is truncating. The few sums that change in place are copied first. */
  private atomically(mayUnsettle: boolean, change: () => void): void {
    const { cells, skipped, store, codebook } = this;
    // Tidying before a change and not after it spares a lone batch, which the report will sort anyway.
    cells.tidy();
    skipped.tidy();
    store.tidy();
    this.undos = [codebook, cells, skipped, store].map((part) => part.checkpoint());
    if (cells.length === 0 && mayUnsettle) codebook.unsettle();
    const [sumCount, heldCount] = [this.sums.length, this.held.length];
    try {
      change();
    } catch (error) {
      for (const undo of this.undos.reverse()) undo();
      this.sums.length = sumCount;
      this.held.length = heldCount;
      throw error;
    } finally {
      this.undos = [];
    }
  }

  private sumsOf(group: number): Sums {
    const { sums } = this;
    this.undos.push(sums[group]?.checkpoint() ?? (() => (sums[group] = undefined)));
    sums[group] ??= new Sums();
    return sums[group];
  }

  private addTopK(dataset: Dataset): void {
    const { inTopK, weights } = dataset.columns;
    const axes = [axisOfIds((inTopK as Column).values), dataset.groupAxis()].filter((axis) => !!axis);
    tabulate(this.codebook.engine, axes, weights?.values, {
      add: (isIn, group, _c, _rows, weight, square) => {
        const { vectors } = this.sumsOf(group);
        vectors.probabilities ??= emptyProbabilitySums(this.codebook.options);
        for (const place of isIn ? [WEIGHT, IN_TOP_K] : [WEIGHT]) {
          vectors.probabilities[place] += weight;
          vectors.probabilities[place + 1] += square;
        }
      },
    });
  }

  private checkOrder(): void {
    const { labels, options } = this.codebook;
    if (isOrdered(labels.keys, options)) return;
    // The dictionary may hold text that only skipped rows had.
    const { a: truth, b: predicted } = this.cells.unsorted();
    checkOrdered(
      [...new Set([...truth, ...predicted])].map((id) => labels.keys[id]),
      options,
    );
  }

  private checkRoom({ kind, width, weighted }: Task, rows: number): void {
    if (!this.keepsRows) return;
    const [kept, sorted] = [kind === 'binary' ? 1 : width, kind === 'multilabel' ? width : 1];
    this.store.checkRoom(rows, kept, sorted, weighted || kind === 'matrix');
  }
}

/** The tally of one dataset. */
export function tallyOf(dataset: Dataset): Tally {
  const tally = new Tally(dataset.codebook);
  tally.add(dataset);
  return tally;
}
