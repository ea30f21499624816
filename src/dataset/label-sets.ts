// Multilabel rows, from 0/1 indicators or from lists of labels.

import type { NumericArray } from '../engine/arrays.js';
import { bytesOf, typeOf, U8 } from '../engine/arrays.js';
import { sumIndicators } from '../engine/count.js';
import type { IndicatorSums } from '../engine/types.js';
import { isMissing, keyOf, type LabelKey } from '../label.js';
import type { IdOf } from './axis.js';
import { axisOf, encodeBytes, encodeIds } from './axis.js';
import type { Codebook } from './codebook.js';
import type { Column, Lists } from './column.js';
import { INVALID, MISSING } from './labels.js';
import type { ShapedRoles } from './roles.js';

/** Row r has the label ids from ranges[2r] up to ranges[2r + 1], some perhaps twice. So rows move without their ids. */
export interface LabelLists {
  ranges: Int32Array;
  ids: Int32Array;
}

/** A row-major byte for each label, or lists. In truth, a byte may mask its cell. */
export type LabelSets = Uint8Array | LabelLists;

export const areLists = (sets: LabelSets | NumericArray): sets is LabelLists => 'ranges' in sets;

/** Both are indicators if either was, or if there are scores. */
export interface LabelSetPair {
  truth: LabelSets;
  predicted?: LabelSets;
  /** False if some value is missing, or is no label or indicator, or if a row has no known cell. The sets are then of no use. */
  isSound: boolean;
  /** Checking indicators sums them too. */
  sums?: IndicatorSums;
}

/** The byte of a masked cell, unless the caller's own bytes are borrowed. */
const MASKED = 2;

/** The values of `ignore` that mask a cell. One that names a label leaves that label out of averages instead. */
const maskingValues = ({ labels }: Codebook): (LabelKey | undefined)[] =>
  labels.ignored.filter((key) => key !== 0 && key !== 1 && !labels.keys.includes(key as LabelKey));

export function indicatorOf(value: unknown): number {
  const key = keyOf(value);
  return key === 0 || key === 1 ? key : isMissing(value) ? MISSING : INVALID;
}

/** As `indicatorOf`, with MASKED for a value that masks its cell. */
export function truthIndicators(codebook: Codebook): (value: unknown) => number {
  const [masking, skipsMissing] = [maskingValues(codebook), codebook.options.missing === 'skip'];
  return (value) => ((isMissing(value) ? skipsMissing : masking.includes(keyOf(value))) ? MASKED : indicatorOf(value));
}

const holdsBytes = ({ values, dictionary, lists }: Column): boolean => typeOf(values) <= U8 && !dictionary && !lists;

/** The byte that masks a cell where the truth's own bytes serve, or 0 if none does. Undefined where they do not serve. */
function ownMask(truth: Column, codebook: Codebook): number | undefined {
  const [value = 0, ...others] = maskingValues(codebook);
  if (!holdsBytes(truth) || others.length > 0 || typeof value !== 'number') return undefined;
  const least = typeOf(truth.values) === U8 ? 0 : -128;
  return value >= least && value < least + 256 ? value & 255 : 0;
}

export function labelSetsOf(columns: ShapedRoles, codebook: Codebook): LabelSetPair {
  const { engine, labels } = codebook;
  const width = columns.truth.width ?? columns.predicted?.width ?? columns.scores?.width;
  let isSound = true;
  const checked =
    (idOf: IdOf): IdOf =>
    (value) => {
      const id = idOf(value);
      isSound &&= id >= 0;
      return Math.max(id, 0);
    };
  const read = (column: Column, borrows: boolean, byteOf: IdOf): LabelSets => {
    const { values, lists } = column;
    if (!lists) return borrows ? bytesOf(values) : encodeBytes(engine, axisOf(column, byteOf));
    if (lists.validity?.includes(0)) isSound = false;
    const ids = encodeIds(engine, axisOf(column, checked(labels.idOf)));
    return width ? toIndicators(lists, ids, width) : { ranges: rangesOf(lists), ids };
  };
  const mask = ownMask(columns.truth, codebook);
  const truth = read(columns.truth, mask !== undefined, checked(truthIndicators(codebook)));
  // A bad prediction stays a bad byte, which the sums find unless its cell is masked.
  const predicted =
    columns.predicted && read(columns.predicted, holdsBytes(columns.predicted), (value) => indicatorOf(value) & 127);
  if (!width || !isSound) return { truth, predicted, isSound };
  const sums = sumIndicators(engine, truth as Uint8Array, (predicted ?? truth) as Uint8Array, width, mask ?? MASKED);
  return { truth, predicted, isSound: sums.isSound, sums };
}

const rangesOf = ({ offsets }: Lists): Int32Array =>
  new Int32Array(2 * offsets.length - 2).map((_, at) => offsets[(at + 1) >> 1]);

function toIndicators({ offsets }: Lists, ids: Int32Array, width: number): Uint8Array {
  const bytes = new Uint8Array((offsets.length - 1) * width);
  for (let row = 0; row + 1 < offsets.length; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) bytes[row * width + ids[at]] = 1;
  return bytes;
}

/** Visits each label that a row has in truth or in its prediction, once. */
export function eachLabel(
  truth: LabelLists,
  predicted: LabelLists,
  labelCount: number,
  visit: (row: number, id: number, inTruth: boolean, inPredicted: boolean) => void,
): void {
  // For each label, one more than the last row that predicted it, and that it was visited for.
  const [predictedIn, visitedIn] = [new Int32Array(labelCount), new Int32Array(labelCount)];
  const visitSide = ({ ranges, ids }: LabelLists, row: number, inTruth: boolean): void => {
    for (let at = ranges[2 * row]; at < ranges[2 * row + 1]; at++) {
      const id = ids[at];
      if (visitedIn[id] !== row + 1) visit(row, id, inTruth, predictedIn[id] === row + 1);
      visitedIn[id] = row + 1;
    }
  };
  for (let row = 0; 2 * row < truth.ranges.length; row++) {
    for (let at = predicted.ranges[2 * row]; at < predicted.ranges[2 * row + 1]; at++)
      predictedIn[predicted.ids[at]] = row + 1;
    visitSide(truth, row, true);
    visitSide(predicted, row, false);
  }
}
