// Pipes generated CSV through the command, for its time and peak memory: npm run bench:stream -- [ROWS].
// A block of a million rows is sent again and again, so the answer must be that of one block.

import { spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { COMMAND, megabytes, TELL_MEMORY } from './command.js';
import { printHeader, printRow, showTime } from './print.js';
import { generator } from './rows.js';

const BLOCK = 1_000_000;
const blocks = Math.ceil(Number(process.argv[2] ?? 1e9) / BLOCK);

const random = generator();

function labelRow(): string {
  const truth = Math.floor(random() * 10);
  return `${truth},${random() < 0.85 ? truth : Math.floor(random() * 10)}\n`;
}

function scoreRow(): string {
  const score = random() ** 2;
  return `${+(random() < score)},${score.toFixed(6)}\n`;
}

async function run(header: string, block: Buffer, times: number, flags: string[]) {
  const start = performance.now();
  const child = spawn(process.execPath, [...TELL_MEMORY, COMMAND, '-', '--json', ...flags]);
  const input = Readable.from([Buffer.from(header), ...new Array<Buffer>(times).fill(block)]);
  const [output, memory] = await Promise.all([text(child.stdout), text(child.stderr), pipeline(input, child.stdin)]);
  return { report: JSON.parse(output), seconds: (performance.now() - start) / 1000, memory: 1024 * Number(memory) };
}

const JOBS: [string, string, () => string, string[], string][] = [
  ['10 classes', 'truth,predicted\n', labelRow, [], 'macroF1'],
  ['Scores, `--binned`', 'truth,score\n', scoreRow, ['--binned'], 'rocAuc'],
];

printHeader('Input', 'Rows', 'Size', 'Time', 'Peak memory');
for (const [name, header, row, flags, metric] of JOBS) {
  const block = Buffer.from(Array.from({ length: BLOCK }, row).join(''));
  const [one, { report, seconds, memory }] = [
    await run(header, block, 1, flags),
    await run(header, block, blocks, flags),
  ];
  if (report.samples !== blocks * BLOCK || !(Math.abs(report.metrics[metric] - one.report.metrics[metric]) < 1e-9))
    throw new Error(`${name}: the answer is wrong.`);
  printRow(
    name,
    report.samples.toLocaleString('en'),
    megabytes(blocks * block.length),
    showTime(1000 * seconds),
    megabytes(memory),
  );
}
