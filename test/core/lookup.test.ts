// Looking negatives up among the positives must give what sorting every row gives.

import { describe, expect, test } from 'vitest';
import { selectEngine } from '../../src/engine/engine.js';
import { dealToGroups, eachColumn, eachLabelRanks, startsOfGroups } from '../../src/engine/rank.js';
import { evaluate, ranking, rocAuc } from '../../src/index.js';
import { column, ENGINES, expectClose, random } from './helpers.js';

const FLOATS = [Float32Array, Float64Array];

/** From a uniform draw and whether the row is a positive. */
const MODELS = {
  weak: (draw, isTrue) => draw + 0.01 * isTrue,
  strong: (draw, isTrue) => draw ** 3 + 0.4 * isTrue,
  perfect: (draw, isTrue) => draw + isTrue,
  backwards: (draw, isTrue) => draw - isTrue,
  tied: (draw, isTrue) => Math.round(draw * 300 + 20 * isTrue),
  constant: () => 0.25,
  'of every size and sign': (draw) => (Math.floor(draw * 1e6) % 2 ? 1 : -1) * 2 ** (draw * 400 - 200),
  'zeros and infinities': (draw) => [-Infinity, -1e-44, -0, 0, 5e-324, Infinity][Math.floor(draw * 12)] ?? draw,
  'crowded, with outliers': (draw) =>
    draw < 0.01 ? -1e30 : 1 + Math.floor(draw * 900) * 2 ** (draw < 0.5 ? -50 : -23),
};

const areasOf = (sorted) => ({ rocAuc: sorted.rocAuc(), averagePrecision: sorted.averagePrecision() });

describe.each(Object.entries(MODELS))('scores that are %s', (_name, scoreOf) => {
  test.each(FLOATS)('%o', (Type) => {
    const [rows, width, next] = [11_003, 3, random(7)];
    const truth = column(Int32Array, rows, () => (next() < 0.01 ? 0 : next() < 0.15 ? 1 : 2));
    const indicators = column(
      Uint8Array,
      rows * width,
      (at) => at % width < 2 && truth[Math.floor(at / width)] === at % width,
    );
    const data = column(Type, rows * width, (at) => scoreOf(next(), +(truth[Math.floor(at / width)] === at % width)));
    const scores = { data, shape: [rows, width] };
    for (const weights of [undefined, column(Type, rows, () => 1 + Math.floor(next() * 8) / 4)]) {
      const sorted = [0, 1, 2].map((positive) => ranking(truth, scores, { weights, positive }));
      const pairs = [0, 1, 2].flatMap((own) =>
        [1, 2].map((step) => {
          const kept = [...truth.keys()].filter((row) => truth[row] === own || truth[row] === (own + step) % 3);
          const [labels, values] = [
            kept.map((row) => +(truth[row] === own)),
            kept.map((row) => data[row * width + own]),
          ];
          return ranking(labels, values, { weights: weights && kept.map((row) => weights[row]) }).rocAuc();
        }),
      );
      const spread = weights && column(Type, rows * width, (at) => weights[Math.floor(at / width)]);
      const pooled = ranking(indicators, data, { weights: spread });
      for (const engine of ENGINES) {
        expectClose(evaluate({ truth, scores, weights }, { engine, positive: 1 }), {
          classes: sorted.map(areasOf),
          curves: { rankings: sorted.map((own) => own.table({ maxPoints: 160 })) },
          metrics: {
            ks: sorted[1].ks(),
            equalErrorRate: sorted[1].equalErrorRate(),
            pairwiseRocAuc: pairs.reduce((sum, area) => sum + area) / 6,
          },
        });
        const labelSets = { truth: { data: indicators, shape: [rows, width] }, scores, weights };
        expectClose(evaluate(labelSets, { engine, multilabel: true, threshold: 0.5 }), {
          classes: [areasOf(sorted[0]), areasOf(sorted[1]), { rocAuc: Number.NaN }],
          metrics: { microAveragePrecision: pooled.averagePrecision() },
        });
        expectClose(
          rocAuc(labelSets.truth, scores, { engine, weights, multilabel: true, average: 'micro' }),
          pooled.rocAuc(),
        );
      }
    }
  });
});

test.each([3, 21, 130])('both engines rank %i columns of tied logits alike', (width) => {
  const [rows, next] = [600, random(width)];
  const truth = column(Int32Array, rows, (row) => row % width);
  const data = column(Float32Array, rows * width, () => (next() < 0.02 ? -Infinity : Math.floor(next() * 4)));
  const [wasm, js] = ENGINES.map((engine) =>
    evaluate({ truth, scores: { data, shape: [rows, width] } }, { engine, logits: true }),
  );
  expectClose(wasm, js);
});

describe.each(ENGINES)('%s', (name) => {
  const engine = selectEngine(name);

  test.each(FLOATS)('any range of columns of a %o', (Type) => {
    for (const [rows, width, from, to] of [
      [1, 1, 0, 1],
      [5, 3, 1, 3],
      [9001, 7, 0, 7],
      [70, 300, 5, 11],
      [67, 1100, 0, 1100],
    ]) {
      const scores = column(Type, rows * width, (at) => at);
      const found = [];
      eachColumn(engine, { scores, width, from, to }, (index, own) => found.push([index, own.slice()]));
      const expected = column(Array, to - from, (at) => [
        from + at,
        column(Type, rows, (row) => row * width + from + at),
      ]);
      expectClose(found, expected, `${rows} by ${width}`, 0);
    }
  });

  test.each(FLOATS)('label ranks in a %o, with few true labels and with many', (Type) => {
    for (const width of [1, 2, 7, 64, 65, 201]) {
      const [rows, next] = [40, random(width)];
      const truth = column(Uint8Array, rows * width, (at) => next() < Math.floor(at / width) / (rows - 1));
      const scores = column(
        Type,
        rows * width,
        () => [Infinity, -Infinity][Math.floor(next() * 50)] ?? Math.floor(next() * 60),
      );
      const expected = column(Array, rows, (row) => {
        const all = [...scores.subarray(row * width, (row + 1) * width)];
        const own = all.filter((_, label) => truth[row * width + label]);
        const ranks = own.map((score) => [all, own].map((some) => some.filter((other) => other >= score).length));
        const mean = (of) => ranks.reduce((sum, pair) => sum + of(pair), 0) / own.length;
        return [
          Math.max(0, ...ranks.map(([rank]) => rank)),
          mean(([rank, through]) => (rank - through) / (width - own.length)) || 0,
          mean(([rank, through]) => through / rank) || 1,
        ];
      });
      const found = [];
      eachLabelRanks(engine, truth, scores, rows, (start, blocks) => {
        for (const at of blocks[0].keys()) found[start + at] = blocks.map((block) => block[at]);
      });
      expectClose(found, expected, `width ${width}`);
    }
  });

  test('rows are dealt to their groups in order', () => {
    const [rows, next] = [20_001, random(2)];
    const groups = column(Int32Array, rows, () => 2 * Math.floor(next() * 30));
    const columns = [Uint8Array, Float32Array, Float64Array].map((Type) => column(Type, rows, () => next() * 200));
    const order = [...groups.keys()].sort((a, b) => groups[a] - groups[b]);
    const starts = startsOfGroups(engine, groups, 60);
    expect([...starts]).toEqual(column(Array, 61, (group) => groups.filter((own) => own < group).length));
    expectClose(
      dealToGroups(engine, groups, starts, columns),
      columns.map((own) => order.map((row) => own[row])),
      'dealt',
      0,
    );
  });
});
