// What only all the labels together can show: spellings and codings that would give a wrong answer without a word.

import type { Codebook } from '../../dataset/codebook.js';
import type { Extent } from '../../engine/types.js';
import { AciertoError } from '../../errors/error.js';
import { show, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { compareKeys, conventionalPositive, keyOf, type LabelKey } from '../../label.js';
import type { Options } from '../../options/types.js';
import { isMultilabel } from '../../options/types.js';
import { IN_PREDICTED, IN_TRUTH } from '../../tally/classes.js';
import { maySplitAtSpaces } from '../schema/findings.js';
import { confidenceAdvice, type Plan } from '../schema/plan.js';
import { spellsList } from './list-spelling.js';
import { similarLabels } from './similar.js';
import { foldLabel, spellsFraction } from './spelling.js';

interface Met {
  truth: LabelKey[];
  predicted: LabelKey[];
}

/** `met` says for each label id where it was met. */
function labelsIn({ labels }: Codebook, met: readonly number[]): Met {
  const metIn = (side: number): LabelKey[] =>
    labels.keys.filter((key, id) => met[id] & side && !labels.hidden.includes(key));
  return { truth: metIn(IN_TRUTH), predicted: metIn(IN_PREDICTED) };
}

const ambiguous = (reason: Wording, advice: Wording): AciertoError =>
  new AciertoError('ambiguous-file', reason, advice);

/** With `atLeast`, only so many such fractions are a fault: the truth may yet show a few of them. */
export function checkFractions(codebook: Codebook, met: readonly number[], atLeast = 1): void {
  const { truth, predicted } = labelsIn(codebook, met);
  const inTruth = new Set(truth);
  const strays = predicted.filter((label) => spellsFraction(label) && !inTruth.has(label));
  if (strays.length < atLeast || codebook.labels.isDeclared || codebook.options.abstain) return;
  throw ambiguous(
    `The predictions hold fractions that the truth never has, such as ${showList(strays.sort().slice(0, 3))}.`,
    say`To evaluate probabilities, name that column with ${option('scores')}.`,
  );
}

/** `kind` says what the values are, as in "labels". */
export function checkSimilar(labels: Iterable<LabelKey>, kind: string): void {
  const byFold = new Map<unknown, LabelKey>();
  for (const label of labels) {
    const fold = keyOf(foldLabel(label));
    const other = byFold.get(fold) ?? label;
    byFold.set(fold, label);
    if (other !== label) throw similarLabels(other, label, kind);
  }
}

function checkLists(labels: readonly LabelKey[]): void {
  // The first in order, so that the message does not depend on which thread met which.
  const [list] = labels.filter(spellsList).sort();
  if (list === undefined) return;
  throw ambiguous(
    `The label ${show(list)} looks like a list.`,
    say`If each element is a sample, set ${option('elementwise')}, or for entity tags ${option('spans', 'bio')}. If a row may have several labels, set ${option('multilabel')}; if each list is one class, list them all in ${option('labels')}.`,
  );
}

/** Kaggle writes lists as `haze road`. Taken whole, such cells are labels that have words in common. */
function checkSpaces(labels: readonly LabelKey[]): void {
  const labelWith = new Map<string, string>();
  for (const label of labels.map(String).sort()) {
    for (const word of label.split(/\s+/)) {
      const other = labelWith.get(word) ?? label;
      labelWith.set(word, label);
      if (other === label) continue;
      throw ambiguous(
        `The cells ${show(other)} and ${show(label)} may each be one label, or a list with spaces between labels.`,
        say`If spaces separate labels, set ${option('listSeparator', 'space')}; if each cell is one label, set ${option('listSeparator', 'none')}.`,
      );
    }
  }
}

function checkCodings({ truth, predicted }: Met): void {
  const [inTruth, all] = [new Set(truth), [...new Set([...truth, ...predicted])]];
  const isCoded = (labels: LabelKey[], negative: number): boolean =>
    labels.includes(negative) && labels.every((label) => label === negative || label === 1);
  const clash = (isCoded(truth, -1) && isCoded(predicted, 0)) || (isCoded(truth, 0) && isCoded(predicted, -1));
  const areApart = !predicted.some((label) => inTruth.has(label)) && conventionalPositive(all) < 0;
  if (!clash && !areApart) return;
  const fault = clash ? 'write the negative class differently' : 'have no label in common';
  const sides = `The truth (${showList(truth.sort(), 5)}) and the predictions (${showList(predicted.sort(), 5)})`;
  throw ambiguous(
    `${sides} ${fault}.`,
    say`Write both the same way; or if these really are the classes, list them all in ${option('labels')}.`,
  );
}

function checkGroups({ groups }: Codebook): void {
  const rows = Array.from({ length: groups.size }, (_, group) => groups.valuesOf(group));
  for (const [index, name] of groups.names.entries())
    checkSimilar(new Set(rows.flatMap((values) => keyOf(values[index]) ?? [])), `${show(name)} groups`);
}

/** Truth that counts from 1 would otherwise take each name from its neighbour. */
function checkNamed(truth: readonly LabelKey[], { names, spans }: Options): void {
  const [unnamed] = truth
    .filter((key) => typeof key === 'number' && names && !spans && !(key in names))
    .sort(compareKeys);
  if (unnamed === undefined) return;
  throw ambiguous(
    `The truth has a class ${show(unnamed)}, which has no name.`,
    say`Give each class a name in ${option('names')}, where a list counts from 0; or leave out those rows with ${option('ignore')}.`,
  );
}

export function checkLabels(codebook: Codebook, metById: readonly number[], { reading, findings }: Plan): void {
  if (!reading.similarLabels) checkGroups(codebook);
  const { labels, options } = codebook;
  const met = labelsIn(codebook, metById);
  checkNamed(met.truth, options);
  // Declared classes have settled the rest.
  if (labels.isDeclared) return;
  checkFractions(codebook, metById);
  // An answer that is no class may be anything, unless it is all but a class.
  const shown = (key: LabelKey): LabelKey => keyOf(labels.labelOf(key)) as LabelKey;
  const folds = new Set(options.abstain ? met.truth.map((key) => keyOf(foldLabel(shown(key)))) : []);
  const answers = met.predicted.filter((key) => !options.abstain || folds.has(keyOf(foldLabel(shown(key)))));
  const all = [...new Set([...met.truth, ...answers])];
  checkLists(all);
  if (isMultilabel(options) && maySplitAtSpaces(findings)) checkSpaces(all.map(shown));
  if (!reading.similarLabels) checkSimilar(all.map(shown), 'labels');
  if (options.abstain || options.spans) return;
  if (codebook.task?.predicted && met.truth.length > 0 && met.predicted.length > 0) checkCodings(met);
}

/** A confidence in the top one of two labels is never below 0.5. */
export function checkGuessedScore({ task }: Codebook, scores: Extent, { guessedScore, options }: Plan): void {
  if (
    guessedScore === undefined ||
    task?.width !== 1 ||
    options.logits ||
    !(scores.least >= 0.5 && scores.least <= scores.greatest && scores.greatest <= 1)
  )
    return;
  throw ambiguous(
    `Every value of column ${show(guessedScore)} lies between 0.5 and 1.`,
    say`${confidenceAdvice(guessedScore)}`,
  );
}
