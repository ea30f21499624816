// Format version 1, field by field. These names are frozen, whatever the code calls the same things.

import { NO_SCORES } from '../../dataset/encode-rows.js';
import type { EncodedRows } from '../../dataset/encoded-rows.js';
import type { FloatArray } from '../../engine/arrays.js';
import type { Cells } from '../cells.js';
import type { TallyState } from '../tally.js';

interface SavedCells {
  a: Int32Array;
  b: Int32Array;
  c: Int32Array;
  rows: Float64Array;
  weight: Float64Array;
  square: Float64Array;
}

interface SavedForm {
  kind: 'labels' | 'confidence' | 'binary' | 'matrix' | 'multilabel';
  width: number;
  predicted: boolean;
  weighted: boolean;
  groups: string[];
}

interface SavedSums {
  tables: { bins?: SavedCells; byLabel?: SavedCells; byRow?: SavedCells };
  vectors: { probabilities?: Float64Array; labelRanks?: Float64Array };
}

interface SavedRows {
  length: number;
  truth: Uint8Array | Int32Array;
  predicted?: Uint8Array;
  scores?: FloatArray;
  weights?: FloatArray;
  groups?: Int32Array;
}

export interface Version1 {
  form?: SavedForm;
  labels: (number | bigint | string)[];
  isBoolean: boolean;
  isDeclared: boolean;
  groups: (number | bigint | boolean | string | null)[][];
  cells: SavedCells;
  skipped: SavedCells;
  scoreFacts: { least: number; greatest: number; isFloat32: boolean; pairsSumToOne: boolean };
  sums: (SavedSums | null)[];
  rows: SavedRows[];
}

// Where both sides have the same fields, one function serves both ways. Renaming a field then fails to compile here.

const cellsOf = ({ a, b, c, rows, weight, square }: Cells & SavedCells): Cells & SavedCells => ({
  a,
  b,
  c,
  rows,
  weight,
  square,
});

const formOf = ({ kind, width, predicted, weighted, groups }: SavedForm): SavedForm => ({
  kind,
  width,
  predicted,
  weighted,
  groups,
});

const sumsOf = ({
  tables: { bins, byLabel, byRow },
  vectors: { probabilities, labelRanks },
}: SavedSums): SavedSums => ({
  tables: {
    ...(bins && { bins: cellsOf(bins) }),
    ...(byLabel && { byLabel: cellsOf(byLabel) }),
    ...(byRow && { byRow: cellsOf(byRow) }),
  },
  vectors: { ...(probabilities && { probabilities }), ...(labelRanks && { labelRanks }) },
});

/** Rows are kept only with scores, so they hold no lists. */
const rowsOf = ({ length, truth, predicted, scores, weights, groups }: EncodedRows): SavedRows => ({
  length,
  truth: truth as SavedRows['truth'],
  predicted: predicted as SavedRows['predicted'],
  scores,
  weights,
  groups,
});

export function toVersion1(state: TallyState): Version1 {
  const { least, greatest, type, pairsSumToOne } = state.scoreFacts;
  return {
    form: state.task && formOf(state.task),
    labels: state.labels,
    isBoolean: state.isBoolean,
    isDeclared: state.isDeclared,
    groups: state.groups,
    cells: cellsOf(state.cells),
    skipped: cellsOf(state.skipped),
    scoreFacts: { least, greatest, isFloat32: type !== 'float64', pairsSumToOne },
    sums: state.sums.map((sums) => sums && sumsOf(sums)),
    rows: state.rows.map(rowsOf),
  };
}

export function fromVersion1(saved: Version1): TallyState {
  const { least, greatest, isFloat32, pairsSumToOne } = saved.scoreFacts;
  const type = least > greatest ? NO_SCORES.type : isFloat32 ? 'float32' : 'float64';
  return {
    task: saved.form && formOf(saved.form),
    labels: saved.labels,
    isBoolean: saved.isBoolean,
    isDeclared: saved.isDeclared,
    groups: saved.groups,
    cells: cellsOf(saved.cells),
    skipped: cellsOf(saved.skipped),
    scoreFacts: { least, greatest, type, pairsSumToOne },
    sums: saved.sums.map((sums) => sums && sumsOf(sums)),
    rows: saved.rows.map(rowsOf),
    held: [],
    provenance: {},
  };
}
