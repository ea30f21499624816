// The race of the two engines. It has nothing to do with the visitor's data, and keeps its own state.

import { proxy, wrap } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import type { Lap, RaceWorker } from '../workers/race.js';
import { RowCount } from './widgets.js';

const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function LapView({ task, wasm, js }: Lap) {
  return (
    <li data-task={task} data-wasm={wasm} data-js={js}>
      <span class="task">{task}</span>
      <span>
        {Object.entries({ wasm, js }).map(([engine, ms]) => (
          <span key={engine} class={`lane ${engine}`}>
            <span>{engine.toUpperCase()}</span>
            <span>
              <i style={{ width: `${(100 * ms) / Math.max(wasm, js)}%` }} />
            </span>
            <span class="time">{rounded(ms)} ms</span>
          </span>
        ))}
      </span>
      <strong>{rounded(js / wasm)}×</strong>
    </li>
  );
}

export function Race() {
  const [rows, setRows] = useState(1_000_000);
  const [isRunning, setRunning] = useState(false);
  const [laps, setLaps] = useState<Lap[]>([]);
  const [status, setStatus] = useState('');
  const finish = (words: string): void => {
    setRunning(false);
    setStatus(words);
  };
  useEffect(() => {
    if (!isRunning) return;
    const worker = new Worker(new URL('../workers/race.ts', import.meta.url), { type: 'module' });
    const count = `${rows.toLocaleString('en')} rows`;
    worker.onerror = () => finish('The race could not run. Reload the page to try again.');
    setLaps([]);
    setStatus(`Racing on ${count}…`);
    wrap<RaceWorker>(worker)
      .race(
        rows,
        proxy(async (lap: Lap) => setLaps((earlier) => [...earlier, lap])),
      )
      .then(() => finish(`Median time of a call on ${count}. Both engines gave the same answers.`))
      .catch((error: Error) => finish(error.message));
    return () => worker.terminate();
  }, [isRunning]);
  return (
    <section class="card" id="race" aria-labelledby="race-title" aria-busy={isRunning}>
      <div class="bar">
        <div>
          <h2 id="race-title">WebAssembly against JavaScript</h2>
          <p class="hint">Both engines do the same work on the same generated rows, on this machine.</p>
        </div>
        <span class="joined">
          <button
            type="button"
            id="race-start"
            onClick={() => (isRunning ? finish(`${status} Stopped.`) : setRunning(true))}
          >
            {isRunning ? 'Stop' : 'Race the engines'}
          </button>
          <RowCount id="race-rows" label="Rows to race on" least={100_000} value={rows} onChange={setRows} />
        </span>
      </div>
      <ol id="laps">
        {laps.map((lap) => (
          <LapView key={lap.task} {...lap} />
        ))}
      </ol>
      <p class="hint" id="race-status" role="status">
        {status}
      </p>
    </section>
  );
}
