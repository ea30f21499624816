// Reading all of a file set's pieces into one gatherer, in their order, on as many threads as pay.

import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { type Merger, mergeInOrder } from '../../parallel/ordered.js';
import { Round } from '../../parallel/round.js';
import { type BadRows, mergeBadRows } from '../../tally/provenance.js';
import { BatchReader } from '../batches.js';
import { adoptFindings } from '../schema/findings.js';
import { needsMatching } from '../schema/matching.js';
import { listOf } from '../schema/names.js';
import type { Plan } from '../schema/plan.js';
import type { FileSet } from './file-set.js';
import type { Gatherer, GathererName } from './gatherers.js';
import { ApartReader, type FilesInput, type Outcome, type PieceEnd, readPiece } from './piece-reader.js';
import { listPieces, type Piece } from './pieces.js';
import { shiftedBy } from './places.js';
import { workersFor } from './workload.js';

/** Takes the batches. With no `kind`, it takes them all on this thread, one after another. */
export type Sink = { kind: GathererName; gatherer: Gatherer } | { kind?: undefined; gatherer: Pick<Gatherer, 'add'> };

/** Adds pieces in order, keeping track of where the next one truly starts. */
class PieceMerger implements Merger<Outcome> {
  next = 0;
  hasRows = false;
  badRows: BadRows | undefined;
  /** Called before each batch that is read in its turn. */
  onBatch = (): void => {};
  private readonly reader: BatchReader;
  private readonly apart: ApartReader | undefined;
  private bytes = 0;
  /** Where the span before ended, if it was of the same file. */
  private resume: { start: number; firstLine: number } | undefined;

  constructor(
    private readonly files: FileSet,
    private readonly plan: Plan,
    private readonly pieces: readonly Piece[],
    private readonly sink: Sink,
  ) {
    this.reader = new BatchReader(plan);
    this.apart = sink.kind && new ApartReader(files.tables, plan, sink.kind);
  }

  async runNext(): Promise<void> {
    const { files, sink } = this;
    const { file, span, bytes } = this.pieces[this.next];
    const piece = { file, bytes, span: span && { ...span, ...this.resume } };
    const { name, size } = files.tables.inputs[file];
    // Any piece that a worker might have read is summed apart here too, so that the sums round in the same way.
    if (sink.kind && sink.gatherer.rounds && this.next > 0 && size !== undefined && !needsMatching(this.plan)) {
      const outcome = await this.apart?.read(piece, (_, read) => files.tick(0, this.bytes + read));
      if (outcome && this.absorb(outcome, 0)) return;
    }
    // The start, the line numbers and the rows before are all certain now, so a refusal is real.
    const end = await readPiece(files.tables, this.reader, piece, (batch, read) => {
      this.hasRows = true;
      this.onBatch();
      sink.gatherer.add(batch, name);
      files.tick(batch.rows, this.bytes + read);
    });
    this.advance(end, 0, 0);
  }

  async runApart(index: number): Promise<Outcome | undefined> {
    return this.apart?.read(this.pieces[index], () => this.files.signal?.throwIfAborted());
  }

  async merge(outcome: Outcome | undefined): Promise<void> {
    const { resume } = this;
    const lines = resume && this.pieces[this.next].span?.firstLine === undefined ? resume.firstLine - 1 : 0;
    const followsOn = outcome && (!resume || resume.start === outcome.covered?.start);
    if (!(followsOn && this.absorb(outcome, lines))) await this.runNext();
  }

  /** False if its rows do not go with those before. Reading them in turn then finds the place to name. */
  private absorb(outcome: Outcome, lines: number): boolean {
    if (!adoptFindings(this.plan.findings, outcome.findings)) return false;
    try {
      if (this.sink.kind) this.sink.gatherer.absorb(outcome.state, lines);
    } catch (error) {
      if (error instanceof AciertoError) return false;
      throw error;
    }
    this.advance(outcome, outcome.rows, lines);
    return true;
  }

  private advance({ covered, badRows }: PieceEnd, rows: number, lines: number): void {
    const { file, span, bytes } = this.pieces[this.next++];
    const firstLine = (this.resume?.firstLine ?? span?.firstLine ?? 1) + (covered?.lines ?? 0);
    this.resume = covered && this.pieces[this.next]?.file === file ? { start: covered.end, firstLine } : undefined;
    const placed = badRows && { ...badRows, locations: badRows.locations.map((one) => shiftedBy(lines, one)) };
    this.badRows = mergeBadRows(this.badRows, placed);
    this.bytes += bytes;
    this.hasRows ||= rows > 0;
    this.files.tick(rows, Math.round(this.bytes));
  }
}

/** Returns the bad rows that were passed over. */
export async function gather(files: FileSet, plan: Plan, sink: Sink): Promise<BadRows | undefined> {
  const { tables, threads, signal } = files;
  const { kind } = sink;
  const { pieces, spanCount } = await listPieces(tables, !!plan.options.spans);
  const merger = new PieceMerger(files, plan, pieces, sink);
  const workers = threads ? workersFor(tables.inputs, Math.min(threads.most, pieces.length), spanCount) : 0;
  let round: Round<Outcome> | undefined;

  // Workers need a plan whose columns have been matched to classes, which the first batch sees to.
  merger.onBatch = () => {
    if (round || !threads || !kind || workers === 0 || needsMatching(plan)) return;
    const addresses = tables.inputs.map(({ address }) => address);
    const input: FilesInput = { addresses, hints: tables.hints, plan, pieces, kind };
    round = new Round(threads.pool, workers, { task: 'files', input, count: pieces.length }, merger.next + 1);
  };
  try {
    merger.onBatch();
    do await merger.runNext();
    while (!round && merger.next < pieces.length);
    if (round) await mergeInOrder(round, merger, signal);
  } finally {
    await round?.stop();
  }
  const conditions = listOf(plan.reading.where);
  if (conditions.length > 0 && !merger.hasRows)
    throw new AciertoError(
      'no-rows',
      say`no row meets ${option('where')} ${conditions.map(show).join(' and ')}.`,
      say`Check the spelling and letter case of each value; ${option('by')} lists those of a column.`,
      { location: { file: files.name } },
    );
  return merger.badRows;
}
