// Masked multilabel cells. The reference is the unmasked evaluation, which sklearn.test.ts holds to scikit-learn: of each
// label's known cells, of each row's, and of all of them pooled.

import { describe, expect, it } from 'vitest';
import { accuracy, averagePrecision, compare, Evaluator, evaluate, f1, ranking, rocAuc } from '../../src/index.js';
import { column, ENGINES, expectClose, random } from './helpers.js';

const indexes = (length: number) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const pick = (from, names) => Object.fromEntries(names.map((name) => [name, from[name]]));

/** Truth has -1 in a share of its cells. Every row has a known one. */
function sample(rows: number, width: number, positives: number, masked = 0.3) {
  const next = random(rows + width);
  const truth = indexes(rows).map((row) =>
    indexes(width).map((label) => (label !== row % width && next() < masked ? -1 : +(next() < positives))),
  );
  const scored = () => truth.map((row) => row.map((cell) => Math.round(200 * next() + 56 * +(cell === 1)) / 256));
  return { truth, scores: scored(), others: scored(), weights: truth.map(() => 0.25 + next()) };
}

const flagged = (scores) => scores.map((row) => row.map((score) => +(score >= 0.5)));
const tensor = (Type, rows) => {
  const cells = rows.flat();
  return { data: column(Type, cells.length, (at) => cells[at]), shape: [rows.length, rows[0].length] };
};
const replacing = (truth, values, masked) =>
  values.map((row, at) => row.map((value, label) => (truth[at][label] < 0 ? masked : value)));

/** The known cells of some labels, as binary rows. */
function cellsOf({ truth, scores, weights }, labels) {
  const known = truth.flatMap((cells, row) => labels.filter((label) => cells[label] >= 0).map((label) => [row, label]));
  return {
    truth: known.map(([row, label]) => truth[row][label]),
    scores: known.map(([row, label]) => scores[row][label]),
    weights: weights && known.map(([row]) => weights[row]),
  };
}

const OF_LABELS = ['support', 'tp', 'fp', 'fn', 'tn', 'f1', 'specificity', 'rocAuc', 'averagePrecision'];
const OF_ROWS = ['accuracy', 'samplesF1', 'coverageError', 'rankingLoss', 'labelRankingAveragePrecision'];

