// Whether decoded data is a tally's state. The checksum catches damage; this catches a state that was written wrongly.

import { Codebook } from '../../dataset/codebook.js';
import { startOfRow } from '../../dataset/column.js';
import { Dataset } from '../../dataset/dataset.js';
import type { EncodedRows } from '../../dataset/encoded-rows.js';
import { mapRoles } from '../../dataset/role-rows.js';
import type { Roles } from '../../dataset/roles.js';
import type { Task } from '../../dataset/task.js';
import { checkSameTask, needsRows } from '../../dataset/task.js';
import { KEPT, validateRows } from '../../dataset/validate-rows.js';
import { F32, F64, I32, isNumericArray, type NumericArray, typeOf, U8 } from '../../engine/arrays.js';
import { type Extent, isMasked } from '../../engine/types.js';
import type { LabelKey } from '../../label.js';
import { keyOf } from '../../label.js';
import { isRecord } from '../../options/check.js';
import type { Options } from '../../options/types.js';
import type { Cells } from '../cells.js';
import { total } from '../cells.js';
import { UNKNOWN } from '../multilabel.js';
import { emptyProbabilitySums } from '../probabilities.js';
import type { Provenance } from '../provenance.js';
import { LABEL_RANK_PLACES, type SumsState } from '../sums.js';
import type { TallyState } from '../tally.js';

const isArray = (value: unknown, types: number[], length: number): value is NumericArray =>
  isNumericArray(value) && types.includes(typeOf(value)) && value.length === length;

/** Whether a value is an array of one of these types and this length, with all values in [least, below). */
function isColumn(value: unknown, types: number[], length: number, least = -Infinity, below = Number.NaN): boolean {
  if (!isArray(value, types, length)) return false;
  for (let at = 0; at < length; at++) if (!(value[at] >= least) || value[at] >= below) return false;
  return true;
}

function areCells(cells: Cells, [sizeA, sizeB, sizeC]: number[], leastB = 0): boolean {
  const length = cells?.a?.length;
  const areIds =
    isColumn(cells?.a, [I32], length, 0, sizeA) &&
    isColumn(cells.b, [I32], length, leastB, sizeB) &&
    isColumn(cells.c, [I32], length, 0, sizeC);
  return areIds && [cells.rows, cells.weight, cells.square].every((sums) => isColumn(sums, [F64], length, 0));
}

function isTask({ kind, width, groups }: Task): boolean {
  const widthFits = {
    labels: width === 0,
    confidence: width === 0,
    binary: width === 1 || width === 2,
    matrix: width > 2,
    multilabel: width >= 0,
  }[kind];
  return (
    widthFits && Number.isInteger(width) && Array.isArray(groups) && groups.every((name) => typeof name === 'string')
  );
}

function areSums({ tables, vectors }: SumsState, { kind, width }: Task, labels: number, options: Options): boolean {
  const isMultilabel = kind === 'multilabel';
  const sizes = {
    bins: width > 0 && [kind === 'binary' ? 1 : width, Infinity, 1],
    byLabel: isMultilabel && [labels, UNKNOWN + 1, 1],
    byRow: isMultilabel && [Infinity, Infinity, Infinity],
  };
  const lengths = {
    probabilities: !isMultilabel && emptyProbabilitySums(options).length,
    labelRanks: isMultilabel && width > 0 && LABEL_RANK_PLACES,
  };
  const fits = <T>(
    found: Record<string, T>,
    wanted: Record<string, unknown>,
    holds: (value: T, name: string) => boolean,
  ): boolean =>
    isRecord(found) &&
    Object.keys(found).every((name) => Object.hasOwn(wanted, name)) &&
    Object.entries(wanted).every(([name, is]) => (is ? holds(found[name], name) : !found[name]));
  return (
    fits(tables, sizes, (cells, name) =>
      areCells(cells, sizes[name as keyof typeof sizes] as number[], name === 'bins' ? -Infinity : 0),
    ) &&
    fits(vectors, lengths, (vector, name) => isColumn(vector, [F64], lengths[name as keyof typeof lengths] as number))
  );
}

