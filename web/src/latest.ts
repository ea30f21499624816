/**
 * Runs one `job` at a time. Calls made meanwhile share one further run, so a fast slider builds no queue.
 * A call resolves once a run that began after it has ended.
 */
export function latest(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isWanted = false;
  const drain = async (): Promise<void> => {
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= drain();
    return running;
  };
}
