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
    write("scikit-learn.tsv", [(name, f"{score:.4f}") for name, score in scores.items()])


def weka_gains() -> None:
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
    labels = [int(RANDOM.random() < 0.35) for _ in range(200)]
    rows = [
        [*(shapes[shape](label * strength * 0.3) for shape, strength in features), label]
        for label in labels
    ]
    write("features.tsv", [[*names, "label"], *rows])
    with tempfile.NamedTemporaryFile("w", suffix=".arff") as arff:
        print(
            "@relation features", *(f"@attribute {n} numeric" for n in names), sep="\n", file=arff
        )
        print("@attribute label {0,1}\n@data", file=arff)
        print(*(",".join(map(str, row)) for row in rows), sep="\n", file=arff, flush=True)
        command = "java -cp /usr/share/java/weka.jar weka.attributeSelection.InfoGainAttributeEval"
        ranking = subprocess.check_output([*command.split(), "-i", arff.name], text=True)
    gains = re.findall(r"^ *([\d.]+) +\d+ (lf\.\w+)$", ranking, re.MULTILINE)
    write("weka.tsv", [(name, gain) for gain, name in gains])


if __name__ == "__main__":
    scikit_learn_scores()
    weka_gains()
