// Times the whole command on a file of each format, beside the peers' queries alone: npm run bench:files -- [ROWS].
// PYTHON names an interpreter with scikit-learn, polars, pyarrow, duckdb and numba.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { medianMs } from './clock.js';
import { COMMAND, megabytes, TELL_MEMORY } from './command.js';
import { besidePeers, PEER_TITLES, printHeader, printRow, showTime } from './print.js';

const FILES = {
  'labels.csv': 'CSV of labels',
  'quoted.csv': 'CSV, all quoted',
  'free-text.csv': 'CSV with free text',
  'scores.csv': 'CSV of scores',
  'labels.jsonl': 'JSON Lines of labels',
  'scores.jsonl': 'JSON Lines of scores',
  'labels.parquet': 'Parquet of labels',
  'large.parquet': 'Parquet, 200M labels',
  'scores.parquet': 'Parquet of scores',
  'labels.arrow': 'Arrow of labels',
  'truth.npy': 'Two .npy of labels',
};

const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
const script = fileURLToPath(new URL('files.py', import.meta.url));
const python = (job: string, argument: string): string =>
  execFileSync(process.env.PYTHON ?? 'python3', [script, job, folder, argument], { encoding: 'utf8' });
const node = (...words: string[]) => spawnSync(process.execPath, words, { cwd: folder, encoding: 'utf8' });

const timeNode = (...words: string[]): number => medianMs(() => node(...words));

try {
  python('write', process.argv[2] ?? '10000000');
  const small = fileURLToPath(new URL('../examples/digits.csv', import.meta.url));
  const [bare, started] = [timeNode('-e', ''), timeNode(COMMAND, small)];
  console.log(`Bare Node takes ${showTime(bare)}, and the command on a small file ${showTime(started)}.`);
  printHeader(...PEER_TITLES, 'Size', 'One thread', 'Peak memory');
  for (const [name, title] of Object.entries(FILES)) {
    const paths = name === 'truth.npy' ? [name, 'predicted.npy'] : [name];
    const words = [COMMAND, ...(paths.length > 1 ? ['--truth', paths[0], '--predicted', paths[1]] : paths), '--json'];
    const peers: { answer: number; times: Record<string, number> } = JSON.parse(python('time', name));
    const { stdout, stderr } = node(...TELL_MEMORY, ...words);
    const { metrics } = JSON.parse(stdout);
    const answer = metrics.rocAuc ?? metrics.macroF1;
    if (!(Math.abs(answer - peers.answer) < 1e-9))
      throw new Error(`${name}: acierto answers ${answer}, and Python ${peers.answer}.`);

    const [one, all] = [timeNode(...words, '--threads', '1'), timeNode(...words)];
    const size = paths.reduce((bytes, path) => bytes + statSync(join(folder, path)).size, 0);
    printRow(...besidePeers(title, all, peers.times), megabytes(size), showTime(one), megabytes(1024 * Number(stderr)));
  }
} finally {
  rmSync(folder, { recursive: true });
}
