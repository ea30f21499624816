// Callers' values and counts, as messages quote them.

/** Text that cannot drive a terminal or reorder a line: control and direction characters become escapes. */
export function printable(text: string): string {
  return text.replace(
    /[^ -~\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A caller's value as a message quotes it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return printable(JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return 'a list';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

export function showList(values: readonly unknown[], most = 8): string {
  const shown = values.slice(0, most).map(show).join(', ');
  return values.length > most ? `${shown} and ${showCount(values.length - most)} more` : shown;
}

/** 1234567 as "1,234,567", without the start-up cost of `Intl`. */
export function showCount(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}
