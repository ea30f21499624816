// What models put out: tensors, tag sequences, refusals, ranked lists and saved matrices.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  accuracy,
  argmax,
  ConfusionMatrix,
  compare,
  confusionMatrix,
  Evaluator,
  evaluate,
  f1,
  rocAuc,
} from '../../src/index.js';
import { Random } from '../../src/inference/random.js';
import { ENGINES, expectClose, refusal } from './helpers.js';

const random = new Random(3);
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const codes = ({ notes }) => notes.map(({ code }) => code);

describe.each(ENGINES)('%s', (engine) => {
  describe.each([Float32Array, Float64Array])('masks against logits in a %o', (Type) => {
    const [images, classes, height, width] = [3, 4, 41, 53];
    const pixels = height * width;
    const labels = Uint8Array.from(
      times(images * pixels, () => (random.uniform() < 0.1 ? 255 : random.uniform() * classes)),
    );
    const data = Type.from(times(labels.length * classes, () => Math.round(9 * random.normal())));
    const rows = times(labels.length, (at) =>
      times(classes, (label) => data[(Math.floor(at / pixels) * classes + label) * pixels + (at % pixels)]),
    );
    const truth = { data: labels, dims: [images, height, width] };
    const options = { engine, ignore: 255, logits: true };

    test('give what their pixels give as rows, with the classes first or last', () => {
      const { matrix, metrics, skipped, groups } = evaluate(
        { truth: labels, scores: rows, groups: { image: labels.map((_, at) => at / pixels) } },
        options,
      );
      for (const scores of [
        { data, dims: [images, classes, height, width] },
        { data: Type.from(rows.flat()), shape: [images, height, width, classes] },
      ])
        expectClose(evaluate({ truth, scores, groups: { image: [0, 1, 2] } }, { ...options, elementwise: true }), {
          matrix,
          metrics,
          skipped,
          groups,
        });
    });

    test('have an argmax along any axis, which takes the first of equals', () => {
      const found = argmax({ data, dims: [images, classes, height, width] }, { engine, classAxis: 1 });
      expect(found).toEqual(argmax(rows, { engine }));
      expect(accuracy(truth, found, { engine, elementwise: true, ignore: 255 })).toBe(
        accuracy(labels, found, { ignore: 255 }),
      );
      const holed = { data: data.with(7000, Number.NaN), dims: [images, classes, pixels] };
      expect(refusal(() => argmax(holed, { engine, classAxis: -2 })).code).toBe('missing-value');
    });
  });

  test('lists of uneven length are flattened, with a score or a list of scores for each element', () => {
    const truth = [[1, 0, 1], [], [0]];
    expect(rocAuc(truth, [[0.9, 0.4, 0.3], [], [0.1]], { engine, elementwise: true })).toBe(0.75);
    const scores = [
      [
        [0.1, 0.9],
        [0.6, 0.4],
        [0.7, 0.3],
      ],
      [],
      [[0.9, 0.1]],
    ];
    expect(rocAuc(truth, scores, { engine, elementwise: true })).toBe(0.75);
    expect(accuracy(truth, [[1, 1, 1], [], [0]], { engine, elementwise: true, weights: [1, 5, 3] })).toBe(5 / 6);
  });

  /** The CoNLL scorer's own two tests, token by token. */
  function entitiesOf(tags) {
    const [found, parsed] = [[], [...tags, 'O'].map((tag) => tag.split('-'))];
    let start = -1;
    for (const [at, [prefix, type]] of parsed.entries()) {
      const [before, typeBefore] = parsed[at - 1] ?? ['O'];
      const ends = before !== 'O' && ('ES'.includes(before) || 'BSO'.includes(prefix) || type !== typeBefore);
      if (ends) found.push(`${typeBefore} ${start} ${at}`);
      if (prefix !== 'O' && (ends || before === 'O')) start = at;
    }
    return found;
  }

  test('whole entities are counted by the CoNLL rules, in any scheme', () => {
    const tag = fc.constantFrom('O', 'O', ...[...'BIES'].flatMap((prefix) => [`${prefix}-PER`, `${prefix}-LOC`]));
    const sentences = fc.array(fc.array(fc.tuple(tag, tag), { minLength: 1, maxLength: 8 }), {
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.property(sentences, (pairs) => {
      const [truth, predicted] = [0, 1].map((side) => pairs.map((sentence) => sentence.map((pair) => pair[side])));
      const [actual, given] = [truth, predicted].map((side) =>
        side.flatMap((tags, row) => entitiesOf(tags).map((entity) => `${entity} ${row}`)),
      );
      const report = evaluate({ truth, predicted }, { engine, spans: 'bio', labels: ['LOC', 'PER'] });
      for (const { label, tp, fp, fn } of report.classes) {
        const [own, theirs] = [actual, given].map((side) => side.filter((entity) => entity.startsWith(label)));
        const shared = own.filter((entity) => theirs.includes(entity)).length;
        expect([tp, fp, fn]).toEqual([shared, theirs.length - shared, own.length - shared]);
      }
      const tokens = pairs.flat();
      expectClose(report, {
        samples: tokens.length,
        metrics: { accuracy: tokens.filter(([a, b]) => a === b).length / tokens.length },
      });
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('no answer is a miss for the true class, and never a class', () => {
    const [truth, predicted] = [[...'aaabb'], ['a', null, 'I cannot say', 'b', 'a']];
    for (const labels of [undefined, ['a', 'b']]) {
      const options = { engine, abstain: true, labels };
      expectClose(evaluate({ truth, predicted }, options), {
        labels: ['a', 'b'],
        matrix: [
          [1, 0],
          [1, 1],
        ],
        classes: [
          { tp: 1, fp: 1, fn: 2, unanswered: 2 },
          { tp: 1, fp: 0, fn: 1, unanswered: 0 },
        ],
        metrics: { accuracy: 0.4, answerRate: 0.6, answeredAccuracy: 2 / 3, microPrecision: 2 / 3, microRecall: 0.4 },
      });
      expectClose(f1(truth, predicted, { ...options, average: 'none' }), [0.4, 2 / 3]);
      const counted = confusionMatrix(truth, predicted, options);
      expect(counted.merge(counted).accuracy()).toBe(0.4);
    }
  });

  test('a ranked list predicts its first label, and has a top k', () => {
    const columns = { truth: [...'abcd'], ranked: [[...'ab'], [...'cb'], [...'abc'], []], weights: [1, 2, 3, 4] };
    expectClose(evaluate(columns, { engine, topK: 2, abstain: true }).metrics, {
      accuracy: 0.1,
      topKAccuracy: 0.3,
      answerRate: 0.6,
    });
  });

  test('scores that each row names are put in one order, and a class that a row leaves out gets no share', () => {
    const named = {
      truth: [...'bacd'],
      scoreLabels: [[...'bac'], [...'ca'], [...'abc'], [...'ab']],
      scores: [
        [0.6, 0.3, 0.1],
        [0.7, 0.3],
        [0.5, 0.3, 0.2],
        [0.9, 0.1],
      ],
    };
    const scores = [
      [0.3, 0.6, 0.1, 0],
      [0.3, 0, 0.7, 0],
      [0.5, 0.3, 0.2, 0],
      [0.9, 0.1, 0, 0],
    ];
    expectClose(evaluate(named, { engine }), evaluate({ truth: named.truth, scores }, { labels: [...'abcd'] }));
  });
});

const sentences = times(80, () =>
  times(12, () => ['O', 'O', 'B-PER', 'I-PER', 'B-LOC'][Math.floor(5 * random.uniform())]),
);
const garbled = (share) => sentences.map((tags) => (random.uniform() < share ? tags.toReversed() : tags));

test('padding is passed over, and an entity runs on across it', () => {
  const report = evaluate(
    { truth: [[-100, 'B-PER', -100, 'I-PER']], predicted: [['O', 'B-PER', 'O', 'I-PER']] },
    { spans: 'bio', ignore: -100 },
  );
  expectClose(report, { samples: 2, skipped: 2, classes: [{ label: 'PER', tp: 1, fp: 0, fn: 0 }] });
});

test.each([{ spans: 'bio' }, { elementwise: true }])(
  'a sentence is a cluster, in one call, in batches and in a comparison: %j',
  (own) => {
    const [predicted, options] = [garbled(0.3), { ...own, intervals: true }];
    const report = evaluate({ truth: sentences, predicted }, options);
    expect(report.clusters).toBe(80);
    const flat = evaluate({ truth: sentences.flat(), predicted: predicted.flat() }, { intervals: true });
    const [[low, high], [flatLow, flatHigh]] = [report, flat].map(({ intervals }) => intervals.accuracy);
    expect(high - low).toBeGreaterThan(2 * (flatHigh - flatLow));

    const half = (start) =>
      new Evaluator(options).update({
        truth: sentences.slice(start, start + 40),
        predicted: predicted.slice(start, start + 40),
      });
    expectClose(Evaluator.deserialize(half(0).serialize()).merge(half(40)).report(), report, 'report', 1e-6);
    expect(
      compare(
        { truth: sentences, models: { good: { predicted: garbled(0.1) }, bad: { predicted: garbled(0.8) } } },
        own,
      ).verdict.winner,
    ).toBe('good');

    const late = Evaluator.deserialize(new Evaluator(own).update({ truth: sentences, predicted }).serialize(), {
      intervals: true,
    });
    expect(late.report().intervals).toEqual({});
  },
);

test('skipping unanswered rows, and stray answers, both point to abstain', () => {
  expect(refusal(() => evaluate({ truth: [1, 0], predicted: [1, null] })).ways[0]).toEqual({ option: 'abstain' });
  expect(codes(evaluate({ truth: [1, 0], predicted: [1, null] }, { missing: 'skip' }))).toContain('unanswered-rows');
  expect(codes(evaluate({ truth: [1, null], predicted: [1, null] }, { missing: 'skip' }))).not.toContain(
    'unanswered-rows',
  );
  expect(codes(evaluate({ truth: [...'aab'], predicted: ['a', 'Sorry', 'b'] }))).toContain('stray-answers');
});

test('a saved matrix is the rows that it counts', () => {
  const saved = ConfusionMatrix.fromArray(
    [
      [1, 1, 0],
      [0, 0, 0],
      [0, 1, 2],
    ],
    { labels: [...'zyx'] },
  );
  const counted = confusionMatrix([...'zzxxx'], [...'zyyxx'], { labels: [...'zyx'] });
  expect([saved.toArray(), saved.total, saved.mcc()]).toEqual([counted.toArray(), 5, counted.mcc()]);
});

const cube = { data: new Float32Array(27), dims: [3, 3, 3] };

const zeros = (...dims) => ({ data: new Uint8Array(dims.reduce((product, size) => product * size)), dims });
const masks = (columns) => evaluate({ truth: zeros(2, 3, 4), ...columns }, { elementwise: true });

test('masks pair up across axes of size 1, and with flattened rows', () => {
  for (const predicted of [zeros(2, 1, 3, 4), zeros(2, 12), zeros(2, 1, 12), zeros(24)])
    expect(masks({ predicted }).samples).toBe(24);
});

test.each([
  [() => masks({ predicted: zeros(2, 4, 3) }), /\[2, 3, 4\] and predicted has \[2, 4, 3\].*Transpose/],
  [() => masks({ predicted: zeros(2, 3, 4), weights: zeros(2, 4, 3) }), /weights has \[2, 4, 3\].*Transpose/],
  [() => masks({ predicted: zeros(2, 5, 3, 4) }), /predicted has \[2, 5, 3, 4\].*`scores`/],
  [() => evaluate({ truth: [['O']], scores: [[[1, 0]]] }, { spans: 'bio' }), /argmax.*`predicted`/],
  [() => evaluate({ truth: [[1, 2], [1]], predicted: [[1, 2], [1]] }), /`elementwise`.*`spans: 'bio'`.*`multilabel`/],
  [() => evaluate({ truth: sentences, predicted: sentences }, { multilabel: true }), /sequences.*`elementwise`/],
  [
    () => evaluate({ truth: [[1], [1, 2]], predicted: [[1], [1]] }, { elementwise: true }),
    /^predicted\[1\] has 1 elements, where the truth has 2/,
  ],
  [
    () => evaluate({ truth: [[1], [1, null]], predicted: [[1], [1, 1]] }, { elementwise: true }),
    /^truth\[1\]\[1\] is missing/,
  ],
  [
    () =>
      evaluate({
        truth: [0, 255],
        scores: [
          [1, 0, 0],
          [0, 1, 0],
        ],
      }),
    /padding.*`ignore: 255`/,
  ],
  [() => evaluate({ truth: [0, 1, 2], scores: cube }), /more than two axes.*`elementwise`/],
  [
    () => evaluate({ truth: { data: new Uint8Array(9), dims: [3, 3] }, scores: cube }, { elementwise: true }),
    /axis 0 or 1 or 2.*`classAxis`/,
  ],
  [
    () => evaluate({ truth: [['O', 'PER']], predicted: [['O', 'O']] }, { spans: 'bio' }),
    /^truth\[0\]\[1\] is "PER", which is not a tag/,
  ],
  [() => evaluate({ truth: [0], scores: [0.5] }, { abstain: true }), /`abstain` does not go with `scores`/],
  [
    () => evaluate({ truth: ['a'], scoreLabels: [['a', 'a']], scores: [[0.5, 0.5]] }),
    /^scoreLabels\[0\]\[1\].*already/,
  ],
  [() => accuracy({ dataSync() {}, shape: [1] }, [1]), /dataSync\(\)/],
  [() => argmax(cube), /`classAxis`/],
  [() => ConfusionMatrix.fromArray([[1, 2]]), /1 rows and 2 columns/],
  [
    () =>
      ConfusionMatrix.fromArray([
        [1, 2],
        [-1, 0],
      ]),
    /^matrix\[1\]\[0\] is -1/,
  ],
])('is refused: %#', (call, message) => expect(refusal(call).message).toMatch(message));
