// Reading one piece, on whichever thread.

import { AciertoError } from '../../errors/error.js';
import { explained } from '../../errors/guard.js';
import type { Session } from '../../parallel/serve.js';
import { type BadRows, mergeBadRows } from '../../tally/provenance.js';
import { BatchReader, type FileBatch } from '../batches.js';
import { totalProgress } from '../io/source.js';
import type { OpenHints } from '../open.js';
import type { Plan } from '../schema/plan.js';
import type { Chunk, Covered, Span, Table, Wanted } from '../table.js';
import { GATHERERS, type GathererName } from './gatherers.js';
import type { Input } from './inputs.js';
import type { Piece } from './pieces.js';
import { Tables } from './tables.js';

/** What reading found, beside the rows. */
export interface Findings {
  badRows?: BadRows;
  /** What was worked out about the files, where that is not the obvious reading. */
  guesses: readonly string[];
}

export interface PieceFindings extends Findings {
  covered?: Covered;
}

/** A piece that was read apart from those before it. */
export interface Outcome extends PieceFindings {
  rows: number;
  state: unknown;
}

/** `bytes` is how far into the piece's stored bytes reading has come, if it is a whole file. */
export type OnBatch = (batch: FileBatch, bytes: number) => void;

/** The table with its bad rows told to `onBadRows`, and with no empty chunks. */
function tellingBadRows(table: Table, onBadRows: (badRows: BadRows) => void): Table {
  async function* read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered | undefined> {
    const chunks = table.read(wanted, span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      if (next.value.badRows) onBadRows(next.value.badRows);
      if (next.value.rows > 0) yield next.value;
    }
  }
  return Object.create(table, { read: { value: read } });
}

export class PieceReader {
  private reader: BatchReader;

  constructor(
    private readonly tables: Tables,
    private readonly plan: Plan,
  ) {
    this.reader = new BatchReader(plan);
  }

  async read({ file, span }: Piece, onBatch: OnBatch): Promise<PieceFindings> {
    const { table, sources } = await this.tables.open(file);
    let badRows: BadRows | undefined;
    const told = tellingBadRows(table, (more) => {
      badRows = mergeBadRows(badRows, more);
    });
    const batches = this.reader.read(told, span);
    for (let next = await batches.next(); ; next = await batches.next()) {
      if (next.done) return { covered: next.value, badRows, guesses: table.guesses ?? [] };
      onBatch(next.value, span ? 0 : totalProgress(sources));
    }
  }

  /** Undefined if the piece is refused, which may be only because its start was guessed. */
  async readApart(piece: Piece, kind: GathererName, onBatch: OnBatch): Promise<Outcome | undefined> {
    const gatherer = new GATHERERS[kind](this.plan);
    const { name } = this.tables.inputs[piece.file];
    let rows = 0;
    try {
      const findings = await this.read(piece, (batch, bytes) => {
        gatherer.add(batch, name);
        rows += batch.rows;
        onBatch(batch, bytes);
      });
      return { ...findings, rows, state: gatherer.state() };
    } catch (error) {
      if (!(explained(error) instanceof AciertoError)) throw error;
      // What a wrong guess taught the readers of a file's cells must not reach the next piece.
      await this.tables.close();
      this.reader = new BatchReader(this.plan);
      return undefined;
    }
  }
}

/** All that a worker needs to read any of the pieces. */
export interface FilesInput<Address = unknown> {
  addresses: readonly Address[];
  hints: OpenHints;
  plan: Plan;
  pieces: readonly Piece[];
  kind: GathererName;
}

/** A worker's task, for a host that makes inputs from addresses in this way. */
export const filesTask =
  <Address>(inputAt: (address: Address) => Input) =>
  ({ addresses, hints, plan, pieces, kind }: FilesInput<Address>, isStopped: () => boolean): Session => {
    const tables = new Tables(addresses.map(inputAt), hints);
    const reader = new PieceReader(tables, plan);
    const checkStopped = (): void => {
      if (isStopped()) throw new AciertoError('worker-failed', 'The reading was called off.');
    };
    return { run: (index) => reader.readApart(pieces[index], kind, checkStopped), close: () => tables.close() };
  };