describe.each(ENGINES)('masked cells on %s', (engine) => {
  const options = { multilabel: true, ignore: -1, engine } as const;

  // Rare positives are looked up and common ones sorted. Many true labels in a row, and wide rows, have their own loops.
  it.each([
    [40, 3, 0.4, false],
    [300, 17, 0.1, true],
    [600, 5, 0.1, false],
    [12, 150, 0.7, false],
    [8, 1100, 0.05, false],
  ])('judges %i rows of %i labels by their known cells', (rows, width, positives, isWeighted) => {
    const { truth, scores, weights: all } = sample(rows, width, positives);
    const data = { truth, scores, weights: isWeighted ? all : undefined };
    const report = evaluate(data, options);
    expect(report).toMatchObject({ samples: rows, skipped: 0, masked: truth.flat().filter((cell) => cell < 0).length });
    expect(report.notes.map(({ code }) => code)).toContain('masked-cells');

    const labels = indexes(width).filter((label) => label % Math.ceil(width / 20) === 0);
    for (const label of labels.filter((own) => truth.some((cells) => cells[own] >= 0)))
      expectClose(
        pick(report.classes[label], OF_LABELS),
        pick(evaluate(cellsOf(data, [label]), { engine }).classes[1], OF_LABELS),
      );

    const cells = cellsOf(data, indexes(width));
    const pooled = evaluate(cells, { engine }).metrics;
    expectClose(report.metrics.microF1, pooled.f1);
    expectClose(report.metrics.hammingLoss, 1 - pooled.accuracy);
    expectClose(report.metrics.microAveragePrecision, pooled.averagePrecision);
    const bare = { ...options, weights: data.weights };
    expectClose(rocAuc(truth, tensor(Float32Array, scores), { ...bare, average: 'micro' }), pooled.rocAuc);
    expectClose(rocAuc(truth, tensor(Float32Array, scores), bare), report.metrics.macroRocAuc);
    expectClose(f1(truth, flagged(scores), { ...bare, average: 'weighted' }), report.metrics.weightedF1);
    expectClose(f1(truth, flagged(scores), { ...bare, average: 'samples' }), report.metrics.samplesF1);
    expectClose(accuracy(truth, flagged(scores), bare), report.metrics.accuracy);

    const ofRows = truth.map((own, row) => {
      const known = (values) => [values.filter((_, label) => own[label] >= 0)];
      return evaluate({ truth: known(own), scores: known(scores[row]) }, { multilabel: true, engine }).metrics;
    });
    const weights = data.weights ?? truth.map(() => 1);
    for (const name of OF_ROWS)
      expectClose(report.metrics[name], sum(ofRows.map((own, row) => own[name] * weights[row])) / sum(weights));
  });

  it('draws the curves of the known cells', () => {
    const data = { ...sample(16_000, 2, 0.05), weights: undefined };
    const { truth, scores } = data;
    const known = cellsOf(data, [1]);
    const whole = ranking(known.truth, known.scores, { engine });
    expect(ranking(truth, scores, { ...options, positive: 1 }).table()).toEqual(whole.table());
    const curve = evaluate({ truth, scores }, options).curves?.rankings[1];
    expect(curve?.fp).toEqual([...whole.table({ maxPoints: 160 }).fp]);
  });

  const { truth, scores, others, weights } = sample(400, 4, 0.3);

  it('takes any marker in any array, and does not look at what the model said there', () => {
    const predicted = flagged(scores);
    const expected = evaluate({ truth, scores, predicted }, options);
    const skip = { ignore: undefined, missing: 'skip' };
    for (const [marked, own] of [
      [tensor(Int8Array, truth), {}],
      [tensor(Int8Array, truth), { ignore: [-100, -1] }],
      [tensor(Uint8Array, truth), { ignore: 255 }],
      [tensor(Float32Array, replacing(truth, truth, Number.NaN)), skip],
      [replacing(truth, truth, null), skip],
    ]) {
      for (const junk of [-1, Number.NaN]) {
        const outputs = { scores: replacing(truth, scores, junk), predicted: replacing(truth, predicted, junk) };
        expect(evaluate({ truth: marked, ...outputs }, { ...options, ...own })).toEqual(expected);
      }
    }
  });

  it('skips a row with no known cell, or with a gap in what the model said of a known one', () => {
    const more = {
      truth: [...truth, [-1, null, -1, -1], [1, -1, 0, 0]],
      scores: [...scores, scores[0], [null, 1, 1, 1]],
    };
    const report = evaluate(more, { ...options, missing: 'skip' });
    expect(report).toMatchObject({ ...pick(evaluate({ truth, scores }, options), ['metrics', 'masked']), skipped: 2 });
    expect(() => evaluate({ truth: [[-1, -1]], predicted: [[0, 1]] }, options)).toThrow(/Every row was left out/);
  });

  it('refuses other values, with the way out', () => {
    const refused = (cell, own, given = 0) =>
      expect(() =>
        evaluate({ truth: tensor(Int8Array, [[1, 0, cell]]), predicted: [[given, 0, 0]] }, { ...options, ...own }),
      );
    refused(-1, { ignore: undefined }).toThrow(/truth\[0\]\[2\].*`ignore: -1`/);
    refused(-2, {}).toThrow(/`ignore: -2`/);
    refused(-1, { ignore: 255 }).toThrow(/indicator is 0 or 1/);
    refused(2, { ignore: 2 }).toThrow(/also names a label/);
    refused(-1, {}, -1).toThrow(/predicted\[0\]\[0\]/);
  });

  it.each([{}, { binned: true }, { intervals: true }, { threshold: { maximize: 'f1' } }])(
    'leaves a label with no known cell out of averages, with %o',
    (own) => {
      const first = (rows, cell) => rows.map((row) => [cell, ...row]);
      const wider = evaluate({ truth: first(truth, -1), scores: first(scores, 0.9), weights }, { ...options, ...own });
      const { classes, metrics } = evaluate({ truth, scores, weights }, { ...options, ...own });
      expect(wider.classes[0]).toMatchObject({ tp: 0, fp: 0, fn: 0, tn: 0, rocAuc: Number.NaN });
      expectClose(wider.classes[4].rocAuc, classes[3].rocAuc);
      expectClose(wider.metrics, metrics);
    },
  );

  it.each([false, true])('gives the same by group, batch and saved state, binned: %s', (binned) => {
    const settings = { ...options, binned };
    const part = (from, to) => ({
      truth: tensor(Int8Array, truth.slice(from, to)),
      scores: replacing(truth, scores, Number.NaN).slice(from, to),
      groups: {
        half: indexes(400)
          .map((row) => +(row >= 200))
          .slice(from, to),
      },
    });
    const evaluator = new Evaluator(settings);
    evaluator.update(part(0, 150));
    const bytes = evaluator.serialize();
    expect(bytes[8], 'the format version').toBe(2);
    const restored = Evaluator.deserialize(bytes);
    restored.update(part(150, 400));
    const report = restored.report();
    const names = ['masked', 'classes', 'metrics'];
    expectClose(pick(report, names), pick(evaluate({ truth, scores }, settings), names));
    expectClose(pick(report.groups[1], names), pick(evaluate(part(200, 400), settings), names));
    // These scores lie on the edges of bins.
    expectClose(report.metrics.macroRocAuc, rocAuc(truth, scores, options));
    expectClose(
      averagePrecision(truth, scores, { ...settings, average: 'micro' }),
      evaluate({ truth, scores }, options).metrics.microAveragePrecision,
    );
  });

  it("bases a label's intervals and tests on its known cells", () => {
    const own = { ...options, positive: 2, intervals: true };
    const [known, other] = [scores, others].map((given) => cellsOf({ truth, scores: given, weights: undefined }, [2]));
    const names = ['rocAuc', 'averagePrecision', 'recall', 'specificity'];
    expectClose(
      pick(evaluate({ truth, scores }, own).intervals, names),
      pick(evaluate(known, { engine, intervals: true }).intervals, names),
    );

    const clusters = indexes(400).map((row) => row >> 2);
    const clustered = evaluate({ truth, scores, clusters }, own).intervals;
    const alone = evaluate(
      { ...known, clusters: clusters.filter((_, row) => truth[row][2] >= 0) },
      { engine, intervals: true },
    );
    for (const name of names) expectClose(clustered[name], alone.intervals[name], name, 1e-6);

    const aucTest = ({ differences }) =>
      pick(
        differences.find(({ metric }) => metric === 'rocAuc'),
        ['difference', 'interval'],
      );
    expectClose(
      aucTest(compare({ truth, models: { a: { scores }, b: { scores: others } } }, own)),
      aucTest(
        compare(
          { truth: known.truth, models: { a: { scores: known.scores }, b: { scores: other.scores } } },
          { engine },
        ),
      ),
    );
  });
});
