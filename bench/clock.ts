export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export function msOf(call: () => unknown): number {
  const start = performance.now();
  call();
  return performance.now() - start;
}

/** The median of several calls after a first one, and of fewer if that was slow. */
export const medianMs = (call: () => unknown): number =>
  median(Array.from({ length: msOf(call) < 700 ? 11 : 3 }, () => msOf(call)));
