import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));

/** Playwright's launch options: the browser that CHROMIUM names, else one on the PATH, else Playwright's own. */
export const chromium = {
  executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
  args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
};
