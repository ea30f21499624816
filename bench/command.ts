// What the benchmarks of the command share.

import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));

/** Node's arguments that make it print its peak memory in KiB on standard error, as it ends. */
export const TELL_MEMORY = [
  '--import',
  `data:text/javascript,import {writeSync} from "node:fs"; process.on("exit", () => writeSync(2, String(process.resourceUsage().maxRSS)))`,
];

export const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`;
