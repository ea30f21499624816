import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { Label } from '../../label.js';

/** `kind` says what the values are, as in "labels". */
export function similarLabels(one: Label, other: Label, kind: string): AciertoError {
  const [first, second] = [one, other].map(show).sort();
  return new AciertoError(
    'ambiguous-file',
    `The ${kind} ${first} and ${second} differ only by letter case, width or a final period.`,
    say`Count them as one with ${option('similarLabels', 'merge')}, or as two with ${option('similarLabels', 'keep')}.`,
  );
}
