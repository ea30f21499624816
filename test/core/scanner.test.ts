import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { valueAt } from '../../src/dataset/column.js';
import { showLocation } from '../../src/errors/error.js';
import { openCsv } from '../../src/files/formats/csv/reader.js';
import { blobSource } from '../../src/files/io/source.js';
import { parseNumber } from '../../src/files/values/spelling.js';
import { fuzzRuns as runs, FUZZ_TIMEOUT as timeout } from './helpers.js';

const open = (text, quote?) =>
  openCsv(blobSource(new Blob([text]), 'fuzz.csv'), { names: ['first', 'second', 'third'], hasLabels: true, quote });

/** Reads the table in spans that end at each of `cuts`, so that a window ends there too. */
async function rowsOf(table, use, cuts = []) {
  const wanted = table.columns.map((column) => ({ column, use }));
  const [rows, places] = [[], []];
  let [{ start, firstLine }] = table.spans();
  for (const end of [...cuts, Infinity]) {
    const chunks = table.read(wanted, { start, end, firstLine });
    let next = await chunks.next();
    for (; !next.done; next = await chunks.next()) {
      const { rows: count, columns, locate } = next.value;
      for (let row = 0; row < count; row++) {
        rows.push(columns.map((column) => valueAt(column, row)));
        places.push(showLocation(locate(row, 0)));
      }
    }
    [start, firstLine] = [next.value.end, firstLine + next.value.lines];
  }
  return { rows, places };
}

const pieces = [
  'a',
  'bc',
  'é',
  '日本',
  '😀',
  ' ',
  ',',
  ';',
  '\t',
  '"',
  '""',
  '\n',
  '\r\n',
  'x'.repeat(15),
  'y'.repeat(61),
];
const cell = fc.record({
  text: fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join('')),
  quoted: fc.boolean(),
});
const files = fc.record({
  rows: fc.array(fc.record({ cells: fc.tuple(cell, cell, cell), blanksBefore: fc.constantFrom(0, 0, 0, 1, 2) }), {
    minLength: 1,
    maxLength: 8,
  }),
  separator: fc.constantFrom(',', ';', '\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  lastNewline: fc.boolean(),
});

function write({ rows, separator, newline, lastNewline }) {
  const spell = ({ text, quoted }) =>
    quoted || /^\s*"|[\r\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
  let text = ['first', 'second', 'third'].join(separator);
  const lines = [];
  for (const { cells, blanksBefore } of rows) {
    text += newline.repeat(1 + blanksBefore);
    if (cells.some(({ text }) => text.trim())) lines.push(text.split(/\r\n|\r|\n/).length);
    text += cells.map(spell).join(separator);
  }
  return { text: text + (lastNewline ? newline : ''), lines };
}

const tidy = (rows) => rows.map((row) => row.map((text) => text.replaceAll('\r\n', '\n').trim()));

describe('the CSV scanner', () => {
  test('agrees with papaparse and counts lines, wherever a window ends', { timeout }, () =>
    fc.assert(
      fc.asyncProperty(files, async (file) => {
        const { text, lines } = write(file);
        const expected = Papa.parse(text, {
          delimiter: file.separator,
          newline: file.newline,
          skipEmptyLines: 'greedy',
        }).data.slice(1);
        // Lines inside a quoted cell may happen to be whole rows, which is refused unless the quoting is given.
        const table = await open(text, 'double');
        const size = new Blob([text]).size;
        for (let cut = table.spans()[0].start; cut <= size; cut++) {
          const { rows, places } = await rowsOf(table, 'label', [cut]);
          expect(JSON.stringify([tidy(rows), places]), `cut at ${cut}`).toBe(
            JSON.stringify([tidy(expected), lines.map((line) => `fuzz.csv, line ${line}`)]),
          );
        }
      }),
      runs(40),
    ),
  );

  test('reads any bytes or refuses them by line, and never crashes', { timeout }, () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.oneof(fc.constantFrom(...new TextEncoder().encode(',,,\n\n\r""" 01.e-')), fc.nat(255)), {
          maxLength: 300,
          size: 'max',
        }),
        fc.constantFrom('label', 'number', 'id'),
        async (bytes, use) => {
          const outcome = await open(new Blob(['first,second\n', Uint8Array.from(bytes)]))
            .then((table) => rowsOf(table, use))
            .catch((error) => error);
          if (outcome instanceof Error)
            expect(`${outcome.name} ${outcome.message}`).toMatch(/^AciertoError fuzz\.csv, line \d+: /);
          else
            expect(outcome.rows.length).toBeLessThanOrEqual(
              bytes.filter((byte) => byte === 10 || byte === 13).length + 1,
            );
        },
      ),
      runs(150),
    ),
  );

  const digits = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...'01234567890099'), minLength, maxLength, size: 'max' });
  const double = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.bigInt(0n, 2n ** 53n).map((bits) => Number(bits) / 2 ** 53),
  );
  const decimal = fc.oneof(
    double.map(String),
    fc.tuple(double, fc.nat(20)).map(([value, places]) => value.toExponential(places)),
    fc
      .tuple(fc.constantFrom('', '-', '+'), digits(1, 4), digits(0, 25))
      .map(([sign, whole, fraction]) => `${sign}${whole}.${fraction}`),
    fc.tuple(digits(1, 22), fc.integer({ min: -330, max: 310 })).map(([whole, exponent]) => `${whole}E${exponent}`),
    // Halfway between two doubles, or next to it.
    fc
      .tuple(fc.bigInt(2n ** 52n, 2n ** 53n), fc.bigInt(1n, 10n), fc.bigInt(-1n, 1n))
      .map(([mantissa, shift, off]) => String(((2n * mantissa + 1n) << (shift - 1n)) + off)),
  );

  test('parses decimals to the double that Number() gives', { timeout }, () =>
    fc.assert(
      fc.asyncProperty(fc.array(decimal, { minLength: 500, maxLength: 500 }), async (texts) => {
        const { rows } = await rowsOf(
          await open(`first,second\n${texts.map((text) => `${text}," ${text}"\r\n`).join('')}`),
          'number',
        );
        const wrong = texts.filter((text, row) => !rows[row].every((value) => Object.is(value, Number(text))));
        expect(wrong).toEqual([]);
      }),
      runs(20),
    ),
  );

  test.each(['1e', '1e+', '.', '-', '1.2.3', '0x10', '1e5x', '--1', '1-', 'e5', '1_000'])(
    '%s is no number',
    async (text) => {
      expect(parseNumber(text)).toBeUndefined();
      await expect(rowsOf(await open(`first,second\n0.5,0.5\n0.5,${text}\n`), 'number')).rejects.toThrow(
        /line 3: column "second"/,
      );
    },
  );

  test('keeps apart long labels that differ in any one byte, across many windows', async () => {
    const labels = Array.from({ length: 70 }, (_, at) => `${'k'.repeat(at)}!${'k'.repeat(69 - at)}`);
    const written = Array.from({ length: 20_000 }, (_, row) => [labels[row % 70], `n${(row * 7919) % 9973}`]);
    const { rows } = await rowsOf(await open(`first,second\n${written.join('\n')}`), 'label');
    expect(rows.join('\n')).toBe(written.join('\n'));
  });
});
