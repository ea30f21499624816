// The surest mistakes in files, in one pass.

import { scoresWithoutLabels } from '../../api/dataset-view.js';
import type { Mistake, MistakeQuery } from '../../diagnosis/mistakes.js';
import { AciertoError, type FileLocation } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { isGoal } from '../../options/types.js';
import { contextOf } from '../../report/context.js';
import { areProbabilities, hasLabels } from '../../report/evidence.js';
import type { Note } from '../../report/types.js';
import { OrderedTally } from '../../tally/ordered-tally.js';
import { type FileSet, type Reading, withFiles } from '../driver/file-set.js';
import { gather } from '../driver/gather.js';
import { otherField } from '../driver/other-columns.js';
import { readBatches } from '../driver/read.js';
import { naming } from '../driver/refusals.js';
import { withEveryClass } from '../every-class.js';
import { fileError } from '../io/source.js';
import { cellAt } from '../raw-cells.js';
import { checkTally } from '../reading.js';
import { findColumn, findColumns } from '../schema/names.js';
import type { Plan } from '../schema/plan.js';
import { respellLabels } from '../values/cell-rules.js';
import { notesOnLeftOut } from './left-out.js';
import { MistakeGatherer, type MistakePlan, type Origin } from './mistake-gatherer.js';

export interface FileMistakeQuery {
  top?: number;
  /** As a file would spell them. */
  trueClass?: string;
  predictedClass?: string;
  /** Other columns, whose cells go with each mistake. */
  keep?: readonly string[];
}

export type FileMistake = FileLocation & Omit<Mistake, 'row'> & Pick<Origin, 'element' | 'kept'>;

export interface FoundMistakes {
  name: string;
  plan: Plan;
  errors: FileMistake[];
  notes: Note[];
}

function checkReading({ request: { options }, models = [] }: Reading): void {
  if (isGoal(options.threshold))
    throw new AciertoError(
      'invalid-option',
      'Mistakes are listed in one pass, which needs the threshold beforehand.',
      say`Run a report with ${option('tune')} first, and give what it chose as ${option('threshold')}.`,
    );
  if (models.length > 2)
    throw new AciertoError('invalid-option', `There are ${models.length} models.`, 'Give one, or the old and the new.');
  if (models.length > 1 && options.spans)
    throw new AciertoError(
      'invalid-option',
      say`With ${option('spans')}, each model finds entities of its own, which do not pair up.`,
      'List the mistakes of each model alone.',
    );
}

/** Options that only change what a report holds are left out, since some make a tally keep its rows. */
function planFor(plan: Plan, { top, trueClass, predictedClass }: FileMistakeQuery): MistakePlan {
  const { prevalence, calibration, bins, binned, intervals, costs, ...options } = plan.options;
  const spelt = (positive: string | undefined): MistakeQuery['truth'] =>
    respellLabels({ ...options, positive }, plan.reading.similarLabels === 'merge').positive;
  return { ...plan, options, query: { top, truth: spelt(trueClass), predicted: spelt(predictedClass) } };
}

/** Reads the cells of the listed rows alone, from files that can seek to a row. */
async function fetchCells({ tables }: FileSet, columns: readonly string[], origins: readonly Origin[]): Promise<void> {
  const byFile = new Map<string, Map<number, Origin[]>>();
  for (const origin of origins) {
    const [byRow, row] = [byFile.get(origin.input) ?? new Map<number, Origin[]>(), (origin.location.row ?? 0) - 1];
    if (!byRow.get(row)?.push(origin)) byRow.set(row, [origin]);
    byFile.set(origin.input, byRow);
  }
  for (const [file, { name }] of tables.inputs.entries()) {
    const byRow = byFile.get(name);
    if (!byRow) continue;
    const [{ table }, rows] = [await tables.open(file), [...byRow.keys()].sort((a, b) => a - b)];
    if (!table.only) throw fileError(table, 'its format is not that of the first file.', 'Read it on its own.');
    const wanted = columns.map((column) => ({ column: findColumn(table, column), use: 'id' as const }));
    let next = 0;
    for await (const chunk of table.only(rows).read(wanted)) {
      const kept = Object.fromEntries(columns.map((column, at) => [column, cellAt(chunk.columns[at], 0)]));
      for (const origin of byRow.get(rows[next++]) ?? []) origin.kept = kept;
    }
  }
}

const extensionOf = ({ name }: { name: string }): string | undefined => /\.\w+$/.exec(name)?.[0];

export async function readMistakes(reading: Reading, query: FileMistakeQuery): Promise<FoundMistakes> {
  checkReading(reading);
  return withEveryClass(reading, (again) => readOnce(again, query), readBatches);
}

function readOnce(reading: Reading, query: FileMistakeQuery): Promise<FoundMistakes> {
  return withFiles({ ...reading, names: query.keep }, async (files) => {
    const [{ name, tables }, plan] = [files, planFor(files.makePlan(), query)];
    const { table } = await tables.open(0);
    const kept = [...new Set(findColumns(table, query.keep ?? []))];
    const canFetch = !!table.only && new Set(tables.inputs.map(extensionOf)).size === 1;
    if (!canFetch) plan.fields.push(...kept.map((column) => otherField(table, column, 'id')));
    const gatherer = new MistakeGatherer(plan);
    const provenance = {
      badRows: await gather(files, plan, { kind: 'mistakes', gatherer }),
      guessedScore: plan.guessedScore,
    };
    const [mistakes, notes] = naming(name, () => {
      const contexts = gatherer.tallies.map((tally) => {
        tally.provenance = provenance;
        checkTally(tally, plan);
        const context = contextOf(new OrderedTally(tally));
        if (hasLabels(context, areProbabilities(context.ordered, undefined))) return context;
        throw scoresWithoutLabels(tally.scoreFacts);
      });
      const judged = contexts[contexts.length - 1];
      const listed = gatherer.collector.list(judged, { truth: 'trueClass', predicted: 'predictedClass' });
      return [listed, notesOnLeftOut(judged.ordered.whole.skipped - (provenance.badRows?.count ?? 0), provenance)];
    });
    const origins = mistakes.map(({ attached }) => attached);
    if (canFetch && kept.length > 0) await fetchCells(files, kept, origins);
    const errors = mistakes.map(({ attached: { location, element, kept }, ...answer }) => ({
      ...location,
      element,
      ...answer,
      kept,
    }));
    return { name, plan, errors, notes: [...notes, ...plan.notes] };
  });
}
