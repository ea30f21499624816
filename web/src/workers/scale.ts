import type { ThresholdTable } from 'acierto';
import type { Scale } from '../types.js';

/** A few hundred to a few thousand round steps across the scores, leaving out any that lie far from both classes. */
export function scaleOf({ threshold, tp, fp }: ThresholdTable<number[]>): Scale {
  const finite = threshold.filter(Number.isFinite);
  const quartiles = [tp, fp]
    .flatMap((counts) => {
      const total = counts.at(-1) ?? 0;
      return total > 0
        ? [0.25, 0.75].map((share) => threshold[counts.findIndex((count) => count > share * total)])
        : [];
    })
    .filter(Number.isFinite);
  const [low, high] = [Math.min(...quartiles), Math.max(...quartiles)];
  const reach = high > low ? 3 * (high - low) : Number.NaN;
  const within = finite.filter((score) => !(score < low - reach || score > high + reach));
  const [least, greatest] = [within.at(-1) ?? 0, within[0] ?? 1];
  const exponent = Math.floor(Math.log10((greatest - least || Math.abs(least) || 1) / 300));
  const steps = (count: number): number => Number(`${count}e${exponent}`);
  const step = steps(1);
  return { min: steps(Math.floor(least / step)), max: steps(Math.ceil(greatest / step)), step };
}
