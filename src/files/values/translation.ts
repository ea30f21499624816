/** Applies a rule once for each entry of a dictionary, however many chunks share it. */
export class Translation<T> {
  private readonly ofDictionary = new WeakMap<readonly unknown[], T[]>();

  constructor(private readonly rule: (cell: unknown) => T) {}

  of(dictionary: readonly unknown[]): readonly T[] {
    const translated = this.ofDictionary.get(dictionary) ?? [];
    while (translated.length < dictionary.length) translated.push(this.rule(dictionary[translated.length]));
    this.ofDictionary.set(dictionary, translated);
    return translated;
  }
}
