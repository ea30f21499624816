// Holds the rows, and makes whole reports from them.

import { AciertoError, type Columns, confusionMatrix, evaluate, type Label, type Options, type Report } from 'acierto';
import { inspectFile, type LoadedFile, loadFile } from 'acierto/files';
import { expose, wrap } from 'comlink';
import { generateSample, SAMPLE_LAYOUT, sampleColumns } from '../sample.js';
import type { Layout, OnProgress, Settings, Source, Tuning } from '../settings.js';
import type { CutsWorker } from './cuts.js';

let columns: Columns;
/** The page's options, with the `labels` that the file's column names gave. */
let options: Options;

async function read(source: Source, settings: Settings, onProgress: OnProgress): Promise<LoadedFile> {
  const { roles, reading, options } = settings;
  if (!(source instanceof File))
    return { columns: sampleColumns(generateSample(source.sampleRows, onProgress), roles) };
  return loadFile(source, {
    ...roles,
    ...reading,
    ...options,
    onProgress: ({ bytes, rows }) => onProgress(`Reading: ${rows.toLocaleString('en')} rows`, bytes / source.size || 0),
  });
}

const api = {
  async inspect(source: Source, reading: Settings['reading']): Promise<Layout> {
    return source instanceof File ? inspectFile(source, reading) : SAMPLE_LAYOUT;
  },

  /** The first report; or the classes, if the positive one has yet to be chosen. */
  async load(source: Source, settings: Settings, onProgress: OnProgress): Promise<Report | Label[]> {
    const loaded = await read(source, settings, onProgress);
    columns = loaded.columns;
    options = { ...settings.options, labels: loaded.labels ?? settings.options.labels };
    onProgress('Sorting and counting');
    try {
      return evaluate(columns, options);
    } catch (error) {
      if (!(error instanceof AciertoError && error.code === 'positive-needed')) throw error;
      return [...confusionMatrix(columns.truth, columns.truth, { missing: 'skip' }).labels];
    }
  },

  report: (positive: Label, tuning: Tuning): Report => evaluate(columns, { ...options, positive, ...tuning }),

  /** Worker to worker, so that the page never copies a column. */
  share(cuts: MessagePort, positive: Label, labels: Label[]): Promise<void> {
    const { truth, scores, weights } = columns;
    return wrap<CutsWorker>(cuts).rank(
      { truth, scores, weights },
      { ...options, positive, intervals: undefined },
      labels,
    );
  },
};

export type RowsWorker = typeof api;
expose(api);
