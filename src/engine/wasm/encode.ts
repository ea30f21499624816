import { typeOf, U8 } from '../arrays.js';
import type { Axis } from '../engine.js';
import { Coder } from './coder.js';
import { padded, RESULT } from './heap.js';
import { WINDOW_ROWS, type Workspace } from './workspace.js';

const UNKNOWN = 0x80;

export function encode(workspace: Workspace, axis: Axis, ids: Uint8Array | Int32Array): void {
  const coder = new Coder(axis, workspace, 0);
  const { words, at } = workspace;
  const toBytes = typeOf(ids) === U8;
  for (let start = 0, end = 0; start < axis.length; start = end) {
    end = Math.min(axis.length, start + WINDOW_ROWS);
    const values = axis.read(start, end);
    if (coder.isFull) coder.restart();
    coder.load(values);
    if (toBytes && start > 0 && coder.bits <= 4 && mapKnownBytes(workspace, coder, ids, start, end)) continue;
    while (!coder.appendTo(at.zeros, at.keys)) coder.widen();
    ids.set(coder.toIds(words.subarray(at.keys / 4, at.keys / 4 + end - start)), start);
  }
}

/** Looks up 16 rows at a time. False if the window holds a code that has no id yet. */
function mapKnownBytes(
  workspace: Workspace,
  coder: Coder,
  ids: Uint8Array | Int32Array,
  start: number,
  end: number,
): boolean {
  const { kernels, bytes } = workspace;
  const codes = coder.toCheckedBytes();
  if (!codes) return false;
  for (let code = 0; code < 16; code++) bytes[RESULT + code] = coder.knownId(code) ?? UNKNOWN;
  if (kernels.mapBytes(codes, padded(end - start), RESULT) & (UNKNOWN * 0x01010101)) return false;
  ids.set(bytes.subarray(codes, codes + end - start), start);
  return true;
}
