// The few tail probabilities that intervals and tests need. Each keeps its relative accuracy far into the tail.

const density = (z: number): number => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** P(|Z| > z) for z >= 0: Marsaglia's series near the centre, and Laplace's continued fraction beyond. */
export function normalTails(z: number): number {
  if (z < 2.5) {
    let sum = z;
    for (let term = z, odd = 3; term > 1e-17 * sum; odd += 2) {
      term *= (z * z) / odd;
      sum += term;
    }
    return 1 - 2 * density(z) * sum;
  }
  let fraction = z;
  for (let depth = 120; depth > 0; depth--) fraction = z + depth / fraction;
  return (2 * density(z)) / fraction;
}

/** Where `isPast` turns true on the way from `from` to `to`, to the last bit. */
export function bisect(from: number, to: number, isPast: (point: number) => boolean): number {
  let [before, past] = [from, to];
  for (let middle = (from + to) / 2; middle !== before && middle !== past; middle = (before + past) / 2) {
    if (isPast(middle)) past = middle;
    else before = middle;
  }
  return past;
}

/** The z for which P(|Z| <= z) is `level`: 1.96 for 0.95. */
export const normalReach = (level: number): number => bisect(0, 40, (z) => normalTails(z) <= 1 - level);

// Student's t by Wallace's transformation z² = (df - ½)·ln(1 + t²/df). At 95% it is within 2% from 4 degrees of freedom.

export const studentFromNormal = (z: number, freedom: number): number =>
  freedom === Infinity ? z : Math.sqrt(freedom * Math.expm1((z * z) / (freedom - 0.5)));

export const normalFromStudent = (t: number, freedom: number): number =>
  freedom === Infinity ? t : Math.sqrt((freedom - 0.5) * Math.log1p((t * t) / freedom));

/** ln n! less Stirling's formula. */
function stirlingError(n: number): number {
  if (n > 20) return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * n * n)) / (n * n)) / (n * n)) / n;
  let factorial = 1;
  for (let factor = 2; factor <= n; factor++) factorial *= factor;
  return Math.log(factorial / Math.sqrt(2 * Math.PI * n) / (n / Math.E) ** n);
}

/** The chance of exactly these heads and tails from a fair coin, in Loader's form, which subtracts no large logarithms. */
function coinMass(heads: number, tails: number): number {
  const tosses = heads + tails;
  if (heads === 0) return 2 ** -tosses;
  const lead = (tails - heads) / tosses;
  const deviance = heads * Math.log1p(-lead) + tails * Math.log1p(lead);
  const correction = stirlingError(tosses) - stirlingError(heads) - stirlingError(tails);
  return Math.exp(correction - deviance) * Math.sqrt(tosses / (2 * Math.PI * heads * tails));
}

/** The exact two-sided p-value of a split this uneven from a fair coin, as SciPy's `binomtest`. */
export function signTest(wins: number, losses: number): number {
  const [fewer, more] = [Math.min(wins, losses), Math.max(wins, losses)];
  if (more - fewer <= 1) return 1;
  let sum = 0;
  for (let heads = fewer, mass = coinMass(fewer, more); mass > 1e-17 * sum; heads--) {
    sum += mass;
    mass *= heads / (fewer + more - heads + 1);
  }
  return 2 * sum;
}
