/** JSON with `null` for NaN, "Infinity" for Infinity, and text for an integer past 2^53. */
export function toJson(result: unknown): string {
  return JSON.stringify(result, (_, value: unknown) =>
    typeof value === 'bigint' || value === Infinity || value === -Infinity ? String(value) : value,
  );
}
