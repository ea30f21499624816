"""Evaluate a Spark DataFrame with acierto: each partition becomes a saved state, and the states merge in a tree."""

import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
from pyspark.sql import functions

ROLES = ("truth", "predicted", "scores", "confidence", "weights", "by")
REPEATED = ("by", "subject_to")
# These bear on the report and not on the counts, so they go to the last merge.
REPORTING = ("intervals", "level", "resamples", "seed")


def evaluate(frame, *, truth, command=("acierto",), depth=2, **options):
    """Return acierto's report on `frame`, as a dict.

    Options are the command's flags with underscores: scores="p", by=["region"], binned=True, costs="fp=1,fn=20".
    `command` starts acierto on the executors and on the driver. `depth` is that of the merging tree.
    """
    options = {"truth": truth, **options}
    names = [name for role in ROLES for name in _as_list(options.get(role) or [])]
    columns = [functions.col(f"`{name.replace('`', '``')}`") for name in dict.fromkeys(names)]
    counting = _flags({name: value for name, value in options.items() if name not in REPORTING})
    reporting = _flags({name: value for name, value in options.items() if name in REPORTING})
    if options.get("similar_labels") == "keep":
        reporting.append("--similar-labels=keep")

    # A task's state is its output, so Spark keeps one for each partition however often a task is tried.
    def count(batches):
        first = next(batches, None)
        if first is not None:
            state = _saving([*command, "-", *counting], lambda pipe: _send(first, batches, pipe))
            yield pa.RecordBatch.from_pydict({"state": pa.array([state], pa.binary())})

    def merge(*states):
        with tempfile.TemporaryDirectory() as folder:
            return _saving([*command, "merge", *_write(states, folder)])

    states = frame.select(columns).mapInArrow(count, "state binary").rdd.map(lambda row: bytes(row.state))
    with tempfile.TemporaryDirectory() as folder:
        paths = _write([states.treeReduce(merge, depth)], folder)
        return json.loads(_run([*command, "merge", *paths, "--json", *reporting]))


def _as_list(value):
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _flags(options):
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False:
            items = [str(item) for item in _as_list(value)]
            flags += [f"{flag}={text}" for text in (items if name in REPEATED else [",".join(items)])]
    return flags


def _send(first, rest, pipe):
    with pa.ipc.new_stream(pipe, first.schema) as writer:
        writer.write_batch(first)
        for batch in rest:
            writer.write_batch(batch)


def _write(states, folder):
    paths = [Path(folder, f"{index}.state") for index in range(len(states))]
    for path, state in zip(paths, states):
        path.write_bytes(state)
    return [str(path) for path in paths]


def _saving(words, feed=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.state")
        _run([*words, "--quiet", f"--save-state={path}"], feed)
        return path.read_bytes()


def _run(words, feed=None):
    """Run the command and return what it prints. If it fails, or feeding it does, so does the task."""
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            # A child that refuses its input closes the pipe, and says why below.
            with suppress(BrokenPipeError):
                if feed:
                    feed(child.stdin)
        except BaseException:
            child.kill()
            raise
        output, message = child.communicate()
    if child.returncode != 0:
        raise RuntimeError(f"acierto ended with status {child.returncode}: {message.decode(errors='replace').strip()}")
    return output
