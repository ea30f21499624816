// What only all the labels together can show: spellings and codings that would give a wrong answer without a word.

import { conventionalPositive, keyOf, type LabelKey } from '../columns/label.js';
import { AciertoError, show, showList } from '../errors.js';
import { IN_PREDICTED, IN_TRUTH } from '../tallies/classes.js';
import { labelsMet } from '../tallies/multilabel.js';
import { mergeSums } from '../tallies/summary.js';
import type { Tally } from '../tallies/tally.js';
import type { ReadingOptions } from './options.js';
import { confidenceAdvice, type Plan } from './plan.js';
import { foldLabel, spellsFraction, spellsList } from './spelling.js';

interface Met {
  truth: LabelKey[];
  predicted: LabelKey[];
}

function labelsIn({ labels, cells, form, sums }: Tally): Met {
  const met =
    form?.kind === 'multilabel'
      ? labelsMet(mergeSums(sums).table('byLabel').unsorted(), labels.keys.length)
      : new Uint8Array(labels.keys.length);
  const { a, b } = cells.unsorted();
  for (let at = 0; form?.kind !== 'multilabel' && at < a.length; at++) {
    met[a[at]] |= IN_TRUTH;
    met[b[at]] |= IN_PREDICTED;
  }
  return {
    truth: labels.keys.filter((_, id) => met[id] & IN_TRUTH),
    predicted: labels.keys.filter((_, id) => met[id] & IN_PREDICTED),
  };
}

const ambiguous = (message: string): AciertoError => new AciertoError('ambiguous-file', message);

/** With `atLeast`, only so many such fractions are a fault: the truth may yet show a few of them. */
export function checkFractions(tally: Tally, atLeast = 1, { truth, predicted } = labelsIn(tally)): void {
  const inTruth = new Set(truth);
  const strays = predicted.filter((label) => spellsFraction(label) && !inTruth.has(label));
  if (strays.length < atLeast || tally.labels.isDeclared) return;
  throw ambiguous(
    `The predictions hold fractions that the truth never has, such as ${showList(strays.sort().slice(0, 3))}. To evaluate probabilities, name that column with \`scores\`.`,
  );
}

function checkSimilar(labels: readonly LabelKey[]): void {
  const byFold = new Map<unknown, LabelKey>();
  for (const label of labels) {
    const fold = keyOf(foldLabel(label));
    const other = byFold.get(fold) ?? label;
    byFold.set(fold, label);
    if (other === label) continue;
    const [first, second] = [other, label].map(show).sort();
    throw ambiguous(
      `The labels ${first} and ${second} differ only by letter case, width or a final period. Count them as one with \`similarLabels: 'merge'\`, or as two with \`similarLabels: 'keep'\`.`,
    );
  }
}

function checkLists(labels: readonly LabelKey[]): void {
  // The first in order, so that the message does not depend on which thread met which.
  const [list] = labels.filter(spellsList).sort();
  if (list === undefined) return;
  throw ambiguous(
    `The label ${show(list)} looks like a list. If a row may have several labels, set \`multilabel\`; if each list is one class, list them all in \`labels\`.`,
  );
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
    `${sides} ${fault}. Write both the same way; or if these really are the classes, list them all in \`labels\`.`,
  );
}

/** Declared classes have settled all of this. */
export function checkLabels(tally: Tally, { similarLabels }: ReadingOptions): void {
  if (tally.labels.isDeclared || tally.cells.length === 0) return;
  const met = labelsIn(tally);
  checkFractions(tally, 1, met);
  const all = [...new Set([...met.truth, ...met.predicted])];
  checkLists(all);
  if (!similarLabels) checkSimilar(all);
  if (tally.form?.predicted && met.truth.length > 0 && met.predicted.length > 0) checkCodings(met);
}

/** A confidence in the top one of two labels is never below 0.5. */
export function checkGuessedScore({ scoreFacts, form }: Tally, { guessedScore, options }: Plan): void {
  if (
    guessedScore === undefined ||
    form?.width !== 1 ||
    options.logits ||
    !(scoreFacts.least >= 0.5 && scoreFacts.least <= scoreFacts.greatest && scoreFacts.greatest <= 1)
  )
    return;
  throw ambiguous(
    `Every value of column ${show(guessedScore)} lies between 0.5 and 1. ${confidenceAdvice(guessedScore)}`,
  );
}
