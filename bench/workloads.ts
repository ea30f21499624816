import { accuracy, allocate, argmax, evaluate, f1, logLoss, rocAuc } from 'acierto';
import { ConfusionMatrix } from 'ml-confusion-matrix';
import {
  type Column,
  groupedLabels,
  labels,
  longLabels,
  type Rows,
  scoreMatrix,
  scores,
  weightedLabels,
} from './rows.js';

export interface Workload {
  title: string;
  sizes: number[];
  /** The function in peers.py that does the same job. */
  peers: string;
  rows(count: number): Rows;
  /** The public call, with its validation and copying. */
  run(rows: Rows, engine: 'wasm' | 'js'): number;
  /** The same answer from ml-confusion-matrix. */
  rival?(rows: Rows): () => number;
}

const EVERY_SIZE = [100, 10_000, 1e6, 1e7, 1e8];
const [CLASSES, LABELS] = [100, 40];

const asMatrix = (data: Column, width: number) => ({ data, shape: [data.length / width, width] });

/** It takes plain arrays, which are made before the clock starts. */
function mlConfusionMatrix({ truth, model }: Rows): () => number {
  const [actual, predicted] = [truth, model].map((values) => Array.from(values as Uint8Array));
  return () => {
    const matrix = ConfusionMatrix.fromLabels(actual, predicted);
    const classes = matrix.getLabels();
    return classes.reduce((sum, label) => sum + matrix.getF1Score(label), 0) / classes.length;
  };
}

function ofLabels(title: string, rows: Workload['rows'], more: Partial<Workload> = {}): Workload {
  return {
    title,
    sizes: [1e7],
    peers: 'labels',
    rows,
    run: ({ truth, model, weights }, engine) => f1(truth, model, { average: 'macro', weights, engine }),
    ...more,
  };
}

function ofScores(title: string, peers: string, run: Workload['run'], more: Partial<Workload> = {}): Workload {
  return { title, sizes: [1e7], peers, rows: (count) => scores(count, Float32Array), run, ...more };
}

function inPlace(count: number): Rows {
  const [given, columns] = [labels(count, 2), allocate(count, { truth: Uint8Array, model: Uint8Array })];
  columns.truth.set(given.truth);
  columns.model.set(given.model);
  return columns;
}

const auc: Workload['run'] = ({ truth, model }, engine) => rocAuc(truth, model, { engine });
const withRival = { sizes: EVERY_SIZE, rival: mlConfusionMatrix };

export const WORKLOADS: Record<string, Workload> = {
  binary: ofLabels('Two classes', (count) => labels(count, 2), withRival),
  'binary-in-place': ofLabels('Two classes, in place', inPlace, { sizes: [1e7, 1e8] }),
  '10-classes': ofLabels('10 classes', (count) => labels(count, 10), withRival),
  '10-classes-int64': ofLabels('10 classes, int64', (count) => longLabels(count, 10)),
  '1000-classes': ofLabels('1,000 classes', (count) => labels(count, 1000)),
  weighted: ofLabels('10 classes, weighted', (count) => weightedLabels(count, 10), { peers: 'weighted' }),
  groups: ofLabels('10 classes, 100 groups', (count) => groupedLabels(count, 10, 100), {
    peers: 'grouped',
    run: ({ truth, model, groups = truth }, engine) =>
      evaluate({ truth, predicted: model, groups: { groups } }, { engine }).groups?.[0].metrics.macroF1 as number,
  }),
  'auc-f32': ofScores('ROC AUC, float32', 'auc', auc, { sizes: [10_000, 1e6, 1e7] }),
  'auc-f64': ofScores('ROC AUC, float64', 'auc', auc, { rows: (count) => scores(count, Float64Array) }),
  'log-loss': ofScores('Log loss', 'log_loss', ({ truth, model }, engine) => logLoss(truth, model, { engine })),
  'score-report': ofScores(
    'Report on scores',
    'score_report',
    ({ truth, model }, engine) => evaluate({ truth, scores: model }, { engine }).metrics.averagePrecision,
  ),
  'top-1': {
    title: 'Top-1 accuracy',
    sizes: [1e6],
    peers: 'top_one',
    rows: (count) => scoreMatrix(count, CLASSES),
    run: ({ truth, model }, engine) => accuracy(truth, argmax(asMatrix(model, CLASSES), { engine }), { engine }),
  },
  multilabel: {
    title: 'Multilabel',
    sizes: [1e6],
    peers: 'multilabel',
    rows: (count) => labels(count * LABELS, 2),
    run: ({ truth, model }, engine) =>
      f1(asMatrix(truth, LABELS), asMatrix(model, LABELS), { multilabel: true, average: 'macro', engine }),
  },
};
