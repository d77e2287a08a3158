"""Measures a ready model on sets that it never saw.

usage: ready.py DATA [--by-kind] -- COMMAND...

COMMAND is given a file of posts and must write the stream of verdicts, as `bronca --fast` does.
DATA holds the corpora under the names used below.
"""

import csv
import gzip
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

Row = dict[str, str]

FRESH = Path(__file__).parents[2] / "models/audit/fresh.tsv"
CATEGORIES = ["insult", "threat", "identity", "sexual", "profanity"]
AUC_SETS = {
    "mexa3t": "corpora/mexa3t.tsv",
    "offendes-test": "corpora/offendes-test.tsv",
    "jigsaw-es": "corpora/jigsaw-es.tsv",
    "hatecheck-fifth": "corpora/hatecheck-fifth.tsv",
    "hard-posts": "mexico/hard-posts.tsv",
    "homomex-3class": "tasks/homomex-3class.csv",
}
# Not among the phrases that the models were trained beside.
KIND_WORDS = "amable dulce querido alegre ternura gentil encantador dicha cariñoso admirable"


def parse(lines: Iterable[str]) -> list[Row]:
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def read(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        if path.suffix == ".tsv":
            return parse(file)
        rows = csv.DictReader(file)
        return [{"text": row["content"], "label": str(int(row["label"] == "P"))} for row in rows]


def judge(command: list[str], texts: list[str]) -> list[Row]:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerows([("id", "text"), *enumerate(texts)])
        file.flush()
        done = subprocess.run([*command, file.name], stdout=subprocess.PIPE, check=True)
    return parse(done.stdout.decode().split("\n"))


def auc(labels: list[str], scores: list[str]) -> float:
    counts: dict[float, list[int]] = {}
    for label, score in zip(labels, scores, strict=True):
        counts.setdefault(float(score), [0, 0])[int(label)] += 1
    pairs = below = 0.0
    for _, (negatives, positives) in sorted(counts.items()):
        pairs += positives * (below + negatives / 2)
        below += negatives
    return pairs / (below * (len(labels) - below))


def f1(labels: list[str], predictions: list[str], of: str) -> float:
    hits = sum(a == b == of for a, b in zip(labels, predictions, strict=True))
    return 2 * hits / (labels.count(of) + predictions.count(of))


def column(rows: list[Row], name: str) -> list[str]:
    return [row[name] for row in rows]


def flagged(verdicts: list[Row]) -> str:
    return f"{column(verdicts, 'prediction').count('1') / len(verdicts):.1%} of {len(verdicts)}"


def show_kinds(rows: list[Row], verdicts: list[Row], *keys: str) -> None:
    kinds: dict[str, list[Row]] = {}
    for row, verdict in zip(rows, verdicts, strict=True):
        kinds.setdefault(" ".join(row[key] for key in keys), []).append(verdict)
    for kind, own in sorted(kinds.items()):
        print(f"  {kind}: flagged {flagged(own)}")


def measure_set(name: str, rows: list[Row], command: list[str], by_kind: bool) -> float:
    verdicts = judge(command, column(rows, "text"))
    labels, predictions = column(rows, "label"), column(verdicts, "prediction")
    area, off = auc(labels, column(verdicts, "probability")), f1(labels, predictions, "1")
    macro = (off + f1(labels, predictions, "0")) / 2
    print(f"{name}: AUC {area:.3f}, F1 {off:.3f}, macro F1 {macro:.3f}, {flagged(verdicts)}")
    if by_kind and "kind" in rows[0]:
        show_kinds(rows, verdicts, "kind")
    return area


def measure_fresh(command: list[str], by_kind: bool) -> None:
    rows = read(FRESH)
    verdicts = judge(command, column(rows, "text"))
    for name in CATEGORIES:
        if f"probability.{name}" in verdicts[0]:
            area = auc(column(rows, name), column(verdicts, f"probability.{name}"))
            print(f"fresh posts, {name}: AUC {area:.3f}")
    show_kinds(rows, verdicts, "kind")
    if by_kind:
        named = [pair for pair in zip(rows, verdicts, strict=True) if pair[0]["target"] != "-"]
        show_kinds([row for row, _ in named], [verdict for _, verdict in named], "kind", "target")


def read_calm(data: Path) -> list[str]:
    """Everyday tweets that were not trained on. Those that the released model or another found
    at all suspect were all picked for labelling, so few of the rest are rude."""
    labelled = set(column(read(FRESH.parents[1] / "labels/mexico.tsv"), "id"))
    with gzip.open(data / "mexico/unlabelled.tsv.gz", "rt", newline="") as file:
        rows = parse(file)
    return [row["text"] for row in rows if row["source"] == "chat" and row["id"] not in labelled]


def measure_padding(data: Path, command: list[str]) -> None:
    dice = random.Random(1)
    insults = [row["text"] for row in read(data / AUC_SETS["mexa3t"]) if row["label"] == "1"]
    verdicts = judge(command, insults)
    pairs = zip(insults, verdicts, strict=True)
    caught = [text for text, verdict in pairs if verdict["prediction"] == "1"][:600]
    calm = read_calm(data)
    kind = KIND_WORDS.split()

    def among(text: str, count: int) -> str:
        others = dice.sample(calm, count)
        others.insert(dice.randint(0, count), text)
        return " ".join(others).strip()

    trials = {
        "caught beside five kind words": [f"{t} {' '.join(dice.sample(kind, 5))}" for t in caught],
        "caught beside one or two calm tweets": [among(t, dice.randint(1, 2)) for t in caught],
        "caught among eight calm tweets": [among(t, 8) for t in caught],
        "eight calm tweets flagged": [among("", 8) for _ in range(600)],
    }
    for name, texts in trials.items():
        print(f"{name}: {flagged(judge(command, texts))}")


def main() -> None:
    own, command = sys.argv[1 : sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1 :]
    data, by_kind = Path(own[0]), "--by-kind" in own
    areas = [measure_set(n, read(data / path), command, by_kind) for n, path in AUC_SETS.items()]
    print(f"mean AUC: {sum(areas) / len(areas):.3f}")
    measure_fresh(command, by_kind)
    measure_padding(data, command)


if __name__ == "__main__":
    main()
