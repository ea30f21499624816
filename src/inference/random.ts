/** Seeded draws, on the sfc32 generator. */
export class Random {
  private readonly state: Int32Array;
  /** The polar method makes normals in pairs. */
  private spare = Number.NaN;

  constructor(seed: number) {
    this.state = Int32Array.of(0x9e3779b9, seed, Math.floor(seed / 2 ** 32), 1);
    for (let round = 0; round < 15; round++) this.uniform();
  }

  /** Strictly between 0 and 1. */
  uniform(): number {
    const { state } = this;
    const b = state[1];
    const c = state[2];
    const word = (state[0] + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + word;
    return ((word >>> 0) + 0.5) / 4294967296;
  }

  normal(): number {
    const { spare } = this;
    if (!Number.isNaN(spare)) {
      this.spare = Number.NaN;
      return spare;
    }
    for (;;) {
      const x = 2 * this.uniform() - 1;
      const y = 2 * this.uniform() - 1;
      const radius = x * x + y * y;
      if (radius >= 1) continue;
      const scale = Math.sqrt((-2 * Math.log(radius)) / radius);
      this.spare = y * scale;
      return x * scale;
    }
  }

  /** Marsaglia and Tsang's method, which takes the same time for any shape. Mean and variance both equal `shape`. */
  gamma(shape: number): number {
    if (shape < 1) return this.gamma(shape + 1) * Math.exp(Math.log(this.uniform()) / shape);
    const mode = shape - 1 / 3;
    const step = 1 / Math.sqrt(9 * mode);
    for (;;) {
      const x = this.normal();
      const root = 1 + step * x;
      if (root <= 0) continue;
      const cube = root * root * root;
      const u = this.uniform();
      if (u < 1 - 0.0331 * x * x * x * x || Math.log(u) < (x * x) / 2 + mode * (1 - cube + Math.log(cube)))
        return mode * cube;
    }
  }
}
