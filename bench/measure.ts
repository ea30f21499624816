// Times one workload at one size and prints a `Measurement` as JSON: measure.ts WORKLOAD ROWS [PYTHON].
// Each runs in a process of its own, so that no JavaScript loop is slowed by having met other array types.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Benchmark from 'benchmark';
import { median } from './clock.js';
import type { Column, Rows } from './rows.js';
import { WORKLOADS } from './workloads.js';

/** Median milliseconds, by contender. */
export type Times = Record<string, number>;

export interface Measurement {
  wasm: number;
  js: number;
  reading: number;
  rival?: number;
  peers?: Times;
}

/** Plain arrays of more rows than this strain Node's heap. */
const MAX_RIVAL_ROWS = 1e7;

const bytesOf = (column: Column): Uint8Array => new Uint8Array(column.buffer, column.byteOffset, column.byteLength);

function medianMs(call: () => unknown): number {
  const benchmark = new Benchmark(call, { maxTime: 1, minSamples: 3 }).run();
  if (benchmark.error) throw benchmark.error;
  return 1000 * median(benchmark.stats.sample);
}

/** The limit: every byte of the input is copied into a window that stays in the cache, and nothing is computed. */
function reading(rows: Rows): () => void {
  const window = new Uint8Array(2 ** 16);
  const windows = Object.values(rows)
    .map(bytesOf)
    .flatMap((bytes) =>
      Array.from({ length: Math.ceil(bytes.length / window.length) }, (_, at) =>
        bytes.subarray(at * window.length, (at + 1) * window.length),
      ),
    );
  return () => {
    for (const bytes of windows) window.set(bytes);
  };
}

/** Hands Python the very same rows, as raw files named `role.ArrayType`. */
function runPeers(python: string, job: string, rows: Rows, count: number): { answer: number; times: Times } {
  const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
  try {
    for (const [role, column] of Object.entries(rows))
      writeFileSync(join(folder, `${role}.${column.constructor.name}`), bytesOf(column));
    const script = fileURLToPath(new URL('peers.py', import.meta.url));
    return JSON.parse(execFileSync(python, [script, job, folder, String(count)], { encoding: 'utf8' }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function measure(name: string, count: number, python: string | undefined): Measurement {
  const workload = WORKLOADS[name];
  const rows = workload.rows(count);
  const wasm = () => workload.run(rows, 'wasm');
  const js = () => workload.run(rows, 'js');
  const rival = count <= MAX_RIVAL_ROWS ? workload.rival?.(rows) : undefined;
  const peers = python ? runPeers(python, workload.peers, rows, count) : undefined;

  const ours = wasm();
  for (const [who, answer] of Object.entries({
    'the JS engine': js(),
    'ml-confusion-matrix': rival?.(),
    Python: peers?.answer,
  })) {
    if (answer !== undefined && !(Math.abs(answer - ours) < 1e-9))
      throw new Error(`${name}: WASM answers ${ours}, but ${who} answers ${answer}.`);
  }
  return {
    wasm: medianMs(wasm),
    reading: medianMs(reading(rows)),
    js: medianMs(js),
    rival: rival && medianMs(rival),
    peers: peers?.times,
  };
}

const [name, count, python] = process.argv.slice(2);
console.log(JSON.stringify(measure(name, Number(count), python)));
