// Files by their paths are inflated by zlib, which must agree with what reads a Blob.
import { expect, test } from 'vitest';
import { evaluateFiles } from '../../src/node/index.js';
import { file } from '../support/command.js';
import { GZIP_CASES } from '../support/gzip.js';

test.each(GZIP_CASES)('gzip: %s', async (_, blob, expected) => {
  const path = file('run.csv.gz', new Uint8Array(await blob.arrayBuffer()));
  const outcome = evaluateFiles(path).then(
    ({ samples }) => samples,
    ({ message }) => message,
  );
  expect(await outcome).toEqual(expected);
});
