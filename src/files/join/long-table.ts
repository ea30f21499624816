// A table with a row for each model and item, turned into one with a row for each item.

import { withDictionary } from '../../dataset/axis.js';
import { type Column, isNested } from '../../dataset/column.js';
import { takeRows } from '../../dataset/column-rows.js';
import { selectEngine } from '../../engine/engine.js';
import { AciertoError, type FileLocation, showLocation } from '../../errors/error.js';
import { show, showCount, showList } from '../../errors/show.js';
import { option, say, type Wording } from '../../errors/wording.js';
import { isMissing } from '../../label.js';
import type { FileBatch } from '../batches.js';
import type { Reading } from '../driver/file-set.js';
import type { WholeRead } from '../driver/read.js';
import { addGuesses } from '../schema/findings.js';
import { fieldsOfModels } from '../schema/models.js';
import { findColumn, findColumns, listOf } from '../schema/names.js';
import type { Field } from '../schema/plan.js';
import { appendIds, NONE } from './by-id.js';
import { IdIndex, IdKeys } from './id-keys.js';

const [MODEL, ID] = ['model', 'id'];

/** Each pair is tested, so the work grows with the square. More are a column of something else. */
const MOST_MODELS = 200;

/** The same reading, with the columns that name each row's model and item. */
export function readingLong(reading: Reading, model: string): Reading {
  const { request, amend } = reading;
  const { id, byOrder, ...rest } = request.reading;
  if ((id === undefined) === !byOrder)
    throw new AciertoError(
      'invalid-option',
      say`${option('model')} needs one way to pair the rows of different models.`,
      say`Name the columns that tell items apart with ${option('id')}; or if every model lists them in one order, set ${option('byOrder')} alone.`,
    );
  return {
    ...reading,
    request: { ...request, reading: rest },
    names: [model, ...listOf(id)],
    amend(plan, table) {
      const ids = findColumns(table, listOf(id));
      plan.reading = request.reading;
      plan.fields.push(
        { role: 'group', argument: MODEL, columns: [findColumn(table, model)] },
        ...ids.map((column): Field => ({ role: 'key', argument: ID, columns: [column] })),
      );
      const pairing = `rows paired by ${ids.length > 0 ? showList(ids) : 'order'}`;
      addGuesses(plan.findings, [`a model for each ${show(findColumn(table, model))}`, pairing]);
      return amend?.(plan, table);
    },
  };
}

const refusal = (location: FileLocation, reason: string, advice: Wording): AciertoError =>
  new AciertoError('invalid-file', reason, advice, { location });

/** Each model's rows, with the models in the order in which they first appear. */
function rowsOfModels({ plan, whole, name }: WholeRead, field: number): Map<string, Uint32Array> {
  const [column] = plan.fields[field].columns;
  const refuse = (reason: string): AciertoError =>
    refusal({ file: name, column }, reason, say`Name the column of models with ${option('model')}.`);
  if (isNested(whole.fields[field])) throw refuse('holds lists.');
  const { values, dictionary = [] } = withDictionary(selectEngine(plan.options.engine), whole.fields[field]);
  const codes = values as Int32Array;
  const counts = new Uint32Array(dictionary.length);
  const met: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    if (counts[codes[row]]++ > 0) continue;
    if (isMissing(dictionary[codes[row]]))
      throw refusal({ ...whole.locate(row, field), column }, 'is missing.', 'Give each row its model.');
    met.push(codes[row]);
  }
  if (met.length < 2 || met.length > MOST_MODELS)
    throw refuse(`names ${showCount(met.length)} of the 2 to ${MOST_MODELS} models that a comparison takes.`);
  const rows = Array.from(counts, (count) => new Uint32Array(count));
  for (let row = codes.length - 1; row >= 0; row--) rows[codes[row]][--counts[codes[row]]] = row;
  return new Map(met.map((code) => [String(dictionary[code]), rows[code]]));
}

