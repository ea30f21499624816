// The questions that the page asks of the rows.

import {
  type Question as Asked,
  type ColumnInput,
  type Columns,
  type Condition,
  compare,
  dataset,
  evaluate,
  type Options,
  type QueryableDataset,
  type Report,
  type Slice,
  type SliceMetric,
} from 'acierto';
import { pricesOf, thresholdOf } from '../question.js';
import type { Prepared, Question, Result } from '../types.js';
import { lengthOf, select } from './columns.js';
import { conditionsOf, narrow } from './features.js';
import type { Read } from './loading.js';
import { scaleOf } from './scale.js';

const MOST_FEATURES = 50;

export class Analysis {
  readonly prepared: Prepared;
  /** Each model's report on all rows, as the library gives it unasked. */
  readonly plain: Report[];
  #others?: Promise<Record<string, ColumnInput>>;
  #mask?: { key: string; mask: Uint8Array };
  /** Beta and costs are a dataset's options, so it is made anew when they change. */
  readonly #datasets: { prices: string; data: QueryableDataset }[] = [];

  constructor(readonly read: Read) {
    const { shared, outputs, options, readOthers: _readOthers, ...loaded } = read;
    const { truth, weights } = shared;
    this.plain = outputs.map((output) =>
      evaluate({ truth, weights, ...output } as Columns, { ...options, intervals: undefined }),
    );
    // Two columns of scores need no positive class, but a threshold and its costs do.
    const [first] = this.plain;
    if (outputs.length === 1 && first.task === 'binary' && first.positive === undefined && !outputs[0].predicted) {
      first.positive = first.curves?.rankings[0]?.label;
      options.positive = first.positive;
    }
    const scales = this.plain.flatMap(({ task, curves }, at) => {
      const table = task === 'binary' && !outputs[at].predicted && curves?.rankings[0];
      return table ? [[loaded.models[at].name, scaleOf(table)]] : [];
    });
    this.prepared = {
      ...loaded,
      scales: Object.fromEntries(scales),
      isBinary: this.plain.every(({ task, positive }) => task === 'binary' && positive !== undefined),
      needsThreshold: outputs.length === 1 && !('logLoss' in this.plain[0].metrics),
    };
  }

  /** The groups, and the columns that play no role. Those are read when they are first needed. */
  async others(): Promise<Record<string, ColumnInput>> {
    this.#others ??= this.read.readOthers();
    return { ...this.read.shared.groups, ...(await this.#others) };
  }

  /** What each feature can be filtered by. */
  async conditions(): Promise<Condition[][]> {
    const all = Object.entries(await this.others()).map(([name, column]) => conditionsOf(name, column));
    return all.filter(({ length }) => length > 1);
  }

  async mask(filters: Condition[]): Promise<Uint8Array | undefined> {
    if (filters.length === 0) return undefined;
    const key = JSON.stringify(filters, (_, value) => (typeof value === 'bigint' ? String(value) : value));
    if (this.#mask?.key === key) return this.#mask.mask;
    const { truth, groups = {} } = this.read.shared;
    const columns = filters.every(({ feature }) => Object.hasOwn(groups, feature)) ? groups : await this.others();
    const mask = new Uint8Array(lengthOf(truth)).fill(1);
    for (const filter of filters) {
      if (!Object.hasOwn(columns, filter.feature))
        throw new Error(`Remove the filter on ${filter.feature}, which is no longer a feature.`);
      narrow(mask, columns[filter.feature], filter);
    }
    this.#mask = { key, mask };
    return mask;
  }

  indexOf(model: string | undefined): number {
    return Math.max(
      0,
      this.read.models.findIndex(({ name }) => name === model),
    );
  }

  /** One model's dataset, and the question in its terms. */
  async of(
    question: Question,
    at: number,
  ): Promise<[QueryableDataset, Pick<Asked, 'threshold'> & { where?: Uint8Array }]> {
    const { shared, outputs, options, models } = this.read;
    const priced = pricesOf(question, this.prepared);
    const prices = JSON.stringify(priced);
    if (this.#datasets[at]?.prices !== prices)
      this.#datasets[at] = {
        prices,
        data: dataset({ ...shared, ...outputs[at] } as Columns, { ...options, ...priced }),
      };
    const threshold = thresholdOf(question, this.prepared, models[at].name);
    return [this.#datasets[at].data, { where: await this.mask(question.filters), threshold }];
  }

  async answer(question: Question): Promise<Result> {
    if (this.read.models.length > 1) return this.#compare(question);
    const [data, asked] = await this.of(question, 0);
    return data.report(asked);
  }

  async slices(question: Question, model: string | undefined, metric: SliceMetric): Promise<Slice[] | undefined> {
    const [columns, usable] = [await this.others(), (await this.conditions()).slice(0, MOST_FEATURES)];
    if (usable.length === 0) return undefined;
    const features = Object.fromEntries(usable.map(([{ feature }]) => [feature, columns[feature]]));
    const [data, asked] = await this.of(question, this.indexOf(model));
    return data.slices({ ...asked, features, metric });
  }

  async #compare(question: Question): Promise<Result> {
    const { shared, outputs, options } = this.read;
    const mask = await this.mask(question.filters);
    if (mask && !mask.includes(1)) throw new Error('No row meets all the filters. Remove one.');
    const models = [];
    for (const [at, { name }] of this.read.models.entries()) {
      let threshold: Options['threshold'] = thresholdOf(question, this.prepared, name);
      // As in a dataset, a goal is met on all the rows.
      if (mask && typeof threshold === 'object')
        threshold = (await this.of(question, at))[0].report({ threshold }).threshold;
      models.push([name, { ...select(outputs[at], mask), threshold }]);
    }
    const { task, labels, positive } = this.plain[0];
    const isTwoWay = task === 'binary' && this.read.classes.length === 2;
    const goal = typeof question.threshold === 'string' ? question.threshold : undefined;
    const prices = pricesOf(question, this.prepared);
    return compare(
      { ...select(shared, mask), models: Object.fromEntries(models) },
      {
        ...options,
        ...prices,
        // The filtered rows may lack a class.
        ...(mask && isTwoWay && { labels: options.labels ?? labels, positive }),
        metric: question.metric ?? (goal === 'fBeta' && prices.beta === undefined ? 'f1' : goal),
      },
    );
  }
}
