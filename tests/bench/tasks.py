"""Shared tasks: our defaults beside scikit-learn's TF-IDF SVM, on the same folds."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs, made, read_lines, write_lines
from measure import NOWHERE, Failed, Pipeline, Stopwatch, show_time
from races import PEERS, Rows

HEADER = ["Task", "Rows", "Metric", "TF-IDF SVM", "Ours", "Difference (95%)", "Our CPU"]
HEADS_HEADER = ["Training on HOMO-MEX's labels", "Time", "CPU", "CPU against the mean of one"]
PEER = PEERS / "tfidf_tasks.py"
HOMOMEX_LABELS = ["L", "G", "B", "T", "O", "NR"]


@dataclass
class Task:
    title: str
    file: str
    options: str  # of normalize
    metric: str = "macro-f1"
    folds: int = 5
    test: str = ""  # with its labels in `truth`, instead of folds
    truth: str = ""


def homomex_labels(labels: list[str]) -> Task:
    options = f"--text-column content --label-column {','.join(labels)}"
    return Task("HOMO-MEX, six labels", "homomex-multilabel.csv", options)


TASKS = {
    "irosva": Task(
        "IroSvA Mexico",
        "irosva-mx-train.csv",
        "--text-column MESSAGE --label-column IS_IRONIC",
        test="irosva-mx-test.csv",
        truth="irosva-mx-truth.csv",
    ),
    "homomex": Task("HOMO-MEX, three classes", "homomex-3class.csv", "--text-column content"),
    "homomex-labels": homomex_labels(HOMOMEX_LABELS),
    "exist": Task(
        "EXIST Spanish, six classes",
        "exist2021-train.tsv",
        "--label-column task2 --where language=es",
    ),
    "offendes": Task(
        "OffendES, four classes", "offendes-training_set.tsv", "--text-column comment"
    ),
    "mexa3t": Task("MEX-A3T", "mexa3t.tsv", "", metric="f1", folds=10),
}


def rows_for_peer(stream: Path, fold: str | None) -> list[str]:
    """With a header. `fold` stands in for the stream's own column."""
    names, *rows = (line.split("\t") for line in read_lines(stream))
    wanted = ["id", *(name for name in names if name.split(".")[0] == "label"), "raw"]
    columns = [names.index(name) for name in wanted]
    lines = ["\t".join([*wanted, "fold"])]
    for cells in rows:
        its_fold = cells[names.index("fold")] if fold is None else fold
        lines.append("\t".join([*(cells[column] for column in columns), its_fold]))
    return lines


@dataclass
class Tasks:
    inputs: Inputs
    watch: Stopwatch
    folder: Path

    def find(self, name: str) -> Path:
        if found := next(self.folder.rglob(name), None):
            return found
        raise Failed(f"no {name} anywhere in {self.folder}")

    def features(self, name: str, task: Task, file: str, *options: str | Path) -> Path:
        normalize = ["normalize", *task.options.split(), *options, self.find(file)]
        return self.inputs.output(f"{name}.features", NOWHERE, normalize, ["umustats"])

    def peer_predictions(self, name: str, rows: list[str]) -> Path:
        """Kept for as long as the texts, labels, folds and the peer itself stay the same."""
        source = self.inputs.scratch / f"{name}.rows"
        write_lines(source, rows)
        digest = hashlib.sha256(source.read_bytes() + PEER.read_bytes()).hexdigest()[:12]

        def run(path: Path) -> None:
            Pipeline([self.inputs.python("sklearn"), PEER], source=source, sink=path).run()

        return made(self.inputs.cache_root / "tasks" / f"{name}-{digest}.tsv", run)

    def predict(self, name: str, task: Task, ours: Path) -> tuple[float, list[str]]:
        """Returns our seconds of CPU, and the same rows for the peer."""
        training = self.features(name, task, task.file)
        if not task.test:
            command = ["svmtrain", "--cross-validate", str(task.folds)]
            run = Pipeline(command, source=training, sink=ours).run()
            return run.cpu_seconds, rows_for_peer(ours, None)
        model = ours.with_suffix(".model")
        test = self.features(f"{name}-test", task, task.test, "--labels", self.find(task.truth))
        run = Pipeline(["svmtrain", model], source=training).run()
        Pipeline(["svmpredict", model], source=test, sink=ours).run()
        return run.cpu_seconds, rows_for_peer(training, "") + rows_for_peer(test, "test")[1:]

    def race(self, name: str) -> Rows:
        task, ours = TASKS[name], self.inputs.scratch / f"{name}.predictions"
        seconds, rows = self.predict(name, task, ours)
        peer = self.peer_predictions(name, rows)
        evaluate = ["evaluate", "--metric", task.metric, "--against", str(peer)]
        lines = read_lines(self.inputs.output(f"{name}.scores", ours, evaluate))[1:]
        scores = {line.split("\t")[0]: float(line.split("\t")[1]) for line in lines}
        key, metric = ("f1_off", "F1-OFF") if task.metric == "f1" else ("f1_macro", "macro F1")
        lead, low, high = (scores[f"difference{end}"] for end in ["", "_low", "_high"])
        yield [
            f"{task.title}, {'test' if task.test else f'{task.folds} folds'}",
            f"{scores['rows']:,.0f}",
            metric,
            f"{scores[f'against_{key}']:.3f}",
            f"{scores[key]:.3f}",
            f"{lead:+.3f} ({low:+.3f} to {high:+.3f})",
            show_time(seconds),
        ]

    def heads(self) -> Rows:
        pipelines = []
        learnable = [label for label in HOMOMEX_LABELS if label != "NR"]  # which is always 0
        for labels in [*([label] for label in learnable), HOMOMEX_LABELS]:
            task, model = homomex_labels(labels), self.inputs.scratch / "heads.model"
            features = self.features("-".join(["heads", *labels]), task, task.file)
            pipelines.append(Pipeline(["svmtrain", model], source=features))
        *singles, six = self.watch.medians(*pipelines)
        seconds = sum(run.seconds for run in singles) / len(singles)
        cpu = sum(run.cpu_seconds for run in singles) / len(singles)
        yield ["one label, mean of the five that vary", show_time(seconds), show_time(cpu), ""]
        ratio = f"**{six.cpu_seconds / cpu:.1f}x**"
        yield ["six labels", show_time(six.seconds), show_time(six.cpu_seconds), ratio]
