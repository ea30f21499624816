/** The report's style sheet. Every rule is under `.acierto`, so it can share a page. */
export const htmlStyle: string = `
.acierto {
  --page: #f5f6f8; --card: #fff; --ink: #1b2230; --muted: #5a6475; --line: #e1e4ea; --accent: #1b6cb5;
  --note: #fff9ea; --note-line: #ecd9a3;
  color-scheme: light dark; background: var(--page); color: var(--ink);
  font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: break-word;
}
@media screen and (prefers-color-scheme: dark) {
  .acierto {
    --page: #0f1217; --card: #171b22; --ink: #e6e9ef; --muted: #9ba5b5; --line: #2a303b; --accent: #6db3f2;
    --note: #211e14; --note-line: #4a4023;
  }
}
.acierto * { box-sizing: border-box; }
.acierto :is(h1, h2, p, ul, dl, dd, figure) { margin: 0; }
.acierto h1 { font-size: 26px; line-height: 1.25; font-weight: 650; letter-spacing: -0.02em; }
.acierto h2 { font-size: 15px; font-weight: 600; margin-bottom: 8px; }
.acierto code { font: 0.9em ui-monospace, monospace; }
.acierto :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.acierto .page { max-width: 1280px; margin: 0 auto; padding: clamp(20px, 4vw, 40px) clamp(12px, 3vw, 32px); }
.acierto .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; align-content: start; }
.acierto .headline, .acierto footer { color: var(--muted); }
.acierto header h1 { margin-bottom: 4px; }
.acierto footer { font-size: 13px; }
.acierto .card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 16px; min-width: 0; }
.acierto .card > .scroll + p { margin-top: 10px; color: var(--muted); font-size: 14px; }
.acierto .notes { background: var(--note); border-color: var(--note-line); }
.acierto .notes h2 { margin-bottom: 4px; }
.acierto .notes ul { padding-left: 18px; font-size: 14px; }
.acierto .tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 14px; }
.acierto .tiles .card { padding: 12px 16px; }
.acierto .tiles dt, .acierto .tiles .interval { color: var(--muted); font-size: 13px; font-weight: 400; letter-spacing: 0; }
.acierto .tiles dd { font-size: 24px; font-weight: 600; letter-spacing: -0.02em; font-variant-numeric: tabular-nums; }
.acierto .charts { display: flex; flex-wrap: wrap; gap: 14px; }
.acierto .charts > * { flex: 1 1 330px; }
/* Four left over make two rows of two, and not three and one. */
.acierto .charts > :is(:nth-child(3n + 1):nth-last-child(4), :nth-child(3n + 1):nth-last-child(4) ~ *) {
  flex-basis: max(330px, 45%);
}
.acierto .charts svg { display: block; width: 100%; max-width: 440px; height: auto; margin: 0 auto; overflow: visible; }
.acierto .scroll { overflow-x: auto; }
.acierto table { width: 100%; border-collapse: collapse; font-size: 14px; }
.acierto :is(th, td) { padding: 6px 0 6px 24px; text-align: right; white-space: nowrap; font-weight: 400; }
.acierto td:not(.words) { font-variant-numeric: tabular-nums; }
.acierto tr > :first-child { padding-left: 0; }
.acierto thead th { color: var(--muted); font-size: 13px; }
.acierto tbody tr { border-top: 1px solid var(--line); }
.acierto tbody th { font-weight: 500; max-width: 320px; overflow: hidden; text-overflow: ellipsis; }
.acierto .words { text-align: left; }
.acierto .metrics td.words { color: var(--muted); width: 65%; white-space: normal; }
@media (max-width: 600px) { .acierto .metrics .words:last-child { display: none; } }
@media print {
  .acierto { --page: #fff; color-scheme: light; font-size: 12px; }
  .acierto .page { padding: 0; }
  .acierto .stack { display: block; }
  .acierto .stack > * { margin-bottom: 12px; }
  .acierto .charts { display: grid; grid-template-columns: 1fr 1fr; }
  .acierto .tiles { grid-template-columns: repeat(3, 1fr); }
  .acierto :is(.card, tr) { break-inside: avoid; }
  .acierto .scroll { overflow: visible; }
  .acierto table, .acierto thead th { font-size: 11px; }
  .acierto :is(th, td) { padding: 3px 0 3px 10px; white-space: normal; }
}
`;
