import { expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';
import { GZIP_CASES } from '../support/gzip.js';

test.each(GZIP_CASES)('gzip: %s', async (_, blob, expected) => {
  const outcome = evaluateFile(new File([blob], 'run.csv.gz')).then(
    ({ samples }) => samples,
    ({ message }) => message,
  );
  expect(await outcome).toEqual(expected);
});
