import { gzip } from 'pako';
import { expect } from 'vitest';

const member = (rows, header = '') => gzip(header + 'cat,cat\ndog,cat\n'.repeat(rows / 2));
const first = member(4, 'truth,predicted\n');
const DAMAGED = expect.stringMatching(/cut short or damaged/);

/** The first member, made so long by a file name in its header. */
function padded(length) {
  const header = first.slice(0, 10);
  header[3] = 8;
  return [header, 'x'.repeat(length - first.length - 1), new Uint8Array(1), first.subarray(10)];
}

function wrongChecksum() {
  const bytes = member(2);
  bytes[bytes.length - 8] ^= 1;
  return bytes;
}

/** A name, the file, and its number of rows or its refusal. */
export const GZIP_CASES = [
  ['several members, one of them empty', [first, member(0), member(600_000), member(2)], 600_006],
  ['a member that ends where a read does', [...padded(2 ** 20), member(2)], 6],
  ['a member that starts just before a read ends', [...padded(2 ** 20 - 1), member(2)], 6],
  ['zeros after the last member', [first, new Uint8Array(2 ** 21)], 4],
  ['other bytes after the last member', [first, 'cat,dog\n'], DAMAGED],
  ['a member after zeros', [first, new Uint8Array(512), member(2)], expect.toBeOneOf([6, DAMAGED])],
  ['a later member that is cut short', [first, member(2).subarray(0, -3)], DAMAGED],
  ['a later member that fails its checksum', [first, wrongChecksum()], DAMAGED],
].map(([name, parts, expected]) => [name, new Blob(parts), expected]);
