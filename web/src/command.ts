// The command that gives the page's result, with a gate that the result passes.

import { type Condition, listMetrics, type MetricName } from 'acierto';
import { controls, flagOf, holdsColumns } from './controls.js';
import { pricesOf, reportOf, thresholdOf } from './question.js';
import type { Answer, Data } from './state.js';
import { type Choices, type Result, ROLES, type Source } from './types.js';

type Flag = [name: string, value?: unknown];

/** As a POSIX shell reads it. */
const quoted = (word: string): string => (/^[\w./:,=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Several columns of one file are written `run.csv:a,b`. */
const joined = ([first, ...others]: string[], isSeparate: boolean): string =>
  [first, ...others.map((name) => (isSeparate ? name.slice(name.indexOf(':') + 1) : name))].join(',');

function roleFlags({ prepared: { roles, models }, outline: { isSeparate }, choices }: Data): Flag[] {
  return ROLES.flatMap((role): Flag[] => {
    if (role === 'by') return (roles.by ?? []).map((name) => ['--by', name]);
    const lists =
      role === 'predicted' || role === 'scores'
        ? models.map((model) => model.roles[role])
        : [roles[role] ?? choices[role]];
    return lists.flatMap((names): Flag[] => (names?.length ? [[flagOf(role), joined(names, isSeparate)]] : []));
  });
}

function choiceFlags(choices: Choices): Flag[] {
  return controls.flatMap(([name, control]): Flag[] => {
    const value = choices[name];
    if (value === undefined || control.flag === false) return [];
    if (name === 'id') return (value as string[]).map((column) => ['--id', column]);
    if (holdsColumns(control)) return [];
    if (value === false) return [[`--no-${name}`]];
    return [control.kind === 'flag' || value === true ? [flagOf(name)] : [flagOf(name), value]];
  });
}

function whereFlags(condition: Condition): Flag[] {
  const { feature } = condition;
  if ('value' in condition)
    return [['--where', `${feature}=${String(condition.value ?? '').replace(/^.*[=<>!].*$/s, '"$&"')}`]];
  const ends = Object.entries({ '>=': condition.from, '<': condition.to }).filter(([, end]) => Number.isFinite(end));
  return ends.map(([sign, end]) => ['--where', feature + sign + end]);
}

/** A gate holds a threshold fixed. Only with folds is tuning part of what is judged. */
function thresholdFlags({ prepared }: Data, { question, result }: Answer): Flag[] {
  const names = Object.keys(prepared.scales);
  if (names.length === 0) return [];
  const goal = thresholdOf(question, prepared, names[0]);
  if (typeof goal === 'object' && prepared.roles.folds && question.filters.length === 0)
    return [['--tune', goal.maximize ?? 'cost']];
  const cuts = names.flatMap((name) => {
    const { threshold } = reportOf(result, name);
    return threshold === undefined ? [] : ['models' in result ? `${name}=${threshold}` : threshold];
  });
  return cuts.length > 0 ? [['--threshold', cuts]] : [];
}

function gateFlags(result: Result): Flag[] {
  if ('models' in result) {
    const { metric, winner } = result.verdict;
    if (!metric) return [];
    const names = Object.keys(result.models);
    const isLoss = listMetrics().some(({ name, better }) => name === metric && better === 'lower');
    const sign = isLoss ? 1 : -1;
    const loss = (name: string): number => sign * (result.models[name].metrics[metric as MetricName] ?? 0);
    const [worst] = names.filter((name) => name !== winner).sort((a, b) => loss(b) - loss(a));
    return [
      ['--metric', metric],
      ['--baseline', worst],
      ['--require', `change.${metric}${isLoss ? '<=' : '>='}0`],
    ];
  }
  const { metrics, undefinedMetrics = [] } = result;
  const metric = (['fBeta', 'f1', 'macroF1', 'rocAuc', 'accuracy'] as const).find(
    (name) => Number.isFinite(metrics[name]) && !undefinedMetrics.includes(name),
  );
  return metric ? [['--require', `${metric}>=${Math.floor((metrics[metric] as number) * 100) / 100}`]] : [];
}

export function commandFor(source: Source, data: Data, answer: Answer): string {
  const { beta, costs } = pricesOf(answer.question, data.prepared);
  const { positive = data.choices.positive } = reportOf(answer.result, data.prepared.models[0].name);
  const paths =
    'files' in source ? (source.folder?.split(', ') ?? source.files.map(({ name }) => name)) : ['payments.csv'];
  const flags: Flag[] = [
    ...roleFlags(data),
    ...choiceFlags({ ...data.choices, positive }),
    ...answer.question.filters.flatMap(whereFlags),
    ...thresholdFlags(data, answer),
    ...(beta === undefined ? [] : [['--beta', beta] as Flag]),
    ...(costs ? [['--costs', `fp=${costs.fp},fn=${costs.fn}`] as Flag] : []),
    ...gateFlags(answer.result),
  ];
  return [
    'npx acierto',
    ...('models' in answer.result ? ['compare'] : []),
    ...(data.outline.isSeparate ? [] : paths.map((path) => quoted(path.replace(/^-/, './-')))),
    ...flags.map(([name, value]) => (value === undefined ? name : `${name} ${quoted(String(value))}`)),
  ].join(' ');
}
