import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, evaluate, type Report } from '../../src/index.js';
import { abbreviations, textWidth } from '../../src/plot/charts/abbreviate.js';
import { histogram } from '../../src/plot/charts/threshold-charts.js';
import { htmlPage } from '../../src/plot/html/page.js';
import * as plot from '../../src/plot/index.js';
import { mistakeSection, sliceSection } from '../../src/render/diagnosis-sections.js';

const costs = { fp: 1, fn: 5 };
const binary = evaluate({ truth: [1, 0, 1, 0], scores: [0.9, 0.6, 0.4, 0.1], groups: { site: ['a', 'a', 'b', 'b'] } });

function withClasses(count: number): Report {
  const truth = Int32Array.from({ length: count * 40 }, (_, row) => row % count);
  return evaluate({ truth, predicted: truth.map((label, row) => (row % 3 ? label : (row * 7 + (row >> 5)) % count)) });
}

const texts = (svg: string): string[] => Array.from(svg.matchAll(/<text[^>]*>([^<]*)/g), ([, text]) => text);

/** A plane's own units, read back from its first and last grid lines. It serves for axes from 0 to 1. */
function unitsOf(svg: string): (x: string, y: string) => number[] {
  const lines = Array.from(svg.matchAll(/<line x1="(.*?)" y1="(.*?)" x2=".*?" y2="(.*?)"/g));
  const [[, left, top, bottom], [, right]] = [lines[0].map(Number), lines[5].map(Number)];
  return (x, y) =>
    [(+x - left) / (right - left), (bottom - +y) / (bottom - top)].map((unit) => Math.abs(+unit.toFixed(2)));
}

function firstCurve(svg: string): number[][] {
  const points = (svg.match(/<path d="(.*?)"/)?.[1] ?? '').matchAll(/([\d.]+),([\d.]+)/g);
  return Array.from(points, ([, x, y]) => unitsOf(svg)(x, y));
}

const markers = (svg: string): number[][] =>
  Array.from(svg.matchAll(/class="marker" cx="(.*?)" cy="(.*?)"/g), ([, x, y]) => unitsOf(svg)(x, y));

