import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import type { LabelSets } from '../dataset/label-sets.js';
import type { Selection } from '../dataset/selection.js';
import { defaultThreshold, fixedThreshold, type Task } from '../dataset/task.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import type { Options } from '../options/types.js';
import { addToBins } from './bins.js';
import { type Cells, CellTable } from './cells.js';
import { addLabelRanks } from './label-ranks.js';
import { MOMENT_PLACES } from './moments.js';
import { countLabelSets } from './multilabel.js';
import { addProbabilities, emptyProbabilitySums } from './probabilities.js';
import { among, eachScoreColumn, flagScores, scoreMatrixOf, thresholdOf } from './score-columns.js';

/** Cells of (column, bin), of multilabel (label, outcome), and of a multilabel row's (tp, fp, fn). */
type TableName = 'bins' | 'byLabel' | 'byRow';
/** Laid out in probabilities.ts, and by `addLabelRanks`. */
type VectorName = 'probabilities' | 'labelRanks';

export const LABEL_RANK_PLACES = 3 * MOMENT_PLACES;

export interface SumsState {
  tables: Partial<Record<TableName, Cells>>;
  vectors: Partial<Record<VectorName, Float64Array>>;
}

export interface SummingContext {
  scoreType: FloatType;
  labelCount: number;
  engine: Engine;
  task: Task;
  options: Options;
}

/** The threshold that bins are split at. */
export const splitThreshold = (options: Options, column: number): number =>
  thresholdOf(fixedThreshold(options) ?? defaultThreshold(options), column);

/** Whether a matrix's logits are ranked by their log-softmax. */
export const usesSoftmax = ({ task, options }: Pick<SummingContext, 'task' | 'options'>): boolean =>
  task.kind === 'matrix' && !!options.logits;

/** All that one group's rows leave behind apart from confusion cells. Its size does not grow with their number. */
export class Sums {
  private tables: Partial<Record<TableName, CellTable>> = {};
  vectors: SumsState['vectors'] = {};

  table(name: TableName): CellTable {
    this.tables[name] ??= new CellTable();
    return this.tables[name];
  }

  /** `thresholds` turn multilabel scores into labels. `normalisers` is filled with those of a softmax. */
  add(
    context: SummingContext,
    rows: EncodedRows,
    thresholds = fixedThreshold(context.options) ?? Number.NaN,
    normalisers = usesSoftmax(context) ? new Float64Array(2 * rows.length) : undefined,
  ): this {
    const { engine, task, options, scoreType, labelCount } = context;
    const { scores, weights, length } = rows;
    if (task.kind === 'multilabel') {
      const predicted = rows.predicted ?? flagScores(engine, scores as FloatArray, task.width, thresholds, scoreType);
      const sets = { length, truth: rows.truth as LabelSets, predicted, weights };
      countLabelSets(engine, sets, labelCount, this.table('byLabel'), this.table('byRow'));
      if (scores) {
        this.vectors.labelRanks ??= new Float64Array(LABEL_RANK_PLACES);
        addLabelRanks(engine, this.vectors.labelRanks, rows);
      }
    } else {
      this.vectors.probabilities ??= emptyProbabilitySums(options);
      const logits = task.kind !== 'confidence' && !!options.logits;
      addProbabilities(engine, this.vectors.probabilities, rows, logits, options, normalisers);
    }
    if (options.binned && task.width > 0) this.addBins(context, rows, normalisers);
    return this;
  }

  private addBins(
    { engine, task, options, scoreType }: SummingContext,
    rows: EncodedRows,
    normalisers?: Float64Array,
  ): void {
    const bins = this.table('bins');
    const add = (column: number, scores: FloatArray, truth: Uint8Array, known?: Selection): void => {
      if (known?.count === 0) return;
      const cut = cutFor(splitThreshold(options, column), scoreType);
      const weights = rows.weights && among(known, rows.weights);
      addToBins(engine, bins, column, among(known, scores), among(known, truth), weights, cut);
    };
    if (task.kind === 'binary') add(0, rows.scores as FloatArray, rows.truth as Uint8Array);
    else
      eachScoreColumn(engine, scoreMatrixOf(engine, [rows], normalisers), (own) =>
        add(own.index, own.scores, own.truth(), own.known()),
      );
  }

  /** `labelIds` gives this tally's id for each of the other's labels. */
  absorb({ tables, vectors }: SumsState, labelIds?: readonly number[]): this {
    for (const [name, cells] of Object.entries(tables) as [TableName, Cells][]) {
      this.table(name)
        .absorb(cells, name === 'byLabel' ? { a: labelIds } : {})
        .tidy();
    }
    for (const [name, vector] of Object.entries(vectors) as [VectorName, Float64Array][]) {
      const sums = this.vectors[name] ?? new Float64Array(vector.length);
      for (let at = 0; at < vector.length; at++) sums[at] += vector[at];
      this.vectors[name] = sums;
    }
    return this;
  }

  /** Returns a function that forgets whatever was added after this call. */
  checkpoint(): () => void {
    const tables = { ...this.tables };
    const undoTables = Object.values(tables).map((table) => table.checkpoint());
    const vectors = { ...this.vectors };
    for (const name of Object.keys(vectors) as VectorName[]) vectors[name] = vectors[name]?.slice();
    return () => {
      for (const undo of undoTables) undo();
      this.tables = tables;
      this.vectors = vectors;
    };
  }

  state(): SumsState {
    const tables = Object.fromEntries(Object.entries(this.tables).map(([name, table]) => [name, table.sorted()]));
    return { tables, vectors: this.vectors };
  }
}

export function mergeSums(parts: readonly (Sums | undefined)[]): Sums {
  if (parts.length === 1 && parts[0]) return parts[0];
  return parts.reduce((whole: Sums, part) => (part ? whole.absorb(part.state()) : whole), new Sums());
}
