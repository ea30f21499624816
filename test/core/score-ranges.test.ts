// Ranges of one column's scores, and two columns' rows side by side.

import { describe, expect, test } from 'vitest';
import { selectEngine } from '../../src/engine/engine.js';
import { withCrew } from '../../src/engine/jobs.js';
import { compare, evaluate, ranking, rocAuc } from '../../src/index.js';
import { Areas } from '../../src/ranking/areas.js';
import { summariseByRanges } from '../../src/ranking/score-ranges.js';
import { column, ENGINES, expectClose, random } from './helpers.js';

const FLOATS = [Float32Array, Float64Array];
const SCORES = {
  smooth: (draw) => draw - 0.3,
  tied: (draw) => Math.round(draw * 9) / 9,
  constant: () => 0.25,
  infinite: (draw) => [-Infinity, -0, 0, Infinity][Math.floor(draw * 5)] ?? draw,
};

describe.each(ENGINES)('%s', (engine) => {
  test.each(Object.entries(SCORES))(
    'ranges of %s scores give what one sort does, to the last bit',
    (_name, scoreOf) => {
      for (const Type of FLOATS) {
        const [rows, next] = [9001, random(4)];
        const scores = column(Type, rows, () => scoreOf(next()));
        const truth = column(Uint8Array, rows, (row) => next() < 0.2 + 0.3 * +(scores[row] > 0.4));
        const pieces = [
          [0, 5000],
          [5000, rows],
        ].map(([start, end]) => ({
          length: end - start,
          scores: scores.subarray(start, end),
          truth: truth.subarray(start, end),
        }));
        const positives = truth.filter(Boolean).length;
        const extent = { least: Math.min(...scores), greatest: Math.max(...scores) };
        const whole = ranking(truth, scores, { engine });
        const names = ['rocAuc', 'averagePrecision', 'ks', 'equalErrorRate'];
        for (const count of [2, 7]) {
          const given = { pieces, extent, positives, negatives: rows - positives, points: 60, cut: 0.5 };
          const { areas, table, outcomes } = summariseByRanges(selectEngine(engine), given, count);
          expect(names.map((name) => Areas.of(areas)[name])).toEqual(names.map((name) => whole[name]()));
          expectClose(table, whole.table({ maxPoints: 60 }), 'table', 0);
          expect(outcomes.tp).toBe(truth.filter((own, row) => own && scores[row] >= 0.5).length);
        }
      }
    },
  );

  test.each(FLOATS)('missing scores in a %o are as good as absent', (Type) => {
    const [rows, next] = [13_001, random(5)];
    const truth = column(Uint8Array, rows, () => next() < 0.3);
    const scores = column(Type, rows, (row) =>
      row >> 12 === 1 || next() < 0.1 ? Number.NaN : next() + truth[row] / 3,
    );
    const isPresent = (_, row) => !Number.isNaN(scores[row]);
    const expected = rocAuc(truth.filter(isPresent), scores.filter(isPresent), { engine });
    for (const labels of [truth, Array.from(truth, Boolean)])
      expect(rocAuc(labels, scores, { engine, missing: 'skip' })).toBe(expected);
  });
});

test.each(['none', 'sampling', 'frequency'])('both engines pair two long rankings alike, with weights: %s', (kind) => {
  const [rows, next] = [17_001, random(6)];
  const truth = column(Uint8Array, rows, () => next() < 0.3);
  const weights = kind === 'none' ? undefined : column(Float32Array, rows, (row) => 3 - 2 * truth[row] + (row % 2));
  const model = (Type, steps) => ({
    scores: column(Type, rows, (row) => Math.round(((next() + truth[row] / 3) / 2) * steps) / steps),
  });
  const columns = { truth, weights, models: { a: model(Float32Array, 1e6), b: model(Float64Array, 3) } };
  const [wasm, js] = ENGINES.map((engine) =>
    compare(columns, { engine, ...(kind === 'frequency' && { frequencyWeights: true }) }),
  );
  expectClose(wasm.differences, js.differences, 'differences', 1e-10);
});

test.each([
  ['one column', 1, {}],
  ['logits', 30, { logits: true, topK: 3 }],
])('a report on %s is the same when it is cut for three threads', (_name, width, options) => {
  const [rows, next] = [Math.ceil(2_200_000 / width), random(8)];
  const truth = column(Int32Array, rows, () => next() * Math.max(2, width));
  const data = column(Float32Array, rows * width, next);
  const columns = { truth, scores: width > 1 ? { data, shape: [rows, width] } : data };
  const names = new Set();
  const crew = {
    size: 3,
    allocate: (bytes) => new ArrayBuffer(bytes),
    run(engine, job, inputs) {
      names.add(job.name);
      return inputs.map((input) => structuredClone(job.run(engine, structuredClone(input))));
    },
  };
  expect(withCrew(crew, () => evaluate(columns, options))).toEqual(evaluate(columns, options));
  expect([...names].sort()).toEqual(['sumRange', width > 1 ? 'summariseColumns' : 'sweepRange']);
});
