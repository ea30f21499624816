// Every kind of call and input that the library takes, for finding slow paths.

import * as acierto from 'acierto';
import { evaluateFile } from 'acierto/files';
import { generator, labels, scoreMatrix, scores } from '../rows.js';

/** Returns a number on which the engines must agree. */
export type Call = (options: acierto.Options) => number | Promise<number>;
type Prepare = (rows: number) => Call;
type Labels = Uint8Array | Int32Array;
type Given = (rows: number) => acierto.WeightedOptions;

const next = generator();
const below = (rows: number, count: number): Labels =>
  (count > 256 ? new Int32Array(rows) : new Uint8Array(rows)).map(() => next() * count);
const weights = (rows: number): Float64Array => new Float64Array(rows).map(() => next() + 0.1);
const same = <T>(value: T): T => value;
const nothing: Given = () => ({});
const sometimes =
  <T>(odd: T) =>
  (value: number): number | T =>
    next() < 0.05 ? odd : value;

/** Each row's text is a string of its own, as when it was cut from a file. */
const spelt = (column: Labels): string[] =>
  Array.from(column, (label) => `label_${label}`)
    .join()
    .split(',');

function labelled(classes: number) {
  return (rows: number) => {
    const { truth, model } = labels(rows, classes);
    return { truth, predicted: model };
  };
}

function scored(rows: number): { truth: Uint8Array; scores: Float32Array } {
  const { truth, model } = scores(rows, Float32Array);
  return { truth: truth as Uint8Array, scores: model as Float32Array };
}

/** A "row" of a matrix is one score, so that sizes compare. */
function matrix(cells: number): { truth: Uint8Array; scores: acierto.MatrixInput } {
  const { truth, model } = scoreMatrix(cells / 10, 10);
  return { truth: truth as Uint8Array, scores: { data: model, shape: [cells / 10, 10] } };
}

function indicators(cells: number) {
  const { truth, scores: data } = scored(cells);
  const shape = [cells / 10, 10];
  return { truth: { data: truth, shape }, scores: { data, shape } };
}

type Change = (column: Labels) => acierto.ColumnInput;

function f1(classes: number, change: Change = same, given = nothing, changeTruth = change): Prepare {
  return (rows) => {
    const { truth, predicted } = labelled(classes)(rows);
    const [columns, own] = [[changeTruth(truth), change(predicted)] as const, given(rows)];
    return (options) => acierto.f1(...columns, { ...own, ...options, average: 'macro' });
  };
}

function onScores(
  metric: (truth: Uint8Array, scores: Float64Array, options: acierto.WeightedOptions) => number,
  change: (score: number) => number = same,
  given = nothing,
): Prepare {
  return (rows) => {
    const { truth, model } = scores(rows, Float64Array);
    const [changed, own] = [(model as Float64Array).map(change), given(rows)];
    return (options) => metric(truth as Uint8Array, changed, { ...own, ...options });
  };
}

function on<T>(columnsOf: (rows: number) => T, call: (columns: T, options: acierto.Options) => ReturnType<Call>) {
  return (rows: number): Call => {
    const columns = columnsOf(rows);
    return (options) => call(columns, options);
  };
}

const report = (columnsOf: (rows: number) => acierto.Columns, given: acierto.Options = {}): Prepare =>
  on(columnsOf, (columns, options) => acierto.evaluate(columns, { ...given, ...options }).metrics.macroF1);

const withColumns =
  (columnsOf: (rows: number) => acierto.Columns, more: (rows: number) => Partial<acierto.Columns>) =>
  (rows: number): acierto.Columns => ({ ...columnsOf(rows), ...more(rows) });

const grouped = (columnsOf: (rows: number) => acierto.Columns, count: number) =>
  withColumns(columnsOf, (rows) => ({ groups: { site: below(rows, count) } }));

function inBatches(columnsOf: (rows: number) => Record<string, Labels | Float32Array>, size: number): Prepare {
  const cut = (rows: number): acierto.Columns[] => {
    const columns = Object.entries(columnsOf(rows));
    return Array.from({ length: Math.ceil(rows / size) }, (_, batch) => {
      const parts = columns.map(([name, column]) => [name, column.subarray(batch * size, (batch + 1) * size)]);
      return Object.fromEntries(parts);
    });
  };
  return on(cut, (batches, options) => {
    const evaluator = new acierto.Evaluator(options);
    for (const batch of batches) evaluator.update(batch);
    return evaluator.report().metrics.macroF1;
  });
}

const compared = (columnsOf: (rows: number) => acierto.ComparedColumns): Prepare =>
  on(columnsOf, (columns, options) => acierto.compare(columns, options).differences[0].difference);

function file(header: string, line: (truth: number, score: number) => string): Prepare {
  const write = (rows: number): Blob => {
    const { truth, scores } = scored(rows);
    return new Blob([header + Array.from(truth, (label, row) => line(label, scores[row])).join('')]);
  };
  return on(write, async (blob, options) => (await evaluateFile(blob, options)).metrics.macroF1);
}

const skipping: Given = () => ({ missing: 'skip' });
const weighted: Given = (rows) => ({ weights: weights(rows) });
const [PLAIN, TYPED] = [1e6, 1e8];

