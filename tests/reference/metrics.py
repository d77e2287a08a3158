"""Writes tests/data/metrics: random inputs, and what scikit-learn and Weka make of them.

Run from the top of the checkout, with scikit-learn and Debian's weka installed.
"""

import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from sklearn import metrics

FOLDER = Path("tests/data/metrics")
RANDOM = random.Random(1)


def write(name: str, rows: Sequence[Sequence[object]]) -> None:
    (FOLDER / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def scikit_learn_scores() -> None:
    chances = [round(RANDOM.betavariate(0.6, 1.2), 2) for _ in range(300)]
    labels = [int(RANDOM.random() < chance**1.3) for chance in chances]
    flags = [int(chance >= 0.4) for chance in chances]
    columns = zip(labels, flags, chances, strict=True)
    write("predictions.tsv", [("label", "prediction", "probability"), *columns])
    scores = {
        "f1_off": metrics.f1_score(labels, flags),
        "f1_non": metrics.f1_score(labels, flags, pos_label=0),
        "f1_macro": metrics.f1_score(labels, flags, average="macro"),
        "precision": metrics.precision_score(labels, flags, average="macro"),
        "recall": metrics.recall_score(labels, flags, average="macro"),
        "accuracy": metrics.accuracy_score(labels, flags),
        "precision_off": metrics.precision_score(labels, flags),
        "recall_off": metrics.recall_score(labels, flags),
        "roc_auc": metrics.roc_auc_score(labels, chances),
        "average_precision": metrics.average_precision_score(labels, chances),
        "brier": metrics.brier_score_loss(labels, chances),
    }
    write_scores("scikit-learn.tsv", scores)


def write_scores(name: str, scores: dict[str, float]) -> None:
    write(name, [(name, f"{score:.4f}") for name, score in scores.items()])


def macro_scores(labels: object, predictions: object) -> dict[str, float]:
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, predictions, average="macro", zero_division=0
    )
    accuracy = metrics.accuracy_score(labels, predictions)
    return {"f1_macro": f1, "precision": precision, "recall": recall, "accuracy": accuracy}


def class_scores(labels: object, predictions: object, names: list[str]) -> dict[str, float]:
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, predictions, zero_division=0
    )
    kinds = {"f1": f1, "precision": precision, "recall": recall}
    return {f"{kind}.{name}": kinds[kind][i] for i, name in enumerate(names) for kind in kinds}


def scikit_learn_classes() -> None:
    """OFG is never predicted, and OTHER is never a label."""
    draw = random.Random(2)
    labels = draw.choices(["NO", "NOE", "OFG", "OFP"], [12, 3, 1, 4], k=150)
    guesses = draw.choices(["NO", "NOE", "OFP", "OTHER"], k=150)
    predictions = [
        label if label != "OFG" and draw.random() < 0.6 else guess
        for label, guess in zip(labels, guesses, strict=True)
    ]
    write("classes.tsv", [("label", "prediction"), *zip(labels, predictions, strict=True)])
    weighted = metrics.f1_score(labels, predictions, average="weighted")
    scores = macro_scores(labels, predictions) | {"f1_weighted": weighted}
    names = sorted({*labels, *predictions})
    write_scores("classes.scikit-learn.tsv", scores | class_scores(labels, predictions, names))


def scikit_learn_labels() -> None:
    draw, names = random.Random(3), ["L", "G", "B"]
    labels = [[int(draw.random() < rate) for rate in (0.2, 0.7, 0.04)] for _ in range(150)]
    predictions = [[label ^ (draw.random() < 0.15) for label in row] for row in labels]
    header = [f"{stem}.{name}" for stem in ("label", "prediction") for name in names]
    write("labels.tsv", [header, *(a + b for a, b in zip(labels, predictions, strict=True))])
    micro = metrics.f1_score(labels, predictions, average="micro")
    scores = macro_scores(labels, predictions) | {"f1_micro": micro}
    write_scores("labels.scikit-learn.tsv", scores | class_scores(labels, predictions, names))


def weka_ranking(names: list[str], rows: Sequence[Sequence[object]]) -> list[tuple[str, str]]:
    classes = ",".join(sorted({str(row[-1]) for row in rows}))
    with tempfile.NamedTemporaryFile("w", suffix=".arff") as arff:
        print(
            "@relation features", *(f"@attribute {n} numeric" for n in names), sep="\n", file=arff
        )
        print(f"@attribute label {{{classes}}}\n@data", file=arff)
        print(*(",".join(map(str, row)) for row in rows), sep="\n", file=arff, flush=True)
        command = "java -cp /usr/share/java/weka.jar weka.attributeSelection.InfoGainAttributeEval"
        ranking = subprocess.check_output([*command.split(), "-i", arff.name], text=True)
    gains = re.findall(r"^ *([\d.]+) +\d+ (lf\.\w+)$", ranking, re.MULTILINE)
    return [(name, gain) for gain, name in gains]


def weka_gains(stem: str, classes: Callable[[], int]) -> None:
    """The strengths run from none to plain, so that many cuts are near the acceptance bar."""
    shapes: dict[str, Callable[[float], float]] = {
        "flag": lambda shift: int(RANDOM.random() < 0.2 + shift / 4),
        "count": lambda shift: int(RANDOM.expovariate(1 / (1 + 2 * shift))),
        "sparse": lambda shift: (RANDOM.random() < 0.1 + shift / 5) * RANDOM.randint(1, 40),
        "shifted": lambda shift: round(RANDOM.gauss(shift, 0.7), 2),
        "spread": lambda shift: round(RANDOM.gauss(0, 0.5 + 2 * shift), 1),
        "bands": lambda shift: round(RANDOM.randint(-2, 2) * 3 + RANDOM.gauss(shift, 0.2), 1),
    }
    features = [(shape, strength) for shape in shapes for strength in range(6)]
    names = [f"lf.{shape}{strength}" for shape, strength in features]
    labels = [classes() for _ in range(200)]
    rows = [
        [*(shapes[shape](label * strength * 0.3) for shape, strength in features), label]
        for label in labels
    ]
    write(f"{stem}features.tsv", [[*names, "label"], *rows])
    write(f"{stem}weka.tsv", weka_ranking(names, rows))


if __name__ == "__main__":
    scikit_learn_scores()
    scikit_learn_classes()
    scikit_learn_labels()
    weka_gains("", lambda: int(RANDOM.random() < 0.35))
    weka_gains("classes.", lambda: RANDOM.choices(range(4), [5, 2, 2, 1])[0])
