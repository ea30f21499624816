import { htmlStyle } from 'acierto/plot';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the built page be served from any folder.
  base: './',
  worker: { format: 'es' },
  // Only workers import the format libraries. Found late, they would make the dev server reload the page.
  optimizeDeps: { entries: ['index.html', 'src/workers/*.ts'] },
  plugins: [
    {
      name: 'report-style',
      transformIndexHtml: (html) => html.replace('<!-- htmlStyle -->', `<style>${htmlStyle}</style>`),
    },
  ],
});
