// A filter's conditions, from their text.

import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { ReadingOptions } from '../options.js';
import { listOf } from '../schema/names.js';
import { parseLabel, parseNumber, spellsFraction } from '../values/spelling.js';
import type { Measure } from './measures.js';
import { parseTime } from './times.js';

export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

export interface Condition {
  column: string;
  operator: Operator;
  /** Without any quotes. Empty for a missing value. */
  value: string;
  measure: Measure;
}

export const isEquality = ({ operator }: Pick<Condition, 'operator'>): boolean => operator === '=' || operator === '!=';

const FORM = /^(.*?)(==|!=|<>|<=|>=|=|<|>)(.*)$/s;
const SYNONYMS: Record<string, Operator> = { '==': '=', '<>': '!=' };
/** As in `a=1 and b=2`, `a=1,b=2` and `1<a<2`, whose rest would otherwise be taken for a value. */
const SECOND_CONDITION = /(\s(and|or)\s|[&|,;]).*[=<>]|^[\d.-]*\s*[=<>]/is;

function measureOf(value: string, isExact: boolean, isQuoted: boolean): Measure {
  if (!Number.isNaN(parseTime(value))) return 'time';
  const [label, number] = [parseLabel(value), parseNumber(value)];
  if (number === undefined || Number.isNaN(number) || typeof label === 'bigint' || typeof label === 'boolean')
    return 'text';
  // `007` and `1e3` may be codes.
  return !isExact || (!isQuoted && (typeof label === 'number' || spellsFraction(label))) ? 'number' : 'text';
}

function parseCondition(text: string): Condition {
  const refusal = (reason: string, advice = "Write it as in 'region=eu', 'amount>=100' or 'ts<2026-12-01'.") =>
    new AciertoError('invalid-option', say`${option('where')} ${show(text)} ${reason}.`, advice);
  const [, column, sign, written] = FORM.exec(text)?.map((part) => part.trim()) ?? [];
  if (!sign) throw refusal('has none of =, !=, <, <=, > and >=');
  if (!column) throw refusal('names no column');
  const quoted = /^"([^"]*)"$|^'([^']*)'$/.exec(written);
  if (!quoted && SECOND_CONDITION.test(written))
    throw refusal(
      'is not one condition',
      'Give each on its own, and all must hold. If the rest is one value, put it in double quotes.',
    );
  const [operator, value] = [SYNONYMS[sign] ?? sign, quoted?.[1] ?? quoted?.[2] ?? written];
  const measure = measureOf(value, isEquality({ operator }), !!quoted);
  if (measure === 'text' && !isEquality({ operator }) && /^$|^\d+[ ./,-]\d+([ ./,T:+-]\d+)*Z?$/.test(value))
    throw refusal('compares with neither a number nor a date');
  return { column, operator, value, measure };
}

export const conditionsOf = ({ where }: ReadingOptions): Condition[] => listOf(where).map(parseCondition);
