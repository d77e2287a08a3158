"""What has no peer: latency, growth, where the time goes, and every other interface."""

import statistics
from dataclasses import dataclass
from pathlib import Path

from inputs import FEWEST_ROWS, TWEETS_A_COMMENT, Inputs, write_lines
from measure import Command, Pipeline, Stopwatch, answer_times, show_memory, show_time
from races import FEATURES, Rows, count_rows

LATENCY_HEADER = ["One tweet, default model", "Median", "99th percentile", "Tries"]
STAGES_HEADER = ["Stage", "CPU", "Memory", "Writes", "`cat | cat` on those bytes", "Its CPU"]
GROWTH_HEADER = ["Job", "Rows", "Time", "CPU", "A row", "Memory"]
INTERFACES_HEADER = ["Interface", f"{FEWEST_ROWS} rows", "Rows", "Time", "CPU", "Rows/s", "Memory"]
ONCE_HEADER = ["Job", "Time", "CPU", "Memory"]

DEFAULT_PIPELINE: list[Command] = [*FEATURES, ["svmpredict"]]


@dataclass
class Solo:
    inputs: Inputs
    watch: Stopwatch

    def one_tweet(self) -> Path:
        path = self.inputs.scratch / "one-tweet"
        write_lines(path, ["ya cállate, nadie te preguntó"])
        return path

    def latency(self) -> Rows:
        def cold(*commands: Command) -> list[float]:
            pipeline = Pipeline(*commands, source=self.one_tweet())
            return [pipeline.run(weigh=False).seconds for _ in range(100)]

        tweets = self.inputs.tweets(self.inputs.rows(10_000)).read_bytes().splitlines(True)
        for name, times in [
            ("starting the processes", cold(*DEFAULT_PIPELINE)),
            ("starting `bronca --fast`", cold(["bronca", "--fast"])),
            ("starting `bronca`", cold(["bronca"])),
            ("on a running pipeline", answer_times(DEFAULT_PIPELINE, tweets)),
        ]:
            percentiles = statistics.quantiles(times, n=100, method="inclusive")
            yield [name, show_time(percentiles[49]), show_time(percentiles[98]), f"{len(times):,}"]

    def stages(self) -> Rows:
        count = self.inputs.rows(1_000_000)
        commands: list[Command] = [*FEATURES, ["svmpredict", self.inputs.svm()]]
        stream = self.inputs.tweets(count)
        whole = self.watch.median(Pipeline(*commands, source=stream))
        floors = []
        for command, stage in zip(commands, whole.stages, strict=True):
            stream = self.inputs.output(f"after-{stage.name}", stream, command)
            floors.append(self.watch.median(Pipeline(["cat"], ["cat"], source=stream)))
            yield [
                f"`{stage.name}`",
                show_time(stage.cpu_seconds),
                show_memory(stage.megabytes),
                show_memory(stream.stat().st_size / 1e6),
                show_time(floors[-1].seconds),
                show_time(floors[-1].cpu_seconds),
            ]
        yield [
            f"all, {count:,} tweets in {show_time(whole.seconds)}",
            show_time(whole.cpu_seconds),
            show_memory(whole.megabytes),
            "",
            show_time(sum(floor.seconds for floor in floors)),
            show_time(sum(floor.cpu_seconds for floor in floors)),
        ]

    def growth_row(self, job: str, count: int, pipeline: Pipeline) -> list[str]:
        run = self.watch.median(pipeline)
        each = f"{run.seconds / count * 1e6:,.1f} µs"
        times = map(show_time, (run.seconds, run.cpu_seconds))
        return [job, f"{count:,}", *times, each, show_memory(run.megabytes)]

    def flat_memory(self) -> Rows:
        """The largest input is the million ten times over."""
        for size, copies in (100_000, 1), (1_000_000, 1), (1_000_000, 10):
            count = self.inputs.rows(size)
            feed: Command = ["cat", *[self.inputs.tweets(count)] * copies]
            yield self.growth_row("predicting", count * copies, Pipeline(feed, *DEFAULT_PIPELINE))

    def growth(self) -> Rows:
        model = self.inputs.scratch / "grown"
        network: Command = ["--arch", "cnn", "--vectors", self.inputs.compiled_vectors()]
        jobs: dict[str, Command] = {
            "`svmtrain`": ["svmtrain", model],
            "`nntrain --arch cnn`, one epoch": ["nntrain", *network, "--epochs", 1, model],
            "`infogain`": ["infogain"],
        }
        for job, command in jobs.items():
            for count in map(self.inputs.rows, (30_000, 300_000)):
                stream = self.inputs.features(self.inputs.corpus(count))
                yield self.growth_row(job, count, Pipeline(command, source=stream))

    def interfaces_on(self, count: int) -> dict[str, Pipeline]:
        inputs = self.inputs
        tweets, corpus = inputs.tweets(count), inputs.corpus(count)
        texts = inputs.output(f"texts-{count}", tweets, ["normalize"])
        features, vectors = inputs.features(tweets), inputs.compiled_vectors()
        explain: Command = ["svmpredict", "--explain"]
        labelled = inputs.output(f"labelled-{count}", corpus, *FEATURES, explain)
        unlabelled = inputs.output(f"unlabelled-{count}", features, explain)
        first: Command = ["svmpredict", "--prefix", "a.", "--keep-features"]
        paired = inputs.output(f"paired-{count}", features, first, ["svmpredict", "--prefix", "b."])
        comments = inputs.tweets_as("comments", count)
        return {
            "`normalize`, lines": Pipeline(["normalize"], source=tweets),
            **{
                f"`normalize`, {form}": Pipeline(
                    ["normalize"], source=inputs.tweets_as(form, count)
                )
                for form in ("txt.gz", "tsv", "csv", "jsonl")
            },
            "`normalize`, UTF-16": Pipeline(
                ["normalize", "--encoding", "UTF-16", inputs.tweets_as("utf-16", count)]
            ),
            "`umustats`": Pipeline(["umustats"], source=texts),
            "`embed`, compiled vectors": Pipeline(["embed", vectors], source=texts),
            "`embed`, text vectors": Pipeline(["embed", inputs.vectors()], source=texts),
            "`svmpredict`": Pipeline(["svmpredict"], source=features),
            "`svmpredict --explain`": Pipeline(explain, source=features),
            "the default pipeline": Pipeline(*DEFAULT_PIPELINE, source=tweets),
            f"the same tweets, {TWEETS_A_COMMENT} to a comment": Pipeline(
                *DEFAULT_PIPELINE, source=comments
            ),
            "those comments, explained": Pipeline(*FEATURES, explain, source=comments),
            **{
                f"`tsvexport --to {form}`": Pipeline(
                    ["tsvexport", "--to", form], source=inputs.features(corpus)
                )
                for form in ("csv", "jsonl", "arff", "libsvm")
            },
            "`ensemble`": Pipeline(["ensemble", "a.", "b."], source=paired),
            "`evaluate`": Pipeline(["evaluate", labelled]),
            "`evaluate --against`": Pipeline(["evaluate", "--against", labelled, labelled]),
            "`report`, labels": Pipeline(["report", labelled]),
            "`report`, none": Pipeline(["report", unlabelled]),
        }

    def interfaces(self) -> Rows:
        count = self.inputs.rows(300_000)
        smalls = self.interfaces_on(FEWEST_ROWS)
        for name, pipeline in self.interfaces_on(count).items():
            small, large = self.watch.median(smalls[name], weigh=False), self.watch.median(pipeline)
            yield [
                name,
                show_time(small.seconds),
                f"{count:,}",
                show_time(large.seconds),
                show_time(large.cpu_seconds),
                f"{round(count / large.seconds, -3):,.0f}",
                show_memory(large.megabytes),
            ]

    def timed(self, jobs: dict[str, Pipeline]) -> Rows:
        for name, pipeline in jobs.items():
            run = self.watch.median(pipeline)
            yield [
                name,
                *map(show_time, (run.seconds, run.cpu_seconds)),
                show_memory(run.megabytes),
            ]

    def cross_validation(self) -> Rows:
        command: Command = ["svmtrain", "--cross-validate", 10]
        for corpus in self.inputs.corpus(FEWEST_ROWS), self.inputs.corpus():
            pipeline = Pipeline(*FEATURES, command, ["evaluate"], source=corpus)
            yield from self.timed({f"10-fold cross-validation, {count_rows(corpus)}": pipeline})

    def huge_vectors(self) -> Rows:
        count = self.inputs.rows(2_000_000)
        text, compiled = self.inputs.huge_vectors(count), self.inputs.scratch / "huge"
        tweet = self.inputs.output("one-row", self.one_tweet(), ["normalize"])
        yield from self.timed(
            {
                f"`embed`, one tweet, a `.vec` of {count:,} words": Pipeline(
                    ["embed", text], source=tweet
                ),
                "`embed --compile` on it": Pipeline(["embed", "--compile", text, compiled]),
                "`embed`, one tweet, the result": Pipeline(["embed", compiled], source=tweet),
            }
        )
