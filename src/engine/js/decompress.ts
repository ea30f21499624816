export function decodeLz4(input: Uint8Array, output: Uint8Array, start: number): number {
  let [at, to] = [0, start];
  const extended = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15; more && at < input.length; more = input[at++] === 255) length += input[at];
    return length;
  };
  while (at < input.length) {
    const token = input[at++];
    const literals = extended(token >> 4);
    if (at + literals > input.length || to + literals > output.length) return -1;
    for (const stop = to + literals; to < stop; ) output[to++] = input[at++];
    if (at === input.length) return to - start;

    const distance = input[at++] | (input[at++] << 8);
    const stop = to + extended(token & 15) + 4;
    if (distance === 0 || distance > to || stop > output.length) return -1;
    for (; to < stop; to++) output[to] = output[to - distance];
  }
  return -1;
}
