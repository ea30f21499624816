import type { FloatArray } from '../engine/arrays.js';
import { highestColumns } from '../engine/count.js';
import type { Axis, Extent } from '../engine/types.js';
import type { Place } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import type { Clusters } from './clusters.js';
import { clustersOf } from './clusters.js';
import type { Codebook } from './codebook.js';
import type { Column, NamedColumn } from './column.js';
import { flatColumn, showShape } from './column.js';
import { takeRows } from './column-rows.js';
import type { LabelSetPair } from './label-sets.js';
import { labelSetsOf } from './label-sets.js';
import type { LabelDictionary } from './labels.js';
import { extentOfKnown } from './masks.js';
import type { NumberColumn } from './numbers.js';
import { mapRoles } from './role-rows.js';
import type { Roles, ShapedRoles } from './roles.js';
import { shapeRoles } from './roles.js';
import type { GivenRoles, Samples } from './samples/samples.js';
import { toSamples } from './samples/samples.js';
import type { Selection } from './selection.js';
import type { Task } from './task.js';
import { taskOf, usesThreshold, withKnownWidth } from './task.js';

/** Where a selection's rows came from. */
interface Origin {
  dataset: Dataset;
  /** The number that each row had there. */
  rows(): Uint32Array;
}

/**
 * Rows to evaluate, in columns of the right shapes, with the codebook that gives their values ids. Values are checked as
 * they are counted (count.ts), so that labels take one pass. A filter, a fold and the rows left after skipping are all
 * selections, whose rows keep their place in the input.
 */
export class Dataset {
  readonly rows: number;
  private knownExtent: Extent | undefined;
  private knownSets: LabelSetPair | undefined;
  private knownClusters: Clusters | undefined;
  private placeOfSample: Samples['placeOf'];
  private highest: NamedColumn | undefined;

  private constructor(
    readonly columns: ShapedRoles,
    readonly codebook: Codebook,
    readonly task: Task,
    private readonly origin?: Origin,
  ) {
    this.rows = columns.truth.rows;
  }

  /** Arrays are borrowed, and must not change while the dataset is in use. `isInferred` says that intervals or tests will follow. */
  static of(roles: GivenRoles, codebook: Codebook, isInferred = !!codebook.options.intervals): Dataset {
    const { roles: samples, placeOf } = toSamples(roles, codebook, isInferred && !codebook.options.binned);
    return Object.assign(Dataset.ofSamples(samples, codebook), { placeOfSample: placeOf });
  }

  /** For rows that are one sample each, whatever the options say. */
  static ofSamples(roles: Roles, codebook: Codebook): Dataset {
    const { engine, options } = codebook;
    const columns = withKnownWidth(shapeRoles(engine, roles, options), codebook.task);
    const task = taskOf(columns, options);
    // A dataset with no rows says nothing of the rows to come.
    if (columns.truth.rows === 0) return new Dataset(columns, codebook, task);
    const known = codebook.adopt(task);
    declareColumns(columns, task, codebook.labels);
    return new Dataset(columns, codebook, known);
  }

  select(selection: Selection): Dataset {
    if (selection.isAll) return this;
    const columns = mapRoles(this.columns, (column) => selection.ofColumn(column));
    return new Dataset(columns, this.codebook, this.task, { dataset: this, rows: () => selection.rows });
  }

  /** The rows that `order` names. Unlike a selection, it costs only as much as they are many. */
  take(order: Uint32Array): Dataset {
    const columns = mapRoles(this.columns, (column) => takeRows(column, order));
    return new Dataset(columns, this.codebook, this.task, { dataset: this, rows: () => order });
  }

  /** As many rows, with some columns replaced or under another codebook of the same ids. Its rows count from 0 again. */
  with(columns: Partial<ShapedRoles>, codebook = this.codebook): Dataset {
    return new Dataset({ ...this.columns, ...columns }, codebook, this.task);
  }

  /** A row's number among the input's samples, from 0. */
  inputRow(row: number): number {
    return this.origin ? this.origin.dataset.inputRow(this.origin.rows()[row]) : row;
  }

  /** Where a value of this dataset stood in the caller's input, whose rows may have held many samples each. */
  inputPlace(place: Place): Place {
    if (this.origin) return this.origin.dataset.inputPlace({ ...place, row: this.origin.rows()[place.row] });
    const { row, column } = this.placeOfSample?.(place.row) ?? place;
    return column === undefined ? { ...place, row } : { ...place, row, column };
  }

  get clusters(): Clusters | undefined {
    const { clusters } = this.columns;
    this.knownClusters ??= clusters && clustersOf(this.codebook.engine, clusters);
    return this.knownClusters;
  }

  /** Of the scores or confidences, which must be there. A masked cell's score cannot spoil it. */
  get extent(): Extent {
    const { scores, confidence } = this.columns;
    this.knownExtent ??= extentOfKnown(this, (scores ?? confidence)?.values as FloatArray);
    return this.knownExtent;
  }

  /** For multilabel rows. */
  get labelSets(): LabelSetPair {
    this.knownSets ??= labelSetsOf(this.columns, this.codebook);
    return this.knownSets;
  }

  /** The model's label for each row: its own, or that of its highest score, which has no NaN. Undefined if it waits on a threshold. */
  get predicted(): NamedColumn | undefined {
    const { predicted, scores } = this.columns;
    const { engine, labels, options } = this.codebook;
    if (predicted || !scores || usesThreshold(this.task, options)) return predicted;
    this.highest ??= {
      argument: scores.argument,
      ...flatColumn(highestColumns(engine, scores.values, scores.width) as Int32Array, labels.keys),
    };
    return this.highest;
  }

  /** Each row's group id. Undefined if the rows are not grouped. */
  groupAxis(): Axis | undefined {
    const { engine, groups } = this.codebook;
    const columns = groups.names.map((name) => this.columns.groups.get(name) as Column);
    return columns.length > 0 ? groups.axis(engine, columns) : undefined;
  }
}

/** Makes the classes those of a matrix's columns. Two matrices must agree. */
function declareColumns({ truth, predicted, scores }: ShapedRoles, { kind }: Task, labels: LabelDictionary): void {
  const least = kind === 'multilabel' ? 1 : 2;
  const matrices = [truth, predicted, scores].filter((column) => (column?.width ?? 0) >= least) as NumberColumn[];
  for (const { argument, rows, width } of matrices) {
    const [first] = matrices;
    if (width !== first.width) {
      throw new AciertoError(
        'invalid-column',
        `${printable(first.argument)} has shape ${showShape(rows, first.width)} but ${printable(argument)} has ${showShape(rows, width)}.`,
        'Each needs a column for every label.',
      );
    }
    labels.declareColumns(width, argument, rows);
  }
}
