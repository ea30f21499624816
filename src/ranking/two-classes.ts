// A ranking cut at a threshold has two classes, whatever the truth had.

import type { Label, LabelKey } from '../label.js';
import { type Cells, makeCells, sliceCells } from '../tally/cells.js';
import type { Outcomes } from '../tally/class-counts.js';
import { Classes } from '../tally/classes.js';
import type { Ranked } from './ranked.js';

/** The classes "not X" and X. */
export function againstRest({ keys, labels }: Classes, index: number): Classes {
  const rest = `not ${labels[index]}`;
  return new Classes([rest, keys[index]], (key: LabelKey): Label => (key === rest ? rest : labels[index]));
}

/** Four outcomes as cells of (truth, predicted), in order. */
export function cellsOf(weights: Outcomes, squares: Outcomes, positive: number): Cells {
  const order = positive === 0 ? (['tp', 'fn', 'fp', 'tn'] as const) : (['tn', 'fp', 'fn', 'tp'] as const);
  const cells = makeCells(4);
  let length = 0;
  for (const [index, outcome] of order.entries()) {
    if (weights[outcome] === 0) continue;
    cells.a[length] = index >> 1;
    cells.b[length] = index & 1;
    cells.weight[length] = weights[outcome];
    cells.square[length] = squares[outcome];
    // Sorted rows do not say how many they stand for. This is their number if their weights are equal.
    cells.rows[length++] = weights[outcome] ** 2 / squares[outcome];
  }
  return length === 4 ? cells : sliceCells(cells, 0, length);
}

/** Σw² takes a pass over weighted rows, and only intervals read it. */
export function cellsAt(ranked: Ranked, threshold: number, positive: number, withSquares: boolean): Cells {
  const outcomes = ranked.outcomesAt(threshold);
  return cellsOf(outcomes, withSquares ? ranked.squaresAt(threshold) : outcomes, positive);
}
