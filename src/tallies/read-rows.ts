// A batch with scores, confidences or label sets: its rows are screened, counted into cells, and handed back as `Rows`.

import type { Batch } from '../columns/batch.js';
import { readLabelSets } from '../columns/label-sets.js';
import { PROBABILITY_SLACK } from '../columns/numbers.js';
import { KEPT, screenRows } from '../columns/screen.js';
import { Selection } from '../columns/selection.js';
import { F32, type FloatArray, typeOf } from '../engine/arrays.js';
import type { Extent } from '../engine/engine.js';
import { countClean, type LabelSink, leaveOut, type Reader, tryCounting } from './count-labels.js';
import { type Form, usesThreshold } from './form.js';
import type { Rows } from './rows.js';
import { asCodes, countRows, groupIds, pairsSumToOne, toRows } from './score-rows.js';

/** What is known of all the scores together. */
export interface ScoreFacts extends Extent {
  isFloat32: boolean;
  /** For two columns; a wider matrix's rows are checked with their losses. */
  pairsSumToOne: boolean;
}

/** Both are absent if no row is left. */
interface ReadRows {
  rows?: Rows;
  facts?: ScoreFacts;
}

export const liesInUnitRange = ({ least, greatest }: Extent): boolean =>
  least >= -PROBABILITY_SLACK && greatest <= 1 + PROBABILITY_SLACK;

const factsOf = (scores: FloatArray, { least, greatest }: Extent, pairsSumToOne: boolean): ScoreFacts => ({
  least,
  greatest,
  isFloat32: typeOf(scores) === F32,
  pairsSumToOne,
});

export function readScored(reader: Reader, given: Batch, form: Form, sink: LabelSink): ReadRows {
  const { engine, labels, options } = reader;
  const extentOf = ({ scores, confidence }: Batch): Extent => engine.extent((scores ?? confidence)?.data as FloatArray);
  if (form.width > 1) labels.declareColumns(form.width, 'scores', given.rows);
  let batch = { ...given, truth: asCodes(engine, given.truth) };
  let extent = extentOf(batch);

  const scoresAreUsable = form.kind === 'confidence' ? liesInUnitRange(extent) : !Number.isNaN(extent.least);
  const weightsArePositive = !batch.weights || engine.extent(batch.weights.data).least > 0;
  const isCounted = scoresAreUsable && weightsArePositive && tryCounting(reader, withArgmax(reader, batch, form), sink);
  // Cells do not say which rows were skipped, and the ranking must leave those out.
  if (!isCounted || sink.hasSkipped) {
    sink.undo();
    batch = leaveOut(reader, batch, screenRows(engine, batch, labels, options), sink);
    if (batch.rows === 0) return {};
    countClean(reader, withArgmax(reader, batch, form), sink);
    extent = extentOf(batch);
  }

  const rows = toRows(reader, batch, form);
  const scores = rows.scores as FloatArray;
  const pairs = form.width === 2 ? batch.scores : undefined;
  if (pairs && options.logits) extent = engine.extent(scores);
  return { rows, facts: factsOf(scores, extent, !pairs || pairsSumToOne(pairs)) };
}

function withArgmax({ engine, labels, options }: Reader, batch: Batch, form: Form): Batch {
  if (batch.predicted || !batch.scores || usesThreshold(form, options)) return batch;
  const data = engine.argmax(batch.scores.data, form.width) as Int32Array;
  return { ...batch, predicted: { argument: 'scores', rows: batch.rows, data, categories: labels.keys } };
}

export function readMultilabel(reader: Reader, batch: Batch, sink: LabelSink): ReadRows {
  const { engine, labels, options } = reader;
  const { truth, predicted, fates } = readLabelSets(engine, batch, labels, options);
  const kept = leaveOut(reader, batch, fates, sink);
  if (kept.rows === 0) return {};
  const selection = new Selection(engine, fates, KEPT);
  const scores = kept.scores?.data;
  const rows: Rows = {
    length: kept.rows,
    truth: selection.of(truth),
    predicted: predicted && selection.of(predicted),
    scores,
    weights: kept.weights?.data,
    groups: groupIds(reader, kept),
  };
  countRows(engine, rows, (group, count) => sink.add(0, 0, group, count, count, count));
  return { rows, facts: scores && factsOf(scores, engine.extent(scores), true) };
}
