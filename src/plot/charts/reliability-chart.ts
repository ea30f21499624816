import { scaleLinear } from 'd3-scale';
import { option, say } from '../../errors/wording.js';
import type { ReliabilityBin } from '../../metrics/calibration.js';
import { showAmount, showPercent } from '../../report/format.js';
import { type Child, element } from '../markup.js';
import { BLUE, type ChartOptions, cannotDraw, checkChartOptions, GUIDE, pen, segment, tooltip } from './canvas.js';
import { captions } from './curve-charts.js';
import { type PlaneAxis, type Point, plane, type Scale, stroke } from './plane.js';
import { calibrationSeries, type Result } from './series.js';

const MAX_DOTTED_BINS = 50;
/** Below this rate, most rows would sit in one corner of plain axes. */
const RARE = 0.05;
/** A logarithmic axis stops this many powers of ten below its top. */
const MAX_DECADES = 6;

const rowsIn = (bins: readonly ReliabilityBin[]): number => bins.reduce((sum, { count }) => sum + count, 0);

/** Both axes are alike, so that the diagonal is where a probability is right. */
function axisFor(bins: readonly ReliabilityBin[]): Omit<PlaneAxis, 'label'> {
  const mean = (key: 'confidence' | 'observed'): number =>
    bins.reduce((sum, bin) => sum + bin.count * bin[key], 0) / rowsIn(bins);
  const values = bins.flatMap(({ confidence, observed }) => [confidence, observed]).filter((value) => value > 0);
  const [least, greatest] = [Math.min(1, ...values), Math.max(1e-12, ...values)];
  if (values.length === 0) return {};
  if (Math.min(mean('confidence'), mean('observed')) >= RARE)
    return greatest < 0.5 ? { domain: scaleLinear([0, greatest], [0, 1]).nice(5).domain() } : {};
  const top = Math.ceil(Math.log10(greatest));
  const bottom = Math.max(top - MAX_DECADES, Math.min(top - 2, Math.floor(Math.log10(least / 1.5))));
  return { domain: [10 ** bottom, 10 ** top], isLogarithmic: true };
}

function shareBars(bins: readonly ReliabilityBin[], x: Scale, y: Scale): Child {
  const total = rowsIn(bins);
  return bins.map(({ lower, upper, count }) => {
    const [width, top] = [x(upper) - x(lower), y(count / total)];
    const box = { x: x(lower) + width * 0.04, y: top, width: width * 0.92, height: y(0) - top };
    return element('rect', { ...box, fill: BLUE, 'fill-opacity': 0.2 });
  });
}

const haveEqualWidth = (bins: readonly ReliabilityBin[]): boolean =>
  bins.every(({ lower, upper }) => upper > lower && Math.abs(upper - lower - (bins[0].upper - bins[0].lower)) < 1e-9);

export function reliabilityChart(result: Result, options: ChartOptions = {}): string {
  const series = calibrationSeries(result);
  if (series.length === 0) throw cannotDraw('reliabilityChart', say`probabilities, logits or ${option('confidence')}`);
  const axis = axisFor(series.flatMap(({ bins }) => bins));
  const hasBars = series.length === 1 && !axis.domain && haveEqualWidth(series[0].bins);
  const ratio = 'models' in result ? Number.NaN : result.metrics.observedToExpected;
  const isOffAxis = ({ observed }: ReliabilityBin): boolean => !!axis.isLogarithmic && observed === 0;
  const context = [
    Number.isFinite(ratio) && `observed/expected ${ratio < 10 ? ratio.toPrecision(2) : showAmount(Math.round(ratio))}`,
    hasBars && 'bars are shares of rows',
    series.some(({ bins }) => bins.some(isOffAxis)) && 'hollow dots are 0',
  ];
  const scale = axis.isLogarithmic ? ' (log scale)' : '';
  const figure = {
    title: 'Reliability',
    ...captions(
      'ECE',
      series.map(({ name, ece }) => [name, ece]),
      context.filter(Boolean).join(' · '),
    ),
    x: { label: `Predicted probability${scale}`, ...axis },
    y: { label: `Share that came true${scale}`, ...axis },
  };
  return plane(figure, checkChartOptions(options), (x, y) => [
    hasBars && shareBars(series[0].bins, x, y),
    segment(x.range()[0], y.range()[0], x.range()[1], y.range()[1], GUIDE),
    series.map(({ bins }, index) => {
      const { colour } = pen(index);
      const largest = Math.max(...bins.map(({ count }) => count));
      const dot = (bin: ReliabilityBin): Child => {
        const { confidence, observed, count } = bin;
        // With no bars to show where the rows are, a dot's size does.
        const r = hasBars ? 3.5 : 2 + 2.5 * Math.sqrt(count / largest);
        const paint = { fill: colour, 'fill-opacity': isOffAxis(bin) && 0, stroke: colour };
        return element(
          'circle',
          { cx: x(confidence), cy: y(observed), r, ...paint },
          tooltip(`Predicted ${showPercent(confidence)}, observed ${showPercent(observed)} of ${showAmount(count)}`),
        );
      };
      const points = bins.filter((bin) => !isOffAxis(bin)).map((bin): Point => [x(bin.confidence), y(bin.observed)]);
      return [stroke(points, pen(index)), bins.length <= MAX_DOTTED_BINS && bins.map(dot)];
    }),
  ]);
}
