// Weak slices in files, whose columns are read whole.

import { DatasetView } from '../../api/dataset-view.js';
import { Codebook } from '../../dataset/codebook.js';
import type { NamedColumn } from '../../dataset/column.js';
import { takeRows } from '../../dataset/column-rows.js';
import { Dataset } from '../../dataset/dataset.js';
import { HeldRows } from '../../diagnosis/held-rows.js';
import { MAX_VALUES } from '../../diagnosis/slices/features.js';
import { checkFeatureCount, findSlices, MAX_FEATURES, type SliceQuery } from '../../diagnosis/slices/search.js';
import { AciertoError } from '../../errors/error.js';
import { show, showCount } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { type ShownSlice, type SliceSearch, showPassedOver } from '../../render/diagnosis-sections.js';
import type { Note } from '../../report/types.js';
import { rolesOf } from '../batches.js';
import { type Reading, withFiles } from '../driver/file-set.js';
import { gather } from '../driver/gather.js';
import { GATHERERS } from '../driver/gatherers.js';
import { otherField } from '../driver/other-columns.js';
import { readBatches } from '../driver/read.js';
import { onBatch } from '../driver/refusals.js';
import { withEveryClass } from '../every-class.js';
import { splitDerived } from '../filter/derived.js';
import { checkWhole } from '../reading.js';
import { findColumns } from '../schema/names.js';
import type { Plan } from '../schema/plan.js';
import { otherColumns, whyNoFeature } from './features.js';
import { notesOnLeftOut } from './left-out.js';

export interface FileSliceQuery extends SliceQuery {
  /** By default, every column that has no role and can serve. */
  features?: readonly string[];
}

export interface FoundSlices extends SliceSearch {
  name: string;
  plan: Plan;
  slices: ShownSlice[];
  notes: Note[];
}

/** Not every column that is read will serve, but so many are not read in that hope. */
const MAX_CANDIDATES = 2 * MAX_FEATURES;

/** The other columns, by name. Those that were not worth reading are listed with the reason. */
async function readFeatures(reading: Reading, named: string[] | undefined) {
  return withFiles({ ...reading, names: named }, async (files) => {
    const [{ name, tables }, plan] = [files, files.makePlan()];
    const { table } = await tables.open(0);
    const reasons = named
      ? new Map(findColumns(table, named).map((column) => [column, undefined]))
      : await otherColumns(table, plan, !!table.only || tables.inputs[0].size !== undefined);
    const candidates = [...reasons.keys()].filter((column) => !reasons.get(column));
    if (named || candidates.length > MAX_CANDIDATES) checkFeatureCount(candidates.length);
    const first = plan.fields.length;
    plan.fields.push(...candidates.map((column) => otherField(table, column, 'number')));
    const gatherer = GATHERERS.features(plan);
    const badRows = await gather(files, plan, { kind: 'features', gatherer });
    const whole = gatherer.join();
    const columns = new Map(
      candidates.map((column, at) => [column, { ...whole.fields[first + at], argument: column }]),
    );
    return { name, plan, whole, badRows, columns, reasons: reasons as Map<string, string | undefined> };
  });
}

/** A feature belongs to a row, and so to each of its samples. */
function bySample(dataset: Dataset): (column: NamedColumn) => NamedColumn {
  const { elementwise, spans } = dataset.codebook.options;
  if (!elementwise && !spans) return (column) => column;
  const rows = new Uint32Array(dataset.rows).map((_, row) => dataset.inputPlace({ argument: 'truth', row }).row);
  return (column) => takeRows(column, rows);
}

function checkRead(name: string, { rows }: NamedColumn): void {
  if (rows > 0) return;
  throw new AciertoError(
    'limit-exceeded',
    `The feature ${show(name)} holds lists, or text with more than ${showCount(MAX_VALUES)} values, which is the limit.`,
    'Leave it out if it is an id or free text, and otherwise put its rare values together.',
  );
}

const spellEnd = (time: number): number | string =>
  Number.isFinite(time)
    ? new Date(time).toISOString().replace(/(T00:00:00)?\.000Z/, (_, day) => (day ? '' : 'Z'))
    : time;

export async function readSlices(reading: Reading, { features, ...query }: FileSliceQuery): Promise<FoundSlices> {
  const { name, plan, whole, badRows, columns, reasons } = await withEveryClass(
    reading,
    (again) => readFeatures(again, features?.flatMap(splitDerived)),
    readBatches,
  );
  return onBatch(plan, whole, name, () => {
    const { binned, ...options } = plan.options;
    const roles = rolesOf(plan, whole.fields);
    checkWhole(roles, plan);
    const given = Dataset.of(roles, new Codebook(options), true);
    const [held, ofSamples] = [new HeldRows(given), bySample(given)];
    const view = DatasetView.of(held);
    const model = query.metric === 'logLoss' ? view.withLosses() : view.withLabels();
    const searched = new Map<string, NamedColumn>();
    for (const [feature, column] of columns) {
      if (features) checkRead(feature, column);
      else reasons.set(feature, whyNoFeature(given.codebook.engine, feature, column));
      if (!reasons.get(feature)) searched.set(feature, held.countedPartOf(ofSamples(column)));
    }
    const passedOver = [...reasons].flatMap(([column, reason]) => (reason ? [{ column, reason }] : []));
    if (searched.size === 0)
      throw new AciertoError(
        'invalid-column',
        ['it has no column to search for slices.', ...showPassedOver(passedOver)].join(' '),
        say`Add columns that describe the rows, or name some with ${option('features')}.`,
      );
    const isTime = (feature: string): boolean => columns.get(feature)?.type === 'time';
    const slices = findSlices(model, searched, query).map((slice) => ({
      ...slice,
      conditions: slice.conditions.map((one) => {
        if (!isTime(one.feature)) return one;
        if ('from' in one) return { ...one, from: spellEnd(one.from), to: spellEnd(one.to) };
        return { ...one, value: one.value === null ? null : spellEnd(Number(one.value)) };
      }),
    }));
    const notes = [...notesOnLeftOut(model.ordered.whole.skipped, { badRows }), ...plan.notes];
    const { metric = 'accuracy' } = query;
    return {
      name,
      plan,
      slices,
      metric,
      samples: model.dataset.rows,
      features: [...searched.keys()],
      passedOver,
      notes,
    };
  });
}
