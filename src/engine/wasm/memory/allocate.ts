import type { NumericArray } from '../../arrays.js';
import { Layout } from './heap.js';
import { embeddedKernels } from './module.js';
import { homes, Workspace } from './workspace.js';

export interface ArrayType<T extends NumericArray = NumericArray> {
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** Less than this is copied faster than an instance is made. */
const MIN_IN_PLACE_BYTES = 2 ** 18;
/** Keeps every address a positive 32-bit integer. */
const MAX_IN_PLACE_BYTES = 2 ** 31 - 2 ** 27;

/** Each memory reserves gigabytes of address space, which runs out at some thousands of them. */
const MAX_HOMES = 512;
let liveHomes = 0;
const collected = /* @__PURE__ */ new FinalizationRegistry<void>(() => liveHomes--);

/** A workspace with room for columns, where that pays and is possible. */
function makeHome(bytes: number): Workspace | undefined {
  const module =
    bytes >= MIN_IN_PLACE_BYTES && bytes <= MAX_IN_PLACE_BYTES && liveHomes < MAX_HOMES && embeddedKernels();
  if (!module) return undefined;
  try {
    const home = new Workspace(module, bytes);
    homes.set(home.buffer, home);
    collected.register(home.buffer);
    liveHomes++;
    return home;
  } catch {
    // Ordinary arrays need far less address space.
    return undefined;
  }
}

/** Zeroed arrays inside the engine's memory if they get a home there, and ordinary ones otherwise. */
export function allocateArrays(rows: number, types: readonly ArrayType[]): NumericArray[] {
  const layout = new Layout(0);
  const offsets = types.map((Type) => layout.take(rows * Type.BYTES_PER_ELEMENT));
  const home = makeHome(layout.end);
  if (!home) return types.map((Type) => new Type(rows));
  return types.map((Type, index) => new Type(home.buffer, home.at.end + offsets[index], rows));
}