/** Each with the most rows that it is run on. */
export const PATHS: Record<string, [Prepare, number]> = {
  '`f1`, 10 classes': [f1(10), TYPED],
  '`f1`, sorted runs': [f1(10, (column) => column.sort()), TYPED],
  '`f1`, 1 row in 1,000 positive': [f1(2, (column) => column.map(() => +(next() < 0.001))), TYPED],
  '`f1`, 100 classes': [f1(100), TYPED],
  '`f1`, 50,000 classes': [f1(50_000), TYPED],
  '`f1`, int64': [f1(10, (column) => new BigInt64Array(column.length).map((_, row) => BigInt(column[row]))), TYPED],
  '`f1`, bytes beside float32': [f1(10, (column) => new Float32Array(column), nothing, same), TYPED],
  '`f1`, plain numbers': [f1(10, (column) => [...column]), PLAIN],
  '`f1`, booleans': [f1(2, (column) => Array.from(column, Boolean)), PLAIN],
  '`f1`, strings': [f1(10, spelt), PLAIN],
  '`f1`, `ignore: -100`': [
    f1(
      10,
      same,
      () => ({ ignore: -100 }),
      (column) => new Int8Array(column).map(sometimes(-100)),
    ),
    TYPED,
  ],
  '`f1`, NaN labels skipped': [
    f1(10, (column) => new Float32Array(column).map(sometimes(Number.NaN)), skipping),
    TYPED,
  ],
  '`f1`, weights': [f1(10, same, weighted), TYPED],
  '`f1`, weights, sorted runs': [f1(10, (column) => column.sort(), weighted), TYPED],
  '`f1`, NaN weights skipped': [
    f1(10, same, (rows) => ({ weights: weights(rows).map(sometimes(Number.NaN)), missing: 'skip' })),
    TYPED,
  ],
  '`confusionMatrix`, `mcc`': [
    on(labelled(10), ({ truth, predicted }, options) => acierto.confusionMatrix(truth, predicted, options).mcc()),
    TYPED,
  ],
  '`evaluate`, 10 classes': [report(labelled(10)), TYPED],
  '`evaluate`, weights': [report(withColumns(labelled(10), weighted)), TYPED],
  '`evaluate`, intervals': [report(labelled(10), { intervals: true }), TYPED],
  '`evaluate`, 1,000 classes': [report(labelled(1000)), TYPED],
  '`evaluate`, 1,000 classes, guessing': [
    report(withColumns(labelled(1000), (rows) => ({ predicted: below(rows, 1000) }))),
    TYPED,
  ],
  '`evaluate`, 50,000 classes': [report(labelled(50_000)), TYPED],
  '`evaluate`, 100 groups': [report(grouped(labelled(10), 100)), TYPED],
  '`Evaluator`, batches of 32': [inBatches(labelled(10), 32), PLAIN],
  '`Evaluator`, batches of 1M': [inBatches(labelled(10), 1e6), TYPED],
  '`compare`, labels': [
    compared((rows) => {
      const { truth, predicted } = labelled(10)(rows);
      return { truth, models: { a: { predicted }, b: { predicted: predicted.map(sometimes(0)) } } };
    }),
    TYPED,
  ],
  '`rocAuc`': [onScores(acierto.rocAuc), TYPED],
  '`rocAuc`, 20 distinct scores': [onScores(acierto.rocAuc, (score) => Math.round(20 * score)), TYPED],
  '`rocAuc`, piled near 1': [onScores(acierto.rocAuc, (score) => (next() < 0.001 ? score : 1 - score * 1e-9)), TYPED],
  '`rocAuc`, weights': [onScores(acierto.rocAuc, same, weighted), TYPED],
  '`rocAuc`, NaN scores skipped': [onScores(acierto.rocAuc, sometimes(Number.NaN), skipping), TYPED],
  '`rocAuc`, `ignore: -100`': [
    on(
      withColumns(scored, (rows) => ({ truth: new Int8Array(scored(rows).truth).map(sometimes(-100)) })),
      ({ truth, scores }, options) => acierto.rocAuc(truth, scores as Float32Array, { ...options, ignore: -100 }),
    ),
    TYPED,
  ],
  '`rocAuc`, plain arrays': [
    on(
      (rows) => Object.values(scored(rows)).map((column) => Array.from(column)),
      ([truth, scores], options) => acierto.rocAuc(truth, scores, options),
    ),
    PLAIN,
  ],
  '`logLoss`': [onScores(acierto.logLoss), TYPED],
  '`logLoss`, weights': [onScores(acierto.logLoss, same, weighted), TYPED],
  '`logLoss`, logits': [onScores(acierto.logLoss, same, () => ({ logits: true })), TYPED],
  '`ranking`, `bestThreshold`': [
    onScores((...given) => acierto.ranking(...given).bestThreshold({ maximize: 'f1' }).value),
    TYPED,
  ],
  '`evaluate`, scores': [report(scored), TYPED],
  '`evaluate`, scores, weights': [report(withColumns(scored, weighted)), TYPED],
  '`evaluate`, scores, intervals': [report(scored, { intervals: true }), TYPED],
  '`evaluate`, scores, 100 groups': [report(grouped(scored, 100)), TYPED],
  '`evaluate`, scores, `binned`': [report(scored, { binned: true }), TYPED],
  '`evaluate`, a matrix of logits': [report(matrix, { logits: true }), TYPED],
  '`evaluate`, multilabel scores': [report(indicators, { multilabel: true }), TYPED],
  '`Evaluator`, scores, batches of 32': [inBatches(scored, 32), PLAIN],
  '`Evaluator`, scores, batches of 1M': [inBatches(scored, 1e6), TYPED],
  '`compare`, scores': [
    compared((rows) => {
      const { truth, scores } = scored(rows);
      return { truth, models: { a: { scores }, b: { scores: scores.map((score) => 0.9 * score + 0.1 * next()) } } };
    }),
    TYPED,
  ],
  '`evaluateFile`, CSV': [file('truth,score\n', (truth, score) => `${truth},${score.toFixed(7)}\n`), PLAIN],
  '`evaluateFile`, JSON Lines': [file('', (truth, score) => `{"truth":${truth},"score":${score.toFixed(7)}}\n`), PLAIN],
};
