// Times the built package, and prints Markdown tables.

import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Measurement } from './measure.js';
import { besidePeers, PEER_TITLES, printHeader, printRow, showRatio, showTime } from './print.js';
import { WORKLOADS } from './workloads.js';

const USAGE = `Usage: npm run bench -- [FILTER] [--max-rows N] [--peers]

  FILTER        Run the workloads whose name matches this regular expression:
                ${Object.keys(WORKLOADS).join(', ')}
  --max-rows N  Run no size above N rows
  --peers       Add the Python peers, with the interpreter that PYTHON names (python3).
                It needs scikit-learn, polars, pyarrow, duckdb and numba.`;

/** Peers run once a workload, at its largest size up to this. */
const MAX_PEER_ROWS = 1e7;

function measure(name: string, rows: number, withPeers: boolean): Measurement {
  const script = fileURLToPath(new URL('measure.ts', import.meta.url));
  const python = withPeers ? [process.env.PYTHON ?? 'python3'] : [];
  return JSON.parse(
    execFileSync(process.execPath, ['--import', 'tsx', script, name, String(rows), ...python], { encoding: 'utf8' }),
  );
}

const beside = (ms: number | undefined, ours: number): string =>
  ms === undefined ? '' : `${showTime(ms)} (${showRatio(ms / ours)})`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'max-rows': { type: 'string' }, peers: { type: 'boolean' }, help: { type: 'boolean' } },
});
const maxRows = Number(values['max-rows'] ?? Infinity);
const names = Object.keys(WORKLOADS).filter((name) => new RegExp(positionals[0] ?? '').test(name));
if (values.help || names.length === 0 || !(maxRows >= 100)) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}.`);
console.log("Median times. In brackets, each as a multiple of the WASM engine's.");
printHeader('Workload', 'Rows', 'WASM', 'Reading alone', 'JS engine', 'ml-confusion-matrix');
const peerRows: string[][] = [];
for (const name of names) {
  const sizes = [...new Set(WORKLOADS[name].sizes.map((size) => Math.min(size, maxRows)))];
  const peerSize = values.peers && sizes.findLast((size) => size <= MAX_PEER_ROWS);
  for (const size of sizes) {
    const { wasm, reading, js, rival, peers } = measure(name, size, size === peerSize);
    printRow(name, size.toLocaleString('en'), showTime(wasm), showTime(reading), beside(js, wasm), beside(rival, wasm));
    if (peers) peerRows.push(besidePeers(WORKLOADS[name].title, wasm, peers));
  }
}
if (peerRows.length > 0) printHeader(...PEER_TITLES);
for (const cells of peerRows) printRow(...cells);
