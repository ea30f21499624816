"""Evaluate a Spark DataFrame with acierto: each partition becomes a saved state, and the states merge in a tree."""

import json
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
from pyspark.sql import functions

ROLES = ("truth", "predicted", "scores", "confidence", "weights", "cluster", "folds", "by")
REPEATED = ("by", "subject_to", "require", "require_each")
# For these, True and False are classes, and do not turn a flag on or off.
LABELS = ("positive", "labels", "ignore", "average_over")
# These bear on the report and not on the counts, so they go to the last merge.
REPORTING = ("intervals", "level", "resamples", "seed", "require", "require_each", "min_rows", "html", "save_state")


class GateFailed(Exception):
    """A gate in `require` or `require_each` does not hold on the whole frame. `report` is the report on it."""

    def __init__(self, message, report):
        super().__init__(message)
        self.report = report


def evaluate(frame, *, truth, command=("acierto",), depth=2, **options):
    """Return acierto's report on `frame`, as a dict.

    Options are the command's flags with underscores: scores="p", by=["region"], binned=True, costs="fp=1,fn=20".
    `command` starts acierto on the executors and on the driver. `depth` is that of the merging tree.
    """
    options = {"truth": truth, **options}
    # The library's name for the column, which is the flag's in the plural.
    options.setdefault("cluster", options.pop("clusters", None))
    columns = [functions.col(f"`{name.replace('`', '``')}`") for name in _needed(frame.columns, options)]
    counting = _flags({name: value for name, value in options.items() if name not in REPORTING})
    reporting = _flags({name: value for name, value in options.items() if name in REPORTING})
    if options.get("similar_labels") == "keep":
        reporting.append("--similar-labels=keep")

    # A task's state is its output, so Spark keeps one for each partition however often a task is tried.
    def count(batches):
        first = next((batch for batch in batches if batch.num_rows), None)
        if first is not None:
            state = _saving([*command, "-", *counting], lambda pipe: _send(first, batches, pipe))
            yield pa.RecordBatch.from_pydict({"state": pa.array([state], pa.binary())})

    def merge(left, right):
        if left is None or right is None:
            return left or right
        with tempfile.TemporaryDirectory() as folder:
            return _saving([*command, "merge", *_write([left, right], folder)])

    states = frame.select(columns).mapInArrow(count, "state binary").rdd.map(lambda row: bytes(row.state))
    whole = states.treeAggregate(None, merge, merge, depth)
    if whole is None:
        raise ValueError("The frame has no rows, so there is nothing to evaluate.")
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(_run([*command, "merge", *_write([whole], folder), "--json", *reporting]))


def _as_list(value):
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _needed(columns, options):
    """The frame's columns that the options may mean. The command then finds the very ones, as it does in a file."""
    choices = [choice for role in ROLES for choice in _as_list(options.get(role) or [])]
    choices = [choice for choice in choices if choice != "none" or "none" in columns]
    names = [name.strip() for choice in choices for name in ([choice] if choice in columns else choice.split(","))]
    known = set(columns)
    found = [[name] if name in known else _matching(columns, name) for name in names]
    # With all the columns, the command can go by usual names and numbers, or say what the choices are.
    if not all(found) or not (options.get("predicted") or options.get("scores")):
        return columns
    needed = {column for matches in found for column in matches}
    return [column for column in columns if column in needed]


def _matching(columns, name):
    """Those that a pattern matches in any letter case, or that a path such as out[0].label starts with."""
    top = re.split(r"[.\[]", name)[0]
    pattern = "|".join(".*".join(map(re.escape, text.split("*"))) for text in (name, top))
    return [column for column in columns if re.fullmatch(pattern, column, re.IGNORECASE)]


def _flags(options):
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool) and name not in LABELS:
            flags += [flag] if value else []
        elif value is not None:
            items = [str(item) for item in _as_list(value)]
            if name in LABELS and name != "positive" and not isinstance(value, str):
                items = [f'"{item}"' if "," in item else item for item in items]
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
    message = message.decode(errors="replace").strip()
    if child.returncode == 1 and output:
        raise GateFailed(message, json.loads(output))
    if child.returncode != 0:
        raise RuntimeError(f"acierto ended with status {child.returncode}: {message}")
    return output
