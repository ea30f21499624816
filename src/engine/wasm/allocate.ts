import type { NumericArray } from '../arrays.js';
import { Layout } from './heap.js';
import { embeddedKernels } from './index.js';
import { homes, Workspace } from './workspace.js';

export interface ArrayType<T extends NumericArray = NumericArray> {
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** Less than this is copied faster than an instance is made. */
export const MIN_IN_PLACE_BYTES = 2 ** 18;
/** Keeps every address a positive 32-bit integer. */
const MAX_IN_PLACE_BYTES = 2 ** 31 - 2 ** 27;

/** Zeroed arrays inside the engine's memory where that pays and is possible, and ordinary ones otherwise. */
export function allocateArrays(rows: number, types: readonly ArrayType[]): NumericArray[] {
  const layout = new Layout(0);
  const offsets = types.map((Type) => layout.take(rows * Type.BYTES_PER_ELEMENT));
  const module = layout.end >= MIN_IN_PLACE_BYTES && layout.end <= MAX_IN_PLACE_BYTES && embeddedKernels();
  if (!module) return types.map((Type) => new Type(rows));
  const home = new Workspace(module, layout.end);
  homes.set(home.buffer, home);
  return types.map((Type, index) => new Type(home.buffer, home.at.end + offsets[index], rows));
}
