// Shared buffers are used again. The garbage collector does not feel their size, so new ones for each call would pile up.

export class SharedMemory {
  private free: SharedArrayBuffer[] = [];
  private readonly taken: SharedArrayBuffer[] = [];

  /** The smallest free buffer that is large enough, or a new one in place of the largest. */
  take(bytes: number): SharedArrayBuffer {
    const fitting = this.free.findIndex(({ byteLength }) => byteLength >= bytes);
    const [old] = this.free.splice(fitting, 1);
    const buffer = fitting < 0 ? new SharedArrayBuffer(bytes) : old;
    this.taken.push(buffer);
    return buffer;
  }

  /** What `work` takes is free again once it returns. */
  lend<T>(work: () => T): T {
    const before = this.taken.length;
    try {
      return work();
    } finally {
      this.free = [...this.free, ...this.taken.splice(before)].sort((a, b) => a.byteLength - b.byteLength);
    }
  }

  clear(): void {
    this.free = [];
  }
}
