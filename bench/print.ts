// The benchmarks print Markdown tables.

const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: value < 100 ? 2 : 3 });

export function showTime(ms: number | undefined): string {
  if (ms === undefined) return '';
  return ms < 0.1 ? `${figure(1000 * ms)} µs` : ms < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`;
}

export const showRatio = (ratio: number): string => `${ratio < 10 ? ratio.toFixed(2) : figure(ratio)}×`;

export const printRow = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);

export const PEER_TITLES = ['Workload', 'acierto', 'Fastest library', 'Hand-written code'];

/** A row under `PEER_TITLES`. Of each kind of peer the fastest is shown, with its time over ours. */
export function besidePeers(title: string, ms: number, peers: Record<string, number>): string[] {
  const ranked = Object.entries(peers).sort((a, b) => a[1] - b[1]);
  const cells = [false, true].map((byHand) => {
    const peer = ranked.find(([name]) => name.endsWith(', by hand') === byHand);
    return peer ? `${peer[0].replace(', by hand', '')} ${showRatio(peer[1] / ms)}` : '';
  });
  return [title, showTime(ms), ...cells];
}

/** The first column names the row, and the others are figures. */
export function printHeader(...titles: string[]): void {
  console.log();
  printRow(...titles);
  printRow(...titles.map((_, column) => (column === 0 ? '---' : '--:')));
}
