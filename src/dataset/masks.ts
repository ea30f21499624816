// Multilabel cells whose truth is not known. Each is a truth byte above 1, and the rest of its row still counts.

import type { FloatArray } from '../engine/arrays.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { type Extent, isMasked } from '../engine/types.js';
import { axisOfIds, encodeBytes } from './axis.js';
import type { Dataset } from './dataset.js';
import { liesInUnitRange } from './numbers.js';
import { Selection } from './selection.js';

export const knownCells = (engine: Engine, truth: Uint8Array): Selection =>
  Selection.byMark(engine, encodeBytes(engine, { ...axisOfIds(truth), idOf: (byte) => +isMasked(Number(byte)) }))(0);

/** Bounds on the scores of known cells. Those of all cells serve, unless they show a gap or scores that are no probabilities. */
export function extentOfKnown(dataset: Dataset, scores: FloatArray): Extent {
  const { engine, options } = dataset.codebook;
  const all = extentOf(engine, scores);
  if (dataset.task.kind !== 'multilabel' || (options.logits ? all.least <= all.greatest : liesInUnitRange(all)))
    return all;
  const { truth, sums, isSound } = dataset.labelSets;
  const hasMasks = isSound && sums?.known.some((cells) => cells < dataset.rows);
  return hasMasks ? extentOf(engine, knownCells(engine, truth as Uint8Array).of(scores)) : all;
}
