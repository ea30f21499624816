// The sums of the losses in each cell of every feature and pair of features.

import { countCrossed, sumCrossed } from '../../engine/diagnosis.js';
import type { Engine } from '../../engine/engine.js';
import { type Coded, type CodeRange, cellsIn, TERMS } from '../../engine/js/diagnosis-types.js';
import { type Losses, type Sums, writeTerms } from './losses.js';

/** One feature or two, as ascending indexes. */
export type Cross = readonly number[];

/** What a block's table may take of the cache. */
const BLOCK_BYTES = 2 ** 17;

/** Features that are counted together, and the crosses that are then summed out of their table. */
interface Plan {
  members: number[];
  crosses: number[];
}

/**
 * Covers the crosses with few blocks, since a pass over the rows costs much the same for five features as for two.
 * Greedily: the largest cross that is left, and then for as long as they fit, the features that cover most others.
 */
function planBlocks(features: readonly Coded[], crosses: readonly Cross[], mostCells: number): Plan[] {
  const cellsOf = (members: Cross): number => cellsIn(members.map((index) => features[index]));
  const idOf = (a: number, b: number): number => Math.min(a, b) * features.length + Math.max(a, b);
  const largestFirst = [...crosses.entries()].sort(([, a], [, b]) => b.length - a.length || cellsOf(b) - cellsOf(a));
  const left = new Map(largestFirst.map(([at, [a, b = a]]) => [idOf(a, b), at]));
  const plans: Plan[] = [];
  for (const seed of left.values()) {
    const plan: Plan = { members: [], crosses: [] };
    const gainOf = (feature: number): number[] =>
      [...plan.members, feature].map((member) => idOf(member, feature)).filter((id) => left.has(id));
    const join = (feature: number): void => {
      for (const id of gainOf(feature)) {
        plan.crosses.push(left.get(id) as number);
        left.delete(id);
      }
      plan.members.push(feature);
    };
    crosses[seed].forEach(join);
    for (;;) {
      const room = mostCells / cellsOf(plan.members);
      const gains = features.map(({ size }, index) =>
        size > room || plan.members.includes(index) ? 0 : gainOf(index).length * (1 + size / 1024),
      );
      if (Math.max(...gains) === 0) break;
      join(gains.indexOf(Math.max(...gains)));
    }
    plan.members.sort((a, b) => a - b);
    plans.push(plan);
  }
  return plans;
}

/** Sums a table   [ outer ][ a ][ middle ][ b ][ inner ]   into   [ a ][ b ]. Its cells lie `stride` apart. */
function fold(table: Uint32Array | Float64Array, stride: number, shape: readonly number[]): Float64Array {
  const [outer, sizeA, middle, sizeB, inner] = shape;
  const folded = new Float64Array(sizeA * sizeB);
  for (let run = 0, at = 0; run < outer * sizeA * middle; run++) {
    const first = (Math.floor(run / middle) % sizeA) * sizeB;
    for (let b = 0; b < sizeB; b++) {
      let sum = 0;
      for (const end = at + inner * stride; at < end; at += stride) sum += table[at];
      folded[first + b] += sum;
    }
  }
  return folded;
}

function shapeOf(block: readonly Coded[], [a, b]: readonly number[]): number[] {
  const cells = (start: number, end?: number): number => cellsIn(block.slice(start, end));
  if (b === undefined) return [cells(0, a), block[a].size, 1, 1, cells(a + 1)];
  return [cells(0, a), block[a].size, cells(a + 1, b), block[b].size, cells(b + 1)];
}

/** For each cross, a table   [ first feature ][ second feature ][ term ] */
export function tabulateLosses(
  engine: Engine,
  features: readonly Coded[],
  crosses: readonly Cross[],
  losses: Losses,
): Float64Array[] {
  const { states, byState } = losses;
  // Rows that differ only in their state are counted, and a count stands for the terms of that many rows.
  const isCounted = !losses.weights && !losses.values;
  const layers = isCounted ? byState.length : TERMS;
  const termsOfLayer = new Float64Array(layers * TERMS);
  if (isCounted) writeTerms({ ...losses, states: Uint8Array.from(byState.keys()) }, 0, termsOfLayer);
  else for (let term = 0; term < TERMS; term++) termsOfLayer[term * TERMS + term] = 1;

  const mostCells = Math.min(BLOCK_BYTES / (isCounted ? 4 : 4 * TERMS), states.length / 64);
  const plans = planBlocks(features, crosses, mostCells);
  const blocks = plans.map(({ members }) => members.map((index) => features[index]));
  const counted = isCounted
    ? countCrossed(engine, blocks, states, layers)
    : sumCrossed(engine, blocks, states.length, (start, terms) => writeTerms(losses, start, terms));

  const tables = crosses.map((cross) => new Float64Array(TERMS * cellsIn(cross.map((index) => features[index]))));
  for (const [index, { members, crosses: covered }] of plans.entries()) {
    for (const at of covered) {
      const places = crosses[at].map((feature) => members.indexOf(feature));
      const shape = shapeOf(blocks[index], places);
      for (let layer = 0; layer < layers; layer++) {
        const cells = counted[index].subarray(isCounted ? layer * cellsIn(blocks[index]) : layer);
        addLayer(tables[at], fold(cells, isCounted ? 1 : TERMS, shape), termsOfLayer.subarray(layer * TERMS));
      }
    }
  }
  return tables;
}

function addLayer(table: Float64Array, amounts: Float64Array, terms: Float64Array): void {
  for (let cell = 0; cell < amounts.length; cell++)
    for (let term = 0; term < TERMS; term++) table[cell * TERMS + term] += amounts[cell] * terms[term];
}

type Codes = Pick<CodeRange, 'first' | 'last'>;

export const EVERY_CODE: Codes = { first: 0, last: 255 };

/** The sums over a rectangle of a table whose second feature has `width` codes. */
export function sumOver(table: Float64Array, width: number, a: Codes, b: Codes, sums: Sums = new Float64Array(TERMS)) {
  const [lastA, lastB] = [Math.min(a.last, table.length / TERMS / width - 1), Math.min(b.last, width - 1)];
  sums.fill(0);
  for (let row = a.first; row <= lastA; row++)
    for (let at = TERMS * (row * width + b.first); at <= TERMS * (row * width + lastB); at += TERMS)
      for (let term = 0; term < TERMS; term++) sums[term] += table[at + term];
  return sums;
}
