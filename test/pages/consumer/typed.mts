import { evaluate, f1, type Report } from 'acierto';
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
