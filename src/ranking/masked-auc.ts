import { axisOf, encodeBytes } from '../dataset/axis.js';
import type { Dataset } from '../dataset/dataset.js';
import { typeOf, U8 } from '../engine/arrays.js';
import { tabulate } from '../engine/count.js';
import { extentOfPresent, shareOfPairsWon } from '../engine/rank.js';
import { keyOf } from '../label.js';
import { MAX_RANKED } from '../tally/row-store.js';

/** The id of a label other than 0 and 1. */
const OTHER = 2;

function bitOf(value: unknown): number {
  const key = keyOf(value);
  return key === 0 || key === 1 ? key : OTHER;
}

/**
 * The AUC of a column with missing scores to skip. The sort passes over them, so no row is copied. Undefined if there is
 * anything else to settle about the rows or their classes, which the tally then does.
 */
export function aucSkippingScores(dataset: Dataset): number | undefined {
  const { task, columns, codebook } = dataset;
  const [{ engine, options }, { truth, scores }] = [codebook, columns];
  const hasSettings = [options.positive, options.labels, options.ignore, options.average].some(
    (own) => own !== undefined,
  );
  const isPlain = task.kind === 'binary' && task.width === 1 && !task.weighted && !options.binned && !hasSettings;
  if (!isPlain || options.missing !== 'skip' || !scores || dataset.rows === 0 || dataset.rows > MAX_RANKED)
    return undefined;

  const [axis, met] = [axisOf(truth, bitOf), new Set<number>()];
  tabulate(engine, [axis], undefined, { add: (id) => met.add(id) });
  if (met.has(OTHER)) return undefined;
  const extent = extentOfPresent(engine, scores.values);
  if (extent.least > extent.greatest) return undefined;
  const bytes =
    typeOf(truth.values) === U8 && !truth.dictionary ? (truth.values as Uint8Array) : encodeBytes(engine, axis);
  const range = { least: extent.least, ceiling: Number.NaN };
  const area = shareOfPairsWon(engine, { scores: scores.values, truth: bytes, extent, range });
  return Number.isNaN(area) ? undefined : area;
}
