import { type Columns, compare, dataset, evaluate, f1, listMetrics, type Options, type Report } from 'acierto';
import { evaluateFile, WorkerPool } from 'acierto/files';
import { evaluateFiles, evaluateInParallel } from 'acierto/node';
import { htmlReport } from 'acierto/plot';

export const score: number = f1([1, 0], [1, 1]);
export const page: string = htmlReport(evaluate({ truth: [1, 0], scores: [0.9, 0.2] }));
export const reports: Promise<Report>[] = [evaluateFile(new Blob([])), evaluateFiles(['run.csv'])];
reports.push(evaluateInParallel({ truth: [1, 0], scores: [0.9, 0.2] }, { threads: 2 }));
reports.push(evaluateFile(new Blob([]), { workers: new WorkerPool(() => new Worker('reader.js')) }));
// @ts-expect-error: the options are typed.
f1([1, 0], [1, 1], { average: 'mean' });

const [truth, predicted, scores] = [[1, 0], [1, 1], Float32Array.of(0.9, 0.2)];
export const sure: number[] = [
  evaluate({ truth, predicted }).metrics.macroF1,
  evaluate({ truth, predicted }, { positive: 1, beta: 2 }).metrics.fBeta,
  evaluate({ truth, scores }).metrics.rocAuc,
  evaluate({ truth, scores }, { threshold: { maximize: 'f1', subjectTo: { recall: 0.9 } } }).metrics.precision,
  evaluate({ truth, predicted }, { abstain: true }).metrics.answerRate,
  compare({ truth, models: { old: { predicted }, new: { predicted } } }).models.new.metrics.accuracy,
  (await evaluateInParallel({ truth, scores }, { threads: 2 })).metrics.averagePrecision,
];
const options: Options = { positive: 1 };
const columns: Columns = { truth, predicted };
export const unsure: (number | undefined)[] = listMetrics().map(({ name }) => evaluate(columns, options).metrics[name]);
// @ts-expect-error: labels alone have no AUC.
export const auc: number = evaluate({ truth, predicted }).metrics.rocAuc;
// @ts-expect-error: scores that are not probabilities give no labels.
export const accuracy: number = evaluate({ truth, scores }).metrics.accuracy;
// @ts-expect-error: the name is rocAuc.
evaluate({ truth, scores }).metrics.rocAUC;
// @ts-expect-error: there is no such metric.
evaluate({ truth, scores }, { threshold: { maximize: 'f11' } });
// @ts-expect-error: nor here.
dataset({ truth, scores }).metrics(['f1', 'f11']);
// @ts-expect-error: there is nothing to evaluate.
evaluate({ truth });
// @ts-expect-error: nor for this model.
compare({ truth, models: { old: { predicted }, new: {} } });
// @ts-expect-error: there is no such column.
evaluate({ truth, predicted, weight: [1, 2] });
// @ts-expect-error: there is no such option.
evaluate({ truth, scores }, { beta: 2, treshold: 0.3 });
