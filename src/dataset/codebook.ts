import type { Engine } from '../engine/engine.js';
import { selectEngine } from '../engine/engine.js';
import type { Options } from '../options/types.js';
import { GroupDictionary } from './groups.js';
import { LabelDictionary } from './labels.js';
import type { Task } from './task.js';
import { checkSameTask } from './task.js';

/** What gives values their meaning. The datasets of one evaluation share it, so that their label and group ids agree. */
export class Codebook {
  readonly engine: Engine;
  labels: LabelDictionary;
  groups = new GroupDictionary([]);
  task: Task | undefined;
  private isProvisional = false;

  constructor(readonly options: Options) {
    this.engine = selectEngine(options.engine);
    this.labels = new LabelDictionary(options);
  }

  /** The same ids under other options, which must not bear on them. */
  withOptions(options: Options): Codebook {
    return Object.assign(new Codebook(options), this, { options });
  }

  /** A new codebook, which keeps only the classes of this one's score columns. */
  fork(options: Options): Codebook {
    const fork = new Codebook(options);
    if (this.labels.isDeclared && !fork.labels.isDeclared) fork.labels.declare(this.labels.keys);
    return fork;
  }

  /** The first task stands, and every later one must match it. */
  adopt(task: Task): Task {
    if (!this.task) this.groups = new GroupDictionary(task.groups);
    const known = this.task && (this.isProvisional ? { ...task, groups: this.task.groups } : this.task);
    if (known) checkSameTask(known, task);
    this.isProvisional = false;
    this.task = known ?? task;
    return this.task;
  }

  /** For when no row has counted yet. Rows that were all left out say nothing of the task or the labels, only of the groups. */
  unsettle(): void {
    this.isProvisional = !!this.task;
    if (this.isProvisional) this.labels = new LabelDictionary(this.options);
  }

  /** Returns a function that forgets whatever was learnt after this call. */
  checkpoint(): () => void {
    const { labels, groups, task } = this;
    const undos = [labels.checkpoint(), groups.checkpoint()];
    return () => {
      for (const undo of undos) undo();
      Object.assign(this, { labels, groups, task });
    };
  }
}
