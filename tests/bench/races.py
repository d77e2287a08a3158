"""Our commands beside their peers: the same input, the same cores, whole commands."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs, made, read_lines, write_lines
from measure import NOWHERE, Command, Failed, Pipeline, Run, Stopwatch, show_memory, show_time

HEADER = ["Job", "Peer", "Ours", "Peer's", "Ratio", "Our memory", "Peer's", "Runs", "Remarks"]
PEERS = Path(__file__).parent / "peers"
WEKA = "java -cp /usr/share/java/weka.jar weka.attributeSelection.InfoGainAttributeEval".split()
FASTTEXT_SUBWORDS = "-epoch 25 -lr 0.5 -wordNgrams 2 -minn 2 -maxn 5 -dim 50"
FEATURES: list[Command] = [["normalize"], ["umustats"]]
SAME_OBJECTIVE = 1.001
NETWORKS = {"cnn": "CNN", "bilstm": "BiLSTM"}

Rows = Iterator[list[str]]


def row(job: str, peer: str, ours: Run, theirs: Run, remarks: str = "") -> list[str]:
    times = [show_time(ours.seconds), show_time(theirs.seconds)]
    memory = [show_memory(ours.megabytes), show_memory(theirs.megabytes)]
    ratio = f"**{theirs.seconds / ours.seconds:.1f}x**"
    return [job, peer, *times, ratio, *memory, f"{ours.count}, {theirs.count}", remarks]


def count_rows(table: Path) -> str:
    return f"{table.read_bytes().count(10) - 1:,} rows"


def figure(name: str, text: str) -> float:
    if found := re.search(rf"\b{name}\W+([\d.e+]+)", text):
        return float(found[1])
    raise Failed(f"no {name} in: {text}")


def scale_features(stream: Path, scaled: Path) -> None:
    """To at most 1 in size. On raw counts LIBLINEAR stops at its limit, far from the optimum."""
    names, *rows = (line.split("\t") for line in read_lines(stream))
    columns = [["label", *(cells[names.index("label")] for cells in rows)]]
    for name, *cells in zip(names, *rows, strict=True):
        if name.startswith(("lf.", "emb.")):
            values = [float(cell) for cell in cells]
            size = max(map(abs, values)) or 1
            columns.append([name, *(f"{round(value / size, 4):g}" for value in values)])
    write_lines(scaled, map("\t".join, zip(*columns, strict=True)))


def liblinear_objective(model: Path, problem: Path) -> float:
    """Half the squared weights plus the squared hinge loss, at a cost of 1."""
    head, _, tail = model.read_text().partition("\nw\n")
    weights = [float(weight) for weight in tail.split()]
    objective = sum(weight**2 for weight in weights) / 2
    first_label = float(head.split("label")[1].split()[0])
    for line in read_lines(problem):
        label, *pairs = line.replace(":", " ").split()
        terms = zip(pairs[::2], pairs[1::2], strict=True)
        score = weights[-1] + sum(weights[int(i) - 1] * float(value) for i, value in terms)
        objective += max(0, 1 - (score if float(label) == first_label else -score)) ** 2
    return objective


@dataclass
class Races:
    inputs: Inputs
    watch: Stopwatch

    def against_python(self, job: str, peer: str, ours: Pipeline, command: Command) -> list[str]:
        """A peer in Python also says how long it took without its imports."""
        printed = self.inputs.scratch / "printed"
        us, them = self.watch.medians(ours, Pipeline(command, sink=printed))
        inner = figure("seconds", printed.read_text())
        remarks = f"{inner / us.seconds:.1f}x without the peer's start-up"
        return row(job, peer, us, them, remarks)

    def predict(self) -> Rows:
        count = self.inputs.rows(1_000_000)
        model, tweets = self.inputs.svm(), self.inputs.tweets(count)
        peers = [
            Pipeline(
                ["fasttext", "predict-prob", self.inputs.fasttext_classifier(name, options), "-"],
                source=self.inputs.tweets_as("tokens", count),
            )
            for name, options in [("subwords", FASTTEXT_SUBWORDS), ("words", "")]
        ]
        doors: dict[str, list[Command]] = {
            "`normalize | umustats | svmpredict`, one head": [*FEATURES, ["svmpredict", model]],
            "the same with the ready model's six": [*FEATURES, ["svmpredict"]],
            "`bronca --fast`": [["bronca", "--fast"]],
            "the same on one thread": [["bronca", "--fast", "--threads", "1"]],
        }
        subwords, words, *runs = self.watch.medians(
            *peers, *(Pipeline(*commands, source=tweets) for commands in doors.values())
        )
        for door, ours in zip(doors, runs, strict=True):
            for peer, theirs in ("subwords", subwords), ("words only", words):
                ratio = theirs.cpu_seconds / ours.cpu_seconds
                remarks = f"{count:,} tweets; {ratio:.2f}x by CPU time"
                yield row(door, f"fastText, {peer}", ours, theirs, remarks)

    def embed(self) -> Rows:
        count = self.inputs.rows(250_000)
        model = self.inputs.fasttext_vectors("100", "-dim 100")
        tweets = self.inputs.tweets_as("tokens", count)
        stream = self.inputs.output("tokens.tsv", tweets, ["normalize"])
        ours, theirs = self.watch.medians(
            Pipeline(["embed", model], source=stream),
            Pipeline(["fasttext", "print-sentence-vectors", model], source=tweets),
        )
        job = f"`embed` from a `.bin`, {count:,} tweets"
        yield row(job, "`fasttext print-sentence-vectors`", ours, theirs, "100 wide, subwords")

    def solver(self) -> Rows:
        inputs, scratch = self.inputs, self.inputs.scratch
        embedded = inputs.output(
            "embedded", inputs.features(inputs.corpus()), ["embed", inputs.vectors()]
        )
        stream = made(scratch / "scaled", lambda path: scale_features(embedded, path))
        problem = inputs.output("scaled.libsvm", stream, ["tsvexport", "--to", "libsvm"])
        plain = "--cost 1 --no-ngrams --scaling none --class-weight none --inner-folds 0 --verbose"
        solvers = {"1": "dual, its default", "2": "primal"}
        ours, *peers = self.watch.medians(
            Pipeline(["svmtrain", *plain.split(), scratch / "plain"], source=stream),
            *(
                Pipeline(["liblinear-train", "-s", s, "-B", 1, problem, scratch / s])
                for s in solvers
            ),
        )
        job = f"`svmtrain`, C = 1, run 1's features, {count_rows(stream)}"
        for (solver, name), theirs in zip(solvers.items(), peers, strict=True):
            reached = figure("objective", ours.said), liblinear_objective(scratch / solver, problem)
            remarks = "objective {:.2f} against {:.2f}".format(*reached)
            if reached[0] > reached[1] * SAME_OBJECTIVE:
                raise Failed(f"svmtrain stopped short: {remarks}")
            yield row(job, f"`liblinear-train`, {name}", ours, theirs, remarks)
            job = "the same"

    def train(self) -> Rows:
        corpus, model = self.inputs.corpus(), self.inputs.scratch / "trained"
        yield self.against_python(
            f"`normalize | umustats | svmtrain`, {count_rows(corpus)}",
            "scikit-learn, the same search",
            Pipeline(*FEATURES, ["svmtrain", model], source=corpus),
            [self.inputs.python("sklearn"), PEERS / "tfidf_svm.py", corpus, f"{model}.peer"],
        )

    def keras(self, *words: str | Path | int) -> Command:
        return [self.inputs.python("keras"), PEERS / "keras_nets.py", *words]

    def keras_folder(self) -> Path:
        def prepare(folder: Path) -> None:
            inputs = self.inputs
            texts = inputs.corpus(), inputs.tweets(inputs.rows(100_000))
            folder.mkdir(exist_ok=True)
            streams = map(inputs.features, texts)
            Pipeline(self.keras("prepare", *streams, inputs.vectors(), folder)).run()

        # The peer's inputs and models go stale when its sizes or our features change.
        columns = read_lines(self.inputs.features(self.inputs.corpus()), 1)[0]
        version = zlib.crc32((PEERS / "keras_nets.py").read_bytes() + columns.encode())
        return self.inputs.cached(f"keras-{version:08x}", prepare)

    def nntrain(self, arch: str, model: Path, *options: str | int) -> Pipeline:
        vectors = self.inputs.compiled_vectors()
        command: Command = ["nntrain", "--arch", arch, "--vectors", vectors, *options, model]
        return Pipeline(*FEATURES, command, source=self.inputs.corpus())

    def train_network(self, arch: str) -> Rows:
        yield self.against_python(
            f"{NETWORKS[arch]} training, 10 epochs, {count_rows(self.inputs.corpus())}",
            "Keras, from ready ids",
            self.nntrain(arch, self.inputs.scratch / arch, "--epochs", 10),
            self.keras("train", arch, self.keras_folder(), "--epochs", 10),
        )

    def predict_network(self, arch: str) -> Rows:
        """One epoch makes a model that predicts as fast as any."""
        count, folder = self.inputs.rows(100_000), self.keras_folder()
        model = made(
            self.inputs.scratch / arch, lambda path: self.nntrain(arch, path, "--epochs", 1).run()
        )
        if not (folder / f"{arch}.keras").exists():
            Pipeline(self.keras("train", arch, folder, "--epochs", 1)).run()
        yield self.against_python(
            f"{NETWORKS[arch]} prediction, {count:,} raw tweets",
            "Keras, from ready ids",
            Pipeline(*FEATURES, ["nnpredict", model], source=self.inputs.tweets(count)),
            self.keras("predict", arch, folder),
        )

    def infogain(self) -> Rows:
        scratch = self.inputs.scratch
        export: Command = ["tsvexport", "--to", "arff", "--columns", "lf.*,label"]
        for corpus in self.inputs.corpus(), self.inputs.corpus(self.inputs.rows(30_000)):
            stream = self.inputs.features(corpus)
            arff = self.inputs.output(f"{corpus.stem}.arff", stream, export)
            ours, theirs = self.watch.medians(
                Pipeline(["infogain"], source=stream, sink=scratch / "ours"),
                Pipeline([*WEKA, "-i", arff], sink=scratch / "weka"),
            )
            gains = dict(line.split("\t") for line in read_lines(scratch / "ours")[1:])
            ranking = re.findall(r"([\d.]+) +\d+ (lf\.\S+)", (scratch / "weka").read_text())
            if len(ranking) != len(gains):  # Weka exits with 0 even when it fails
                raise Failed(f"Weka ranked {len(ranking)} of {len(gains)} features: {theirs.said}")
            gap = max(abs(float(gain) - float(gains[name])) for gain, name in ranking)
            remarks = f"{len(ranking)} gains differ by at most {gap:.6f}"
            yield row(f"`infogain`, {count_rows(corpus)}", "Weka", ours, theirs, remarks)

    def bert(self, checkpoint: Path) -> Rows:
        """The script keeps its own time, and prints a table with its own header."""
        python = f"PYTHON_TORCH={self.inputs.python('torch')}"
        script: Command = [PEERS.parent / "bert.sh", checkpoint, self.inputs.corpus()]
        steps = max(1, round(20 * self.inputs.scale))
        table = self.inputs.output("bert", NOWHERE, ["env", python, *script, steps])
        for line in read_lines(table):
            yield [cell.strip() for cell in line.split("|")[1:-1]]
