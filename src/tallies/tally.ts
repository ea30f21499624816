import { type Batch, type Columns, readBatch } from '../columns/batch.js';
import { absorbLabels, LabelDictionary } from '../columns/dictionary.js';
import { GroupDictionary, type GroupValue } from '../columns/groups.js';
import type { LabelKey } from '../columns/label.js';
import type { Options } from '../columns/options.js';
import type { Engine } from '../engine/engine.js';
import { selectEngine } from '../engine/select.js';
import { guarded } from '../errors.js';
import { type Cells, CellTable } from './cells.js';
import { countLabels, type LabelSink, leaveOut, type Reader } from './count-labels.js';
import { checkSameForm, type Form, formOf, formOfLeftOut, widened } from './form.js';
import { readMultilabel, readScored, type ScoreFacts } from './read-rows.js';
import { copyRows, eachGroup, RowStore, type Rows, totalLength } from './rows.js';
import { Sums, type SumsState } from './sums.js';

/** A tally as plain data, for merging, saving, and posting between threads. Ids in it are its own. */
export interface TallyState {
  form?: Form;
  labels: LabelKey[];
  isBoolean: boolean;
  isDeclared: boolean;
  groups: GroupValue[][];
  cells: Cells;
  skipped: Cells;
  scoreFacts: ScoreFacts;
  sums: (SumsState | null)[];
  rows: Rows[];
}

/** Everything that is kept of the rows seen so far. A batch that fails leaves no trace. */
export class Tally implements Reader {
  readonly engine: Engine;
  readonly labels: LabelDictionary;
  form: Form | undefined;
  groups = new GroupDictionary([]);
  /** (truth, predicted, group). Truth stands in for predictions that wait on a threshold; multilabel rows count as (0, 0). */
  readonly cells = new CellTable();
  /** (0, 0, group) */
  readonly skipped = new CellTable();
  scoreFacts: ScoreFacts = { least: Infinity, greatest: -Infinity, isFloat32: true, pairsSumToOne: true };
  /** Rows with scores are either kept whole, for exact ranking, or summed by group as they come. */
  readonly store = new RowStore();
  readonly sums: (Sums | undefined)[] = [];
  private readonly forgetLabels: () => void;

  constructor(readonly options: Options) {
    this.engine = selectEngine(options.engine);
    this.labels = new LabelDictionary(options);
    this.forgetLabels = this.labels.checkpoint();
  }

  get keepsRows(): boolean {
    return !!this.form?.width && !this.options.binned;
  }

  /** With `borrow`, the caller's arrays are kept without a copy, and must not change while this tally is in use. */
  add(columns: Columns, borrow = false): void {
    const batch = guarded(() => readBatch(columns, this.options));
    this.addBatch(batch, borrow);
  }

  /** `fates` leaves out rows for a reason that this batch does not show. */
  addBatch(given: Batch, borrow: boolean, fates?: Uint8Array): void {
    if (given.rows === 0) return;
    this.atomically((sink, sumsOf) => {
      const batch = widened(given, this.form);
      const form = this.adopt(formOf(batch, this.options));
      const ordered =
        form.groups.length < 2
          ? batch
          : { ...batch, groups: form.groups.map((name) => batch.groups[batch.groupNames.indexOf(name)]) };
      const kept = fates ? leaveOut(this, ordered, fates, sink) : ordered;
      if (kept.rows === 0) return;
      // Counting may undo itself and start again, which must not forget the rows left out above.
      const own = new TableSink(this.cells, this.skipped);
      if (form.kind === 'labels') return countLabels(this, kept, own);
      this.checkRoom(kept.rows);
      const { rows, facts } =
        form.kind === 'multilabel' ? readMultilabel(this, kept, own) : readScored(this, kept, form, own);
      if (!rows) return;
      if (this.keepsRows) this.store.add(borrow ? rows : copyRows(rows));
      else
        eachGroup(rows, this.groups.size, (group, part) =>
          sumsOf(group).add({ engine: this.engine, form, options: this.options }, part),
        );
      if (facts) this.learn(facts);
    });
  }

  state(): TallyState {
    return {
      form: this.form,
      labels: this.labels.keys,
      isBoolean: this.labels.isBoolean,
      isDeclared: this.labels.isDeclared,
      groups: Array.from({ length: this.groups.size }, (_, group) => this.groups.valuesOf(group)),
      cells: this.cells.sorted(),
      skipped: this.skipped.sorted(),
      scoreFacts: this.scoreFacts,
      sums: Array.from(this.sums, (sums) => sums?.state() ?? null),
      rows: [...this.store.parts],
    };
  }

