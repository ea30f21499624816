import type { Axis } from '../engine.js';
import { Coder } from './coder.js';
import { padded } from './heap.js';
import { WINDOW_ROWS, type Workspace } from './workspace.js';

const UNKNOWN = 0x80;

export function encode(workspace: Workspace, axis: Axis, ids: Uint8Array | Int32Array): void {
  const coder = new Coder(axis, workspace, 0);
  const { words, at } = workspace;
  for (let start = 0, end = 0; start < axis.length; start = end) {
    end = Math.min(axis.length, start + WINDOW_ROWS);
    const values = axis.read(start, end);
    if (coder.isFull) coder.restart();
    coder.load(values);
    if (start > 0 && coder.bits <= 8 && mapKnownBytes(workspace, coder, ids, start, end)) continue;
    while (!coder.appendTo(at.zeros, at.keys)) coder.widen();
    ids.set(coder.toIds(words.subarray(at.keys / 4, at.keys / 4 + end - start)), start);
  }
}

/** Looks ids up in the kernel. False if the window holds a code that has none yet, or one past 127. */
function mapKnownBytes(
  workspace: Workspace,
  coder: Coder,
  ids: Uint8Array | Int32Array,
  start: number,
  end: number,
): boolean {
  const { kernels, bytes, at } = workspace;
  const codes = coder.toCheckedBytes();
  if (!codes) return false;
  for (let code = 0; code < 1 << coder.bits; code++)
    bytes[at.sums + code] = Math.min((coder.knownId(code) ?? UNKNOWN) >>> 0, UNKNOWN);
  if (kernels.mapBytes(codes, padded(end - start), at.sums, coder.bits) & (UNKNOWN * 0x01010101)) return false;
  ids.set(bytes.subarray(codes, codes + end - start), start);
  return true;
}
