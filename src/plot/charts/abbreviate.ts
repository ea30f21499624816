// Fitting names into a chart, with no DOM to measure them.

/** An estimate at 12 px. East Asian scripts and emoji are a full square. */
export function textWidth(content: string): number {
  let width = 0;
  for (const letter of content) width += letter >= '\u2e80' ? 12.5 : /[A-Zmw@%…]/.test(letter) ? 8.8 : 6.7;
  return width;
}

/** The letters at these places, with an ellipsis for each stretch left out. */
function excerpt(letters: readonly string[], places: ReadonlySet<number>): string {
  let [text, next] = ['', 0];
  for (const place of [...places].sort((a, b) => a - b)) {
    text += (place > next ? '…' : '') + letters[place];
    next = place + 1;
  }
  return next < letters.length ? `${text}…` : text;
}

/** As many letters as fit, nearest first to the `forks` and to the two ends. The forks themselves always stay. */
function around(letters: readonly string[], forks: readonly number[], room: number): string {
  const whole = letters.join('');
  if (textWidth(whole) <= room) return whole;
  const exists = (place: number): boolean => place >= 0 && place < letters.length;
  const places = new Set(forks.filter(exists));
  for (let reach = 0; ; reach++) {
    const nearForks = forks.flatMap((fork) => [fork + reach + 1, fork - reach - 1]);
    // Names differ more often at the end, so it gets two letters for each one of the start.
    const nearest = [...nearForks, letters.length - 1 - 2 * reach, reach, letters.length - 2 - 2 * reach];
    for (const place of nearest.filter(exists)) {
      if (textWidth(excerpt(letters, new Set(places).add(place))) > room) return excerpt(letters, places);
      places.add(place);
    }
  }
}

/** Both ends of a text that is too long. */
export const shortened = (content: string, room: number): string => around(Array.from(content), [], room);

/** Names cut to `room`. Where two would read alike, each also keeps the place at which they part. */
export function abbreviations(names: readonly string[], room: number): string[] {
  const entries = names.map((name) => ({ name, letters: Array.from(name), forks: [] as number[] }));
  for (;;) {
    const shorts = entries.map(({ letters, forks }) => around(letters, forks, room));
    let isSettled = true;
    for (const [index, { name, letters, forks }] of entries.entries()) {
      const partings = entries
        .filter((other, at) => shorts[at] === shorts[index] && other.name !== name)
        .map((other) => letters.findIndex((letter, place) => letter !== other.letters[place]))
        .map((place) => (place < 0 ? letters.length : place))
        .filter((place) => !forks.includes(place));
      if (partings.length === 0) continue;
      forks.push(Math.min(...partings));
      isSettled = false;
    }
    if (isSettled) return shorts;
  }
}