  /** Adds the rows of another tally, made with the same options. Its kept rows are shared, and never changed. */
  absorb(state: TallyState): void {
    const { form: other } = state;
    if (!other) return;
    this.atomically((_sink, sumsOf) => {
      const form = this.adopt(state.cells.a.length > 0 ? other : formOfLeftOut(other, this.form));
      this.checkRoom(totalLength(state.rows));
      const labelIds = absorbLabels(this.labels, state.labels, state.isDeclared);
      const groupIds = state.groups.map((values) =>
        this.groups.idOf(form.groups.map((name) => values[other.groups.indexOf(name)])),
      );
      const ids = form.kind === 'multilabel' ? undefined : labelIds;

      this.labels.isBoolean ||= state.isBoolean;
      this.cells.absorb(state.cells, { a: ids, b: ids, c: groupIds });
      this.skipped.absorb(state.skipped, { c: groupIds });
      for (const [group, sums] of state.sums.entries()) if (sums) sumsOf(groupIds[group]).absorb(sums, labelIds);
      for (const rows of state.rows) this.store.add({ ...rows, groups: rows.groups?.map((group) => groupIds[group]) });
      this.learn(state.scoreFacts);
    });
  }

  /** Runs a change, and undoes it if it throws. The change reaches a group's sums through `sumsOf`, and calls `learn` last. */
  private atomically(change: (sink: LabelSink, sumsOf: (group: number) => Sums) => void): void {
    guarded(() => {
      const { cells, skipped, store, sums, form, groups } = this;
      // Tidying before a change and not after it spares a lone batch, which the report will sort anyway.
      cells.tidy();
      skipped.tidy();
      store.tidy();
      const sink = new TableSink(cells, skipped);
      const sumCount = sums.length;
      const undos = [this.labels.checkpoint(), groups.checkpoint(), store.checkpoint()];
      const sumsOf = (group: number): Sums => {
        undos.push(sums[group]?.checkpoint() ?? (() => (sums[group] = undefined)));
        sums[group] ??= new Sums();
        return sums[group];
      };
      try {
        change(sink, sumsOf);
      } catch (error) {
        sink.undo();
        for (const undo of undos.reverse()) undo();
        sums.length = sumCount;
        [this.form, this.groups] = [form, groups];
        throw error;
      }
    });
  }

  private adopt(form: Form): Form {
    if (!this.form) this.groups = new GroupDictionary(form.groups);
    const known = this.form && this.cells.length === 0 ? formOfLeftOut(this.form, form) : (this.form ?? form);
    checkSameForm(known, form);
    // A matrix numbers its classes by column.
    if (this.form && known !== this.form) this.forgetLabels();
    this.form = known;
    return known;
  }

  private checkRoom(rows: number): void {
    if (!this.form || !this.keepsRows) return;
    const { kind, width, weighted } = this.form;
    this.store.checkRoom(
      rows,
      kind === 'binary' ? 1 : width,
      kind === 'multilabel' ? width : 1,
      weighted || kind === 'matrix',
    );
  }

  private learn(facts: ScoreFacts): void {
    const known = this.scoreFacts;
    this.scoreFacts = {
      least: Math.min(known.least, facts.least),
      greatest: Math.max(known.greatest, facts.greatest),
      isFloat32: known.isFloat32 && facts.isFloat32,
      pairsSumToOne: known.pairsSumToOne && facts.pairsSumToOne,
    };
  }
}

class TableSink implements LabelSink {
  private readonly cellCount: number;
  private readonly skippedCount: number;

  constructor(
    private readonly cells: CellTable,
    private readonly skipped: CellTable,
  ) {
    this.cellCount = cells.length;
    this.skippedCount = skipped.length;
  }

  add(truth: number, predicted: number, group: number, rows: number, weight: number, square: number): void {
    this.cells.add(truth, predicted, group, rows, weight, square);
  }

  skip(group: number, rows: number): void {
    this.skipped.add(0, 0, group, rows, rows, rows);
  }

  get hasSkipped(): boolean {
    return this.skipped.length > this.skippedCount;
  }

  undo(): void {
    this.cells.length = this.cellCount;
    this.skipped.length = this.skippedCount;
  }
}
