import { render } from 'preact';
import { drop, fail } from './actions.js';
import { droppedFiles } from './dropped.js';
import { phaseOf, state, subscribe, update } from './state.js';
import { App } from './views/app.js';

function draw(): void {
  document.body.dataset.state = phaseOf(state);
  render(<App {...state} />, document.body);
}

document.ondragover = (event) => {
  event.preventDefault();
  if (!state.isDragging) update({ isDragging: true });
};
document.ondragleave = () => update({ isDragging: false });
document.ondrop = (event) => {
  event.preventDefault();
  update({ isDragging: false });
  if (event.dataTransfer?.files.length) droppedFiles(event.dataTransfer).then(drop, fail);
};

subscribe(draw);
draw();
