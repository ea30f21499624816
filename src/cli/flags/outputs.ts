// The flags for what models put out: tensors, tags, refusals, rankings, other spellings and saved matrices.

import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { fileError } from '../../files/io/source.js';
import { onPath } from '../../node/paths.js';
import { isRecord } from '../../options/check.js';
import type { FlagGroup } from '../command.js';
import { number, once } from './values.js';

/** The last `=` divides the two, since the first may be a model's own words. */
function respelling(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, from, to] = /^(.*)=([^=]*)$/s.exec(text) ?? [];
  if (from === undefined) throw new InvalidArgumentError('Give it as FROM=TO, such as Tie=0.');
  if (Object.hasOwn(earlier, from)) throw new InvalidArgumentError('Respell each label once.');
  return { ...earlier, [from]: to };
}

function namesInJson(text: string, path: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? (value.id2label ?? value) : value;
  } catch {
    // Lines may start with a bracket too, as [PAD] does.
    if (/\.json$/i.test(path)) throw fileError({ name: path }, 'this is not valid JSON.', 'Mend it.');
    return undefined;
  }
}

/** A name a line, a JSON list, or an `id2label` object, alone or in a model's config.json. */
function namesIn(path: string): unknown {
  const text = new TextDecoder().decode(onPath(path, () => readFileSync(path)));
  const listed = /^\s*[[{]/.test(text) ? namesInJson(text, path) : undefined;
  if (listed) return listed;
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  if (!lines.includes('')) return lines;
  throw fileError({ name: path }, 'this line is empty.', 'Give each class a name, a line each.', lines.indexOf('') + 1);
}

export const modelOutputFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Outputs:')
    .option('--elementwise', 'each element of a tensor or a list is a sample: pixels, tokens')
    .option('--class-axis <axis>', "the scores' axis of classes, from 0, where the shapes do not show it", number)
    .option('--spans <scheme>', 'bio: count whole entities in sequences of tags')
    .option('--abstain', 'a prediction that is missing, or is no class, is a miss')
    .option('--ranked <column>', 'lists of labels, best first', once(String))
    .option('--score-labels <column>', "lists that name each row's scores; none if no column does", once(String))
    .option('--map <from=to>', 'respell a label, as in Tie=0; repeatable', respelling)
    .option('--names <file>', 'name the classes 0, 1, ...: lines of text, a JSON list or id2label', once(namesIn));

export const matrixFlag: FlagGroup = (parser) =>
  parser
    .optionsGroup('Outputs:')
    .option('--matrix <file>', 'start from a saved confusion matrix, with truth in rows', once(String));
