// The surest mistakes of some batches, with their places and other cells. No row is kept.

import { Codebook } from '../../dataset/codebook.js';
import { countRows } from '../../dataset/count.js';
import { Dataset } from '../../dataset/dataset.js';
import { encodeRows, mergeFacts } from '../../dataset/encode-rows.js';
import type { GivenRoles } from '../../dataset/samples/samples.js';
import { fixedThreshold } from '../../dataset/task.js';
import { rightRows } from '../../diagnosis/decisions.js';
import { type Collected, MistakeCollector, type MistakeQuery } from '../../diagnosis/mistakes.js';
import type { FileLocation } from '../../errors/error.js';
import { sharedStatus } from '../../tally/models.js';
import { TableSink } from '../../tally/table-sink.js';
import { Tally, type TallyState } from '../../tally/tally.js';
import { type FileBatch, rolesOf } from '../batches.js';
import { checkFewFractions, type Gatherer } from '../driver/gatherers.js';
import { shiftedBy } from '../driver/places.js';
import { onBatch } from '../driver/refusals.js';
import { cellAt } from '../raw-cells.js';
import type { Plan } from '../schema/plan.js';

/** The query travels to workers in the plan. */
export interface MistakePlan extends Plan {
  query: MistakeQuery;
}

/** Where a mistake was found. */
export interface Origin {
  /** The name of its input. */
  input: string;
  location: FileLocation;
  /** Within its row, where that holds many samples. */
  element?: number;
  kept: Record<string, unknown>;
}

interface State {
  tallies: TallyState[];
  mistakes: readonly Collected<Origin>[];
}

/** Checks and counts the rows, and returns those that count. A tally would also keep their scores. */
function count(tally: Tally, dataset: Dataset, status: Uint8Array | undefined): Dataset {
  for (const table of [tally.cells, tally.skipped]) table.tidy();
  if (dataset.task.width === 0) return tally.add(dataset, status);
  const counted = countRows(dataset, new TableSink(tally.cells, tally.skipped), status);
  if (counted.rows > 0) tally.scoreFacts = mergeFacts(tally.scoreFacts, encodeRows(counted).facts);
  return counted;
}

/** With two models, a mistake is a row that the first gets right and the second wrong. */
export class MistakeGatherer implements Gatherer<State> {
  readonly rounds = false;
  readonly collector: MistakeCollector<Origin>;
  private made: Tally[] | undefined;
  private readonly modelFields: number[];
  private readonly checkFractions = checkFewFractions();

  constructor(private readonly plan: MistakePlan) {
    this.collector = new MistakeCollector(plan.query);
    this.modelFields = plan.fields.flatMap(({ argument }, field) => (argument.startsWith('models.') ? [field] : []));
  }

  /** One for each model. Made late, since the first rows may settle the plan's `labels`. */
  get tallies(): Tally[] {
    const length = Math.max(1, this.modelFields.length);
    this.made ??= Array.from({ length }, () => new Tally(new Codebook(this.plan.options)));
    return this.made;
  }

  add(batch: FileBatch, file: string): void {
    const { plan, tallies } = this;
    onBatch(plan, batch, file, () => {
      const given = this.rolesIn(batch).map((roles, model) => Dataset.of(roles, tallies[model].codebook, false));
      const [status, threshold] = [sharedStatus(given), fixedThreshold(plan.options)];
      const models = given.map((dataset, model) => ({ dataset: count(tallies[model], dataset, status), threshold }));
      const judged = models[models.length - 1];
      this.checkFractions(tallies[tallies.length - 1]);
      if (judged.dataset.rows === 0) return;
      const originOf = (sample: number): Origin => {
        const { row, column: element } = judged.dataset.inputPlace({ argument: 'truth', row: sample });
        const truth = plan.fields.findIndex(({ role }) => role === 'truth');
        return { input: file, location: batch.locate(row, truth), element, kept: this.keptIn(batch, row) };
      };
      this.collector.add(judged, originOf, models.length > 1 ? rightRows(models[0]) : undefined);
    });
  }

  state(): State {
    return { tallies: this.tallies.map((tally) => tally.state()), mistakes: this.collector.state() };
  }

  absorb({ tallies, mistakes }: State, lines: number): void {
    for (const [model, state] of tallies.entries()) this.tallies[model].absorb(state);
    for (const { found } of mistakes) if (found) found.attached.location = shiftedBy(lines, found.attached.location);
    this.collector.absorb(mistakes);
  }

  private rolesIn({ fields: columns }: FileBatch): GivenRoles[] {
    const { plan, modelFields } = this;
    // They bear on no row's verdict, and would make a tally hold its rows.
    const { clusters, folds, ...shared } = rolesOf(plan, columns);
    if (modelFields.length === 0) return [shared];
    return modelFields.map((field) => {
      const { role, argument } = plan.fields[field];
      return { ...shared, [role]: { ...columns[field], argument } };
    });
  }

  private keptIn({ fields }: FileBatch, row: number): Origin['kept'] {
    return Object.fromEntries(
      this.plan.fields.flatMap(({ asStored, columns }, at) =>
        asStored ? [[columns[0], cellAt(fields[at], row)]] : [],
      ),
    );
  }
}
