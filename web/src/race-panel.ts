import { proxy, wrap } from 'comlink';
import { byId } from './dom.js';
import { messageOf } from './status.js';
import type { Lap, RaceWorker } from './workers/race.js';

const rounded = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

async function showLap(lap: Lap): Promise<void> {
  const item = byId<HTMLTemplateElement>('lap').content.children[0].cloneNode(true) as HTMLElement;
  const part = (selector: string) => item.querySelector(selector) as HTMLElement;
  Object.assign(item.dataset, lap);
  part('.task').textContent = lap.task;
  part('strong').textContent = `${rounded(lap.js / lap.wasm)}×`;
  for (const engine of ['wasm', 'js'] as const) {
    part(`.${engine} i`).style.width = `${(100 * lap[engine]) / Math.max(lap.wasm, lap.js)}%`;
    part(`.${engine} .time`).textContent = `${rounded(lap[engine])} ms`;
  }
  byId('laps').append(item);
}

let running: Worker | undefined;

function finish(status: string): void {
  running?.terminate();
  running = undefined;
  byId('race-start').textContent = 'Race the engines';
  byId('race-status').textContent = status;
  byId('race').ariaBusy = 'false';
}

export function toggleRace(): void {
  if (running) {
    finish('Stopped.');
    return;
  }
  running = new Worker(new URL('./workers/race.ts', import.meta.url), { type: 'module' });
  running.onerror = () => finish('The race could not run. Reload the page to try again.');
  byId('laps').replaceChildren();
  byId('race-start').textContent = 'Stop';
  byId('race-status').textContent = 'Racing…';
  byId('race').ariaBusy = 'true';
  wrap<RaceWorker>(running)
    .race(Number(byId<HTMLSelectElement>('race-rows').value), proxy(showLap))
    .then(() => finish('Median time of a call. Both engines gave the same answers.'))
    .catch((error) => finish(messageOf(error)));
}
