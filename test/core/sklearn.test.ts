import { describe, expect, test } from 'vitest';
import {
  accuracy,
  averagePrecision,
  brierScore,
  confusionMatrix,
  evaluate,
  f1,
  fBeta,
  listMetrics,
  logLoss,
  precision,
  ranking,
  recall,
  rocAuc,
} from '../../src/index.js';
import frozen from '../reference/sklearn.json';
import { ENGINES, expectClose } from './helpers.js';

const { beta, maxFpr, cases } = frozen;
const FUNCTIONS = { precision, recall, f1, fBeta, rocAuc, averagePrecision, logLoss, brierScore };
const AVERAGES = ['macro', 'micro', 'weighted', 'samples'];
const RATES = { precision: 'Precision', recall: 'Recall', f1: 'F1', fBeta: 'FBeta' };

function softmax(logits) {
  const sum = logits.reduce((total, logit) => total + Math.exp(logit), 0);
  return logits.map((logit) => Math.exp(logit) / sum);
}

test('every metric that scikit-learn has, has a frozen answer', () => {
  const answered = new Set(cases.flatMap(({ plain }) => Object.keys(plain.metrics)));
  expect(listMetrics().flatMap(({ name }) => (answered.has(name) ? [] : name))).toEqual([
    'answerRate',
    'answeredAccuracy',
    'cost',
    'netBenefit',
    'observedToExpected',
    'calibrationSlope',
    'calibrationIntercept',
  ]);
});

const variants = ENGINES.flatMap((engine) =>
  cases.flatMap((given) => ['plain', 'weighted'].map((kind) => ({ engine, kind, ...given }))),
);

describe.each(variants)('$name, $kind, $engine', (variant) => {
  const { truth, predicted, scores } = variant.columns;
  const { metrics, matrix, classes, areas, ranking: curves } = variant[variant.kind];
  const weights = variant.kind === 'weighted' ? variant.weights : undefined;
  const options = { ...variant.options, engine: variant.engine, beta };
  const bare = { ...options, weights };
  // For its weighted kappas, scikit-learn takes text in alphabetical order.
  const order = typeof truth[0] === 'string' && {
    labels: options.labels ?? [...new Set([...truth, ...(predicted ?? [])])].sort(),
  };

  test('the report', () => {
    const report = evaluate({ truth, predicted, scores, weights }, { ...options, ...order, ordinal: true });
    expectClose(report, { metrics, matrix });
    for (const [name, values] of Object.entries(classes)) {
      expectClose(
        report.classes.map((row) => row[name]),
        values,
        name,
      );
    }
  });

  if (predicted || options.multilabel)
    test('the functions on labels', () => {
      const given = predicted ?? scores.map((row) => row.map((score) => +(score >= 0.5)));
      expectClose(accuracy(truth, given, bare), metrics.accuracy);
      for (const [name, suffix] of Object.entries(RATES)) {
        if (name in metrics) expectClose(FUNCTIONS[name](truth, given, bare), metrics[name], name);
        if (name in classes)
          expectClose(FUNCTIONS[name](truth, given, { ...bare, average: 'none' }), classes[name], name);
        for (const average of AVERAGES.filter((prefix) => prefix + suffix in metrics)) {
          expectClose(FUNCTIONS[name](truth, given, { ...bare, average }), metrics[average + suffix], average + suffix);
        }
      }
    });

  if (predicted)
    test('the methods of the confusion matrix', () => {
      const counted = confusionMatrix(truth, predicted, { ...bare, ...order });
      expectClose(counted.toArray(), matrix);
      for (const [name, value] of Object.entries(metrics)) {
        const [, prefix, rest] = name.match(/^(macro|micro|weighted|linear|quadratic)(.*)/) ?? [];
        const method = prefix ? rest[0].toLowerCase() + rest.slice(1) : name;
        expectClose(counted[method](prefix && { [rest === 'Kappa' ? 'weighting' : 'average']: prefix }), value, name);
      }
    });

  if (scores)
    test('the functions on scores', () => {
      for (const name of ['rocAuc', 'averagePrecision', 'logLoss', 'brierScore']) {
        if (name in metrics) expectClose(FUNCTIONS[name](truth, scores, bare), metrics[name], name);
        if (!areas?.[name]) continue;
        for (const [average, value] of Object.entries({ ...areas[name], none: classes[name] })) {
          expectClose(FUNCTIONS[name](truth, scores, { ...bare, average }), value, `${average} ${name}`);
        }
      }
    });

  if (options.logits)
    test('probabilities give what their logits do', () => {
      const report = evaluate(
        { truth, scores: scores.map(softmax), weights },
        { ...options, logits: false, ordinal: true },
      );
      expectClose(report.metrics, metrics);
    });

  if (curves)
    test('the curves', () => {
      const ranked = ranking(truth, scores, bare);
      for (const name of ['rocAuc', 'averagePrecision', 'ks', 'equalErrorRate'])
        expectClose(ranked[name](), metrics[name], name);
      for (const name of ['table', 'roc', 'precisionRecall']) expectClose(ranked[name](), curves[name], name);
      expectClose(ranked.rocAuc({ maxFpr }), curves.partialRocAuc);
      // scikit-learn cuts the flat ends off its DET curve.
      const det = ranked.det();
      const places = curves.det.threshold.map((threshold) => det.threshold.indexOf(threshold));
      for (const axis of ['fpr', 'fnr'])
        expectClose(
          places.map((at) => det[axis][at]),
          curves.det[axis],
          axis,
        );
    });
});