/** For each model, its row for each item. An item that a bad row has taken from one model is left out for all. */
function pairById(models: ReadonlyMap<string, Uint32Array>, ids: Column[], read: WholeRead): Uint32Array[] {
  const at = (row: number): FileLocation => read.whole.locate(row, 0);
  const keysOf = (rows: Uint32Array): IdKeys => {
    const keys = new IdKeys();
    const own = ids.map((column) => takeRows(column, rows));
    appendIds(keys, own, (row) => at(rows[row]));
    return keys;
  };
  const twice = (model: string, id: unknown[], row: number, earlier: number): AciertoError =>
    refusal(
      at(row),
      `the model ${show(model)} has the id ${showList(id)} here and at ${showLocation(at(earlier))}.`,
      say`Keep one row for each model and id, or name in ${option('id')} all the columns that tell items apart.`,
    );
  const lacks = (model: string, id: unknown[], row: number): AciertoError =>
    refusal(
      at(row),
      `the model ${show(model)} has no row for the id ${showList(id)}, which is here.`,
      'Models are compared on the same items: add that row, or remove the item for every model.',
    );

  const [[firstModel, firstRows], ...others] = models;
  const firstKeys = keysOf(firstRows);
  const index = new IdIndex(firstKeys);
  const repeat = index.fill();
  if (repeat) throw twice(firstModel, firstKeys.idsOf(repeat[0]), firstRows[repeat[0]], firstRows[repeat[1]]);
  const badRows = read.provenance.badRows?.count ?? 0;
  const orders = others.map(([model, rows]) => {
    const [keys, order] = [keysOf(rows), new Uint32Array(firstRows.length).fill(NONE)];
    let spared = badRows;
    for (let key = 0; key < rows.length; key++) {
      const item = index.find(keys, key);
      if (item < 0 && spared-- === 0) throw lacks(firstModel, keys.idsOf(key), rows[key]);
      if (item >= 0 && order[item] !== NONE) throw twice(model, keys.idsOf(key), rows[key], order[item]);
      if (item >= 0) order[item] = rows[key];
    }
    for (let item = order.indexOf(NONE); item >= 0; item = order.indexOf(NONE, item + 1))
      if (spared-- === 0) throw lacks(model, firstKeys.idsOf(item), firstRows[item]);
    return order;
  });
  const isComplete = (_: number, item: number): boolean => orders.every((order) => order[item] !== NONE);
  return [firstRows, ...orders].map((order) => (badRows > 0 ? order.filter(isComplete) : order));
}

function pairByOrder(models: ReadonlyMap<string, Uint32Array>, { name, provenance }: WholeRead): Uint32Array[] {
  const advice = say`Pair the rows with ${option('id')}.`;
  const [lost] = provenance.badRows?.locations ?? [];
  if (lost) throw refusal(lost, 'this row cannot be read, so those after it cannot be paired by order.', advice);
  const [first, ...others] = Array.from(models, ([model, { length }]) => ({ model, length }));
  const other = others.find(({ length }) => length !== first.length);
  if (!other) return [...models.values()];
  const [a, b] = [first, other].map(({ model, length }) => `${show(model)} has ${showCount(length)} rows`);
  throw new AciertoError('length-mismatch', `the model ${a} but ${b}.`, advice, { location: { file: name } });
}

/** What `readingLong` read, with fields for each model as if each had a file. */
export function widen(read: WholeRead): { read: WholeRead; models: string[] } {
  const { plan, whole } = read;
  const models = rowsOfModels(
    read,
    plan.fields.findIndex(({ argument }) => argument === MODEL),
  );
  const ids = whole.fields.filter((_, field) => plan.fields[field].argument === ID);
  const orders = ids.length > 0 ? pairById(models, ids, read) : pairByOrder(models, read);
  const own = plan.fields
    .map((field, index) => ({ ...field, index }))
    .filter(({ argument }) => argument !== MODEL && argument !== ID);
  const fields = fieldsOfModels(
    Array.from(models.keys(), (name, model) => {
      // Nothing is asked of a key's copies.
      const needed = own.filter(({ role }) => model === 0 || role !== 'key');
      return [name, needed.map((field) => ({ ...field, order: orders[model] }))];
    }),
  );
  const { locate } = whole;
  const wide: FileBatch = {
    rows: orders[0].length,
    fields: fields.map(({ index, order }) => takeRows(whole.fields[index], order)),
    locate: (row, field) => locate(fields[field].order[row], fields[field].index),
  };
  return { read: { ...read, plan: { ...plan, fields }, whole: wide }, models: [...models.keys()] };
}