function areRows(rows: EncodedRows, { kind, width, predicted, weighted, groups }: Task, groupCount: number): boolean {
  const { length } = rows;
  const cells = kind === 'binary' ? length : length * width;
  return (
    length > 0 &&
    isArray(rows.scores, [F32, F64], cells) &&
    (kind === 'matrix'
      ? isColumn(rows.truth, [I32], length, 0, width)
      : isColumn(rows.truth, [U8], cells, 0, kind === 'binary' ? 2 : 256)) &&
    (kind === 'multilabel' && predicted ? isArray(rows.predicted, [U8], cells) : !rows.predicted) &&
    (weighted ? isColumn(rows.weights, [F32, F64], length, 0, Infinity) : !rows.weights) &&
    (groups.length > 0 ? isColumn(rows.groups, [I32], length, 0, groupCount) : !rows.groups)
  );
}

/** The sort trusts these bounds. A masked cell's score and prediction may be anything. */
function areOutputsSound(
  { scores, truth, predicted }: EncodedRows,
  { kind }: Task,
  { least, greatest }: Extent,
): boolean {
  const [masks, flags] = [kind === 'multilabel' ? truth : undefined, predicted] as (Uint8Array | undefined)[];
  return !!scores?.every(
    (score, at) => (masks && isMasked(masks[at])) || (score >= least && score <= greatest && (flags?.[at] ?? 0) <= 1),
  );
}

/** Their values are checked by counting them again, which throws at a bad one. */
function areHeld([roles]: readonly Roles[], task: Task, options: Options, rows: number, labels?: LabelKey[]): boolean {
  if (!roles) return rows === 0 || !needsRows(task, options);
  let areWhole = true;
  mapRoles(roles, (column) => {
    const { values, validity, lists } = column;
    const isRising = lists?.offsets.every((offset, row) => offset >= (lists.offsets[row - 1] ?? offset * 2)) ?? true;
    areWhole &&= isNumericArray(values) && values.length === startOfRow(column, rows) && isRising;
    areWhole &&= !validity || validity.length === values.length;
    return column;
  });
  if (!areWhole) return false;
  const dataset = Dataset.ofSamples(roles, new Codebook({ ...options, labels }));
  checkSameTask(task, dataset.task);
  return dataset.rows === rows && validateRows(dataset).every((status) => status === KEPT);
}

const isProvenance = ({ badRows, guessedScore = '' }: Provenance): boolean =>
  typeof guessedScore === 'string' &&
  (!badRows || (badRows.count >= 0 && badRows.locations.every(({ file }) => typeof file === 'string')));

/** May also throw, on data that is nothing like a state. */
export function isState(
  { task, labels, isDeclared, groups, cells, skipped, scoreFacts, sums, rows, held, provenance }: TallyState,
  options: Options,
): boolean {
  if (!isProvenance(provenance)) return false;
  if (!task) return cells.a.length === 0;
  const classes = task.kind === 'multilabel' ? 1 : labels.length;
  const keepsRows = task.width > 0 && !options.binned;
  const present = new Set(cells.c);
  return (
    isTask(task) &&
    areHeld(held, task, options, total(cells.rows), isDeclared ? labels : undefined) &&
    labels.every((key) => keyOf(key) === key) &&
    new Set(labels).size === labels.length &&
    (task.width < (task.kind === 'multilabel' ? 1 : 2) || (isDeclared && labels.length === task.width)) &&
    groups.every((values) => values.length === task.groups.length) &&
    areCells(cells, [classes, classes, groups.length]) &&
    areCells(skipped, [1, 1, groups.length]) &&
    typeof scoreFacts.least === 'number' &&
    typeof scoreFacts.greatest === 'number' &&
    sums.length <= groups.length &&
    sums.every((part) => part === null || areSums(part, task, labels.length, options)) &&
    rows.every((part) => areRows(part, task, groups.length) && areOutputsSound(part, task, scoreFacts)) &&
    (keepsRows
      ? rows.reduce((total, { length }) => total + length, 0) ===
          cells.rows.reduce((total, count) => total + count, 0) && !sums.some(Boolean)
      : rows.length === 0 && [...present].every((group) => (task.kind === 'labels' && !task.ranked) === !sums[group]))
  );
}
