// Reading one piece, on whichever thread.

import { AciertoError } from '../../errors/error.js';
import { explained } from '../../errors/guard.js';
import { isMultilabel } from '../../options/types.js';
import type { Session } from '../../parallel/serve.js';
import { type BadRows, mergeBadRows } from '../../tally/provenance.js';
import { BatchReader, type FileBatch } from '../batches.js';
import { totalProgress } from '../io/source.js';
import type { OpenHints } from '../open.js';
import { type Findings, noFindings } from '../schema/findings.js';
import type { Plan } from '../schema/plan.js';
import type { Covered } from '../table.js';
import { type GathererName, gathererNamed } from './gatherers.js';
import type { Input } from './inputs.js';
import type { Piece } from './pieces.js';
import { Tables } from './tables.js';

/** What reading a piece found, beside its rows. */
export interface PieceEnd {
  covered?: Covered;
  badRows?: BadRows;
}

/** A piece that was read apart from those before it. */
export interface Outcome extends PieceEnd {
  rows: number;
  state: unknown;
  findings: Findings;
}

/** `bytes` is how far into the piece's stored bytes reading has come, if it is a whole file. */
export type OnBatch = (batch: FileBatch, bytes: number) => void;

/** `onBatch` is given the batches that have rows. */
export async function readPiece(
  tables: Tables,
  reader: BatchReader,
  { file, span }: Piece,
  onBatch: OnBatch,
): Promise<PieceEnd> {
  const { table, sources } = await tables.open(file);
  const batches = reader.read(table, span);
  let badRows: BadRows | undefined;
  for (let next = await batches.next(); ; next = await batches.next()) {
    if (next.done) return { covered: next.value, badRows };
    badRows = mergeBadRows(badRows, next.value.badRows);
    if (next.value.rows > 0) onBatch(next.value, span ? 0 : totalProgress(sources));
  }
}

/** Reads pieces out of their turn. A start may then be guessed wrongly, so what it finds is kept out of the plan. */
export class ApartReader {
  private reader: BatchReader | undefined;

  constructor(
    private readonly tables: Tables,
    private readonly plan: Plan,
    private readonly kind: GathererName,
  ) {}

  /** Undefined if the piece is refused. */
  async read(piece: Piece, onBatch: OnBatch): Promise<Outcome | undefined> {
    const { tables, plan } = this;
    const reader = this.reader ?? new BatchReader({ ...plan, findings: noFindings() });
    const gatherer = await gathererNamed(this.kind, plan);
    let rows = 0;
    this.reader = undefined;
    try {
      const end = await readPiece(tables, reader, piece, (batch, bytes) => {
        gatherer.add(batch, tables.inputs[piece.file].name);
        rows += batch.rows;
        onBatch(batch, bytes);
      });
      // The next piece may use the spellings that this one learnt, but must find the separator of its lists by itself.
      if (!isMultilabel(plan.options)) this.reader = reader;
      return { ...end, rows, state: gatherer.state(), findings: structuredClone(reader.plan.findings) };
    } catch (error) {
      if (!(explained(error) instanceof AciertoError)) throw error;
      // What a wrong guess taught the table of its cells must not reach the next piece.
      await tables.close();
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
    const reader = new ApartReader(tables, plan, kind);
    const checkStopped = (): void => {
      if (isStopped()) throw new AciertoError('worker-failed', 'The reading was called off.');
    };
    return { run: (index) => reader.read(pieces[index], checkStopped), close: () => tables.close() };
  };
