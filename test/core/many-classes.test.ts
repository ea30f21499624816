import { expect, test } from 'vitest';
import { axisOfIds } from '../../src/dataset/axis.js';
import { tabulate } from '../../src/engine/count.js';
import { selectEngine } from '../../src/engine/engine.js';
import { column, random } from './helpers.js';

test.each([
  ['mostly right', 70_001, 0.8],
  ['more mistakes than one list holds', 2_200_000, 0],
])('thousands of classes, %s', (_name, rows, rightShare) => {
  const next = random(1);
  // Few classes occur, spread over a range that widens late.
  const draw = (row) => Math.floor(next() * 50) * (row < 30_000 ? 101 : 1009);
  const truth = column(Int32Array, rows, draw);
  const predicted = column(Int32Array, rows, (row) => (next() < rightShare ? truth[row] : draw(row)));
  const [expected, found] = [new Map(), new Map()];
  const add = (cells, a, b, count) => cells.set((a << 16) | b, (cells.get((a << 16) | b) ?? 0) + count);
  for (let row = 0; row < rows; row++) add(expected, truth[row], predicted[row], 1);
  tabulate(selectEngine('wasm'), [truth, predicted].map(axisOfIds), undefined, {
    add: (a, b, _c, count) => add(found, a, b, count),
  });
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
});
