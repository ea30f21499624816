import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** Serves a folder's files as they are, on a free port. */
export async function serve(folder: string, headers: Record<string, string> = {}): Promise<Site> {
  const server = await preview({
    configFile: false,
    logLevel: 'error',
    appType: 'mpa',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  return { url: server.resolvedUrls?.local[0] as string, close: () => server.close() };
}

/** Builds a Vite project for production, and serves the result. */
export async function serveBuild(root: string): Promise<Site> {
  const outDir = mkdtempSync(join(tmpdir(), 'acierto-site-'));
  await build({ root, logLevel: 'error', build: { outDir, emptyOutDir: true } });
  const { url, close } = await serve(outDir);
  return { url, close: () => close().finally(() => rmSync(outDir, { recursive: true })) };
}
