// Holds the rows, and makes whole reports from them.

import { AciertoError, type Columns, confusionMatrix, evaluate, type Label, type Options, type Report } from 'acierto';
import { type FileOptions, inspectFile, type LoadedFile, loadFile, type SeparateFiles } from 'acierto/files';
import { expose, wrap } from 'comlink';
import { generateSample, SAMPLE_LAYOUT, sampleColumns } from '../sample.js';
import type { Layout, OnProgress, Roles, Settings, Source, Tuning } from '../settings.js';
import type { CutsWorker } from './cuts.js';

let columns: Columns;
/** The page's options, with the `labels` that the file's column names gave. */
let options: Options;

async function read(source: Source, settings: Settings, onProgress: OnProgress): Promise<LoadedFile> {
  const { roles, reading, options } = settings;
  if (!Array.isArray(source)) return { columns: sampleColumns(generateSample(source.sampleRows, onProgress), roles) };
  const all: FileOptions = {
    ...reading,
    ...options,
    onProgress: ({ bytes, totalBytes = 1, rows }) =>
      onProgress(`Reading: ${rows.toLocaleString('en')} rows`, bytes / totalBytes),
  };
  return source.length === 1 ? loadFile(source[0], { ...roles, ...all }) : loadFile(filesByRole(source, roles), all);
}

function filesByRole(files: File[], roles: Roles): SeparateFiles {
  const entries = Object.entries(roles).map(([role, choice]) => {
    const [name, ...others] = [choice ?? []].flat();
    if (others.length > 0) throw new Error(`Choose one file for ${role === 'by' ? 'the groups' : role}.`);
    return [role, files.find((file) => file.name === name)];
  });
  return Object.fromEntries(entries);
}

/** Each file stands as a column, and its name suggests its role. */
function layoutOf(files: File[]): Layout {
  const columns = files.map(({ name }) => name);
  const truth = columns.find((name) => /tru[et]|label|gold|target|^y\./i.test(name) && !/pred/i.test(name));
  const others = columns.filter((name) => name !== truth);
  const scores = others.find((name) => /score|prob|logit|^p\./i.test(name));
  return {
    columns,
    roles: {
      truth,
      scores: scores ? [scores] : undefined,
      predicted: scores ? undefined : others.find((name) => /pred/i.test(name)),
    },
  };
}

const api = {
  async inspect(source: Source, reading: Settings['reading']): Promise<Layout> {
    if (!Array.isArray(source)) return SAMPLE_LAYOUT;
    return source.length === 1 ? inspectFile(source[0], reading) : layoutOf(source);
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
