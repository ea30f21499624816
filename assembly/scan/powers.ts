// digits · 10^power as the nearest double, after Eisel and Lemire, or NaN where that is too close to call.
// `wide` has the top 128 bits of 10^e, rounded down, for e from -MAX_POWER to MAX_POWER. The caller fills it.

const MAX_POWER = 280;
const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

// @ts-ignore: decorator
@inline
function highProduct(a: u64, b: u64): u64 {
  const a0 = a & 0xffffffff,
    a1 = a >> 32,
    b0 = b & 0xffffffff,
    b1 = b >> 32;
  const middle = a1 * b0 + ((a0 * b0) >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & 0xffffffff)) >> 32);
}

/** How many of a product's low bits a double has no room for. */
// @ts-ignore: decorator
@inline
function droppedBits(product: u64): u64 {
  return 10 + (product >> 63);
}

/** How far those bits lie below one half. */
// @ts-ignore: decorator
@inline
function belowHalf(product: u64): u64 {
  const half = u64(1) << (droppedBits(product) - 1);
  return half - (product & (2 * half - 1));
}

// @ts-ignore: decorator
@inline
function rounded(product: u64, power: i32, zeros: u64): f64 {
  const dropped = droppedBits(product);
  const exponent = ((<i64>power * 217706) >> 16) + 1075 + <i64>dropped - <i64>zeros;
  // The mantissa's leading 1, and any carry from rounding, add into the exponent.
  return reinterpret<f64>((u64(exponent) << 52) + (((product >> (dropped - 1)) + 1) >> 1));
}

/** By the power's top word alone, which leaves the product short by less than 2. One number in 500 is then in doubt. */
// @ts-ignore: decorator
@inline
export function roughlyScaled(digits: u64, power: i32, wide: usize): f64 {
  if (digits == 0) return 0;
  const zeros = clz(digits);
  const product = highProduct(digits << zeros, load<u64>(wide + ((power + MAX_POWER) << 4), 8));
  return belowHalf(product) <= 2 ? NaN : rounded(product, power, zeros);
}

/** By both words, which leaves in doubt only what is all but a tie. */
function finelyScaled(digits: u64, power: i32, wide: usize): f64 {
  const zeros = clz(digits),
    entry = wide + ((power + MAX_POWER) << 4);
  digits <<= zeros;
  const extra = highProduct(digits, load<u64>(entry));
  const low = digits * load<u64>(entry, 8) + extra;
  const product = highProduct(digits, load<u64>(entry, 8)) + u64(low < extra);
  const isInDoubt = belowHalf(product) == 0 ? low == 0 : belowHalf(product) == 1 && low >= u64.MAX_VALUE - 1;
  return isInDoubt ? NaN : rounded(product, power, zeros);
}

// @ts-ignore: decorator
@inline
export function scaled(digits: u64, power: i32, wide: usize): f64 {
  // Both are then exact doubles, so their quotient is rounded once.
  if (digits < 9007199254740992 && <u32>(power + 22) <= 22) return <f64>(<i64>digits) / load<f64>(-power << 3, POWERS);
  if (digits && abs(power) > MAX_POWER) return NaN;
  const value = roughlyScaled(digits, power, wide);
  return value == value ? value : finelyScaled(digits, power, wide);
}
