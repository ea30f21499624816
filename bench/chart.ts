// Draws docs/performance.svg from the table beside the peers in docs/performance.md: npx tsx bench/chart.ts

import { readFileSync, writeFileSync } from 'node:fs';
import { scaleLog } from 'd3-scale';

const section =
  readFileSync('docs/performance.md', 'utf8')
    .split('\n## ')
    .find((text) => text.startsWith('Beside the peers')) ?? '';
const rows = section
  .split('\n')
  .filter((line) => line.startsWith('| ') && line.includes('×'))
  .map((line) => {
    const [, name, , library, native] = line.split('|').map((cell) => cell.trim());
    const ratios = [library, native].map((cell) => Number(/([\d.,]+)×/.exec(cell)?.[1].replaceAll(',', '')));
    return { name, ratios };
  });

const [WIDTH, LEFT, TOP, STEP] = [760, 170, 64, 22];
const SERIES = [
  { name: 'the fastest library', colour: '#0072b2' },
  { name: 'hand-written NumPy or Numba', colour: '#d55e00' },
];
const x = scaleLog([0.1, 250], [LEFT, WIDTH - 20]);
const bottom = TOP + rows.length * STEP;
const text = (left: number, top: number, words: string, anchor = 'start'): string =>
  `<text x="${left.toFixed(1)}" y="${top}" text-anchor="${anchor}">${words}</text>`;
const dot = (left: number, top: number, series: number): string =>
  `<circle cx="${left.toFixed(1)}" cy="${top}" r="5" fill="${SERIES[series].colour}"/>`;

const grid = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200].flatMap((ratio) => [
  `<path d="M${x(ratio).toFixed(1)} ${TOP - 8}V${bottom}" stroke="${ratio === 1 ? '#444' : '#e4e4e4'}"/>`,
  text(x(ratio), bottom + 16, `${ratio}×`, 'middle'),
]);
const marks = rows.flatMap(({ name, ratios }, row) => {
  const top = TOP + row * STEP + 6;
  return [
    text(LEFT - 12, top + 4, name, 'end'),
    ...ratios.flatMap((ratio, series) => (ratio > 0 ? [dot(x(ratio), top, series)] : [])),
  ];
});
const legend = SERIES.flatMap(({ name }, series) => [
  dot(LEFT + 5 + 160 * series, 38, series),
  text(LEFT + 16 + 160 * series, 42, name),
]);
const title = "A peer's time over acierto's. Left of 1×, the peer is faster";

writeFileSync(
  'docs/performance.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#222">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
${[`<g font-weight="600">${text(LEFT, 20, title)}</g>`, ...legend, ...grid, ...marks].join('\n')}
</svg>
`,
);
