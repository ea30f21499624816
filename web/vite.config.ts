import { htmlStyle } from 'acierto/plot';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the built page be served from any folder.
  base: './',
  worker: { format: 'es' },
  plugins: [
    {
      name: 'report-style',
      transformIndexHtml: (html) => html.replace('<!-- htmlStyle -->', `<style>${htmlStyle}</style>`),
    },
  ],
});
