import type { Axis } from '../../types.js';
import { padded } from '../memory/heap.js';
import { besideAxis, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';
import { ColumnEncoder } from './column-encoder.js';

const UNKNOWN = 0x80;

export function encode(main: Workspace, axis: Axis, ids: Uint8Array | Int32Array): void {
  const workspace = besideAxis(axis, main);
  const encoder = new ColumnEncoder(axis, workspace, 0);
  const { words, at } = workspace;
  for (let start = 0, end = 0; start < axis.length; start = end) {
    end = Math.min(axis.length, start + WINDOW_ROWS);
    const values = axis.read(start, end);
    if (encoder.isFull) encoder.restart();
    encoder.load(values);
    if (start > 0 && encoder.bits <= 8 && mapKnownBytes(workspace, encoder, ids, start, end)) continue;
    while (!encoder.appendTo(at.zeros, at.keys)) encoder.widen();
    ids.set(encoder.toIds(words.subarray(at.keys / 4, at.keys / 4 + end - start)), start);
  }
}

/** Looks ids up in the kernel. False if the window holds a code that has none yet, or one past 127. */
function mapKnownBytes(
  workspace: Workspace,
  encoder: ColumnEncoder,
  ids: Uint8Array | Int32Array,
  start: number,
  end: number,
): boolean {
  const { kernels, bytes, at } = workspace;
  const codes = encoder.toCheckedBytes();
  if (!codes) return false;
  for (let code = 0; code < 1 << encoder.bits; code++)
    bytes[at.sums + code] = Math.min((encoder.knownId(code) ?? UNKNOWN) >>> 0, UNKNOWN);
  if (kernels.mapBytes(codes, padded(end - start), at.sums, encoder.bits) & (UNKNOWN * 0x01010101)) return false;
  ids.set(bytes.subarray(codes, codes + end - start), start);
  return true;
}
