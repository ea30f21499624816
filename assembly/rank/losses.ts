// Log loss and squared error. Probabilities are clipped to [0, 1], and under the logarithm to [2^-52, 1 - 2^-52].

import { constant, ONE } from '../constants';
import { exp, loadPair, log, sumPair } from '../count/floats';

const CLIPS = memory.data<f64>([f64.EPSILON, 1 - f64.EPSILON]);

// @ts-ignore: decorator
@inline
export function clip(x: v128): v128 {
  return f64x2.pmin(f64x2.pmax(x, i32x4.splat(0)), constant(ONE));
}

// @ts-ignore: decorator
@inline
function clipForLog(x: v128): v128 {
  return f64x2.pmin(f64x2.pmax(x, constant(CLIPS, 0)), constant(CLIPS, 1));
}

const NEGATIVES = memory.data<f64>([1, 1, 0, 1, 1, 0, 0, 0], 16);

/** Two truth bytes as float64 lanes: 1 for a negative row and 0 for a positive one. */
// @ts-ignore: decorator
@inline
function negatives(truth: usize): v128 {
  return v128.load((<usize>load<u8>(truth) + <usize>load<u8>(truth, 1) * 2) << 4, NEGATIVES);
}

/** The probability given to the true class: |negative - p|. */
// @ts-ignore: decorator
@inline
function likelihood(probability: v128, negative: v128): v128 {
  return f64x2.abs(f64x2.sub(negative, probability));
}

function sumLossesOf<F>(scores: usize, truth: usize, rows: usize, result: usize): void {
  const one = constant(ONE);
  let product = one,
    exponents = i32x4.splat(0),
    squares = i32x4.splat(0);
  let rounds: i64 = 0;
  for (const end = truth + rows; truth < end; rounds++) {
    // Sixteen factors of at least 2^-52 cannot underflow; then the exponent is carried out, leaving [0.5, 1).
    let factors = one;
    for (const stop = min(end, truth + 32); truth < stop; truth += 2, scores += 2 * sizeof<F>()) {
      const right = likelihood(clip(loadPair<F>(scores)), negatives(truth));
      const wrong = f64x2.sub(one, right);
      squares = f64x2.add(squares, f64x2.mul(wrong, wrong));
      factors = f64x2.mul(factors, clipForLog(right));
    }
    product = f64x2.mul(product, factors);
    exponents = i64x2.add(exponents, i64x2.shr_u(product, 52));
    product = v128.or(v128.and(product, i64x2.splat(0xfffffffffffff)), f64x2.splat(0.5));
  }
  const exponent = i64x2.extract_lane(exponents, 0) + i64x2.extract_lane(exponents, 1) - 2 * 1022 * rounds;
  store<f64>(result, -(sumPair(log(product)) + <f64>exponent * Math.LN2));
  store<f64>(result, sumPair(squares), 8);
}

/** The two losses summed over an even number of binary rows, with no logarithm per row: ln of the product of likelihoods. */
export function sumLosses(size: i32, scores: usize, truth: usize, rows: usize, result: usize): void {
  if (size == 4) sumLossesOf<f32>(scores, truth, rows, result);
  else sumLossesOf<f64>(scores, truth, rows, result);
}

/** Replaces likelihoods by their log losses. */
export function toLogLosses(likelihoods: usize, rows: usize): void {
  for (const end = likelihoods + rows * 8; likelihoods < end; likelihoods += 16) {
    v128.store(likelihoods, f64x2.neg(log(clipForLog(v128.load(likelihoods)))));
  }
}

/** Each binary row's likelihood, squared error and probability, from float64 scores. */
export function binaryRows(
  scores: usize,
  truth: usize,
  rows: usize,
  logits: bool,
  likelihoods: usize,
  errors: usize,
  probabilities: usize,
): void {
  const one = constant(ONE);
  for (let at: usize = 0; at < rows * 8; at += 16, truth += 2) {
    const negative = negatives(truth);
    let probability = v128.load(scores + at);
    let right: v128;
    if (logits) {
      // 1 - p is taken as e^-z * p, which keeps its digits when p is close to 1.
      const odds = exp(f64x2.neg(probability));
      probability = f64x2.div(one, f64x2.add(one, odds));
      right = f64x2.mul(probability, v128.bitselect(odds, one, f64x2.eq(negative, one)));
    } else {
      probability = clip(probability);
      right = likelihood(probability, negative);
    }
    const wrong = f64x2.sub(one, right);
    v128.store(likelihoods + at, right);
    v128.store(errors + at, f64x2.mul(wrong, wrong));
    v128.store(probabilities + at, probability);
  }
}

/** Replaces two models' float64 probabilities by the differences in their log losses and in their squared errors. */
export function lossGaps(first: usize, firstTruth: usize, second: usize, secondTruth: usize, rows: usize): void {
  const one = constant(ONE);
  let row: usize = 0;
  do {
    const ours = likelihood(clip(v128.load(first + row * 8)), negatives(firstTruth + row)),
      theirs = likelihood(clip(v128.load(second + row * 8)), negatives(secondTruth + row));
    const misses = f64x2.add(f64x2.sub(one, ours), f64x2.sub(one, theirs));
    v128.store(first + row * 8, log(f64x2.div(clipForLog(theirs), clipForLog(ours))));
    v128.store(second + row * 8, f64x2.mul(f64x2.sub(theirs, ours), misses));
  } while ((row += 2) < rows);
}
