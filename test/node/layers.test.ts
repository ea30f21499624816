import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { inProject } from '../support/command.js';

const LAYERS = [
  'errors',
  'label.js',
  'options',
  'engine',
  'dataset',
  'tally',
  'ranking',
  'metrics',
  'inference',
  'diagnosis',
  'report',
  'render',
  'api',
  'index.js',
  'parallel',
  'files',
  'plot',
  'node',
  'cli',
];
const layerOf = (path) => LAYERS.indexOf(path.split(sep)[0].replace(/\.ts$/, '.js'));

const imports = readdirSync(inProject('src'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) =>
    Array.from(
      readFileSync(inProject(`src/${path}`), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g),
      ([, target]) => ({ path, target }),
    ),
  );

test('imports run one way', () => {
  // The options name metrics, by a type alone.
  const isMetricName = ({ path, target }) => path === join('options', 'types.ts') && target.endsWith('catalogue.js');
  const local = imports.filter((found) => found.target.startsWith('.') && !isMetricName(found));
  expect(local.length).toBeGreaterThan(100);
  expect(
    local.filter(({ path, target }) => layerOf(path) < 0 || layerOf(join(dirname(path), target)) > layerOf(path)),
  ).toEqual([]);
});

test('only node/ and cli/ use Node', () => {
  const folders = imports.filter(({ target }) => target.startsWith('node:')).map(({ path }) => path.split(sep)[0]);
  expect([...new Set(folders)].sort()).toEqual(['cli', 'node']);
});
