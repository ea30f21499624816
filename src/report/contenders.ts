// Reads the models of a comparison into tallies of the same rows.

import { type Batch, type Columns, readBatch } from '../columns/batch.js';
import { LabelDictionary } from '../columns/dictionary.js';
import { readLabelSets } from '../columns/label-sets.js';
import { isMultilabel, isRecord, type Options, suggestion } from '../columns/options.js';
import { KEPT, screenRows } from '../columns/screen.js';
import { Selection } from '../columns/selection.js';
import { selectEngine } from '../engine/select.js';
import { AciertoError, printable, show, showPlace } from '../errors.js';
import { Summary } from '../tallies/summary.js';
import { Tally } from '../tallies/tally.js';

/** What one model says of each row. */
export type ModelColumns = Pick<Columns, 'predicted' | 'scores' | 'confidence'>;

/** Two or more models on the same rows. `groups` go into each model's report; the tests are over all rows. */
export interface ComparedColumns extends Pick<Columns, 'truth' | 'weights' | 'groups'> {
  models: Record<string, ModelColumns>;
}

const SHARED_COLUMNS = ['truth', 'weights', 'groups', 'models'];
const MODEL_COLUMNS = ['predicted', 'scores', 'confidence'];
const EXAMPLE = '{ truth, models: { old: { predicted }, new: { scores } } }';

function checkColumns(columns: unknown, known: readonly string[], owner: string): void {
  if (!isRecord(columns))
    throw new AciertoError('invalid-column', `${owner} takes columns in an object, as in ${EXAMPLE}.`);
  const unknown = Object.keys(columns).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new AciertoError(
      'invalid-column',
      `${owner} takes no column ${show(unknown)}. ${suggestion(unknown, known)}`,
    );
}

/** Runs a step for one model, and names that model in a refusal of its columns. */
function forModel<T>(name: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof AciertoError)) throw error;
    const { code, message, place } = error;
    if (place && !MODEL_COLUMNS.includes(place.argument)) throw error;
    if (place) {
      const argument = `models.${name}.${place.argument}`;
      throw new AciertoError(code, message.slice(showPlace(place).length + 1), { ...place, argument });
    }
    const owner = `models.${printable(name)}`;
    const named = message.replace(/\b(predicted|scores|confidence)(?= (has|is|holds) )/, (role) => `${owner}.${role}`);
    throw named === message ? error : new AciertoError(code, named);
  }
}

export function readModels(
  columns: ComparedColumns,
  options: Options,
): { name: string; batch: Batch; summary: Summary }[] {
  checkColumns(columns, SHARED_COLUMNS, 'compare');
  const { models, ...shared } = columns;
  const names = isRecord(models) ? Object.keys(models) : [];
  if (names.length < 2)
    throw new AciertoError('invalid-column', `compare needs two or more models, each under its name: ${EXAMPLE}.`);

  const batches = names.map((name) => {
    const owner = `models.${printable(name)}`;
    checkColumns(models[name], MODEL_COLUMNS, owner);
    if (models[name].predicted === undefined && models[name].scores === undefined)
      throw new AciertoError(
        'invalid-column',
        `${owner} has nothing to evaluate. Give it \`predicted\` or \`scores\`.`,
      );
    return forModel(name, () => readBatch({ ...shared, ...models[name] }, options));
  });
  const fates = sharedFates(names, batches, options);
  const kept = fates && new Selection(selectEngine(options.engine), fates, KEPT);
  return names.map((name, index) =>
    forModel(name, () => {
      const tally = new Tally(options);
      tally.addBatch(batches[index], true, fates);
      return { name, batch: kept?.ofBatch(batches[index]) ?? batches[index], summary: new Summary(tally) };
    }),
  );
}

/** A row that is left out for one model is left out for all. Undefined if every row stays. */
function sharedFates(names: readonly string[], batches: readonly Batch[], options: Options): Uint8Array | undefined {
  const engine = selectEngine(options.engine);
  const [{ rows, weights }] = batches;
  const mayLoseRows =
    options.missing === 'skip' || options.ignore !== undefined || (weights && !(engine.extent(weights.data).least > 0));
  if (rows === 0 || !mayLoseRows) return undefined;
  const fates = new Uint8Array(rows);
  for (const [index, batch] of batches.entries()) {
    const own = forModel(names[index], () => {
      const labels = new LabelDictionary(options);
      if (isMultilabel(options)) return readLabelSets(engine, batch, labels, options).fates;
      if (batch.scores && batch.scores.width > 1) labels.declareColumns(batch.scores.width, 'scores', rows);
      return screenRows(engine, batch, labels, options);
    });
    for (let row = 0; row < rows; row++) fates[row] ||= own[row];
  }
  return fates.some((fate) => fate !== KEPT) ? fates : undefined;
}
