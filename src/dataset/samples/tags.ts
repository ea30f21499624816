// Whole entities in sequences of tags, by the rules of the CoNLL scorer, which cover BIO, IOB1 and BIOES.
//
// Each entity becomes a sample of (its true type, its predicted type), with NO_ENTITY for a side that has none with those
// very ends. Each token becomes a sample too, of (NO_ENTITY, NO_ENTITY) or (NO_ENTITY, WRONG_TAG), which gives the accuracy.

import type { Engine } from '../../engine/engine.js';
import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { isMissing, keyOf, NO_ENTITY, WRONG_TAG } from '../../label.js';
import type { Options } from '../../options/types.js';
import { ignoredLabels } from '../../options/types.js';
import { axisOf, encodeIds, withoutValidity } from '../axis.js';
import type { NamedColumn } from '../column.js';
import { flatColumn, isNested, placeOfValue, rowOfValue, startOfRow, valueAt } from '../column.js';
import { ValueDictionary } from '../encode-values.js';
import { mapRoles } from '../role-rows.js';
import type { Roles } from '../roles.js';
import { asOneLabel, checkLength } from '../roles.js';
import { checkSameLengths, flattened, repeatedFor } from './elements.js';
import type { Samples } from './samples.js';

/** A tag's prefix, as bits. Outside has neither. */
const [OPENS, CLOSES] = [1, 2];
const PREFIXES: Record<string, number | undefined> = {
  B: OPENS,
  I: 0,
  E: CLOSES,
  L: CLOSES,
  S: OPENS | CLOSES,
  U: OPENS | CLOSES,
};

/** The codes of the two hidden classes, and of tokens that are left out. */
const [NONE, WRONG, LEFT_OUT] = [0, 1, 2];

/** Each token's tag as   [ type | prefix ]   where the type is NONE outside an entity, and LEFT_OUT for padding. */
function readTags(engine: Engine, column: NamedColumn, types: ValueDictionary, options: Options): Int32Array {
  const ignored = ignoredLabels(options).map(keyOf);
  const flat = withoutValidity(engine, flattened(column));
  const tagOf = (value: unknown): number => {
    if (ignored.includes(keyOf(value)) || (isMissing(value) && options.missing === 'skip')) return LEFT_OUT << 2;
    if (value === 'O') return NONE;
    const [, prefix, type = prefix] = (typeof value === 'string' && /^([BIELSU])(?:[-_](.+))?$/s.exec(value)) || [];
    return prefix ? (types.codeOf(type === prefix ? 'entity' : type) << 2) | (PREFIXES[prefix] as number) : -1;
  };
  const tags = encodeIds(engine, axisOf(flat, tagOf));
  const at = tags.indexOf(-1);
  if (at < 0) return tags;
  const [value, place] = [valueAt(flat, at), placeOfValue(column, at)];
  if (isMissing(value))
    throw new AciertoError(
      'missing-value',
      'is missing.',
      say`Fill it in, or leave out such tokens with ${option('missing', 'skip')}.`,
      { place },
    );
  throw new AciertoError(
    'invalid-label',
    'which is not a tag such as O, B-PER or I-PER.',
    say`Give tags by their names, and leave out padding with ${option('ignore')}. To count each token alone, set ${option('elementwise')} and not ${option('spans')}.`,
    { place, value },
  );
}

/** Follows one side's tags, and says where the entity that each token closes began. */
class EntityReader {
  private start = -1;

  /** `next` is the tag after, or NONE at the sequence's end. -1 if no entity ends here. */
  read(token: number, tag: number, next: number): number {
    if (tag >> 2 <= LEFT_OUT) return -1;
    const start = this.start < 0 ? token : this.start;
    const ends = tag & CLOSES || next & OPENS || next >> 2 !== tag >> 2;
    this.start = ends ? -1 : start;
    return ends ? start : -1;
  }
}

export function fromTags(engine: Engine, roles: Roles, options: Options, rowsAreClusters: boolean): Samples {
  const { truth, predicted, ...others } = roles;
  if (!predicted || !isNested(truth) || !isNested(predicted)) {
    throw new AciertoError(
      'invalid-column',
      say`${option('spans')} needs a list of tags for each sequence, in the truth and in ${option('predicted')}.`,
    );
  }
  checkSameLengths(truth, predicted);
  mapRoles(others as Roles, (column) => {
    checkLength(truth, asOneLabel(column));
    return column;
  });
  const types = new ValueDictionary();
  for (const label of [NO_ENTITY, WRONG_TAG, null]) types.codeOf(label);
  const [ours, theirs] = [truth, predicted].map((column) => readTags(engine, column, types, options));

  // A token makes at most three samples: its own, and an entity on each side.
  const [actual, given, tokens] = [0, 1, 2].map(() => new Uint32Array(3 * ours.length));
  let count = 0;
  const add = (token: number, a: number, b: number): void => {
    actual[count] = a;
    given[count] = b;
    tokens[count++] = token;
  };
  const [trueEntities, givenEntities] = [new EntityReader(), new EntityReader()];
  for (let row = 0; row < truth.rows; row++) {
    const end = startOfRow(truth, row + 1);
    // Entities run on across padding, as across the later pieces of a word.
    const nextToken = (from: number): number => {
      let token = from;
      while (token < end && ours[token] >> 2 === LEFT_OUT) add(token++, LEFT_OUT, NONE);
      return token;
    };
    for (let token = nextToken(startOfRow(truth, row)), next = 0; token < end; token = next) {
      next = nextToken(token + 1);
      add(token, NONE, ours[token] === theirs[token] ? NONE : WRONG);
      const trueStart = trueEntities.read(token, ours[token], next < end ? ours[next] : NONE);
      const givenStart = givenEntities.read(token, theirs[token], next < end ? theirs[next] : NONE);
      if (trueStart >= 0) add(token, ours[token] >> 2, givenStart === trueStart ? theirs[token] >> 2 : NONE);
      if (givenStart >= 0 && givenStart !== trueStart) add(token, NONE, theirs[token] >> 2);
    }
  }

  const dictionary = types.values.with(LEFT_OUT, ignoredLabels(options)[0] ?? null);
  const columnOf = ({ argument }: NamedColumn, codes: Uint32Array): NamedColumn => ({
    argument,
    ...flatColumn(codes.slice(0, count), dictionary),
  });
  const rowOfSample = (): Uint32Array => tokens.slice(0, count).map((token) => rowOfValue(truth, token));
  return {
    roles: {
      ...repeatedFor(others, rowOfSample, rowsAreClusters),
      truth: columnOf(truth, actual),
      predicted: columnOf(predicted, given),
    },
    placeOf: (sample) => placeOfValue(truth, tokens[sample]),
  };
}