function expectSound(svg: string): void {
  expect(svg).toMatch(/^<svg xmlns=.* role="img" aria-label="[^"]+\. [^"]+"/);
  expect(svg).not.toMatch(/NaN|undefined|="-?Infinity/);
  if (typeof DOMParser !== 'undefined')
    expect(new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror')).toBeNull();
}

describe('curves', () => {
  test('the ROC curve passes through each threshold, and marks the one in use', () => {
    const svg = plot.rocChart(binary);
    expect(firstCurve(svg).join(' ')).toBe('0,0 0,0.5 0.5,0.5 0.5,1 1,1');
    expect(markers(svg)).toEqual([[0.5, 0.5]]);
  });

  test('the area under the precision-recall steps is the average precision', () => {
    const points = firstCurve(plot.precisionRecallChart(binary));
    const area = points.slice(1).reduce((sum, [x, y], at) => sum + ((x - points[at][0]) * (y + points[at][1])) / 2, 0);
    expect(area).toBeCloseTo(binary.metrics.averagePrecision, 2);
  });

  test('reliability puts the outcome against the probability', () => {
    const report = evaluate({ truth: [0, 0, 0, 1, 1, 1], scores: [0.15, 0.15, 0.15, 0.15, 0.75, 0.75] });
    expect(firstCurve(plot.reliabilityChart(report)).join(' ')).toBe('0.15,0.25 0.75,1');
  });

  test('metrics by threshold are marked at the threshold, with the beta asked for', () => {
    const report = evaluate({ truth: [1, 0, 1, 0], scores: [0.9, 0.6, 0.4, 0.1] }, { threshold: 0.3 });
    expect(markers(plot.thresholdChart(report, { beta: 2 })).join(' ')).toBe('0.3,0.67 0.3,1 0.3,0.91');
  });

  test('the cost chart prices both kinds of mistake', () => {
    expect(plot.costChart(binary, { costs })).toMatch(/lowest total cost drawn is 1\..*Cost 6</);
  });

  test('beta and costs come from the report', () => {
    const report = evaluate({ truth: [1, 0, 1, 0], scores: [0.9, 0.6, 0.4, 0.1] }, { beta: 2, costs });
    expect(plot.chartsFor(report)).toEqual(plot.chartsFor(report, { beta: 2, costs }));
    expect(texts(plot.chartsFor(report).threshold)).toContain('F2');
  });

  test('a metric is level across a gap in the scores, also in a thinned table', () => {
    const scores = Array.from({ length: 5000 }, (_, row) => (row % 2) * 0.8 + row / 25_000);
    const points = firstCurve(plot.thresholdChart(evaluate({ truth: scores.map((_, row) => row % 2), scores })));
    const inGap = points.filter(([x], at) => Math.abs(x - 0.5) < 0.4 && Math.abs(x - (points[at - 1]?.[0] ?? x)) > 0.5);
    expect(inGap).toEqual([[0.2, points[points.indexOf(inGap[0]) - 1][1]]]);
  });

  describe('of rare positives', () => {
    const scores = Array.from({ length: 20_000 }, (_, row) => 0.0001 * 500 ** (row / 20_000));
    const columns = { truth: scores.map((_, row) => +(row > 8000 && row % 400 === 0)), scores };

    test('the cost axis is of the size of the lowest cost, and not of flagging every row', () => {
      const labels = texts(plot.costChart(evaluate(columns, { costs: { fp: 1, fn: 10 } })));
      expect(labels).toEqual(expect.arrayContaining(['600', 'Total cost (rises to 19,971)']));
    });

    test('bins of equal mass spread over the reliability chart, with those of no positive hollow', () => {
      const svg = plot.reliabilityChart(evaluate(columns, { bins: { count: 10, by: 'quantile' } }));
      const across = Array.from(svg.matchAll(/<circle cx="(.*?)"/g), ([, x]) => Number(x));
      expect(Math.min(...across.slice(1).map((x, at) => x - across[at]))).toBeGreaterThan(15);
      expect(svg.match(/<circle[^>]*fill-opacity="0"/g)).toHaveLength(4);
      expect(svg).not.toContain('<rect');
    });
  });

  test.each([
    ['distinct', (row: number) => ((row + 0.5) / 50_000) ** 3],
    ['tied', (row: number) => Math.floor(row / 10_000) / 5 + 0.01],
  ])('a histogram from the thinned table is close to one from all %s scores', (_, scoreOf) => {
    const scores = Float64Array.from({ length: 50_000 }, (_, row) => scoreOf(row));
    const truth = Uint8Array.from(scores, (_, row) => row % 2);
    const [table] = evaluate({ truth, scores }).curves?.rankings ?? [];
    const exact = new Array<number>(40).fill(0);
    for (let row = 1; row < scores.length; row += 2) exact[Math.floor(scores[row] * 40)] += 1 / 25_000;
    expect(histogram(table, table.tp, [0, 1], 40)).toEqual(exact.map((share) => expect.closeTo(share, 3)));
  });
});

describe('the confusion chart', () => {
  const report = evaluate({ truth: ['a', 'a', 'a', 'a', 'b'], predicted: ['a', 'b', 'b', 'b', 'b'] });

  test('has truth in rows, as counts or as shares of the row', () => {
    const cells = (svg: string): string[] =>
      Array.from(svg.matchAll(/<g data-truth.*?<text[^>]*>([^<]*)/g), ([, text]) => text);
    expect(cells(plot.confusionChart(report))).toEqual(['1', '3', '0', '1']);
    expect(cells(plot.confusionChart(report, { normalize: true }))).toEqual(['25%', '75%', '0%', '100%']);
  });

  test('names the outcomes by the positive class, wherever it is', () => {
    const svg = plot.confusionChart(
      evaluate({ truth: ['a', 'a', 'b'], predicted: ['a', 'b', 'b'] }, { positive: 'a' }),
    );
    expect(svg.match(/(true|false) (posi|nega)tive/g)).toEqual([
      'true positive',
      'false negative',
      'false positive',
      'true negative',
    ]);
  });

  test('counts the rows with no answer in a last column, and in the shares', () => {
    const refusing = evaluate({ truth: [...'aaaab'], predicted: ['a', null, null, 'Sorry', 'b'] }, { abstain: true });
    const svg = plot.confusionChart(refusing);
    expect(svg).toContain('<g data-truth="0" data-predicted="0"><title>a → a: 1 (25%)');
    expect(svg).toContain('<g data-truth="0"><title>a → no answer: 3 (75%)');
  });

  test('counts whole entities, though no type was taken for another', () => {
    const tagged = evaluate(
      { truth: [['B-X', 'I-X', 'B-Y', 'B-Y']], predicted: [['B-X', 'O', 'B-Y', 'O']] },
      { spans: 'bio' },
    );
    expect(plot.confusionChart(tagged)).toContain('Found 1, Missed 2, Spurious 1.');
    expect(plot.htmlSection(tagged, 'summary')).toContain('<dt>Entity F1</dt><dd>0.4000</dd>');
  });

  test.each([2, 20, 100, 1000])('stays small at %i classes', (count) => {
    const svg = plot.confusionChart(withClasses(count));
    expectSound(svg);
    expect(texts(svg)[0]).toBe(count > 100 ? 'Commonest mistakes' : 'Confusion matrix');
    expect(svg.length).toBeLessThan(100_000);
  });
});

describe('names', () => {
  test('that differ stay different, wherever they part', () => {
    const name = fc.array(fc.constantFrom('xgboost_2026_11_', 'talk.politics.', 'a', 'b', '猫'), { maxLength: 5 });
    fc.assert(
      fc.property(
        fc.uniqueArray(
          name.map((parts) => parts.join('')),
          { maxLength: 12 },
        ),
        (names) => {
          expect(new Set(abbreviations(names, 96)).size).toBe(names.length);
        },
      ),
      { seed: 1 },
    );
  });

  test('keep the part that tells them apart, within their room', () => {
    const shorts = abbreviations(['comp.sys.ibm.pc.hardware', 'comp.sys.mac.hardware', 'talk.politics.guns', 'ok'], 96);
    expect(shorts).toEqual([/ibm/, /mac/, /^talk.*guns$/, /^ok$/].map((part) => expect.stringMatching(part)));
    expect(Math.max(...shorts.map(textWidth))).toBeLessThanOrEqual(96);
  });
});

describe('groups in order', () => {
  function columnsBy(column: string, values: (string | null)[]) {
    const truth = Array.from({ length: values.length * 60 }, (_, row) => row % 2);
    const predicted = truth.map((label, row) => (row % 7 ? label : 1 - label));
    return { truth, predicted, groups: { [column]: truth.map((_, row) => values[Math.floor(row / 60)]) } };
  }

  test.each([
    ['day(ts)', ['2026-12-30', '2026-12-31', '2027-01-02', '2027-01-03', null]],
    ['week(ts)', ['2026-12-21', '2026-12-28', '2027-01-11', '2027-01-18']],
    ['month(ts)', ['2026-11', '2026-12', '2027-02', '2027-03']],
    ['date', ['2026-12-30', '2026-12-31', '2027-01-02', '2027-01-03', null]],
    ['sunday', ['2026-12-20', '2026-12-27', '2027-01-10', '2027-01-17']],
    ['period', ['2026-11', '2026-12', '2027-02', '2027-03']],
    ['start', ['2026-11', '2026-12', '2027-02', '2027-03'].map((month) => `${month}-01 00:00:00`)],
    ['cut(x,2,10,30,100)', ['[-inf, 2)', '[2, 10)', '[30, 100)', '[100, inf)']],
  ])('by %s are a line in a band, with a gap where there are no rows', (column, values) => {
    const charts = plot.chartsFor(evaluate(columnsBy(column, values.toReversed()), { intervals: true }));
    Object.values(charts).forEach(expectSound);
    expect(Object.keys(charts)[0]).toBe('groups');
    const dots = Array.from(charts.groups.matchAll(/<circle cx="(.*?)".*?<title>(.*?) 0\./g));
    expect(dots.map(([, , name]) => name)).toEqual(values.slice(0, 4));
    const across = dots.map(([, x]) => Number(x) - Number(dots[0][1]));
    expect(across.map((x) => Math.round(x / across[1]))).toEqual([0, 1, 3, 4]);
    expect(
      [/<path[^>]* fill="none"/g, /<path[^>]* fill-opacity/g].map((kind) => charts.groups.match(kind)?.length),
    ).toEqual([2, 2]);
  });

  test('have a line for each value of another column, and for each model', () => {
    const { truth, predicted, groups } = columnsBy('day(ts)', ['2027-01-01', '2027-01-02']);
    const site = truth.map((_, row) => (row % 4 < 2 ? 'north' : 'south'));
    expect(texts(plot.groupChart(evaluate({ truth, predicted, groups: { site, ...groups } }))).slice(-2)).toEqual([
      'north',
      'south',
    ]);
    const comparison = compare({ truth, groups, models: { old: { predicted }, new: { predicted: truth } } });
    expect(texts(plot.chartsFor(comparison).groups).slice(-2)).toEqual(['old', 'new']);
  });

  test('are dots if the values are no dates after all', () => {
    expect(plot.groupChart(evaluate(columnsBy('day(x)', ['1', '2'])))).toContain('Weakest first');
  });
});

describe('every chart', () => {
  test.each<[string, Report, string]>([
    ['binary scores', binary, 'confusion roc precisionRecall scores threshold cost reliability groups'],
    ['labels', withClasses(3), 'confusion classes'],
    ['raw scores', evaluate({ truth: [0, 1], scores: [-3, 8] }), 'roc precisionRecall scores threshold cost'],
    [
      'a score matrix',
      evaluate({ truth: [0, 2], scores: { data: [0.6, 0.3, 0.1, 0.2, 0.2, 0.6], shape: [2, 3] } }),
      'confusion roc precisionRecall reliability classes',
    ],
    ['multilabel', evaluate({ truth: [['a', 'b'], ['a']], predicted: [['a'], []] }, { multilabel: true }), 'classes'],
    ['masks', evaluate({ truth: [[0, 1, 2]], predicted: [[0, 1, 1]] }, { elementwise: true }), 'iou confusion'],
  ])('that applies to %s is drawn', (_, report, names) => {
    const charts = plot.chartsFor(report, { costs });
    expect(Object.keys(charts).join(' ')).toBe(names);
    Object.values(charts).forEach(expectSound);
  });

  test('survives one class, one score, infinities and extreme sizes', () => {
    const score = fc.oneof(fc.double({ noNaN: true }), fc.constantFrom(0, 0.5, 1, Infinity, -Infinity));
    const rows = fc.array(fc.tuple(fc.nat(1), score, fc.nat(2)), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(rows, fc.constantFrom(undefined, 0, Infinity), (cells, threshold) => {
        const [truth, scores, site] = [0, 1, 2].map((column) => cells.map((row) => row[column]));
        const report = evaluate({ truth, scores, groups: { site } }, { threshold });
        Object.values(plot.chartsFor(report, { costs })).forEach(expectSound);
      }),
      { numRuns: 300 },
    );
  });

  test("keeps users' text as text", () => {
    const label = '"><img src=x>&\u0000\ud800\uffff';
    const columns = { truth: [label, 'b'], scores: [0.9, 0.2], groups: { [label]: [label, 'b'] } };
    const report = evaluate(columns, { positive: label });
    Object.values(plot.chartsFor(report, { costs })).forEach(expectSound);
    const page = plot.htmlReport(report, { title: label, subtitle: label, costs });
    expect(page).not.toContain('<img');
    expect(page).toContain('&#34;&#62;&#60;img src=x&#62;&#38;');
  });

  test('inherits the text colour, unless a theme paints its own', () => {
    expect(plot.rocChart(binary)).not.toMatch(/ color=|<rect|style/);
    expect(plot.rocChart(binary, { theme: 'dark' })).toMatch(/ color="#e6e9ef".*<rect[^>]* fill="#171b22"/);
  });

  test('refuses a report that lacks what it needs, and an unknown option', () => {
    expect(() => plot.rocChart(withClasses(3))).toThrow(/rocChart needs .*scores/);
    expect(() => plot.groupChart(withClasses(3))).toThrow(/groupChart needs .*groups/);
    expect(() => plot.confusionChart(binary, { normalise: true } as never)).toThrow('Did you mean "normalize"?');
  });
});

describe('the HTML report', () => {
  test('has the notes first, and refers to nothing outside itself', () => {
    const report = evaluate({ truth: [0, 1, 1], scores: [-3, 8, 2] });
    const page = plot.htmlReport(report);
    expect(page.match(/<h2>(.*?)<|<svg|<dl/)?.[1]).toBe('Notes');
    expect(page).not.toMatch(/<script|<link|\b(src|href)=|url\(|@import/);
  });

  test('is made of the sections that other pages can use', () => {
    for (const name of ['headline', 'summary', 'metrics', 'classes', 'matrix', 'groups'] as const) {
      expect(plot.htmlSection(binary, name)).not.toBe('');
      expect(plot.htmlReport(binary)).toContain(plot.htmlSection(binary, name));
    }
    expect(plot.htmlSection(withClasses(3), 'groups')).toBe('');
  });

  test('states what the numbers rest on', () => {
    const truth = Array.from({ length: 400 }, (_, row) => row % 2);
    const scores = truth.map((label, row) => 0.3 * label + ((row * 37) % 101) / 150 + 0.01);
    const [clusters, folds, site] = [50, 5, 3].map((count) => truth.map((_, row) => (row >> 1) % count));
    const options = { beta: 2, costs, prevalence: 0.1, calibration: true, intervals: { level: 0.9 } };
    const page = plot.htmlReport(evaluate({ truth, scores, clusters, folds, groups: { site } }, options), {
      gates: ['recall holds'],
    });
    const stated = [
      '50 clusters',
      '5 folds',
      'prevalence of 10%',
      '90% intervals',
      'F-beta (beta 2)',
      'Cost by threshold',
    ];
    for (const words of [...stated, '>ratio<', 'calibrationSlope', 'netBenefit', '<li>recall holds'])
      expect(page).toContain(words);
  });

  test('gives the IoU of each class of a mask, and their mean', () => {
    const page = plot.htmlReport(evaluate({ truth: [[0, 1, 2, 1]], predicted: [[0, 1, 1, 1]] }, { elementwise: true }));
    expect(page).toContain('IoU by class. 2 0.0000, 1 0.6667, 0 1.0000.');
    expect(page).toContain('<dt>Mean IoU</dt><dd>0.5556</dd>');
  });

  test('of wrong rows and slices keeps their cells as written', () => {
    const cell = '<b>`a`';
    const slice = { conditions: [{ feature: 'f', value: cell }], samples: 9, value: 0.4, rest: 0.9, adjustedPValue: 0 };
    const blocks = [
      ...mistakeSection([{ place: { line: 2 }, truth: 1, predicted: 0, kept: { text: cell } }]),
      ...sliceSection([{ ...slice, interval: [0.3, 0.5] }], { metric: 'accuracy', features: ['f'], samples: 90 }),
    ];
    expect(htmlPage(blocks, { title: 'Run' }).match(/&#60;b&#62;`a`/g)).toHaveLength(2);
  });

  test('shows a 0/0 as unknown in the summary', () => {
    const report = evaluate({ truth: [1, 0], predicted: [0, 0] });
    expect(plot.htmlSection(report, 'summary')).toContain('<dt>Precision</dt><dd>n/a</dd>');
  });
});

describe('a comparison', () => {
  const truth = Array.from({ length: 200 }, (_, row) => row % 2);
  const noisy = (noise: number) => ({
    scores: truth.map((label, row) => (1 - noise) * label + (noise * ((row * 37) % 101)) / 101),
  });
  const comparison = compare({ truth, models: { weak: noisy(0.9), '<b>strong': noisy(0.6) } }, { intervals: true });

  test('draws a curve for each model, and the best model first', () => {
    const charts = plot.chartsFor(comparison);
    expect(Object.keys(charts).join(' ')).toBe('models differences roc precisionRecall reliability');
    Object.values(charts).forEach(expectSound);
    expect(charts.roc.match(/<path/g)).toHaveLength(2);
    const [low, high] = comparison.models['<b>strong'].intervals?.rocAuc ?? [];
    expect(charts.models).toMatch(
      new RegExp(`model\\. &#60;b&#62;strong [.\\d]+ \\(${low?.toFixed(4)} to ${high?.toFixed(4)}`),
    );
  });

  test('says which way round a difference is', () => {
    const lead = comparison.models['<b>strong'].metrics.rocAuc - comparison.models.weak.metrics.rocAuc;
    expect(texts(plot.differenceChart(comparison))).toEqual(
      expect.arrayContaining(['&#60;b&#62;strong − weak', lead.toFixed(4)]),
    );
  });

  test.each(['rocAuc', 'logLoss'] as const)('draws each lead on %s as the positive number of the verdict', (metric) => {
    const three = compare({ truth, models: { weak: noisy(0.9), best: noisy(0.6), fair: noisy(0.8) } }, { metric });
    const lead = (name: string) =>
      Math.abs(three.models.best.metrics[metric] - three.models[name].metrics[metric]).toFixed(4);
    const row = (name: string) => [metric === 'rocAuc' ? `best − ${name}` : `${name} − best`, lead(name)];
    expect(texts(plot.differenceChart(three)).slice(-5)).toEqual([...row('fair'), ...row('weak'), 'Lead of best']);
    expect(plot.htmlSection(three, 'verdict')).toContain(`beats fair by ${lead('fair')}`);
  });

  test('is made of the sections that other pages can use', () => {
    for (const name of ['headline', 'verdict', 'models', 'thresholds', 'differences', 'changes'] as const) {
      expect(plot.htmlSection(comparison, name)).not.toBe('');
      expect(plot.htmlReport(comparison)).toContain(plot.htmlSection(comparison, name));
    }
    expect(() => plot.htmlSection(comparison, 'classes' as never)).toThrow(/verdict/);
  });

  test('has a page with its verdict, also where rows are too few for a test', () => {
    expect(plot.htmlReport(comparison)).toContain('&#60;b&#62;strong wins on rocAuc');
    const tiny = compare({ truth: [0, 1], models: { a: { scores: [2, 7] }, b: { predicted: [1, 1] } } });
    expect(plot.htmlReport(tiny)).toContain('Verdict');
    Object.values(plot.chartsFor(tiny)).forEach(expectSound);
  });
});
