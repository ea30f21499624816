// What is kept of the batches that are read: their tally, or the columns themselves.

import { Codebook } from '../../dataset/codebook.js';
import type { Column } from '../../dataset/column.js';
import { copyColumn } from '../../dataset/column-rows.js';
import { joinColumns } from '../../dataset/join-columns.js';
import { withCrew } from '../../engine/jobs.js';
import { CREW_OF_ONE } from '../../parallel/crew.js';
import { labelsMetBy } from '../../tally/ordered-tally.js';
import { Tally, type TallyState } from '../../tally/tally.js';
import { type FileBatch, rolesOf } from '../batches.js';
import type { MistakePlan } from '../diagnosis/mistake-gatherer.js';
import type { Plan } from '../schema/plan.js';
import { locateAmong } from '../table.js';
import { checkFractions } from '../values/checks.js';
import { joinCells, ownCells } from './other-columns.js';
import { locatorOf, type Places, placesOf, shiftedBy } from './places.js';
import { onBatch } from './refusals.js';

export interface Gatherer<State = unknown> {
  /** Whether it sums floats, whose last digits depend on how the rows were split. */
  readonly rounds: boolean;
  /** The batch's arrays are lent. `file` is for refusals that have no place. */
  add(batch: FileBatch, file: string): void;
  /** Plain data, whose arrays may be transferred. */
  state(): State;
  /** Adds another's rows, which lie `lines` further down than it knew. If that fails, nothing is added. */
  absorb(state: State, lines: number): void;
}

/** Probabilities taken for labels are refused at this many, long before they fill the dictionary. */
const MANY_FRACTIONS = 1000;

/** A check for after each batch, which looks again whenever the labels have doubled. */
export function checkFewFractions(): (tally: Tally) => void {
  let checkedLabels = MANY_FRACTIONS;
  return (tally) => {
    const { length } = tally.codebook.labels.keys;
    if (length <= 2 * checkedLabels) return;
    checkFractions(tally.codebook, labelsMetBy(tally), MANY_FRACTIONS);
    checkedLabels = length;
  };
}

class TallyGatherer implements Gatherer<TallyState> {
  readonly rounds: boolean;
  private made: Tally | undefined;
  private readonly checkFractions = checkFewFractions();

  constructor(
    private readonly plan: Plan,
    private readonly sharesRows: boolean,
  ) {
    this.rounds = !!plan.options.binned || plan.fields.some(({ role }) => role === 'weights');
  }

  /** Made late, since the first rows may settle the plan's `labels`. */
  get tally(): Tally {
    this.made ??= new Tally(new Codebook(this.plan.options));
    return this.made;
  }

  add(batch: FileBatch, file: string): void {
    const { plan, tally } = this;
    onBatch(plan, batch, file, () => {
      withCrew(this.sharesRows ? CREW_OF_ONE : undefined, () => tally.addBatch(rolesOf(plan, batch.fields)));
      this.checkFractions(tally);
    });
  }

  state(): TallyState {
    return this.tally.state();
  }

  absorb(state: TallyState): void {
    this.tally.absorb(state);
  }
}

interface HeldBatch {
  rows: number;
  fields: Column[];
  places: Places;
}

class ColumnGatherer implements Gatherer<HeldBatch[]> {
  readonly rounds = false;
  private readonly batches: FileBatch[] = [];

  /** Without `keepsAll`, other columns that can be no features are dropped. */
  constructor(
    private readonly plan: Plan,
    private readonly keepsAll: boolean,
  ) {}

  add({ rows, fields, locate }: FileBatch): void {
    const own = (column: Column, field: number): Column =>
      this.plan.fields[field].asStored ? ownCells(column, this.keepsAll) : copyColumn(column);
    this.batches.push({ rows, fields: fields.map(own), locate });
  }

  state(): HeldBatch[] {
    return this.batches.map((batch) => ({ rows: batch.rows, fields: batch.fields, places: placesOf(batch) }));
  }

  absorb(state: HeldBatch[], lines: number): void {
    for (const { rows, fields, places } of state) {
      const locate = locatorOf(places);
      this.batches.push({ rows, fields, locate: (row) => shiftedBy(lines, locate(row)) });
    }
  }

  /** All the rows as one batch, which owns its arrays. The gatherer is left empty. */
  join(): FileBatch {
    const batches = this.batches.splice(0);
    return {
      rows: batches.reduce((total, { rows }) => total + rows, 0),
      fields: this.plan.fields.map(({ asStored }, field) =>
        (asStored ? joinCells : joinColumns)(batches.map(({ fields }) => fields[field])),
      ),
      locate: locateAmong(batches),
    };
  }
}

/** By a name that can be posted to a worker. */
export const GATHERERS = {
  tally: (plan: Plan) => new TallyGatherer(plan, false),
  sharedTally: (plan: Plan) => new TallyGatherer(plan, true),
  columns: (plan: Plan) => new ColumnGatherer(plan, true),
  features: (plan: Plan) => new ColumnGatherer(plan, false),
};
export type GathererName = keyof typeof GATHERERS | 'mistakes';

/** The code that finds mistakes loads only when it is wanted. */
export async function gathererNamed(name: GathererName, plan: Plan): Promise<Gatherer> {
  if (name !== 'mistakes') return GATHERERS[name](plan);
  const { MistakeGatherer } = await import('../diagnosis/mistake-gatherer.js');
  return new MistakeGatherer(plan as MistakePlan);
}
