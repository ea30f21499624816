import { expect, test } from 'vitest';
import { readBatches } from '../../src/files/driver/read.js';
import { loadFile } from '../../src/files/index.js';
import { toRequest } from '../../src/files/options.js';
import { blobInput } from '../../src/files/workers.js';

test('batches come in order, each row with its true place', async () => {
  const filler = 'x'.repeat(1000);
  const texts = { 'long.csv': `"${filler}\nmore",1,0\n`.repeat(9000), 'short.csv': 'x,1,1\n' };
  const alike = Object.entries(texts).map(([name, rows]) =>
    blobInput({ name, blob: new Blob(['text,truth,predicted\n', rows]) }),
  );
  const places = [];
  await readBatches({ inputs: { alike }, request: toRequest({}) }, () => ({ rows, locate }) => {
    for (let row = 0; row < rows; row++) places.push(locate(row, 0));
  });
  expect(places).toEqual([
    ...Array.from({ length: 9000 }, (_, row) => ({ file: 'long.csv', line: 2 + 2 * row })),
    { file: 'short.csv', line: 2 },
  ]);
});

test('loadFile says which rows it passed over', async () => {
  const file = new File(['truth,predicted\n1,1\n0,1,0\n0,0\n'], 'run.csv');
  const { badRows } = await loadFile(file, { skipBadRows: true });
  expect(badRows).toEqual({ count: 1, locations: [{ file: 'run.csv', line: 3 }] });
});
