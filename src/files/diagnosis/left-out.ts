import { showLocation } from '../../errors/error.js';
import { plural } from '../../report/format.js';
import { noteOf } from '../../report/note.js';
import type { Note } from '../../report/types.js';
import type { Provenance } from '../../tally/provenance.js';

/** The rows that were not searched: `skipped` ones, and those that could not be read. */
export function notesOnLeftOut(skipped: number, { badRows }: Provenance): Note[] {
  const notes: Note[] = [];
  if (skipped > 0)
    notes.push(noteOf('skipped-rows', `Left out ${plural(skipped, 'row')} with an ignored or missing value.`));
  if (badRows) {
    const first = showLocation(badRows.locations[0]);
    notes.push(
      noteOf('bad-rows', `Passed over ${plural(badRows.count, 'row')} that could not be read, first at ${first}.`),
    );
  }
  return notes;
}
