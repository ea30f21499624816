// Times many kinds of input in one process, as a program that mixes them would meet them, to find slow paths:
// npm run bench:paths -- [FILTER]. The last column is the JS engine's time over the WASM engine's, at its lowest.

import * as acierto from 'acierto';
import { generator, labels, scores } from './rows.js';

type Call = (options: acierto.Options) => number;

const next = generator();
const bytes = (rows: number, below: number): Uint8Array => new Uint8Array(rows).map(() => next() * below);
const weights = (rows: number): Float64Array => new Float64Array(rows).map(() => next() + 0.1);
const NAMES = Array.from({ length: 10 }, (_, label) => JSON.parse(`"label_${label}"`));

type Change = (column: Uint8Array | Int32Array) => acierto.ColumnInput;

function f1(
  classes: number,
  change: Change = (column) => column,
  given = (_rows: number): acierto.WeightedOptions => ({}),
  changeTruth = change,
) {
  return (rows: number): Call => {
    const { truth, model } = labels(rows, classes);
    const [columns, own] = [[changeTruth(truth), change(model)] as const, given(rows)];
    return (options) => acierto.f1(...columns, { ...own, ...options, average: 'macro' });
  };
}

function report(columnsOf: (rows: number) => acierto.Columns, given: acierto.Options = {}) {
  return (rows: number): Call => {
    const columns = columnsOf(rows);
    return (options) => acierto.evaluate(columns, { ...given, ...options }).metrics.macroF1;
  };
}

function auc(change: (score: number) => number, given = (_rows: number): acierto.WeightedOptions => ({})) {
  return (rows: number): Call => {
    const { truth, model } = scores(rows, Float64Array);
    const [changed, own] = [(model as Float64Array).map(change), given(rows)];
    return (options) => acierto.rocAuc(truth, changed, { ...own, ...options, average: 'macro' });
  };
}

const labelled = (classes: number) => (rows: number) => {
  const { truth, model } = labels(rows, classes);
  return { truth, predicted: model };
};

function scored(rows: number): { truth: acierto.ColumnInput; scores: acierto.ColumnInput } {
  const { truth, model } = scores(rows, Float32Array);
  return { truth, scores: model };
}

function inBatches(size: number) {
  return (rows: number): Call => {
    const { truth, model } = labels(rows, 10);
    return (options) => {
      const evaluator = new acierto.Evaluator(options);
      for (let row = 0; row < rows; row += size)
        evaluator.update({ truth: truth.subarray(row, row + size), predicted: model.subarray(row, row + size) });
      return evaluator.report().metrics.macroF1;
    };
  };
}

const same: Change = (column) => column;
const sometimes =
  (odd: number) =>
  (value: number): number =>
    next() < 0.05 ? odd : value;

