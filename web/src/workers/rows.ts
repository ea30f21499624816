// Holds the rows, and answers every question that reads them all.

import type { Condition, SliceMetric } from 'acierto';
import { expose, wrap } from 'comlink';
import Papa from 'papaparse';
import { problemOf } from '../problem.js';
import type { Cell, Loaded, Question } from '../types.js';
import { Analysis } from './analysis.js';
import type { CutsWorker } from './cuts.js';
import { listRows } from './listing.js';
import { inspect, load, type Read } from './loading.js';

/** What a spreadsheet would run. Such text is saved after an apostrophe. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

let read: Read;
let analysis: Analysis;

const api = {
  inspect,

  async load(...request: Parameters<typeof load>): Promise<Loaded> {
    read = await load(...request);
    const { roles, models, classes, remarks } = read;
    return { roles, models, classes, remarks };
  },

  prepare() {
    analysis = new Analysis(read);
    return analysis.prepared;
  },

  answer: (question: Question) => analysis.answer(question),
  mask: (filters: Condition[]) => analysis.mask(filters),
  conditions: () => analysis.conditions(),
  slices: (question: Question, model: string | undefined, metric: SliceMetric) =>
    analysis.slices(question, model, metric),
  list: (question: Question, cell: Cell, top: number) => listRows(analysis, question, cell, top),

  async csv(question: Question, cell: Cell): Promise<string> {
    const { header, rows } = await listRows(analysis, question, cell);
    return Papa.unparse([header, ...rows], { escapeFormulae: FORMULA });
  },

  /** Worker to worker, so that the page never copies a column. */
  share(cuts: MessagePort): Promise<void> {
    const { shared, outputs, options, classes } = read;
    const labels = options.labels ?? (classes.length === 2 ? classes : undefined);
    return wrap<CutsWorker>(cuts).hold(
      { truth: shared.truth, weights: shared.weights, scores: outputs[0].scores ?? [] },
      { ...options, labels, positive: analysis.plain[0].positive, intervals: undefined },
    );
  },
};

/** An error loses its parts on the way to the page, so it is put into words here. */
const worded =
  (method: (...parameters: never[]) => unknown) =>
  async (...parameters: never[]): Promise<unknown> => {
    try {
      return await method(...parameters);
    } catch (error) {
      throw problemOf(error);
    }
  };

export type RowsWorker = typeof api;
expose(Object.fromEntries(Object.entries(api).map(([name, method]) => [name, worded(method)])));
