// What passes between a pool and its workers. A round is a numbered list of jobs, of which each thread takes the next.

/** The places in a round's counters: the next job to take, how many replies were sent, and 1 once it is called off. */
export const [NEXT, REPLIES, IS_STOPPED] = [0, 1, 2];

export interface Assignment {
  /** Which of the worker's tasks, and the plain data that it starts from. */
  task: string;
  input: unknown;
  count: number;
}

export type Order =
  | ({ kind: 'begin'; round: number; counters: Int32Array } & Assignment)
  /** Where memory is not shared, the pool takes each job for the worker that asks. */
  | { kind: 'ticket'; round: number; index: number };

export type Reply =
  | { kind: 'ask'; round: number }
  /** With no outcome, the job is left to the thread that merges. */
  | { kind: 'done'; round: number; index: number; outcome?: unknown }
  | { kind: 'failed'; round: number; reason: string };
