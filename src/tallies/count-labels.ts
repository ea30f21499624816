import { axisOf } from '../columns/axis.js';
import type { Batch } from '../columns/batch.js';
import { IGNORED, type LabelDictionary, MISSING } from '../columns/dictionary.js';
import type { GroupDictionary } from '../columns/groups.js';
import type { Options } from '../columns/options.js';
import { KEPT, SKIPPED, screenRows } from '../columns/screen.js';
import { Selection } from '../columns/selection.js';
import type { Axis, CellSink, Counter, Engine } from '../engine/engine.js';
import { AciertoError } from '../errors.js';

/** What gives a batch's values their meaning. */
export interface Reader<E extends Counter = Engine> {
  engine: E;
  options: Options;
  labels: LabelDictionary;
  groups?: GroupDictionary;
}

/** Takes cells of (truth, predicted, group). */
export interface LabelSink extends CellSink {
  readonly hasSkipped: boolean;
  skip(group: number, rows: number): void;
  /** Forgets this batch. */
  undo(): void;
}

/** Ends a count at once. It never leaves this file. */
const UNUSUAL = Symbol('unusual');

/** `ignore`, `missing` and `labels` are applied to cells and not to rows, so they cost nothing. */
class Gate implements CellSink {
  readonly margins: CellSink['margins'];

  constructor(
    private readonly sink: LabelSink,
    private readonly skipsMissing: boolean,
  ) {
    this.margins = sink.margins;
  }

  add(truth: number, predicted: number, group: number, rows: number, weight: number, square: number): void {
    if ((truth | predicted) >= 0) this.sink.add(truth, predicted, group, rows, weight, square);
    else if (truth === IGNORED || (this.skipsMissing && (truth < 0 ? truth : predicted) === MISSING))
      this.sink.skip(group, rows);
    else throw UNUSUAL;
  }
}

const groupAxes = ({ engine, groups }: Reader<Counter>, batch: Batch): Axis[] =>
  groups && batch.groups.length ? [groups.axis(engine, batch.groups)] : [];

/** Counts a batch in one pass. False, with nothing counted, if some row needs a closer look. Without predictions, truth stands in. */
export function tryCounting(reader: Reader<Counter>, batch: Batch, sink: LabelSink): boolean {
  const { engine, labels, options } = reader;
  const truth = axisOf(batch.truth, labels.idOfTruth);
  const predicted = batch.predicted ? axisOf(batch.predicted, labels.idOf) : axisOf(batch.truth, labels.idOfTruth);
  try {
    const axes = [truth, predicted, ...groupAxes(reader, batch)];
    if (engine.tabulate(axes, batch.weights?.data, new Gate(sink, options.missing === 'skip'))) return true;
  } catch (error) {
    if (error !== UNUSUAL) throw error;
  }
  sink.undo();
  return false;
}

/** Counts a batch, or refuses it by its first bad row. */
export function countLabels(reader: Reader<Counter>, batch: Batch, sink: LabelSink): void {
  if (tryCounting(reader, batch, sink)) return;
  const fates = screenRows(reader.engine, batch, reader.labels, reader.options);
  countClean(reader, leaveOut(reader, batch, fates, sink), sink);
}

/** Counts a batch that has been screened. */
export function countClean(reader: Reader<Counter>, batch: Batch, sink: LabelSink): void {
  if (batch.rows === 0 || tryCounting(reader, batch, sink)) return;
  throw new AciertoError('invalid-weight', 'The weights sum to more than a float64 holds. Scale them down.');
}

/** The kept rows of a batch. The skipped ones are counted by group. */
export function leaveOut(
  reader: Reader<Counter>,
  batch: Batch,
  fates: Uint8Array,
  sink: Pick<LabelSink, 'skip'>,
): Batch {
  const { engine } = reader;
  const skipped = new Selection(engine, fates, SKIPPED);
  const axes = groupAxes(reader, { ...batch, groups: batch.groups.map((column) => skipped.ofColumn(column)) });
  if (axes.length && skipped.count)
    engine.tabulate(axes, undefined, { add: (group, _b, _c, rows) => sink.skip(group, rows) });
  else if (skipped.count) sink.skip(0, skipped.count);
  return new Selection(engine, fates, KEPT).ofBatch(batch);
}
