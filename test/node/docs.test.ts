// Runs each ```js block of the docs as a script, against the built package, in a folder that holds examples/.
// A line that ends in `// => VALUE` is checked. A block fenced as ```js ignore is for browsers, and is not run.

import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { listMetrics } from '../../src/index.js';
import { OPTION_RULES } from '../../src/options/rules.js';

const read = (path) => readFileSync(path, 'utf8');
const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith('.md') && existsSync(path),
);

const examples = pages.flatMap((page) =>
  Array.from(read(page).matchAll(/^```js\n(.*?)^```/gms), ({ 1: code, index, input }) => ({
    page,
    code,
    line: input.slice(0, index).split('\n').length + 1,
  })),
);

/** `const name = EXPRESSION;`, `console.log(EXPRESSION);` or `EXPRESSION;`, and then the value shown. */
const SHOWN = /^(\s*(?:const|let) .+? = )?(?:\s*console\.log\((.+)\)|(.+?));?\s*\/\/ => (.+)$/;

function toScript({ page, code, line }) {
  const lines = code.split('\n').map((text, at) => {
    if (!text.includes('// =>')) return text;
    const [, declaration = '', logged, expression, shown] = text.match(SHOWN) ?? [];
    return `${declaration}checkShown(${logged ?? expression}, ${shown}, '${page}:${line + at}');`;
  });
  return `import { checkShown } from '${pathToFileURL('test/support/shown.js')}';\n${lines.join('\n')}`;
}

/** Resolves to what the script printed on standard error. Under build/, the name `acierto` is this package. */
async function run(example) {
  mkdirSync('build', { recursive: true });
  const cwd = mkdtempSync(resolve('build/example-'));
  try {
    symlinkSync(resolve('examples'), join(cwd, 'examples'), 'junction');
    writeFileSync(join(cwd, 'example.mjs'), toScript(example));
    return (await promisify(execFile)(process.execPath, ['example.mjs'], { cwd })).stderr;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test.each(examples)('the example at $page:$line', async (example) => expect(await run(example)).toBe(''));

test('an example that shows a wrong value fails', async () => {
  await expect(run({ page: 'page', line: 1, code: '({ f1: 2 / 3 }); // => { f1: 0.67 }' })).rejects.toThrow(
    'page:1 shows',
  );
});

describe('docs/api.md', () => {
  function tableUnder(heading) {
    const section = read('docs/api.md').split(`\n## ${heading}\n`)[1];
    const lines = section
      .match(/(^\|.*\n)+/m)[0]
      .trim()
      .split('\n')
      .slice(2);
    return lines.map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim().replaceAll('`', '')),
    );
  }
  const namesUnder = (heading) =>
    tableUnder(heading)
      .map(([name]) => name)
      .sort();

  test('lists the metrics of the catalogue', () => {
    const bound = (value) => String(value).replace('Infinity', '∞');
    const rows = listMetrics().map(({ name, needs, better, range, meaning }) => [
      name,
      needs,
      better,
      range.map(bound).join(' to '),
      meaning,
    ]);
    expect(tableUnder('Metrics')).toEqual(rows);
  });

  test('lists every option', () => expect(namesUnder('Options')).toEqual(Object.keys(OPTION_RULES).sort()));

  test('lists every error code', () => {
    const codes = read('src/errors/error.ts').match(/(?<=^ {2}\| ')[a-z-]+/gm);
    expect(namesUnder('Errors')).toEqual(codes.sort());
  });
});
