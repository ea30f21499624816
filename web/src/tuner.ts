// The threshold slider, beta and the two costs.

import type { Goal } from 'acierto';
import { byId } from './dom.js';
import type { Tuning } from './settings.js';

const [slider, exact, beta, fp, fn] = ['slider', 'threshold', 'beta', 'cost-fp', 'cost-fn'].map(byId<HTMLInputElement>);

/** A few hundred to a few thousand round steps across the scores. */
export function spanScores(scores: number[]): void {
  const finite = scores.filter(Number.isFinite);
  const [least, greatest] = [finite.at(-1) ?? 0, finite[0] ?? 1];
  const exponent = Math.floor(Math.log10((greatest - least || Math.abs(least) || 1) / 300));
  const step = Number(`1e${exponent}`);
  slider.step = String(step);
  slider.min = `${Math.floor(least / step)}e${exponent}`;
  slider.max = `${Math.ceil(greatest / step)}e${exponent}`;
}

export function showThreshold(threshold: number): void {
  slider.value = threshold === Infinity ? slider.max : String(threshold);
  exact.value = Number.isFinite(threshold) ? String(threshold) : '';
}

/** Undefined while a field holds what cannot be used. */
export function readPrices(): Omit<Tuning, 'threshold'> | undefined {
  if (![beta, fp, fn].every((input) => input.validity.valid)) return undefined;
  return {
    beta: beta.valueAsNumber === 1 ? undefined : beta.valueAsNumber,
    costs: { fp: fp.valueAsNumber, fn: fn.valueAsNumber },
  };
}

export function onTune(listener: (change: Partial<Tuning>) => void): void {
  const seek = (goalOf: (prices: Omit<Tuning, 'threshold'>) => Goal) => (): void => {
    const prices = readPrices();
    if (prices) listener({ threshold: goalOf(prices) });
    else byId<HTMLFormElement>('tuner').reportValidity();
  };
  byId('best-f').onclick = seek(({ beta = 1 }) => ({ maximize: 'fBeta', beta }));
  byId('least-cost').onclick = seek(({ costs }) => ({ costs }));
  slider.oninput = () => {
    exact.value = slider.value;
    listener({ threshold: slider.valueAsNumber });
  };
  exact.oninput = () => {
    if (exact.value === '') return;
    slider.value = exact.value;
    listener({ threshold: exact.valueAsNumber });
  };
  for (const input of [beta, fp, fn])
    input.oninput = () => {
      const prices = readPrices();
      if (!prices) return;
      byId('best-f').textContent = `Best F${beta.valueAsNumber}`;
      listener(prices);
    };
}