/** Each with the most rows that it is run on. */
const PATHS: Record<string, [(rows: number) => Call, number]> = {
  '`f1`, 10 classes': [f1(10), 1e8],
  '`f1`, sorted runs': [f1(10, (column) => column.sort()), 1e8],
  '`f1`, 1 row in 1,000 positive': [f1(2, (column) => column.map(() => +(next() < 0.001))), 1e8],
  '`f1`, bytes beside int64': [f1(10, (column) => BigInt64Array.from(column, BigInt), undefined, same), 1e6],
  '`f1`, plain numbers': [f1(10, (column) => [...column]), 1e6],
  '`f1`, booleans': [f1(2, (column) => Array.from(column, Boolean)), 1e6],
  '`f1`, strings': [f1(10, (column) => Array.from(column, (label) => NAMES[label])), 1e6],
  '`f1`, `ignore: -100`': [
    f1(
      10,
      same,
      () => ({ ignore: -100 }),
      (column) => new Int8Array(column).map(sometimes(-100)),
    ),
    1e8,
  ],
  '`f1`, NaN labels skipped': [
    f1(
      10,
      (column) => new Float32Array(column).map(sometimes(Number.NaN)),
      () => ({ missing: 'skip' }),
    ),
    1e8,
  ],
  '`f1`, weights': [f1(10, same, (rows) => ({ weights: weights(rows) })), 1e8],
  '`f1`, NaN weights skipped': [
    f1(10, same, (rows) => ({ weights: weights(rows).map(sometimes(Number.NaN)), missing: 'skip' })),
    1e6,
  ],
  '`f1`, 50,000 classes': [f1(50_000), 1e8],
  '`evaluate`, 10 classes': [report(labelled(10)), 1e8],
  '`evaluate`, 1,000 classes': [report(labelled(1000)), 1e8],
  '`evaluate`, 1,000 classes, guessing': [
    report((rows) => ({ ...labelled(1000)(rows), predicted: new Int32Array(rows).map(() => next() * 1000) })),
    1e8,
  ],
  '`evaluate`, 50,000 classes': [report(labelled(50_000)), 1e6],
  '`evaluate`, 100 groups': [report((rows) => ({ ...labelled(10)(rows), groups: { site: bytes(rows, 100) } })), 1e8],
  '`Evaluator`, batches of 32': [inBatches(32), 1e6],
  '`Evaluator`, batches of 1M': [inBatches(1e6), 1e8],
  '`rocAuc`': [auc((score) => score), 1e8],
  '`rocAuc`, 20 distinct scores': [auc((score) => Math.round(20 * score)), 1e8],
  '`rocAuc`, piled near 1': [auc((score) => (next() < 0.001 ? score : 1 - score * 1e-9)), 1e8],
  '`rocAuc`, weights': [
    auc(
      (score) => score,
      (rows) => ({ weights: weights(rows) }),
    ),
    1e6,
  ],
  '`rocAuc`, NaN scores skipped': [auc(sometimes(Number.NaN), () => ({ missing: 'skip' })), 1e6],
  '`evaluate`, scores': [report(scored), 1e8],
  '`evaluate`, tuned for F1': [report(scored, { threshold: { maximize: 'f1' } }), 1e8],
  '`evaluate`, `binned`': [report(scored, { binned: true }), 1e8],
  "`compare`, two models' labels": [
    (rows) => {
      const { truth, predicted } = labelled(10)(rows);
      const models = { a: { predicted }, b: { predicted: predicted.map(sometimes(0)) } };
      return (options) => acierto.compare({ truth, models }, options).differences[0].difference;
    },
    1e8,
  ],
};

/** The median over about a third of a second, after a first call. */
function medianMs(call: () => unknown): number {
  const times: number[] = [];
  for (let spent = 0; spent < 300 || times.length < 2; spent += times[times.length - 1]) {
    const start = performance.now();
    call();
    times.push(performance.now() - start);
  }
  return times.slice(1).sort((a, b) => a - b)[(times.length - 1) >> 1];
}

const SIZES = [100, 10_000, 1e6, 1e8];
const MAX_JS_ROWS = 1e6;
const time = (ms: number): string =>
  ms < 1 ? `${Number((1000 * ms).toPrecision(2))} µs` : `${Number(ms.toPrecision(2)).toLocaleString('en')} ms`;

console.log('| Call | 100 rows | 10,000 | 1M | 100M | JS engine |\n| --- | --: | --: | --: | --: | --: |');
for (const [name, [prepare, mostRows]] of Object.entries(PATHS)) {
  if (!new RegExp(process.argv[2] ?? '').test(name)) continue;
  let lowest = Infinity;
  const cells = SIZES.map((rows) => {
    if (rows > mostRows) return '';
    const call = prepare(rows);
    const ms = medianMs(() => call({}));
    if (rows > MAX_JS_ROWS) return time(ms);
    if (!(Math.abs(call({}) - call({ engine: 'js' })) < 1e-9)) throw new Error(`${name}: the engines disagree.`);
    lowest = Math.min(lowest, medianMs(() => call({ engine: 'js' })) / ms);
    return time(ms);
  });
  console.log(`| ${[name, ...cells, `${lowest.toFixed(2)}×`].join(' | ')} |`);
}
