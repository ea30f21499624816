import { constant, ONE } from '../constants';
import { sumPair } from '../count/floats';

/** Four float64 at `result`: Σwx, Σwx², Σw²x and Σw²x². `weights` is 0 if there are none. The value after the last is overwritten. */
export function sumMoments(values: usize, weights: usize, count: usize, result: usize): void {
  const end = values + count * 8;
  // Without weights, every row reads the same 1.
  const step: usize = weights ? 16 : 0;
  if (!weights) v128.store((weights = result), constant(ONE));
  store<f64>(end, 0);
  let wx = i32x4.splat(0),
    wxx = wx,
    wwx = wx,
    wwxx = wx;
  do {
    const x = v128.load(values),
      w = v128.load(weights),
      weighted = f64x2.mul(w, x);
    wx = f64x2.add(wx, weighted);
    wxx = f64x2.add(wxx, f64x2.mul(weighted, x));
    wwx = f64x2.add(wwx, f64x2.mul(weighted, w));
    wwxx = f64x2.add(wwxx, f64x2.mul(weighted, weighted));
    weights += step;
  } while ((values += 16) < end);
  store<f64>(result, sumPair(wx));
  store<f64>(result, sumPair(wxx), 8);
  store<f64>(result, sumPair(wwx), 16);
  store<f64>(result, sumPair(wwxx), 24);
}
