import { isTrap } from '../../../errors/guard.js';
import { MAX_BINS } from '../../../options/types.js';
import type { NumericArray } from '../../arrays.js';
import type { Axis } from '../../types.js';
import { HEAP_START, Heap, Layout } from './heap.js';

/** Rows are copied in through windows that stay in the cache, so memory does not grow with the input. */
export const WINDOW_BYTES = 2 ** 16;
export const WINDOW_ROWS = 2 ** 13;

/** Bytes are counted so fast that fewer, longer windows pay. */
export const LONG_WINDOW_BYTES = 2 ** 18;

export const TABLE_BYTES = 2 ** 25;
export const INTERNER_SLOT_BITS = 18;
/** A list of mistakes holds this many, between codes of up to this many bits. */
export const MISTAKES = { listed: 2 ** 21, bits: 18 };
const SCRATCH_BYTES = 2 ** 22;
const MAX_ARENA_BYTES = 2 ** 32 - 2 ** 16;

/** Addresses in a workspace. Pages that are never touched cost nothing. */
function layOut() {
  const layout = new Layout(HEAP_START);
  const window = (): number => layout.take(LONG_WINDOW_BYTES);
  const interner = () => ({
    slots: layout.take(16 << INTERNER_SLOT_BITS),
    distinct: layout.take(4 << INTERNER_SLOT_BITS),
    codes: window(),
  });
  const axis = () => ({ staging: window(), codes: window(), interner: interner() });
  return {
    axes: [axis(), axis(), axis()],
    cellInterner: interner(),
    weights: window(),
    keys: window(),
    sums: window(),
    drained: window(),
    /** Never written. */
    zeros: window(),
    calibration: layout.take(24 * MAX_BINS),
    steps: window(),
    mistakes: {
      list: layout.take(8 * MISTAKES.listed),
      spare: layout.take(8 * MISTAKES.listed),
      hits: layout.take(4 << MISTAKES.bits),
      places: layout.take(4 << MISTAKES.bits),
    },
    table: layout.take(TABLE_BYTES),
    scratch: layout.take(SCRATCH_BYTES),
    end: layout.end,
  };
}

export type Addresses = ReturnType<typeof layOut>;

/** Somewhere to lay out a job whose needs depend on its input. */
interface Scratch {
  heap: Heap;
  start: number;
}

/** Each call of `allocate` has a workspace of its own, which lives exactly as long as one of its arrays does. */
export const homes = /* @__PURE__ */ new WeakMap<ArrayBufferLike, Workspace>();

/** Columns from `allocate` are read by the workspace that they live in. */
export const beside = (array: NumericArray, main: Workspace): Workspace =>
  (array.length > WINDOW_ROWS && homes.get(array.buffer)) || main;

export const besideAxis = (axis: Axis, main: Workspace): Workspace =>
  (axis.length > WINDOW_ROWS && homes.get(axis.read(0, 1).buffer)) || main;

/** For each module, the arena last used at each depth of jobs within jobs. */
const arenas = /* @__PURE__ */ new WeakMap<WebAssembly.Module, { depth: number; held: WeakRef<Heap>[] }>();

/** A heap laid out for counting. Past `at.end` it may hold columns that `allocate` handed out. */
export class Workspace extends Heap {
  readonly at: Addresses;
  private readonly module: WebAssembly.Module;
  private readonly holdsColumns: boolean;
  private scratchIsLent = false;

  constructor(module: WebAssembly.Module, columnBytes = 0) {
    const at = layOut();
    super(module, at.end + columnBytes);
    this.at = at;
    this.module = module;
    this.holdsColumns = columnBytes > 0;
  }

  /** The address of some values: their own if they live here and need no padding, else `staging`. */
  place(values: NumericArray, type: number, staging: number): number {
    const inPlace = this.holdsColumns && values.length % 64 === 0 && values.buffer === this.buffer;
    return inPlace ? values.byteOffset : this.write(values, staging, type);
  }

  /** Kernels leave the tables at zero for the next job, unless one traps halfway. */
  withTables<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      if (isTrap(error)) this.bytes.fill(0, this.at.table, this.at.scratch);
      throw error;
    }
  }

  /**
   * Lends `bytes` of memory. A large job gets an arena that only a `WeakRef` holds afterwards: the next job finds its
   * pages already mapped, which halves a sort's time, and the garbage collector can still give it back.
   */
  withScratch<T>(bytes: number, use: (scratch: Scratch) => T): T {
    if (bytes <= SCRATCH_BYTES && !this.scratchIsLent) {
      this.scratchIsLent = true;
      try {
        return use({ heap: this, start: this.at.scratch });
      } finally {
        this.scratchIsLent = false;
      }
    }
    const stack = arenas.get(this.module) ?? { depth: 0, held: [] };
    arenas.set(this.module, stack);
    let heap = stack.held[stack.depth]?.deref();
    const held = heap?.buffer.byteLength ?? 0;
    // A WeakRef holds its target until the caller yields, so a loop over growing inputs must outgrow few arenas.
    if (!heap || held < HEAP_START + bytes)
      heap = new Heap(this.module, Math.max(HEAP_START + bytes, Math.min(2 * held, MAX_ARENA_BYTES)));
    if (heap.buffer.byteLength > held) stack.held[stack.depth] = new WeakRef(heap);
    stack.depth++;
    try {
      return use({ heap, start: HEAP_START });
    } finally {
      stack.depth--;
    }
  }
}
