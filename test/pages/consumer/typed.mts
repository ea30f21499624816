import { evaluate, f1, type Report } from 'acierto';
import { evaluateFile } from 'acierto/files';
import { evaluateFiles } from 'acierto/node';
import { htmlReport } from 'acierto/plot';

export const score: number = f1([1, 0], [1, 1]);
export const page: string = htmlReport(evaluate({ truth: [1, 0], scores: [0.9, 0.2] }));
export const reports: Promise<Report>[] = [evaluateFile(new Blob([])), evaluateFiles(['run.csv'])];
// @ts-expect-error: the options are typed.
f1([1, 0], [1, 1], { average: 'mean' });
