"""Runs on a real local cluster of two executors: npm run test:spark."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession, functions

import acierto_spark

COMMAND = ("node", str(Path(__file__).resolve().parents[2] / "dist" / "cli.cjs"))


def leaves(value, path="report"):
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}.{key}")
    else:
        yield path, value


class SparkTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": str(cls.folder),
            "spark.task.maxFailures": "2",
        }
        cls.spark = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        cls.addClassCleanup(cls.spark.stop)
        cls.spark.sparkContext.setLogLevel("OFF")
        cls.spark.sparkContext.addPyFile(acierto_spark.__file__)
        # The last partition is left empty, and the first holds one class.
        cls.frame = cls.spark.range(0, 150_000, numPartitions=5).where("id < 120000").selectExpr(
            "cast(id >= 30000 and pmod(hash(id), 3) = 0 as int) as y",
            "pmod(hash(id, 1), 1000) / 2000 + y * 0.3 as p",
            "concat('site', pmod(id, 3)) as site",
            "element_at(array('cat', 'dog', 'eel'), pmod(hash(id, 2), 3) + 1) as animal",
            "if(pmod(id, 5) = 0, 'cat', animal) as guess",
        )
        cls.frame.write.parquet(str(cls.folder / "rows"))

    def assert_as_on_one_machine(self, report, *flags):
        """Sums agree to 1e-12, whatever their order."""
        whole = json.loads(subprocess.check_output([*COMMAND, str(self.folder / "rows"), *flags, "--json"]))
        actual, expected = dict(leaves(report)), dict(leaves(whole))
        self.assertEqual(actual.keys(), expected.keys())
        for path, value in expected.items():
            if isinstance(value, float):
                self.assertAlmostEqual(actual[path], value, delta=1e-12 * max(1, abs(value)), msg=path)
            else:
                self.assertEqual(actual[path], value, path)

    def on_spark(self, frame, command=COMMAND, **options):
        return acierto_spark.evaluate(frame, command=command, **options)

    def test_clusters_span_partitions(self):
        rows = self.frame.selectExpr("y", "p", "site", "cast(p * 1000 as int) as patient")
        options = {"truth": "y", "scores": "p", "cluster": "patient", "folds": "site", "command": COMMAND}
        report = acierto_spark.evaluate(rows, **options, require="rocAuc.low>=0.5")
        self.assertEqual(report["clusters"], rows.select("patient").distinct().count())
        self.assertEqual(report["folds"]["count"], 3)
        with self.assertRaises(acierto_spark.GateFailed):
            acierto_spark.evaluate(rows, **options, by="site", require_each="recall>=0.99", min_rows=10)

    def test_labels_with_intervals(self):
        report = self.on_spark(self.frame, truth="animal", predicted="guess", intervals=True)
        self.assertEqual(report["samples"], 120_000)
        self.assert_as_on_one_machine(report, "--truth=animal", "--predicted=guess", "--intervals")

    def test_scores_by_group_exact_and_binned(self):
        for binned in (False, True):
            report = self.on_spark(self.frame, truth="y", scores="p", by=["site"], binned=binned)
            self.assert_as_on_one_machine(report, "--truth=y", "--scores=p", "--by=site", *["--binned"] * binned)

    def test_a_retried_task_counts_once(self):
        marker = str(self.folder / "failed")

        def fail_part_way(batches):
            context = TaskContext.get()
            for index, batch in enumerate(batches):
                if (context.partitionId(), context.attemptNumber(), index) == (1, 0, 2):
                    Path(marker).touch()
                    raise RuntimeError("injected failure")
                yield batch

        report = self.on_spark(self.frame.mapInArrow(fail_part_way, self.frame.schema), truth="y", scores="p")
        self.assertTrue(os.path.exists(marker))
        self.assert_as_on_one_machine(report, "--truth=y", "--scores=p")

    def test_a_child_that_fails_after_counting_is_retried(self):
        marker = self.folder / "died"
        die_once = ("sh", "-c", '"$@" && ! mkdir "$0" 2>/dev/null', str(marker), *COMMAND)
        report = self.on_spark(self.frame, command=die_once, truth="animal", predicted="guess")
        self.assertTrue(marker.exists())
        self.assert_as_on_one_machine(report, "--truth=animal", "--predicted=guess")

    def test_either_boolean_may_be_the_positive_class(self):
        frame = self.spark.createDataFrame([(True, True), (True, False), (False, False)], "y boolean, guess boolean")
        for positive, recall in ((True, 0.5), (False, 1)):
            report = self.on_spark(frame, truth="y", predicted="guess", positive=positive)
            self.assertEqual((report["positive"], report["metrics"]["recall"]), (positive, recall))

    def test_gates_are_judged_on_the_whole(self):
        # The first partition has one class, and so no ROC AUC of its own.
        options = {"truth": "y", "scores": "p"}
        report = self.on_spark(self.frame, **options, require=["rocAuc>=0.6", "accuracy>=0.5"])
        with self.assertRaisesRegex(acierto_spark.GateFailed, "rocAuc>=0.999 fails") as failure:
            self.on_spark(self.frame, **options, require="rocAuc>=0.999")
        self.assertEqual(failure.exception.report["matrix"], report["matrix"])

    def test_patterns_and_paths(self):
        frame = self.frame.selectExpr(
            "y", "p as prob_1", "1 - p as prob_0", "named_struct('site', site, 'all', array(1 - p, p)) as out"
        )
        matrix = self.on_spark(self.frame, truth="y", scores="p", threshold=0.4)["matrix"]
        report = self.on_spark(frame, truth="Y", scores="prob_*", labels=[0, 1], threshold=0.4, by="out.site")
        self.assertEqual((report["matrix"], len(report["groups"])), (matrix, 3))
        self.assertEqual(self.on_spark(frame, truth="y", scores="out.all[1]", threshold=0.4)["matrix"], matrix)

    def test_a_frame_with_no_rows_is_refused(self):
        for frame in (self.frame.where("p > 2"), self.frame.limit(0)):
            with self.assertRaisesRegex(ValueError, "no rows"):
                self.on_spark(frame, truth="y", scores="p")

    def test_a_refusal_fails_the_job(self):
        frame = self.frame.withColumn("p", functions.expr("if(p = 0.25, null, p)"))
        with self.assertRaisesRegex(Exception, 'column "p" is missing'):
            self.on_spark(frame, truth="y", scores="p")


if __name__ == "__main__":
    unittest.main()
