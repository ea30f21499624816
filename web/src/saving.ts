import { toJson } from 'acierto';
import { htmlReport } from 'acierto/plot';
import { describeCondition } from './question.js';
import { whenIdle } from './state.js';
import type { Source } from './types.js';

export function nameOf(source: Source): string {
  if (!('files' in source)) return 'Sample: card payments';
  return source.folder ?? source.files.map(({ name }) => name).join(', ');
}

function download(source: Source, suffix: string, content: string): void {
  const stem = 'files' in source ? (source.folder ?? source.files[0].name.replace(/\.\w+(\.gz)?$/, '')) : 'sample';
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: `${stem}-${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves for the controls as they stand, and so waits for any work under way. */
export async function save(what: 'json' | 'html' | 'rows'): Promise<void> {
  const { source, data, answer, problem, cell } = await whenIdle();
  if (!source || !data || !answer || problem) return;
  const { question, result } = answer;
  const { filters } = question;
  if (what === 'rows') return download(source, 'rows.csv', await data.session.rows.csv(question, cell));
  if (what === 'json')
    return download(source, 'report.json', toJson({ ...result, ...(filters.length > 0 && { filters }) }));
  const subtitle = [nameOf(source), ...filters.map(describeCondition)].join('; ');
  download(source, 'report.html', htmlReport(result, { subtitle }));
}
