// The rows behind a cell of the matrix.

import { fail } from '../actions.js';
import { reportOf } from '../question.js';
import { save } from '../saving.js';
import { update } from '../state.js';
import type { Cell } from '../types.js';
import type { ToolProps } from './tools.js';
import { Menu, Reply, Table } from './widgets.js';

const SHOWN_ROWS = 100;
const MOST_LISTED_CLASSES = 1000;

export function showRows(cell: Cell): void {
  update({ tool: 'rows', cell });
  const tool = document.getElementById('tool');
  tool?.focus({ preventScroll: true });
  tool?.scrollIntoView({ block: 'start' });
}

const modelItems = ({ data }: ToolProps) => data.prepared.models.map(({ name }) => [name, name] as const);

export function ModelMenu(props: ToolProps) {
  const [{ cell }, items] = [props, modelItems(props)];
  if (items.length === 1) return null;
  return (
    <Menu
      label="Model"
      value={cell.model}
      items={items}
      onChange={(model) => update({ cell: { ...cell, model, rightIn: undefined } })}
    />
  );
}

export function Rows(props: ToolProps) {
  const { data, answer, cell } = props;
  const model = cell.model ?? data.prepared.models[0].name;
  const labels = reportOf(answer.result, model).labels.slice(0, MOST_LISTED_CLASSES);
  const others = modelItems(props).filter(([name]) => name !== model);
  const menu = (label: string, name: keyof Cell, items: (readonly [unknown, string])[]) => (
    <Menu
      label={label}
      value={cell[name]}
      items={[[undefined, 'Any'], ...items]}
      onChange={(value) => update({ cell: { ...cell, [name]: value } })}
    />
  );
  const classes = labels.map((label) => [label, String(label)] as const);
  const isRight = cell.truth !== undefined && cell.truth === cell.predicted;
  return (
    <>
      <div class="fields">
        <ModelMenu {...props} />
        {menu('True class', 'truth', classes)}
        {menu('Predicted class', 'predicted', classes)}
        {others.length > 0 && menu('Right in', 'rightIn', others)}
        <button type="button" onClick={() => save('rows').catch(fail)}>
          Save all as CSV
        </button>
      </div>
      <Reply request={() => data.session.rows.list(answer.question, cell, SHOWN_ROWS)} inputs={[answer, cell]}>
        {({ header, rows }) => (
          <>
            <p class="hint">
              {rows.length === SHOWN_ROWS ? `The first ${SHOWN_ROWS}` : rows.length} {isRight ? 'right' : 'wrong'}{' '}
              {rows.length === 1 ? 'row' : 'rows'},{' '}
              {isRight || !header.includes('score') ? 'in the order of the data' : 'surest mistakes first'}.
            </p>
            <Table label="Rows found" header={header}>
              {rows.map((row) => (
                <tr key={row[0]}>
                  {row.map((value, column) => (
                    <td key={column}>{String(value)}</td>
                  ))}
                </tr>
              ))}
            </Table>
          </>
        )}
      </Reply>
    </>
  );
}
