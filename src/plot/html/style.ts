/** The report's style sheet. Every rule is under `.acierto`, so it can share a page. */
export const htmlStyle: string = `
.acierto {
  --page: #f5f6f8; --card: #fff; --ink: #1b2230; --muted: #5a6475; --line: #e1e4ea; --accent: #1b6cb5;
  --note: #fff9ea; --note-line: #ecd9a3; --more: #1b223055;
  color-scheme: light dark; background: var(--page); color: var(--ink);
  font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: break-word;
}
@media screen and (prefers-color-scheme: dark) {
  .acierto {
    --page: #0f1217; --card: #171b22; --ink: #e6e9ef; --muted: #9ba5b5; --line: #2a303b; --accent: #6db3f2;
    --note: #211e14; --note-line: #4a4023; --more: #e6e9ef55;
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
.acierto .verdict { border-left: 4px solid var(--accent); }
.acierto .card > p + :is(p, ul, .scroll) { margin-top: 8px; }
.acierto .card > ul { padding-left: 18px; }
.acierto .notes h2 { margin-bottom: 4px; }
.acierto .notes ul { font-size: 14px; }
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
/* A shadow marks each side that has more columns. Covers that scroll with the table hide it at the ends. */
.acierto .scroll {
  overflow-x: auto;
  background:
    linear-gradient(to right, var(--card) 50%, transparent) left / 56px 100% no-repeat local,
    linear-gradient(to left, var(--card) 50%, transparent) right / 56px 100% no-repeat local,
    linear-gradient(to right, var(--more), transparent) left / 22px 100% no-repeat scroll,
    linear-gradient(to left, var(--more), transparent) right / 22px 100% no-repeat scroll;
}
.acierto table { width: 100%; border-collapse: collapse; font-size: 14px; }
.acierto :is(th, td) { padding: 6px 0 6px 24px; text-align: right; white-space: nowrap; font-weight: 400; }
.acierto td:not(.words) { font-variant-numeric: tabular-nums; }
.acierto tr > :first-child { padding-left: 0; }
.acierto thead th { color: var(--muted); font-size: 13px; }
.acierto tbody tr { border-top: 1px solid var(--line); }
.acierto tbody th { font-weight: 500; }
.acierto .long { white-space: normal; overflow-wrap: anywhere; min-width: 260px; }
.acierto .wide thead th { white-space: normal; max-width: 11em; }
.acierto .words { text-align: left; }
.acierto .metrics td.words { color: var(--muted); width: 65%; }
@media print {
  .acierto { --page: #fff; color-scheme: light; font-size: 12px; }
  .acierto .page { padding: 0; }
  .acierto .stack { display: block; }
  .acierto .stack > * + * { margin-top: 12px; }
  .acierto footer { display: none; }
  .acierto .charts { display: grid; grid-template-columns: 1fr 1fr; }
  .acierto .tiles { grid-template-columns: repeat(3, 1fr); }
  .acierto :is(.card, tr) { break-inside: avoid; }
  .acierto .card:has(tr:nth-child(13)) { break-inside: auto; }
  .acierto .card:has(table) { border: 0; border-radius: 0; padding: 6px 0; }
  .acierto h2 { break-after: avoid; }
  .acierto tbody tr:nth-last-child(-n + 3), .acierto .scroll + p { break-before: avoid; }
  /* Paper does not scroll, so names break anywhere, and many columns are set small. Numbers stay whole. */
  .acierto .scroll { overflow: visible; background: none; }
  .acierto table, .acierto thead th { font-size: 11px; }
  .acierto :is(th, td) { padding: 3px 0 3px 10px; }
  .acierto :is(th, .words, .long) { white-space: normal; overflow-wrap: anywhere; min-width: 4em; }
  .acierto .metrics tbody th { white-space: nowrap; }
  .acierto .wide :is(th, td) { font-size: 8px; }
  .acierto .wide tr > * + * { padding-left: 4px; }
}
`;
