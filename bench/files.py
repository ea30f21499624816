"""The files of bench/files.ts, and their peers.

python files.py write DIR ROWS    writes them
python files.py time DIR NAME     prints the answer and the peers' median milliseconds, as JSON
"""

import json
import sys
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import sklearn.metrics as sk
from peers import median_ms, native_auc

NAMES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
SCANS = {".csv": pl.scan_csv, ".jsonl": pl.scan_ndjson, ".parquet": pl.scan_parquet, ".arrow": pl.scan_ipc}


def write(folder, rows):
    random = np.random.default_rng(3)
    truth = random.integers(0, 10, rows)
    predicted = np.where(random.random(rows) < 0.85, truth, random.integers(0, 10, rows))
    names = pl.Series(NAMES)
    frame = pl.DataFrame({"id": np.arange(rows), "truth": names.gather(truth), "predicted": names.gather(predicted)})
    frame.write_csv(folder / "labels.csv")
    frame.write_csv(folder / "quoted.csv", quote_style="always")
    text = pl.lit('She said, "it is late", and left the long grey room\nwithout her hat, her coat or another word. ' * 2)
    frame.head(rows // 10).with_columns(text=text).write_csv(folder / "free-text.csv")
    frame.write_ndjson(folder / "labels.jsonl")
    frame.write_parquet(folder / "labels.parquet", compression="snappy")
    pl.concat([frame.drop("id")] * 20).write_parquet(folder / "large.parquet", compression="snappy")
    frame.with_columns(pl.col("truth", "predicted").cast(pl.Enum(NAMES))).write_ipc(folder / "labels.arrow")
    np.save(folder / "truth.npy", truth)
    np.save(folder / "predicted.npy", predicted)

    positive = random.random(rows) < 0.3
    scores = 1 / (1 + np.exp(-(random.normal(size=rows) * 1.5 + positive * 2.5 - 1.8)))
    columns = {"id": np.arange(rows), "truth": positive.astype(np.uint8), "score": scores.astype(np.float32)}
    scored = pl.DataFrame(columns)
    scored.write_csv(folder / "scores.csv")
    scored.write_ndjson(folder / "scores.jsonl")
    scored.write_parquet(folder / "scores.parquet")


def peers(path):
    if path.stem == "scores":

        def auc():
            frame = SCANS[path.suffix](path).select(pl.col("truth").cast(pl.UInt8), "score").collect()
            return native_auc(frame["truth"].to_numpy(), frame["score"].to_numpy())

        return auc(), {"Polars and Numba, by hand": auc}
    if path.suffix == ".npy":
        load = lambda name: np.load(path.with_name(name), mmap_mode="r")
        count = lambda: np.bincount(load("truth.npy") * 10 + load("predicted.npy"))
        return sk.f1_score(load("truth.npy"), load("predicted.npy"), average="macro"), {"NumPy, by hand": count}

    scan = SCANS[path.suffix]
    runs = {"Polars": lambda: scan(path).group_by("truth", "predicted").len().collect(engine="streaming")}
    if path.suffix != ".arrow":
        runs["DuckDB"] = lambda: duckdb.sql(f"select truth, predicted, count(*) from '{path}' group by all").fetchall()
    cells = runs["Polars"]().cast({"truth": pl.String, "predicted": pl.String})
    return sk.f1_score(cells["truth"], cells["predicted"], average="macro", sample_weight=cells["len"]), runs


if __name__ == "__main__":
    job, folder, argument = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
    if job == "write":
        write(folder, int(argument))
    else:
        answer, runs = peers(folder / argument)
        print(json.dumps({"answer": float(answer), "times": {name: median_ms(run) for name, run in runs.items()}}))
