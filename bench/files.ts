// Times the whole command on a file of each format, beside the peers' queries alone: npm run bench:files -- [ROWS].
// PYTHON names an interpreter with scikit-learn, polars, pyarrow, duckdb and numba.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMMAND, megabytes, TELL_MEMORY } from './command.js';

const FILES = [
  'labels.csv',
  'quoted.csv',
  'free-text.csv',
  'scores.csv',
  'labels.jsonl',
  'scores.jsonl',
  'labels.parquet',
  'zstd.parquet',
  'scores.parquet',
  'large.parquet',
  'labels.arrow',
  'truth.npy',
];

const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
const script = fileURLToPath(new URL('files.py', import.meta.url));
const python = (job: string, argument: string): string =>
  execFileSync(process.env.PYTHON ?? 'python3', [script, job, folder, argument], { encoding: 'utf8' });
const node = (...words: string[]) => spawnSync(process.execPath, words, { cwd: folder, encoding: 'utf8' });

function medianMs(...words: string[]): number {
  const once = (): number => {
    const start = performance.now();
    node(...words);
    return performance.now() - start;
  };
  const times = Array.from({ length: once() < 600 ? 11 : 3 }, once).sort((a, b) => a - b);
  return times[times.length >> 1];
}

const time = (ms: number): string => `${Math.round(ms).toLocaleString('en')} ms`;

try {
  python('write', process.argv[2] ?? '10000000');
  const small = fileURLToPath(new URL('../examples/digits.csv', import.meta.url));
  console.log(
    `Bare Node takes ${time(medianMs('-e', ''))}, and the command on a small file ${time(medianMs(COMMAND, small))}.\n`,
  );
  console.log(
    '| File | Rows | Size | One thread | All threads | Peak memory | Fastest peer | Ratio |\n| --- | --: | --: | --: | --: | --: | --- | --: |',
  );
  for (const name of FILES) {
    const paths = name === 'truth.npy' ? [name, 'predicted.npy'] : [name];
    const words = [COMMAND, ...(paths.length > 1 ? ['--truth', paths[0], '--predicted', paths[1]] : paths), '--json'];
    const peers: { answer: number; times: Record<string, number> } = JSON.parse(python('time', name));
    const { stdout, stderr } = node(...TELL_MEMORY, ...words);
    const { samples, metrics } = JSON.parse(stdout);
    const answer = metrics.rocAuc ?? metrics.macroF1;
    if (!(Math.abs(answer - peers.answer) < 1e-9))
      throw new Error(`${name}: acierto answers ${answer}, and Python ${peers.answer}.`);

    const [one, all] = [medianMs(...words, '--threads', '1'), medianMs(...words)];
    const [[peer, peerMs]] = Object.entries(peers.times).sort((a, b) => a[1] - b[1]);
    const size = paths.reduce((bytes, path) => bytes + statSync(join(folder, path)).size, 0);
    const cells = [
      paths.join(', '),
      `${samples / 1e6}M`,
      megabytes(size),
      time(one),
      time(all),
      megabytes(1024 * Number(stderr)),
      `${peer}, ${time(peerMs)}`,
      `${(peerMs / all).toFixed(2)}×`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
